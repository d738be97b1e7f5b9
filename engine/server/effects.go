package server

import (
	"strconv"

	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/resp"
)

// Targets are the consumers of a node's writes.
type Targets uint8

// The targets.
const (
	ToAOF Targets = 1 << iota
	ToReplicas
	AllTargets = ToAOF | ToReplicas
)

// AnyDatabase is the database of an effect that needs no SELECT before it.
const AnyDatabase = -1

// A Follower is given every write as a command in RESP, which is good only during the call.
// Replaying them from the same data gives the same data, whenever and wherever that is done.
type Follower func(db int, command []byte)

// effects gathers the writes of one unit of work: a command with all that ran inside it, or one eviction or expiry.
type effects struct {
	aof, replicas Follower
	wanted        Targets
	pending       []effect
	args          []byte // the pending effects' arguments, encoded
	encoded       resp.Writer
}

type effect struct {
	db, argCount, end int
	targets           Targets
}

// Follow sets the follower for ToAOF or ToReplicas, or removes it if given nil.
func (s *Server) Follow(target Targets, follower Follower) {
	if target == ToAOF {
		s.effects.aof = follower
	} else {
		s.effects.replicas = follower
	}
	if s.effects.wanted &^= target; follower != nil {
		s.effects.wanted |= target
	}
}

// An Effect is a command being written for the followers. It takes arguments until the next one is begun, so finish it
// before looking up another key. When nobody follows, it does nothing.
type Effect struct {
	effects *effects
}

// Effect begins a command that followers get instead of this call. A call may have several, and needs them whenever
// its outcome hangs on time, chance or blocking.
func (c *Call) Effect(name string) Effect { return c.beginEffect().Word(name) }

// Replicate gives followers the call as it was sent. That happens by itself to a call that made changes.
func (c *Call) Replicate() { c.beginEffect().Args(c.Args...) }

// NoEffect keeps the call itself from followers.
func (c *Call) NoEffect() { c.ownEffects = true }

func (c *Call) beginEffect() Effect {
	c.ownEffects = true
	if c.Client.Role == Loader {
		return Effect{}
	}
	return c.Server.effects.begin(c.Client.DB, c.Targets)
}

// Effect begins a command for followers on the server's own account.
func (s *Server) Effect(db int, name string) Effect {
	return s.effects.begin(db, AllTargets).Word(name)
}

func (e *effects) begin(db int, targets Targets) Effect {
	if targets &= e.wanted; targets == 0 {
		return Effect{}
	}
	e.pending = append(e.pending, effect{db: db, targets: targets, end: len(e.args)})
	return Effect{e}
}

func addArg[S string | []byte](e Effect, arg S) Effect {
	if all := e.effects; all != nil {
		all.args = resp.AppendBulk(all.args, arg)
		last := &all.pending[len(all.pending)-1]
		last.argCount, last.end = last.argCount+1, len(all.args)
	}
	return e
}

// Wanted reports whether anybody follows, for arguments that take work to prepare.
func (e Effect) Wanted() bool { return e.effects != nil }

// Arg adds an argument. Inlined into another package, the generic call would move arg from the stack to the heap.
//
//go:noinline
func (e Effect) Arg(arg []byte) Effect { return addArg(e, arg) }

// Word adds an argument.
func (e Effect) Word(word string) Effect { return addArg(e, word) }

// Args adds arguments.
func (e Effect) Args(args ...[]byte) Effect {
	if e.effects != nil {
		for _, arg := range args {
			addArg(e, arg)
		}
	}
	return e
}

// Int adds a number.
func (e Effect) Int(n int64) Effect {
	if e.effects == nil {
		return e
	}
	var digits [number.MaxIntLen]byte
	return addArg(e, strconv.AppendInt(digits[:0], n, 10))
}

// EndUnit hands the pending effects to the followers, as a transaction if there are several, and reports whether there
// were any. Background work calls it after each change that stands alone. Inside a command it does nothing.
func (s *Server) EndUnit() bool {
	if s.depth > 0 {
		return false
	}
	s.Space.Settle()
	e := &s.effects
	if len(e.pending) == 0 {
		return false
	}
	atomic := len(e.pending) > 1
	if c := s.Current; c != nil && c.LastCommand != nil && c.LastCommand.Flags&TouchesAnyKey != 0 {
		atomic = false
	}
	if atomic {
		e.send(AllTargets, AnyDatabase, []byte("*1\r\n$5\r\nMULTI\r\n"))
	}
	start := 0
	for _, effect := range e.pending {
		e.encoded.Array(effect.argCount)
		e.encoded.Raw(e.args[start:effect.end])
		e.send(effect.targets, effect.db, e.encoded.Buf)
		e.encoded.Buf, start = dropFront(e.encoded.Buf, len(e.encoded.Buf)), effect.end
	}
	if atomic {
		e.send(AllTargets, AnyDatabase, []byte("*1\r\n$4\r\nEXEC\r\n"))
	}
	e.pending, e.args = e.pending[:0], dropFront(e.args, len(e.args))
	return true
}

func (e *effects) send(targets Targets, db int, command []byte) {
	if targets&e.wanted&ToAOF != 0 {
		e.aof(db, command)
	}
	if targets&e.wanted&ToReplicas != 0 {
		e.replicas(db, command)
	}
}
