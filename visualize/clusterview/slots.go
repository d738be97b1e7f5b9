package clusterview

import (
	"github.com/redglass/redglass/engine/cluster"
	"github.com/redglass/redglass/engine/slot"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/netview"
)

const (
	// maxRanges bounds the pieces of one slot map, and maxKeys the keys drawn on each side of a move.
	maxRanges, maxKeys = 24, 16
	legendWidth        = 52
)

// drawSlotMaps draws who has the slots, and under that who the client thinks has them.
func drawSlotMaps(d *netview.Diagram) {
	w, c := d.Watcher, BestInformed(d.Watcher.World)
	if c == nil {
		return
	}
	var shards []netview.Shard
	for _, member := range c.Members {
		if m := w.Find(member.ID); m != nil && member.Serves() {
			shards = append(shards, netview.Shard{Master: m, Slots: member.Slots})
		}
	}
	bar := drawSlotMap(d, "slots", d.Row(8, 36), shards, func(s netview.Shard, _ slot.Range) visualize.Tone {
		return visualize.ToneIf(s.Master.Power != world.On, visualize.Removed)
	})
	if _, move := moveUnderWay(w); move.Peer != nil {
		x := bar.X + bar.W*move.Slot/slot.Count
		d.Arrow("moving-slot", visualize.P(x, bar.Y-14), visualize.P(x, bar.Y)).In(visualize.Changed).With(visualize.Overlay)
	}
	if client := clientOf(w); client != nil {
		drawSlotMap(d, "cache", d.Row(4, 18), client.Slots, func(s netview.Shard, r slot.Range) visualize.Tone {
			var owned slot.Set
			for _, actual := range shards {
				if actual.Master == s.Master {
					owned = actual.Slots
				}
			}
			return visualize.ToneIf(len(slot.SetOf(r).Minus(owned)) > 0, visualize.Changed)
		})
	}
}

func drawSlotMap(d *netview.Diagram, name string, row visualize.Rect, shards []netview.Shard, tone func(netview.Shard, slot.Range) visualize.Tone) visualize.Rect {
	const thinnest, labelled, twoLines = 4, 56, 36
	d.Heading(name, visualize.R(row.X, row.Y, legendWidth, row.H), visualize.Say("cluster.map-"+name)).With(visualize.Small).
		Explained("cluster.map-" + name + "-about")
	bar := visualize.R(row.X+legendWidth, row.Y, row.W-legendWidth-thinnest, row.H)
	d.Panel(name+"-unassigned", bar)
	drawn := 0
	for _, thin := range [...]bool{false, true} { // a few slots would vanish under their neighbours
		for i, s := range shards {
			for _, r := range s.Slots {
				x := bar.W * r.First / slot.Count
				area := visualize.R(bar.X+x, bar.Y, bar.W*(r.Last+1)/slot.Count-x, bar.H)
				if thin != (area.W < thinnest) || drawn == maxRanges {
					continue
				}
				drawn++
				id, span := visualize.ID(name, r.First), visualize.Data([]byte(r.String()))
				var piece *visualize.Shape
				if thin {
					piece = d.Bar(id, visualize.R(area.X-thinnest/2, area.Y-2, thinnest, 8)).In(visualize.Added)
				} else {
					piece = d.Cell(id, area, visualize.Phrase{}).In(tone(s, r)).With(visualize.Small | visualize.Unmarked)
					piece.Shade = uint8(6 + i%2*10)
				}
				if area.W >= labelled {
					piece.Text = visualize.Literal(netview.Name(s.Master))
				}
				if area.W >= visualize.CodeWidth(len(r.String())+1, visualize.Small) && area.W >= labelled && bar.H >= twoLines {
					piece.Over(visualize.Literal(span)).With(visualize.Bold)
				}
				piece.Explained("cluster.range", span, netview.Name(s.Master))
			}
		}
	}
	return bar
}

func clientOf(w *netview.Watcher) *netview.Client {
	for _, m := range w.World.Machines {
		if c := w.Clients[m]; c != nil {
			return c
		}
	}
	return nil
}

