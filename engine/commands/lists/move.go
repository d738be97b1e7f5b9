package lists

import (
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
)

// A route is the end of the source that an element leaves, and the end of the destination that it joins.
type route struct {
	from, to listpack.End
}

func readRoute(c *server.Call) (r route, err error) {
	for i, end := range []*listpack.End{&r.from, &r.to} {
		if c.Is(3+i, wordsFor(right).side) {
			*end = right
		} else if !c.Is(3+i, wordsFor(left).side) {
			return r, server.ErrSyntax
		}
	}
	return r, nil
}

func lmove(c *server.Call) error {
	r, err := readRoute(c)
	if err != nil {
		return err
	}
	return r.moveOrNull(c)
}

func rpoplpush(c *server.Call) error { return route{right, left}.moveOrNull(c) }

func blmove(c *server.Call) error {
	r, err := readRoute(c)
	if err != nil {
		return err
	}
	return r.moveOrBlock(c, "LMOVE")
}

func brpoplpush(c *server.Call) error { return route{right, left}.moveOrBlock(c, "RPOPLPUSH") }

func (r route) moveOrNull(c *server.Call) error {
	moved, err := r.move(c)
	if err == nil && !moved {
		return c.ReplyNull()
	}
	return err
}

// moveOrBlock gives followers the command that does not block, which has the same arguments but for the timeout.
func (r route) moveOrBlock(c *server.Call, plainCommand string) error {
	last := len(c.Args) - 1
	deadline, err := c.DeadlineInSeconds(last)
	if err != nil {
		return err
	}
	moved, err := r.move(c)
	switch {
	case err != nil:
		return err
	case moved:
		c.Effect(plainCommand).Args(c.Args[1:last]...)
		return nil
	case !c.CanBlock():
		return c.ReplyNull()
	}
	return c.Block(server.Wait{Keys: c.Args[1:2], Type: object.TypeList, Deadline: deadline})
}

// move replies only if the source exists.
func (r route) move(c *server.Call) (moved bool, err error) {
	sourceKey, destinationKey := c.Args[1], c.Args[2]
	source, err := writeList(c, sourceKey)
	if source == nil {
		return false, err
	}
	destination, err := writeList(c, destinationKey)
	if err != nil {
		return false, err
	}
	var room [128]byte
	element := source.Peek(r.from).AppendTo(room[:0])
	c.Reply.Bulk(element)
	focus(c, sourceKey)
	source.Drop(r.from, 1)
	focus(c, destinationKey)
	pushOnto(c, destinationKey, destination, r.to, element)
	focus(c, sourceKey)
	shrank(c, sourceKey, source, 0, wordsFor(r.from).popEvent)
	return true, nil
}

// focus tells an observer which of the two lists the next steps belong to.
func focus(c *server.Call, key []byte) {
	if c.Server.Trace.On() && string(c.Args[1]) != string(c.Args[2]) {
		c.Server.Trace.Emit(server.KeyFound{DB: c.Client.DB, Key: key, Entry: c.DB().Keys.Peek(key), Intent: server.ToWrite})
	}
}
