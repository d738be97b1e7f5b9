package expiryview

import (
	"math/bits"

	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/expiry"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/mechanism"
)

// bucketsPerCell is how many buckets are read to shade a cell of the sweep that stands for more.
const bucketsPerCell = 16

func (view *View) drawTable(f *v.Frame, marked ...timer) {
	view.drawHead(f, nil)
	total := view.table().Expires.Len()
	if total == 0 && len(marked) == 0 {
		mechanism.Hint(f, "hint", f.Row(14, 0), v.Say("expiry.hint"))
		return
	}
	head := f.Row(12, 16)
	grid := gridBelow(f, head)
	timers, shown := view.timers(grid.Len(), marked), 0
	for _, t := range timers {
		if !t.gone {
			shown++
		}
	}
	f.Heading("timers", head, v.Say("expiry.timers", shown, total))
	view.drawTimers(f, grid, timers)
}

func (view *View) drawRound(f *v.Frame, checked []timer, round expiry.RoundEnded) {
	view.drawHead(f, checked)
	head := f.Row(12, 16)
	f.Heading("timers", head, v.Say("expiry.round", view.rounds, round.Checked))
	grid := gridBelow(f, head)
	view.drawTimers(f, grid, checked[:min(len(checked), grid.Len())])
	f.Heading("share", f.Row(12, 16), v.Say("expiry.share", round.Expired, round.Checked)).With(v.Small)
	gauge := f.Row(6, 12)
	f.Gauge("stale", gauge, round.Expired, round.Checked).In(v.Removed)
	mechanism.Threshold(f, "limit", gauge, gauge.X+gauge.W*round.StalePercent/100, v.Say("expiry.threshold", round.StalePercent))
}

func gridBelow(f *v.Frame, head v.Rect) mechanism.Grid {
	width, rows := 100, 4
	if f.Narrow() {
		width, rows = 76, 5
	}
	return mechanism.NewGrid(v.R(head.X, head.Bottom()+8, head.W, 36), width, rows, 6)
}

func (view *View) drawTimers(f *v.Frame, grid mechanism.Grid, timers []timer) {
	for i, t := range timers {
		id := v.IDOf("timer", t.name)
		if f.Find(id) != nil {
			id += v.ID("", i) // the cursor went all the way round a small table
		}
		box := f.Box(id, grid.At(i), v.Literal(v.Data(t.name))).With(v.Small).In(t.tone)
		switch left := t.deadline - view.node.Now(); {
		case t.gone:
			box.Over(v.Say("expiry.gone"))
		case left < 0:
			box.Over(v.Say("expiry.dead")).With(v.Dashed).Shaded(1, 4)
		default:
			box.Over(mechanism.Span(left))
		}
	}
}

// drawHead draws the counts, and the expiry table in the order that the cursor sweeps it.
func (view *View) drawHead(f *v.Frame, checked []timer) {
	f.Subject, f.Title = v.Say("view.expiry"), v.Say("expiry.title", view.db)
	db := view.table()
	counts := mechanism.Grid{Rect: f.Row(0, 40), Columns: 3, Rows: 1, Gap: 6}
	count := func(i int, name string, n v.Phrase) {
		f.Box(name, counts.At(i), n).Over(v.Say("expiry.count-" + name)).With(v.Bold)
	}
	count(0, "deadlines", v.Literal(db.Expires.Len()))
	count(1, "overdue", view.overdue())
	count(2, "deleted", v.Literal(view.node.Stats.Expired))

	buckets, _ := db.Expires.Table(0)
	if other, _ := db.Expires.Table(1); other > 0 {
		buckets = min(buckets, other) // the cursor counts in the smaller table
	}
	if buckets == 0 {
		return
	}
	cells := min(buckets, 1<<(bits.Len(uint(f.Inner()/10))-1), 64)
	cellOf := func(cursor uint64) int { return int(bits.Reverse64(cursor) >> (65 - bits.Len(uint(cells)))) }
	mechanism.Aside(f, "sweep", f.Row(10, 14), v.Say("expiry.sweep", buckets))
	strip := f.Row(4, 20)
	for i := range cells {
		left, right := strip.X+i*strip.W/cells, strip.X+(i+1)*strip.W/cells
		due, seen := view.overdueIn(bits.Reverse64(uint64(i)<<(65-bits.Len(uint(cells)))), min(buckets/cells, bucketsPerCell))
		cell := f.Cell(v.ID("sweep", i), v.R(left, strip.Y, right-left, strip.H), v.Phrase{}).Shaded(due, seen).With(v.Unmarked)
		if seen == 0 {
			cell.With(v.Muted)
		}
	}
	for i := range checked { // the empty buckets between two keys were passed too
		from, to := cellOf(db.Expires.Hash(checked[max(i-1, 0)].name)), cellOf(db.Expires.Hash(checked[i].name))
		for passed := range (to-from+cells)%cells + 1 {
			f.Find(v.ID("sweep", (from+passed)%cells)).In(v.Visited)
		}
	}
	x := strip.X + int(bits.Reverse64(db.ExpiryCursor)>>48)*strip.W>>16
	f.Arrow("cursor", v.P(x, strip.Bottom()+16), v.P(x, strip.Bottom()+2)).In(v.Visited)
	name := f.Label("cursor-name", v.R(x+8, strip.Bottom()+4, 60, 14), v.Say("expiry.cursor")).With(v.Small | v.Start).In(v.Visited)
	if name.Right() > strip.Right() {
		name.X, name.Style = x-8-name.W, v.Small|v.End
	}
}

func (view *View) overdueIn(cursor uint64, buckets int) (due, seen int) {
	for range buckets {
		cursor = view.table().Expires.Scan(cursor, func(e *dict.Entry[int64]) {
			if seen++; e.Value < view.node.Now() {
				due++
			}
		})
	}
	return due, seen
}

// overdue counts the keys that are past their deadline and still in memory, or in a large table estimates them.
func (view *View) overdue() v.Phrase {
	const mostCounted = 4000
	table, due, seen := view.table().Expires, 0, 0
	if mechanism.Survey(table, 0, mostCounted, func(e *dict.Entry[int64]) {
		if seen++; e.Value < view.node.Now() {
			due++
		}
	}) {
		return v.Literal(due)
	}
	return v.Literal("~", due*table.Len()/max(seen, 1))
}
