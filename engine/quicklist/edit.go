package quicklist

import (
	"bytes"

	"github.com/redglass/redglass/engine/listpack"
)

// longList is the number of nodes from which a new end node is allocated whole, since it is likely to fill.
const longList = 8

// Push adds element at one end.
func (q *Quicklist) Push(end listpack.End, element []byte) {
	n := q.ends[end]
	if !q.hasRoom(n, element) {
		fresh := q.newNode(element)
		if q.nodes >= longList && !fresh.plain {
			fresh.pack.Grow(min(n.size, q.fill.SizeLimit()-1))
		}
		q.settle(q.add(fresh, n, end))
		return
	}
	q.enter(n)
	n.pack.Push(end, listpack.ValueOf(element))
	q.changed(n)
}

// AppendListpack adds a node that takes over pack, which must not be empty.
func (q *Quicklist) AppendListpack(pack listpack.Listpack) {
	q.settle(q.add(&Node{pack: pack}, nil, listpack.Tail))
}

// AppendPlain adds a plain node with a copy of element.
func (q *Quicklist) AppendPlain(element []byte) {
	q.settle(q.add(plainNode(element), nil, listpack.Tail))
}

// Insert adds element beside the one at index, on the side of the given end.
//
// It goes into the same node if there is room. At the edge of a full node it goes to the neighbour or to a new node.
// In the middle of a full node, the node splits there, and the pieces merge with their neighbours if they can.
func (q *Quicklist) Insert(index int, side listpack.End, element []byte) {
	n, gap := q.locate(index)
	if side == listpack.Tail {
		gap++
	}
	switch neighbour := n.links[side]; {
	case q.hasRoom(n, element):
		q.open(n)
		n.pack.Insert(n.pack.Seek(gap), listpack.ValueOf(element))
		q.changed(n)
	case gap > 0 && gap < n.count:
		n = q.insertBySplitting(n, gap, side, element)
	case q.hasRoom(neighbour, element):
		q.enter(neighbour)
		q.open(neighbour)
		neighbour.pack.Push(side.Opposite(), listpack.ValueOf(element))
		q.changed(neighbour)
	default:
		q.add(q.newNode(element), n, side)
	}
	q.settle(n)
}

// insertBySplitting returns a node from which all that changed is within reach of settle.
func (q *Quicklist) insertBySplitting(n *Node, gap int, side listpack.End, element []byte) *Node {
	halves := [2]*Node{n, q.split(n, gap)}
	stays, takes := halves[side.Opposite()], halves[side]
	if q.isLarge(element) {
		return q.add(plainNode(element), stays, side)
	}
	q.enter(takes)
	takes.pack.Push(side.Opposite(), listpack.ValueOf(element))
	q.changed(takes)

	if before := stays.Prev(); before != nil {
		q.merge(before.Prev(), before)
	}
	if after := stays.Next(); after != nil {
		q.merge(after, after.Next())
	}
	if before := stays.Prev(); q.merge(before, stays) {
		stays = before
	}
	q.merge(stays, stays.Next())
	return stays
}

// split moves the elements of n from offset on to a new node after it.
func (q *Quicklist) split(n *Node, offset int) *Node {
	q.open(n)
	rest := &Node{pack: n.pack.Split(n.pack.Locate(offset))}
	q.recount(n)
	q.link(rest, n, listpack.Tail)
	if q.env.Trace.On() {
		q.env.Trace.Emit(Split{Place{q, n}, rest})
	}
	return rest
}

// merge moves the elements of right into its neighbour left, if both exist and they fit.
func (q *Quicklist) merge(left, right *Node) bool {
	// Redis 7.2 reckons that merging saves a ziplist's header and terminator.
	const savingGuess = 11
	if left == nil || right == nil || left.plain || right.plain ||
		!q.fill.Allows(left.size+right.size-savingGuess, left.count+right.count) {
		return false
	}
	q.open(left)
	q.open(right)
	left.pack.Merge(&right.pack)
	q.unlink(right)
	q.recount(left)
	if q.env.Trace.On() {
		q.env.Trace.Emit(Merged{Place{q, left}, right.count})
	}
	return true
}

// Replace overwrites the element at index. As in Redis, this may take a node past the Fill.
func (q *Quicklist) Replace(index int, element []byte) {
	n, offset := q.locate(index)
	if n.plain || q.isLarge(element) || n.size+len(element) > listpack.SafeSize {
		q.Insert(index, listpack.Tail, element)
		q.DeleteRange(index, 1)
		return
	}
	q.open(n)
	n.pack.Replace(n.pack.Seek(offset), listpack.ValueOf(element))
	q.changed(n)
	q.settle(n)
}

// Drop removes the element at one end of a list that is not empty.
func (q *Quicklist) Drop(end listpack.End) {
	n := q.ends[end]
	if n.count == 1 {
		q.remove(n)
		q.settle(nil)
		return
	}
	q.enter(n)
	n.pack.Delete(n.pack.At(end), 1)
	q.changed(n)
}

// DeleteRange removes count elements from index on. Nodes that go whole are not opened.
func (q *Quicklist) DeleteRange(index, count int) {
	if count == 0 {
		return
	}
	var trimmed *Node
	for n, offset := q.locate(index); count > 0; n, offset = n.Next(), 0 {
		taken := min(count, n.count-offset)
		if count -= taken; taken == n.count {
			q.remove(n)
			continue
		}
		if trimmed != nil {
			q.enter(n)
		}
		q.open(n)
		n.pack.DeleteRange(offset, taken)
		q.changed(n)
		trimmed = n
	}
	q.settle(trimmed)
}

// Remove deletes up to limit elements equal to key, starting from one end, and returns how many it deleted.
func (q *Quicklist) Remove(key []byte, from listpack.End, limit int) (removed int) {
	for n := q.ends[from]; n != nil && removed < limit; n = n.links[from.Opposite()] {
		content, found := q.read(n, true), 0
		if !n.plain {
			found = content.pack.Remove(key, from, limit-removed)
		} else if bytes.Equal(content.blob, key) {
			found = 1
		}
		switch removed += found; found {
		case 0:
		case n.count:
			q.remove(n)
		default:
			n.become(content)
			q.changed(n)
			q.compress(n)
		}
	}
	q.settle(nil)
	return removed
}

func (q *Quicklist) changed(n *Node) {
	n.incompressible = false
	q.recount(n)
	if q.env.Trace.On() {
		q.env.Trace.Emit(Changed{Place{q, n}})
	}
}

func (q *Quicklist) add(n, anchor *Node, side listpack.End) *Node {
	q.link(n, anchor, side)
	if q.env.Trace.On() {
		q.env.Trace.Emit(NodeAdded{Place{q, n}, anchor})
	}
	return n
}

func (q *Quicklist) remove(n *Node) {
	if q.env.Trace.On() {
		q.env.Trace.Emit(NodeRemoving{Place{q, n}})
	}
	q.unlink(n)
	if q.env.Trace.On() {
		q.env.Trace.Emit(NodeRemoved{q, n.Prev(), n.Next(), n.count})
	}
}
