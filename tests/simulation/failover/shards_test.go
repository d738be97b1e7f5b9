package failover

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/redglass/redglass/engine/cluster"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/slot"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/engine/world/topology"
)

// shards is a cluster of three or four masters and their replicas. An operator moves slots and fails shards over.
type shards struct {
	*run
	masters int
	moving  bool
}

func (r *shards) setUp() {
	r.masters = pick(r.run, 3, 3, 3, 4)
	r.stores = r.addMachines("node", 2*r.masters+r.Rand.IntN(3))
	timeout := fmt.Sprint("cluster-node-timeout ", pick(r.run, 1000, 2000))
	r.must(topology.Cluster(r.World, r.stores, r.masters, r.storeSettings()+timeout))
}

func (r *shards) observe(m *world.Machine, step trace.Step) {
	switch step := step.(type) {
	case cluster.Voted:
		r.note("%s: verdict %d on %.8s in epoch %d", m.Name, step.Verdict, step.Candidate.ID, step.Epoch)
		if step.Verdict == cluster.Granted {
			r.voted(step.State.Myself.ID, step.Candidate.ID, step.Epoch)
		}
	case cluster.Promoted:
		r.elected(step.State.Myself.ID, step.Election.Epoch, r.masters/2+1)
	}
}

func (r *shards) administer() {
	m := pick(r.run, r.stores...)
	switch {
	case m.Node == nil:
	case m.Node.IsReplica:
		r.send(m, pick(r.run, []string{"CLUSTER", "FAILOVER"}, []string{"CLUSTER", "FAILOVER", "FORCE"})...)
	case !r.moving:
		r.moveSlot(slot.Of([]byte(r.key())), m)
	}
}

// moveSlot takes the steps of redis-cli --cluster reshard, and like it gives up at the first error.
func (r *shards) moveSlot(n int, target *world.Machine) {
	owner := target.Node.Cluster.Owner(n)
	if owner == nil {
		return
	}
	source, number, targetID := r.Find(owner.Host), strconv.Itoa(n), target.Node.Cluster.Myself.ID
	r.note("slot %d: from %s to %s", n, source.Name, target.Name)
	step := func(m *world.Machine, next func(resp.Value), args ...string) {
		r.ask(m, func(reply resp.Value) {
			if r.moving = reply.Err() == nil && r.storming && next != nil; r.moving {
				next(reply)
			}
		}, args...)
	}
	var drain func(resp.Value)
	finish := func(resp.Value) { step(source, nil, "CLUSTER", "SETSLOT", number, "NODE", targetID) }
	migrate := func(keys resp.Value) {
		if len(keys.Items) == 0 {
			step(target, finish, "CLUSTER", "SETSLOT", number, "NODE", targetID)
		} else {
			step(source, drain, "MIGRATE", target.Host, "6379", string(keys.Items[0].Text), "0", "1000", "REPLACE")
		}
	}
	drain = func(resp.Value) { step(source, migrate, "CLUSTER", "GETKEYSINSLOT", number, "1") }
	r.moving = true
	step(target, func(resp.Value) { step(source, drain, "CLUSTER", "SETSLOT", number, "MIGRATING", targetID) },
		"CLUSTER", "SETSLOT", number, "IMPORTING", owner.ID)
}

func (r *shards) disorder() string {
	var owned slot.Set
	shards := map[string]bool{}
	for _, m := range r.stores {
		view := m.Node.Cluster
		if disorder := r.checkView(m, view); disorder != "" {
			return disorder
		}
		me := view.Myself
		if me.IsReplica() {
			continue
		}
		if shards[me.Shard] {
			return m.Name + " is the second master of its shard"
		}
		if twice := owned.Intersect(me.Slots); len(twice) > 0 {
			return "slots " + twice.String() + " are owned twice"
		}
		owned, shards[me.Shard] = owned.Union(me.Slots), true
	}
	if owned.Len() != slot.Count {
		return "only slots " + owned.String() + " are owned"
	}
	for _, m := range r.stores {
		if master := m.Node.Cluster.MasterOf(m.Node.Cluster.Myself); master != nil {
			if lag := r.lag(m, r.Find(master.Host)); lag != "" {
				return lag
			}
		}
	}
	return ""
}

// checkView compares what one node thinks of each other with what that one thinks of itself.
func (r *shards) checkView(m *world.Machine, view *cluster.State) string {
	if master := view.MasterOf(view.Myself); master != nil && master.IsReplica() {
		return m.Name + " follows a replica"
	}
	for _, other := range r.stores {
		truth := other.Node.Cluster.Myself
		seen := view.Member(truth.ID)
		if seen == nil || seen.Health != cluster.Healthy || seen.MasterID != truth.MasterID || !slices.Equal(seen.Slots, truth.Slots) {
			return m.Name + " is wrong about " + other.Name
		}
	}
	if !view.Up {
		return m.Name + " is down"
	}
	return ""
}
