package sentinel

import (
	"fmt"
	"slices"
)

// A Master is one watched group: the master itself, its replicas, and the other Sentinels that watch it.
type Master struct {
	*Instance
	Name            string
	Replicas, Peers []*Instance

	Quorum, ParallelSyncs int
	// DownAfter and FailoverTimeout are in milliseconds.
	DownAfter, FailoverTimeout int64

	// ConfigEpoch is the epoch of the failover that made this node the master.
	ConfigEpoch int64
	// ObjectivelyDownSince is a Unix millisecond, or 0.
	ObjectivelyDownSince int64
	// OwnVote is this Sentinel's latest.
	OwnVote  Vote
	Failover Failover
	// NextAttempt is the Unix millisecond before which this Sentinel will not stand.
	NextAttempt int64

	sentinel       *Sentinel
	user, password string
}

func (t *Sentinel) monitor(name, host string, port, quorum int) *Master {
	m := &Master{Name: name, Quorum: quorum, ParallelSyncs: 1, DownAfter: 30_000, FailoverTimeout: 180_000, sentinel: t}
	m.Instance = m.newInstance(MasterKind, host, port)
	t.Masters, t.unsaved = append(t.Masters, m), true
	m.announce("+monitor", "quorum", quorum)
	return m
}

// IsObjectivelyDown reports whether a quorum holds the master to be down.
func (m *Master) IsObjectivelyDown() bool { return m.ObjectivelyDownSince != 0 }

// Current returns the node that clients should use, which is the chosen replica as soon as it is promoted.
func (m *Master) Current() *Instance {
	if m.Failover.Phase == Reconfiguring {
		return m.Failover.Chosen
	}
	return m.Instance
}

// Agreeing counts the Sentinels that hold the master to be down. It is 0 unless this one does.
func (m *Master) Agreeing() int {
	if !m.IsDown() {
		return 0
	}
	return 1 + count(m.Peers, func(p *Instance) bool { return p.SaysDown })
}

func count(instances []*Instance, matches func(*Instance) bool) (n int) {
	for _, in := range instances {
		if matches(in) {
			n++
		}
	}
	return n
}

func (m *Master) tick() {
	t := m.sentinel
	switch agreeing := m.Agreeing(); {
	case agreeing >= m.Quorum && !m.IsObjectivelyDown():
		m.ObjectivelyDownSince = t.now()
		m.announce("+odown", fmt.Sprintf("#quorum %d/%d", agreeing, m.Quorum))
	case agreeing < m.Quorum && m.IsObjectivelyDown():
		m.ObjectivelyDownSince = 0
		m.announce("-odown")
	}
	stands := m.IsObjectivelyDown() && m.Failover.Phase == Idle && t.now() >= m.NextAttempt
	if stands {
		m.beginFailover()
	}
	m.askPeers(stands)
	m.advanceFailover()
}

func (m *Master) discoverReplica(host string, port int) {
	if !m.isAt(host, port) && !slices.ContainsFunc(m.Replicas, func(in *Instance) bool { return in.isAt(host, port) }) {
		replica := m.newInstance(ReplicaKind, host, port)
		m.Replicas, m.sentinel.unsaved = append(m.Replicas, replica), true
		replica.announce("+slave")
	}
}

// switchTo makes another node the master. The old one is listed as its replica, and is made one when it is back.
func (m *Master) switchTo(host string, port int) {
	m.sentinel.announce("+switch-master", m.Instance, fmt.Sprintf("%s %s %d %s %d", m.Name, m.Host, m.Port, host, port))
	others := append(slices.Clone(m.Replicas), m.Instance)
	m.forgetNodes(host, port)
	for _, other := range others {
		m.discoverReplica(other.Host, other.Port)
	}
}

// forgetNodes starts afresh with a master at the given address. It keeps the epoch of this Sentinel's vote.
func (m *Master) forgetNodes(host string, port int) {
	for _, in := range append(m.Replicas, m.Instance) {
		in.disconnect()
	}
	for _, peer := range m.Peers {
		peer.SaysDown = false // that was said of the old master
	}
	m.Instance, m.Replicas = m.newInstance(MasterKind, host, port), nil
	m.ObjectivelyDownSince, m.Failover, m.NextAttempt, m.sentinel.unsaved = 0, Failover{}, 0, true
}

func (m *Master) reset() {
	m.forgetNodes(m.Host, m.Port)
	for _, peer := range m.Peers {
		peer.disconnect()
	}
	m.Peers = nil
}
