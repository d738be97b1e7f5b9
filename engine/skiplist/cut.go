package skiplist

import "bytes"

// An Order is what a [Cut] compares elements by.
type Order byte

// The orders. ByMember only makes sense among elements that share one score.
const (
	ByRank Order = iota
	ByScore
	ByMember
	ByElement // score, then member
)

// A Cut divides the elements into those before it and those after it. Every search looks for one, and every kind of
// range lies between two.
type Cut struct {
	By Order
	// After says that the elements equal to Score or Member are before the cut.
	After  bool
	Rank   int // how many elements are before the cut
	Score  float64
	Member []byte
}

// AtRank returns the cut that has n elements before it.
func AtRank(n int) Cut { return Cut{By: ByRank, Rank: n} }

// Before returns the cut just before the place of an element.
func Before(score float64, member []byte) Cut {
	return Cut{By: ByElement, Score: score, Member: member}
}

// Follows reports whether the element with this rank and score is before the cut.
// If that depends on its member, which is dearer to fetch, known is false and [Cut.FollowsMember] decides.
func (c *Cut) Follows(rank int, score float64) (follows, known bool) {
	switch {
	case c.By == ByRank:
		return rank <= c.Rank, true
	case score != c.Score:
		return score < c.Score, c.By != ByMember
	}
	return c.After, c.By == ByScore
}

// FollowsMember settles what [Cut.Follows] left open.
func (c *Cut) FollowsMember(member []byte) bool {
	order := bytes.Compare(member, c.Member)
	return order < 0 || order == 0 && c.After
}

func (c *Cut) followsNode(n *Node, rank int) bool {
	if follows, known := c.Follows(rank, n.score); known {
		return follows
	}
	return c.FollowsMember(n.member.Bytes())
}
