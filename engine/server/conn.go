package server

import "github.com/redglass/redglass/engine/resp"

// The largest empty buffers that a connection holds on to, while it is busy and once it has gone quiet.
const (
	keptBuffer = 1 << 20
	idleBuffer = 32 << 10
)

// A Peer speaks the protocol of one connection. A [Client] is the usual one.
type Peer interface {
	// Receive takes bytes that are only good during the call.
	Receive(data []byte)
	// Closed runs once, whichever side ends the connection.
	Closed()
}

// A Conn is a byte stream that the host carries. The host calls Feed, Unsent, Sent, Done and Hangup.
type Conn struct {
	// Addr is the other end and LocalAddr is ours, as host:port.
	Addr, LocalAddr string
	// Outbound marks a connection that the node dialled. The host first sees it in Release, and opens it then.
	Outbound bool
	// Tag is the host's, for its socket.
	Tag any
	// Peer may be replaced when the connection changes its protocol.
	Peer Peer

	server         *Server
	out            resp.Writer
	sent, released int // offsets into out.Buf
	sealed         int // the offset that ReleaseEarlier will release up to
	listed         bool
	closed         bool
}

// Dial asks the host for a connection. What is written before it opens is queued, and a failure reads as a close.
func (s *Server) Dial(addr string, peer Peer) *Conn {
	c := &Conn{Addr: addr, Outbound: true, Peer: peer, server: s}
	c.list()
	return c
}

// Release returns the connections that have new output or have closed, and lets the host send that output.
// The slice is good until the next call.
func (s *Server) Release() []*Conn {
	clear(s.released)
	s.released, s.unsent = s.unsent, s.released[:0]
	for _, c := range s.released {
		c.released, c.listed = len(c.out.Buf), false
	}
	return s.released
}

// EndQuietTurn stands in for [Server.BeforeSleep], [Server.Release] and [Conn.Sent], for a host that has only fed this
// client since the last turn. That is enough if the client just read and wrote keys, of which nobody else needs to hear.
// Otherwise it does nothing, and reports false. The output is good until the next call into the node.
func (c *Client) EndQuietTurn() (output []byte, ok bool) {
	s := c.server
	if s.stirred || s.effects.wanted != 0 || s.Tracker != nil || len(s.blocking.resumed) > 0 ||
		len(s.unsent) != 1 || !c.listed || c.closed || c.wait != nil || c.released > 0 {
		return nil, false
	}
	s.unsent, c.listed = s.unsent[:0], false
	s.Stats.BytesOut += int64(len(c.out.Buf))
	return c.TakeOutput(), true
}

// Feed takes bytes from the other end and acts on them. It keeps no reference to data.
func (c *Conn) Feed(data []byte) {
	if !c.closed && len(data) > 0 {
		c.server.Stats.BytesIn += int64(len(data))
		c.Peer.Receive(data)
	}
}

// Unsent returns the output that may be sent. It is good until the next call into the node.
func (c *Conn) Unsent() []byte { return c.out.Buf[c.sent:c.released] }

// Sent drops the first n bytes of Unsent.
func (c *Conn) Sent(n int) {
	c.server.Stats.BytesOut += int64(n)
	c.sent += n
	if client, ok := c.Peer.(*Client); ok && client.running {
		return // a busy script is polling, and its caller holds offsets into the buffer
	}
	if c.sent >= len(c.out.Buf)/2 {
		c.out.Buf = c.dropFront(c.out.Buf, c.sent)
		c.sent, c.released, c.sealed = 0, c.released-c.sent, max(c.sealed-c.sent, 0)
	}
}

// dropFront keeps even a large buffer for as long as it is well used, unless the host is short of memory.
func (c *Conn) dropFront(buf []byte, n int) []byte {
	if n == len(buf) && n > cap(buf)/8 && c.server.Host.MaxMemory == 0 {
		return buf[:0]
	}
	return dropFront(buf, n)
}

func dropFront(buf []byte, n int) []byte {
	if n == len(buf) && cap(buf) > keptBuffer {
		return nil
	}
	return buf[:copy(buf, buf[n:])]
}

// Done reports that the node has ended the connection and has nothing more to send, so the host should close it.
func (c *Conn) Done() bool { return c.closed && c.Backlog() == 0 }

// Hangup tells the node that the other end is gone.
func (c *Conn) Hangup() { c.Abort() }

// Out returns the writer for output that is not the reply to a running command.
func (c *Conn) Out() *resp.Writer {
	c.list()
	return &c.out
}

// Pending returns the bytes written and not yet sent, for reading only.
func (c *Conn) Pending() []byte { return c.out.Buf[c.sent:] }

// Backlog returns the number of bytes written and not yet sent.
func (c *Conn) Backlog() int { return len(c.out.Buf) - c.sent }

// IsClosed reports whether either side has ended the connection.
func (c *Conn) IsClosed() bool { return c.closed }

// Close ends the connection once its output is sent.
func (c *Conn) Close() {
	if !c.closed {
		c.closed = true
		c.list()
		c.Peer.Closed()
	}
}

// Abort ends the connection and drops its output.
func (c *Conn) Abort() {
	c.Close()
	c.sent, c.released = len(c.out.Buf), len(c.out.Buf)
}

func (c *Conn) list() {
	if !c.listed {
		c.listed = true
		c.server.unsent = append(c.server.unsent, c)
	}
}
