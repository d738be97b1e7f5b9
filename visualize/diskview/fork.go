package diskview

import (
	"bytes"
	"slices"

	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/persist"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/mechanism"
)

const maxPages = 8

// A fork is the keys that stand for the memory of the running snapshot, whose epoch it has.
type fork struct {
	epoch [2]uint8
	pages []page
}

// A page is a key. If a write came to it before the snapshot did, old is what it held.
type page struct {
	db  int
	key []byte
	old v.Phrase
}

func summary(value *object.Object) v.Phrase {
	if value.Type() == object.TypeString {
		return v.Literal(v.Data(value.Bytes(new(object.Digits))))
	}
	return v.Literal(v.Data([]byte(value.Type().String())), "·", v.Digits(int64(value.Collection().Len())))
}

func (view *View) pages() []page {
	if space := view.node.Space; view.fork.epoch != space.Epoch() {
		view.fork = fork{epoch: space.Epoch()}
		for id, db := range space.DBs {
			mechanism.Survey(db.Keys, 0, maxPages-len(view.fork.pages), func(e *keyspace.Entry) {
				view.fork.pages = append(view.fork.pages, page{db: id, key: e.Key.Bytes()})
			})
		}
	}
	return view.fork.pages
}

func (view *View) keySaved(s persist.KeySaved) v.Scene {
	key := s.Entry.Key.Bytes()
	if s.BeforeWrite {
		pages := view.pages()
		i := slices.IndexFunc(pages, func(p page) bool { return p.db == s.DB && bytes.Equal(p.key, key) })
		if i < 0 {
			i, view.fork.pages = 0, append([]page{{}}, pages[:min(len(pages), maxPages-1)]...)
		}
		view.fork.pages[i], view.copied = page{s.DB, key, summary(&s.Entry.Value)}, key
		return v.Scene{}
	}
	if view.saves++; view.saves > shownSaves {
		return v.Scene{}
	}
	return view.scene(v.Routine, picture{tone: v.Visited, key: key}, "disk.key-saved", v.Data(key))
}

// drawFork draws each key between the two processes: once while they share it, and twice once it has been copied.
func (view *View) drawFork(f *v.Frame, p picture) {
	const barHeight, boxHeight, gap = 26, 36, 14
	status, pages := view.node.Store.Status(), view.pages()
	parent := f.Row(0, barHeight)
	child := v.R(parent.X, parent.Bottom()+2*boxHeight+4+2*gap, parent.W, barHeight)
	f.Box("parent", parent, v.Say("disk.parent")).With(v.Small | v.Muted)
	f.Box("child", child, v.Say("disk.child")).With(v.Small | v.Muted)
	grid := mechanism.NewGrid(v.R(parent.X, parent.Bottom()+gap, parent.W, boxHeight), max(parent.W/maxPages-8, 74), 1, 8)
	first := v.Page(slices.IndexFunc(pages, func(page page) bool { return p.key != nil && bytes.Equal(page.key, p.key) }), grid.Len(), len(pages))
	for i, page := range pages[first:min(first+grid.Len(), len(pages))] {
		id, name := v.IDOf(v.ID("page", page.db), page.key), v.Literal(v.Data(page.key))
		e, upper := view.node.Space.DBs[page.db].Keys.Peek(page.key), grid.At(i)
		tone := v.ToneIf(p.key != nil && bytes.Equal(page.key, p.key), p.tone)
		lower := upper
		if page.old.IsZero() {
			upper.Y += boxHeight/2 + 2
			lower = upper
		} else {
			lower.Y += boxHeight + 4
			f.Box(id+"-old", lower, name).Over(page.old).With(v.Small)
			tone = v.Changed
		}
		box := f.Box(id, upper, name).With(v.Small).In(tone)
		f.Line(id+"-parent", v.P(upper.North().X, parent.Bottom()), upper.North())
		link := f.Line(id+"-child", lower.South(), v.P(lower.South().X, child.Y))
		switch {
		case e == nil:
			box.With(v.Dashed).Over(v.Say("expiry.gone"))
		case page.old.IsZero() && (e.Value.Epoch == view.fork.epoch || tone != v.Plain):
			box.With(v.Muted).Over(v.Say("disk.page-saved"))
			link.With(v.Dashed)
		default:
			box.Over(summary(&e.Value))
		}
	}
	f.Gauge("progress", f.Row(6, 6), status.KeysSaved, status.Keys).In(v.Visited)
	mechanism.Aside(f, "saved", f.Row(4, 14), v.Say("disk.progress", status.KeysSaved, status.Keys, mechanism.Size(status.Copied)))
	mechanism.Aside(f, "model", f.Row(2, 14), v.Say("disk.fork-model")).Explained("disk.fork-model-detail")
}
