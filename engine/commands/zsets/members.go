package zsets

import (
	"math"
	"strconv"

	"github.com/redglass/redglass/engine/commands/sampling"
	"github.com/redglass/redglass/engine/commands/scan"
	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/skiplist"
)

// Read returns the sorted set at key, or nil if there is none.
func Read(c *server.Call, key []byte) (*object.ZSet, error) {
	o, err := c.Read(key, object.TypeZSet)
	return o.ZSet(), err
}

func writeZSet(c *server.Call, key []byte) (*object.ZSet, error) {
	o, err := c.Write(key, object.TypeZSet)
	return o.ZSet(), err
}

// Reading makes a command of a function that reads the sorted set at the first key, which is nil if the key is missing.
func Reading(run func(*server.Call, *object.ZSet) error) func(*server.Call) error {
	return func(c *server.Call) error {
		z, err := Read(c, c.Args[1])
		if err != nil {
			return err
		}
		return run(c, z)
	}
}

// A layout is how a reply shows each element.
type layout int

const (
	memberOnly layout = iota
	flatPair
	nestedPair
)

func layoutFor(c *server.Call, withScores bool) layout {
	switch {
	case !withScores:
		return memberOnly
	case c.Reply.RESP3:
		return nestedPair
	}
	return flatPair
}

// items returns the length of an array that shows count elements.
func (l layout) items(count int) int {
	if l == flatPair {
		return 2 * count
	}
	return count
}

func (l layout) write(c *server.Call, e object.Element) {
	if l == nestedPair {
		c.Reply.Array(2)
	}
	var scratch listpack.Scratch
	if c.Reply.Bulk(e.Member.Bytes(&scratch)); l != memberOnly {
		c.Reply.Double(e.Score)
	}
}

// shrank finishes a command that took n elements, which may be none, out of a sorted set.
func shrank(c *server.Call, key []byte, z *object.ZSet, n int, event string) {
	if n > 0 {
		c.ChangedBy(n, key, server.ZSetEvents, event)
		c.DeleteIfEmpty(key, z)
	}
}

func zrem(c *server.Call) error {
	z, err := writeZSet(c, c.Args[1])
	if err != nil {
		return err
	}
	removed := 0
	for _, member := range c.Args[2:] {
		if z.Len() > 0 && z.Remove(member) {
			removed++
		}
	}
	shrank(c, c.Args[1], z, removed, "zrem")
	return c.ReplyInt(removed)
}

func zcard(c *server.Call, z *object.ZSet) error { return c.ReplyInt(z.Len()) }

func zscore(c *server.Call, z *object.ZSet) error {
	for _, member := range c.Args[2:] {
		if slot := z.Find(member); slot.Found {
			c.Reply.Double(slot.Score)
		} else {
			c.Reply.Null()
		}
	}
	return nil
}

func zmscore(c *server.Call, z *object.ZSet) error {
	c.Reply.Array(len(c.Args) - 2)
	return zscore(c, z)
}

func rank(reverse bool) func(*server.Call) error {
	return func(c *server.Call) error {
		withScore := len(c.Args) == 4
		if len(c.Args) > 4 {
			return server.ErrArity(c.Command)
		}
		if withScore && !c.Is(3, "WITHSCORE") {
			return server.ErrSyntax
		}
		z, err := Read(c, c.Args[1])
		slot := z.Find(c.Args[2])
		switch {
		case err != nil:
			return err
		case !slot.Found && withScore:
			return c.ReplyNullArray()
		case !slot.Found:
			return c.ReplyNull()
		}
		index := z.Rank(slot)
		if reverse {
			index = z.Len() - 1 - index
		}
		if !withScore {
			return c.ReplyInt(index)
		}
		c.Reply.Array(2)
		c.Reply.Int(index)
		return c.ReplyDouble(slot.Score)
	}
}

func zrandmember(c *server.Call) (err error) {
	var request sampling.Request
	if len(c.Args) > 2 {
		if request, err = sampling.Parse(c, "WITHSCORES"); err != nil {
			return err
		}
	}
	z, err := Read(c, c.Args[1])
	switch {
	case err != nil:
		return err
	case len(c.Args) == 2 && z == nil:
		return c.ReplyNull()
	case len(c.Args) == 2:
		memberOnly.write(c, z.Random())
		return nil
	}
	show := min(layoutFor(c, request.Pairs), flatPair) // sampling does the nesting
	return sampling.Reply(c, request, sampling.Source[object.Element]{
		Len: z.Len(), All: z.All(), Random: z.Random, Name: func(e object.Element) listpack.Value { return e.Member },
	}, func(e object.Element) { show.write(c, e) })
}

func zscan(c *server.Call) error {
	page, err := scan.Begin(c, 2)
	if err != nil {
		return err
	}
	z, err := Read(c, c.Args[1])
	switch {
	case err != nil:
		return err
	case z == nil:
		return page.Reply(0)
	}
	if err := page.ReadOptions(); err != nil {
		return err
	}
	var digits [number.MaxFloatLen]byte
	if table := z.Table(); table != nil {
		return page.Reply(scan.Walk(&page, table, func(e *dict.Entry[*skiplist.Node]) {
			page.Add(e.Key.Bytes())
			page.Add(appendScanScore(digits[:0], e.Value.Score()))
		}))
	}
	var scratch listpack.Scratch
	for e := range z.All() {
		if name := e.Member.Bytes(&scratch); page.Matches(name) {
			page.Add(name)
			page.Add(number.AppendFloat(digits[:0], e.Score))
		}
	}
	return page.Reply(0)
}

// appendScanScore prints a score as ZSCAN does for a skiplist, where Redis still uses printf's 17 digits.
func appendScanScore(dst []byte, score float64) []byte {
	if math.IsInf(score, 0) {
		return number.AppendFloat(dst, score)
	}
	return strconv.AppendFloat(dst, score, 'g', 17, 64)
}
