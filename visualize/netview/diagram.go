package netview

import (
	"slices"

	"github.com/redglass/redglass/engine/replication"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/visualize"
)

// A click leads to a window of one of these views. Its At is a place in World.Machines, or a message's ID.
const (
	PickMachine = "machine"
	PickMessage = "message"
)

const (
	// A signal's arrow stays for afterglow microseconds once it has arrived, and a story's actor stands out as long.
	afterglow = 450_000
	// Two machines are wired together until they have exchanged nothing for wireLife microseconds.
	wireLife = 5_000_000
	// These leave the panels their share of a frame's shapes.
	maxDots, maxLinks, maxWires = 60, 36, 72
)

// A Diagram is a frame in the making. Its Height starts below the machines.
type Diagram struct {
	*visualize.Frame
	Watcher *Watcher

	layout
	links []link
	// sides numbers the parts that the network has fallen into, by seat. The largest is 0.
	sides []int
}

type link struct {
	from, to *world.Machine
	course   course
	tone     visualize.Tone
	style    visualize.Style
	label    Label
	headless bool
}

func (w *Watcher) draw(picked visualize.Window, moving bool) *visualize.Frame {
	name := w.View().Name()
	f := visualize.NewFrame(name, w.Width)
	f.Subject, f.Title = visualize.Say(name+".subject"), visualize.Say(name+".title")
	f.Tone, f.Caption = w.story.Tone, w.story.Caption
	d := &Diagram{Frame: f, Watcher: w, layout: w.arrange(f)}
	f.Reserve(d.height)
	d.findSides()

	d.linkSignals()
	w.View().Draw(d)
	d.linkStanding()
	d.linkFaults()
	d.drawWires()
	d.drawLinks()
	d.drawMessages(picked, moving)
	d.drawMachines(picked)
	d.drawLabels()
	return f
}

// Link adds an arrow, unless the two machines have one that way already: the first to be added matters most.
func (d *Diagram) Link(from, to *world.Machine, tone visualize.Tone, style visualize.Style, label Label) {
	d.add(link{from: from, to: to, tone: tone, style: style, label: label})
}

func (d *Diagram) add(l link) {
	a, isSeated := d.seatOf(l.from)
	b, alsoSeated := d.seatOf(l.to)
	if isSeated && alsoSeated && a != b && len(d.links) < maxLinks && d.linkOf(l.from, l.to) == nil {
		l.course = d.course(a, b, laneWidth)
		d.links = append(d.links, l)
	}
}

func (d *Diagram) linkOf(from, to *world.Machine) *link {
	if i := slices.IndexFunc(d.links, func(l link) bool { return l.from == from && l.to == to }); i >= 0 {
		return &d.links[i]
	}
	return nil
}

func (d *Diagram) linkSignals() {
	const newest = 4 // more labels than this would only distract
	w := d.Watcher
	for _, m := range slices.Backward(w.Recent) {
		arriving, arrived := m.Fate == world.Sent && w.now() < m.DueAt+afterglow, m.Fate == world.Delivered && w.now() < m.EndedAt+afterglow
		switch {
		case m.Rank != Signal:
		case len(d.links) < newest && (arriving || arrived):
			d.Link(m.From, m.To, m.Tone, 0, m.Label)
		case arriving:
			d.Link(m.From, m.To, m.Tone, 0, Label{})
		}
	}
	for _, m := range w.flying {
		if m.Rank == Signal && w.World.IsCut(m.From, m.To) {
			d.Link(m.From, m.To, visualize.Removed, visualize.Dashed, m.Label)
		}
	}
}

// Actor returns the machine that the caption is about, or nil.
func (d *Diagram) Actor() *world.Machine { return d.Watcher.story.Actor }

// linkStanding adds the links that last: from a master to each replica, and from a client to its node.
func (d *Diagram) linkStanding() {
	w := d.Watcher
	for _, m := range w.World.Machines {
		if c := w.Clients[m]; c != nil {
			d.Link(m, c.Target, visualize.Plain, visualize.Muted, Label{})
		}
		if m.Node == nil || m.Node.Replication.Master == nil {
			continue
		}
		style, upstream := visualize.Dashed, m.Node.Replication.Master
		if upstream.Phase == replication.Connected {
			style = 0
		}
		d.Link(w.Find(upstream.Host), m, visualize.Plain, style, Label{})
	}
}

