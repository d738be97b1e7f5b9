package shard

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/pubsub"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/wasm/edge/durable"
	"github.com/redglass/redglass/wasm/edge/rest"
	"github.com/redglass/redglass/wasm/edge/wire"
)

// A connection is a WebSocket or an event stream. Both outlive the shard's memory, so the host is given its state
// whenever that changes, and hands all states back before the first command runs on a shard that was opened again.
type connection struct {
	*server.Client
	caller
	id     uint32
	events bool

	saved []byte
	// unsaved tells that the state is too large to attach to a socket, and will be stored when the object rests.
	unsaved bool
	// wait and watching are as of the last save. place orders the waiters.
	wait     *server.Wait
	place    int64
	watching bool
}

type connections struct {
	open map[uint32]*connection
	// unsettled are those whose state can change without a word from them: they are blocked, or watch keys.
	unsettled []*connection
	lastPlace int64
}

const (
	maxAttachedBytes = 1900
	maxStoredBytes   = 1 << 20
	// maxReadOnlyBytes bounds what the holder of the read-only token can make a connection hold.
	maxReadOnlyBytes = 4 << 10
	// keptOutput is the largest buffer that an idle connection keeps. The node would keep far more, for thousands of them.
	keptOutput = 1 << 10
	// manyItems is the count of subscriptions, watches and queued commands at which a state is surely large.
	manyItems = maxAttachedBytes / len("$0\r\n\r\n")
)

func (s *Shard) accept(id uint32, readOnly, events bool) *connection {
	c := &connection{Client: s.Accept("", ""), id: id, events: events}
	c.caller, s.open[id] = caller{readOnly: readOnly, connection: c}, c
	c.Tag = &c.caller
	return c
}

// connect opens a WebSocket, or the event stream at a path such as /subscribe/news.
func (s *Shard) connect(id uint32, path string, flags wire.Flags) {
	c := s.accept(id, flags&wire.ReadOnly != 0, path != "")
	var err error
	if c.events {
		err = c.listen(path)
	}
	if output := c.Out().Buf; bytes.HasPrefix(output, []byte("-")) {
		refusal, _, _ := resp.ReadHead(output)
		err = refusal.Err()
	}
	if err != nil {
		s.hangup(id)
		rest.Refuse(s.Out, wire.StatusBadRequest, err)
		return
	}
	s.Out.Reply(wire.StatusOK, nil)
	s.save(c)
}

func (c *connection) listen(path string) error {
	words, err := rest.Words(path)
	if err == nil {
		c.Feed(resp.AppendCommand(nil, words...))
	}
	return err
}

func (s *Shard) receive(id uint32, data []byte) {
	if c := s.open[id]; c != nil {
		c.Feed(data)
		s.save(c)
	} else {
		s.Out.Add(wire.Action{Kind: wire.Close, ID: id, Head: "the connection held too much to outlive a restart"})
	}
}

func (s *Shard) hangup(id uint32) {
	if c := s.open[id]; c != nil {
		delete(s.open, id)
		c.Hangup()
	}
}

func (s *Shard) deliver(conn *server.Conn) {
	who, accepted := conn.Tag.(*caller)
	if !accepted {
		conn.Hangup() // the node dialled, and there is no network
		return
	}
	c, output := who.connection, conn.Unsent()
	if s.open[c.id] != c {
		return
	}
	if sent := len(output); sent > 0 {
		if c.events {
			output = rest.AppendEvents(nil, output)
		}
		s.Out.Add(wire.Action{Kind: wire.Send, ID: c.id, Body: output})
		if conn.Sent(sent); sent > keptOutput && conn.Backlog() == 0 {
			conn.Out().Buf = nil
		}
	}
	if conn.Done() {
		delete(s.open, c.id)
		s.Out.Add(wire.Action{Kind: wire.Close, ID: c.id})
	}
}

// reviewConnections saves those that an event has changed from outside, and returns when the first wait times out.
func (s *Shard) reviewConnections() (deadline int64) {
	for _, c := range s.unsettled {
		if c.Waiting() != c.wait || c.watching && c.WatchBroken() {
			s.save(c)
		}
	}
	s.unsettled = slices.DeleteFunc(s.unsettled, func(c *connection) bool { return c.IsClosed() || !c.isUnsettled() })
	deadline = durable.Never
	for _, c := range s.unsettled {
		if c.wait != nil && c.wait.Deadline != 0 {
			deadline = min(deadline, c.wait.Deadline)
		}
	}
	return deadline
}

func (c *connection) isUnsettled() bool { return c.wait != nil || c.watching }

