package server

import (
	"slices"

	"github.com/redglass/redglass/engine/resp"
)

// Suspend appends the state of an idle or blocked client, for a host whose connections outlive its node.
// Subscriptions, monitoring and tracking belong to other packages, and are left to the host.
func (c *Client) Suspend(dst []byte) []byte {
	w := resp.Writer{Buf: dst}
	w.Int64(c.ID)
	w.Int(int(c.Flags))
	w.Int(c.DB)
	w.Bool(c.RESP3())
	w.Strings(c.Name, c.LibName, c.LibVersion)
	w.Bulk(c.query)

	w.Bool(c.WatchBroken())
	w.Array(len(c.watches))
	for _, watched := range c.watches {
		w.Array(3)
		w.Int(watched.db)
		w.Bulk(watched.key)
		w.Bool(c.server.isAlive(watched))
	}

	if tx := c.Transaction; tx == nil {
		w.Null()
	} else {
		w.Array(3 + len(tx.Queued))
		w.Bool(tx.Doomed)
		w.Int64(int64(tx.Any))
		w.Int64(int64(tx.Lacking))
		for _, queued := range tx.Queued {
			w.Buf = resp.AppendCommand(w.Buf, queued.Args...)
		}
	}

	if c.wait != nil {
		w.Int64(c.wait.Deadline)
		w.Buf = resp.AppendCommand(w.Buf, c.wait.args...)
	}
	return w.Buf
}

// Revive gives the client that was accepted last what Suspend saved, on a node that holds the same data.
// Clients that were blocked on one key are served in the order that they are revived.
func (c *Client) Revive(state []byte) {
	s := c.server
	next := func() (v resp.Value) {
		v, state, _ = resp.ReadValue(state) // the node wrote it
		return v
	}
	s.renumber(c, next().Int)
	c.Flags = ClientFlags(next().Int)
	db := int(next().Int)
	c.SetRESP3(next().Int == 1)
	names := next().Items
	c.Name, c.LibName, c.LibVersion = string(names[0].Text), string(names[1].Text), string(names[2].Text)
	c.query = append(c.query, next().Text...)

	c.watchBroken = next().Int == 1
	for _, watched := range next().Items {
		c.DB = int(watched.Items[0].Int)
		c.Watch(watched.Items[1].Text)
		expiredMeanwhile := watched.Items[2].Int == 1 && !s.isAlive(c.watches[len(c.watches)-1])
		c.watchBroken = c.watchBroken || expiredMeanwhile
	}
	c.DB = db

	if tx := next().Items; len(tx) > 0 {
		c.Transaction = &Transaction{Doomed: tx[0].Int == 1, Any: Flags(tx[1].Int), Lacking: Flags(tx[2].Int)}
		for _, queued := range tx[3:] {
			args := wordsOf(queued)
			cmd, _ := s.Resolve(args) // it was resolved before it was queued
			c.Transaction.Queued = append(c.Transaction.Queued, Queued{cmd, args})
		}
	}

	if len(state) > 0 {
		blocked := &wait{Wait: Wait{Deadline: next().Int}}
		c.run(wordsOf(next()), blocked)
		s.blocking.resumed = append(s.blocking.resumed, c)
	}
}

// Watches returns the number of keys that the client watches.
func (c *Client) Watches() int { return len(c.watches) }

func (s *Server) isAlive(w *watch) bool {
	return s.Space.DBs[w.db].Keys.Peek(w.key) != nil && !s.isDueNow(w)
}

// renumber moves the newest client to its place by another ID.
func (s *Server) renumber(c *Client, id int64) {
	s.clients = s.clients[:len(s.clients)-1]
	i, _ := s.clientIndex(id)
	s.clients, c.ID, s.lastClientID = slices.Insert(s.clients, i, c), id, max(s.lastClientID, id)
}

func wordsOf(command resp.Value) [][]byte {
	words := make([][]byte, len(command.Items))
	for i, item := range command.Items {
		words[i] = item.Text
	}
	return resp.CloneArgs(words)
}
