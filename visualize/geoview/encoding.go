package geoview

import (
	"github.com/redglass/redglass/engine/geo"
	v "github.com/redglass/redglass/visualize"
)

// halvings is how many bits of a score are drawn on the map.
const halvings = 8

// Encoded returns the scene in which a place's coordinates become its score.
func Encoded(s geo.Encoded) v.Scene {
	return v.Scene{Weight: v.Notable, Draw: func(f *v.Frame) {
		drawHalvings(f, s)
		drawBits(f, s)
		f.Tell(v.Added, "geo.encoded", v.Data(s.Member), s.Cell.Bits())
	}}
}

func bit(c geo.Cell, i int) int { return int(c.Bits() >> (2*c.Depth - 1 - i) & 1) }

// drawHalvings cuts the world in two again and again, and keeps the half that holds the place.
func drawHalvings(f *v.Frame, s geo.Encoded) {
	r := f.Row(0, 160).Inset(max(f.Inner()-416, 4)/2, 0)
	f.Panel("world", r)
	for i := range halvings {
		low, high := r, r
		if i%2 == 0 {
			low.W, high.X, high.W = r.W/2, r.X+r.W/2, r.W-r.W/2
			f.Line(v.ID("cut", i), r.North(), r.South())
		} else {
			high.H, low.Y, low.H = r.H/2, r.Y+r.H/2, r.H-r.H/2
			f.Line(v.ID("cut", i), r.West(), r.East())
		}
		dropped := high
		if r = low; bit(s.Cell, i) == 1 {
			dropped, r = low, high
		}
		if dropped.H >= 18 {
			f.Label(v.ID("dropped", i), dropped, v.Literal(1-bit(s.Cell, i))).With(v.Small | v.Muted)
		}
	}
	f.Panel("kept", r).In(v.Added).Explained("geo.kept", v.Bits(s.Cell.Bits()>>(2*s.Cell.Depth-halvings), halvings))
}

// drawBits sets the leading bits of each coordinate above their places in the score.
func drawBits(f *v.Frame, s geo.Encoded) {
	const cellWidth, nameWidth = 20, 104
	count := min((f.Inner()-nameWidth-cellWidth)/cellWidth/2*2, 2*geo.MaxDepth-2)
	row := f.Row(16, 24).Inset((f.Inner()-nameWidth-(count+1)*cellWidth)/2, 0)
	for i, name := range [...]v.Phrase{
		v.Say("geo.longitude", degrees(s.Point.Lon)), v.Say("geo.latitude", degrees(s.Point.Lat)), v.Say("geo.score"),
	} {
		y := row.Y + i*30
		f.Label(v.ID("name", i), v.R(row.X, y, nameWidth-6, row.H), name).With(v.Small | v.End)
		for n := range count {
			if i < 2 && n%2 != i {
				continue
			}
			cell := f.Cell(v.ID("bit", i, n), v.R(row.X+nameWidth+n*cellWidth, y, cellWidth, row.H), v.Literal(bit(s.Cell, n)))
			if cell.With(v.Unmarked).In(v.ToneIf(i == 2, v.Added)); n%2 == 1 {
				cell.Shaded(1, 5)
			}
		}
		f.Label(v.ID("more", i), v.R(row.Right()-cellWidth, y, cellWidth, row.H), v.Literal("…")).With(v.Muted)
	}
}