func (s *Shard) track(c *connection) {
	if wait := c.Waiting(); wait != c.wait {
		s.lastPlace++
		c.wait, c.place = wait, s.lastPlace
	}
	if c.watching = c.Watches() > 0 && !c.WatchBroken(); c.isUnsettled() && !slices.Contains(s.unsettled, c) {
		s.unsettled = append(s.unsettled, c)
	}
}

func (s *Shard) save(c *connection) {
	if c.IsClosed() {
		return
	}
	s.track(c)
	var state []byte
	if c.readOnly || !c.isSurelyLarge() {
		state = s.suspend(c)
	}
	switch {
	case c.readOnly && len(state) > maxReadOnlyBytes:
		s.hangup(c.id)
		s.Out.Add(wire.Action{Kind: wire.Close, ID: c.id, Head: "too many subscriptions, watches or queued commands"})
	case !c.events && (state == nil || len(state) > maxAttachedBytes):
		if !c.unsaved {
			c.saved, c.unsaved = nil, true
			s.Out.Add(wire.Action{Kind: wire.Save, ID: c.id})
			s.Out.Add(wire.Action{Kind: wire.SuspendSoon})
		}
	case !bytes.Equal(state, c.saved):
		c.saved, c.unsaved = state, false
		s.Out.Add(wire.Action{Kind: wire.Save, ID: c.id, Body: state})
	}
}

// isSurelyLarge spares a long transaction from being written out again after each of its commands.
func (c *connection) isSurelyLarge() bool {
	items := c.Watches() + c.Subscriptions[0] + c.Subscriptions[1] + c.Subscriptions[2]
	if c.Transaction != nil {
		items += len(c.Transaction.Queued)
	}
	return !c.events && (items > manyItems || c.QueryLen() > maxAttachedBytes || c.Transaction != nil && c.queuedBytes > maxAttachedBytes)
}

func (s *Shard) saveLarge() {
	for _, id := range slices.Sorted(maps.Keys(s.open)) {
		if c := s.open[id]; c.unsaved {
			if state := s.suspend(c); len(state) <= maxStoredBytes {
				c.unsaved = false
				s.Out.Add(wire.Action{Kind: wire.SaveLarge, ID: id, Body: state})
			}
		}
	}
}

// suspend returns a header of numbers, the commands that make the client listen again, and the node's own state of it.
func (s *Shard) suspend(c *connection) []byte {
	var listen []byte
	for kind, command := range strings.Fields("SUBSCRIBE PSUBSCRIBE SSUBSCRIBE") {
		if names := s.PubSub.Names(c.Client, pubsub.Kind(kind)); len(names) > 0 {
			listen = resp.AppendCommand(listen, slices.Insert(names, 0, []byte(command))...)
		}
	}
	place := c.place
	if c.Flags&server.Monitoring != 0 { // revived last, so that it is not shown the revival of the others
		listen, place = append(resp.AppendCommand(nil, "MONITOR"), listen...), durable.Never
	}
	var w resp.Writer
	w.Array(7)
	w.Int(int(c.id))
	w.Bool(c.readOnly)
	w.Bool(c.events)
	w.Int64(place)
	w.Int(c.slot)
	w.Int(c.queuedBytes)
	w.Bulk(listen)
	return c.Suspend(w.Buf)
}

func (s *Shard) revive(states [][]byte) error {
	type sleeper struct {
		header []resp.Value
		own    []byte
	}
	sleepers := make([]sleeper, len(states))
	for i, state := range states {
		header, own, err := resp.ReadValue(state)
		if err != nil {
			return errors.New("the state of a connection is damaged")
		}
		sleepers[i] = sleeper{header.Items, own}
	}
	slices.SortFunc(sleepers, func(a, b sleeper) int { return cmp.Compare(a.header[3].Int, b.header[3].Int) })

	s.open = map[uint32]*connection{}
	for _, asleep := range sleepers {
		h := asleep.header
		c := s.accept(uint32(h[0].Int), h[1].Int == 1, h[2].Int == 1)
		c.Feed(h[6].Text)
		c.Out().Buf = nil // the client had these replies long ago
		c.Revive(asleep.own)
		c.slot, c.queuedBytes = int(h[4].Int), int(h[5].Int)
		if s.track(c); h[3].Int != 0 && h[3].Int != durable.Never {
			c.place, s.lastPlace = h[3].Int, h[3].Int
		}
		if c.WatchBroken() || c.Backlog() > 0 {
			s.save(c)
		}
	}
	return nil
}
