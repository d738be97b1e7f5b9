// Package engine is a Redis 7.2 server as a deterministic state machine.
//
// It does no I/O and reads no clock. A host gives a [Node] connections, bytes and the time, and after each turn carries
// out what [Node.Drain] returns. A seed and a list of inputs replay a run exactly. To use a node inside a Go program with
// no network at all, see [Node.Session].
package engine

import (
	"time"

	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/eviction"
	"github.com/redglass/redglass/engine/expiry"
	"github.com/redglass/redglass/engine/pubsub"
	"github.com/redglass/redglass/engine/server"
)

// Options are what a node starts from.
type Options struct {
	// Seed keys the hash tables and every random draw. A node that strangers can reach needs a secret one.
	Seed [32]byte
	Now  time.Time
	// Settings are read as the lines of redis.conf are, over Redis's defaults.
	Settings []config.Pair
	Host     server.Host
}

// A Node is one server with everything installed.
type Node struct {
	*server.Server
	PubSub   *pubsub.Hub
	Expiry   *expiry.Cycle
	Eviction *eviction.Evictor
}

// New starts a node. It fails on a setting that is unknown or malformed.
func New(options Options) (*Node, error) {
	n := &Node{Server: server.New(options.Seed, options.Now, options.Host)}
	n.install()
	n.Config.Replace(options.Host.Settings...)
	if err := n.Config.Load(options.Settings); err != nil {
		return nil, err
	}
	return n, n.Start()
}

// Ready is the work that a turn leaves for the host.
type Ready struct {
	// Conns have output to send, have closed, or are to be dialled.
	Conns []*server.Conn
}

// Drain ends a turn. Call it after feeding connections or advancing the clock.
func (n *Node) Drain() Ready {
	n.BeforeSleep()
	return Ready{Conns: n.Release()}
}
