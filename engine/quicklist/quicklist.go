// Package quicklist is Redis's large list: a doubly linked list of listpacks.
//
//   - No node is empty.
//   - A push or insert never takes a node past the Fill, though a single large element may exceed it alone.
//   - An element of at least the plain threshold has a plain node to itself, which holds just its bytes.
//   - With a compression depth of d > 0, the d nodes at each end are never compressed, and all others are if it pays.
//
// To read a compressed node Redis inflates it in place and compresses it again. Here a read inflates a copy.
package quicklist

import (
	"bytes"
	"math"

	"github.com/redglass/redglass/engine/jemalloc"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/lzf"
	"github.com/redglass/redglass/engine/trace"
)

// The sizes of Redis's own structs, for the memory model.
const (
	HeaderFootprint = 40
	NodeFootprint   = 40
)

// DefaultPlainThreshold is the size from which an element gets a plain node.
const DefaultPlainThreshold = listpack.SafeSize

// Env is what all the quicklists of one server share.
type Env struct {
	Trace *trace.Hook
	// PlainThreshold replaces DefaultPlainThreshold unless it is 0.
	PlainThreshold int

	compressor lzf.Compressor
	compressed []byte
}

// A Quicklist is a sequence of byte strings. Indexes count from 0 at the head, and must be in range.
type Quicklist struct {
	env       *Env
	ends      [2]*Node
	count     int
	nodes     int
	footprint int // of the nodes
	fill      Fill
	depth     int
}

// New returns an empty Quicklist, which keeps the given settings for life.
func New(env *Env, fill Fill, depth int) *Quicklist {
	return &Quicklist{env: env, fill: min(max(fill, largestFill), math.MaxInt16), depth: min(depth, math.MaxUint16)}
}

// Clone returns a copy with the same nodes.
func (q *Quicklist) Clone() *Quicklist {
	clone := New(q.env, q.fill, q.depth)
	for n := range q.Nodes() {
		twin := *n
		if twin.blob = bytes.Clone(n.blob); !n.pack.IsZero() {
			twin.pack = n.pack.Clone()
		}
		clone.link(&twin, nil, listpack.Tail)
	}
	return clone
}

// Len returns the number of elements.
func (q *Quicklist) Len() int { return q.count }

// Footprint returns the bytes that Redis would allocate.
func (q *Quicklist) Footprint() int { return jemalloc.Size(HeaderFootprint) + q.footprint }

// Peek returns the element at one end of a list that is not empty.
func (q *Quicklist) Peek(end listpack.End) listpack.Value {
	n := q.ends[end]
	if n.plain {
		return listpack.Value{Text: n.blob}
	}
	return n.pack.Get(n.pack.At(end))
}

// Walk yields the elements from index on, moving away from the given end.
func (q *Quicklist) Walk(index int, from listpack.End, yield func(listpack.Value) bool) {
	n, offset := q.locate(index)
	for first, more := n, true; n != nil && more; n = n.links[from.Opposite()] {
		switch content := q.read(n, n != first); {
		case content.plain:
			more = yield(listpack.Value{Text: content.blob})
		case n == first:
			more = content.pack.WalkFrom(offset, from, yield)
		default:
			more = content.pack.Walk(content.pack.At(from), from, yield)
		}
	}
}

// Compare checks each element against key, starting from one end, and yields whether it matched.
func (q *Quicklist) Compare(key []byte, from listpack.End, yield func(match bool) bool) {
	for n, more := q.ends[from], true; n != nil && more; n = n.links[from.Opposite()] {
		if content := q.read(n, true); content.plain {
			more = yield(bytes.Equal(content.blob, key))
		} else {
			more = content.pack.Compare(key, from, yield)
		}
	}
}

// locate returns the node that holds index, and the index within it. It hops whole nodes from the nearer end.
func (q *Quicklist) locate(index int) (n *Node, offset int) {
	from := listpack.Head
	if index > (q.count-1)/2 {
		from, index = listpack.Tail, q.count-1-index
	}
	for n = q.ends[from]; index >= n.count; n = n.links[from.Opposite()] {
		if q.env.Trace.On() {
			q.env.Trace.Emit(Hopped{Place{q, n}, index})
		}
		index -= n.count
	}
	q.enter(n)
	if from == listpack.Tail {
		return n, n.count - 1 - index
	}
	return n, index
}

func (q *Quicklist) enter(n *Node) {
	if q.env.Trace.On() {
		q.env.Trace.Emit(Entered{Place{q, n}})
	}
}

// read returns n, or an inflated copy if n is compressed.
func (q *Quicklist) read(n *Node, enter bool) *Node {
	if enter {
		q.enter(n)
	}
	if n.compressed && q.env.Trace.On() {
		q.env.Trace.Emit(Decompressed{Place{q, n}, len(n.blob), true})
	}
	return n.inflated(q.env.Trace)
}
