// Package streams is the commands of the stream type.
//
// Their effects are the ones that Redis 7.2 logs, and three more without which a replay would forget something: a new
// consumer, a group's count of entries read, and a second delivery from a consumer's history.
package streams

import "github.com/redglass/redglass/engine/server"

const (
	reads  = server.ReadOnly
	writes = server.Write
	grows  = server.Write | server.DenyOOM
	fast   = server.Fast

	readKey   = server.RO | server.Access
	insertKey = server.RW | server.Insert
	updateKey = server.RW | server.Update
	deleteKey = server.RW | server.Delete

	varies       = "nondeterministic_output"
	trimSyntax   = "<MAXLEN|MINID> [=|~] threshold [LIMIT count]"
	streamSyntax = "STREAMS key [key ...] id [id ...]"
)

// Install adds the commands to a server.
func Install(s *server.Server) {
	group := server.Group{Name: "stream", ACL: server.CatStream}
	s.AddCommands(group, entryCommands()...)
	s.AddCommands(group, groupCommands()...)
	s.AddCommands(group, infoCommands()...)
}

func keysAfterStreams(from int) server.Keys {
	return server.Keys{{Flags: readKey, Index: from, Keyword: "STREAMS", Last: -1, Step: 1, Limit: 2}}
}

func entryCommands() []server.Command {
	return []server.Command{{
		Name: "xadd", Arity: -5, Flags: grows | fast, Keys: server.KeyAt(1, updateKey), Run: xadd, Tips: varies,
		Syntax: "key [NOMKSTREAM] [" + trimSyntax + "] <*|id> field value [field value ...]", Since: "5.0.0", Cost: "O(1)",
		Summary: "Puts an entry at the end of a stream, and can trim the oldest ones.",
	}, {
		Name: "xtrim", Arity: -4, Flags: writes, Keys: server.KeyAt(1, deleteKey), Run: xtrim, Tips: varies,
		Syntax: "key " + trimSyntax, Since: "5.0.0", Cost: "O(N)",
		Summary: "Drops the oldest entries, down to a length or up to an ID.",
	}, {
		Name: "xdel", Arity: -3, Flags: writes | fast, Keys: server.KeyAt(1, deleteKey), Run: xdel,
		Syntax: "key id [id ...]", Since: "5.0.0", Cost: "O(1)",
		Summary: "Marks entries as deleted. A node is freed with its last entry.",
	}, {
		Name: "xsetid", Arity: -3, Flags: grows | fast, Keys: server.KeyAt(1, updateKey), Run: xsetid,
		Syntax: "key last-id [ENTRIESADDED entries-added] [MAXDELETEDID max-deleted-id]", Since: "5.0.0", Cost: "O(1)",
		Summary: "Overwrites what a stream remembers of its past, as a rewritten AOF does.",
	}, {
		Name: "xlen", Arity: 2, Flags: reads | fast, Keys: server.KeyAt(1, server.RO), Run: xlen,
		Syntax: "key", Since: "5.0.0", Cost: "O(1)",
		Summary: "Counts the entries of a stream.",
	}, {
		Name: "xrange", Arity: -4, Flags: reads, Keys: server.KeyAt(1, readKey), Run: xrange,
		Syntax: "key start end [COUNT count]", Since: "5.0.0", Cost: "O(N)",
		Summary: "Reads the entries between two IDs, oldest first.",
	}, {
		Name: "xrevrange", Arity: -4, Flags: reads, Keys: server.KeyAt(1, readKey), Run: xrevrange,
		Syntax: "key end start [COUNT count]", Since: "5.0.0", Cost: "O(N)",
		Summary: "Reads the entries between two IDs, newest first.",
	}, {
		Name: "xread", Arity: -4, Flags: reads | server.Blocking, Run: xread,
		Keys: keysAfterStreams(1), FindKeys: findReadKeys,
		Syntax: "[COUNT count] [BLOCK milliseconds] " + streamSyntax, Since: "5.0.0", Cost: "O(N)",
		Summary: "Reads what streams hold after given IDs, and can wait until there is something.",
	}}
}

