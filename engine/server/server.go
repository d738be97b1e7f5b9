// Package server is the core of a node: connections, the command table, and the one path that every command takes,
// whether it comes from a client, a transaction, a script, a master or the AOF.
//
// It is a state machine. Bytes come in through [Conn.Feed] and time through [Server.Advance]; [Server.BeforeSleep]
// finishes the turn and [Server.Release] hands out the replies. Command families and subsystems live in other packages,
// each with an Install function that adds its commands, settings and hooks.
package server

import (
	"encoding/hex"
	"time"

	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/engine/usage"
)

// Version is the release of Redis whose behaviour this is.
const Version = "7.2.11"

// A Server is one node's state.
type Server struct {
	Host     Host
	Env      *object.Env
	Trace    *trace.Hook
	Space    *keyspace.Space
	Usage    usage.Meter
	Config   config.Registry
	Settings Settings
	Stats    Stats
	Hooks    Hooks
	Refuse   Refusals
	Ports

	// RunID tells this run of the node from every other.
	RunID string
	// Mode is "standalone", "cluster" or "sentinel".
	Mode string
	// IsReplica leaves expiry and eviction to the master.
	IsReplica bool
	// Loading keeps keys from expiring, so that a log replays as it was written.
	Loading bool
	// Changes counts writes since the start.
	Changes int64
	// Offset is the length of the replication stream.
	Offset int64
	// Current is the connected client whose command is running, or nil.
	Current *Client

	commands commandTable
	clock    clock
	effects  effects
	blocking blocking
	pause    pause
	watched  []*dict.Dict[[]*watch] // by database
	info     []infoSource
	quiet    dict.Env

	clients      []*Client // in order of ID
	lastClientID int64
	unsent       []*Conn
	released     []*Conn
	calls        []*Call // reused, one for each depth of nesting
	depth        int
	stirred      bool // since BeforeSleep, by a command that is not about keys
	muted        resp.Writer
	laterPushes  resp.Writer
}

// New returns a server with no commands and no databases. Install what it needs, load its settings, then call Start.
func New(seed [32]byte, now time.Time, host Host) *Server {
	env := object.NewEnv(seed)
	s := &Server{Host: host, Env: env, Trace: env.Trace, Mode: "standalone"}
	s.quiet = dict.Env{Seed: env.Seed, Rand: env.Rand}
	s.Usage = usage.Meter{LogFactor: 10, DecayMinutes: 1, Rand: env.Rand, Trace: env.Trace}
	s.DefaultUser, s.OpenAccess = &User{Name: "default"}, true
	s.RunID = s.RandomID()
	s.setTime(now.UnixMicro())
	s.clock.started = s.Now()
	s.addSettings()
	return s
}

// Start makes the databases and runs the Start hooks.
func (s *Server) Start() error {
	if s.Mode == "cluster" {
		s.Settings.Databases = 1
	}
	s.Space = keyspace.New(s.Env, s.Settings.Databases)
	s.watched = make([]*dict.Dict[[]*watch], s.Settings.Databases)
	s.blocking.queues = make([]*dict.Dict[waitQueue], s.Settings.Databases)
	s.commands.addHelp()
	for _, start := range s.Hooks.Start {
		if err := start(); err != nil {
			return err
		}
	}
	return nil
}

// RandomID returns 40 hex digits from the replayable generator, so it is no secret.
func (s *Server) RandomID() string {
	var id [20]byte
	for i := range id {
		id[i] = byte(s.Env.Rand.Uint32())
	}
	return hex.EncodeToString(id[:])
}

// NewIndex returns a table for the server's own bookkeeping. Unlike a Go map it has a replayable order, and unlike the
// tables that hold data it emits no steps.
func NewIndex[V any](s *Server) *dict.Dict[V] { return dict.New[V](&s.quiet) }

// BeforeSleep finishes a turn of the event loop: it serves the clients that were waiting, then runs its hooks.
func (s *Server) BeforeSleep() {
	if s.depth > 0 {
		return // a busy script is polling
	}
	s.clock.wakeSoon, s.stirred = false, false
	s.endPauseIfDue()
	s.serveReadyKeys()
	s.resumeClients()
	for _, hook := range s.Hooks.BeforeSleep {
		hook()
	}
	s.resumeClients()
	s.EndUnit()
}
