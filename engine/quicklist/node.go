package quicklist

import (
	"github.com/redglass/redglass/engine/jemalloc"
	"github.com/redglass/redglass/engine/listpack"
)

// lzfHeaderFootprint is the length that Redis keeps in front of compressed bytes.
const lzfHeaderFootprint = 8

// A Node holds a run of elements.
type Node struct {
	links [2]*Node          // the neighbour towards each end
	pack  listpack.Listpack // unless the node is plain or compressed
	blob  []byte            // otherwise

	// These are as of the last recount.
	count, size, footprint int

	plain, compressed bool
	incompressible    bool // compressing it as it is now was tried and did not pay
}

// newNode returns an unlinked node that holds just element.
func (q *Quicklist) newNode(element []byte) *Node {
	if q.isLarge(element) {
		return plainNode(element)
	}
	return &Node{pack: listpack.Of(q.env.Trace, listpack.ValueOf(element))}
}

func plainNode(element []byte) *Node { return &Node{plain: true, blob: append([]byte{}, element...)} }

func (q *Quicklist) isLarge(element []byte) bool {
	if threshold := q.env.PlainThreshold; threshold != 0 {
		return len(element) >= threshold
	}
	return len(element) >= DefaultPlainThreshold
}

// hasRoom reports whether element may join n, which may be nil.
func (q *Quicklist) hasRoom(n *Node, element []byte) bool {
	// Redis guesses at the entry's overhead instead of encoding it. Doing likewise gives the same nodes.
	const overheadGuess = 8
	return n != nil && !n.plain && !q.isLarge(element) && q.fill.Allows(n.size+len(element)+overheadGuess, n.count+1)
}

// recount brings the totals up to date after a change to n.
func (q *Quicklist) recount(n *Node) {
	q.count -= n.count
	q.footprint -= n.footprint
	n.measure()
	q.count += n.count
	q.footprint += n.footprint
}

func (n *Node) measure() {
	stored := len(n.blob) + lzfHeaderFootprint
	switch {
	case n.compressed:
	case n.plain:
		n.count, n.size, stored = 1, len(n.blob), len(n.blob)
	default:
		n.count, n.size, stored = n.pack.Len(), n.pack.Size(), n.pack.Size()
	}
	n.footprint = jemalloc.Size(NodeFootprint) + jemalloc.Size(stored)
}

// Freeze returns what [Node.Stored] does, as bytes that will never change. A blob is only ever replaced.
func (n *Node) Freeze() []byte {
	if n.pack.IsZero() {
		return n.blob
	}
	return n.pack.Freeze()
}

// link puts n beside anchor, on the side of the given end. With no anchor, n becomes that end.
func (q *Quicklist) link(n, anchor *Node, side listpack.End) {
	if anchor == nil {
		anchor = q.ends[side]
	}
	var beyond *Node
	if anchor != nil {
		beyond = anchor.links[side]
	}
	q.join(anchor, n, side)
	q.join(n, beyond, side)
	n.measure()
	q.nodes++
	q.count += n.count
	q.footprint += n.footprint
}

// unlink takes n out. It keeps its own links, so a walk can go on from it.
func (q *Quicklist) unlink(n *Node) {
	q.join(n.Prev(), n.Next(), listpack.Tail)
	q.nodes--
	q.count -= n.count
	q.footprint -= n.footprint
}

// join makes outer the neighbour of inner on the given side. Either may be nil, to make the other an end.
func (q *Quicklist) join(inner, outer *Node, side listpack.End) {
	if inner == nil {
		q.ends[side.Opposite()] = outer
	} else {
		inner.links[side] = outer
	}
	if outer == nil {
		q.ends[side] = inner
	} else {
		outer.links[side.Opposite()] = inner
	}
}
