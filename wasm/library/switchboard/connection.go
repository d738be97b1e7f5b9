package switchboard

import (
	"bytes"

	"github.com/redglass/redglass/engine/server"
)

type connection struct {
	*server.Client
	board  *Board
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
	c.fed()
}

func (c *connection) fed() {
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
		c.Tag, c.board.latest = nil, nil
		delete(c.board.connections, c.id)
		return false
	}
	return busy
}

func (c *connection) emit(kind frameKind, length int) {
	c.board.frames = appendFrame(c.board.frames, c.id, kind, c.Unsent()[:length])
	c.Sent(length)
}
