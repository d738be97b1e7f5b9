// Package hyperloglog is the commands that count distinct elements in a string of at most 12 KiB.
package hyperloglog

import "github.com/redglass/redglass/engine/server"

// Install adds the commands to a server.
func Install(s *server.Server) {
	const writes = server.Write | server.DenyOOM
	s.AddCommands(server.Group{Name: "hyperloglog", ACL: server.CatHyperLogLog}, []server.Command{{
		Name: "pfadd", Arity: -2, Flags: writes | server.Fast, Keys: server.KeyAt(1, server.RW|server.Insert), Run: pfadd,
		Syntax: "key [element [element ...]]", Since: "2.8.9", Cost: "O(1)",
		Summary: "Shows elements to a HyperLogLog, and tells whether any register rose.",
	}, {
		Name: "pfcount", Arity: -2, Flags: server.ReadOnly | server.MayReplicate, Run: pfcount,
		Keys:   server.KeysFrom(1, server.RW|server.Access),
		Syntax: "key [key ...]", Since: "2.8.9", Cost: "O(N)",
		Summary: "Estimates how many distinct elements one HyperLogLog, or several together, have seen.",
	}, {
		Name: "pfmerge", Arity: -2, Flags: writes, Run: pfmerge,
		Keys:   server.KeyAt(1, server.RW|server.Access|server.Insert).And(server.KeysFrom(2, server.RO|server.Access)),
		Syntax: "destkey [sourcekey [sourcekey ...]]", Since: "2.8.9", Cost: "O(N)",
		Summary: "Adds to one HyperLogLog all that others have seen.",
	}, {
		Name: "pfdebug", Arity: 3, Flags: writes | server.Admin, Keys: server.KeyAt(2, server.RW|server.Access), Run: pfdebug,
		Syntax: "<GETREG|DECODE|ENCODING|TODENSE> key", Since: "2.8.9", Cost: "O(1)",
		Summary: "Shows the registers or the encoding of a HyperLogLog, or makes it dense.",
	}, {
		Name: "pfselftest", Arity: 1, Flags: server.Admin, Run: pfselftest,
		Since: "2.8.9", Cost: "O(1)",
		Summary: "Tries the HyperLogLog code on made-up elements.",
	}}...)
}
