// Package hllview draws a HyperLogLog: how a hash becomes a register and a rank, the registers, and the estimate beside
// the true count.
package hllview

import (
	"math"
	"slices"
	"strconv"

	"github.com/redglass/redglass/engine/hll"
	"github.com/redglass/redglass/engine/trace"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/tally"
)

// Name is the view's name.
const Name = "hll"

const (
	cellWidth = 26
	rows      = 2
	// darkestRank is shaded fully.
	darkestRank = 24
)

// A picture is the page of registers that holds focus.
type picture struct {
	registers hll.Registers
	storage   v.Phrase
	truth     *tally.Tally
	focus     int
	tone      v.Tone
	hashed    *hll.Hashed
}

func pictureOf(s hll.Sketch, truth *tally.Tally) *picture {
	p := &picture{truth: truth, storage: v.Say("hll.sparse", s.Len())}
	if s.Dense() {
		p.storage = v.Say("hll.dense", s.Len())
	}
	_ = p.registers.Absorb(s) // a corrupt sketch is drawn as far as it can be read
	p.focus = max(slices.IndexFunc(p.registers[:], func(rank uint8) bool { return rank > 0 }), 0)
	return p
}

// Still draws a sketch from the frame's window, or else from its first register in use.
func Still(f *v.Frame, s hll.Sketch, truth *tally.Tally) {
	p := pictureOf(s, truth)
	if f.Window.At > 0 || f.Window.Open > 0 {
		p.focus = f.Window.At
	}
	p.draw(f)
	f.Tell(v.Plain, "hll.still")
}

// Follow returns the scene of a step, and keeps the tally, which may be nil.
func Follow(step trace.Step, truth *tally.Tally) v.Scene {
	var sketch hll.Sketch
	var hashed *hll.Hashed
	var caption v.Phrase
	scene, tone := v.Scene{Weight: v.Notable}, v.Changed
	switch s := step.(type) {
	case hll.Hashed:
		sketch, hashed, tone, scene.Work = s.Sketch, &s, v.Visited, "work.hashes"
		caption = v.Say("hll.hashed", v.Data(s.Element), s.Register, int(s.Rank)-1, int(s.Rank))
	case hll.Offered:
		if truth != nil {
			truth.Add(s.Element)
			truth.Registers[s.Register] = max(s.Old, s.Rank)
		}
		sketch, hashed, caption = s.Sketch, &s.Hashed, v.Say("hll.raised", s.Register, int(s.Old), int(s.Rank))
		if s.Rank <= s.Old {
			tone, caption.ID = v.Visited, "hll.kept"
		}
	case hll.Promoted:
		sketch, scene.Weight, caption = s.Sketch, v.Milestone, v.Say("hll.promoted", s.SparseSize, hll.DenseSize)
	case hll.Merged:
		sketch, caption = s.Sketch, v.Say("hll.merged")
	case hll.Counted:
		sketch, tone, caption = s.Sketch, v.Visited, v.Say("hll.counted", s.Count)
		if s.Cached {
			caption.ID = "hll.cached"
		}
	case hll.UnionCounted:
		scene.Draw = func(f *v.Frame) {
			(&picture{registers: s.Union, storage: v.Say("hll.union")}).draw(f)
			f.Subject = v.Literal("PFCOUNT")
			f.Tell(v.Visited, "hll.union-counted", s.Count)
		}
		return scene
	default:
		return v.Scene{}
	}
	scene.Draw = func(f *v.Frame) {
		p := pictureOf(sketch, truth)
		if p.hashed = hashed; hashed != nil {
			p.focus, p.tone = hashed.Register, tone
		}
		p.draw(f)
		f.Tone, f.Caption = tone, caption
	}
	return scene
}

