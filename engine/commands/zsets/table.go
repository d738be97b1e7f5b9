// Package zsets is the commands of the sorted-set type.
package zsets

import (
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/skiplist"
)

const (
	readKey  = server.RO | server.Access
	popKey   = server.RW | server.Access | server.Delete
	storeKey = server.OW | server.Update
)

// Install adds the commands to a server.
func Install(s *server.Server) {
	group := server.Group{Name: "sorted-set", ACL: server.CatSortedSet}
	s.AddCommands(group, memberCommands()...)
	s.AddCommands(group, rangeCommands()...)
	s.AddCommands(group, popCommands()...)
	s.AddCommands(group, algebraCommands()...)
}

func memberCommands() []server.Command {
	return []server.Command{{
		Name: "zadd", Arity: -4, Flags: server.Write | server.DenyOOM | server.Fast, Run: zadd,
		Keys:   server.KeyAt(1, server.RW|server.Update),
		Syntax: "key [NX|XX] [GT|LT] [CH] [INCR] score member [score member ...]", Since: "1.2.0", Cost: "O(log N) each",
		Summary: "Gives members their scores, and counts those that were new.",
	}, {
		Name: "zincrby", Arity: 4, Flags: server.Write | server.DenyOOM | server.Fast, Run: zincrby,
		Keys:   server.KeyAt(1, server.RW|server.Access|server.Update),
		Syntax: "key increment member", Since: "1.2.0", Cost: "O(log N)",
		Summary: "Adds to a member's score, which starts from 0.",
	}, {
		Name: "zrem", Arity: -3, Flags: server.Write | server.Fast, Run: zrem,
		Keys:   server.KeyAt(1, server.RW|server.Delete),
		Syntax: "key member [member ...]", Since: "1.2.0", Cost: "O(log N) each",
		Summary: "Takes members out of a sorted set.",
	}, {
		Name: "zcard", Arity: 2, Flags: server.ReadOnly | server.Fast, Run: Reading(zcard),
		Keys:   server.KeyAt(1, server.RO),
		Syntax: "key", Since: "1.2.0", Cost: "O(1)",
		Summary: "Counts the members of a sorted set.",
	}, {
		Name: "zscore", Arity: 3, Flags: server.ReadOnly | server.Fast, Run: Reading(zscore),
		Keys:   server.KeyAt(1, readKey),
		Syntax: "key member", Since: "1.2.0", Cost: "O(1)",
		Summary: "Reads a member's score.",
	}, {
		Name: "zmscore", Arity: -3, Flags: server.ReadOnly | server.Fast, Run: Reading(zmscore),
		Keys:   server.KeyAt(1, readKey),
		Syntax: "key member [member ...]", Since: "6.2.0", Cost: "O(1) each",
		Summary: "Is ZSCORE for several members at once.",
	}, {
		Name: "zrank", Arity: -3, Flags: server.ReadOnly | server.Fast, Run: rank(false),
		Keys:   server.KeyAt(1, readKey),
		Syntax: "key member [WITHSCORE]", Since: "2.0.0", Cost: "O(log N)",
		Summary: "Counts the members that come before this one.",
	}, {
		Name: "zrevrank", Arity: -3, Flags: server.ReadOnly | server.Fast, Run: rank(true),
		Keys:   server.KeyAt(1, readKey),
		Syntax: "key member [WITHSCORE]", Since: "2.0.0", Cost: "O(log N)",
		Summary: "Counts the members that come after this one.",
	}, {
		Name: "zrandmember", Arity: -2, Flags: server.ReadOnly, Run: zrandmember,
		Keys: server.KeyAt(1, readKey), Tips: "nondeterministic_output",
		Syntax: "key [count [WITHSCORES]]", Since: "6.2.0", Cost: "O(N)",
		Summary: "Draws members at random. A negative count allows repeats.",
	}, {
		Name: "zscan", Arity: -3, Flags: server.ReadOnly, Run: zscan,
		Keys: server.KeyAt(1, readKey), Tips: "nondeterministic_output",
		Syntax: "key cursor [MATCH pattern] [COUNT count]", Since: "2.8.0", Cost: "O(1) a call",
		Summary: "Pages through members and their scores with a cursor.",
	}}
}

