package rig

import (
	"strconv"
	"time"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/slot"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/clusterview"
	"github.com/redglass/redglass/visualize/netview"
)

// A slot moves in a few batches with a pause between them, which leaves time to look at it half way.
const (
	batches    = 4
	batchPause = 1500 * time.Millisecond
)

// A mover takes one slot from a master to another, with the commands that redis-cli --cluster reshard uses.
type mover struct {
	rig            *Rig
	source, target *world.Machine
	slot, targetID string
	batch          int
}

// administer runs a command on a node's own machine, without letting the world run. replied may be nil.
func administer(m *world.Machine, replied func(resp.Value), args ...string) {
	c := m.Connect(m.Addr())
	c.Send(func(reply resp.Value) {
		if c.Close(); replied != nil {
			replied(reply)
		}
	}, args...)
}

// reshard begins to move one of the writer's slots to a master.
func (r *Rig) reshard(target *world.Machine) error {
	c := clusterview.StateOf(target)
	if c == nil || c.Myself.IsReplica() || r.mover != nil {
		return ErrNoMove
	}
	for _, tag := range tags() {
		n := slot.Of([]byte(tag))
		owner := c.Owner(n)
		if owner == nil || owner == c.Myself || clusterview.StateOf(r.Find(owner.ID)) == nil {
			continue
		}
		m := &mover{rig: r, source: r.Find(owner.ID), target: target, slot: strconv.Itoa(n), targetID: c.Myself.ID}
		r.mover, m.batch = m, m.source.Node.Space.DBs[0].CountInSlot(n)/batches+1
		m.mark(target, "IMPORTING", owner.ID, func() { m.mark(m.source, "MIGRATING", m.targetID, m.pause) })
		return nil
	}
	return ErrNoMove
}

// do stops at the first error, and leaves the slot as it is.
func (m *mover) do(node *world.Machine, next func(resp.Value), args ...string) {
	administer(node, func(reply resp.Value) {
		if reply.Kind == resp.Failure {
			m.rig.mover = nil
			m.rig.Tell(netview.About(node, visualize.Removed, "rig.move-failed", visualize.Data(reply.Text)))
			return
		}
		next(reply)
	}, args...)
}

func (m *mover) mark(node *world.Machine, state, id string, next func()) {
	m.do(node, func(resp.Value) { next() }, "CLUSTER", "SETSLOT", m.slot, state, id)
}

func (m *mover) pause() {
	m.rig.World.After(batchPause, func() { m.do(m.source, m.migrate, "CLUSTER", "GETKEYSINSLOT", m.slot, strconv.Itoa(m.batch)) })
}

func (m *mover) migrate(keys resp.Value) {
	if len(keys.Items) == 0 {
		m.mark(m.target, "NODE", m.targetID, func() { m.mark(m.source, "NODE", m.targetID, func() { m.rig.mover = nil }) })
		return
	}
	command := []string{"MIGRATE", m.target.Host, strconv.Itoa(m.target.Port), "", "0", "5000", "REPLACE", "KEYS"}
	for _, key := range keys.Items {
		command = append(command, string(key.Text))
	}
	m.do(m.source, func(resp.Value) { m.pause() }, command...)
}
