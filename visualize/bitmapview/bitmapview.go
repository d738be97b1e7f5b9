// Package bitmapview draws a string as the bits that it consists of.
package bitmapview

import (
	"github.com/redglass/redglass/engine/bitmap"
	"github.com/redglass/redglass/engine/trace"
	v "github.com/redglass/redglass/visualize"
)

// Name is the view's name.
const Name = "bitmap"

const (
	rows      = 4
	rowPitch  = 54
	bitHeight = 28
	byteGap   = 12
)

// A grid is bytes laid out in rows, with a range of their bits lit.
type grid struct {
	bytes []byte
	lit   bitmap.Range
	tone  v.Tone
}

// Still draws bytes from the frame's window.
func Still(f *v.Frame, bytes []byte, tone v.Tone) {
	grid{bytes, bitmap.Range{Last: 8*int64(len(bytes)) - 1}, tone}.drawPage(f, min(f.Window.At, len(bytes)-1))
	f.Tell(tone, "bitmap.still", len(bytes), 8*len(bytes))
}

// Follow returns the scene of a step.
func Follow(step trace.Step) v.Scene {
	var g grid
	var caption v.Phrase
	work := "work.fields"
	switch s := step.(type) {
	case bitmap.Read:
		g, caption = grid{s.Bytes, bitsOf(s.Field), v.Visited}, read(s)
	case bitmap.Written:
		g, caption = grid{s.Bytes, bitsOf(s.Field), v.Changed}, v.Say("bitmap.field-set", s.Field.Offset, s.Field.Width, s.Old, s.Value)
		if s.Field.Width == 1 {
			caption = v.Say("bitmap.bit-set", s.Field.Offset, s.Field.Offset/8, s.Old, s.Value, len(s.Bytes))
		}
	case bitmap.Counted:
		g, caption = grid{s.Bytes, s.Range, v.Visited}, v.Say("bitmap.counted", s.Range.First, s.Range.Last, s.Ones)
		work = "work.ranges"
	case bitmap.Searched:
		return searched(s)
	case bitmap.Combined:
		return v.Scene{Weight: v.Notable, Work: "work.ranges", Draw: func(f *v.Frame) { drawCombined(f, s) }}
	default:
		return v.Scene{}
	}
	return g.scene(g.lit.First, work, caption)
}

func (g grid) scene(focus int64, work string, caption v.Phrase) v.Scene {
	return v.Scene{Weight: v.Notable, Work: work, Draw: func(f *v.Frame) {
		g.drawPage(f, int(focus/8))
		f.Tone, f.Caption = g.tone, caption
	}}
}

func bitsOf(field bitmap.Field) bitmap.Range {
	return bitmap.Range{First: field.Offset, Last: field.Offset + int64(field.Width) - 1}
}

func read(s bitmap.Read) v.Phrase {
	switch {
	case s.Field.Offset >= 8*int64(len(s.Bytes)):
		return v.Say("bitmap.beyond", s.Field.Offset, len(s.Bytes))
	case s.Field.Width == 1:
		return v.Say("bitmap.bit-read", s.Field.Offset, s.Field.Offset/8, s.Value)
	}
	return v.Say("bitmap.field-read", s.Field.Offset, s.Field.Width, s.Value)
}

func searched(s bitmap.Searched) v.Scene {
	g, wanted := grid{s.Bytes, s.Range, v.Visited}, 0
	if s.One {
		wanted = 1
	}
	if s.Position < 0 {
		return g.scene(s.Range.Last, "work.ranges", v.Say("bitmap.not-found", wanted, s.Range.First, s.Range.Last))
	}
	g.lit.Last = s.Position
	return g.scene(s.Position, "work.ranges", v.Say("bitmap.found", wanted, s.Range.First, s.Position))
}

func bytesPerRow(f *v.Frame) int {
	if f.Width < 760 {
		return 2
	}
	return 4
}

// drawPage draws the page that holds the byte at focus, which may lie past the end.
func (g grid) drawPage(f *v.Frame, focus int) {
	perRow, total := bytesPerRow(f), max(len(g.bytes), focus+1)
	first := v.Page(focus, rows*perRow, total)
	for start := first; start < min(first+rows*perRow, total); start += perRow {
		g.drawRow(f, "bit", start, min(perRow, total-start))
	}
	last := min(first+rows*perRow, len(g.bytes)) - 1
	if first <= last {
		f.Pager(first, rows*perRow, len(g.bytes), v.Say("bitmap.page", first, last))
	}
}

func (g grid) drawRow(f *v.Frame, name string, start, count int) {
	perRow := bytesPerRow(f)
	width := min((f.Inner()-(perRow-1)*byteGap)/(8*perRow), 28)
	row := f.Row(rowPitch-bitHeight, bitHeight).Inset((f.Inner()-perRow*(8*width+byteGap)+byteGap)/2, 0)
	row.Y = max(row.Y, v.Margin+18)
	for at := start; at < start+count; at++ {
		area, b := v.R(row.X+(at-start)*(8*width+byteGap), row.Y, 8*width, row.H), byte(0)
		if at < len(g.bytes) {
			b = g.bytes[at]
			f.Label(v.ID(name+"-byte", at), area.Above(18).Inset(14, 0), v.Literal(v.Hex(b))).With(v.Small | v.Muted | v.End)
		}
		f.Label(v.ID(name+"-offset", at), area.Above(18), v.Say("bitmap.offset", int64(8*at))).With(v.Small | v.Muted | v.Start)
		for i := range 8 {
			offset, value := int64(8*at+i), int(b>>(7-i)&1)
			cell := f.Cell(v.ID(name, int(offset)), v.R(area.X+i*width, area.Y, width, area.H), v.Literal(value)).
				Shaded(value, 1).In(v.ToneIf(offset >= g.lit.First && offset <= g.lit.Last, g.tone))
			if offset != g.lit.Last {
				cell.With(v.Unmarked)
			}
			if at >= len(g.bytes) {
				cell.With(v.Dashed | v.Muted)
			}
		}
	}
}

// drawCombined sets the first bytes of the sources above those of the result.
func drawCombined(f *v.Frame, s bitmap.Combined) {
	const maxSources = 3
	operation := [...]string{bitmap.And: "AND", bitmap.Or: "OR", bitmap.Xor: "XOR", bitmap.Not: "NOT"}[s.Operation]
	count := min(bytesPerRow(f), len(s.Bytes))
	for i, source := range s.Sources[:min(len(s.Sources), maxSources)] {
		grid{source, bitmap.Range{Last: 8*int64(len(source)) - 1}, v.Visited}.drawRow(f, v.ID("source", i), 0, count)
	}
	f.Label("operation", f.Row(10, 18), v.Say("bitmap.operation", operation, len(s.Sources))).With(v.Bold)
	f.Height -= 6
	grid{s.Bytes, bitmap.Range{Last: int64(8*count) - 1}, v.Added}.drawRow(f, "bit", 0, count)
	f.Subject = v.Literal("BITOP ", operation)
	f.Tell(v.Added, "bitmap.combined", operation, len(s.Bytes))
}