func rangeCommands() []server.Command {
	return []server.Command{{
		Name: "zrange", Arity: -4, Flags: server.ReadOnly, Run: query{open: true}.run,
		Keys:   server.KeyAt(1, readKey),
		Syntax: "key start stop [BYSCORE|BYLEX] [REV] [LIMIT offset count] [WITHSCORES]", Since: "1.2.0", Cost: "O(log N + M)",
		Summary: "Lists the members between two ranks, scores or names.",
	}, {
		Name: "zrangestore", Arity: -5, Flags: server.Write | server.DenyOOM, Run: query{open: true, store: true}.run,
		Keys:   server.KeyAt(1, storeKey).And(server.KeyAt(2, readKey)),
		Syntax: "dst src min max [BYSCORE|BYLEX] [REV] [LIMIT offset count]", Since: "6.2.0", Cost: "O(log N + M)",
		Summary: "Is ZRANGE, with the result put in a key.",
	}, {
		Name: "zrevrange", Arity: -4, Flags: server.ReadOnly, Run: query{reverse: true}.run,
		Keys:   server.KeyAt(1, readKey),
		Syntax: "key start stop [WITHSCORES]", Since: "1.2.0", Cost: "O(log N + M)",
		Summary: "Is ZRANGE with REV: rank 0 has the highest score.",
	}, {
		Name: "zrangebyscore", Arity: -4, Flags: server.ReadOnly, Run: query{by: skiplist.ByScore}.run,
		Keys:   server.KeyAt(1, readKey),
		Syntax: "key min max [WITHSCORES] [LIMIT offset count]", Since: "1.0.5", Cost: "O(log N + M)",
		Summary: "Is ZRANGE with BYSCORE. A ( before a score leaves that score out.",
	}, {
		Name: "zrevrangebyscore", Arity: -4, Flags: server.ReadOnly, Run: query{by: skiplist.ByScore, reverse: true}.run,
		Keys:   server.KeyAt(1, readKey),
		Syntax: "key max min [WITHSCORES] [LIMIT offset count]", Since: "2.2.0", Cost: "O(log N + M)",
		Summary: "Is ZRANGE with BYSCORE and REV.",
	}, {
		Name: "zrangebylex", Arity: -4, Flags: server.ReadOnly, Run: query{by: skiplist.ByMember}.run,
		Keys:   server.KeyAt(1, readKey),
		Syntax: "key min max [LIMIT offset count]", Since: "2.8.9", Cost: "O(log N + M)",
		Summary: "Is ZRANGE with BYLEX, for members that all have one score.",
	}, {
		Name: "zrevrangebylex", Arity: -4, Flags: server.ReadOnly, Run: query{by: skiplist.ByMember, reverse: true}.run,
		Keys:   server.KeyAt(1, readKey),
		Syntax: "key max min [LIMIT offset count]", Since: "2.8.9", Cost: "O(log N + M)",
		Summary: "Is ZRANGE with BYLEX and REV.",
	}, {
		Name: "zcount", Arity: 4, Flags: server.ReadOnly | server.Fast, Run: count(skiplist.ByScore),
		Keys:   server.KeyAt(1, readKey),
		Syntax: "key min max", Since: "2.0.0", Cost: "O(log N)",
		Summary: "Counts the members between two scores.",
	}, {
		Name: "zlexcount", Arity: 4, Flags: server.ReadOnly | server.Fast, Run: count(skiplist.ByMember),
		Keys:   server.KeyAt(1, readKey),
		Syntax: "key min max", Since: "2.8.9", Cost: "O(log N)",
		Summary: "Counts the members between two names, where all have one score.",
	}, {
		Name: "zremrangebyrank", Arity: 4, Flags: server.Write, Run: removeRange(skiplist.ByRank),
		Keys:   server.KeyAt(1, server.RW|server.Delete),
		Syntax: "key start stop", Since: "2.0.0", Cost: "O(log N + M)",
		Summary: "Drops the members between two ranks.",
	}, {
		Name: "zremrangebyscore", Arity: 4, Flags: server.Write, Run: removeRange(skiplist.ByScore),
		Keys:   server.KeyAt(1, server.RW|server.Delete),
		Syntax: "key min max", Since: "1.2.0", Cost: "O(log N + M)",
		Summary: "Drops the members between two scores.",
	}, {
		Name: "zremrangebylex", Arity: 4, Flags: server.Write, Run: removeRange(skiplist.ByMember),
		Keys:   server.KeyAt(1, server.RW|server.Delete),
		Syntax: "key min max", Since: "2.8.9", Cost: "O(log N + M)",
		Summary: "Drops the members between two names, where all have one score.",
	}}
}

