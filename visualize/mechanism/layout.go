package mechanism

import v "github.com/redglass/redglass/visualize"

// A Grid divides an area into equal places, row by row.
type Grid struct {
	v.Rect
	Columns, Rows, Gap int
}

// NewGrid fits as many columns of at least a width as it can into an area, which is one row high.
func NewGrid(row v.Rect, leastWidth, rows, gap int) Grid {
	row.H = rows*(row.H+gap) - gap
	return Grid{row, max((row.W+gap)/(leastWidth+gap), 1), rows, gap}
}

// Len returns the number of places.
func (g Grid) Len() int { return g.Columns * g.Rows }

// At returns place i.
func (g Grid) At(i int) v.Rect {
	across, down := (g.W+g.Gap)/g.Columns, (g.H+g.Gap)/g.Rows
	return v.R(g.X+i%g.Columns*across, g.Y+i/g.Columns*down, across-g.Gap, down-g.Gap)
}

// Aside adds a line of small grey text at the start of r.
func Aside(f *v.Frame, id string, r v.Rect, text v.Phrase) *v.Shape {
	return f.Label(id, r, text).With(v.Small | v.Muted | v.Start)
}

// Hint adds a grey note at the top of an area, with room for a sentence or two.
func Hint(f *v.Frame, id string, r v.Rect, text v.Phrase) {
	const longest = 880 // the width of a hint on one line
	r.H = v.NoteHeight(longest/(r.W-24) + 1)
	f.Note(id, r, text).With(v.Muted)
}

// Threshold marks a limit at x across a gauge, and names it below.
func Threshold(f *v.Frame, id string, gauge v.Rect, x int, name v.Phrase) {
	const width = 210
	f.Cell(id, v.R(x-1, gauge.Y-4, 3, gauge.H+8), v.Phrase{}).With(v.Overlay).Shaded(1, 1)
	label := v.R(min(max(x-width/2, gauge.X), gauge.Right()-width), gauge.Bottom()+5, width, 14)
	shape := f.Label(id+"-name", label, name).With(v.Small | v.Bold)
	if x-gauge.X < width/2 {
		shape.With(v.Start).X = max(x-20, gauge.X)
	} else if gauge.Right()-x < width/2 {
		shape.With(v.End).X = min(x+20, gauge.Right()) - width
	}
}

// Scene is a scene that draws a picture and then captions it.
func Scene(weight v.Weight, draw func(*v.Frame), tone v.Tone, caption string, args ...any) v.Scene {
	return v.Scene{Weight: weight, Draw: func(f *v.Frame) {
		draw(f)
		f.Tell(tone, caption, args...)
	}}
}
