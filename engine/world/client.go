package world

import (
	"errors"
	"slices"
	"time"

	"github.com/redglass/redglass/engine/resp"
)

// ErrClosed is the text of the reply that a Client makes up for a command whose connection ended first.
// The command may or may not have run.
const ErrClosed = resp.Error("CLOSED the connection ended before the reply")

// A Listener reads a connection for itself, as a console does.
type Listener interface {
	Receive(data []byte)
	Closed()
}

// A Client is a connection from one machine to a node, over the world's network.
type Client struct {
	// OnMessage, if set, is given what arrives unasked, such as published messages.
	OnMessage func(resp.Value)
	// Listener, if set, is given the bytes as they arrive, in place of OnMessage and the callbacks of Send.
	Listener Listener

	end     *end
	input   []byte
	waiting []func(resp.Value)
}

// Connect dials a node from this machine.
func (m *Machine) Connect(addr string) *Client {
	c := &Client{end: m.dial(addr)}
	c.end.client = c
	return c
}

// Send sends a command. replied is called exactly once, unless the reply never comes and the client is never closed.
func (c *Client) Send(replied func(resp.Value), args ...string) {
	c.waiting = append(c.waiting, replied)
	if c.IsClosed() {
		c.hungUp()
	}
	c.end.send(Data, resp.AppendCommand(nil, args...))
}

// Write sends bytes as they are, for a client with a Listener. It keeps data.
func (c *Client) Write(data []byte) { c.end.send(Data, data) }

// Do sends a command and lets the world run until the reply has come. After limit it returns the zero Value.
func (c *Client) Do(limit time.Duration, args ...string) (reply resp.Value) {
	c.Send(func(v resp.Value) { reply = v }, args...)
	c.end.machine.world.RunUntil(limit, func() bool { return reply.Kind != 0 })
	return reply
}

// Do runs a command on the machine's own node, which takes no time. It returns the zero Value if the command blocks.
func (m *Machine) Do(args ...string) resp.Value {
	if m.console == nil || m.console.IsClosed() || len(m.console.waiting) > 0 {
		m.console = m.Connect(m.Addr())
	}
	return m.console.Do(0, args...)
}

// Addr returns the client's address, as its node sees it.
func (c *Client) Addr() string { return c.end.addr }

// IsClosed reports whether the connection has ended.
func (c *Client) IsClosed() bool { return c.end.closed }

// Close ends the connection.
func (c *Client) Close() { c.hungUp() }

func (c *Client) hungUp() {
	if c.Listener != nil && !c.IsClosed() {
		c.Listener.Closed()
	}
	c.end.close()
	waiting := c.waiting
	c.waiting = nil
	for _, replied := range waiting {
		replied(resp.Value{Kind: resp.Failure, Text: []byte(ErrClosed)})
	}
}

func (c *Client) receive(data []byte) {
	if c.Listener != nil {
		c.Listener.Receive(data)
		return
	}
	for c.input = slices.Concat(c.input, data); len(c.input) > 0 && !c.IsClosed(); {
		v, rest, err := resp.ReadValue(c.input)
		if errors.Is(err, resp.ErrIncomplete) {
			return
		}
		switch c.input = rest; {
		case err != nil:
			c.Close()
		case len(c.waiting) > 0 && v.Kind != resp.Push:
			replied := c.waiting[0]
			c.waiting = c.waiting[1:]
			replied(v)
		case c.OnMessage != nil:
			c.OnMessage(v)
		}
	}
}
