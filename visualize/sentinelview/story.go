package sentinelview

import (
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/sentinel"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/netview"
)

// Tell implements [netview.View].
func (v *View) Tell(w *netview.Watcher, m *world.Machine, step trace.Step) netview.Story {
	e, ok := step.(sentinel.Event)
	if !ok || Group(m) == nil {
		return netview.Story{}
	}
	if e.Name == "+tilt" {
		return netview.About(m, visualize.Changed, "sentinel.tilt")
	}
	if e.About == nil {
		return netview.Story{}
	}
	if e.About.Kind == sentinel.MasterKind {
		return v.tellOfMaster(w, m, e)
	}
	switch about := w.NameOf(e.About.Host); e.Name {
	case "+selected-slave":
		v.choice = contenders(Group(m))
		return netview.About(m, visualize.Added, "sentinel.selected", about, visualize.Say("sentinel.because-"+decider(v.choice)))
	case "+promoted-slave":
		return netview.About(m, visualize.Added, "sentinel.promoted", about, Group(m).Failover.Epoch)
	case "+convert-to-slave":
		return w.Seldom(sentinel.HelloPeriod, netview.About(m, visualize.Changed, "sentinel.demotes", about))
	case "+sentinel":
		return w.Seldom(sentinel.HelloPeriod, netview.About(m, visualize.Added, "sentinel.found-peer", about))
	}
	return netview.Story{}
}

func (v *View) tellOfMaster(w *netview.Watcher, m *world.Machine, e sentinel.Event) netview.Story {
	g, master := Group(m), w.NameOf(e.About.Host)
	votes, all := g.Votes(e.Sentinel.ID, g.Failover.Epoch), len(g.Peers)+1
	if (e.Name == "+sdown" || e.Name == "+odown") && isOldNews(w.World, g) {
		return netview.Story{}
	}
	switch e.Name {
	case "+sdown":
		v.choice = nil
		return netview.About(m, visualize.Removed, "sentinel.sdown", master, netview.Seconds(g.DownAfter))
	case "-sdown":
		return netview.About(m, visualize.Added, "sentinel.recovered", master)
	case "+odown":
		return netview.About(m, visualize.Removed, "sentinel.odown", master, g.Agreeing(), g.Quorum)
	case "+vote-for-leader":
		return v.tellOfVote(w, m, g)
	case "+elected-leader":
		v.ballots.Of(m, g.Failover.Epoch).Won = true
		if g.Failover.Forced {
			return netview.About(m, visualize.Added, "sentinel.forced")
		}
		return netview.About(m, visualize.Added, "sentinel.elected", votes, all)
	case "-failover-abort-not-elected":
		if v.ballots.Rivals(g.Failover.Epoch) > 1 {
			return netview.About(m, visualize.Removed, "sentinel.split", votes, g.VotesNeeded(), g.Failover.Epoch)
		}
		return netview.About(m, visualize.Removed, "sentinel.not-elected", votes, g.VotesNeeded(), all)
	case "-failover-abort-no-good-slave":
		return netview.About(m, visualize.Removed, "sentinel.no-good-replica")
	case "-failover-abort-slave-timeout":
		return netview.About(m, visualize.Removed, "sentinel.timed-out")
	case "+switch-master":
		words := strings.Fields(e.Text) // the group's name, then the old host and port, then the new
		return netview.About(m, visualize.Added, "sentinel.switched", master, w.NameOf(words[len(words)-2]))
	}
	return netview.Story{}
}

// isOldNews reports whether the master that a Sentinel knows has been replaced, or a leader is already at work on that.
func isOldNews(w *world.World, g *sentinel.Master) bool {
	return slices.ContainsFunc(w.Machines, func(m *world.Machine) bool {
		other := Group(m)
		return other != nil && (other.ConfigEpoch > g.ConfigEpoch || other.Host == g.Host && other.Failover.Phase > sentinel.Electing)
	})
}

func (v *View) tellOfVote(w *netview.Watcher, m *world.Machine, g *sentinel.Master) netview.Story {
	candidate := w.Find(g.OwnVote.Leader)
	if candidate == nil {
		return netview.Story{}
	}
	tally := v.ballots.Of(candidate, g.OwnVote.Epoch)
	tally.Voters = append(tally.Voters, m)
	if candidate == m {
		tally.Needed = g.VotesNeeded()
		return netview.About(m, visualize.Changed, "sentinel.stands", g.OwnVote.Epoch, g.VotesNeeded())
	}
	return netview.About(m, visualize.Changed, "sentinel.votes-for", netview.Name(candidate), g.OwnVote.Epoch)
}
