// Package hashes is the commands of the hash type, with the per-field expiry of Redis 7.4 and 8.0.
package hashes

import (
	"github.com/redglass/redglass/engine/expiry"
	"github.com/redglass/redglass/engine/server"
)

const (
	reads   = server.ReadOnly
	changes = server.Write | server.Fast
	adds    = changes | server.DenyOOM
	fast    = server.Fast

	anyOrder  = "nondeterministic_output_order"
	anyOutput = "nondeterministic_output"
)

func key(flags server.KeyFlags) server.Keys { return server.KeyAt(1, flags) }

// Install adds the commands to a server, and the expiry of fields that nobody asks for, which runs when the cycle does.
func Install(s *server.Server, cycle *expiry.Cycle) {
	group := server.Group{Name: "hash", ACL: server.CatHash}
	s.AddCommands(group, fieldCommands()...)
	s.AddCommands(group, deadlineCommands()...)
	s.Hooks.Cron = append(s.Hooks.Cron, func() {
		if !cycle.Off {
			expireActively(s)
		}
	})
	s.AddInfo("stats", func(info *server.Info) { info.Field("expired_subkeys", s.Stats.ExpiredFields) })
}

func fieldCommands() []server.Command {
	read, update := key(server.RO|server.Access), key(server.RW|server.Access|server.Update)
	return []server.Command{{
		Name: "hset", Arity: -4, Flags: adds, Keys: key(server.RW | server.Update), Run: hset,
		Syntax: "key field value [field value ...]", Since: "2.0.0", Cost: "O(1) each",
		Summary: "Stores fields in a hash, and counts those that are new.",
	}, {
		Name: "hmset", Arity: -4, Flags: adds, Keys: key(server.RW | server.Update), Run: hmset,
		Syntax: "key field value [field value ...]", Since: "2.0.0", Cost: "O(1) each",
		Summary: "Is the old form of HSET, which answers OK.",
	}, {
		Name: "hsetnx", Arity: 4, Flags: adds, Keys: key(server.RW | server.Insert), Run: hsetnx,
		Syntax: "key field value", Since: "2.0.0", Cost: "O(1)",
		Summary: "Stores a field only if the hash lacks it.",
	}, {
		Name: "hincrby", Arity: 4, Flags: adds, Keys: update, Run: hincrby,
		Syntax: "key field increment", Since: "2.0.0", Cost: "O(1)",
		Summary: "Adds a whole number to a field. A missing field counts from zero.",
	}, {
		Name: "hincrbyfloat", Arity: 4, Flags: adds, Keys: update, Run: hincrbyfloat,
		Syntax: "key field increment", Since: "2.6.0", Cost: "O(1)",
		Summary: "Adds a number that may have a fraction to a field.",
	}, {
		Name: "hdel", Arity: -3, Flags: changes, Keys: key(server.RW | server.Delete), Run: hdel,
		Syntax: "key field [field ...]", Since: "2.0.0", Cost: "O(1) each",
		Summary: "Removes fields. The key goes with the last of them.",
	}, {
		Name: "hget", Arity: 3, Flags: reads | fast, Keys: read, Run: hget,
		Syntax: "key field", Since: "2.0.0", Cost: "O(1)",
		Summary: "Reads one field of a hash.",
	}, {
		Name: "hmget", Arity: -3, Flags: reads | fast, Keys: read, Run: hmget,
		Syntax: "key field [field ...]", Since: "2.0.0", Cost: "O(1) each",
		Summary: "Reads several fields, with nil for each that is missing.",
	}, {
		Name: "hexists", Arity: 3, Flags: reads | fast, Keys: key(server.RO), Run: hexists,
		Syntax: "key field", Since: "2.0.0", Cost: "O(1)",
		Summary: "Tells whether a hash has a field.",
	}, {
		Name: "hstrlen", Arity: 3, Flags: reads | fast, Keys: key(server.RO), Run: hstrlen,
		Syntax: "key field", Since: "3.2.0", Cost: "O(1)",
		Summary: "Counts the bytes in a field's value.",
	}, {
		Name: "hlen", Arity: 2, Flags: reads | fast, Keys: key(server.RO), Run: hlen,
		Syntax: "key", Since: "2.0.0", Cost: "O(1)",
		Summary: "Counts the fields of a hash.",
	}, {
		Name: "hgetall", Arity: 2, Flags: reads, Keys: read, Tips: anyOrder, Run: list(names | values),
		Syntax: "key", Since: "2.0.0", Cost: "O(N)",
		Summary: "Reads a whole hash.",
	}, {
		Name: "hkeys", Arity: 2, Flags: reads, Keys: read, Tips: anyOrder, Run: list(names),
		Syntax: "key", Since: "2.0.0", Cost: "O(N)",
		Summary: "Lists the names of a hash's fields.",
	}, {
		Name: "hvals", Arity: 2, Flags: reads, Keys: read, Tips: anyOrder, Run: list(values),
		Syntax: "key", Since: "2.0.0", Cost: "O(N)",
		Summary: "Lists the values of a hash's fields.",
	}, {
		Name: "hrandfield", Arity: -2, Flags: reads, Keys: read, Tips: anyOutput, Run: hrandfield,
		Syntax: "key [count [WITHVALUES]]", Since: "6.2.0", Cost: "O(N)",
		Summary: "Draws fields at random. With a negative count they may repeat.",
	}, {
		Name: "hscan", Arity: -3, Flags: reads, Keys: read, Tips: anyOutput, Run: hscan,
		Syntax: "key cursor [MATCH pattern] [COUNT count]", Since: "2.8.0", Cost: "O(1) a call",
		Summary: "Reads a hash a page at a time, from cursor 0 until 0 comes back.",
	}}
}

