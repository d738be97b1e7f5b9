// Package switchboard runs a node's connections for the npm library, and cuts their output into frames for engine.ts.
package switchboard

import (
	"encoding/binary"
	"runtime"
	"time"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/persist/disk"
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

// The collector gets a turn after this many bytes of commands and replies. A turn costs more than a short command.
const bytesPerYield = 16 << 10

// A Board is a node and its connections. What its methods return is good until the next call.
type Board struct {
	Node *engine.Node
	// Store queues a batch, if the host keeps the node's files.
	Store func(batch *disk.Batch, stored func(*disk.Batch, error))

	connections map[uint32]*connection
	latest      *connection   // spares the map a lookup
	active      []*connection // those that may have something to report
	args        [][]byte
	frames      []byte
	fatal       string
	sinceYield  int
}

// New returns a Board, whose Node is then to be set.
func New() *Board { return &Board{connections: map[uint32]*connection{}} }

// Submit takes RESP on a connection, which it opens at first use, and returns frames.
// But most often there is nothing to tell but the answer, and then it returns that bare.
func (b *Board) Submit(id uint32, request []byte, unixMilli int64) (output []byte, bare bool) {
	calm := b.isCalm(unixMilli)
	if !calm {
		b.Node.Advance(time.UnixMilli(unixMilli))
	}
	c := b.connection(id)
	if len(request) >= bytesPerYield {
		c.Consumed = b.countTowardsYield
	} else {
		c.Consumed = nil
		b.countTowardsYield(request)
	}
	if calm && !c.IsClosed() {
		c.Feed(request)
		return b.answer(c)
	}
	c.submit(request)
	return b.settle(), false
}

// Call is Submit for one short command, whose words each follow their length in one byte. That spares both sides RESP.
func (b *Board) Call(id uint32, words []byte, unixMilli int64) (output []byte, bare bool) {
	args := b.args[:0]
	for at := 0; at < len(words); {
		end := at + 1 + int(words[at])
		args, at = append(args, words[at+1:end:end]), end
	}
	b.args = args
	b.sinceYield += len(words)
	if b.isCalm(unixMilli) {
		if c := b.connection(id); c.FeedParsed(args, len(words)) {
			return b.answer(c)
		}
	}
	return b.Submit(id, resp.AppendCommand(nil, args...), unixMilli)
}

func (b *Board) isCalm(unixMilli int64) bool { return unixMilli == b.Node.Now() && len(b.active) == 0 }

// answer ends a turn that began calm, and in which c was fed.
func (b *Board) answer(c *connection) (output []byte, bare bool) {
	if b.fatal != "" {
		return b.settle(), false
	}
	if output, bare = c.EndQuietTurn(); bare {
		b.countTowardsYield(output)
		return output, true
	}
	c.activate()
	c.fed()
	return b.settle(), false
}

// Disconnect ends a connection, and returns frames.
func (b *Board) Disconnect(id uint32) []byte {
	b.connection(id).Hangup()
	return b.settle()
}

// Advance sets the time, and returns frames.
func (b *Board) Advance(unixMilli int64) []byte {
	b.Node.Advance(time.UnixMilli(unixMilli))
	return b.settle()
}

// Abandon ends the node with the error of a script that a limit stopped halfway, whose writes must never be stored.
func (b *Board) Abandon(reply string) { b.fatal = reply }

func (b *Board) settle() []byte {
	frames := b.collect()
	b.countTowardsYield(frames)
	return frames
}

func (b *Board) countTowardsYield(handled []byte) {
	if b.sinceYield += len(handled); b.sinceYield >= bytesPerYield {
		b.sinceYield = 0
		runtime.Gosched()
	}
}

func (b *Board) connection(id uint32) *connection {
	if b.latest != nil && b.latest.id == id {
		return b.latest
	}
	c := b.connections[id]
	if c == nil {
		c = &connection{Client: b.Node.Accept("", ""), board: b, id: id}
		c.Tag, b.connections[id] = c, c
		if b.Node.Store.Stopped() {
			c.Close()
		}
	}
	b.latest = c
	return c
}

// collect lets the node do all that it can, and returns the frames that are ready.
func (b *Board) collect() []byte {
	if b.frames = b.frames[:0]; cap(b.frames) > keptFrameBytes {
		b.frames = nil
	}
	for again := true; again; {
		again = false
		ready := b.Node.Drain()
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
			b.Store(batch, b.stored)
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
func (b *Board) stored(batch *disk.Batch, err error) {
	if err == nil {
		b.Node.Stored(batch, nil)
		return
	}
	b.measureCuts(func(output []byte, length int) (replies, used int) {
		for ; used < length; replies++ {
			used += replyLength(output[used:])
		}
		return replies, used
	})
	b.Node.Stored(batch, err)
	b.measureCuts(func(output []byte, replies int) (length, used int) {
		for range replies {
			used += replyLength(output[used:])
		}
		return used, used
	})
}

// measureCuts restates the length of every cut in another unit. convert also says how many bytes the cut spans.
func (b *Board) measureCuts(convert func(output []byte, length int) (converted, used int)) {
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

func appendFrame(frames []byte, id uint32, kind frameKind, content []byte) []byte {
	frames = binary.LittleEndian.AppendUint32(frames, id)
	frames = binary.LittleEndian.AppendUint32(frames, uint32(kind))
	frames = binary.LittleEndian.AppendUint32(frames, uint32(len(content)))
	return append(frames, content...)
}
