// Package sampling is what SRANDMEMBER, HRANDFIELD and ZRANDMEMBER share: their count, and drawing that many items.
package sampling

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

const (
	// maxReplyBytes bounds the reply to a negative count, which unlike any other can be far larger than the data.
	maxReplyBytes = 512 << 20
	minItemBytes  = len("$0\r\n\r\n")
	// drawCost is about how many items a walk passes in the time of one random draw.
	drawCost = 8

	errRange = resp.Error("ERR value is out of range")
)

// A Source is a collection to draw from.
type Source[T any] struct {
	Len int
	All iter.Seq[T]
	// Random may be nil, and then every draw walks All.
	Random func() T
	// Indexed tells that Random costs no more than a step of All.
	Indexed bool
	// Name tells apart the items that Random gives.
	Name func(T) listpack.Value
}

// A Request is the arguments "count [WITHVALUES]" that follow the key.
type Request struct {
	Count int
	// Repeats is set by a negative count, which asks for independent draws.
	Repeats bool
	// Pairs says that each item comes with its value or score.
	Pairs bool
}

// Parse reads a Request. option is the word that asks for pairs, or empty if there is none.
func Parse(c *server.Call, option string) (Request, error) {
	if option == "" && len(c.Args) > 3 {
		return Request{}, server.ErrSyntax
	}
	count, err := c.IntBetween(2, -math.MaxInt64, math.MaxInt64, nil)
	r := Request{Count: int(max(count, -count)), Repeats: count < 0, Pairs: len(c.Args) > 3}
	switch {
	case err != nil:
	case len(c.Args) > 4 || r.Pairs && !c.Is(3, option):
		err = server.ErrSyntax
	case r.Pairs && r.Count > math.MaxInt64/2:
		err = errRange
	}
	return r, err
}

// Reply answers a Request. write writes one item, followed by its value if r.Pairs is set.
func Reply[T any](c *server.Call, r Request, from Source[T], write func(T)) error {
	count, limit, start := r.Count, maxReplyBytes, c.Reply.Begin()
	if hostLimit := c.Server.Host.MaxReplyBytes; hostLimit > 0 {
		limit = min(limit, hostLimit)
	}
	items := Independent[T]
	if !r.Repeats || from.Len == 0 {
		count, items = min(count, from.Len), Distinct[T]
	} else if count > limit/minItemBytes {
		return server.ErrReplyTooLarge
	}
	if r.Pairs && !c.Reply.RESP3 {
		c.Reply.Array(2 * count)
	} else {
		c.Reply.Array(count)
	}
	limit += len(c.Reply.Buf)
	for item := range items(c.Server.Env.Rand, from, count) {
		if r.Pairs && c.Reply.RESP3 {
			c.Reply.Array(2)
		}
		if write(item); r.Repeats && len(c.Reply.Buf) > limit {
			c.Reply.Cancel(start)
			return server.ErrReplyTooLarge
		}
	}
	return nil
}

func (s Source[T]) isWorthWalking(count int) bool { return s.Random == nil || count > s.Len/drawCost }

// Independent yields count draws, which may repeat.
func Independent[T any](random *rand.Rand, from Source[T], count int) iter.Seq[T] {
	return func(yield func(T) bool) {
		draw := from.Random
		if !from.Indexed && from.isWorthWalking(count) {
			all := slices.AppendSeq(make([]T, 0, from.Len), from.All)
			draw = func() T { return all[random.IntN(len(all))] }
		}
		for i := 0; i < count && yield(draw()); i++ {
		}
	}
}

// Distinct yields count different items, of which there must be that many.
func Distinct[T any](random *rand.Rand, from Source[T], count int) iter.Seq[T] {
	return func(yield func(T) bool) {
		if count == 0 {
			return
		}
		if from.isWorthWalking(count) {
			selectInOrder(random, from, count, yield)
			return
		}
		for seen := make(map[string]bool, count); len(seen) < count; {
			item := from.Random()
			if name := from.Name(item).String(); !seen[name] {
				if seen[name] = true; !yield(item) {
					return
				}
			}
		}
	}
}

// selectInOrder takes each item with the chance wanted/left, which makes every selection equally likely.
func selectInOrder[T any](random *rand.Rand, from Source[T], wanted int, yield func(T) bool) {
	left := from.Len
	for item := range from.All {
		if wanted == left || random.IntN(left) < wanted {
			if wanted--; !yield(item) || wanted == 0 {
				return
			}
		}
		left--
	}
}
