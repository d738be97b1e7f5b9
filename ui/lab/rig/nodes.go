package rig

import (
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/redglass/redglass/engine/cluster"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/engine/world/topology"
	"github.com/redglass/redglass/visualize/clusterview"
	"github.com/redglass/redglass/visualize/sentinelview"
)

// GroupName is what the Sentinels call the master that they watch.
const GroupName = "mymaster"

// The timeouts are shorter than Redis's own, so that nobody has to wait for them, and the backlog is the smallest it allows.
const (
	nodeConf = "enable-debug-command yes\nrepl-backlog-size 16kb\nrepl-diskless-sync-delay 1\n" +
		"repl-timeout 5\nrepl-ping-replica-period 1\nmin-replicas-max-lag 2\n"
	clusterConf  = nodeConf + "cluster-enabled yes\ncluster-node-timeout 4000\n"
	sentinelConf = "sentinel failover-timeout " + GroupName + " 6000\n"
	downAfter    = 4000
)

// The kinds of node that can be added.
const (
	AsMaster   = "master"
	AsReplica  = "replica"
	AsSentinel = "sentinel"
)

// Kinds returns those that a lab can have more of.
func Kinds(lab string) []string {
	switch lab {
	case Sentinel:
		return []string{AsReplica, AsSentinel}
	case Cluster:
		return []string{AsMaster, AsReplica}
	}
	return []string{AsReplica}
}

// Nodes returns every machine but the client's.
func (r *Rig) Nodes() []*world.Machine {
	return slices.DeleteFunc(slices.Clone(r.World.Machines), func(m *world.Machine) bool { return m.Port == 0 })
}

// Master returns the node that holds the truth now: in a cluster, for the writer's first slot. It may be off, and is nil
// if nobody names one.
func (r *Rig) Master() *world.Machine {
	if r.Scenario.Lab == Cluster {
		return r.Writer.holders(0)[0]
	}
	if g := sentinelview.BestInformed(r.World); g != nil {
		return r.World.Find(g.Current().Host)
	}
	m := r.World.Find("redis-1")
	if r.Writer != nil {
		m = r.Writer.Target
	}
	if m != nil && m.Node != nil && m.Node.Replication.Master != nil {
		return r.World.Find(m.Node.Replication.Master.Host)
	}
	return m
}

func (r *Rig) newMachine() *world.Machine {
	r.nodes++
	return r.World.AddMachine("redis-" + strconv.Itoa(r.nodes))
}

func (r *Rig) build() error {
	if r.Scenario.Lab == Cluster {
		machines := make([]*world.Machine, 2*shards)
		for i := range machines {
			machines[i] = r.newMachine()
		}
		return topology.Cluster(r.World, machines, shards, clusterConf)
	}
	err := r.newMachine().Boot(nodeConf)
	for range r.Scenario.replicas {
		err = errors.Join(err, r.add(AsReplica))
	}
	if r.Scenario.Lab == Sentinel {
		r.World.Run(warmUp / 4) // or the Sentinels would hear of the replicas only at their second INFO
		for range 3 {
			err = errors.Join(err, r.add(AsSentinel))
		}
	}
	return err
}

func (r *Rig) add(kind string) error {
	switch master := r.Master(); {
	case !slices.Contains(Kinds(r.Scenario.Lab), kind):
		return ErrInput
	case len(r.Nodes()) >= MaxNodes:
		return ErrCrowded
	case r.Scenario.Lab == Cluster:
		return r.join(kind == AsReplica)
	case master == nil:
		return ErrNoMaster
	case kind == AsReplica:
		return r.boot(r.newMachine(), nodeConf+"replicaof "+master.Host+" "+strconv.Itoa(master.Port))
	default:
		r.sentinels++
		m := r.World.AddMachine("sentinel-" + strconv.Itoa(r.sentinels))
		return r.boot(m, sentinelConf+"sentinel down-after-milliseconds "+GroupName+" "+strconv.Itoa(downAfter+stagger(m))+
			"\nsentinel monitor "+GroupName+" "+master.Host+" "+strconv.Itoa(master.Port)+" 2")
	}
}

func (r *Rig) boot(m *world.Machine, conf string) error {
	err := m.Boot(conf)
	for _, in := range r.settings {
		setting, _ := findSetting(r.Scenario.Lab, in.Text)
		setting.set(m, in.N)
	}
	return err
}

// join introduces a new node to one that is running, and leaves the rest to gossip.
func (r *Rig) join(asReplica bool) error {
	known := clusterview.BestInformed(r.World)
	if known == nil {
		return ErrNoMaster
	}
	m, friend := r.newMachine(), r.Find(known.Myself.ID)
	if err := r.boot(m, clusterConf); err != nil {
		return err
	}
	m.Do("CLUSTER", "MEET", friend.Host, strconv.Itoa(friend.Port))
	masters := slices.DeleteFunc(slices.Clone(known.Members), func(member *cluster.Member) bool {
		return !member.Serves() || member.Health != cluster.Healthy
	})
	if asReplica && len(masters) > 0 {
		r.replicateOnceKnown(m, masters[r.nodes%len(masters)].ID) // each has its turn
	}
	return nil
}

func (r *Rig) replicateOnceKnown(m *world.Machine, masterID string) {
	switch c := clusterview.StateOf(m); {
	case c == nil:
	case c.Member(masterID) == nil:
		r.World.After(time.Second, func() { r.replicateOnceKnown(m, masterID) })
	default:
		administer(m, nil, "CLUSTER", "REPLICATE", masterID)
	}
}

// remove has a cluster forget a node that has no slots, as redis-cli --cluster del-node does. Sentinels forget nobody.
func (r *Rig) remove(m *world.Machine) error {
	if len(r.Nodes()) == 1 {
		return ErrLastNode
	}
	r.World.Remove(m)
	for _, other := range r.Nodes() {
		if c := clusterview.StateOf(other); c != nil {
			if i := slices.IndexFunc(c.Members, func(member *cluster.Member) bool { return member.Host == m.Host && !member.Serves() }); i >= 0 {
				other.Do("CLUSTER", "FORGET", c.Members[i].ID)
			}
		}
	}
	return nil
}
