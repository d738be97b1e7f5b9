// Package keys is the commands that work on keys of any type, and on whole databases.
package keys

import (
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
)

const (
	reads  = server.ReadOnly
	writes = server.Write
	fast   = server.Fast

	sumOfShards = "request_policy:multi_shard response_policy:agg_sum"
	everyShard  = "request_policy:all_shards response_policy:all_succeeded"
	varies      = "nondeterministic_output"
	conditions  = " [NX|XX|GT|LT]"
)

// Install adds the commands to a server.
func Install(s *server.Server) {
	generic := server.Group{Name: "generic", ACL: server.CatKeyspace}
	s.AddCommands(generic, keyCommands()...)
	s.AddCommands(generic, deadlineCommands()...)
	s.AddCommands(generic, objectCommands()...)
	s.AddCommands(server.Group{Name: "server", ACL: server.CatKeyspace}, databaseCommands()...)
}

func keyCommands() []server.Command {
	moved := server.KeyAt(1, server.RW|server.Access|server.Delete)
	return []server.Command{{
		Name: "del", Arity: -2, Flags: writes, Keys: server.KeysFrom(1, server.RM|server.Delete), Run: del,
		Syntax: "key [key ...]", Since: "1.0.0", Cost: "O(N)", Tips: sumOfShards,
		Summary: "Removes keys, and counts those that were there.",
	}, {
		Name: "unlink", Arity: -2, Flags: writes | fast, Keys: server.KeysFrom(1, server.RM|server.Delete), Run: unlink,
		Syntax: "key [key ...]", Since: "4.0.0", Cost: "O(1)", Tips: sumOfShards,
		Summary: "Removes keys, and leaves the freeing of large values for later.",
	}, {
		Name: "exists", Arity: -2, Flags: reads | fast, Keys: server.KeysFrom(1, server.RO), Run: countKeys(server.ToInspect),
		Syntax: "key [key ...]", Since: "1.0.0", Cost: "O(N)", Tips: sumOfShards,
		Summary: "Counts how many of the given keys are there.",
	}, {
		Name: "touch", Arity: -2, Flags: reads | fast, Keys: server.KeysFrom(1, server.RO), Run: countKeys(server.ToRead),
		Syntax: "key [key ...]", Since: "3.2.1", Cost: "O(N)", Tips: sumOfShards,
		Summary: "Marks keys as just used, so that eviction spares them longer.",
	}, {
		Name: "type", Arity: 2, Flags: reads | fast, Keys: server.KeyAt(1, server.RO), Run: typeOf,
		Syntax: "key", Since: "1.0.0", Cost: "O(1)",
		Summary: "Names the type of a key's value.",
	}, {
		Name: "rename", Arity: 3, Flags: writes, Keys: moved.And(server.KeyAt(2, server.OW|server.Update)), Run: rename,
		Syntax: "key newkey", Since: "1.0.0", Cost: "O(1)",
		Summary: "Gives a value another key, in place of whatever that key held.",
	}, {
		Name: "renamenx", Arity: 3, Flags: writes | fast, Keys: moved.And(server.KeyAt(2, server.OW|server.Insert)), Run: renamenx,
		Syntax: "key newkey", Since: "1.0.0", Cost: "O(1)",
		Summary: "Gives a value another key, if that key is free.",
	}, {
		Name: "move", Arity: 3, Flags: writes | fast, Keys: server.KeyAt(1, server.RW|server.Access|server.Update), Run: move,
		Syntax: "key db", Since: "1.0.0", Cost: "O(1)",
		Summary: "Sends a key to another database, if it is free there.",
	}, {
		Name: "copy", Arity: -3, Flags: writes | server.DenyOOM, Run: copyKey,
		Keys:   server.KeyAt(1, server.RO|server.Access).And(server.KeyAt(2, server.OW|server.Update)),
		Syntax: "source destination [DB destination-db] [REPLACE]", Since: "6.2.0", Cost: "O(N)",
		Summary: "Duplicates a value, with its deadline, under another key.",
	}, {
		Name: "keys", Arity: 2, Flags: reads | server.TouchesAnyKey, ACL: server.CatDangerous, Run: matchingKeys,
		Syntax: "pattern", Since: "1.0.0", Cost: "O(N)", Tips: "request_policy:all_shards nondeterministic_output_order",
		Summary: "Lists every key that fits a pattern, while all other clients wait.",
	}, {
		Name: "scan", Arity: -2, Flags: reads | server.TouchesAnyKey, Run: scanKeys,
		Syntax: "cursor [MATCH pattern] [COUNT count] [TYPE type]", Since: "2.8.0", Cost: "O(1)",
		Tips:    varies + " request_policy:special response_policy:special",
		Summary: "Lists the keys of the next few buckets, and the cursor to go on from.",
	}, {
		Name: "randomkey", Arity: 1, Flags: reads | server.TouchesAnyKey, Run: randomKey,
		Since: "1.0.0", Cost: "O(1)", Tips: "request_policy:all_shards response_policy:special " + varies,
		Summary: "Picks a key by chance.",
	}}
}

