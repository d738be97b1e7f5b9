package failover

import (
	"fmt"
	"time"

	"github.com/redglass/redglass/engine/replication"
	"github.com/redglass/redglass/engine/sentinel"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/engine/world"
)

// sentinels is a master and its replicas under three to five Sentinels.
type sentinels struct {
	*run
	watchers []*world.Machine
	needed   int
	// chosen are the hosts that an elected leader has picked for promotion.
	chosen map[string]bool
}

func (r *sentinels) setUp() {
	r.stores, r.chosen = r.addMachines("store", 2+r.Rand.IntN(2)), map[string]bool{}
	master, settings := r.stores[0], r.storeSettings()
	r.must(master.Boot(settings))
	for _, m := range r.stores[1:] {
		r.must(m.Boot(settings + "replicaof " + master.Host + " 6379"))
	}
	r.Run(500 * time.Millisecond)
	r.watchers = r.addMachines("sentinel", pick(r.run, 3, 3, 3, 3, 4, 5))
	quorum := 1 + r.Rand.IntN(3)
	r.needed = max(quorum, len(r.watchers)/2+1)
	settings = fmt.Sprintf("sentinel monitor m %s 6379 %d\nsentinel down-after-milliseconds m %d\nsentinel failover-timeout m %d",
		master.Host, quorum, pick(r.run, 1000, 2000), pick(r.run, 1500, 4000))
	for _, m := range r.watchers {
		r.must(m.Boot(settings))
	}
}

func (r *sentinels) observe(m *world.Machine, step trace.Step) {
	switch step := step.(type) {
	case sentinel.Event:
		id, group := step.Sentinel.ID, step.Sentinel.Master("m")
		switch step.Name {
		case "+vote-for-leader":
			r.voted(id, group.OwnVote.Leader, group.OwnVote.Epoch)
		case "+elected-leader":
			r.elected(id, group.Failover.Epoch, r.needed)
		case "+selected-slave":
			r.chosen[step.About.Host] = r.leaders[group.Failover.Epoch] == id
		}
	case replication.RoleChanged:
		if step.State.Master == nil && !r.chosen[m.Host] {
			r.violate("no majority: %s was promoted, but not by a leader", m.Name)
		}
	}
}

func (r *sentinels) administer() {
	r.send(pick(r.run, r.stores...), "CONFIG", "SET", "replica-priority", pick(r.run, "1", "100"))
}

func (r *sentinels) disorder() string {
	named := r.watchers[0].Node.Sentinel.Master("m").Host
	for _, m := range r.watchers {
		switch group := m.Node.Sentinel.Master("m"); {
		case len(group.Peers) != len(r.watchers)-1 || len(group.Replicas) != len(r.stores)-1:
			return m.Name + " does not know every node"
		case group.Host != named:
			return "the Sentinels name different masters"
		case group.IsDown() || group.Failover.Phase != sentinel.Idle:
			return m.Name + " is still at work"
		}
	}
	return r.oneMaster(r.Find(named))
}
