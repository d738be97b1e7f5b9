// Package intsetview draws an intset to scale: its slots, a binary search through them, and their widening.
package intsetview

import (
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/intset"
	"github.com/redglass/redglass/engine/trace"
	v "github.com/redglass/redglass/visualize"
)

// Name is the view's name.
const Name = "intset"

const (
	rows       = 3
	slotHeight = 38
	rowPitch   = slotHeight + 24
)

// A picture is the page of slots that holds focus.
type picture struct {
	set   *intset.Set
	focus int
	// tone is the focus's, rest is that of the slots after it, and all is that of every other.
	tone, rest, all v.Tone
	header          v.Tone
	// low and high bound the slots that a search has not ruled out.
	low, high int
	widening  *intset.Widened
}

func newPicture(s *intset.Set, focus int, tone v.Tone) picture {
	return picture{set: s, focus: focus, tone: tone, high: s.Len() - 1}
}

// Still draws a set from the frame's window, with every slot in one tone.
func Still(f *v.Frame, s *intset.Set, tone v.Tone) {
	p := newPicture(s, f.Window.At, tone)
	p.all, p.rest = tone, tone
	p.draw(f)
	f.Tell(tone, "intset.still", s.Len(), s.Width())
}

// Follow returns the scene of a step.
func Follow(step trace.Step) v.Scene {
	scene := v.Scene{Weight: v.Notable}
	var p picture
	var caption v.Phrase
	tone := v.Visited
	switch s := step.(type) {
	case intset.Probed:
		p, scene.Work = newPicture(s.Set, s.Index, v.Visited), "work.comparisons"
		p.low, p.high, caption = s.Low, s.High, probed(s)
	case intset.Missed:
		p, caption = newPicture(s.Set, s.Index, v.Plain), v.Say("intset.missed", s.Value, s.Index)
		p.high = -1
	case intset.Outside:
		p, caption = newPicture(s.Set, max(s.Index-1, 0), v.Visited), v.Say("intset.outside", s.Value)
		if s.Set.Len() == 0 {
			return v.Scene{}
		}
	case intset.Upgrading:
		p, tone, scene.Weight = newPicture(s.Set, s.Set.Len(), v.Plain), v.Changed, v.Milestone
		p.header, caption = v.Changed, v.Say("intset.upgrading", s.Value, s.From, s.To)
	case intset.Widened:
		p, tone, scene.Weight, scene.Work = newPicture(s.Set, s.Index, v.Changed), v.Changed, v.Routine, "work.widened"
		p.widening, caption = &s, v.Say("intset.widened", s.Value, s.OldIndex*s.OldWidth, s.Index*s.Set.Width())
	case intset.Inserted:
		p, tone = newPicture(s.Set, s.Index, v.Added), v.Added
		p.header, p.rest = v.Changed, v.Changed
		caption = v.Say("intset.inserted", s.Value, s.Index, s.Set.Len()-1-s.Index)
		if s.Index == s.Set.Len()-1 {
			caption = v.Say("intset.appended", s.Value, s.Index)
		}
	case intset.Removing:
		p, tone, caption = newPicture(s.Set, s.Index, v.Removed), v.Removed, v.Say("intset.removing", s.Value, s.Index)
	case intset.Removed:
		p, tone = newPicture(s.Set, s.Index, v.Changed), v.Removed
		p.header, p.rest, caption = v.Changed, v.Changed, v.Say("intset.removed", s.Set.Len()-s.Index, s.Set.Width())
	default:
		return v.Scene{}
	}
	scene.Draw = func(f *v.Frame) {
		p.draw(f)
		f.Tone, f.Caption = tone, caption
	}
	return scene
}

func probed(s intset.Probed) v.Phrase {
	switch held := s.Set.At(s.Index); {
	case held < s.Value:
		return v.Say("intset.go-right", s.Value, held, s.Low, s.High)
	case held > s.Value:
		return v.Say("intset.go-left", s.Value, held, s.Low, s.High)
	}
	return v.Say("intset.found", s.Value, s.Index)
}

