package zsets

import (
	"bytes"
	"math"

	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/skiplist"
)

const (
	errScoreBound  = resp.Error("ERR min or max is not a float")
	errMemberBound = resp.Error("ERR min or max not valid string range item")
)

// bounds are the two ends of a range, as a command gives them.
type bounds struct {
	object.Range
	// In a range by rank, start and stop may count from the end, and so cannot be cuts until the set is known.
	indexed     bool
	start, stop int64
}

func parseBounds(by skiplist.Order, low, high []byte) (b bounds, err error) {
	var lowOK, highOK bool
	switch by {
	case skiplist.ByScore:
		b.From, lowOK = scoreCut(low, false)
		b.To, highOK = scoreCut(high, true)
		err = errScoreBound
	case skiplist.ByMember:
		b.From, lowOK = memberCut(low, false)
		b.To, highOK = memberCut(high, true)
		err = errMemberBound
	default:
		b.start, lowOK = number.ParseInt(low)
		b.stop, highOK = number.ParseInt(high)
		b.indexed, err = true, server.ErrNotInteger
	}
	if lowOK && highOK {
		err = nil
	}
	return b, err
}

func scoreCut(bound []byte, upper bool) (skiplist.Cut, bool) {
	bound, excluded := bytes.CutPrefix(bound, []byte("("))
	score, _, ok := number.ParseLooseFloat(bound)
	return skiplist.Cut{By: skiplist.ByScore, Score: score, After: excluded != upper}, ok
}

func memberCut(bound []byte, upper bool) (skiplist.Cut, bool) {
	if len(bound) == 0 {
		return skiplist.Cut{}, false
	}
	alone := len(bound) == 1 || bound[1] == 0
	switch bound[0] {
	case '-':
		return skiplist.AtRank(0), alone
	case '+':
		return skiplist.AtRank(math.MaxInt), alone
	}
	excluded := bound[0] == '('
	return skiplist.Cut{By: skiplist.ByMember, Member: bound[1:], After: excluded != upper}, excluded || bound[0] == '['
}

// in returns the range that the bounds mean in z.
func (b *bounds) in(z *object.ZSet) *object.Range {
	if !b.indexed {
		return &b.Range
	}
	length, start, stop := int64(z.Len()), b.start, b.stop
	if start < 0 {
		start = max(start+length, 0)
	}
	if stop < 0 {
		stop += length
	}
	from, to := min(start, length), max(min(stop, length-1)+1, 0)
	if b.Reverse {
		from, to = length-to, length-from
	}
	b.From, b.To = skiplist.AtRank(int(from)), skiplist.AtRank(int(to))
	return &b.Range
}

func count(by skiplist.Order) func(*server.Call) error {
	return func(c *server.Call) error {
		b, err := parseBounds(by, c.Args[2], c.Args[3])
		if err != nil {
			return err
		}
		z, err := Read(c, c.Args[1])
		if err != nil {
			return err
		}
		return c.ReplyInt(z.Count(b.Range))
	}
}

func removeRange(by skiplist.Order) func(*server.Call) error {
	return func(c *server.Call) error {
		b, err := parseBounds(by, c.Args[2], c.Args[3])
		if err != nil {
			return err
		}
		z, err := writeZSet(c, c.Args[1])
		switch {
		case err != nil:
			return err
		case z == nil:
			return c.ReplyInt(0)
		}
		removed := z.RemoveRange(*b.in(z))
		shrank(c, c.Args[1], z, removed, c.Command.Name)
		return c.ReplyInt(removed)
	}
}
