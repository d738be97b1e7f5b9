package quicklist

import (
	"errors"
	"fmt"
	"iter"

	"github.com/redglass/redglass/engine/listpack"
)

// Fill returns the limit on a node.
func (q *Quicklist) Fill() Fill { return q.fill }

// Depth returns how many nodes at each end stay uncompressed, or 0 if all do.
func (q *Quicklist) Depth() int { return q.depth }

// NodeCount returns the number of nodes.
func (q *Quicklist) NodeCount() int { return q.nodes }

// Head returns the first node, or nil.
func (q *Quicklist) Head() *Node { return q.ends[listpack.Head] }

// Tail returns the last node, or nil.
func (q *Quicklist) Tail() *Node { return q.ends[listpack.Tail] }

// Nodes yields the nodes from the head.
func (q *Quicklist) Nodes() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for n := q.Head(); n != nil && yield(n); n = n.Next() {
		}
	}
}

// Prev returns the neighbour towards the head, or nil.
func (n *Node) Prev() *Node { return n.links[listpack.Head] }

// Next returns the neighbour towards the tail, or nil.
func (n *Node) Next() *Node { return n.links[listpack.Tail] }

// Len returns the number of elements in n.
func (n *Node) Len() int { return n.count }

// Size returns the bytes of n's content before compression.
func (n *Node) Size() int { return n.size }

// Plain reports whether n's content is one bare element instead of a listpack.
func (n *Node) Plain() bool { return n.plain }

// Compressed reports whether n's content is stored as LZF.
func (n *Node) Compressed() bool { return n.compressed }

// Stored returns the bytes that n holds, compressed or not, without copying them.
func (n *Node) Stored() []byte {
	if n.plain || n.compressed {
		return n.blob
	}
	return n.pack.Bytes()
}

// Content returns n's listpack bytes or bare element, inflating a copy if need be.
func (n *Node) Content() []byte { return n.inflated(nil).Stored() }

// Listpack returns the listpack of a node that is not plain, only to be read, inflating a copy if need be.
func (n *Node) Listpack() *listpack.Listpack { return &n.inflated(nil).pack }

// Check returns an error if the links, the totals or the compression of a node are wrong.
func (q *Quicklist) Check() error {
	var last *Node
	nodes, count, footprint := 0, 0, 0
	for n := range q.Nodes() {
		if n.Prev() != last {
			return fmt.Errorf("quicklist: node %d does not point back", nodes)
		}
		if err := q.checkNode(n); err != nil {
			return fmt.Errorf("quicklist: node %d: %w", nodes, err)
		}
		last, nodes, count, footprint = n, nodes+1, count+n.count, footprint+n.footprint
	}
	if last != q.Tail() || nodes != q.nodes || count != q.count || footprint != q.footprint {
		return errors.New("quicklist: the header disagrees with the nodes")
	}
	return nil
}

func (q *Quicklist) checkNode(n *Node) error {
	content, remeasured := *n.inflated(nil), *n
	content.measure()
	remeasured.measure()
	switch {
	case n.count == 0 || n.count != content.count || n.size != content.size || n.footprint != remeasured.footprint:
		return errors.New("empty or miscounted")
	case n.compressed && q.staysRaw(n):
		return errors.New("compressed near an end")
	case !n.compressed && !n.incompressible && !q.staysRaw(n):
		return errors.New("left uncompressed")
	case n.plain:
		return nil
	}
	return content.pack.Check()
}
