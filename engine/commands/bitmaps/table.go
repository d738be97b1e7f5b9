// Package bitmaps is the commands that treat a string as an array of bits.
package bitmaps

import "github.com/redglass/redglass/engine/server"

const (
	reads  = server.ReadOnly
	writes = server.Write | server.DenyOOM

	readKey   = server.RO | server.Access
	updateKey = server.RW | server.Access | server.Update
)

// Install adds the commands to a server.
func Install(s *server.Server) {
	s.AddCommands(server.Group{Name: "bitmap", ACL: server.CatBitmap}, []server.Command{{
		Name: "setbit", Arity: 4, Flags: writes, Keys: server.KeyAt(1, updateKey), Run: setbit,
		Syntax: "key offset value", Since: "2.2.0", Cost: "O(1)",
		Summary: "Writes one bit and gives back the old one. The string grows with zeros to reach it.",
	}, {
		Name: "getbit", Arity: 3, Flags: reads | server.Fast, Keys: server.KeyAt(1, readKey), Run: getbit,
		Syntax: "key offset", Since: "2.2.0", Cost: "O(1)",
		Summary: "Reads one bit, which is 0 past the end of the string.",
	}, {
		Name: "bitcount", Arity: -2, Flags: reads, Keys: server.KeyAt(1, readKey), Run: bitcount,
		Syntax: "key [start end [BYTE|BIT]]", Since: "2.6.0", Cost: "O(N)",
		Summary: "Tells how many bits are 1, in all of a string or in a range.",
	}, {
		Name: "bitpos", Arity: -3, Flags: reads, Keys: server.KeyAt(1, readKey), Run: bitpos,
		Syntax: "key bit [start [end [BYTE|BIT]]]", Since: "2.8.7", Cost: "O(N)",
		Summary: "Tells where the first 1, or the first 0, is.",
	}, {
		Name: "bitop", Arity: -4, Flags: writes, Run: bitop,
		Keys:   server.KeyAt(2, server.OW|server.Update).And(server.KeysFrom(3, readKey)),
		Syntax: "<AND|OR|XOR|NOT> destkey key [key ...]", Since: "2.6.0", Cost: "O(N)",
		Summary: "Combines strings bit by bit into another key.",
	}, {
		Name: "bitfield", Arity: -2, Flags: writes, Run: bitfield,
		Keys: server.KeyAt(1, updateKey|server.VariableFlags), FindKeys: findBitfieldKey,
		Syntax: "key [" + fieldSyntax + " [" + fieldSyntax + " ...]]", Since: "3.2.0", Cost: "O(1)",
		Summary: "Reads, writes and adds to integers of any width at any bit offset.",
	}, {
		Name: "bitfield_ro", Arity: -2, Flags: reads | server.Fast, Keys: server.KeyAt(1, readKey), Run: bitfield,
		Syntax: "key [GET encoding offset [GET encoding offset ...]]", Since: "6.0.0", Cost: "O(1)",
		Summary: "Is BITFIELD with GET alone, which a replica accepts.",
	}}...)
}

const fieldSyntax = "<GET encoding offset|[OVERFLOW <WRAP|SAT|FAIL>] " +
	"<SET encoding offset value|INCRBY encoding offset increment>>"
