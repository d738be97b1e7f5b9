// Package sentinelview shows Sentinels at work: who holds the master to be down, the election, and the choice of a replica.
package sentinelview

import (
	"github.com/redglass/redglass/engine/sentinel"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/netview"
)

// worrying is how many milliseconds a master must have been silent for that to be drawn.
const worrying = 1200

// A View follows the first master that each Sentinel watches.
type View struct {
	ballots netview.Ballots
	// choice is how the replicas stood when a leader last chose among them, until the next failure.
	choice []contender
}

// New makes the view for one world.
func New() *View { return new(View) }

// Name implements [netview.View].
func (*View) Name() string { return "sentinel" }

// Suits implements [netview.View].
func (*View) Suits(m *world.Machine) bool { return m.Node.Sentinel != nil }

// Group returns what a machine's Sentinel knows, or nil if it runs none that watches anything.
func Group(m *world.Machine) *sentinel.Master {
	if m.Node == nil || m.Node.Sentinel == nil || len(m.Node.Sentinel.Masters) == 0 {
		return nil
	}
	return m.Node.Sentinel.Masters[0]
}

// BestInformed returns the group as the Sentinel with the highest config epoch knows it, which is how all will. Or nil.
func BestInformed(w *world.World) (best *sentinel.Master) {
	for _, m := range w.Machines {
		if g := Group(m); g != nil && (best == nil || g.ConfigEpoch > best.ConfigEpoch) {
			best = g
		}
	}
	return best
}

// Describe implements [netview.View].
func (*View) Describe(w *netview.Watcher, m *world.Machine) netview.Status {
	g, t := Group(m), m.Node.Sentinel
	say := visualize.Say
	switch {
	case g == nil:
		return netview.Status{}
	case t.TiltSince != 0:
		return netview.Briefly(visualize.Changed, visualize.Literal("TILT"))
	case g.Failover.Phase == sentinel.Electing:
		votes := say("sentinel.votes", g.Votes(t.ID, g.Failover.Epoch), len(g.Peers)+1)
		return netview.Status{Full: say("net.both", suspicion(g), votes), Brief: votes, Tone: visualize.Changed}
	case g.Failover.Phase != sentinel.Idle:
		leader := say("sentinel.leader")
		return netview.Status{Full: say("net.both", leader, say("net.epoch", g.Failover.Epoch)), Brief: leader, Tone: visualize.Added}
	case g.IsDown() && g.OwnVote.Epoch > g.ConfigEpoch && g.OwnVote.Leader != t.ID && g.OwnVote.Leader != "":
		return netview.Status{Full: say("sentinel.voted-for", w.NameOf(g.OwnVote.Leader)), Brief: say("sentinel.has-voted")}
	case g.IsDown():
		return netview.Status{Full: say("net.both", suspicion(g), say("sentinel.agreeing", g.Agreeing(), len(g.Peers)+1)), Brief: suspicion(g)}
	}
	master := w.NameOf(g.Host)
	return netview.Status{Full: say("sentinel.watches", master), Brief: say("net.follows", master)}
}

func suspicion(g *sentinel.Master) visualize.Phrase {
	if g.IsObjectivelyDown() {
		return visualize.Literal("odown")
	}
	return visualize.Literal("sdown")
}

// Inspect implements [netview.View].
func (*View) Inspect(w *netview.Watcher, m *world.Machine, sheet *netview.Sheet) {
	g, t := Group(m), m.Node.Sentinel
	sheet.Fact("myid", netview.ShortID(t.ID))
	sheet.Fact("current-epoch", t.Epoch)
	if g == nil {
		return
	}
	sheet.Fact("master", w.NameOf(g.Host))
	sheet.Fact("config-epoch", g.ConfigEpoch)
	sheet.Fact("quorum", g.Quorum)
	sheet.Fact("num-other-sentinels", len(g.Peers))
	sheet.Fact("num-slaves", len(g.Replicas))
	sheet.Fact("failover-state", g.Failover.Phase.String())
	if g.OwnVote.Leader != "" {
		sheet.Fact("voted-leader", w.NameOf(g.OwnVote.Leader), " @", g.OwnVote.Epoch)
	}
	sheet.Timer(g.Silence(), g.DownAfter, "net.timer-silence", w.NameOf(g.Host))
	switch elapsed := w.Since(g.Failover.PhaseSince); {
	case g.Failover.Phase == sentinel.Electing:
		sheet.Timer(elapsed, min(sentinel.ElectionTimeout, g.FailoverTimeout), "net.timer-election")
	case g.Failover.Phase != sentinel.Idle:
		sheet.Timer(elapsed, g.FailoverTimeout, "sentinel.timer-phase")
	case w.Since(g.NextAttempt) < 0:
		wait := 2*g.FailoverTimeout + sentinel.MaxDesync
		sheet.Timer(wait+w.Since(g.NextAttempt), wait, "net.timer-stand")
	}
	if t.TiltSince != 0 {
		sheet.Timer(w.Since(t.TiltSince), sentinel.TiltPeriod, "sentinel.timer-tilt")
	}
}

// Draw implements [netview.View].
func (v *View) Draw(d *netview.Diagram) {
	const height = netview.HeadingHeight + 4*netview.RowHeight
	w := d.Watcher
	phases, furthest, best := []string{"sdown", "odown", "elect", "choose", "promote", "announce"}, -1, BestInformed(w.World)
	// The Sentinels' timers run nearly alike, so one label speaks for all: that of the one in the caption, if any.
	speaker := d.Actor()
	if speaker != nil && Group(speaker) == nil {
		speaker = nil
	}
	for _, m := range w.World.Machines {
		g := Group(m)
		if g == nil || m.Power != world.On {
			continue
		}
		if g.ConfigEpoch == best.ConfigEpoch {
			furthest = max(furthest, phaseOf(g))
		}
		if silence := g.Silence(); silence >= worrying && g.Failover.Phase <= sentinel.Electing {
			tone := visualize.Changed
			if g.IsDown() {
				tone = visualize.Removed
			}
			var label netview.Label
			if speaker == nil || speaker == m {
				speaker, label = m, silenceLabel(d, silence)
			}
			d.Link(m, w.Find(g.Host), tone, visualize.Dashed, label)
		}
	}
	if furthest < 0 && v.choice != nil {
		furthest = len(phases)
	}
	if row := d.Row(4, 26); d.Narrow() {
		d.Phases(row, "sentinel.phase-", phases[:3], furthest)
		d.Phases(d.Row(6, 26), "sentinel.phase-", phases[3:], furthest-3)
	} else {
		d.Phases(row, "sentinel.phase-", phases, furthest)
	}
	left, right := d.Halves(height, height)
	v.ballots.Draw(d, left)
	v.drawChoice(d, right, best)
}

func silenceLabel(d *netview.Diagram, ms int64) netview.Label {
	const longest = 99_900
	if d.Narrow() || ms > longest {
		return netview.Label{Text: netview.Seconds(ms), Width: 56}
	}
	return netview.Words(118, "sentinel.no-pong", netview.Seconds(ms))
}

// phaseOf returns how far one Sentinel has got, as a place among the phases that are drawn.
func phaseOf(g *sentinel.Master) int {
	switch {
	case g.Failover.Phase != sentinel.Idle:
		return [...]int{
			sentinel.Electing: 2, sentinel.Choosing: 3, sentinel.Promoting: 4, sentinel.AwaitingPromotion: 4, sentinel.Reconfiguring: 5,
		}[g.Failover.Phase]
	case g.IsObjectivelyDown():
		return 1
	case g.IsDown():
		return 0
	}
	return -1
}
