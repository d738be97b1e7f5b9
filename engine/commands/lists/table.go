// Package lists is the commands of the list type.
package lists

import (
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/server"
)

const (
	reads   = server.ReadOnly
	removes = server.Write
	adds    = server.Write | server.DenyOOM
	fast    = server.Fast
	blocks  = server.Blocking

	readKey = server.RO | server.Access
	pushKey = server.RW | server.Insert
	popKey  = server.RW | server.Access | server.Delete

	left  = listpack.Head
	right = listpack.Tail
)

// Install adds the commands to a server.
func Install(s *server.Server) {
	group := server.Group{Name: "list", ACL: server.CatList}
	s.AddCommands(group, endCommands()...)
	s.AddCommands(group, indexCommands()...)
	s.AddDebug(debugCommands()...)
}

func endCommands() []server.Command {
	moveKeys := server.KeyAt(1, popKey).And(server.KeyAt(2, pushKey))
	return []server.Command{{
		Name: "lpush", Arity: -3, Flags: adds | fast, Keys: server.KeyAt(1, pushKey), Run: push(left),
		Syntax: "key element [element ...]", Since: "1.0.0", Cost: "O(1) each",
		Summary: "Puts elements at the head of a list, one after another.",
	}, {
		Name: "rpush", Arity: -3, Flags: adds | fast, Keys: server.KeyAt(1, pushKey), Run: push(right),
		Syntax: "key element [element ...]", Since: "1.0.0", Cost: "O(1) each",
		Summary: "Puts elements at the tail of a list, one after another.",
	}, {
		Name: "lpushx", Arity: -3, Flags: adds | fast, Keys: server.KeyAt(1, pushKey), Run: pushIfExists(left),
		Syntax: "key element [element ...]", Since: "2.2.0", Cost: "O(1) each",
		Summary: "Is LPUSH, but never starts a new list.",
	}, {
		Name: "rpushx", Arity: -3, Flags: adds | fast, Keys: server.KeyAt(1, pushKey), Run: pushIfExists(right),
		Syntax: "key element [element ...]", Since: "2.2.0", Cost: "O(1) each",
		Summary: "Is RPUSH, but never starts a new list.",
	}, {
		Name: "lpop", Arity: -2, Flags: removes | fast, Keys: server.KeyAt(1, popKey), Run: pop(left),
		Syntax: "key [count]", Since: "1.0.0", Cost: "O(1) each",
		Summary: "Takes elements off the head of a list.",
	}, {
		Name: "rpop", Arity: -2, Flags: removes | fast, Keys: server.KeyAt(1, popKey), Run: pop(right),
		Syntax: "key [count]", Since: "1.0.0", Cost: "O(1) each",
		Summary: "Takes elements off the tail of a list.",
	}, {
		Name: "blpop", Arity: -3, Flags: removes | blocks, Keys: server.KeyRange(1, -2, 1, popKey), Run: blockingPop(left),
		Syntax: "key [key ...] timeout", Since: "2.0.0", Cost: "O(N)",
		Summary: "Takes the head of the first list that has one, and waits if none has.",
	}, {
		Name: "brpop", Arity: -3, Flags: removes | blocks, Keys: server.KeyRange(1, -2, 1, popKey), Run: blockingPop(right),
		Syntax: "key [key ...] timeout", Since: "2.0.0", Cost: "O(N)",
		Summary: "Takes the tail of the first list that has one, and waits if none has.",
	}, {
		Name: "lmpop", Arity: -4, Flags: removes, Keys: server.KeysCounted(1, popKey), Run: lmpop,
		Syntax: "numkeys key [key ...] <LEFT|RIGHT> [COUNT count]", Since: "7.0.0", Cost: "O(N+M)",
		Summary: "Takes elements off one end of the first list that has any.",
	}, {
		Name: "blmpop", Arity: -5, Flags: removes | blocks, Keys: server.KeysCounted(2, popKey), Run: blmpop,
		Syntax: "timeout numkeys key [key ...] <LEFT|RIGHT> [COUNT count]", Since: "7.0.0", Cost: "O(N+M)",
		Summary: "Is LMPOP, but waits while all the lists are empty.",
	}, {
		Name: "lmove", Arity: 5, Flags: adds, Keys: moveKeys, Run: lmove,
		Syntax: "source destination <LEFT|RIGHT> <LEFT|RIGHT>", Since: "6.2.0", Cost: "O(1)",
		Summary: "Carries an element from an end of one list to an end of another, or of the same.",
	}, {
		Name: "blmove", Arity: 6, Flags: adds | blocks, Keys: moveKeys, Run: blmove,
		Syntax: "source destination <LEFT|RIGHT> <LEFT|RIGHT> timeout", Since: "6.2.0", Cost: "O(1)",
		Summary: "Is LMOVE, but waits while the source is empty.",
	}, {
		Name: "rpoplpush", Arity: 3, Flags: adds, Keys: moveKeys, Run: rpoplpush,
		Syntax: "source destination", Since: "1.2.0", Cost: "O(1)",
		Summary: "Carries the tail of one list to the head of another, as LMOVE RIGHT LEFT does.",
	}, {
		Name: "brpoplpush", Arity: 4, Flags: adds | blocks, Keys: moveKeys, Run: brpoplpush,
		Syntax: "source destination timeout", Since: "2.2.0", Cost: "O(1)",
		Summary: "Is RPOPLPUSH, but waits while the source is empty.",
	}}
}

