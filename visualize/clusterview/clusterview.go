// Package clusterview shows a cluster: who has which slots, a slot on its way, redirections, and a replica's election.
package clusterview

import (
	"github.com/redglass/redglass/engine/cluster"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/netview"
)

// A View suits the nodes that have cluster-enabled set.
type View struct{ ballots netview.Ballots }

// New makes the view for one world.
func New() *View { return new(View) }

// Name implements [netview.View].
func (*View) Name() string { return "cluster" }

// Suits implements [netview.View].
func (*View) Suits(m *world.Machine) bool { return m.Node.Cluster != nil }

// StateOf returns a machine's view of its cluster, or nil if it runs no node of one.
func StateOf(m *world.Machine) *cluster.State {
	if m == nil || m.Node == nil {
		return nil
	}
	return m.Node.Cluster
}

// BestInformed returns the cluster as the node that knows of the weightiest claims sees it, which is how all will. Or nil.
func BestInformed(w *world.World) (best *cluster.State) {
	var highest int64
	for _, m := range w.Machines {
		c := StateOf(m)
		if c == nil {
			continue
		}
		var weight int64
		for _, member := range c.Members {
			weight += (member.ConfigEpoch + 1) * int64(member.Slots.Len())
		}
		if best == nil || weight > highest {
			best, highest = c, weight
		}
	}
	return best
}

// Describe implements [netview.View].
func (*View) Describe(w *netview.Watcher, m *world.Machine) netview.Status {
	c, say := m.Node.Cluster, visualize.Say
	master, replica := say("net.master"), say("net.replica")
	switch standing := isStanding(w, c); {
	case standing && c.Election.Epoch != 0:
		votes := say("sentinel.votes", len(c.Election.Votes), c.Size())
		return netview.Status{Full: say("net.both", replica, votes), Brief: votes, Tone: visualize.Changed}
	case standing:
		rank := say("cluster.rank", c.Election.Rank)
		return netview.Status{Full: say("net.both", replica, rank), Brief: rank, Tone: visualize.Changed}
	case c.Myself.IsReplica():
		return netview.Status{Full: say("cluster.replica-of", w.NameOf(c.Myself.MasterID)), Brief: replica}
	case !c.Up && c.Myself.Serves():
		return netview.Status{Full: say("net.both", master, visualize.Literal("CLUSTERDOWN")), Brief: visualize.Literal("CLUSTERDOWN")}
	}
	return netview.Status{Full: say("net.both", master, say("cluster.slots", c.Myself.Slots.Len())), Brief: master}
}

func isStanding(w *netview.Watcher, c *cluster.State) bool {
	return c.Election.StartsAt != 0 && c.Obstacle() == cluster.NoObstacle && w.Since(c.Election.StartsAt) <= c.ElectionTimeout()
}

// Inspect implements [netview.View].
func (*View) Inspect(w *netview.Watcher, m *world.Machine, sheet *netview.Sheet) {
	const worrying = 1000
	c, state := m.Node.Cluster, "fail"
	if c.Up {
		state = "ok"
	}
	sheet.Fact("myid", netview.ShortID(c.Myself.ID))
	sheet.Fact("cluster_state", state)
	sheet.Fact("current_epoch", c.Epoch)
	sheet.Fact("known_nodes", len(c.Members))
	if c.Myself.Serves() {
		sheet.Fact("config_epoch", c.Myself.ConfigEpoch)
		sheet.Fact("slots", visualize.Data([]byte(c.Myself.Slots.String())))
	}
	for _, member := range c.Members {
		if member.Health != cluster.Healthy {
			sheet.Fact(w.NameOf(member.ID).String(), member.Health.String())
		} else if silence := c.Silence(member); silence > worrying && !member.Handshake {
			sheet.Timer(silence, c.Settings.NodeTimeout, "net.timer-silence", w.NameOf(member.ID))
		}
	}
	if e := c.Election; isStanding(w, c) && e.Epoch != 0 {
		sheet.Timer(w.Since(e.StartsAt), c.ElectionTimeout(), "net.timer-election")
	} else if isStanding(w, c) {
		wait := int64(cluster.ElectionDelay + cluster.MaxDesync + e.Rank*cluster.RankDelay)
		sheet.Timer(wait+w.Since(e.StartsAt), wait, "net.timer-stand")
	}
}

// Draw implements [netview.View].
func (v *View) Draw(d *netview.Diagram) {
	const height = netview.HeadingHeight + 5*netview.RowHeight
	drawSlotMaps(d)
	left, right := d.Halves(height, height)
	drawDetour(d, drawMove(d, left))
	phases := visualize.R(right.X, right.Y, right.W, 26)
	d.Phases(phases, "cluster.phase-", []string{"pfail", "fail", "wait", "vote"}, linkSuspicions(d))
	v.ballots.Draw(d, visualize.R(right.X, phases.Bottom()+12, right.W, right.H-phases.H-12))
}

// linkSuspicions draws which masters wait for which, and returns the furthest phase that any failover has reached.
func linkSuspicions(d *netview.Diagram) (phase int) {
	w := d.Watcher
	phase = -1
	for _, m := range w.World.Machines {
		c := StateOf(m)
		if c == nil || m.Power != world.On {
			continue
		}
		if isStanding(w, c) {
			phase = max(phase, 2+int(min(c.Election.Epoch, 1)))
		}
		for _, member := range c.Members {
			if !member.Serves() || !c.Myself.Serves() {
				continue
			}
			phase = max(phase, int(member.Health)-1)
			switch silence := c.Silence(member); {
			case member.Health != cluster.Healthy:
				label := [...]string{cluster.Suspected: "PFAIL", cluster.Failed: "FAIL"}[member.Health]
				d.Link(m, w.Find(member.ID), visualize.Removed, visualize.Dashed, netview.Code(label))
			case silence > c.Settings.NodeTimeout/4 && silence > 3*w.World.Delay.Milliseconds():
				d.Link(m, w.Find(member.ID), visualize.Changed, visualize.Dashed, netview.Label{Text: netview.Seconds(silence), Width: 52})
			}
		}
	}
	return phase
}
