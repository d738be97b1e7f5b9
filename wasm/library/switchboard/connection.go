//go:build wasip1

package main

import (
	"bytes"
	"encoding/binary"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist/disk"
	"github.com/redglass/redglass/wasm/host"
)

// A frame is a connection's id, a kind and a length, four bytes each, and then that many bytes of RESP.
type frameKind uint32

const (
	// answer holds all that one request brought, be it many replies or none. So JavaScript never counts replies.
	answer frameKind = iota
	// unasked holds what arrived between requests.
	unasked
	closed
	// abandoned belongs to no connection, and holds the error that ends the node.
	abandoned
)

const keptFrameBytes = 1 << 20

// A switchboard cuts the output of a node's connections into frames.
type switchboard struct {
	node        *engine.Node
	connections map[uint32]*connection
	active      []*connection // those that may have something to report
	frames      []byte
	// fatal is the error of a script that a limit stopped halfway through its writes, which must never be stored.
	fatal string
}

type connection struct {
	*server.Client
	board  *switchboard
	id     uint32
	active bool
	// blocked tells that a request is under way, and queued holds those that came after it.
	blocked bool
	queued  [][]byte
	// cuts are the frames whose bytes are written but held back until their writes are stored. They span cutBytes.
	cuts     []cut
	cutBytes int
}

type cut struct {
	kind   frameKind
	length int
}

func (b *switchboard) connection(id uint32) *connection {
	c := b.connections[id]
	if c == nil {
		c = &connection{Client: b.node.Accept("", ""), board: b, id: id}
		c.Tag, c.Consumed, b.connections[id] = c, countTowardsYield, c
		if b.node.Store.Stopped() {
			c.Close()
		}
	}
	return c
}

// settle lets the node do all that it can, and returns the frames that are ready.
func (b *switchboard) settle() []byte {
	if b.frames = b.frames[:0]; cap(b.frames) > keptFrameBytes {
		b.frames = nil
	}
	for again := true; again; {
		again = false
		ready := b.node.Drain()
		if b.fatal != "" {
			return appendFrame(nil, 0, abandoned, []byte("-"+b.fatal+"\r\n"))
		}
		for _, conn := range ready.Conns {
			if c, ok := conn.Tag.(*connection); ok {
				c.activate()
			} else {
				conn.Hangup() // the node dialled, and there is no network
			}
		}
		for _, batch := range ready.Batches {
			host.Store(batch, b.stored)
		}
		for _, c := range b.active {
			again = c.resume() || again
		}
	}
	stillActive := b.active[:0]
	for _, c := range b.active {
		if c.active = c.report(); c.active {
			stillActive = append(stillActive, c)
		}
	}
	b.active = stillActive
	return b.frames
}

// stored reports a batch. If it failed, the node swaps each held reply for an error, which moves the cuts between them.
func (b *switchboard) stored(batch *disk.Batch, err error) {
	if err == nil {
		b.node.Stored(batch, nil)
		return
	}
	b.measureCuts(func(output []byte, length int) (replies, used int) {
		for ; used < length; replies++ {
			used += replyLength(output[used:])
		}
		return replies, used
	})
	b.node.Stored(batch, err)
	b.measureCuts(func(output []byte, replies int) (length, used int) {
		for range replies {
			used += replyLength(output[used:])
		}
		return used, used
	})
}

// measureCuts restates the length of every cut in another unit. convert also says how many bytes the cut spans.
func (b *switchboard) measureCuts(convert func(output []byte, length int) (converted, used int)) {
	for _, c := range b.active {
		output := c.Out().Buf[len(c.Out().Buf)-c.Backlog():]
		c.cutBytes = 0
		for i := range c.cuts {
			converted, used := convert(output[c.cutBytes:], c.cuts[i].length)
			c.cuts[i].length, c.cutBytes = converted, c.cutBytes+used
		}
	}
}

func replyLength(output []byte) int {
	_, rest, _ := resp.ReadValue(output) // the node writes only whole replies
	return len(output) - len(rest)
}

func (c *connection) activate() {
	if !c.active {
		c.active, c.board.active = true, append(c.board.active, c)
	}
}

func (c *connection) submit(request []byte) {
	c.activate()
	if c.blocked {
		c.queued = append(c.queued, bytes.Clone(request))
		return
	}
	if c.IsClosed() {
		return
	}
	if c.Backlog() > c.cutBytes {
		c.cut(unasked)
	}
	c.Feed(request)
	if c.blocked = c.Waiting() != nil; !c.blocked {
		c.cut(answer)
	}
}

// resume ends a blocked request if the node has, runs those behind it, and reports whether it did.
func (c *connection) resume() bool {
	if !c.blocked || c.Waiting() != nil || c.Done() {
		return false
	}
	c.cut(answer)
	for c.blocked = false; len(c.queued) > 0 && !c.blocked; c.queued = c.queued[1:] {
		c.submit(c.queued[0])
	}
	return true
}

// cut ends a frame at the last byte written.
func (c *connection) cut(kind frameKind) {
	c.cuts = append(c.cuts, cut{kind, max(c.Backlog()-c.cutBytes, 0)})
	c.cutBytes = c.Backlog()
}

// report emits the frames that the node has released, and tells whether more are to come.
func (c *connection) report() bool {
	done := 0
	for ; done < len(c.cuts) && c.cuts[done].length <= len(c.Unsent()); done++ {
		c.emit(c.cuts[done].kind, c.cuts[done].length)
		c.cutBytes -= c.cuts[done].length
	}
	c.cuts = c.cuts[:copy(c.cuts, c.cuts[done:])]
	busy := len(c.cuts) > 0 || c.blocked
	if !busy && len(c.Unsent()) > 0 {
		c.emit(unasked, len(c.Unsent()))
	}
	if c.Done() {
		c.emit(closed, 0)
		c.Tag = nil
		delete(c.board.connections, c.id)
		return false
	}
	return busy
}

func (c *connection) emit(kind frameKind, length int) {
	c.board.frames = appendFrame(c.board.frames, c.id, kind, c.Unsent()[:length])
	c.Sent(length)
}

func appendFrame(frames []byte, id uint32, kind frameKind, content []byte) []byte {
	frames = binary.LittleEndian.AppendUint32(frames, id)
	frames = binary.LittleEndian.AppendUint32(frames, uint32(kind))
	frames = binary.LittleEndian.AppendUint32(frames, uint32(len(content)))
	return append(frames, content...)
}