func indexCommands() []server.Command {
	return []server.Command{{
		Name: "llen", Arity: 2, Flags: reads | fast, Keys: server.KeyAt(1, server.RO), Run: llen,
		Syntax: "key", Since: "1.0.0", Cost: "O(1)",
		Summary: "Counts the elements of a list.",
	}, {
		Name: "lindex", Arity: 3, Flags: reads, Keys: server.KeyAt(1, readKey), Run: lindex,
		Syntax: "key index", Since: "1.0.0", Cost: "O(N)",
		Summary: "Reads one element. Index 0 is the head and -1 the tail.",
	}, {
		Name: "lrange", Arity: 4, Flags: reads, Keys: server.KeyAt(1, readKey), Run: lrange,
		Syntax: "key start stop", Since: "1.0.0", Cost: "O(S+N)",
		Summary: "Reads the elements between two indexes, both included.",
	}, {
		Name: "lpos", Arity: -3, Flags: reads, Keys: server.KeyAt(1, readKey), Run: lpos,
		Syntax: "key element [RANK rank] [COUNT num-matches] [MAXLEN len]", Since: "6.0.6", Cost: "O(N)",
		Summary: "Finds where an element stands in a list.",
	}, {
		Name: "lset", Arity: 4, Flags: adds, Keys: server.KeyAt(1, server.RW|server.Update), Run: lset,
		Syntax: "key index element", Since: "1.0.0", Cost: "O(N)",
		Summary: "Overwrites the element at an index.",
	}, {
		Name: "linsert", Arity: 5, Flags: adds, Keys: server.KeyAt(1, pushKey), Run: linsert,
		Syntax: "key <BEFORE|AFTER> pivot element", Since: "2.2.0", Cost: "O(N)",
		Summary: "Puts an element next to the first one that equals the pivot.",
	}, {
		Name: "lrem", Arity: 4, Flags: removes, Keys: server.KeyAt(1, server.RW|server.Delete), Run: lrem,
		Syntax: "key count element", Since: "1.0.0", Cost: "O(N)",
		Summary: "Removes copies of an element: count from the head, -count from the tail, or with 0 all.",
	}, {
		Name: "ltrim", Arity: 4, Flags: removes, Keys: server.KeyAt(1, server.RW|server.Delete), Run: ltrim,
		Syntax: "key start stop", Since: "1.0.0", Cost: "O(N)",
		Summary: "Keeps the elements between two indexes and drops the rest.",
	}}
}
