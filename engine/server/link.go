package server

import (
	"errors"

	"github.com/redglass/redglass/engine/resp"
)

// A Link is a connection on which this node is the client of another. A nil Link is closed.
type Link struct {
	// OnMessage, if set, is given what arrives unasked, such as a published message.
	OnMessage func(resp.Value)
	// OnClose, if set, runs when the connection ends. Commands that were waiting get no reply.
	OnClose func()
	// OpenedAt and HeardAt are in Unix milliseconds.
	OpenedAt, HeardAt int64

	conn    *Conn
	input   []byte
	waiting []func(resp.Value)
}

// Link dials another node.
func (s *Server) Link(addr string) *Link {
	l := &Link{OpenedAt: s.Now(), HeardAt: s.Now()}
	l.conn = s.Dial(addr, l)
	return l
}

// IsOpen reports whether the connection is open or being opened.
func (l *Link) IsOpen() bool { return l != nil && !l.conn.closed }

// LocalAddr returns this end's host:port, or "" before the host has opened the connection.
func (l *Link) LocalAddr() string { return l.conn.LocalAddr }

// Waiting returns the number of commands that have no reply yet.
func (l *Link) Waiting() int { return len(l.waiting) }

// Backlog returns the number of bytes that the host has not sent yet.
func (l *Link) Backlog() int { return l.conn.Backlog() }

// Send sends a command, if the link is open. replied may be nil; the reply that it is given is good only during the call.
func (l *Link) Send(replied func(resp.Value), args ...string) {
	if l.IsOpen() {
		l.waiting = append(l.waiting, replied)
		l.conn.Out().Strings(args...)
	}
}

// Close ends the connection.
func (l *Link) Close() {
	if l.IsOpen() {
		l.conn.Abort()
	}
}

// Receive implements [Peer].
func (l *Link) Receive(data []byte) {
	l.HeardAt = l.conn.server.Now()
	if len(l.input) > 0 {
		data = append(l.input, data...)
	}
	for len(data) > 0 && l.IsOpen() {
		reply, rest, err := resp.ReadValue(data)
		if errors.Is(err, resp.ErrIncomplete) && len(data) <= l.conn.server.Settings.QueryBufferLimit {
			break
		}
		if data = rest; err != nil {
			l.Close()
		} else if handle := l.nextHandler(); handle != nil {
			handle(reply)
		}
	}
	l.input = append(l.input[:0], data...)
}

func (l *Link) nextHandler() func(resp.Value) {
	if len(l.waiting) == 0 {
		return l.OnMessage
	}
	next := l.waiting[0]
	l.waiting = l.waiting[:copy(l.waiting, l.waiting[1:])]
	return next
}

// Closed implements [Peer].
func (l *Link) Closed() {
	if l.OnClose != nil {
		l.OnClose()
	}
}
