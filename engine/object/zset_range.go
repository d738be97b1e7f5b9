package object

import (
	"iter"
	"math"

	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/skiplist"
)

// A Range is the elements of a sorted set that lie after one cut and before another.
type Range struct {
	From, To skiplist.Cut
	// Reverse makes a walk start at To.
	Reverse bool
	// Offset is how many elements a walk passes over before it yields any.
	Offset int
	// SkipScores lets a walk by rank or by member leave out the scores, which in a listpack have to be parsed.
	SkipScores bool
}

// RankRange returns the range of the elements from index from up to, but not including, index to.
func RankRange(from, to int) Range {
	return Range{From: skiplist.AtRank(from), To: skiplist.AtRank(to)}
}

// ends returns the cut where a walk starts and the cut where it stops.
func (r *Range) ends() (near, far *skiplist.Cut) {
	if r.Reverse {
		return &r.To, &r.From
	}
	return &r.From, &r.To
}

// precedes reports whether e, whose rank counts from 1, is before the cut.
func (e *Element) precedes(cut *skiplist.Cut, rank int) bool {
	if follows, known := cut.Follows(rank, e.Score); known {
		return follows
	}
	var digits listpack.Scratch
	return cut.FollowsMember(e.Member.Bytes(&digits))
}

// All yields the elements of z, which may be nil, from the lowest score. It emits no step.
func (z *ZSet) All() iter.Seq[Element] { return z.whole(false) }

// Backward is All from the highest score.
func (z *ZSet) Backward() iter.Seq[Element] { return z.whole(true) }

func (z *ZSet) whole(reverse bool) iter.Seq[Element] {
	return func(yield func(Element) bool) {
		r := RankRange(0, math.MaxInt)
		r.Reverse = reverse
		z.walk(&r, false, yield)
	}
}

// Walk yields the elements of z, which may be nil, that are in a range.
func (z *ZSet) Walk(r *Range) iter.Seq[Element] {
	return func(yield func(Element) bool) { z.walk(r, true, yield) }
}

func (z *ZSet) walk(r *Range, traced bool, yield func(Element) bool) {
	switch {
	case z.Len() == 0:
	case z.large != nil:
		walkSkiplist(z.large.list, r, traced, yield)
	case !z.endsBefore(r):
		z.walkPacked(r, traced, yield)
	}
}

func walkSkiplist(list *skiplist.List, r *Range, traced bool, yield func(Element) bool) {
	near, far := r.ends()
	n, rank := list.Head(), 0
	if near.By == skiplist.ByRank && near.Rank >= list.Len() {
		n, rank = list.Tail(), list.Len()
	} else if near.By != skiplist.ByRank || near.Rank > 0 {
		n, rank = list.Seek(*near)
	}
	if !r.Reverse {
		n, rank = n.Next(0), rank+1
	}
	for skip := r.Offset; skip > 0 && n != nil && rank > 0; skip-- {
		if traced {
			list.Visit(n, rank, r.Reverse)
		}
		n, rank = r.onward(n, rank)
	}
	for ; n != nil && rank > 0; n, rank = r.onward(n, rank) {
		e := elementOf(n)
		if e.precedes(far, rank) == r.Reverse {
			return
		}
		if traced {
			list.Visit(n, rank, r.Reverse)
		}
		if !yield(e) {
			return
		}
	}
}

func (r *Range) onward(n *skiplist.Node, rank int) (*skiplist.Node, int) {
	if r.Reverse {
		return n.Prev(), rank - 1
	}
	return n.Next(0), rank + 1
}

// endsBefore reports whether a listpack has no score as far along as the start of a range by score.
func (z *ZSet) endsBefore(r *Range) bool {
	near, _ := r.ends()
	if near.By != skiplist.ByScore {
		return false
	}
	farthest := z.packed.Last()
	if r.Reverse {
		farthest = z.packed.Next(z.packed.First())
	}
	follows, _ := near.Follows(0, scoreOf(z.packed.Get(farthest)))
	return follows != r.Reverse
}

// walkPacked has no express lanes: unless it is given a rank, it starts at one end and passes over what is not in range.
func (z *ZSet) walkPacked(r *Range, traced bool, yield func(Element) bool) {
	lp, count := &z.packed, z.Len()
	near, far := r.ends()
	pos, rank := lp.First(), 1
	if r.Reverse {
		pos, rank = lp.Prev(lp.Last()), count
	}
	if near.By == skiplist.ByRank && r.Reverse && 0 < near.Rank && near.Rank < count {
		pos, rank = lp.Seek(2*near.Rank-2), near.Rank
	} else if near.By == skiplist.ByRank && !r.Reverse && 0 < near.Rank && near.Rank < count {
		pos, rank = lp.Seek(2*near.Rank), near.Rank+1
	}
	scores, skip := !r.SkipScores || near.By == skiplist.ByScore, r.Offset
	for pos != listpack.None {
		member, next := lp.Read(pos)
		score, next := lp.Read(next)
		e := Element{Member: member}
		if scores {
			e.Score = scoreOf(score)
		}
		if e.precedes(far, rank) == r.Reverse {
			return
		}
		if traced {
			lp.Visit(pos)
		}
		if e.precedes(near, rank) == r.Reverse {
			if skip--; skip < 0 && !yield(e) {
				return
			}
		}
		switch {
		case !r.Reverse:
			pos, rank = next, rank+1
		case rank > 1:
			pos, rank = lp.Prev(lp.Prev(pos)), rank-1
		default:
			return
		}
	}
}

// seekPacked returns the position of the first element after the cut, or None, and the number of those before it.
func (z *ZSet) seekPacked(cut *skiplist.Cut) (pos, before int) {
	for pos = z.packed.First(); pos != listpack.None; before++ {
		z.packed.Visit(pos)
		score, next := z.packed.Read(z.packed.Next(pos))
		follows, known := cut.Follows(before+1, scoreOf(score))
		if !known {
			var digits listpack.Scratch
			follows = cut.FollowsMember(z.packed.Get(pos).Bytes(&digits))
		}
		if !follows {
			break
		}
		pos = next
	}
	return pos, before
}

// Count returns how many elements of z, which may be nil, are in a range.
func (z *ZSet) Count(r Range) (count int) {
	if z != nil && z.large != nil {
		_, from := z.large.list.Seek(r.From)
		_, to := z.large.list.Seek(r.To)
		return max(to-from, 0)
	}
	r.SkipScores = true
	for range z.Walk(&r) {
		count++
	}
	return count
}

// RemoveRange deletes the elements in a range and returns how many there were.
func (z *ZSet) RemoveRange(r Range) (count int) {
	if z.large != nil {
		table := z.large.table
		count = z.large.list.DeleteRange(r.From, r.To, func(n *skiplist.Node) {
			z.large.reader.leaving(n)
			table.Delete(n.Member().Bytes())
		})
		table.ShrinkIfSparse()
		return count
	}
	from, to := r.From.Rank, min(r.To.Rank, z.Len())
	if r.From.By != skiplist.ByRank {
		_, from = z.seekPacked(&r.From)
	}
	if r.To.By != skiplist.ByRank {
		_, to = z.seekPacked(&r.To)
	}
	if from >= to {
		return 0
	}
	z.packed.DeleteRange(2*from, 2*(to-from))
	return to - from
}
