// Package engine is a Redis 7.2 server as a deterministic state machine.
//
// It does no I/O and reads no clock. A host gives a [Node] connections, bytes and the time, and after each turn carries
// out what [Node.Drain] returns. A seed and a list of inputs replay a run exactly. To use a node inside a Go program with
// no network at all, see [Node.Session].
package engine

import (
	"slices"
	"time"

	"github.com/redglass/redglass/engine/cluster"
	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/eviction"
	"github.com/redglass/redglass/engine/expiry"
	"github.com/redglass/redglass/engine/pubsub"
	"github.com/redglass/redglass/engine/replication"
	"github.com/redglass/redglass/engine/scripting"
	"github.com/redglass/redglass/engine/sentinel"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist"
	"github.com/redglass/redglass/persist/disk"
)

// Options are what a node starts from.
type Options struct {
	// Seed keys the hash tables and every random draw. A node that strangers can reach needs a secret one.
	Seed [32]byte
	// Now is the Unix epoch if left out.
	Now time.Time
	// Settings are read as the lines of redis.conf are, over Redis's defaults.
	Settings []config.Pair
	Host     server.Host

	// Disk, if set, holds the node's files, and Drain applies each batch to it at once. Without it or HostKeepsFiles,
	// the files are on a simulated disk of the node's own, and there are no save points by default.
	Disk disk.Disk
	// HostKeepsFiles makes Drain hand the batches to the host. The node is then still loading when New returns.
	HostKeepsFiles bool
}

// A Node is one server with everything installed.
type Node struct {
	*server.Server
	PubSub      *pubsub.Hub
	Expiry      *expiry.Cycle
	Eviction    *eviction.Evictor
	Store       *persist.Store
	Scripting   *scripting.Engine
	Replication *replication.State
	// Sentinel is nil unless the settings have a "sentinel" line, which is what --sentinel adds.
	Sentinel *sentinel.Sentinel
	// Cluster is nil unless cluster-enabled is set.
	Cluster *cluster.State

	disk disk.Disk
}

// New starts a node. It fails on a setting that is unknown or malformed, and on files that cannot be loaded.
func New(options Options) (*Node, error) {
	if options.Now.IsZero() {
		options.Now = time.UnixMilli(0)
	}
	n := &Node{Server: server.New(options.Seed, options.Now, options.Host), disk: options.Disk}
	n.install()
	if slices.ContainsFunc(options.Settings, func(p config.Pair) bool { return p.Name == "sentinel" }) {
		n.Sentinel, n.Store.Settings.SavePoints = sentinel.Install(n.Server, n.PubSub), nil
	}
	n.Store.Scratch = n.scratch
	if n.disk == nil && !options.HostKeepsFiles {
		n.disk, n.Store.Settings.SavePoints = new(disk.Simulated), nil
	}
	n.Config.Replace(options.Host.Settings...)
	if err := n.Config.Load(options.Settings); err != nil {
		return nil, err
	}
	if n.Mode != "cluster" {
		n.Cluster = nil
	}
	if err := n.Start(); err != nil || n.disk == nil {
		return n, err
	}
	n.applyBatches()
	return n, n.Store.LoadErr()
}

// scratch returns the store of an empty node that has this one's time, limits and number of databases.
func (n *Node) scratch() (*persist.Store, error) {
	options := Options{Now: time.UnixMicro(n.NowMicros()), Host: server.Host{MaxValueBytes: n.Host.MaxValueBytes}}
	options.Settings = []config.Pair{{Name: "databases", Value: n.Config.Lookup("databases").Get()}}
	copy(options.Seed[:], n.RandomID())
	other, err := New(options)
	if err != nil {
		return nil, err
	}
	other.Env.Limits = n.Env.Limits
	return other.Store, nil
}

// Ready is the work that a turn leaves for the host. It is good until the next Drain.
type Ready struct {
	// Conns have output to send, have closed, or are to be dialled.
	Conns []*server.Conn
	// Batches are for a host that keeps the files. It reports each to [Node.Stored], and then calls Drain again.
	Batches []*disk.Batch
	// Exit tells that SHUTDOWN has stored everything.
	Exit bool
}

// Drain ends a turn. Call it after feeding connections, advancing the clock or reporting a batch.
func (n *Node) Drain() (ready Ready) {
	if n.disk != nil {
		n.applyBatches()
	} else {
		n.BeforeSleep()
		ready.Batches = n.Store.Batches()
	}
	ready.Conns, ready.Exit = n.Store.Release(), n.Store.Stopped()
	return ready
}

// Disk returns where the node keeps its files, or nil if its host does.
func (n *Node) Disk() disk.Disk { return n.disk }

// Stored reports that a batch was carried out, or the error that stopped it.
func (n *Node) Stored(batch *disk.Batch, err error) { n.Store.Stored(batch, err) }

// applyBatches goes on for as long as anything waits for the disk, so a background save gets one step a turn.
func (n *Node) applyBatches() {
	for again := true; again; {
		again = false
		n.BeforeSleep()
		for batches := n.Store.Batches(); len(batches) > 0; batches = n.Store.Batches() {
			for _, batch := range batches {
				n.Stored(batch, batch.Apply(n.disk))
				again = again || !batch.Background || n.Store.Loading()
			}
		}
	}
}
