// Package sorting is SORT and SORT_RO.
package sorting

import (
	"github.com/redglass/redglass/engine/server"
)

const (
	readKey  = server.RO | server.Access
	storeKey = server.OW | server.Update
)

// Install adds the commands to a server.
func Install(s *server.Server) {
	group := server.Group{Name: "generic", ACL: server.CatSet | server.CatSortedSet | server.CatList | server.CatDangerous}
	s.AddCommands(group, commands()...)
}

func commands() []server.Command {
	return []server.Command{{
		Name: "sort", Arity: -2, Flags: server.Write | server.DenyOOM, Run: sort, FindKeys: findKeys,
		Keys:   server.KeyAt(1, readKey).And(server.Keys{{Flags: readKey}}).And(server.Keys{{Flags: storeKey}}),
		Syntax: "key [BY pattern] [LIMIT offset count] [GET pattern [GET pattern ...]] [ASC|DESC] [ALPHA] [STORE destination]", Since: "1.0.0", Cost: "O(N log N)",
		Summary: "Orders the elements of a list, set or sorted set, by themselves or by other keys.",
	}, {
		Name: "sort_ro", Arity: -2, Flags: server.ReadOnly, Run: sort, FindKeys: findKeys,
		Keys:   server.KeyAt(1, readKey).And(server.Keys{{Flags: readKey}}),
		Syntax: "key [BY pattern] [LIMIT offset count] [GET pattern [GET pattern ...]] [ASC|DESC] [ALPHA]", Since: "7.0.0", Cost: "O(N log N)",
		Summary: "Is SORT without STORE, so a replica can run it.",
	}}
}
