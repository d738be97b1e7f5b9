package quicklist

import (
	"bytes"

	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/lzf"
	"github.com/redglass/redglass/engine/trace"
)

const (
	// MinCompressSize is the smallest node worth compressing.
	MinCompressSize = 48
	// MinCompressSaving is the number of bytes that compressing has to beat.
	MinCompressSaving = 8

	// reach is how far from its centre one operation can change or add nodes.
	reach = 2
	// keptBuffer is the largest output buffer that is kept for the next node.
	keptBuffer = 128 << 10
)

// settle restores the compression invariant after an operation centred on changed, which may be nil.
func (q *Quicklist) settle(changed *Node) {
	if q.depth == 0 {
		return
	}
	for end, n := range q.ends {
		for i := 0; i < q.depth && n != nil; i++ {
			if n.compressed {
				q.open(n)
			}
			n = n.links[listpack.End(end).Opposite()]
		}
		q.compressAround(n)
	}
	q.compressAround(changed)
}

func (q *Quicklist) compressAround(centre *Node) {
	for side := range q.ends {
		for n, i := centre, 0; n != nil && i <= reach; n, i = n.links[side], i+1 {
			q.compress(n)
		}
	}
}

// staysRaw reports whether n is one of the nodes that are never compressed.
func (q *Quicklist) staysRaw(n *Node) bool {
	before, after := n, n
	for range q.depth {
		if before, after = before.Prev(), after.Next(); before == nil || after == nil {
			return true
		}
	}
	return q.depth == 0
}

func (q *Quicklist) compress(n *Node) {
	if n.compressed || n.incompressible || q.staysRaw(n) {
		return
	}
	if n.size < MinCompressSize {
		n.incompressible = true
		return
	}
	out, ok := q.env.compressor.Compress(q.env.compressed[:0], n.Stored(), n.size)
	if cap(out) <= keptBuffer {
		q.env.compressed = out
	}
	if !ok || len(out)+MinCompressSaving >= n.size {
		n.incompressible = true
		return
	}
	n.pack, n.blob, n.compressed = listpack.Listpack{}, bytes.Clone(out), true
	q.recount(n)
	if q.env.Trace.On() {
		q.env.Trace.Emit(Compressed{Place{q, n}})
	}
}

// open makes n ready to be changed.
func (q *Quicklist) open(n *Node) {
	n.incompressible = false
	if !n.compressed {
		return
	}
	storedSize := len(n.blob)
	n.become(n.inflated(q.env.Trace))
	q.recount(n)
	if q.env.Trace.On() {
		q.env.Trace.Emit(Decompressed{Place{q, n}, storedSize, false})
	}
}

// inflated returns n, or if it is compressed, an unlinked node with its content.
func (n *Node) inflated(hook *trace.Hook) *Node {
	if !n.compressed {
		return n
	}
	raw, err := lzf.Decompress(n.blob, n.size)
	if err != nil {
		panic("quicklist: a node that was compressed here does not decompress")
	}
	if n.plain {
		return &Node{plain: true, blob: raw}
	}
	return &Node{pack: listpack.Trusted(raw, hook)}
}

func (n *Node) become(inflated *Node) {
	n.pack, n.blob, n.compressed = inflated.pack, inflated.blob, false
}
