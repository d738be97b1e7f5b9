// Package quicklistview draws a quicklist: a stretch of its chain of nodes, and the listpack inside one of them.
package quicklistview

import (
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/quicklist"
	"github.com/redglass/redglass/engine/trace"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/listpackview"
)

// Name is the view's name.
const Name = "quicklist"

// A Story follows the steps of one command in one quicklist.
type Story struct {
	open   *quicklist.Node
	inside listpackview.Story
	first  int // the index of the first node shown
	// ids keeps each node's id as others come and go before it.
	ids   map[*quicklist.Node]string
	taken map[string]bool
}

// marks say which nodes a step concerns. The first is kept in sight.
type marks struct {
	nodes [2]*quicklist.Node
	tones [2]v.Tone
}

func mark(n *quicklist.Node, tone v.Tone) marks {
	return marks{[2]*quicklist.Node{n}, [2]v.Tone{tone}}
}

// Follow returns the scene of a step of q or of a listpack in it.
func (s *Story) Follow(step trace.Step, q *quicklist.Quicklist) v.Scene {
	if step, ok := step.(interface{ In() *quicklist.Quicklist }); ok && step.In() != q {
		s.open = nil
		return v.Scene{}
	}
	scene := v.Scene{Weight: v.Notable}
	var m marks
	switch step := step.(type) {
	case quicklist.Hopped:
		m, scene.Weight, scene.Work = mark(step.Node, v.Visited), v.Routine, "work.nodes"
	case quicklist.Entered:
		s.open, s.inside = step.Node, listpackview.Story{}
		return v.Scene{Work: "work.nodes"}
	case quicklist.NodeAdded:
		m = mark(step.Node, v.Added)
	case quicklist.NodeRemoving:
		m = mark(step.Node, v.Removed)
	case quicklist.NodeRemoved:
		m, s.open = marks{[2]*quicklist.Node{step.Prev, step.Next}, [2]v.Tone{v.Changed, v.Changed}}, nil
	case quicklist.Split:
		m = marks{[2]*quicklist.Node{step.Node, step.Rest}, [2]v.Tone{v.Changed, v.Added}}
	case quicklist.Merged:
		m, s.open = mark(step.Node, v.Changed), nil
	case quicklist.Compressed:
		m = mark(step.Node, v.Changed)
	case quicklist.Decompressed:
		m, scene.Work = mark(step.Node, v.Changed), "work.inflated"
	default:
		return s.followInside(step, q)
	}
	scene.Draw = func(f *v.Frame) {
		index := s.drawChain(f, q, m)
		if n := m.focus(); n != nil {
			s.drawInside(f, n, index, 0, v.ToneIf(m.tones[0] == v.Added || m.tones[0] == v.Removed, m.tones[0]))
		}
		tell(f, step, q, index+1)
	}
	return scene
}

func (m marks) focus() *quicklist.Node {
	if m.nodes[0] == nil {
		return m.nodes[1]
	}
	return m.nodes[0]
}

func (s *Story) followInside(step trace.Step, q *quicklist.Quicklist) v.Scene {
	in, ok := step.(interface{ In() *listpack.Listpack })
	if !ok || s.open == nil || !holds(s.open, in.In()) {
		return v.Scene{}
	}
	scene := s.inside.Follow(step)
	if drawBytes, open := scene.Draw, s.open; drawBytes != nil {
		scene.Draw = func(f *v.Frame) {
			index := s.drawChain(f, q, mark(open, v.Visited))
			s.openHeading(f, index)
			drawBytes(f)
			if f.Tone != v.Visited {
				f.Find(s.ids[open]).In(v.Changed)
			}
		}
	}
	return scene
}

// holds reports whether lp is the node's listpack, or the copy that a compressed node is read from.
func holds(n *quicklist.Node, lp *listpack.Listpack) bool {
	if n.Compressed() {
		return n.Size() == lp.Size()
	}
	return n.Listpack() == lp
}

// Still draws q with the node open that the frame's window names, or else the first.
func (s *Story) Still(f *v.Frame, q *quicklist.Quicklist) {
	n := q.Head()
	for range min(max(f.Window.Open, 1), q.NodeCount()) - 1 {
		n = n.Next()
	}
	if n != nil {
		s.drawInside(f, n, s.drawChain(f, q, mark(n, v.Plain)), f.Window.At, v.Plain)
	}
	f.Tell(v.Plain, "quicklist.still", q.Len(), q.NodeCount(), limit(q))
}

func (s *Story) openHeading(f *v.Frame, index int) {
	s.inside.Rows, f.Window.Open = 2, index+1
	if f.Narrow() {
		s.inside.Rows = 3
	}
	f.Heading("inside", f.Row(12, 18), v.Say("quicklist.inside", index+1))
}

func (s *Story) drawInside(f *v.Frame, n *quicklist.Node, index, first int, tone v.Tone) {
	s.openHeading(f, index)
	if n.Plain() {
		f.Note("plain", f.Row(6, v.NoteHeight(2)), v.Say("quicklist.plain", n.Size()))
		return
	}
	(&listpackview.Story{Rows: s.inside.Rows}).Still(f, n.Listpack(), first, tone)
}

func limit(q *quicklist.Quicklist) v.Phrase {
	if q.Fill() < 0 {
		return v.Say("quicklist.limit-bytes", q.Fill().SizeLimit())
	}
	return v.Say("quicklist.limit-entries", max(int(q.Fill()), 1), q.Fill().SizeLimit())
}

func tell(f *v.Frame, step trace.Step, q *quicklist.Quicklist, number int) {
	switch step := step.(type) {
	case quicklist.Hopped:
		f.Tell(v.Visited, "quicklist.hopped", number, step.Node.Len(), step.Remaining-step.Node.Len())
	case quicklist.NodeAdded:
		if step.Beside == nil || step.Node.Plain() {
			f.Tell(v.Added, "quicklist.added", number)
		} else {
			f.Tell(v.Added, "quicklist.overflowed", number, limit(q))
		}
	case quicklist.NodeRemoving:
		f.Tell(v.Removed, "quicklist.removing", number)
	case quicklist.NodeRemoved:
		f.Tell(v.Removed, "quicklist.removed", q.NodeCount())
	case quicklist.Split:
		f.Tell(v.Changed, "quicklist.split", number, step.Rest.Len())
	case quicklist.Merged:
		f.Tell(v.Changed, "quicklist.merged", number, step.Count)
	case quicklist.Compressed:
		f.Tell(v.Changed, "quicklist.compressed", number, step.Node.Size(), len(step.Node.Stored()), q.Depth())
	case quicklist.Decompressed:
		id := "quicklist.decompressed"
		if step.OnlyToRead {
			id = "quicklist.inflated"
		}
		f.Tell(v.Changed, id, number, step.StoredSize, step.Node.Size())
	}
}
