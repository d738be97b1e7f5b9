package diskview

import (
	"cmp"
	"slices"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/digest"
	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/persist/disk"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/mechanism"
)

// How many keys, and how many of their bytes, are compared after a failure.
const (
	maxCompared      = 5000
	maxComparedBytes = 8 << 20
)

const shownOutcomes = 7

// A Failure is a way for a node to stop without warning. It has the phrase "disk." + its name.
type Failure string

// The failures.
const (
	Crash    Failure = "crash"
	PowerCut Failure = "power-cut"
)

// Leaves returns a copy of what the failure leaves of some files. A power cut is the worst: it keeps only what was synced.
func (failure Failure) Leaves(files *disk.Simulated) *disk.Simulated {
	if failure == PowerCut {
		return files.CutPower(nil)
	}
	return files.Crash()
}

// Frames shows a failure: what it takes from a node, and that node's keys beside those of one that started from what it left.
func (failure Failure) Frames(before mechanism.Source, after *engine.Node, width int) []*v.Frame {
	strike, restart := v.NewFrame(Name, width), v.NewFrame(Name, width)
	p := picture{tone: v.Removed, lost: buffered}
	if failure == PowerCut {
		p.lost = cached
	}
	New(before).draw(strike, p)
	if strike.Tell(v.Removed, "disk."+string(failure)+"-strikes"); !before.Store.Settings.AppendOnly {
		strike.Tell(v.Removed, "disk.no-log-strikes")
	}
	for _, s := range strike.Shapes {
		if s.Pan != nil {
			s.Pan, s.Detail = nil, v.Phrase{} // these files are the other node's
		}
	}
	drawSurvivors(restart, before.Node, after)
	New(mechanism.Source{Node: after}).drawFiles(restart, picture{})
	return []*v.Frame{strike, restart}
}

// An outcome is what became of one key. The worse ones come first.
type outcome struct {
	fate int
	db   int
	key  []byte
}

const (
	lost = iota
	older
	revived
	intact
	fates
)

// compare leaves out keys past their deadline, which are as good as gone on both sides.
func compare(before, after *engine.Node) (outcomes []outcome, whole bool) {
	budget := maxComparedBytes
	whole = true
	each := func(node, other *engine.Node, judge func(db int, own, others *keyspace.Entry)) {
		left := maxCompared
		for id, db := range node.Space.DBs[:min(len(node.Space.DBs), len(other.Space.DBs))] {
			whole = mechanism.Survey(db.Keys, 0, left, func(e *keyspace.Entry) {
				left--
				if deadline, ok := db.PeekDeadline(e); !ok || deadline >= after.Now() {
					judge(id, e, other.Space.DBs[id].Keys.Peek(e.Key.Bytes()))
				}
			}) && whole
		}
	}
	each(before, after, func(db int, was, is *keyspace.Entry) {
		fate := lost
		if is != nil {
			if budget -= was.Value.Footprint(); budget < 0 {
				whole = false
				return
			}
			oldDeadline, _ := before.Space.DBs[db].PeekDeadline(was)
			newDeadline, _ := after.Space.DBs[db].PeekDeadline(is)
			if fate = older; oldDeadline == newDeadline && digest.OfValue(was) == digest.OfValue(is) {
				fate = intact
			}
		}
		outcomes = append(outcomes, outcome{fate, db, was.Key.Bytes()})
	})
	each(after, before, func(db int, is, was *keyspace.Entry) {
		if was == nil {
			outcomes = append(outcomes, outcome{revived, db, is.Key.Bytes()})
		}
	})
	slices.SortFunc(outcomes, func(a, b outcome) int { return cmp.Or(a.fate-b.fate, a.db-b.db, mechanism.ByName(a.key, b.key)) })
	return outcomes, whole
}

func drawSurvivors(f *v.Frame, before, after *engine.Node) {
	f.Subject, f.Title = v.Say("view.disk"), v.Say("disk.restarted")
	outcomes, whole := compare(before, after)
	shown := outcomes[:min(len(outcomes), shownOutcomes)]
	f.Heading("keys", f.Row(0, 16), v.Say("disk.survivors", len(shown), len(outcomes)))
	columns := func(row v.Rect) mechanism.Grid { return mechanism.Grid{Rect: row, Columns: 4, Rows: 1, Gap: 8} }
	head := columns(f.Row(6, 14))
	f.Label("before", head.At(1), v.Say("disk.before")).With(v.Small | v.Muted)
	f.Label("after", head.At(2), v.Say("disk.after")).With(v.Small | v.Muted)
	for _, o := range shown {
		id, row := v.IDOf(v.ID("key", o.db), o.key), columns(f.Row(6, 24))
		tone := [fates]v.Tone{v.Removed, v.Changed, v.Changed, v.Added}[o.fate]
		f.Label(id, row.At(0), v.Literal(v.Data(o.key))).With(v.End)
		drawValue(f, id+"-before", row.At(1), before.Space.DBs[o.db].Keys.Peek(o.key))
		drawValue(f, id+"-after", row.At(2), after.Space.DBs[o.db].Keys.Peek(o.key)).In(tone)
		f.Label(id+"-fate", row.At(3), v.Say("disk.fate-"+[fates]string{"lost", "older", "revived", "intact"}[o.fate])).With(v.Small | v.Start).In(tone)
	}
	var counts [fates]int
	for _, o := range outcomes {
		counts[o.fate]++
	}
	if counts[intact] == len(outcomes) {
		f.Tell(v.Added, "disk.all-survive", counts[intact])
	} else {
		f.Tell(v.Removed, "disk.some-survive", counts[lost], counts[older]+counts[revived], counts[intact])
	}
	if !whole {
		f.Tell(f.Tone, "disk.partly-compared", f.Caption, before.Space.Len(), after.Space.Len())
	}
}

func drawValue(f *v.Frame, id string, r v.Rect, e *keyspace.Entry) *v.Shape {
	if e == nil {
		return f.Box(id, r, v.Say("disk.absent")).With(v.Small | v.Dashed)
	}
	return f.Box(id, r, summary(&e.Value)).With(v.Small)
}
