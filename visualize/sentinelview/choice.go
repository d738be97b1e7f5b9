package sentinelview

import (
	"slices"

	"github.com/redglass/redglass/engine/sentinel"
	"github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/netview"
)

// A contender is a replica as a Sentinel sees it at one moment.
type contender struct {
	host, runID string
	priority    int
	offset      int64
	objection   sentinel.Objection
}

// contenders returns the eligible replicas in the Sentinel's own order, and then the others.
func contenders(g *sentinel.Master) (all []contender) {
	replicas := g.Ranking()
	for _, in := range g.Replicas {
		if !slices.Contains(replicas, in) {
			replicas = append(replicas, in)
		}
	}
	for _, in := range replicas {
		all = append(all, contender{in.Host, in.RunID, in.Report.Priority, in.Report.Offset, g.Objection(in)})
	}
	return all
}

// decider names what sets the first contender apart from the next.
func decider(all []contender) string {
	switch {
	case len(all) < 2 || all[1].objection != sentinel.Eligible:
		return "alone"
	case all[0].priority != all[1].priority:
		return "priority"
	case all[0].offset != all[1].offset:
		return "offset"
	}
	return "id"
}

func (v *View) drawChoice(d *netview.Diagram, area visualize.Rect, g *sentinel.Master) {
	all, heading, tone, first := v.choice, "sentinel.choice-made", visualize.Added, "sentinel.chosen"
	if all == nil && g != nil {
		all, heading, tone, first = contenders(g), "sentinel.choice", visualize.Visited, "sentinel.next"
	}
	row := d.Head("choice", area, visualize.Say(heading))
	if len(all) == 0 {
		d.Remark("no-replicas", row, visualize.Say("sentinel.no-replicas"))
		return
	}
	cell := func(column int) visualize.Rect {
		edges := [...]int{0, 20, 37, 57, 75, 100}
		return visualize.R(row.X+row.W*edges[column]/100, row.Y, row.W*(edges[column+1]-edges[column])/100-3, row.H)
	}
	columns := [...]string{"priority", "offset", "id"}
	for i, name := range columns {
		d.Label("column-"+name, cell(i+1), visualize.Say("sentinel.column-"+name)).With(visualize.Small | visualize.Muted)
	}
	for place, c := range all[:min(len(all), (area.H-netview.HeadingHeight)/netview.RowHeight-1)] {
		row.Y += netview.RowHeight
		id, leads := visualize.IDOf("contender", []byte(c.host)), place == 0 && c.objection == sentinel.Eligible
		d.Label(id, cell(0), visualize.Literal(d.Watcher.NameOf(c.host))).With(visualize.Small | visualize.Start)
		for i, value := range [...]visualize.Datum{visualize.Digits(int64(c.priority)), visualize.Digits(c.offset), netview.ShortID(c.runID)} {
			d.Cell(id+"-"+columns[i], cell(i+1), visualize.Literal(value)).With(visualize.Small | visualize.Muted | visualize.Unmarked).
				In(visualize.ToneIf(leads && decider(all) == columns[i], tone))
		}
		if verdict := cell(4).Inset(2, 0); leads {
			d.Remark(id+"-verdict", verdict, visualize.Say(first)).In(tone)
		} else if c.objection != sentinel.Eligible {
			objection := "sentinel.objection-" + [...]string{"", "unreachable", "never", "unheard", "stale"}[c.objection]
			d.Remark(id+"-verdict", verdict, visualize.Say(objection)).In(visualize.Removed).Explained(objection + "-about")
		}
	}
}
