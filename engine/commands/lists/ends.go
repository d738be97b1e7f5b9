package lists

import (
	"github.com/redglass/redglass/engine/commands/multipop"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
)

// endWords are how one end of a list is spelled in arguments, events and effects.
type endWords struct {
	side, pushEvent, popEvent, popCommand string
}

func wordsFor(end listpack.End) endWords {
	if end == left {
		return endWords{"LEFT", "lpush", "lpop", "LPOP"}
	}
	return endWords{"RIGHT", "rpush", "rpop", "RPOP"}
}

func readList(c *server.Call, key []byte) (*object.List, error) {
	o, err := c.Read(key, object.TypeList)
	return o.List(), err
}

func writeList(c *server.Call, key []byte) (*object.List, error) {
	o, err := c.Write(key, object.TypeList)
	return o.List(), err
}

func replyElement(c *server.Call, v listpack.Value) {
	var scratch listpack.Scratch
	c.Reply.Bulk(v.Bytes(&scratch))
}

// replyElements writes an array of count elements from index on.
func replyElements(c *server.Call, list *object.List, index, count int, from listpack.End) {
	if c.Reply.Array(count); count > 0 {
		list.Walk(index, from, func(v listpack.Value) bool {
			replyElement(c, v)
			count--
			return count > 0
		})
	}
}

// shrank finishes a command that took n elements out of a list.
func shrank(c *server.Call, key []byte, list *object.List, n int, event string) {
	c.ChangedBy(n, key, server.ListEvents, event)
	list.Shrink()
	c.DeleteIfEmpty(key, list)
}

func push(end listpack.End) func(*server.Call) error {
	return func(c *server.Call) error {
		list, err := writeList(c, c.Args[1])
		if err != nil {
			return err
		}
		return c.ReplyInt(pushOnto(c, c.Args[1], list, end, c.Args[2:]...))
	}
}

func pushIfExists(end listpack.End) func(*server.Call) error {
	return func(c *server.Call) error {
		list, err := writeList(c, c.Args[1])
		switch {
		case err != nil:
			return err
		case list == nil:
			return c.ReplyInt(0)
		}
		return c.ReplyInt(pushOnto(c, c.Args[1], list, end, c.Args[2:]...))
	}
}

// pushOnto starts a list at key if list is nil, and returns the new length.
func pushOnto(c *server.Call, key []byte, list *object.List, end listpack.End, elements ...[]byte) int {
	if list == nil {
		list = c.Store(key, object.FromList(object.NewList(c.Server.Env))).List()
	}
	list.Push(end, elements...)
	c.ChangedBy(len(elements), key, server.ListEvents, wordsFor(end).pushEvent)
	return list.Len()
}

func pop(end listpack.End) func(*server.Call) error {
	return func(c *server.Call) error {
		switch len(c.Args) {
		case 2:
		case 3:
			return popCounted(c, end)
		default:
			return server.ErrArity(c.Command)
		}
		list, err := writeList(c, c.Args[1])
		switch {
		case err != nil:
			return err
		case list == nil:
			return c.ReplyNull()
		}
		popOne(c, c.Args[1], list, end)
		return nil
	}
}

func popCounted(c *server.Call, end listpack.End) error {
	count, err := c.Count(2)
	if err != nil {
		return err
	}
	list, err := writeList(c, c.Args[1])
	switch {
	case err != nil:
		return err
	case list == nil:
		return c.ReplyNullArray()
	case count == 0:
		return c.ReplyEmpty()
	}
	popMany(c, c.Args[1], list, end, min(count, list.Len()))
	return nil
}

func popOne(c *server.Call, key []byte, list *object.List, end listpack.End) {
	replyElement(c, list.Peek(end))
	list.Drop(end, 1)
	shrank(c, key, list, 1, wordsFor(end).popEvent)
}

func popMany(c *server.Call, key []byte, list *object.List, end listpack.End, count int) {
	replyElements(c, list, indexOfEnd(list, end), count, end)
	list.Drop(end, count)
	shrank(c, key, list, count, wordsFor(end).popEvent)
}

func indexOfEnd(list *object.List, end listpack.End) int {
	if end == left {
		return 0
	}
	return list.Len() - 1
}

func blockingPop(end listpack.End) func(*server.Call) error {
	return func(c *server.Call) error {
		return multipop.First(c, c.Args[1:len(c.Args)-1], object.TypeList, len(c.Args)-1, func(key []byte, o *object.Object) {
			c.Reply.Array(2)
			c.Reply.Bulk(key)
			popOne(c, key, o.List(), end)
			c.Effect(wordsFor(end).popCommand).Arg(key)
		})
	}
}

func lmpop(c *server.Call) error { return popFromFirst(c, 1, multipop.NoTimeout) }

func blmpop(c *server.Call) error { return popFromFirst(c, 2, 1) }

func popFromFirst(c *server.Call, numkeysAt, timeoutAt int) error {
	request, err := multipop.Parse(c, numkeysAt, wordsFor(left).side, wordsFor(right).side)
	if err != nil {
		return err
	}
	end := listpack.End(request.Side)
	return multipop.First(c, request.Keys, object.TypeList, timeoutAt, func(key []byte, o *object.Object) {
		count := min(request.Count, o.List().Len())
		c.Reply.Array(2)
		c.Reply.Bulk(key)
		popMany(c, key, o.List(), end, count)
		c.Effect(wordsFor(end).popCommand).Arg(key).Int(int64(count))
	})
}
