package router

import (
	"encoding/binary"
	"iter"
	"math"
	"strconv"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/slot"
	"github.com/redglass/redglass/wasm/edge/rest"
	"github.com/redglass/redglass/wasm/edge/wire"
)

// A Router serves the Worker in front of the shards.
type Router struct {
	shards int
	out    *wire.Outbox
	// node is empty, and here for its command table.
	node    *engine.Node
	parser  rest.Parser
	encoder rest.Encoder
	refs    []server.KeyRef
}

// New returns a router for that many shards.
func New(shards int, seed [32]byte, out *wire.Outbox) (*Router, error) {
	node, err := engine.New(engine.Options{Seed: seed})
	return &Router{shards: shards, out: out, node: node}, err
}

// Commands yields the commands in RESP that the host or package rest wrote. Each is good until the next.
func Commands(parser *resp.RequestParser, commands []byte) iter.Seq[[][]byte] {
	return func(yield func([][]byte) bool) {
		limits := resp.RequestLimits{Args: math.MaxInt32, BulkBytes: math.MaxInt32}
		for rest := commands; len(rest) > 0; {
			args, n, _ := parser.Next(rest, &limits)
			if rest = rest[n:]; n == 0 || !yield(args) {
				break
			}
		}
		parser.Release(commands)
	}
}

// A routing is the work on one request.
//
// Its plan is the request's shape and flags, then for each command a span, a count and that many shards. The shards of a
// round run at once, each its commands in order. A message has a round of its own, so that it follows the writes
// that were sent before it.
type routing struct {
	*Router
	plan       []byte
	batches    [MaxShards][]byte
	round      int64
	publishing bool
}

// Route answers with the commands for each shard and the plan for Merge, or else with an error.
func (r *Router) Route(e wire.Event) {
	flags, commands, shape := wire.Flags(e.ID), e.Body, rest.Raw
	if e.Head != "" {
		var err error
		if commands, shape, err = r.parser.Parse(e.Head, e.Body, flags); err != nil {
			rest.Refuse(r.out, wire.StatusBadRequest, err)
			return
		}
	}
	if shape == rest.Transaction {
		flags |= wire.Transaction
	}
	work := routing{Router: r, plan: []byte{byte(shape), byte(flags)}}
	if flags&wire.Transaction != 0 {
		work.transaction(commands)
	} else {
		for args := range Commands(new(resp.RequestParser), commands) {
			work.command(args)
		}
	}
	work.endRound()
	r.out.Add(wire.Action{Kind: wire.Plan, Number: int64(flags & (wire.ReadOnly | wire.Transaction)), Body: work.plan})
}

// ownerOf returns the shard of a command's first key, if it has one.
func (r *Router) ownerOf(args [][]byte) (shard byte, found bool) {
	if cmd, err := r.node.Resolve(args); err == nil {
		var room [4]int
		if slots := AppendSlots(room[:0], &r.refs, cmd, args); len(slots) > 0 {
			return byte(Owner(slots[0], r.shards)), true
		}
	}
	return Home, false
}

// Locate answers with the shard that has a key.
func (r *Router) Locate(key []byte) {
	r.out.Reply(wire.StatusOK, []byte{byte(Owner(slot.Of(key), r.shards))})
}

func (r *routing) transaction(commands []byte) {
	shard, found := byte(Home), false
	for args := range Commands(new(resp.RequestParser), commands) {
		if shard, found = r.ownerOf(args); found {
			break
		}
	}
	r.batches[shard] = commands
	r.step(OneShard, shard)
}

func (r *routing) command(args [][]byte) {
	span, publishes := OneShard, false
	if cmd, err := r.node.Resolve(args); err == nil {
		span, publishes = SpanOf(cmd), cmd.Flags&server.PubSub != 0
	}
	if publishes != r.publishing {
		r.endRound()
		r.publishing = publishes
	}
	switch span {
	case OneShard:
		shard, _ := r.ownerOf(args)
		r.send(shard, args)
		r.step(span, shard)
	case Gather, Sum:
		r.split(span, args)
	case Cursor:
		r.scan(args)
	default:
		all := make([]byte, r.shards)
		for shard := range all {
			all[shard] = byte(shard)
			r.send(byte(shard), args)
		}
		r.step(span, all...)
	}
}

// split plans a shard for each key.
func (r *routing) split(span Span, args [][]byte) {
	var parts [MaxShards][][]byte
	owners := make([]byte, len(args)-1)
	for i, key := range args[1:] {
		owner := Owner(slot.Of(key), r.shards)
		if parts[owner] == nil {
			parts[owner] = args[:1:1]
		}
		owners[i], parts[owner] = byte(owner), append(parts[owner], key)
	}
	for shard, part := range parts {
		if part != nil {
			r.send(byte(shard), part)
		}
	}
	r.step(span, owners...)
}

// scan walks the shards in turn. A cursor is a shard's own, times the number of shards, plus that shard.
func (r *routing) scan(args [][]byte) {
	shard := byte(Home)
	if cursor, err := strconv.ParseUint(string(args[1]), 10, 64); err == nil {
		shard, args[1] = byte(cursor%uint64(r.shards)), strconv.AppendUint(nil, cursor/uint64(r.shards), 10)
	}
	r.send(shard, args)
	r.step(Cursor, shard)
}

func (r *routing) send(shard byte, args [][]byte) {
	r.batches[shard] = resp.AppendCommand(r.batches[shard], args...)
}

func (r *routing) step(span Span, shards ...byte) {
	r.plan = append(binary.AppendUvarint(append(r.plan, byte(span)), uint64(len(shards))), shards...)
}

func (r *routing) endRound() {
	for shard, batch := range r.batches {
		if len(batch) > 0 {
			r.out.Add(wire.Action{Kind: wire.Forward, ID: uint32(shard), Number: r.round, Body: batch})
			r.batches[shard] = batch[:0]
		}
	}
	r.round++
}
