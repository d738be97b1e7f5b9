// Package sets is the commands of the set type.
package sets

import (
	"github.com/redglass/redglass/engine/server"
)

const (
	readKey  = server.RO | server.Access
	popKey   = server.RW | server.Access | server.Delete
	storeKey = server.OW | server.Update
)

// Install adds the commands to a server.
func Install(s *server.Server) {
	group := server.Group{Name: "set", ACL: server.CatSet}
	s.AddCommands(group, memberCommands()...)
	s.AddCommands(group, algebraCommands()...)
}

func memberCommands() []server.Command {
	return []server.Command{{
		Name: "sadd", Arity: -3, Flags: server.Write | server.DenyOOM | server.Fast, Run: sadd,
		Keys:   server.KeyAt(1, server.RW|server.Insert),
		Syntax: "key member [member ...]", Since: "1.0.0", Cost: "O(1) each",
		Summary: "Puts members in a set, and counts those that were new.",
	}, {
		Name: "srem", Arity: -3, Flags: server.Write | server.Fast, Run: srem,
		Keys:   server.KeyAt(1, server.RW|server.Delete),
		Syntax: "key member [member ...]", Since: "1.0.0", Cost: "O(1) each",
		Summary: "Takes members out of a set, and counts those that were there.",
	}, {
		Name: "smove", Arity: 4, Flags: server.Write | server.Fast, Run: smove,
		Keys:   server.KeyAt(1, popKey).And(server.KeyAt(2, server.RW|server.Insert)),
		Syntax: "source destination member", Since: "1.0.0", Cost: "O(1)",
		Summary: "Carries a member from one set to another.",
	}, {
		Name: "scard", Arity: 2, Flags: server.ReadOnly | server.Fast, Run: reading(scard),
		Keys:   server.KeyAt(1, server.RO),
		Syntax: "key", Since: "1.0.0", Cost: "O(1)",
		Summary: "Counts the members of a set.",
	}, {
		Name: "sismember", Arity: 3, Flags: server.ReadOnly | server.Fast, Run: reading(sismember),
		Keys:   server.KeyAt(1, server.RO),
		Syntax: "key member", Since: "1.0.0", Cost: "O(1)",
		Summary: "Tells whether a set holds a member.",
	}, {
		Name: "smismember", Arity: -3, Flags: server.ReadOnly | server.Fast, Run: reading(smismember),
		Keys:   server.KeyAt(1, readKey),
		Syntax: "key member [member ...]", Since: "6.2.0", Cost: "O(1) each",
		Summary: "Is SISMEMBER for several members at once.",
	}, {
		Name: "smembers", Arity: 2, Flags: server.ReadOnly, Run: reading(replySet),
		Keys: server.KeyAt(1, readKey), Tips: "nondeterministic_output_order",
		Syntax: "key", Since: "1.0.0", Cost: "O(N)",
		Summary: "Lists a whole set, in no promised order.",
	}, {
		Name: "sscan", Arity: -3, Flags: server.ReadOnly, Run: sscan,
		Keys: server.KeyAt(1, readKey), Tips: "nondeterministic_output",
		Syntax: "key cursor [MATCH pattern] [COUNT count]", Since: "2.8.0", Cost: "O(1) a call",
		Summary: "Pages through a set with a cursor.",
	}, {
		Name: "srandmember", Arity: -2, Flags: server.ReadOnly, Run: srandmember,
		Keys: server.KeyAt(1, readKey), Tips: "nondeterministic_output",
		Syntax: "key [count]", Since: "1.0.0", Cost: "O(N)",
		Summary: "Draws members at random. A negative count allows repeats.",
	}, {
		Name: "spop", Arity: -2, Flags: server.Write | server.Fast, Run: spop,
		Keys: server.KeyAt(1, popKey), Tips: "nondeterministic_output",
		Syntax: "key [count]", Since: "1.0.0", Cost: "O(N)",
		Summary: "Draws members at random and takes them out of the set.",
	}}
}

func algebraCommands() []server.Command {
	return []server.Command{{
		Name: "sinter", Arity: -2, Flags: server.ReadOnly, Run: sinter,
		Keys: server.KeysFrom(1, readKey), Tips: "nondeterministic_output_order",
		Syntax: "key [key ...]", Since: "1.0.0", Cost: "O(N*M)",
		Summary: "Lists the members that all the sets share.",
	}, {
		Name: "sintercard", Arity: -3, Flags: server.ReadOnly, Run: sintercard,
		Keys:   server.KeysCounted(1, readKey),
		Syntax: "numkeys key [key ...] [LIMIT limit]", Since: "7.0.0", Cost: "O(N*M)",
		Summary: "Counts the members that all the sets share, up to a limit.",
	}, {
		Name: "sinterstore", Arity: -3, Flags: server.Write | server.DenyOOM, Run: storing(intersection),
		Keys:   server.KeyAt(1, server.RW|server.Update).And(server.KeysFrom(2, readKey)),
		Syntax: "destination key [key ...]", Since: "1.0.0", Cost: "O(N*M)",
		Summary: "Is SINTER, with the result put in a key.",
	}, {
		Name: "sunion", Arity: -2, Flags: server.ReadOnly, Run: replying(union),
		Keys: server.KeysFrom(1, readKey), Tips: "nondeterministic_output_order",
		Syntax: "key [key ...]", Since: "1.0.0", Cost: "O(N)",
		Summary: "Lists the members that are in any of the sets.",
	}, {
		Name: "sunionstore", Arity: -3, Flags: server.Write | server.DenyOOM, Run: storing(union),
		Keys:   server.KeyAt(1, storeKey).And(server.KeysFrom(2, readKey)),
		Syntax: "destination key [key ...]", Since: "1.0.0", Cost: "O(N)",
		Summary: "Is SUNION, with the result put in a key.",
	}, {
		Name: "sdiff", Arity: -2, Flags: server.ReadOnly, Run: replying(difference),
		Keys: server.KeysFrom(1, readKey), Tips: "nondeterministic_output_order",
		Syntax: "key [key ...]", Since: "1.0.0", Cost: "O(N)",
		Summary: "Lists the members of the first set that no other one has.",
	}, {
		Name: "sdiffstore", Arity: -3, Flags: server.Write | server.DenyOOM, Run: storing(difference),
		Keys:   server.KeyAt(1, storeKey).And(server.KeysFrom(2, readKey)),
		Syntax: "destination key [key ...]", Since: "1.0.0", Cost: "O(N)",
		Summary: "Is SDIFF, with the result put in a key.",
	}}
}
