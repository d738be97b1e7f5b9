package drill

import (
	"slices"
	"strconv"

	"github.com/redglass/redglass/engine/sentinel"
	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/text"
)

// election asks about one of the two choices in a failover: the Sentinel that leads it, or the replica that it promotes.
func election(b *builder) bool {
	b.setUp("! start m repl-diskless-sync-delay 0")
	return pick(b, leadingSentinel, promotedReplica)(b)
}

func names(prefix string, n int) (all []string) {
	for i := range n {
		all = append(all, prefix+strconv.Itoa(i+1))
	}
	return all
}

// startSentinels starts one for each timeout, and waits until they know one another.
func (b *builder) startSentinels(quorum int, downAfterSeconds []int) []string {
	all := names("s", len(downAfterSeconds))
	for i, name := range all {
		b.setUp("! start %s sentinel monitor shop $m 6379 %d; sentinel down-after-milliseconds shop %d", name, quorum, 1000*downAfterSeconds[i])
	}
	for _, name := range all {
		b.setUp("%s> within 10s SENTINEL MASTER shop | num-other-sentinels => %d", name, len(all)-1)
	}
	b.give("drill.sentinels", len(all), quorum)
	return all
}

// crashSome crashes up to most of the nodes, and returns the others.
func (b *builder) crashSome(nodes []string, most int) (alive []string) {
	var down []string
	doomed := b.Perm(len(nodes))[:b.IntN(most+1)]
	for i, node := range nodes {
		if slices.Contains(doomed, i) {
			b.setUp("! crash %s", node)
			down = append(down, node)
		} else {
			alive = append(alive, node)
		}
	}
	if down != nil {
		b.give("drill.down", list(down))
	}
	return alive
}

// leadingSentinel gives each Sentinel its own timeout, so that who stands first is not left to chance.
func leadingSentinel(b *builder) bool {
	b.setUp("! start r replicaof $m 6379\nr> within 5s INFO replication | master_link_status => up")
	timeouts := b.Perm(pick(b, 3, 4, 5))
	for i := range timeouts {
		timeouts[i] = 2 + 3*timeouts[i]
	}
	all := b.startSentinels(1, timeouts)
	for i, name := range all {
		b.give("drill.timeout", name, timeouts[i])
	}
	alive := b.crashSome(all, len(all)/2+1)
	var leaders []string
	for _, name := range alive {
		b.setUp("L@%s> SUBSCRIBE +elected-leader", name)
		watch(b, name, func(e sentinel.Event) {
			if e.Name == "+elected-leader" {
				leaders = append(leaders, name)
			}
		})
	}
	b.setUp("%s> ! show sentinel", alive[0])
	b.act("! crash m\n* ! wait 16s")
	for _, name := range alive {
		heard := experiment.Nothing
		if slices.Contains(leaders, name) {
			heard = "[message, +elected-leader, *"
		}
		b.act("L@%s> ... => %s", name, heard)
	}
	b.offer(all, append(leaders, "")[0], "drill.no-leader")
	b.Question, b.Why = text.Say("drill.leader-question"), text.Say("drill.why-leader", len(alive), len(all))
	return len(leaders) <= 1
}

// promotedReplica cuts the replicas off one after another, so that no two have the same offset.
func promotedReplica(b *builder) bool {
	replicas := names("r", 3)
	priorities := make([]int, len(replicas))
	for i, name := range replicas {
		priorities[i] = pick(b, 0, 10, 100, 100, 100)
		b.setUp("! start %s replicaof $m 6379; replica-priority %d", name, priorities[i])
		b.setUp("%s> within 5s INFO replication | master_link_status => up", name)
	}
	sentinels := b.startSentinels(pick(b, 1, 2, 2, 3), []int{1, 1, 1})
	for _, i := range b.Perm(len(replicas)) {
		b.setUp("%dx INCR orders\n! wait 50ms\n! cut m %s", 1+b.IntN(9), replicas[i])
	}
	for i, name := range replicas {
		b.give("drill.replica", name, priorities[i], string(b.setUp("%s> INFO replication | slave_repl_offset", name).Text))
	}
	alive := slices.DeleteFunc(b.crashSome(slices.Concat(replicas, sentinels), 2), func(name string) bool { return name[0] != 'r' })
	b.setUp("! wait 3s\n! show keyspace") // the Sentinel view would name the next in line
	b.act("! show sentinel\n! crash m\n* ! wait 8s")
	promoted := ""
	for _, name := range alive {
		if string(b.act("%s> ROLE | 1", name).Text) == "master" {
			promoted = name
		}
	}
	b.offer(replicas, promoted, "drill.no-promotion")
	b.Question, b.Why = text.Say("drill.replica-question"), text.Say("drill.why-replica")
	return !b.votesSplit(sentinels)
}

// votesSplit reports whether several Sentinels stood at once, which leaves the outcome to chance.
func (b *builder) votesSplit(sentinels []string) bool {
	var leaders []string
	for _, name := range sentinels {
		if m := b.sim.Node(name); m.Node != nil {
			leaders = append(leaders, m.Node.Sentinel.Master("shop").OwnVote.Leader)
		}
	}
	return len(slices.Compact(leaders)) > 1
}