func deadlineCommands() []server.Command {
	const (
		fields    = " FIELDS numfields field [field ...]"
		condition = " [NX|XX|GT|LT]"
		times     = "EX seconds|PX milliseconds|EXAT unix-time-seconds|PXAT unix-time-milliseconds"
	)
	read, update := key(server.RO|server.Access), key(server.RW|server.Update)
	return []server.Command{{
		Name: "hexpire", Arity: -6, Flags: changes, Keys: update, Run: expire(server.InSeconds),
		Syntax: "key seconds" + condition + fields, Since: "7.4.0", Cost: "O(1) each",
		Summary: "Lets fields live for a number of seconds.",
	}, {
		Name: "hpexpire", Arity: -6, Flags: changes, Keys: update, Run: expire(server.InMillis),
		Syntax: "key milliseconds" + condition + fields, Since: "7.4.0", Cost: "O(1) each",
		Summary: "Lets fields live for a number of milliseconds.",
	}, {
		Name: "hexpireat", Arity: -6, Flags: changes, Keys: update, Run: expire(server.AtSecond),
		Syntax: "key unix-time-seconds" + condition + fields, Since: "7.4.0", Cost: "O(1) each",
		Summary: "Lets fields live until a Unix second.",
	}, {
		Name: "hpexpireat", Arity: -6, Flags: changes, Keys: update, Run: expire(server.AtMilli),
		Syntax: "key unix-time-milliseconds" + condition + fields, Since: "7.4.0", Cost: "O(1) each",
		Summary: "Lets fields live until a Unix millisecond.",
	}, {
		Name: "hpersist", Arity: -5, Flags: changes, Keys: update, Run: hpersist,
		Syntax: "key" + fields, Since: "7.4.0", Cost: "O(1) each",
		Summary: "Takes the deadlines off fields.",
	}, {
		Name: "httl", Arity: -5, Flags: reads | fast, Keys: read, Tips: anyOutput, Run: report(server.InSeconds),
		Syntax: "key" + fields, Since: "7.4.0", Cost: "O(1) each",
		Summary: "Tells how many seconds fields have left.",
	}, {
		Name: "hpttl", Arity: -5, Flags: reads | fast, Keys: read, Tips: anyOutput, Run: report(server.InMillis),
		Syntax: "key" + fields, Since: "7.4.0", Cost: "O(1) each",
		Summary: "Tells how many milliseconds fields have left.",
	}, {
		Name: "hexpiretime", Arity: -5, Flags: reads | fast, Keys: read, Run: report(server.AtSecond),
		Syntax: "key" + fields, Since: "7.4.0", Cost: "O(1) each",
		Summary: "Tells in which Unix second fields expire.",
	}, {
		Name: "hpexpiretime", Arity: -5, Flags: reads | fast, Keys: read, Run: report(server.AtMilli),
		Syntax: "key" + fields, Since: "7.4.0", Cost: "O(1) each",
		Summary: "Tells in which Unix millisecond fields expire.",
	}, {
		Name: "hgetdel", Arity: -5, Flags: changes, Keys: key(server.RW | server.Access | server.Delete), Run: hgetdel,
		Syntax: "key" + fields, Since: "8.0.0", Cost: "O(1) each",
		Summary: "Reads fields and removes them in one step.",
	}, {
		Name: "hgetex", Arity: -5, Flags: changes, Keys: key(server.RW | server.Access | server.Update), Run: hgetex,
		Syntax: "key [" + times + "|PERSIST]" + fields, Since: "8.0.0", Cost: "O(1) each",
		Summary: "Reads fields, and can give them a new deadline or none.",
	}, {
		Name: "hsetex", Arity: -6, Flags: adds, Keys: update, Run: hsetex,
		Syntax: "key [FNX|FXX] [" + times + "|KEEPTTL] FIELDS numfields field value [field value ...]",
		Since:  "8.0.0", Cost: "O(1) each",
		Summary: "Stores fields with a deadline, if asked only when all or none of them exist.",
	}}
}
