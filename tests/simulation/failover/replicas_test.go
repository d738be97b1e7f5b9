package failover

import (
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/engine/world"
)

// replicas is plain replication. An operator promotes and rechains nodes by hand, and in the end names one master.
type replicas struct {
	*run
	master *world.Machine
}

func (r *replicas) setUp() {
	r.stores = r.addMachines("store", 2+r.Rand.IntN(3))
	r.master = r.stores[0]
	settings := r.storeSettings()
	r.must(r.master.Boot(settings))
	for i, m := range r.stores[1:] {
		r.must(m.Boot(settings + "replicaof " + pick(r.run, r.stores[:i+1]...).Host + " 6379"))
	}
}

func (r *replicas) observe(*world.Machine, trace.Step) {}

func (r *replicas) administer() {
	m, other := pick(r.run, r.stores...), pick(r.run, r.stores...)
	switch r.Rand.IntN(3) {
	case 0:
		r.send(m, "FAILOVER", "TIMEOUT", "1000")
	case 1:
		r.master = m
		r.send(m, "REPLICAOF", "NO", "ONE")
	default:
		r.send(m, "REPLICAOF", other.Host, "6379")
	}
	r.send(m, "CONFIG", "REWRITE")
}

// disorder leaves alone each replica whose chain leads to the master.
func (r *replicas) disorder() string {
	for _, m := range r.stores {
		if m == r.master && m.Node.IsReplica {
			m.Do("REPLICAOF", "NO", "ONE")
		} else if !r.leadsToMaster(m) {
			m.Do("REPLICAOF", r.master.Host, "6379")
		}
	}
	return r.oneMaster(r.master)
}

func (r *replicas) leadsToMaster(m *world.Machine) bool {
	for range r.stores {
		if m != r.master && m.Node.IsReplica {
			m = r.Find(m.Node.Replication.Master.Host)
		}
	}
	return m == r.master
}
