// Package expiryview draws how keys past their deadline are deleted: lazily by a command, or by the active cycle.
package expiryview

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/redglass/redglass/engine/commands/hashes"
	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/expiry"
	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/trace"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/mechanism"
)

// Name is the view's name.
const Name = "expiry"

const (
	// shownRounds is how many rounds of one cycle get frames, besides its last.
	shownRounds = 4
	maxTimers   = 64
)

// A View follows the expiry of one node.
type View struct {
	node mechanism.Source
	// db is the database that was last at work.
	db int
	turn
}

// A turn is what the steps since the last [mechanism.TurnEnded] have told.
type turn struct {
	checked []timer
	// rounds counts those of the running cycle, in the database that it has come to.
	rounds int
	goesOn bool
	// outcome is drawn once the running command has ended.
	outcome v.Scene
	deleted bool
}

// A timer is a deadline of a key, or of a hash's field.
type timer struct {
	name     []byte
	deadline int64
	tone     v.Tone
	gone     bool
}

// New returns the view of a node.
func New(node mechanism.Source) *View { return &View{node: node} }

func (view *View) table() *keyspace.DB { return view.node.Space.DBs[view.db] }

// Still implements [mechanism.View].
func (view *View) Still(f *v.Frame) {
	if view.table().Expires.Len() == 0 {
		view.db = max(slices.IndexFunc(view.node.Space.DBs, func(db *keyspace.DB) bool { return db.Expires.Len() > 0 }), 0)
	}
	view.drawTable(f)
	switch {
	case view.node.IsReplica:
		f.Tell(v.Plain, "expiry.still-replica")
	case view.node.Expiry.Off:
		f.Tell(v.Plain, "expiry.still-off")
	default:
		f.Tell(v.Plain, "expiry.still", view.node.Settings.Hz)
	}
}

// Follow implements [mechanism.View].
func (view *View) Follow(step trace.Step, pinned bool) (scene v.Scene) {
	switch s := step.(type) {
	case expiry.Checked:
		if len(view.checked) < maxTimers {
			view.checked = append(view.checked, timer{s.Key, s.Deadline, cmp.Or(v.ToneIf(s.Due, v.Removed), v.Visited), s.Due})
		}
	case expiry.RoundEnded:
		return view.roundEnded(s, pinned)
	case server.KeyExpiring:
		if s.Lazily {
			return view.foundOverdue(s)
		}
	case hashes.FieldExpiring:
		if s.Lazily || pinned {
			return view.fieldExpiring(s)
		}
	case server.KeyFound:
		if pinned && s.Entry != nil {
			before, _ := view.node.Space.DBs[s.DB].PeekDeadline(s.Entry)
			view.noteLookup(s.DB, s.Entry.Key.Bytes(), before)
		}
	case server.KeyStored:
		if pinned {
			view.noteLookup(s.DB, s.Entry.Key.Bytes(), 0)
		}
	case server.Finished:
		scene, view.outcome, view.deleted = view.outcome, v.Scene{}, false
	case mechanism.TurnEnded:
		view.turn = turn{}
	}
	return scene
}

// roundEnded draws the rounds of a cycle that found something. The others come ten times a second, and show in the still.
func (view *View) roundEnded(round expiry.RoundEnded, pinned bool) (scene v.Scene) {
	checked := view.checked
	view.checked = nil
	if !view.goesOn || round.DB != view.db {
		view.rounds = 0
	}
	if !pinned || round.Checked == 0 || round.Expired == 0 && view.rounds == 0 {
		return scene
	}
	view.db, view.rounds = round.DB, view.rounds+1
	view.goesOn = round.Again && view.table().Expires.Len() > 0
	draw := func(f *v.Frame) { view.drawRound(f, checked, round) }
	percent := 100 * round.Expired / round.Checked
	switch {
	case !view.goesOn:
		caption := "expiry.round-stops"
		if round.Again {
			caption = "expiry.round-empties"
		}
		scene = mechanism.Scene(v.Milestone, draw, cmp.Or(v.ToneIf(round.Expired > 0, v.Removed), v.Visited),
			caption, view.rounds, round.Expired, round.Checked, percent, round.StalePercent)
	case view.rounds <= shownRounds:
		scene = mechanism.Scene(v.Notable, draw, v.Removed,
			"expiry.round-repeats", view.rounds, round.Expired, round.Checked, percent, round.StalePercent)
	}
	scene.Work = "work.expiry-rounds"
	return scene
}

func (view *View) foundOverdue(s server.KeyExpiring) v.Scene {
	view.db = s.DB
	deadline, _ := view.table().PeekDeadline(s.Entry)
	t := timer{name: s.Entry.Key.Bytes(), deadline: deadline, tone: v.Visited}
	scene := view.scene(v.Routine, t, "expiry.overdue", v.Data(t.name), mechanism.Span(view.node.Now()-deadline))
	t.tone, t.gone = v.Removed, true
	view.outcome, view.deleted = view.scene(v.Notable, t, "expiry.deleted", v.Data(t.name)), true
	scene.Work = "work.expired"
	return scene
}

func (view *View) fieldExpiring(s hashes.FieldExpiring) v.Scene {
	view.db = s.DB
	key := s.Entry.Key.Bytes()
	t, caption := timer{name: slices.Concat(key[:min(len(key), 64)], []byte(" › "), s.Field[:min(len(s.Field), 64)]), tone: v.Removed, gone: true}, "expiry.field-swept"
	if s.Lazily {
		caption = "expiry.field-lazy"
	}
	return view.scene(v.Routine, t, caption, v.Data(s.Field), v.Data(key))
}

// noteLookup has the end of the command show what became of a key's deadline.
func (view *View) noteLookup(db int, name []byte, before int64) {
	if view.deleted {
		return
	}
	view.outcome = v.Scene{Weight: v.Notable, Draw: func(f *v.Frame) {
		view.db = db
		entry := view.table().Expires.Peek(name)
		switch {
		case entry == nil && before != 0:
			view.drawTable(f, timer{name, before, v.Removed, true})
			f.Tell(v.Removed, "expiry.cleared", v.Data(name))
		case entry == nil:
			view.drawTable(f)
			f.Tell(v.Plain, "expiry.lasting", v.Data(name))
		case entry.Value != before:
			view.drawTable(f, timer{name: name, deadline: entry.Value, tone: v.Added})
			f.Tell(v.Added, "expiry.set", v.Data(name), entry.Value)
		default:
			view.drawTable(f, timer{name: name, deadline: before, tone: v.Visited})
			f.Tell(v.Visited, "expiry.alive", v.Data(name), mechanism.Span(max(before-view.node.Now(), 0)))
		}
	}}
}

func (view *View) scene(weight v.Weight, t timer, caption string, args ...any) v.Scene {
	return mechanism.Scene(weight, func(f *v.Frame) { view.drawTable(f, t) }, t.tone, caption, args...)
}

// timers reads some of the expiry table, soonest first, with the marked ones among them.
func (view *View) timers(count int, marked []timer) []timer {
	timers := slices.Clone(marked)
	mechanism.Survey(view.table().Expires, 0, count, func(e *dict.Entry[int64]) {
		name := e.Key.Bytes()
		if len(timers) < count && !slices.ContainsFunc(marked, func(t timer) bool { return bytes.Equal(t.name, name) }) {
			timers = append(timers, timer{name: name, deadline: e.Value})
		}
	})
	slices.SortFunc(timers, func(a, b timer) int {
		return cmp.Or(cmp.Compare(a.deadline, b.deadline), mechanism.ByName(a.name, b.name))
	})
	return timers
}