func popCommands() []server.Command {
	return []server.Command{{
		Name: "zpopmin", Arity: -2, Flags: server.Write | server.Fast, Run: lowest.pop,
		Keys:   server.KeyAt(1, popKey),
		Syntax: "key [count]", Since: "5.0.0", Cost: "O(log N) each",
		Summary: "Takes members off the low end of a sorted set.",
	}, {
		Name: "zpopmax", Arity: -2, Flags: server.Write | server.Fast, Run: highest.pop,
		Keys:   server.KeyAt(1, popKey),
		Syntax: "key [count]", Since: "5.0.0", Cost: "O(log N) each",
		Summary: "Takes members off the high end of a sorted set.",
	}, {
		Name: "bzpopmin", Arity: -3, Flags: server.Write | server.Blocking | server.Fast, Run: lowest.blockingPop,
		Keys:   server.KeyRange(1, -2, 1, popKey),
		Syntax: "key [key ...] timeout", Since: "5.0.0", Cost: "O(log N)",
		Summary: "Is ZPOPMIN on the first key that has a member, and waits if none has.",
	}, {
		Name: "bzpopmax", Arity: -3, Flags: server.Write | server.Blocking | server.Fast, Run: highest.blockingPop,
		Keys:   server.KeyRange(1, -2, 1, popKey),
		Syntax: "key [key ...] timeout", Since: "5.0.0", Cost: "O(log N)",
		Summary: "Is ZPOPMAX on the first key that has a member, and waits if none has.",
	}, {
		Name: "zmpop", Arity: -4, Flags: server.Write, Run: zmpop,
		Keys:   server.KeysCounted(1, popKey),
		Syntax: "numkeys key [key ...] <MIN|MAX> [COUNT count]", Since: "7.0.0", Cost: "O(K + M log N)",
		Summary: "Takes members off one end of the first sorted set that has any.",
	}, {
		Name: "bzmpop", Arity: -5, Flags: server.Write | server.Blocking, Run: bzmpop,
		Keys:   server.KeysCounted(2, popKey),
		Syntax: "timeout numkeys key [key ...] <MIN|MAX> [COUNT count]", Since: "7.0.0", Cost: "O(K + M log N)",
		Summary: "Is ZMPOP, but waits while all the sorted sets are empty.",
	}}
}

func algebraCommands() []server.Command {
	return []server.Command{{
		Name: "zunion", Arity: -3, Flags: server.ReadOnly, Run: operation{combine: (*combination).union, weighs: true}.run,
		Keys:   server.KeysCounted(1, readKey),
		Syntax: "numkeys key [key ...] [WEIGHTS weight [weight ...]] [AGGREGATE <SUM|MIN|MAX>] [WITHSCORES]", Since: "6.2.0", Cost: "O(N + M log M)",
		Summary: "Lists the members that are in any input, with their scores combined.",
	}, {
		Name: "zunionstore", Arity: -4, Flags: server.Write | server.DenyOOM, Run: operation{combine: (*combination).union, weighs: true, store: true}.run,
		Keys:   server.KeyAt(1, storeKey).And(server.KeysCounted(2, readKey)),
		Syntax: "destination numkeys key [key ...] [WEIGHTS weight [weight ...]] [AGGREGATE <SUM|MIN|MAX>]", Since: "2.0.0", Cost: "O(N + M log M)",
		Summary: "Is ZUNION, with the result put in a key.",
	}, {
		Name: "zinter", Arity: -3, Flags: server.ReadOnly, Run: operation{combine: (*combination).intersection, weighs: true}.run,
		Keys:   server.KeysCounted(1, readKey),
		Syntax: "numkeys key [key ...] [WEIGHTS weight [weight ...]] [AGGREGATE <SUM|MIN|MAX>] [WITHSCORES]", Since: "6.2.0", Cost: "O(N*K + M log M)",
		Summary: "Lists the members that all the inputs share, with their scores combined.",
	}, {
		Name: "zinterstore", Arity: -4, Flags: server.Write | server.DenyOOM, Run: operation{combine: (*combination).intersection, weighs: true, store: true}.run,
		Keys:   server.KeyAt(1, storeKey).And(server.KeysCounted(2, readKey)),
		Syntax: "destination numkeys key [key ...] [WEIGHTS weight [weight ...]] [AGGREGATE <SUM|MIN|MAX>]", Since: "2.0.0", Cost: "O(N*K + M log M)",
		Summary: "Is ZINTER, with the result put in a key.",
	}, {
		Name: "zintercard", Arity: -3, Flags: server.ReadOnly, Run: zintercard,
		Keys:   server.KeysCounted(1, readKey),
		Syntax: "numkeys key [key ...] [LIMIT limit]", Since: "7.0.0", Cost: "O(N*K)",
		Summary: "Counts the members that all the inputs share, up to a limit.",
	}, {
		Name: "zdiff", Arity: -3, Flags: server.ReadOnly, Run: operation{combine: (*combination).difference}.run,
		Keys:   server.KeysCounted(1, readKey),
		Syntax: "numkeys key [key ...] [WITHSCORES]", Since: "6.2.0", Cost: "O(N + M log M)",
		Summary: "Lists the members of the first input that no other one has.",
	}, {
		Name: "zdiffstore", Arity: -4, Flags: server.Write | server.DenyOOM, Run: operation{combine: (*combination).difference, store: true}.run,
		Keys:   server.KeyAt(1, storeKey).And(server.KeysCounted(2, readKey)),
		Syntax: "destination numkeys key [key ...]", Since: "6.2.0", Cost: "O(N + M log M)",
		Summary: "Is ZDIFF, with the result put in a key.",
	}}
}
