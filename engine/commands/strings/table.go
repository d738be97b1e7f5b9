// Package strings is the commands of the string type.
package strings

import "github.com/redglass/redglass/engine/server"

const (
	reads  = server.ReadOnly
	writes = server.Write | server.DenyOOM
	fast   = server.Fast

	readKey   = server.RO | server.Access
	updateKey = server.RW | server.Access | server.Update
)

// Install adds the commands to a server.
func Install(s *server.Server) {
	s.AddCommands(server.Group{Name: "string", ACL: server.CatString}, []server.Command{{
		Name: "get", Arity: 2, Flags: reads | fast, Keys: server.KeyAt(1, readKey), Run: get,
		Syntax: "key", Since: "1.0.0", Cost: "O(1)",
		Summary: "Reads the string stored at a key.",
	}, {
		Name: "getdel", Arity: 2, Flags: server.Write | fast, Run: getdel,
		Keys:   server.KeyAt(1, server.RW|server.Access|server.Delete),
		Syntax: "key", Since: "6.2.0", Cost: "O(1)",
		Summary: "Reads a string and removes its key in one step.",
	}, {
		Name: "getex", Arity: -2, Flags: server.Write | fast, Keys: server.KeyAt(1, updateKey), Run: getex,
		Syntax: "key [" + expiryOptions + "|PERSIST]", Since: "6.2.0", Cost: "O(1)",
		Summary: "Reads a string, and can give its key a new deadline or none.",
	}, {
		Name: "mget", Arity: -2, Flags: reads | fast, Keys: server.KeysFrom(1, readKey), Run: mget,
		Syntax: "key [key ...]", Since: "1.0.0", Cost: "O(N)", Tips: "request_policy:multi_shard",
		Summary: "Reads several strings at once, with nil for each key that holds none.",
	}, {
		Name: "set", Arity: -3, Flags: writes, Run: set,
		Keys: server.KeyAt(1, updateKey|server.VariableFlags), FindKeys: findSetKey,
		Syntax: "key value [NX|XX] [GET] [" + expiryOptions + "|KEEPTTL]", Since: "1.0.0", Cost: "O(1)",
		Summary: "Stores a string at a key, in place of whatever was there.",
	}, {
		Name: "setnx", Arity: 3, Flags: writes | fast, Keys: server.KeyAt(1, server.OW|server.Insert), Run: setnx,
		Syntax: "key value", Since: "1.0.0", Cost: "O(1)",
		Summary: "Stores a string only if the key is free.",
	}, {
		Name: "setex", Arity: 4, Flags: writes, Keys: server.KeyAt(1, server.OW|server.Update), Run: setFor(server.InSeconds),
		Syntax: "key seconds value", Since: "2.0.0", Cost: "O(1)",
		Summary: "Stores a string that lives for a number of seconds.",
	}, {
		Name: "psetex", Arity: 4, Flags: writes, Keys: server.KeyAt(1, server.OW|server.Update), Run: setFor(server.InMillis),
		Syntax: "key milliseconds value", Since: "2.6.0", Cost: "O(1)",
		Summary: "Stores a string that lives for a number of milliseconds.",
	}, {
		Name: "getset", Arity: 3, Flags: writes | fast, Keys: server.KeyAt(1, updateKey), Run: getset,
		Syntax: "key value", Since: "1.0.0", Cost: "O(1)",
		Summary: "Stores a string and gives back the one that it replaced.",
	}, {
		Name: "mset", Arity: -3, Flags: writes, Keys: server.KeyRange(1, -1, 2, server.OW|server.Update), Run: mset,
		Syntax: "key value [key value ...]", Since: "1.0.1", Cost: "O(N)",
		Tips:    "request_policy:multi_shard response_policy:all_succeeded",
		Summary: "Stores several strings in one step.",
	}, {
		Name: "msetnx", Arity: -3, Flags: writes, Keys: server.KeyRange(1, -1, 2, server.OW|server.Insert), Run: msetnx,
		Syntax: "key value [key value ...]", Since: "1.0.1", Cost: "O(N)",
		Summary: "Stores several strings if all of their keys are free, and otherwise none.",
	}, {
		Name: "incr", Arity: 2, Flags: writes | fast, Keys: server.KeyAt(1, updateKey), Run: incr,
		Syntax: "key", Since: "1.0.0", Cost: "O(1)",
		Summary: "Adds one to a counter. A missing key counts from zero.",
	}, {
		Name: "decr", Arity: 2, Flags: writes | fast, Keys: server.KeyAt(1, updateKey), Run: decr,
		Syntax: "key", Since: "1.0.0", Cost: "O(1)",
		Summary: "Takes one from a counter. A missing key counts from zero.",
	}, {
		Name: "incrby", Arity: 3, Flags: writes | fast, Keys: server.KeyAt(1, updateKey), Run: incrby,
		Syntax: "key increment", Since: "1.0.0", Cost: "O(1)",
		Summary: "Adds a whole number to a counter.",
	}, {
		Name: "decrby", Arity: 3, Flags: writes | fast, Keys: server.KeyAt(1, updateKey), Run: decrby,
		Syntax: "key decrement", Since: "1.0.0", Cost: "O(1)",
		Summary: "Takes a whole number from a counter.",
	}, {
		Name: "incrbyfloat", Arity: 3, Flags: writes | fast, Keys: server.KeyAt(1, updateKey), Run: incrbyfloat,
		Syntax: "key increment", Since: "2.6.0", Cost: "O(1)",
		Summary: "Adds a number that may have a fraction to a counter.",
	}, {
		Name: "strlen", Arity: 2, Flags: reads | fast, Keys: server.KeyAt(1, server.RO), Run: strlen,
		Syntax: "key", Since: "2.2.0", Cost: "O(1)",
		Summary: "Counts the bytes of a string.",
	}, {
		Name: "append", Arity: 3, Flags: writes | fast, Keys: server.KeyAt(1, server.RW|server.Insert), Run: appendTo,
		Syntax: "key value", Since: "2.0.0", Cost: "O(1)",
		Summary: "Adds bytes to the end of a string, which starts out empty.",
	}, {
		Name: "getrange", Arity: 4, Flags: reads, Keys: server.KeyAt(1, readKey), Run: getrange,
		Syntax: "key start end", Since: "2.4.0", Cost: "O(N)",
		Summary: "Reads the bytes between two offsets, both included.",
	}, {
		Name: "substr", Arity: 4, Flags: reads, Keys: server.KeyAt(1, readKey), Run: getrange,
		Syntax: "key start end", Since: "1.0.0", Cost: "O(N)",
		Summary: "Is the old name of GETRANGE.",
	}, {
		Name: "setrange", Arity: 4, Flags: writes, Keys: server.KeyAt(1, server.RW|server.Update), Run: setrange,
		Syntax: "key offset value", Since: "2.2.0", Cost: "O(1)",
		Summary: "Overwrites a string from an offset, padding it with zero bytes if it is shorter.",
	}, {
		Name: "lcs", Arity: -3, Flags: reads, Keys: server.KeyRange(1, 1, 1, readKey), Run: lcs,
		Syntax: "key1 key2 [LEN] [IDX] [MINMATCHLEN min-match-len] [WITHMATCHLEN]", Since: "7.0.0", Cost: "O(N*M)",
		Summary: "Works out the longest subsequence that two strings share.",
	}}...)
}
