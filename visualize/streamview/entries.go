package streamview

import (
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/stream"
	v "github.com/redglass/redglass/visualize"
)

const (
	entryPitch = 128
	panWidth   = 22
	maxGroups  = 3
)

// A column is an entry, and where it is drawn.
type column struct {
	v.Rect
	id stream.ID
}

// drawEntries draws the page of a node's entries, tombstones included, that holds the focus.
func (p picture) drawEntries(f *v.Frame, n *stream.Node) (columns []column) {
	live, deleted := n.Count()
	f.Heading("inside", f.Row(10, 18), v.Say("stream.inside", n.Listpack().Size(), deleted))
	focus := -1
	for e := range n.Entries() {
		if p.focus.Less(e.ID) {
			break
		}
		focus++
	}
	row := f.Row(4, 40)
	count := (row.W - 2*panWidth) / entryPitch
	first, index := max(min(focus-count/2, int(live+deleted)-count), 0), -1
	r := v.R(row.X+panWidth+2, row.Y, (row.W-2*panWidth)/count-4, row.H)
	for e := range n.Entries() {
		if index++; index >= first+count {
			break
		} else if index >= first {
			p.drawEntry(f, &e, r)
			columns, r.X = append(columns, column{r, e.ID}), r.Right()+4
		}
	}
	if len(columns) > 0 {
		p.drawPans(f, row, columns[0].id, columns[len(columns)-1].id)
	}
	return columns
}

func (p picture) drawEntry(f *v.Frame, e *stream.Entry, r v.Rect) {
	const maxFields = 4
	var fields []any
	for field, value := range e.Pairs() {
		if len(fields) == 4*maxFields {
			fields = append(fields, "…")
			break
		}
		fields = append(fields, v.Data(field.Bytes(new(listpack.Scratch))), "=", v.Data(value.Bytes(new(listpack.Scratch))), " ")
	}
	box := f.Box("entry-"+e.ID.String(), r, v.Literal(name(e.ID))).With(v.Small | v.Bold).Over(v.Literal(fields[:min(len(fields), 3)]...)).
		In(v.ToneIf(!e.ID.Less(p.first) && !p.focus.Less(e.ID), p.entryTone))
	box.Detail = v.Literal(append([]any{name(e.ID), "\n"}, fields...)...)
	if e.Deleted() {
		box.With(v.Dashed | v.Muted).Over(v.Say("stream.tombstone"))
	}
}

func (p picture) drawPans(f *v.Frame, row v.Rect, first, last stream.ID) {
	pan := func(id, sign, label string, x int, r stream.Range) {
		for e := range p.stream.Scan(r) {
			f.Box(id, v.R(x, row.Y+6, panWidth-2, row.H-12), v.Literal(sign)).With(v.Dashed).LeadsTo(windowOn(f, e.ID)).Explained(label)
			break
		}
	}
	if before, ok := first.Prev(); ok {
		pan("pan-back", "‹", "frame.back", row.X, stream.Range{Last: before, Reverse: true})
	}
	if after, ok := last.Next(); ok {
		pan("pan-on", "›", "frame.on", row.Right()-panWidth+2, stream.Range{First: after, Last: stream.MaxID()})
	}
}

// drawGroups gives the first few groups a row each, and always the one that the step is in.
func (p picture) drawGroups(f *v.Frame, columns []column) {
	groups, hasOwn := make([]*stream.Group, 0, maxGroups), p.group == nil
	for g := range p.stream.Groups() {
		if groups, hasOwn = append(groups, g), hasOwn || g == p.group; len(groups) == maxGroups {
			break
		}
	}
	if !hasOwn {
		groups[len(groups)-1] = p.group
	}
	for _, g := range groups {
		p.drawGroup(f, g, columns)
	}
	if hidden := p.stream.GroupCount() - len(groups); hidden > 0 {
		f.Label("more-groups", f.Row(6, 14), v.Say("stream.more-groups", hidden)).With(v.Small | v.Muted | v.Start)
	}
}

func (p picture) drawGroup(f *v.Frame, g *stream.Group, columns []column) {
	id, own := v.IDOf("group", g.Name), g == p.group
	title := f.Row(10, 16)
	state := v.R(title.X+260, title.Y, title.W-260, title.H)
	if f.Narrow() {
		state = title.Below(16)
	} else {
		title.W = 250
	}
	f.Heading(id, title, v.Say("stream.group", v.Data(g.Name), g.ConsumerCount())).With(v.Small).
		In(v.ToneIf(own && p.cellTone == v.Plain, p.tone))
	f.Label(id+"-state", state, v.Say("stream.group-state", name(g.LastID), g.Pending().Len())).With(v.Small | v.Muted | v.Start)
	y := state.Bottom() + 4
	for _, c := range columns {
		r := v.R(c.X, y, c.W, 22)
		cell := f.Box(id+"-"+c.id.String(), r, v.Say("stream.waiting")).With(v.Small).In(v.ToneIf(own && c.id == p.focus, p.cellTone))
		switch pending := g.Pending().Get(c.id); {
		case pending != nil:
			cell.Text = v.Say("stream.pending", v.Data(pending.Owner().Name))
			cell.Explained("stream.pending-detail", v.Data(pending.Owner().Name), pending.DeliveryCount)
		case g.LastID.Less(c.id):
			cell.With(v.Dashed | v.Muted)
		default:
			cell.With(v.Muted).Text = v.Say("stream.done")
		}
		if c.id == g.LastID {
			f.Bar(id+"-cursor", v.R(r.Right()+1, r.Y-3, 3, r.H+6)).In(v.Changed)
		}
	}
}
