package sentinel

import "slices"

// A Phase is how far this Sentinel's own attempt at a failover has got.
type Phase uint8

// The phases.
const (
	Idle Phase = iota
	Electing
	Choosing
	Promoting
	AwaitingPromotion
	Reconfiguring
)

func (p Phase) String() string {
	return [...]string{"none", "wait_start", "select_slave", "send_slaveof_noone", "wait_promotion", "reconf_slaves"}[p]
}

// A Failover is one attempt.
type Failover struct {
	Phase Phase
	// PhaseSince is a Unix millisecond.
	PhaseSince int64
	Epoch      int64
	Chosen     *Instance
	// Forced is by SENTINEL FAILOVER, which needs no votes.
	Forced bool
}

// Reconfig is how far a replica is in following the promoted one.
type Reconfig uint8

// The steps of that.
const (
	NotTold Reconfig = iota
	Told
	Syncing
	Following
)

func (m *Master) beginFailover() {
	t := m.sentinel
	t.adoptEpoch(t.Epoch + 1)
	m.Failover = Failover{Phase: Electing, PhaseSince: t.now(), Epoch: t.Epoch}
	m.holdBack()
	m.announce("+try-failover")
	m.vote(t.ID, t.Epoch)
}

func (m *Master) enter(phase Phase, about *Instance, event string) {
	m.Failover.Phase, m.Failover.PhaseSince = phase, m.sentinel.now()
	about.announce(event)
}

func (m *Master) abort(reason string) {
	m.announce("-failover-abort-" + reason)
	m.Failover = Failover{}
	for _, in := range m.Replicas {
		in.Reconfig = NotTold
	}
}

func (m *Master) advanceFailover() {
	t, f := m.sentinel, &m.Failover
	switch elapsed := t.since(f.PhaseSince); {
	case f.Phase == Electing && (f.Forced || m.Votes(t.ID, f.Epoch) >= m.VotesNeeded()):
		m.announce("+elected-leader")
		m.enter(Choosing, m.Instance, "+failover-state-select-slave")
	case f.Phase == Electing && elapsed > min(ElectionTimeout, m.FailoverTimeout):
		m.abort("not-elected")
	case f.Phase == Choosing:
		m.choose()
	case f.Phase == Promoting && f.Chosen.IsConnected():
		f.Chosen.follow(nil)
		m.enter(AwaitingPromotion, f.Chosen, "+failover-state-wait-promotion")
	case f.Phase == Reconfiguring:
		m.reconfigure(elapsed > m.FailoverTimeout)
	case f.Phase != Idle && elapsed > m.FailoverTimeout:
		m.abort("slave-timeout")
	}
}

func (m *Master) choose() {
	ranking := m.Ranking()
	if len(ranking) == 0 {
		m.abort("no-good-slave")
		return
	}
	m.Failover.Chosen = ranking[0]
	ranking[0].announce("+selected-slave")
	m.enter(Promoting, ranking[0], "+failover-state-send-slaveof-noone")
}

// followReconfiguration moves the failover on by what a replica has just reported.
func (m *Master) followReconfiguration(in *Instance) {
	f, report := &m.Failover, &in.Report
	if f.Phase == AwaitingPromotion && in == f.Chosen && report.Role == MasterKind {
		m.promoted()
	}
	if in.Reconfig == Told && report.Role == ReplicaKind && f.Chosen.isAt(report.MasterHost, report.MasterPort) {
		in.Reconfig = Syncing
		in.announce("+slave-reconf-inprog")
	}
	if in.Reconfig == Syncing && report.LinkUp {
		in.Reconfig = Following
		in.announce("+slave-reconf-done")
	}
}

// promoted is the point of no return: from here on, this Sentinel's hellos name the new master with the new epoch.
func (m *Master) promoted() {
	m.ConfigEpoch, m.sentinel.unsaved = m.Failover.Epoch, true
	m.Failover.Chosen.announce("+promoted-slave")
	m.enter(Reconfiguring, m.Instance, "+failover-state-reconf-slaves")
	for _, in := range slices.Concat(m.Replicas, m.Peers) {
		in.greetedAt = 0
	}
}

// reconfigure sends the other replicas to the new master, parallel-syncs at a time, or all at once when time is up.
func (m *Master) reconfigure(timeIsUp bool) {
	const patience = 10_000
	t, chosen := m.sentinel, m.Failover.Chosen
	busy := count(m.Replicas, func(in *Instance) bool { return in.Reconfig == Told || in.Reconfig == Syncing })
	for _, in := range m.Replicas {
		if in.Reconfig == Told && t.since(in.reconfiguredAt) > patience {
			in.Reconfig = Following // correctRole will see to it later
			in.announce("-slave-reconf-sent-timeout")
		}
		if in != chosen && in.Reconfig == NotTold && in.IsConnected() && !in.IsDown() && (busy < m.ParallelSyncs || timeIsUp) {
			in.follow(chosen)
			in.Reconfig, in.reconfiguredAt = Told, t.now()
			in.announce("+slave-reconf-sent")
			busy++
		}
	}
	if timeIsUp {
		m.announce("+failover-end-for-timeout")
	} else if count(m.Replicas, func(in *Instance) bool { return in != chosen && in.Reconfig != Following && !in.IsDown() }) > 0 {
		return
	}
	m.announce("+failover-end")
	m.switchTo(chosen.Host, chosen.Port)
}
