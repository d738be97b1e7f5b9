// Package shard is a Durable Object that holds Redis data: its requests, its connections, and what each may do.
package shard

import (
	"bytes"
	"slices"

	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/eviction"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist"
	"github.com/redglass/redglass/wasm/edge/durable"
	"github.com/redglass/redglass/wasm/edge/rest"
	"github.com/redglass/redglass/wasm/edge/router"
	"github.com/redglass/redglass/wasm/edge/wire"
)

// A value is in memory about seven times on its way from a request to a row, which is what keeps these small.
const (
	maxValueBytes = 4 << 20
	maxReplyBytes = 8 << 20
)

// Milliseconds between sweeps. An expired key is gone for readers at once, so haste matters only to subscribers.
const (
	idleSweepGap    = 30_000
	watchedSweepGap = 1000
)

// Options say which shard this is.
type Options struct {
	Index, Shards int
	// Settings are the operator's.
	Settings []config.Pair
}

// A Shard is one object's node, with its callers.
type Shard struct {
	*durable.Node
	index, shards int

	// requests runs the commands that come without a connection.
	requests *server.Client
	caller   caller
	parser   rest.Parser
	encoder  rest.Encoder
	commands resp.RequestParser

	// export is the file that is being handed to the host, or nil.
	export *persist.Snapshot

	policy
	allowance
	connections
	scripts
	relay
}

// Open loads a shard, and gives the connections that outlived it their state again.
func Open(in durable.Surroundings, options Options, saved [][]byte) (*Shard, error) {
	s := &Shard{index: options.Index, shards: options.Shards}
	host := server.Host{MaxMemory: 1, MaxValueBytes: maxValueBytes, MaxReplyBytes: maxReplyBytes, Abandon: s.abandon}
	var err error
	s.Node, err = durable.Open(in, host, slices.Concat([]config.Pair{
		{Name: "lua-allow-key-locking", Value: "yes"},
		{Name: "lua-instruction-limit", Value: "20000000"},
		{Name: "lua-memory-limit", Value: "8mb"},
		{Name: "maxclients", Value: "4096"},
		{Name: "client-query-buffer-limit", Value: "5mb"},
		{Name: "client-output-buffer-limit", Value: "normal 16mb 0 0 pubsub 16mb 0 0"},
	}, options.Settings))
	if err != nil {
		return nil, err
	}
	// Nothing may be evicted or refused before the isolate has said how much room there is.
	s.Limit(s.Used() + maxReplyBytes)
	s.requests = s.Internal(server.Normal)
	s.requests.Tag = &s.caller
	s.loadScripts()
	s.relayMessages()
	s.enforcePolicy()
	s.beginEvent()
	if err := s.revive(saved); err != nil {
		return nil, err
	}
	return s, s.settle()
}

// Evicts reports whether the shard makes room by itself.
func (s *Shard) Evicts() bool { return s.Eviction.Policy != eviction.NoEviction }

// Handle acts on an event. After an error the shard must not be used again.
func (s *Shard) Handle(e wire.Event) error {
	s.beginEvent()
	s.Advance(e.Now)
	switch e.Kind {
	case wire.Request:
		s.request(e.Head, e.Body, wire.Flags(e.ID))
	case wire.Run:
		s.Out.Reply(wire.StatusOK, s.run(e.Body, wire.Flags(e.ID)))
	case wire.Connect:
		s.connect(e.ID, e.Head, wire.Flags(e.Number))
	case wire.Receive:
		s.receive(e.ID, e.Body)
	case wire.Hangup:
		s.hangup(e.ID)
	case wire.Suspend:
		s.saveLarge()
	case wire.Alarm:
		s.Sweep()
	case wire.Export:
		s.export = s.Store.BeginSnapshot()
		fallthrough
	case wire.Continue:
		s.exportPiece()
	case wire.Import:
		s.importFile(e.Body, wire.Flags(e.ID))
	case wire.Stats:
		s.Out.Reply(wire.StatusOK, s.stats())
	}
	return s.settle()
}

func (s *Shard) settle() error {
	if used := s.UsedMemory(); used > max(s.usedBefore, s.Host.MaxMemory)+maxValueBytes+maxValueBytes/2 {
		s.abandon("OOM the result is larger than the memory that is left") // it might never load again
	}
	if s.failure != nil {
		return s.failure
	}
	if err := s.Settle(s.deliver); err != nil {
		return err
	}
	s.forward()
	wakeAt := s.reviewConnections()
	gap := int64(idleSweepGap)
	if s.Events&server.ExpiredEvents != 0 && (len(s.open) > 0 || s.index != router.Home) || len(s.unsettled) > 0 {
		gap = watchedSweepGap
	}
	s.WakeBy(min(wakeAt, s.NextSweep(gap)))
	if s.failure != nil {
		return s.failure // a client that had been waiting went on, and failed
	}
	return nil
}

func (s *Shard) request(target string, body []byte, flags wire.Flags) {
	commands, shape, err := s.parser.Parse(target, body, flags)
	if err != nil {
		rest.Refuse(s.Out, wire.StatusBadRequest, err)
		return
	}
	if shape == rest.Transaction {
		flags |= wire.Transaction
	}
	if replies := s.run(commands, flags); s.failure == nil {
		s.encoder.Respond(s.Out, replies, shape, flags)
	}
}

// run returns one reply for each command, or for a transaction just one.
func (s *Shard) run(commands []byte, flags wire.Flags) (replies []byte) {
	s.caller, s.requests.DB = caller{readOnly: flags&wire.ReadOnly != 0}, 0
	if flags&wire.Transaction != 0 {
		return s.transact(commands)
	}
	for args := range router.Commands(&s.commands, commands) {
		if s.runOne(args); s.failure != nil {
			break
		}
	}
	return s.requests.TakeOutput()
}

const errWouldBlock = resp.Error("ERR this command would block, which needs a WebSocket")

func (s *Shard) runOne(args [][]byte) {
	client := s.requests
	// The node hangs up on these two words, taking them for a browser's attack on its TCP port.
	if server.Is(args[0], "post") || server.Is(args[0], "host:") {
		_, unknown := s.Resolve(args)
		client.Out().Error(server.ErrorText(unknown))
		return
	}
	if client.Run(args); client.Waiting() != nil {
		client.Resume(func(*resp.Writer) error { return errWouldBlock })
	}
}

// transact answers a transaction that is refused with the reason, which EXEC alone would not give.
func (s *Shard) transact(commands []byte) []byte {
	client := s.requests
	s.frame("MULTI")
	client.TakeOutput()
	for args := range router.Commands(&s.commands, commands) {
		s.runOne(args)
		if refusal, failed := bytes.CutPrefix(client.TakeOutput(), []byte("-")); failed {
			client.EndTransaction()
			return append([]byte("-EXECABORT Transaction discarded because of: "), refusal...)
		}
	}
	s.frame("EXEC")
	return client.TakeOutput()
}

func (s *Shard) frame(command string) {
	s.caller.framing = true
	s.requests.Run([][]byte{[]byte(command)})
	s.caller.framing = false
}

func (s *Shard) stats() []byte {
	return rest.Object{}.Int("keys", s.Space.Len()).Int("libraries", len(s.Scripting.Sources())).
		Int("connections", len(s.open)).Int("usedBytes", s.Used()).
		Int("limitBytes", s.MemoryLimit()-(s.UsedMemory()-s.Used()))
}
