package zsets

import (
	"github.com/redglass/redglass/engine/commands/multipop"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
)

// An end of a sorted set, in the order that multipop numbers sides.
type end int

const (
	lowest end = iota
	highest
)

func (e end) event() string   { return [...]string{"zpopmin", "zpopmax"}[e] }
func (e end) command() string { return [...]string{"ZPOPMIN", "ZPOPMAX"}[e] }

// take writes and removes count elements, of which there must be that many.
func (e end) take(c *server.Call, key []byte, z *object.ZSet, count int, show layout) {
	r := object.RankRange(0, count)
	if e == highest {
		r = object.RankRange(z.Len()-count, z.Len())
		r.Reverse = true
	}
	for element := range z.Walk(&r) {
		show.write(c, element)
	}
	shrank(c, key, z, z.RemoveRange(r), e.event())
}

func (e end) pop(c *server.Call) (err error) {
	count, show := 1, flatPair
	if len(c.Args) > 3 {
		return server.ErrSyntax
	}
	if len(c.Args) == 3 {
		show = layoutFor(c, true)
		if count, err = c.Count(2); err != nil {
			return err
		}
	}
	z, err := writeZSet(c, c.Args[1])
	if err != nil {
		return err
	}
	count = min(count, z.Len())
	if c.Reply.Array(show.items(count)); count > 0 {
		e.take(c, c.Args[1], z, count, show)
	}
	return nil
}

func (e end) blockingPop(c *server.Call) error {
	last := len(c.Args) - 1
	return multipop.First(c, c.Args[1:last], object.TypeZSet, last, func(key []byte, o *object.Object) {
		c.Reply.Array(3)
		c.Reply.Bulk(key)
		e.take(c, key, o.ZSet(), 1, flatPair)
		c.Effect(e.command()).Arg(key)
	})
}

func zmpop(c *server.Call) error { return popFromFirst(c, 1, multipop.NoTimeout) }

func bzmpop(c *server.Call) error { return popFromFirst(c, 2, 1) }

func popFromFirst(c *server.Call, numkeysAt, timeoutAt int) error {
	request, err := multipop.Parse(c, numkeysAt, "MIN", "MAX")
	if err != nil {
		return err
	}
	return multipop.First(c, request.Keys, object.TypeZSet, timeoutAt, func(key []byte, o *object.Object) {
		from, count := end(request.Side), min(request.Count, o.ZSet().Len())
		c.Reply.Array(2)
		c.Reply.Bulk(key)
		c.Reply.Array(count)
		from.take(c, key, o.ZSet(), count, nestedPair)
		c.Effect(from.command()).Arg(key).Int(int64(count))
	})
}