// linkFaults marks the links that are cut or slow. Of those between two sides, it marks only the ones in use.
func (d *Diagram) linkFaults() {
	w := d.Watcher.World
	for i, a := range d.seats {
		for j, b := range d.seats[:i] {
			fault := link{from: b.machine, to: a.machine, style: visualize.Dashed, headless: true}
			switch delay := w.LinkDelay(a.machine, b.machine); {
			case w.IsCut(a.machine, b.machine):
				fault.tone, fault.label = visualize.Removed, Words(40, "net.label-cut")
			case delay != w.Delay:
				fault.tone, fault.label = visualize.Changed, Label{Seconds(delay.Milliseconds()), 48}
			default:
				continue
			}
			there, back := d.linkOf(a.machine, b.machine), d.linkOf(b.machine, a.machine)
			for _, l := range []*link{there, back} {
				if l != nil && l.tone == visualize.Plain {
					l.tone, l.label = fault.tone, fault.label
				}
			}
			if there == nil && back == nil && d.sides[i] == d.sides[j] {
				d.add(fault)
			}
		}
	}
}

func (d *Diagram) findSides() {
	side := make([]int, len(d.seats))
	for i := range side {
		side[i] = i
	}
	for i, a := range d.seats {
		for j, b := range d.seats[:i] {
			if from, to := side[i], side[j]; from != to && !d.Watcher.World.IsCut(a.machine, b.machine) {
				for k := range side {
					if side[k] == from {
						side[k] = to
					}
				}
			}
		}
	}
	sizes := make([]int, len(side)+1)
	for _, s := range side {
		sizes[s]++
	}
	largest := slices.Index(sizes, slices.Max(sizes))
	for i, s := range side {
		side[i] = (s - largest + len(side)) % len(side)
	}
	d.sides = side
}

func (l *link) id(kind string) string { return visualize.IDOf(kind, []byte(l.from.Host+">"+l.to.Host)) }

func (d *Diagram) isLinked(a, b *world.Machine) bool {
	return d.linkOf(a, b) != nil || d.linkOf(b, a) != nil
}

// drawWires joins the other machines that talk to each other, faintly.
func (d *Diagram) drawWires() {
	w := d.Watcher
	for i, a := range d.seats {
		for _, b := range d.seats[:i] {
			last := max(w.lastHeard[route{a.machine, b.machine}], w.lastHeard[route{b.machine, a.machine}])
			if w.now()-last < wireLife && !d.isLinked(a.machine, b.machine) && !w.World.IsCut(a.machine, b.machine) && len(d.Shapes) < maxWires {
				wire := link{from: a.machine, to: b.machine, course: d.course(a, b, 0)}
				d.Line(wire.id("wire"), wire.course[:]...).With(visualize.Muted | visualize.Curved | visualize.Overlay)
			}
		}
	}
}

func (d *Diagram) drawLinks() {
	for _, l := range slices.Backward(d.links) {
		draw := d.Arrow
		if l.headless {
			draw = d.Line
		}
		draw(l.id("link"), l.course[:]...).In(l.tone).With(l.style | visualize.Curved | visualize.Overlay)
	}
}

func (d *Diagram) drawMachines(picked visualize.Window) {
	w := d.Watcher
	for i, s := range d.seats {
		m, area := s.machine, d.box(s)
		id := visualize.IDOf("machine", []byte(m.Host))
		window := visualize.Window{View: PickMachine, At: slices.Index(w.World.Machines, m)}
		if d.sides[i] != 0 {
			d.Panel(id+"-side", area.Inset(-6, -6)).In(visualize.Removed).With(visualize.Unmarked)
		}
		if picked == window {
			d.Panel("picked", area.Inset(-4, -4)).Shade = 30
		}
		status := w.Status(m)
		if area.W < roomyBox {
			status.Full = status.Brief
		}
		if status.Tone == visualize.Plain && m == w.story.Actor && w.now() < w.toldAt+afterglow {
			status.Tone = min(w.story.Tone, visualize.Changed) // a red box is a dead one
		}
		box := d.Box(id, area, visualize.Literal(Name(m))).Over(status.Full).In(status.Tone).With(visualize.Bold).LeadsTo(window)
		if m.Port == 0 {
			box.With(visualize.Muted)
		}
	}
}
