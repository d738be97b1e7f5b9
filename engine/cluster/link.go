package cluster

import (
	"bytes"
	"cmp"
	"errors"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

// A link is one connection of the bus. A pair of nodes has two, as each dials the other and pings on its own.
// It begins as a client's connection, which logs in and sends CLUSTER BUS, so the bus is as closed as the node is.
type link struct {
	cluster *State
	conn    *server.Conn
	// member is nil until an inbound link has carried a message from a known node.
	member   *Member
	openedAt int64
	// unanswered counts the commands of the login, and queued are the frames that wait for it to end.
	unanswered    int
	queued, input []byte
}

func (c *State) dial(m *Member) {
	l := &link{cluster: c, member: m, openedAt: c.now(), unanswered: 1}
	l.conn = c.server.Dial(m.Addr(), l)
	m.outbound, m.dialledAt = l, c.now()
	// The nodes of a cluster usually share one password.
	set := &c.replication.Settings
	if password := cmp.Or(set.Password, c.server.Config.Lookup("requirepass").Get()); password != "" {
		l.conn.Out().Strings("AUTH", cmp.Or(set.User, "default"), password)
		l.unanswered++
	}
	l.conn.Out().Strings("CLUSTER", "BUS")
	c.ping(m)
}

func (c *State) bus(call *server.Call) error {
	l := &link{cluster: c, openedAt: c.now()}
	l.conn = call.Client.HandOver(l)
	return call.ReplyOK()
}

func (l *link) isReady() bool { return l.unanswered == 0 }

func (l *link) close() {
	if l != nil {
		l.conn.Abort()
	}
}

// Closed implements [server.Peer].
func (l *link) Closed() {
	if m := l.member; m != nil && m.outbound == l {
		m.outbound = nil
	} else if m != nil && m.inbound == l {
		m.inbound = nil
	}
}

// Receive implements [server.Peer].
func (l *link) Receive(data []byte) {
	c := l.cluster
	if len(l.input) > 0 {
		l.input = append(l.input, data...)
		data = l.input
	}
	var err error
	for len(data) > 0 && err == nil && !l.conn.IsClosed() && !c.isOccupied() {
		data, err = l.next(data)
	}
	if len(data) != len(l.input) {
		l.input = bytes.Clone(data)
	}
	if errors.Is(err, resp.ErrMalformed) || len(data) > c.server.Settings.QueryBufferLimit {
		l.close()
	} else if c.isOccupied() {
		c.stalled = append(c.stalled, l)
	}
}

func (l *link) next(data []byte) (rest []byte, err error) {
	if !l.isReady() {
		reply, rest, err := resp.ReadValue(data)
		if err != nil {
			return data, err
		}
		l.answered(reply)
		return rest, nil
	}
	m, rest, err := ReadMessage(data)
	if err == nil {
		l.cluster.receive(l, &m)
	}
	return rest, err
}

func (l *link) answered(reply resp.Value) {
	switch l.unanswered--; {
	case !l.isReady(): // a wrong password shows in the next reply
	case reply.Kind == resp.Status:
		l.conn.Out().Raw(l.queued)
		l.queued = nil
	default:
		if m := l.member; m.refusal != string(reply.Text) {
			m.refusal = string(reply.Text)
			l.cluster.server.Log(m.Addr() + " refuses the cluster bus: " + m.refusal)
		}
		l.close()
	}
}

// send completes a message with the description of this node. A nil link loses it, as a broken one would.
func (c *State) send(l *link, m *Message) {
	if l == nil || l.conn.IsClosed() {
		return
	}
	me, lead := c.Myself, c.lead(c.Myself)
	c.sequence++
	m.Sender, m.Run, m.Sequence = me.ID, c.server.RunID[:8], c.sequence
	m.Host, m.Hostname, m.Port, m.Shard = c.Settings.AnnounceIP, me.Hostname, me.Port, me.Shard
	m.Epoch, m.Offset, m.NoFailover = c.Epoch, c.server.Offset, me.NoFailover
	m.Claim = Claim{cmp.Or(me.MasterID, me.ID), lead.ConfigEpoch, lead.claimed()}
	m.Manual = m.Manual || c.manual.phase == paused
	c.sent[m.Kind]++
	if l.isReady() {
		out := l.conn.Out()
		out.Buf = m.Append(out.Buf)
	} else {
		l.queued = m.Append(l.queued)
	}
	if limit := c.Settings.LinkBufferLimit; limit > 0 && l.unsent() > limit {
		c.overflows++
		l.close()
	}
}

func (l *link) unsent() int { return l.conn.Backlog() + len(l.queued) }

func (c *State) broadcast(m *Message) {
	for _, member := range c.Members {
		if !member.Handshake {
			c.send(member.outbound, m)
		}
	}
}
