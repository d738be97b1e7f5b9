package replicationview

import (
	"math"
	"slices"

	"github.com/redglass/redglass/engine/replication"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/netview"
)

const (
	// The ring is drawn as beads, each an equal share of the backlog.
	beads, beadSize = 32, 11
	radius          = 62
	ringHeight      = 2 * (radius + 30)
)

// A follower is a replica measured against its master's stream.
type follower struct {
	*world.Machine
	// behind is in bytes. It means nothing unless the two share a history.
	behind          int64
	shares, covered bool
}

// source returns the master with the most replicas, or nil.
func source(w *netview.Watcher) (master *world.Machine, followers []follower) {
	for _, m := range w.World.Machines {
		if m.Node != nil && m.Node.Replication.Master == nil {
			if own := followersOf(w, m); master == nil || len(own) > len(followers) {
				master, followers = m, own
			}
		}
	}
	return master, followers
}

// followersOf includes the replicas of replicas, which get the same stream.
func followersOf(w *netview.Watcher, master *world.Machine) (followers []follower) {
	r := master.Node.Replication
	for _, m := range w.World.Machines {
		top := m
		for range w.World.Machines { // a chain may be a loop
			if top != nil && top.Node != nil && top.Node.Replication.Master != nil {
				top = w.Find(top.Node.Replication.Master.Host)
			}
		}
		if top != master || m == master {
			continue
		}
		id, offset := m.Node.Replication.ID, m.Node.Offset
		shares := r.Backlog != nil && (id == r.ID || id == r.PreviousID && offset < r.PreviousEnd)
		followers = append(followers, follower{m, master.Node.Offset - offset, shares, shares && r.Backlog.Covers(offset+1)})
	}
	return followers
}

// Draw implements [netview.View].
func (*View) Draw(d *netview.Diagram) {
	master, followers := source(d.Watcher)
	left, right := d.Halves(netview.HeadingHeight+ringHeight, netview.HeadingHeight+max(len(followers), 1)*2*netview.RowHeight)
	if master == nil {
		d.Remark("no-master", d.Head("backlog", left, visualize.Say("replication.backlog")), visualize.Say("replication.no-master"))
		return
	}
	row := d.Head("backlog", left, visualize.Say("replication.backlog-of", netview.Name(master)))
	if backlog := master.Node.Replication.Backlog; backlog == nil {
		d.Remark("no-backlog", row, visualize.Say("replication.no-backlog"))
	} else {
		ring{d, backlog, visualize.P(left.Centre().X, row.Y+ringHeight/2)}.draw(followers)
	}
	row = d.Head("offsets", right, visualize.Say("replication.offsets", visualize.Digits(master.Node.Offset)))
	for _, f := range followers {
		f.draw(d, row, master.Node.Replication)
		row.Y += 2 * netview.RowHeight
	}
}

func (f follower) draw(d *netview.Diagram, row visualize.Rect, master *replication.State) {
	const nameWidth = 150
	id := visualize.IDOf("follower", []byte(f.Host))
	d.Label(id, visualize.R(row.X, row.Y, nameWidth, row.H), visualize.Literal(netview.Name(f.Machine), " @ ", visualize.Digits(f.Node.Offset))).
		With(visualize.Small | visualize.Start)
	tone, state, part, whole := visualize.Changed, visualize.Say("replication.behind", int(f.behind)), 0, 1
	if f.shares {
		part, whole = int(max(f.behind, 0)), master.Backlog.Size()
	}
	switch i := slices.IndexFunc(master.Replicas, func(p *replication.Replica) bool { return p.Host == f.Host }); {
	case i >= 0 && master.Replicas[i].Held() > 0:
		state = visualize.Say("replication.held", master.Replicas[i].Held())
	case !f.shares:
		state = visualize.Say("replication.needs-snapshot")
	case !f.covered:
		tone, state = visualize.Removed, visualize.Say("replication.overwritten")
	case f.behind == 0:
		tone, state = visualize.Added, visualize.Say("replication.in-step")
	}
	d.Label(id+"-state", visualize.R(row.X+nameWidth, row.Y, row.W-nameWidth, row.H), state).With(visualize.Small | visualize.End).In(tone)
	d.Gauge(id+"-lag", visualize.R(row.X, row.Bottom()+2, row.W, 8), part, whole).In(tone)
}

type ring struct {
	*netview.Diagram
	backlog *replication.Backlog
	centre  visualize.Point
}

// beadOf returns the bead of the byte that is so many before the newest.
func (r ring) beadOf(back int64) int {
	size := int64(r.backlog.Size())
	return int(((int64(r.backlog.Head())-1-back)%size + size) % size * beads / size)
}

// at returns the point at a distance from the centre, in the direction of a bead. The ring runs clockwise from the top.
func (r ring) at(bead int, dx, dy float64) visualize.Point {
	sin, cos := math.Sincos(2 * math.Pi * float64(bead) / beads)
	return visualize.P(r.centre.X+int(math.Round(dx*sin)), r.centre.Y-int(math.Round(dy*cos)))
}

func (r ring) draw(followers []follower) {
	b, head := r.backlog, r.beadOf(0)
	var missing int64
	for _, f := range followers {
		if f.shares {
			missing = max(missing, f.behind)
		}
	}
	for i := range beads {
		p := r.at(i, radius, radius)
		bead := r.Pill(visualize.ID("bead", i), visualize.R(p.X-beadSize/2, p.Y-beadSize/2, beadSize, beadSize), visualize.Phrase{})
		bead.With(visualize.Overlay | visualize.Unmarked)
		switch age := (head - i + beads) % beads; {
		case i*b.Size()/beads >= b.Len():
			bead.With(visualize.Muted)
		case age == 0:
			bead.In(visualize.Added).Shade = 100
		case missing > int64(b.Len()):
			bead.In(visualize.Removed).Shade = 35
		case int64(age*b.Size()/beads) < missing:
			bead.In(visualize.Changed).Shade = 50
		default:
			bead.Shade = 35
		}
	}
	middle := visualize.R(r.centre.X-radius+12, r.centre.Y-18, 2*radius-24, 36)
	r.Label("ring", middle, visualize.Say("replication.size", visualize.Digits(int64(b.Size()>>10)))).With(visualize.Bold).
		Over(visualize.Say("replication.from", visualize.Digits(b.First()))).Explained("replication.ring-about")
	r.point(followers)
}

// point marks where the replicas have got to. Those at one bead share a marker, and a crowded marker has no label.
func (r ring) point(followers []follower) {
	const width, height = 72, 14
	var at [beads][]follower
	for _, f := range followers {
		if f.covered {
			at[r.beadOf(f.behind)] = append(at[r.beadOf(f.behind)], f)
		}
	}
	var labels []visualize.Rect
	for bead, group := range at {
		if len(group) == 0 {
			continue
		}
		id, text := visualize.IDOf("marker", []byte(group[0].Host)), visualize.Literal(netview.Name(group[0].Machine))
		if len(group) > 1 {
			text = visualize.Say("replication.several", len(group))
		}
		r.Arrow(id, r.at(bead, radius+18, radius+18), r.at(bead, radius+7, radius+7)).In(visualize.Visited).With(visualize.Overlay)
		p := r.at(bead, radius+26+width/2, radius+20+height/2)
		if area := visualize.R(p.X-width/2, p.Y-height/2, width, height); !slices.ContainsFunc(labels, area.Overlaps) {
			labels = append(labels, r.Label(id+"-name", area, text).With(visualize.Small).In(visualize.Visited).Rect)
		}
	}
}