func (p picture) draw(f *v.Frame) {
	count, width := p.set.Len(), p.set.Width()
	rowBytes := min(max(f.Inner()/22/8*8, 16), 40)
	scale := min(f.Inner()/rowBytes, 28)
	area := f.Row(0, slotHeight).Inset((f.Inner()-rowBytes*scale)/2, 0)
	f.Cell("encoding", v.R(area.X, area.Y, 130, area.H), v.Say("intset.width", width)).Over(v.Literal("encoding")).
		In(p.header).With(v.Unmarked).Explained("intset.width-detail")
	f.Cell("length", v.R(area.X+130, area.Y, 90, area.H), v.Literal(count)).Over(v.Literal("length")).In(p.header)

	perPage := rows * rowBytes / width
	first := v.Page(p.focus, perPage, count)
	area.Y += rowPitch + 6
	slotAt := func(index, size int) (r v.Rect, shown bool) {
		offset := index*size - first*width
		return v.R(area.X+offset%rowBytes*scale, area.Y+offset/rowBytes*rowPitch, size*scale, slotHeight),
			offset >= 0 && offset < rows*rowBytes
	}
	if w := p.widening; w != nil {
		for i := first * width / w.OldWidth; i < w.OldIndex; i++ {
			r, shown := slotAt(i, w.OldWidth)
			if !shown {
				break
			}
			slot(f, r, i, w.Narrow(i), w.OldWidth)
		}
	}
	for i := first; i < min(first+perPage, count); i++ {
		r, _ := slotAt(i, width)
		if w := p.widening; w == nil || i >= w.Index && (i < count-1 || w.Index > w.OldIndex) {
			p.paint(slot(f, r, i, p.set.At(i), width), i)
		} else if i*width >= w.OldIndex*w.OldWidth {
			f.Cell(v.ID("free", i), r, v.Phrase{}).With(v.Dashed | v.Muted)
		}
	}
	f.Reserve(area.Y + min((count*width+rowBytes-1)/rowBytes, rows)*rowPitch - 24)
	if count > perPage {
		p.drawRange(f, area)
	}
	f.Pager(first, perPage, count, v.Say("intset.page", first, min(first+perPage, count)-1))
}

func (p picture) paint(s *v.Shape, index int) {
	switch {
	case index == p.focus && p.tone != v.Plain:
		s.In(p.tone)
	case index < p.low || index > p.high:
		s.With(v.Muted)
	case index > p.focus:
		s.In(p.rest).With(v.Unmarked)
	default:
		s.In(p.all).With(v.Unmarked)
	}
}

// drawRange shows how much of a set that does not fit on one page a search has left.
func (p picture) drawRange(f *v.Frame, area v.Rect) {
	whole := v.R(area.X, f.Row(12, 0).Y, area.W, 8)
	f.Panel("whole", whole)
	if p.tone == v.Visited {
		from, to := whole.W*p.low/p.set.Len(), whole.W*(p.high+1)/p.set.Len()
		f.Bar("range", v.R(whole.X+from, whole.Y, max(to-from, 2), whole.H)).In(v.Visited)
	}
}

func slot(f *v.Frame, r v.Rect, index int, value int64, width int) *v.Shape {
	digits := strconv.AppendInt(nil, value, 10)
	id, hex := v.ElementID(digits), v.Hex(binary.LittleEndian.AppendUint64(nil, uint64(value))[:width]...)
	if v.CodeWidth(len(hex), v.Small) > r.W-2 {
		hex = strings.ReplaceAll(hex, " ", "")
	}
	f.Label(id+"-index", r.Above(16), v.Literal(index)).With(v.Small | v.Muted)
	s := f.Cell(id, r, v.Literal(v.Data(digits))).Over(v.Literal(hex))
	if v.CodeWidth(len(digits), 0) > r.W-2 {
		s.With(v.Small).Detail = v.Literal(value)
	}
	return s
}
