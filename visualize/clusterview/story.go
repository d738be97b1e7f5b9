package clusterview

import (
	"strings"

	"github.com/redglass/redglass/engine/cluster"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/netview"
)

// gossipRound is how often a node sends its pings, in milliseconds.
const gossipRound = 100

// Tell implements [netview.View]. Every node learns each piece of news, so it tells only of those that it matters to.
func (v *View) Tell(w *netview.Watcher, m *world.Machine, step trace.Step) netview.Story {
	switch s := step.(type) {
	case cluster.HealthChanged:
		return tellOfHealth(w, m, s)
	case cluster.UpChanged:
		if !s.State.Up && s.State.Myself.Serves() {
			return w.Seldom(s.State.Settings.NodeTimeout, netview.About(m, visualize.Removed, "cluster.down"))
		}
	case cluster.Joined:
		// Of the many introductions to a newcomer, the newcomer's own tell the story.
		if s.State.Myself.ConfigEpoch == 0 && !s.State.Myself.IsReplica() && w.Find(s.Member.ID) != nil {
			return w.Seldom(gossipRound, netview.About(m, visualize.Added, "cluster.joined", w.NameOf(s.Member.ID)))
		}
	case cluster.Followed:
		return netview.About(m, visualize.Changed, "cluster.followed", w.NameOf(s.Master.ID))
	case cluster.MoveChanged:
		if s.Move.Peer != nil && s.Move.Importing {
			return netview.About(m, visualize.Changed, "cluster.importing", int64(s.Move.Slot), w.NameOf(s.Move.Peer.ID))
		} else if s.Move.Peer != nil {
			return netview.About(m, visualize.Changed, "cluster.migrating", int64(s.Move.Slot), w.NameOf(s.Move.Peer.ID))
		}
	case cluster.SlotsMoved:
		if s.To == s.State.Myself && s.From != nil && s.From.Shard != s.To.Shard {
			return netview.About(m, visualize.Added, "cluster.took", visualize.Data([]byte(s.Slots.String())), w.NameOf(s.From.ID))
		}
	case cluster.Redirected:
		// A client on another machine has the reply's own step.
		if s.To != nil && strings.HasPrefix(s.Client.Addr, m.Host+":") {
			code, _, _ := strings.Cut(string(s.Reply), " ")
			return netview.About(m, visualize.Changed, "net.msg-"+strings.ToLower(code), visualize.Say("cluster.its-client"), int64(s.Slot), w.NameOf(s.To.ID))
		}
	}
	return v.tellOfElection(w, m, step)
}

func tellOfHealth(w *netview.Watcher, m *world.Machine, s cluster.HealthChanged) netview.Story {
	c, about := s.State, w.NameOf(s.Member.ID)
	switch {
	case s.Member.Health == cluster.Suspected && c.Myself.Serves() && s.Member.Serves():
		return netview.About(m, visualize.Changed, "cluster.suspects", about, netview.Seconds(c.Settings.NodeTimeout))
	case s.Member.Health == cluster.Failed && s.ToldBy == nil:
		return netview.About(m, visualize.Removed, "cluster.failed", about, c.Agreeing(s.Member), c.Size())
	}
	return netview.Story{}
}

func (v *View) tellOfElection(w *netview.Watcher, m *world.Machine, step trace.Step) netview.Story {
	switch s := step.(type) {
	case cluster.ElectionPlanned:
		e := s.State.Election
		return netview.About(m, visualize.Changed, "cluster.planned", netview.Seconds(-w.Since(e.StartsAt)), e.Rank)
	case cluster.ElectionBegan:
		v.ballots.Of(m, s.State.Election.Epoch).Needed = s.State.Majority()
		return netview.About(m, visualize.Changed, "cluster.stands", s.State.Election.Epoch, s.State.Majority(), s.State.Size())
	case cluster.Voted:
		candidate := w.Find(s.Candidate.ID)
		if candidate == nil {
			break
		}
		if s.Verdict != cluster.Granted {
			why := [...]string{"", "old-epoch", "voted", "unknown", "alive", "too-soon", "old-claim", "unsaved"}[s.Verdict]
			return netview.About(m, visualize.Removed, "cluster.refuses", netview.Name(candidate), visualize.Say("cluster.because-"+why))
		}
		tally := v.ballots.Of(candidate, s.Epoch)
		tally.Voters = append(tally.Voters, m)
		return netview.About(m, visualize.Changed, "cluster.votes-for", netview.Name(candidate), s.Epoch)
	case cluster.Promoted:
		if s.Election.Epoch != 0 {
			v.ballots.Of(m, s.Election.Epoch).Won = true
		}
		return netview.About(m, visualize.Added, "cluster.promoted", w.NameOf(s.Replaced.ID), s.State.Myself.ConfigEpoch)
	}
	return netview.Story{}
}
