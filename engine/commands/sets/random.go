package sets

import (
	"slices"

	"github.com/redglass/redglass/engine/commands/sampling"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
)

const (
	// rebuildRatio is how many members SPOP must take for each that stays before it builds a new set of the rest.
	rebuildRatio = 5
	// membersPerEffect is the most members in one logged SREM.
	membersPerEffect = 1024
)

func sourceOf(set *object.Set) sampling.Source[listpack.Value] {
	return sampling.Source[listpack.Value]{
		Len: set.Len(), All: set.All(), Random: set.Random, Indexed: set != nil && set.Intset() != nil,
		Name: func(member listpack.Value) listpack.Value { return member },
	}
}

func srandmember(c *server.Call) (err error) {
	var request sampling.Request
	if len(c.Args) > 2 {
		if request, err = sampling.Parse(c, ""); err != nil {
			return err
		}
	}
	set, err := readSet(c, c.Args[1])
	switch {
	case err != nil:
		return err
	case len(c.Args) > 2:
		return sampling.Reply(c, request, sourceOf(set), func(member listpack.Value) { replyMember(c, member) })
	case set == nil:
		return c.ReplyNull()
	}
	replyMember(c, set.Random())
	return nil
}

func spop(c *server.Call) error {
	if len(c.Args) > 2 {
		return popCounted(c)
	}
	key := c.Args[1]
	set, err := writeSet(c, key)
	switch {
	case err != nil:
		return err
	case set == nil:
		return c.ReplyNull()
	}
	member := set.Random().AppendTo(nil)
	set.Remove(member)
	c.Effect("SREM").Arg(key).Arg(member)
	c.Changed(key, server.SetEvents, "spop")
	c.DeleteIfEmpty(key, set)
	return c.ReplyBulk(member)
}

func popCounted(c *server.Call) error {
	if len(c.Args) > 3 {
		return server.ErrSyntax
	}
	count, err := c.Count(2)
	if err != nil {
		return err
	}
	key := c.Args[1]
	o, err := c.Write(key, object.TypeSet)
	if err != nil {
		return err
	}
	set := o.Set()
	if count = min(count, set.Len()); count == 0 {
		return replySet(c, nil)
	}
	c.ChangedBy(count, key, server.SetEvents, "spop")
	if count == set.Len() {
		c.Delete(key)
		c.Notify(server.GenericEvents, "del", key)
		c.Effect(server.DeleteCommand(c.Server.Settings.LazyServerDel)).Arg(key)
		return replySet(c, set)
	}
	popped := make([][]byte, 0, count)
	for member := range sampling.Distinct(c.Server.Env.Rand, sourceOf(set), count) {
		popped = append(popped, member.AppendTo(nil))
	}
	c.Reply.Set(count)
	for _, member := range popped {
		set.Remove(member)
		c.Reply.Bulk(member)
	}
	for batch := range slices.Chunk(popped, membersPerEffect) {
		c.Effect("SREM").Arg(key).Args(batch...)
	}
	if set.Table() != nil && set.Len()*rebuildRatio <= count {
		o.Assign(object.FromSet(collect(object.NewSet(c.Server.Env, 0, false), set.All())))
	}
	return nil
}
