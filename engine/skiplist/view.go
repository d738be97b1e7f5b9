package skiplist

import "fmt"

// Len returns the number of elements.
func (l *List) Len() int { return l.length }

// Height returns the number of levels in use.
func (l *List) Height() int { return l.height }

// Head returns the node of rank 0, which is no element.
func (l *List) Head() *Node { return l.head }

// Tail returns the last element, or nil.
func (l *List) Tail() *Node { return l.tail }

// Footprint returns the bytes that Redis would allocate for the list and its nodes, without the members.
func (l *List) Footprint() int { return l.footprint }

// At returns the node of a rank from 0 to Len, and emits no step. A window goes on from it by [Node.Next].
func (l *List) At(rank int) *Node { return l.Reaching(rank, 0).Node }

// Reaching returns the last node up to a rank whose tower has the given level, which must be in use.
// Its link on that level is the one that enters a window starting after that rank. It emits no step.
func (l *List) Reaching(rank, level int) Place {
	var p path
	cut := AtRank(rank)
	l.search(&cut, &p, false)
	return Place{l, p[level].node, p[level].rank}
}

// Check returns an error if an invariant of the package comment is broken.
func (l *List) Check() error {
	var last path
	for level := range last {
		last[level].node = l.head
	}
	var prev *Node
	rank, height, footprint := 0, 1, listFootprint+l.head.Footprint()
	for n := l.head.Next(0); n != nil; prev, n = n, n.Next(0) {
		rank++
		cut := Before(n.score, n.member.Bytes())
		if n.backward != prev || prev != nil && !cut.followsNode(prev, rank-1) {
			return fmt.Errorf("skiplist: %q is out of order at rank %d", n.member, rank)
		}
		for level, before := range last[:n.height] {
			if *before.node.link(level) != (link{n, rank - before.rank}) {
				return fmt.Errorf("skiplist: the link to rank %d on level %d is wrong", rank, level)
			}
			last[level].node, last[level].rank = n, rank
		}
		height, footprint = max(height, n.height), footprint+n.Footprint()
	}
	for level, end := range last[:height] {
		if *end.node.link(level) != (link{nil, rank - end.rank}) {
			return fmt.Errorf("skiplist: the last link on level %d is wrong", level)
		}
	}
	if l.tail != prev || l.length != rank || l.height != height || l.footprint != footprint {
		return fmt.Errorf("skiplist: the header does not describe %d elements on %d levels in %d bytes", rank, height, footprint)
	}
	return nil
}