// moveUnderWay returns the first node that has a slot marked, and that mark, whose Peer is nil if there is none.
func moveUnderWay(w *netview.Watcher) (*world.Machine, cluster.Move) {
	for _, m := range w.World.Machines {
		if c := StateOf(m); c != nil && len(c.Moves) > 0 {
			return m, c.Moves[0]
		}
	}
	return nil, cluster.Move{}
}

// drawMove shows the keys of a moving slot on both nodes, and returns what is left of the area.
func drawMove(d *netview.Diagram, area visualize.Rect) visualize.Rect {
	const nameWidth, countWidth, used = 136, 60, netview.HeadingHeight + 2*netview.RowHeight + 8
	rest := visualize.R(area.X, area.Y+used, area.W, area.H-used)
	source, move := moveUnderWay(d.Watcher)
	if move.Peer == nil {
		d.Remark("no-move", d.Head("move", area, visualize.Say("cluster.migration")), visualize.Say("cluster.no-move"))
		return rest
	}
	target := d.Watcher.Find(move.Peer.ID)
	if move.Importing {
		source, target = target, source
	}
	row := d.Head("move", area, visualize.Say("cluster.moving", int64(move.Slot)))
	pitch := min((row.W-nameWidth-countWidth)/maxKeys, 16)
	for side, m := range [...]*world.Machine{source, target} {
		if c := StateOf(m); c != nil {
			mark, keys := "", m.Node.Space.DBs[0].CountInSlot(move.Slot)
			if own := c.MoveOf(move.Slot); own.Peer != nil && own.Importing {
				mark = " IMPORTING"
			} else if own.Peer != nil {
				mark = " MIGRATING"
			}
			id := visualize.ID("move", side)
			d.Label(id, visualize.R(row.X, row.Y, nameWidth, row.H), visualize.Literal(netview.Name(m), mark)).With(visualize.Small | visualize.Start)
			for i := range min(keys, maxKeys) {
				d.Cell(visualize.ID(id, i), visualize.R(row.X+nameWidth+i*pitch, row.Y+2, pitch-2, row.H-4), visualize.Phrase{}).
					In([...]visualize.Tone{visualize.Changed, visualize.Added}[side]).With(visualize.Unmarked)
			}
			d.Remark(id+"-count", visualize.R(row.X+nameWidth+min(keys, maxKeys)*pitch+2, row.Y, countWidth-2, row.H), visualize.Say("cluster.keys", keys))
		}
		row.Y += netview.RowHeight
	}
	return rest
}

// drawDetour shows the way that the client's latest redirected write took.
func drawDetour(d *netview.Diagram, area visualize.Rect) {
	const maxHops, gap = 3, 16
	client := clientOf(d.Watcher)
	if client == nil {
		return
	}
	detour := client.Detour
	if len(detour.Hops) == 0 {
		d.Remark("no-detour", d.Head("detour", area, visualize.Say("cluster.redirections")), visualize.Say("cluster.no-detour"))
		return
	}
	key := []byte(detour.Key)
	row := d.Head("detour", area, visualize.Say("cluster.detour", visualize.Data(key), int64(slot.Of(key))))
	box := visualize.R(row.X, row.Y, (row.W-(maxHops-1)*gap)/maxHops, 36)
	for i, hop := range detour.Hops[max(len(detour.Hops)-maxHops, 0):] {
		if i > 0 {
			d.Arrow(visualize.ID("onward", i), visualize.P(box.X-gap+2, box.Centre().Y), visualize.P(box.X-2, box.Centre().Y))
		}
		tone := visualize.Changed
		if hop.Reply == "OK" {
			tone = visualize.Added
		}
		d.Box(visualize.ID("hop", i), box, visualize.Literal(netview.Name(hop.Node))).With(visualize.Small).In(tone).
			Over(visualize.Literal(visualize.Data([]byte(hop.Reply))))
		box.X += box.W + gap
	}
}
