// Package router spreads commands over shards, and puts their replies together again.
//
// Hash slots are cut into equal runs, one to a shard. The router only chooses where a command goes: each shard checks
// for itself that it owns the keys. It keeps nothing between the two halves of a request, since its plan travels with
// the host.
package router

import (
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/slot"
)

const (
	// MaxShards is the cap on SHARDS.
	MaxShards = 16
	// Home is the shard that has the subscribers, and runs the commands that name no key.
	Home = 0
)

// Owner returns which of that many shards has a hash slot.
func Owner(hashSlot, shards int) int { return hashSlot * shards / slot.Count }

// AppendSlots appends the slot of each key of a command. refs is room to work in.
func AppendSlots(slots []int, refs *[]server.KeyRef, cmd *server.Command, args [][]byte) []int {
	*refs = cmd.KeyRefs((*refs)[:0], args)
	for _, ref := range *refs {
		// A script's empty key stands for one that it will not use, as @upstash/ratelimit passes them.
		unused := len(args[ref.Index]) == 0 && cmd.ACL&server.CatScripting != 0
		if ref.Flags&server.NotKey == 0 && !unused {
			slots = append(slots, slot.Of(args[ref.Index]))
		}
	}
	return slots
}

// A Span is how a command goes to several shards, and how their replies become one.
type Span uint8

// The spans. Those from Total on concern a whole database, so one shard alone cannot answer them.
const (
	OneShard Span = iota
	// Gather and Sum give each shard its own keys.
	Gather
	Sum
	// Load goes to all shards, though one can pass it on by itself.
	Load
	Total
	Concatenate
	AnyOne
	Unanimous
	Cursor
)

// SpanOf returns the span of a command.
func SpanOf(cmd *server.Command) Span {
	switch cmd.Name {
	case "mget":
		return Gather
	case "del", "unlink", "exists", "touch":
		return Sum
	case "script|load":
		return Load
	case "dbsize":
		return Total
	case "keys":
		return Concatenate
	case "randomkey":
		return AnyOne
	case "flushall", "flushdb", "script|flush", "function|load", "function|delete", "function|flush", "function|restore":
		return Unanimous
	case "scan":
		return Cursor
	}
	return OneShard
}