func deadlineCommands() []server.Command {
	updated, read := server.KeyAt(1, server.RW|server.Update), server.KeyAt(1, server.RO|server.Access)
	return []server.Command{{
		Name: "expire", Arity: -3, Flags: writes | fast, Keys: updated, Run: expire(server.InSeconds),
		Syntax: "key seconds" + conditions, Since: "1.0.0", Cost: "O(1)",
		Summary: "Gives a key a number of seconds to live.",
	}, {
		Name: "pexpire", Arity: -3, Flags: writes | fast, Keys: updated, Run: expire(server.InMillis),
		Syntax: "key milliseconds" + conditions, Since: "2.6.0", Cost: "O(1)",
		Summary: "Gives a key a number of milliseconds to live.",
	}, {
		Name: "expireat", Arity: -3, Flags: writes | fast, Keys: updated, Run: expire(server.AtSecond),
		Syntax: "key unix-time-seconds" + conditions, Since: "1.2.0", Cost: "O(1)",
		Summary: "Gives a key a deadline in Unix seconds.",
	}, {
		Name: "pexpireat", Arity: -3, Flags: writes | fast, Keys: updated, Run: expire(server.AtMilli),
		Syntax: "key unix-time-milliseconds" + conditions, Since: "2.6.0", Cost: "O(1)",
		Summary: "Gives a key a deadline in Unix milliseconds.",
	}, {
		Name: "persist", Arity: 2, Flags: writes | fast, Keys: updated, Run: persist,
		Syntax: "key", Since: "2.2.0", Cost: "O(1)",
		Summary: "Takes a key's deadline away.",
	}, {
		Name: "ttl", Arity: 2, Flags: reads | fast, Keys: read, Run: readDeadline(server.InSeconds),
		Syntax: "key", Since: "1.0.0", Cost: "O(1)", Tips: varies,
		Summary: "Tells the seconds that a key has left: -1 for no deadline, -2 for no key.",
	}, {
		Name: "pttl", Arity: 2, Flags: reads | fast, Keys: read, Run: readDeadline(server.InMillis),
		Syntax: "key", Since: "2.6.0", Cost: "O(1)", Tips: varies,
		Summary: "Tells the milliseconds that a key has left: -1 for no deadline, -2 for no key.",
	}, {
		Name: "expiretime", Arity: 2, Flags: reads | fast, Keys: read, Run: readDeadline(server.AtSecond),
		Syntax: "key", Since: "7.0.0", Cost: "O(1)",
		Summary: "Tells a key's deadline in Unix seconds.",
	}, {
		Name: "pexpiretime", Arity: 2, Flags: reads | fast, Keys: read, Run: readDeadline(server.AtMilli),
		Syntax: "key", Since: "7.0.0", Cost: "O(1)",
		Summary: "Tells a key's deadline in Unix milliseconds.",
	}}
}

func objectCommands() []server.Command {
	reader := func(word, since, summary string, read func(*server.Call, *object.Object) error) server.Command {
		return server.Command{
			Name: "object|" + word, Arity: 3, Flags: reads, Keys: server.KeyAt(2, server.RO), Run: inspect(read),
			Syntax: "key", Since: since, Cost: "O(1)", Tips: varies, Summary: summary,
		}
	}
	return []server.Command{
		{Name: "object", Arity: -2, Since: "2.2.3", Summary: "Looks at the header of a key's value."},
		reader("encoding", "2.2.3", "Names the structure that holds a value.", encoding),
		reader("refcount", "2.2.3", "Counts the keys that share a value.", refcount),
		reader("idletime", "2.2.3", "Tells the seconds since a key was last used.", idletime),
		reader("freq", "4.0.0", "Reads a key's LFU counter.", freq),
	}
}

func databaseCommands() []server.Command {
	return []server.Command{{
		Name: "dbsize", Arity: 1, Flags: reads | fast, Run: dbsize,
		Since: "1.0.0", Cost: "O(1)", Tips: "request_policy:all_shards response_policy:agg_sum",
		Summary: "Counts the keys in this database.",
	}, {
		Name: "flushdb", Arity: -1, Flags: writes, ACL: server.CatDangerous, Run: flushdb,
		Syntax: "[ASYNC|SYNC]", Since: "1.0.0", Cost: "O(N)", Tips: everyShard,
		Summary: "Empties this database.",
	}, {
		Name: "flushall", Arity: -1, Flags: writes, ACL: server.CatDangerous, Run: flushall,
		Syntax: "[ASYNC|SYNC]", Since: "1.0.0", Cost: "O(N)", Tips: everyShard,
		Summary: "Empties every database.",
	}, {
		Name: "swapdb", Arity: 3, Flags: writes | fast, ACL: server.CatDangerous, Run: swapdb,
		Syntax: "index1 index2", Since: "4.0.0", Cost: "O(N)",
		Summary: "Exchanges the contents of two databases under their clients.",
	}}
}
