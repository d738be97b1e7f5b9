// Package listpackview draws the bytes of a listpack, and decodes each of them.
package listpackview

import (
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/trace"
	v "github.com/redglass/redglass/visualize"
)

// Name is the view's name.
const Name = "listpack"

// A Story follows the steps of one command in a listpack, or in several of one value.
type Story struct {
	// Extra is how many entries follow each name, such as a field's value.
	Extra int
	// Rows limits the rows of bytes, where the listpack shares the stage. Such a picture has no note.
	Rows int

	pack     *listpack.Listpack
	first    int    // the index of the first entry shown
	walked   [2]int // the first and the latest position of the current walk
	compared int
}

// marks say which entries a step concerns: those from one position up to another.
type marks struct {
	from, to int
	tone     v.Tone
	// focus is the position of the entry to show and decode, or listpack.None.
	focus int
	// edited lights the header, and shifted the entries that follow.
	edited, shifted bool
}

func spanMarks(span listpack.Span, tone v.Tone) marks {
	return marks{from: span.Pos, to: span.Pos + span.Size, tone: tone, focus: span.Pos}
}

// Follow returns the scene of a step.
func (s *Story) Follow(step trace.Step) v.Scene {
	scene := v.Scene{Weight: v.Notable}
	var m marks
	switch step := step.(type) {
	case listpack.Scanned:
		m, scene.Weight, scene.Work = s.walk(step.Place), v.Routine, "work.entries"
		if s.compared > 0 {
			return scene // a value between two comparisons needs no frame
		}
	case listpack.Compared:
		m, scene.Work = s.walk(step.Place), "work.comparisons"
		if s.compared++; !step.Match {
			scene.Weight = v.Routine
		}
	case listpack.Missed:
		m = s.walk(listpack.Place{Listpack: step.Listpack, Pos: step.Listpack.Size() - 1})
	case listpack.Inserted:
		m = s.edit(step.Span, v.Added, step.Shifted)
	case listpack.Replaced:
		m = s.edit(step.Span, v.Changed, step.Shifted)
		m.edited = step.Size != step.OldSize
	case listpack.Deleting:
		s.pack, m = step.Listpack, spanMarks(step.Span, v.Removed)
	case listpack.Deleted:
		m = s.edit(listpack.Span{Place: step.Place}, v.Removed, step.Shifted)
	default:
		return v.Scene{}
	}
	compared := s.compared
	if scene.Weight != v.Routine {
		s.walked, s.compared = [2]int{}, 0
	}
	scene.Draw = func(f *v.Frame) {
		s.draw(f, m)
		s.tell(f, step, compared)
	}
	return scene
}

// walk extends the current walk to a place. One that jumps, or is in another listpack, is a new walk.
func (s *Story) walk(at listpack.Place) marks {
	lp, latest := at.Listpack, s.walked[1]
	adjacent := func(a, b int) bool { return a < b && a+lp.Entry(a).Size() == b }
	if lp != s.pack || latest == 0 || !adjacent(latest, at.Pos) && !adjacent(at.Pos, latest) {
		s.walked[0] = at.Pos
	}
	s.pack, s.walked[1] = lp, at.Pos
	return marks{from: min(s.walked[0], at.Pos), to: max(s.walked[0], at.Pos) + 1, tone: v.Visited, focus: at.Pos}
}

func (s *Story) edit(span listpack.Span, tone v.Tone, shifted int) marks {
	m := spanMarks(span, tone)
	s.pack, m.edited, m.shifted = span.Listpack, true, shifted > 0
	return m
}

// Still draws a listpack from the entry with index first. Every entry has the given tone.
func (s *Story) Still(f *v.Frame, lp *listpack.Listpack, first int, tone v.Tone) {
	s.pack, s.first = lp, max(min(first, lp.Len()-s.stride()), 0)/s.stride()*s.stride()
	s.draw(f, marks{to: lp.Size() - 1, tone: tone, focus: listpack.None})
	f.Tell(tone, "listpack.still", lp.Len(), lp.Size())
}

func (s *Story) stride() int { return 1 + s.Extra }

func (s *Story) tell(f *v.Frame, step trace.Step, compared int) {
	at := func(pos int) v.Phrase { return shown(s.pack.Get(pos)) }
	switch step := step.(type) {
	case listpack.Scanned:
		f.Tell(v.Visited, "listpack.scanned", at(step.Pos), step.Pos)
	case listpack.Compared:
		if step.Match {
			f.Tell(v.Visited, "listpack.found", at(step.Pos), step.Pos, compared)
		} else {
			f.Tell(v.Visited, "listpack.differs", at(step.Pos), v.Data(step.Key))
		}
	case listpack.Missed:
		f.Tell(v.Visited, "listpack.missed", v.Data(step.Key), compared)
	case listpack.Inserted:
		if step.Shifted == 0 {
			f.Tell(v.Added, "listpack.appended", step.Count, step.Size)
		} else {
			f.Tell(v.Added, "listpack.inserted", step.Count, step.Size, step.Shifted)
		}
	case listpack.Replaced:
		if step.Size == step.OldSize {
			f.Tell(v.Changed, "listpack.overwritten", at(step.Pos), step.Size)
		} else {
			f.Tell(v.Changed, "listpack.resized", at(step.Pos), step.Size, step.OldSize, step.Shifted)
		}
	case listpack.Deleting:
		f.Tell(v.Removed, "listpack.deleting", step.Count, step.Size, at(step.Pos))
	case listpack.Deleted:
		if step.Shifted == 0 {
			f.Tell(v.Removed, "listpack.truncated", step.Size)
		} else {
			f.Tell(v.Removed, "listpack.deleted", step.Size, step.Shifted)
		}
	}
}

func shown(value listpack.Value) v.Phrase {
	if value.IsInt() {
		return v.Literal(value.Int)
	}
	return v.Literal(v.Quoted(value.Text))
}
