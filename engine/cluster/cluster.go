// Package cluster shares the keyspace among several masters, and replaces one that fails with a replica of its own.
//
// Each key belongs to a slot, and each slot to one master. A node forwards nothing: it redirects the client. There is no
// coordinator. Every node pings the others on the bus, with its own claim to slots and with gossip about a few more:
//
//  1. A node that owes a reply for cluster-node-timeout is suspected (PFAIL).
//  2. One that a majority of masters suspects has failed (FAIL), which is broadcast.
//  3. Its replicas, the most up to date first, open a new epoch and ask the masters for votes. Each votes once an epoch.
//  4. Whoever has a majority takes over the slots, with that epoch as its config epoch.
//  5. Of two claims to a slot, the one with the higher config epoch wins everywhere.
//
// The rules are Redis's, but the bus is not. It has its own format, and runs over the port that clients use, where a
// peer logs in as they do.
package cluster

import (
	"errors"
	"slices"

	"github.com/redglass/redglass/engine/pubsub"
	"github.com/redglass/redglass/engine/replication"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/slot"
	"github.com/redglass/redglass/engine/trace"
)

// A State is one node's view of its cluster. Its exported fields are for reading.
type State struct {
	Myself *Member
	// Members are in the order that they became known, with Myself among them.
	Members []*Member
	// Epoch is the highest that the node has seen or opened, and VotedEpoch the last in which it voted.
	Epoch, VotedEpoch int64
	// Up is false while the node answers CLUSTERDOWN.
	Up bool
	// Moves are the slots that are on their way from or to this node, in rising order.
	Moves    []Move
	Election Election
	Settings Settings

	server      *server.Server
	hub         *pubsub.Hub
	replication *replication.State
	byID        map[string]*Member
	bans        []Ban
	manual      manualFailover
	// serveFrom is the Unix millisecond before which a master stays down, in case it has been replaced.
	serveFrom int64
	// changed tells that the members or their slots have changed in this turn, and unsaved that nodes.conf is behind.
	changed, unsaved bool
	resumed          bool

	sequence       int64
	stalled        []*link
	sent, received [kinds]int
	overflows      int
	keyRefs        []server.KeyRef
}

// Install adds the cluster's commands and settings to a server.
func Install(s *server.Server, hub *pubsub.Hub, r *replication.State) *State {
	c := &State{server: s, hub: hub, replication: r, byID: map[string]*Member{}}
	c.addSettings()
	c.addCommands()
	s.Hooks.Start = append(s.Hooks.Start, c.start)
	return c
}

func (c *State) start() error {
	const startDelay = 2000
	s := c.server
	if s.Mode != "cluster" {
		c.disableCommands()
		return nil
	}
	if c.replication.Master != nil {
		return errors.New("replicaof directive not allowed in cluster mode")
	}
	if err := c.load(); err != nil {
		return err
	}
	s.Space.IndexSlots()
	s.Route, c.hub.Relay = c.route, c.relay
	s.Hooks.Cron = append(s.Hooks.Cron, c.cron)
	s.Hooks.BeforeSleep = append(s.Hooks.BeforeSleep, c.beforeSleep)
	s.Hooks.ResetStats = append(s.Hooks.ResetStats, func() { c.sent, c.received, c.overflows = [kinds]int{}, [kinds]int{}, 0 })
	c.serveFrom = c.now() + startDelay
	c.followMaster()
	_ = c.announce()
	return c.save()
}

func (c *State) now() int64 { return c.server.Now() }

func (c *State) since(moment int64) int64 { return c.now() - moment }

func (c *State) emit(step trace.Step) {
	if c.server.Trace.On() {
		c.server.Trace.Emit(step)
	}
}

// touch notes a change to the members, slots or epochs. It is saved at the end of the turn, before anybody hears of it.
func (c *State) touch() { c.changed, c.unsaved = true, true }

// isOccupied reports whether the data is being loaded or is in a script's hands, so that the role must not change.
func (c *State) isOccupied() bool { return c.server.Loading || c.server.Refuse.Busy != nil }

func (c *State) cron() {
	if c.isOccupied() || !c.server.Every(100) {
		return
	}
	for _, m := range slices.Backward(c.Members) { // giving up on a handshake removes it
		if m != c.Myself {
			c.probe(m)
		}
	}
	if c.server.Every(1000) {
		c.pingQuietest()
		c.bans = slices.DeleteFunc(c.bans, func(b Ban) bool { return b.Until < c.now() })
		c.changed = c.changed || c.unsaved // a save that failed is tried again
	}
	c.tendManualFailover()
	if c.Myself.IsReplica() {
		c.tendElection()
		c.adoptOrphan()
	}
	c.updateUp()
}

func (c *State) beforeSleep() {
	if c.isOccupied() {
		return
	}
	if !c.resumed {
		c.resumed = true
		c.reconcileWithData()
	}
	for len(c.stalled) > 0 {
		l := c.stalled[0]
		c.stalled = c.stalled[1:]
		l.Receive(nil)
	}
	if c.manual.phase == catchingUp {
		c.tendManualFailover()
	}
	if !c.changed {
		return
	}
	c.changed = false
	c.followMaster()
	c.updateUp()
	c.redirectWaiters()
	c.dropForeignChannels()
	if err := c.save(); err != nil {
		c.server.Log("Cannot save the cluster's state: " + err.Error())
	}
}

// followMaster brings replication in line with the role, and with where the master is now.
func (c *State) followMaster() {
	master, link := c.MasterOf(c.Myself), c.replication.Master
	switch {
	case !c.Myself.IsReplica():
		c.replication.Promote()
	case master != nil && master.Host != "" && (link == nil || link.Host != master.Host || link.Port != master.Port):
		c.replication.Follow(master.Host, master.Port)
	}
}

// updateUp decides whether the node may serve keys. A master on the small side of a partition stops, which limits the
// writes that are lost when the other side replaces it.
func (c *State) updateUp() {
	const shortestRejoin, longestRejoin = 500, 5000
	inMajority := c.count(func(m *Member) bool { return m.Serves() && m.Health == Healthy }) >= c.Majority()
	if !inMajority && c.Size() > 0 {
		c.serveFrom = max(c.serveFrom, c.now()+min(max(c.Settings.NodeTimeout, shortestRejoin), longestRejoin))
	}
	covered := !c.Settings.FullCoverage || c.slotsThatAre(Healthy)+c.slotsThatAre(Suspected) == slot.Count
	up := covered && inMajority && (c.Up || c.Myself.IsReplica() || c.now() >= c.serveFrom)
	if up != c.Up {
		c.Up, c.changed = up, true
		c.emit(UpChanged{c})
	}
}
