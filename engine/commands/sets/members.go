package sets

import (
	"github.com/redglass/redglass/engine/commands/scan"
	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
)

func readSet(c *server.Call, key []byte) (*object.Set, error) {
	o, err := c.Read(key, object.TypeSet)
	return o.Set(), err
}

func writeSet(c *server.Call, key []byte) (*object.Set, error) {
	o, err := c.Write(key, object.TypeSet)
	return o.Set(), err
}

func createSet(c *server.Call, key []byte, members [][]byte) *object.Set {
	set := object.NewSet(c.Server.Env, len(members), listpack.ValueOf(members[0]).IsInt())
	return c.Store(key, object.FromSet(set)).Set()
}

func replyMember(c *server.Call, member listpack.Value) {
	var scratch listpack.Scratch
	c.Reply.Bulk(member.Bytes(&scratch))
}

func replySet(c *server.Call, set *object.Set) error {
	c.Reply.Set(set.Len())
	for member := range set.All() {
		replyMember(c, member)
	}
	return nil
}

func sadd(c *server.Call) error {
	key, members := c.Args[1], c.Args[2:]
	set, err := writeSet(c, key)
	if err != nil {
		return err
	}
	if set == nil {
		set = createSet(c, key, members)
	}
	set.Reserve(len(members))
	added := 0
	for _, member := range members {
		if set.Add(member) {
			added++
		}
	}
	if added > 0 {
		c.ChangedBy(added, key, server.SetEvents, "sadd")
	}
	return c.ReplyInt(added)
}

func srem(c *server.Call) error {
	set, err := writeSet(c, c.Args[1])
	if err != nil {
		return err
	}
	removed := 0
	for _, member := range c.Args[2:] {
		if set.Len() > 0 && set.Remove(member) {
			removed++
		}
	}
	if removed > 0 {
		c.ChangedBy(removed, c.Args[1], server.SetEvents, "srem")
		c.DeleteIfEmpty(c.Args[1], set)
	}
	return c.ReplyInt(removed)
}

func smove(c *server.Call) error {
	from, err := writeSet(c, c.Args[1])
	to, destinationErr := writeSet(c, c.Args[2])
	member := c.Args[3]
	switch {
	case err != nil:
		return err
	case from == nil:
		return c.ReplyInt(0)
	case destinationErr != nil:
		return destinationErr
	case from == to:
		return c.ReplyFlag(from.Contains(member))
	case !from.Remove(member):
		return c.ReplyInt(0)
	}
	c.Changed(c.Args[1], server.SetEvents, "srem")
	c.DeleteIfEmpty(c.Args[1], from)
	if to == nil {
		to = createSet(c, c.Args[2], c.Args[3:])
	}
	if to.Add(member) {
		c.Changed(c.Args[2], server.SetEvents, "sadd")
	}
	return c.ReplyInt(1)
}

// reading makes a command of a function that reads the set at the first key, which is nil if the key is missing.
func reading(run func(*server.Call, *object.Set) error) func(*server.Call) error {
	return func(c *server.Call) error {
		set, err := readSet(c, c.Args[1])
		if err != nil {
			return err
		}
		return run(c, set)
	}
}

func scard(c *server.Call, set *object.Set) error { return c.ReplyInt(set.Len()) }

func sismember(c *server.Call, set *object.Set) error { return c.ReplyFlag(set.Contains(c.Args[2])) }

func smismember(c *server.Call, set *object.Set) error {
	c.Reply.Array(len(c.Args) - 2)
	for _, member := range c.Args[2:] {
		if set.Contains(member) {
			c.Reply.Int(1)
		} else {
			c.Reply.Int(0)
		}
	}
	return nil
}

func sscan(c *server.Call) error {
	page, err := scan.Begin(c, 2)
	if err != nil {
		return err
	}
	set, err := readSet(c, c.Args[1])
	switch {
	case err != nil:
		return err
	case set == nil:
		return page.Reply(0)
	}
	if err := page.ReadOptions(); err != nil {
		return err
	}
	if table := set.Table(); table != nil {
		return page.Reply(scan.Walk(&page, table, func(e *dict.Entry[struct{}]) { page.Add(e.Key.Bytes()) }))
	}
	var scratch listpack.Scratch
	for member := range set.All() {
		if name := member.Bytes(&scratch); page.Matches(name) {
			page.Add(name)
		}
	}
	return page.Reply(0)
}
