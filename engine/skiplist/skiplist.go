// Package skiplist is the ordered half of a large sorted set: a linked list with express lanes.
//
//	level 2  head ──────────3─────────▶ c ────1───▶ nil
//	level 1  head ─1─▶ a ───────2─────▶ c ────1───▶ nil
//	level 0  head ─1─▶ a ─1─▶ b ───1──▶ c ─1─▶ d ─▶ nil
//
// These hold between calls:
//   - level 0 links every element, ordered by score and then by member, and each links back to the one before;
//   - a higher level links exactly the nodes whose towers reach it, and the top level in use is not empty;
//   - a link's span is the difference between the ranks of its ends. The head has rank 0 and the first element rank 1,
//     so the spans crossed on the way to a node add up to its rank.
//
// The list does not look for duplicates or own its members: the sorted set's table does both.
package skiplist

import (
	"math/bits"
	"math/rand/v2"

	"github.com/redglass/redglass/engine/sds"
	"github.com/redglass/redglass/engine/trace"
)

const (
	// MaxHeight is the height of the head, which no tower passes.
	MaxHeight = 32
	// Odds says that one tower in this many gains a further level.
	Odds        = 1 << bitsPerDraw
	bitsPerDraw = 2
)

// A List holds members in the order of their scores.
type List struct {
	head, tail *Node
	length     int
	height     int
	footprint  int
	rand       *rand.Rand
	hook       *trace.Hook
}

// New returns an empty List that draws the heights of its towers from random.
func New(random *rand.Rand, hook *trace.Hook) *List {
	head := newNode(MaxHeight, 0, sds.String{})
	return &List{head: head, height: 1, footprint: listFootprint + head.Footprint(), rand: random, hook: hook}
}

// A path holds, for each level in use, the last node before a cut and its rank.
type path [MaxHeight]struct {
	node *Node
	rank int
}

// search goes as far right as it can on each level, from the top down.
func (l *List) search(cut *Cut, p *path, visibly bool) {
	at, rank, traced := l.head, 0, visibly && l.hook.On()
	if traced {
		l.hook.Emit(SearchBegun{Place{l, at, rank}, *cut, l.height - 1})
	}
	for level := l.height - 1; level >= 0; level-- {
		for out := at.link(level); out.next != nil && cut.followsNode(out.next, rank+out.span); out = at.link(level) {
			from := at
			at, rank = out.next, rank+out.span
			if traced {
				l.hook.Emit(Hopped{Place{l, at, rank}, *cut, level, from, out.span})
			}
		}
		p[level].node, p[level].rank = at, rank
		if traced {
			l.hook.Emit(Dropped{Place{l, at, rank}, *cut, level})
		}
	}
}

func (l *List) searchNode(n *Node, p *path) {
	cut := Before(n.score, n.member.Bytes())
	l.search(&cut, p, true)
}

// Seek returns the last node before the cut, which may be the head, and its rank.
func (l *List) Seek(cut Cut) (n *Node, rank int) {
	var p path
	l.search(&cut, &p, true)
	return p[0].node, p[0].rank
}

// Rank returns the rank of an element of the list.
func (l *List) Rank(n *Node) int {
	_, rank := l.Seek(Cut{By: ByElement, After: true, Score: n.score, Member: n.member.Bytes()})
	if l.hook.On() {
		l.hook.Emit(Ranked{Place{l, n, rank}})
	}
	return rank
}

// Visit tells the observer that a walk along level 0 has taken the element n.
func (l *List) Visit(n *Node, rank int, backward bool) {
	if l.hook.On() {
		l.hook.Emit(Walked{Place{l, n, rank}, backward})
	}
}

// Insert adds a member that is not in the list yet.
func (l *List) Insert(score float64, member sds.String) *Node {
	var p path
	cut := Before(score, member.Bytes())
	l.search(&cut, &p, true)
	n, rank := newNode(l.drawHeight(), score, member), p[0].rank+1
	if l.hook.On() {
		l.hook.Emit(HeightDrawn{Place{l, p[0].node, p[0].rank}, cut, n.height})
	}
	oldHeight := l.height
	for ; l.height < n.height; l.height++ {
		p[l.height].node, *l.head.link(l.height) = l.head, link{span: l.length}
	}
	for level, before := range p[:l.height] {
		in := before.node.link(level)
		if in.span++; level < n.height {
			*n.link(level) = link{in.next, in.span - (rank - before.rank)}
			*in = link{n, rank - before.rank}
		}
	}
	if rank > 1 {
		n.backward = p[0].node
	}
	*l.linkBackTo(n) = n
	l.length++
	l.footprint += n.Footprint()
	if l.hook.On() {
		l.hook.Emit(Linked{Place{l, n, rank}, oldHeight})
	}
	return n
}

// drawHeight reads a random word as a row of four-sided dice, and adds a level for each zero that it starts with.
func (l *List) drawHeight() int {
	return min(1+bits.TrailingZeros64(l.rand.Uint64())/bitsPerDraw, MaxHeight)
}

// linkBackTo returns the pointer that leads back to n: its successor's, or the list's tail.
func (l *List) linkBackTo(n *Node) **Node {
	if next := n.Next(0); next != nil {
		return &next.backward
	}
	return &l.tail
}

// Delete removes an element of the list.
func (l *List) Delete(n *Node) {
	var p path
	l.searchNode(n, &p)
	l.unlink(n, &p)
}

// DeleteRange removes the elements between two cuts, tells removed of each, and returns how many there were.
func (l *List) DeleteRange(from, to Cut, removed func(*Node)) (count int) {
	var p path
	l.search(&from, &p, true)
	for n := p[0].node.Next(0); n != nil && to.followsNode(n, p[0].rank+count+1); n = n.Next(0) {
		l.unlink(n, &p)
		removed(n)
		count++
	}
	return count
}

func (l *List) unlink(n *Node, p *path) {
	if l.hook.On() {
		l.hook.Emit(Unlinking{Place{l, n, p[0].rank + 1}})
	}
	for level, before := range p[:l.height] {
		in := before.node.link(level)
		if in.span--; in.next == n {
			*in = link{n.Next(level), in.span + n.Span(level)}
		}
	}
	*l.linkBackTo(n) = n.backward
	oldHeight := l.height
	for l.height > 1 && l.head.Next(l.height-1) == nil {
		l.height--
	}
	l.length--
	l.footprint -= n.Footprint()
	if l.hook.On() {
		l.hook.Emit(Unlinked{Place{l, p[0].node, p[0].rank}, n, oldHeight})
	}
}

// Rescore changes the score of an element and returns its node, which is a new one if the element had to move.
func (l *List) Rescore(n *Node, score float64) *Node {
	var p path
	l.searchNode(n, &p)
	if prev, next := n.backward, n.Next(0); prev != nil && prev.score >= score || next != nil && next.score <= score {
		l.unlink(n, &p)
		return l.Insert(score, n.member)
	}
	old := n.score
	n.score = score
	if l.hook.On() {
		l.hook.Emit(Rescored{Place{l, n, p[0].rank + 1}, old})
	}
	return n
}
