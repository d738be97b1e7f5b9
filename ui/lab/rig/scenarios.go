package rig

import "slices"

// Steady is the scenario in which nothing goes wrong by itself.
const Steady = "steady"

// A Scenario arranges faults and their timing. What comes of them is up to the nodes.
// It has the catalogue entries "scenario.ID" and "scenario.ID-opening".
type Scenario struct {
	Lab, Name string

	replicas int
	// before is done ahead of the warm-up, and each cue at its time.
	before, cues []Input
}

// ID is unique among all labs.
func (s Scenario) ID() string { return s.Lab + "-" + s.Name }

// Scenarios returns those of a lab. The first is [Steady].
func Scenarios(lab string) []Scenario {
	at := func(seconds float64, verb, text string) Input {
		return Input{At: int64(seconds * 1000), Verb: verb, Text: text}
	}
	with := func(n int, in Input) Input { in.N = n; return in }
	set := func(name string, value int) []Input { return []Input{with(value, at(0, "set", name))} }
	const sentinels = "sentinel-1 sentinel-2 sentinel-3"
	splitBrain := []Input{at(1, "partition", "client redis-1"), at(16, "heal", "")}

	return slices.DeleteFunc([]Scenario{
		{Replication, Steady, 2, nil, nil},
		{Replication, "first-sync", 0, nil, []Input{at(1, "add", AsReplica)}},
		{Replication, "partial", 2, nil, []Input{at(1, "cut", "redis-1 redis-3"), at(9, "mend", "redis-1 redis-3")}},
		{Replication, "overflow", 2, nil, []Input{at(1, "cut", "redis-1 redis-3"), at(8, "burst", ""), at(10, "mend", "redis-1 redis-3")}},

		{Sentinel, Steady, 2, nil, nil},
		{Sentinel, "failover", 2, []Input{with(50, at(0, "priority", "redis-3"))}, []Input{at(1, "crash", "redis-1"), at(14, "restart", "redis-1")}},
		{Sentinel, "split-vote", 2, nil, []Input{with(1300, at(1, "lag", sentinels)), at(1, "crash", "redis-1"), at(16, "heal", "")}},
		{Sentinel, "minority", 2, set("quorum", 1), []Input{at(1, "partition", "sentinel-3 redis-3"), at(15, "heal", "")}},
		{Sentinel, "split-brain", 2, nil, splitBrain},
		{Sentinel, "guarded", 2, set("min-replicas-to-write", 1), splitBrain},

		{Cluster, Steady, 0, nil, nil},
		{Cluster, "moved", 0, nil, []Input{at(1, "forget", "")}},
		{Cluster, "reshard", 0, nil, []Input{at(1, "reshard", "redis-2")}},
		{Cluster, "failover", 0, nil, []Input{at(1, "crash", "redis-2"), at(12, "restart", "redis-2")}},
		{Cluster, "gossip", 0, nil, []Input{at(1, "add", AsMaster)}},
	}, func(s Scenario) bool { return s.Lab != lab })
}

// FindScenario returns a lab's scenario by its name.
func FindScenario(lab, name string) (Scenario, bool) {
	for _, s := range Scenarios(lab) {
		if s.Name == name {
			return s, true
		}
	}
	return Scenario{}, false
}
