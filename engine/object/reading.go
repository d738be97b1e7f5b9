package object

import (
	"bytes"

	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/sds"
	"github.com/redglass/redglass/engine/skiplist"
)

// A Reading visits the elements that a large value had when it began, a few at a time, while commands go on changing it.
// An element that is about to change is visited at once, from inside that command.
//
// A value keeps one Reading informed. If another begins meanwhile, that has to end before the value next changes.
type Reading interface {
	// Next visits some more, and reports whether any are left.
	Next() (more bool)
	// Stop ends a Reading early.
	Stop()
}

// Read starts to read a hash that is a table.
func (h *Hash) Read(visit func(Field)) Reading {
	r := h.extra.fields.Read(func(e *dict.Entry[sds.String]) { visit(h.FieldOf(e)) })
	if !h.extra.reader.Active() {
		h.extra.reader = r
	}
	return r
}

// Read starts to read a set that is a table.
func (s *Set) Read(visit func(member []byte)) Reading {
	r := s.table.Read(func(e *dict.Entry[struct{}]) { visit(e.Key.Bytes()) })
	if !s.reader.Active() {
		s.reader = r
	}
	return r
}

// Read starts to read a sorted set that is a skiplist, from the highest score down.
func (z *ZSet) Read(visit func(member []byte, score float64)) Reading {
	r := &nodeReader{next: z.large.list.Tail(), visit: visit}
	if !z.large.reader.active() {
		z.large.reader = r
	}
	return r
}

// A nodeReader has yet to visit next and the nodes before it, but for those that are newer than itself.
type nodeReader struct {
	next  *skiplist.Node
	newer map[*skiplist.Node]bool
	visit func(member []byte, score float64)
}

func (r *nodeReader) active() bool { return r != nil && r.next != nil }

func (r *nodeReader) Next() (more bool) {
	const nodes = 64
	for i := 0; i < nodes && r.next != nil; i, r.next = i+1, r.next.Prev() {
		r.read(r.next)
	}
	if r.next == nil {
		r.Stop()
	}
	return r.active()
}

func (r *nodeReader) Stop() { *r = nodeReader{} }

func (r *nodeReader) read(n *skiplist.Node) {
	if len(r.newer) > 0 && r.newer[n] {
		delete(r.newer, n)
	} else {
		r.visit(n.Member().Bytes(), n.Score())
	}
}

func (r *nodeReader) isAhead(n *skiplist.Node) bool {
	return n.Score() < r.next.Score() || n.Score() == r.next.Score() && bytes.Compare(n.Member().Bytes(), r.next.Member().Bytes()) <= 0
}

// leaving is told of a node that is being removed, or is about to get another score.
func (r *nodeReader) leaving(n *skiplist.Node) {
	if r.active() && r.isAhead(n) {
		if r.read(n); n == r.next {
			r.next = n.Prev()
		}
	}
}

// arrived is told of a node that was added, or got another score.
func (r *nodeReader) arrived(n *skiplist.Node) {
	if r.active() && r.isAhead(n) {
		if r.newer == nil {
			r.newer = map[*skiplist.Node]bool{}
		}
		r.newer[n] = true
	}
}
