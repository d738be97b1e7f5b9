// Package geo is the commands that keep places in a sorted set and search among them.
package geo

import (
	"github.com/redglass/redglass/engine/commands/zsets"
	"github.com/redglass/redglass/engine/server"
)

const (
	readKey  = server.RO | server.Access
	storeKey = server.OW | server.Update
)

// Install adds the commands to a server.
func Install(s *server.Server) {
	group := server.Group{Name: "geo", ACL: server.CatGeo}
	s.AddCommands(group, placeCommands()...)
	s.AddCommands(group, searchCommands()...)
}

func placeCommands() []server.Command {
	return []server.Command{{
		Name: "geoadd", Arity: -5, Flags: server.Write | server.DenyOOM, Run: geoadd,
		Keys:   server.KeyAt(1, server.RW|server.Update),
		Syntax: "key [NX|XX] [CH] longitude latitude member [longitude latitude member ...]", Since: "3.2.0", Cost: "O(log N) each",
		Summary: "Puts places in a sorted set, each scored by its coordinates.",
	}, {
		Name: "geopos", Arity: -2, Flags: server.ReadOnly, Run: zsets.Reading(geopos),
		Keys:   server.KeyAt(1, readKey),
		Syntax: "key [member [member ...]]", Since: "3.2.0", Cost: "O(1) each",
		Summary: "Turns the scores of places back into coordinates.",
	}, {
		Name: "geohash", Arity: -2, Flags: server.ReadOnly, Run: zsets.Reading(geohash),
		Keys:   server.KeyAt(1, readKey),
		Syntax: "key [member [member ...]]", Since: "3.2.0", Cost: "O(1) each",
		Summary: "Spells the positions of places as standard geohashes.",
	}, {
		Name: "geodist", Arity: -4, Flags: server.ReadOnly, Run: geodist,
		Keys:   server.KeyAt(1, readKey),
		Syntax: "key member1 member2 [M|KM|FT|MI]", Since: "3.2.0", Cost: "O(1)",
		Summary: "Measures the way between two places over a round Earth.",
	}}
}

func searchCommands() []server.Command {
	return []server.Command{{
		Name: "geosearch", Arity: -7, Flags: server.ReadOnly, Run: form{keywords: true}.run,
		Keys:   server.KeyAt(1, readKey),
		Syntax: "key <FROMMEMBER member|FROMLONLAT longitude latitude> <BYRADIUS radius <M|KM|FT|MI>|BYBOX width height <M|KM|FT|MI>> [ASC|DESC] [COUNT count [ANY]] [WITHCOORD] [WITHDIST] [WITHHASH]", Since: "6.2.0", Cost: "O(log N + M)",
		Summary: "Finds the places within a circle or a box.",
	}, {
		Name: "geosearchstore", Arity: -8, Flags: server.Write | server.DenyOOM, Run: form{keywords: true, stores: true}.run,
		Keys:   server.KeyAt(1, storeKey).And(server.KeyAt(2, readKey)),
		Syntax: "destination source <FROMMEMBER member|FROMLONLAT longitude latitude> <BYRADIUS radius <M|KM|FT|MI>|BYBOX width height <M|KM|FT|MI>> [ASC|DESC] [COUNT count [ANY]] [STOREDIST]", Since: "6.2.0", Cost: "O(log N + M)",
		Summary: "Is GEOSEARCH, with the result put in a key.",
	}, {
		Name: "georadius", Arity: -6, Flags: server.Write | server.DenyOOM, Run: form{stores: true}.run, FindKeys: radiusKeys,
		Keys:   server.KeyAt(1, readKey).And(server.Keys{{Flags: storeKey, Keyword: "STORE", Index: 6, Step: 1}}).And(server.Keys{{Flags: storeKey, Keyword: "STOREDIST", Index: 6, Step: 1}}),
		Syntax: "key longitude latitude radius <M|KM|FT|MI> [WITHCOORD] [WITHDIST] [WITHHASH] [COUNT count [ANY]] [ASC|DESC] [STORE key|STOREDIST key]", Since: "3.2.0", Cost: "O(log N + M)",
		Summary: "Is the older way to search a circle around a point.",
	}, {
		Name: "georadius_ro", Arity: -6, Flags: server.ReadOnly, Run: form{}.run,
		Keys:   server.KeyAt(1, readKey),
		Syntax: "key longitude latitude radius <M|KM|FT|MI> [WITHCOORD] [WITHDIST] [WITHHASH] [COUNT count [ANY]] [ASC|DESC]", Since: "3.2.10", Cost: "O(log N + M)",
		Summary: "Is GEORADIUS without STORE, so a replica can run it.",
	}, {
		Name: "georadiusbymember", Arity: -5, Flags: server.Write | server.DenyOOM, Run: form{byMember: true, stores: true}.run, FindKeys: radiusKeys,
		Keys:   server.KeyAt(1, readKey).And(server.Keys{{Flags: storeKey, Keyword: "STORE", Index: 5, Step: 1}}).And(server.Keys{{Flags: storeKey, Keyword: "STOREDIST", Index: 5, Step: 1}}),
		Syntax: "key member radius <M|KM|FT|MI> [WITHCOORD] [WITHDIST] [WITHHASH] [COUNT count [ANY]] [ASC|DESC] [STORE key|STOREDIST key]", Since: "3.2.0", Cost: "O(log N + M)",
		Summary: "Is the older way to search a circle around a member.",
	}, {
		Name: "georadiusbymember_ro", Arity: -5, Flags: server.ReadOnly, Run: form{byMember: true}.run,
		Keys:   server.KeyAt(1, readKey),
		Syntax: "key member radius <M|KM|FT|MI> [WITHCOORD] [WITHDIST] [WITHHASH] [COUNT count [ANY]] [ASC|DESC]", Since: "3.2.10", Cost: "O(log N + M)",
		Summary: "Is GEORADIUSBYMEMBER without STORE, so a replica can run it.",
	}}
}
