// Package replicationview shows a master and its replicas: the handshake, the backlog, and how far behind each is.
package replicationview

import (
	"github.com/redglass/redglass/engine/replication"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/netview"
)

// A View suits every node that holds data.
type View struct {
	// phases holds how far each replica had got at its last step, which tells a link that broke from a failed retry.
	phases map[*world.Machine]replication.Phase
}

// New makes the view for one world.
func New() *View { return &View{map[*world.Machine]replication.Phase{}} }

// Name implements [netview.View].
func (*View) Name() string { return "replication" }

// Suits implements [netview.View].
func (*View) Suits(m *world.Machine) bool { return m.Node.Sentinel == nil }

// Describe implements [netview.View].
func (*View) Describe(_ *netview.Watcher, m *world.Machine) netview.Status {
	role, link := visualize.Say("net.master"), m.Node.Replication.Master
	detail := visualize.Literal(visualize.Digits(m.Node.Offset))
	if link != nil {
		role = visualize.Say("net.replica")
	}
	if link != nil && link.Phase != replication.Connected {
		detail = phaseOf(link)
	}
	return netview.Status{Full: visualize.Say("net.both", role, detail), Brief: role}
}

func phaseOf(link *replication.Link) visualize.Phrase {
	if link.Phase == replication.Transferring {
		return visualize.Say("replication.syncing")
	}
	return visualize.Say("replication.link-down")
}

// Inspect implements [netview.View].
func (*View) Inspect(w *netview.Watcher, m *world.Machine, sheet *netview.Sheet) {
	r := m.Node.Replication
	timeout := r.Settings.Timeout * 1000
	if link := r.Master; link == nil {
		sheet.Fact("role", "master")
	} else {
		sheet.Fact("role", "slave")
		sheet.Fact("master", w.NameOf(link.Host))
		sheet.Fact("link", link.Phase.String())
		if link.Phase == replication.Connected {
			sheet.Timer(w.Since(link.LastHeard()), timeout, "net.timer-silence", w.NameOf(link.Host))
		}
	}
	sheet.Fact("replid", netview.ShortID(r.ID))
	if r.PreviousEnd >= 0 {
		sheet.Fact("replid2", netview.ShortID(r.PreviousID), " < ", r.PreviousEnd)
	}
	sheet.Fact("offset", m.Node.Offset)
	sheet.Fact("keys", m.Node.Space.DBs[0].Keys.Len())
	for _, p := range r.Replicas {
		sheet.Timer(w.Since(p.AckedAt), timeout, "replication.timer-ack", w.NameOf(p.Host))
	}
}

// Tell implements [netview.View]. Under another view it tells only how a sync was decided, and the end of a full one.
func (v *View) Tell(w *netview.Watcher, m *world.Machine, step trace.Step) netview.Story {
	leads := w.View() == netview.View(v)
	switch s := step.(type) {
	case replication.SyncAsked:
		return tellOfVerdict(w, m, s)
	case replication.StageReached:
		if leads && s.Replica.Stage == replication.Saving {
			return netview.About(m, visualize.Changed, "replication.saving", w.NameOf(s.Replica.Host), m.Node.Offset)
		}
	case replication.RoleChanged:
		if leads && s.State.Master == nil {
			return netview.About(m, visualize.Added, "replication.promoted", netview.ShortID(s.State.ID), netview.ShortID(s.State.PreviousID))
		} else if leads {
			return netview.About(m, visualize.Changed, "replication.follows", w.NameOf(s.State.Master.Host))
		}
	case replication.PhaseReached:
		before, link := v.phases[m], s.State.Master
		v.phases[m] = link.Phase
		switch {
		case link.Phase == replication.Connected && before == replication.Transferring:
			return netview.About(m, visualize.Added, "replication.loaded", m.Node.Space.DBs[0].Keys.Len(), m.Node.Offset)
		case !leads:
		case link.Phase == replication.Connected:
			return netview.About(m, visualize.Added, "replication.resumed", m.Node.Offset)
		case link.Phase == replication.Disconnected && before == replication.Connected:
			return netview.About(m, visualize.Removed, "replication.lost", w.NameOf(link.Host), m.Node.Offset)
		}
	}
	return netview.Story{}
}

func tellOfVerdict(w *netview.Watcher, m *world.Machine, s replication.SyncAsked) netview.Story {
	replica := w.NameOf(s.Replica.Host)
	switch s.Verdict {
	case replication.Continues:
		return netview.About(m, visualize.Added, "replication.continues", replica, int(m.Node.Offset+1-s.Request.Offset))
	case replication.NoHistory:
		return netview.About(m, visualize.Changed, "replication.no-history", replica)
	case replication.OtherHistory:
		return netview.About(m, visualize.Removed, "replication.other-history", replica, netview.ShortID(s.Request.ID))
	case replication.PastTheBranch:
		return netview.About(m, visualize.Removed, "replication.past-branch", replica, int(s.Request.Offset-s.State.PreviousEnd))
	}
	return netview.About(m, visualize.Removed, "replication.overflowed", replica, s.Request.Offset, s.State.Backlog.First())
}