func groupCommands() []server.Command {
	return []server.Command{{
		Name: "xreadgroup", Arity: -7, Flags: writes | server.Blocking, Run: xreadgroup,
		Keys: keysAfterStreams(4), FindKeys: findReadKeys,
		Syntax: "GROUP group consumer [COUNT count] [BLOCK milliseconds] [NOACK] " + streamSyntax, Since: "5.0.0", Cost: "O(N)",
		Summary: "Gives a consumer entries that its group has not seen, or its own pending ones again.",
	}, {
		Name: "xack", Arity: -4, Flags: writes | fast, Keys: server.KeyAt(1, updateKey), Run: xack,
		Syntax: "key group id [id ...]", Since: "5.0.0", Cost: "O(1)",
		Summary: "Takes entries off a group's pending list. They stay in the stream.",
	}, {
		Name: "xclaim", Arity: -6, Flags: writes | fast, Keys: server.KeyAt(1, updateKey), Run: xclaim, Tips: varies,
		Syntax: "key group consumer min-idle-time id [id ...] [IDLE ms] [TIME unix-time-milliseconds] " +
			"[RETRYCOUNT count] [FORCE] [JUSTID] [LASTID lastid]", Since: "5.0.0", Cost: "O(log N)",
		Summary: "Hands pending entries to another consumer, if they have waited long enough.",
	}, {
		Name: "xautoclaim", Arity: -6, Flags: writes | fast, Keys: server.KeyAt(1, deleteKey), Run: xautoclaim, Tips: varies,
		Syntax: "key group consumer min-idle-time start [COUNT count] [JUSTID]", Since: "6.2.0", Cost: "O(1)",
		Summary: "Scans a group's pending list and claims the entries that have waited long enough.",
	}, {
		Name: "xgroup", Arity: -2, Since: "5.0.0",
		Summary: "Manages consumer groups.",
	}, {
		Name: "xgroup|create", Arity: -5, Flags: grows, Keys: server.KeyAt(2, insertKey), Run: createGroup,
		Syntax: "key group <id|$> [MKSTREAM] [ENTRIESREAD entries-read]", Since: "5.0.0", Cost: "O(1)",
		Summary: "Adds a group that starts reading after an ID.",
	}, {
		Name: "xgroup|setid", Arity: -5, Flags: writes, Keys: server.KeyAt(2, updateKey), Run: moveGroup,
		Syntax: "key group <id|$> [ENTRIESREAD entries-read]", Since: "5.0.0", Cost: "O(1)",
		Summary: "Moves a group forward or back in its stream.",
	}, {
		Name: "xgroup|destroy", Arity: 4, Flags: writes, Keys: server.KeyAt(2, deleteKey), Run: destroyGroup,
		Syntax: "key group", Since: "5.0.0", Cost: "O(N)",
		Summary: "Removes a group with its consumers and pending entries.",
	}, {
		Name: "xgroup|createconsumer", Arity: 5, Flags: grows, Keys: server.KeyAt(2, insertKey), Run: createConsumer,
		Syntax: "key group consumer", Since: "6.2.0", Cost: "O(1)",
		Summary: "Adds a consumer before its first read would.",
	}, {
		Name: "xgroup|delconsumer", Arity: 5, Flags: writes, Keys: server.KeyAt(2, deleteKey), Run: deleteConsumer,
		Syntax: "key group consumer", Since: "5.0.0", Cost: "O(N)",
		Summary: "Removes a consumer and forgets the entries that it held.",
	}}
}

func infoCommands() []server.Command {
	return []server.Command{{
		Name: "xpending", Arity: -3, Flags: reads, Keys: server.KeyAt(1, readKey), Run: xpending, Tips: varies,
		Syntax: "key group [[IDLE min-idle-time] start end count [consumer]]", Since: "5.0.0", Cost: "O(N)",
		Summary: "Sums up, or lists, the entries that a group has not acknowledged.",
	}, {
		Name: "xinfo", Arity: -2, Since: "5.0.0",
		Summary: "Describes streams and their readers.",
	}, {
		Name: "xinfo|stream", Arity: -3, Flags: reads, Keys: server.KeyAt(2, readKey), Run: describeStream,
		Syntax: "key [FULL [COUNT count]]", Since: "5.0.0", Cost: "O(1)",
		Summary: "Describes a stream: its size, its tree and the IDs at its ends.",
	}, {
		Name: "xinfo|groups", Arity: 3, Flags: reads, Keys: server.KeyAt(2, readKey), Run: describeGroups,
		Syntax: "key", Since: "5.0.0", Cost: "O(N)",
		Summary: "Describes each group of a stream, and how far behind it is.",
	}, {
		Name: "xinfo|consumers", Arity: 4, Flags: reads, Keys: server.KeyAt(2, readKey), Run: describeConsumers, Tips: varies,
		Syntax: "key group", Since: "5.0.0", Cost: "O(N)",
		Summary: "Describes each consumer of a group, and how long it has been away.",
	}}
}
