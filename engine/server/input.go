package server

import (
	"bytes"
	"math"

	"github.com/redglass/redglass/engine/resp"
)

// Receive implements [Peer]. Whole commands run straight from data, and only the remainder is copied.
func (c *Client) Receive(data []byte) {
	c.LastActive = c.server.Now()
	if c.Reads++; c.server.Trace.On() {
		c.server.Trace.Emit(Fed{c, data})
	}
	switch {
	case c.running: // a busy script is polling, and its arguments may point into the query buffer
		c.query = append(c.query, data...)
		c.server.blocking.resumed = append(c.server.blocking.resumed, c)
	case len(c.query) > 0:
		c.query = append(c.query, data...)
		c.runQuery()
	default:
		rest := data[c.runCommands(data):]
		if len(rest) > 0 {
			c.query = append(bytes.Clone(rest), c.query...)
		}
	}
	if len(c.query) > c.server.Settings.QueryBufferLimit && !c.IsObeyed() {
		c.server.Stats.QueryLimitDisconnections++
		c.Abort()
	}
}

// FeedParsed is [Conn.Feed] for one short command that the host has in words, and that took it size bytes.
// It does nothing and reports false if the command has to queue, or to pass a stranger's limits.
func (c *Client) FeedParsed(args [][]byte, size int) bool {
	s := c.server
	if len(c.query) > 0 || c.wait != nil || c.running || c.closed || c.NeedsAuth() {
		return false
	}
	c.LastActive = s.Now()
	c.Reads++
	c.Commands++
	s.Stats.BytesIn += int64(size)
	s.Stopwatch()
	c.Run(args)
	return true
}

// QueryLen returns the number of bytes received and not yet done with.
func (c *Client) QueryLen() int { return max(len(c.query), c.inHand) }

func (c *Client) runQuery() {
	if n := c.runCommands(c.query); n > 0 {
		c.query = c.dropFront(c.query, n)
	}
}

// runCommands returns how many bytes it used.
func (c *Client) runCommands(input []byte) (used int) {
	s := c.server
	s.Stopwatch()
	c.inHand = len(input)
	for used < len(input) && c.wait == nil && !c.closed {
		if c.Role == Master && s.Refuse.Busy != nil {
			s.blocking.resumed = append(s.blocking.resumed, c) // a master cannot be refused, so it waits
			break
		}
		limits := resp.RequestLimits{Args: math.MaxInt32, BulkBytes: math.MaxInt, Unauthenticated: c.NeedsAuth()}
		if !c.IsObeyed() {
			limits.BulkBytes = s.Settings.MaxBulkBytes
		}
		args, n, err := c.parser.Next(input[used:], &limits)
		if err != nil {
			s.writeError(c.replyWriter(), err)
			c.Close()
		}
		if n == 0 {
			break
		}
		if len(args) > 0 {
			c.Commands++
			c.Run(args)
		}
		if c.Consumed != nil {
			c.Consumed(input[used : used+n])
		}
		used += n
	}
	c.inHand = 0
	c.parser.Release(input)
	return used
}

// NeedsAuth reports whether the client must log in before anything else.
func (c *Client) NeedsAuth() bool { return c.Flags&Authenticated == 0 && !c.server.OpenAccess }
