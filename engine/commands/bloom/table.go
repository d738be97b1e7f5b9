// Package bloom is the commands of Bloom filters, with the replies that Redis documents for its Bloom module.
package bloom

import "github.com/redglass/redglass/engine/server"

// Install adds the commands to a server.
func Install(s *server.Server) {
	const (
		reads  = server.ReadOnly | server.Fast
		writes = server.Write | server.DenyOOM
	)
	readKey, insertKey := server.KeyAt(1, server.RO|server.Access), server.KeyAt(1, server.RW|server.Access|server.Insert)
	s.AddCommands(server.Group{Name: "bf"}, []server.Command{{
		Name: "bf.reserve", Arity: -4, Flags: writes, Keys: server.KeyAt(1, server.RW|server.Insert), Run: reserve,
		Syntax: "key error_rate capacity [EXPANSION expansion] [NONSCALING]", Since: "8.0.0", Cost: "O(N)",
		Summary: "Makes an empty Bloom filter for a number of items and a rate of false positives.",
	}, {
		Name: "bf.add", Arity: 3, Flags: writes, Keys: insertKey, Run: add,
		Syntax: "key item", Since: "8.0.0", Cost: "O(k)",
		Summary: "Sets the bits of an item, and tells whether it was certainly new.",
	}, {
		Name: "bf.madd", Arity: -3, Flags: writes, Keys: insertKey, Run: add,
		Syntax: "key item [item ...]", Since: "8.0.0", Cost: "O(k*N)",
		Summary: "Is BF.ADD for several items.",
	}, {
		Name: "bf.exists", Arity: 3, Flags: reads, Keys: readKey, Run: exists,
		Syntax: "key item", Since: "8.0.0", Cost: "O(k)",
		Summary: "Tells whether an item was possibly added (1) or certainly not (0).",
	}, {
		Name: "bf.mexists", Arity: -3, Flags: reads, Keys: readKey, Run: exists,
		Syntax: "key item [item ...]", Since: "8.0.0", Cost: "O(k*N)",
		Summary: "Is BF.EXISTS for several items.",
	}, {
		Name: "bf.card", Arity: 2, Flags: reads, Keys: readKey, Run: card,
		Syntax: "key", Since: "8.0.0", Cost: "O(1)",
		Summary: "Counts the items that a Bloom filter took as new.",
	}, {
		Name: "bf.info", Arity: -2, Flags: reads, Keys: readKey, Run: info,
		Syntax: "key [CAPACITY|SIZE|FILTERS|ITEMS|EXPANSION]", Since: "8.0.0", Cost: "O(1)",
		Summary: "Describes the size and the layers of a Bloom filter.",
	}}...)
}
