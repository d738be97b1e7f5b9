// Package ziplistview sets a list's listpack beside the ziplist that Redis used before 7.0.
//
// The ziplist is a real one, built from the same elements for the occasion. Each change to the listpack is made to it
// too, and its own steps are drawn, so a cascading update is seen to happen in the one and not in the other.
package ziplistview

import (
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/engine/ziplist"
	v "github.com/redglass/redglass/visualize"
)

// Name is the view's name.
const Name = "ziplist"

// A pair is the same elements in both forms.
type pair struct {
	zip  *ziplist.Ziplist
	pack *listpack.Listpack
	hook trace.Hook

	// The listpack has gained count entries at index. focus is the ziplist's entry to keep in sight.
	index, count, focus int
	// rewritten counts the ziplist's entries after those whose prevlen has changed its width.
	rewritten int
	updated   bool // the focus has just had its prevlen written
}

// newPair builds a ziplist of the elements of lp, less those from index on that a step has just added.
func newPair(lp *listpack.Listpack, index, added int) *pair {
	p := &pair{pack: lp, index: index, focus: index}
	p.zip = ziplist.New(&p.hook)
	i := 0
	for _, value := range lp.All() {
		if i < index || i >= index+added {
			p.zip.Insert(p.zip.Len(), value)
		}
		i++
	}
	return p
}

// Still draws both forms from the frame's window.
func Still(f *v.Frame, lp *listpack.Listpack) {
	newPair(lp, f.Window.At, 0).draw(f)
	f.Tell(v.Plain, "ziplist.still")
}

// Follow repeats a change to a listpack on a ziplist, and passes the scenes of that to show. It reports whether the
// step was such a change.
func Follow(step trace.Step, show func(v.Scene)) bool {
	switch s := step.(type) {
	case listpack.Inserted:
		p := newPair(s.Listpack, s.Listpack.IndexOf(s.Pos), s.Count)
		p.watch(show)
		for pos := s.Pos; p.count < s.Count; pos = s.Listpack.Next(pos) {
			p.count++
			p.zip.Insert(p.index+p.count-1, s.Listpack.Get(pos))
		}
		p.conclude(show)
	case listpack.Deleting:
		p, after := newPair(s.Listpack, s.Listpack.IndexOf(s.Pos), 0), s.Listpack.Clone()
		after.Delete(s.Pos, s.Count)
		p.pack = &after
		for range s.Count - 1 {
			p.zip.Delete(p.index)
		}
		p.watch(show)
		p.zip.Delete(p.index)
		p.conclude(show)
	default:
		return false
	}
	return true
}

func (p *pair) show(show func(v.Scene), scene v.Scene, tone v.Tone, caption v.Phrase) {
	scene.Draw = func(f *v.Frame) {
		p.draw(f)
		f.Tone, f.Caption = tone, caption
	}
	show(scene)
}

func (p *pair) watch(show func(v.Scene)) {
	p.hook.Attach(trace.ObserverFunc(func(step trace.Step) {
		scene := v.Scene{Weight: v.Notable}
		switch s := step.(type) {
		case ziplist.Inserted:
			p.rewritten, p.focus, p.updated = 0, p.index+p.count-1, false
			p.show(show, scene, v.Added, v.Say("ziplist.inserted", s.Size))
		case ziplist.Deleted:
			p.show(show, scene, v.Removed, v.Say("ziplist.deleted", s.Size))
		case ziplist.PrevlenUpdated:
			e := p.zip.Entry(s.Pos)
			p.updated = true
			caption := v.Say("ziplist.updated", e.Prevlen, e.PrevlenWidth)
			if p.focus = p.index + p.count + s.Depth; e.PrevlenWidth != s.OldWidth {
				p.rewritten, scene.Work = p.rewritten+1, "work.cascaded"
				caption = v.Say("ziplist.resized", e.Prevlen, e.PrevlenWidth, s.OldWidth, e.Size())
			}
			p.show(show, scene, v.Changed, caption)
		}
	}))
}

func (p *pair) conclude(show func(v.Scene)) {
	if p.rewritten > 0 {
		p.show(show, v.Scene{Weight: v.Milestone}, v.Changed, v.Say("ziplist.cascaded", p.rewritten))
	}
}