func (p *picture) draw(f *v.Frame) {
	columns := 12
	if f.Inner() >= 16*cellWidth {
		columns = min(f.Inner()/cellWidth/16*16, 32)
	}
	area := f.Row(0, 18).Inset((f.Inner()-columns*cellWidth)/2, 0)
	p.drawHash(f, area)
	area.Y += 56
	f.Heading("registers", area, v.Say("hll.registers", p.storage)).With(v.Small)
	first := v.Page(p.focus, rows*columns, hll.RegisterCount)
	last := min(first+rows*columns, hll.RegisterCount) - 1
	for i := first; i <= last; i++ {
		rank := int(p.registers[i])
		r := v.R(area.X+(i-first)%columns*cellWidth, area.Y+22+(i-first)/columns*cellWidth, cellWidth, cellWidth)
		cell := f.Cell(v.ID("register", i), r, v.Literal(rank)).With(v.Small).In(v.ToneIf(i == p.focus, p.tone))
		if rank == 0 {
			cell.With(v.Muted)
		} else if cell.Explained("hll.register", i, rank); i != p.focus || p.tone == v.Plain {
			cell.Shaded(min(rank+3, darkestRank/2), darkestRank)
		}
	}
	f.Window.Open = 1 // so that a pan to register 0 is not taken for no pan
	f.Pager(first, rows*columns, hll.RegisterCount, v.Say("hll.page", first, last))
	p.drawEstimate(f, v.R(area.X, f.Row(12, 0).Y, area.W, 84))
}

// drawHash splits the hash into the bits that give the rank and those that pick the register.
func (p *picture) drawHash(f *v.Frame, area v.Rect) {
	const maxRankBits = 12
	if p.hashed == nil {
		f.Note("hash-hint", v.R(area.X, area.Y, area.W, v.NoteHeight(2)), v.Say("hll.hint")).With(v.Muted)
		return
	}
	h, count := p.hashed, min(int(p.hashed.Rank), maxRankBits)
	rankBits := v.Bits(h.Hash>>hll.IndexBits, count)
	r := v.R(area.Centre().X-162, area.Y, 0, 42)
	part := func(id string, width int, bits string, meaning v.Phrase) *v.Shape {
		r.X, r.W = r.Right(), width
		return f.Cell(id, r, v.Literal(bits)).Over(meaning)
	}
	part("hash-high", 96, "…"+v.Bits(h.Hash>>(hll.IndexBits+count), 8), v.Literal(v.Data(h.Element))).With(v.Muted)
	part("hash-rank", 106, rankBits, v.Say("hll.rank", int(h.Rank))).In(v.Visited).With(v.Unmarked)
	part("hash-index", 122, v.Bits(h.Hash, hll.IndexBits), v.Say("hll.index", h.Register)).In(v.Visited).With(v.Unmarked)
}

// drawEstimate sets the histogram, which is all that the estimate is made from, beside the estimate and the truth.
func (p *picture) drawEstimate(f *v.Frame, area v.Rect) {
	var histogram hll.Histogram
	for _, rank := range &p.registers {
		histogram[rank]++
	}
	chart, figures := area, area.Inset(0, 20)
	if area.W < 600 {
		figures.Y = area.Bottom() + 8
	} else {
		chart.W = area.W - 340
		figures.X, figures.W = area.Right()-324, 324
	}
	f.Label("histogram", v.R(chart.X, chart.Y, chart.W, 14), v.Say("hll.histogram")).With(v.Small | v.Muted | v.Start)
	count, tallest := min(chart.W/20, 20), int(max(slices.Max(histogram[1:]), 1))
	for rank := 1; rank <= count; rank++ {
		column := v.R(chart.X+(rank-1)*chart.W/count, chart.Bottom()-14, chart.W/count-3, 14)
		height := (int(histogram[rank])*(chart.H-34) + tallest - 1) / tallest
		f.Bar(v.ID("bar", rank), column.Above(height+1)).With(v.Muted).In(v.ToneIf(p.hashed != nil && int(p.hashed.Rank) == rank, p.tone))
		f.Label(v.ID("bar-rank", rank), column, v.Literal(rank)).With(v.Small | v.Muted)
	}
	estimate, truth, errorText := histogram.Estimate(), v.Literal("?"), "?"
	detail := "hll.truth-unknown"
	if n, known := p.truth.Len(); known && p.truth.Registers == p.registers {
		relative := (float64(estimate) - float64(n)) / math.Max(float64(n), 1)
		truth, errorText, detail = v.Literal(n), strconv.FormatFloat(100*relative, 'f', 2, 64)+"%", "hll.truth-known"
	}
	figures.W = (figures.W - 12) / 3
	f.Box("estimate", figures, v.Literal(v.Data(strconv.AppendUint(nil, estimate, 10)))).Over(v.Say("hll.estimate")).With(v.Bold)
	figures.X += figures.W + 6
	f.Box("truth", figures, truth).Over(v.Say("hll.truth")).With(v.Bold | v.Dashed).Explained(detail)
	figures.X += figures.W + 6
	f.Box("error", figures, v.Literal(errorText)).Over(v.Say("hll.error")).With(v.Dashed).Explained("hll.standard-error")
}
