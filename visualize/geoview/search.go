package geoview

import (
	"math"
	"slices"
	"strconv"

	"github.com/redglass/redglass/engine/geo"
	"github.com/redglass/redglass/engine/trace"
	v "github.com/redglass/redglass/visualize"
)

const metresPerDegree = geo.EarthRadius * math.Pi / 180

// A Story follows one search.
type Story struct {
	// measured are the latest members that the search has come to.
	measured []measurement
}

type measurement struct {
	place
	distance v.Phrase
	inside   bool
}

// Follow returns the scene of a step.
func (s *Story) Follow(step trace.Step) v.Scene {
	scene := v.Scene{Weight: v.Notable}
	var search geo.Search
	var caption v.Phrase
	open, tone := -1, v.Visited
	switch step := step.(type) {
	case geo.CellsChosen:
		search, caption = step.Search, v.Say("geo.chosen", len(step.Cells), 2*step.Cells[0].Depth)
	case geo.CellOpened:
		from, to := step.Cells[step.Index].Scores()
		search, open, scene.Work = step.Search, step.Index, "work.cells"
		caption = v.Say("geo.opened", step.Index+1, uint64(from), uint64(to)-1)
	case geo.Measured:
		m := measurement{placeOf(step.Member, step.Point), distance(step.Distance), step.Inside}
		s.measured = append(s.measured[max(len(s.measured)+1-maxPlaces, 0):], m)
		search, open, scene.Weight, scene.Work = step.Search, step.Index, v.Routine, "work.measured"
		if caption = v.Say("geo.outside", m.name, m.distance); m.inside {
			tone, caption.ID = v.Added, "geo.inside"
		}
	default:
		return v.Scene{}
	}
	scene.Draw = func(f *v.Frame) {
		s.draw(f, search, open)
		f.Tone, f.Caption = tone, caption
	}
	return scene
}

func distance(metres float64) v.Phrase {
	if metres < 1000 {
		return v.Literal(strconv.FormatFloat(metres, 'f', 1, 64), " m")
	}
	return v.Literal(strconv.FormatFloat(metres/1000, 'f', 1, 64), " km")
}

// draw shows the centre's cell among its neighbours, the area, and what has been measured.
func (s *Story) draw(f *v.Frame, search geo.Search, open int) {
	const listWidth = 240
	area := f.Row(0, mapHeight)
	list := v.R(area.X, area.Bottom()+8, area.W, 3*30)
	if !f.Narrow() {
		area = area.Inset(max(area.W-listWidth-560, 0)/2, 0)
		area.W -= listWidth + 16
		list = v.R(area.Right()+16, area.Y, listWidth, area.H)
	}
	middle := search.Cells[0]
	low, high := middle.Corners()
	lonSpan, latSpan := high.Lon-low.Lon, high.Lat-low.Lat
	c := newChart(area, middle.Centre(), 3*lonSpan, 3*latSpan)
	for i := range 9 {
		east, north := i%3-1, i/3-1
		from := c.at(geo.Point{Lon: low.Lon + float64(east)*lonSpan, Lat: high.Lat + float64(north)*latSpan})
		to := c.at(geo.Point{Lon: high.Lon + float64(east)*lonSpan, Lat: low.Lat + float64(north)*latSpan})
		index := slices.Index(search.Cells, middle.Moved(east, north))
		r := v.R(from.X, from.Y, to.X-from.X, to.Y-from.Y)
		cell := f.Cell(v.ID("cell", i), r.Inset(min(r.W/4, 1), min(r.H/4, 1)), v.Phrase{}).With(v.Overlay)
		if index < 0 {
			cell.With(v.Dashed | v.Muted)
			continue
		}
		if cell.In(v.ToneIf(open < 0 || index == open, v.Visited)).With(v.Unmarked); cell.W >= 16 && cell.H >= 18 {
			f.Label(cell.ID+"-order", v.R(cell.X+4, cell.Y+3, 10, 14), v.Literal(index+1)).With(v.Small | v.Muted)
		}
	}
	drawArea(f, c, search.Area)
	for _, m := range s.measured {
		m.point.Lon = c.centre.Lon + math.Remainder(m.point.Lon-c.centre.Lon, 360)
		m.dot(f, c.at(m.point)).In(v.ToneIf(m.inside, v.Added))
	}
	s.drawList(f, list)
}

func drawArea(f *v.Frame, c chart, a geo.Area) {
	rise := min(a.HalfHeight/metresPerDegree, 360)
	run := min(a.HalfWidth/metresPerDegree, 360) * c.yScale / c.xScale
	bulge := 0.5523 // of a Bézier curve that is a quarter of a circle
	if a.IsBox {
		bulge = 1
	}
	for i, sign := range [...][2]float64{{1, 1}, {1, -1}, {-1, -1}, {-1, 1}} {
		at := func(x, y float64) v.Point {
			return c.at(geo.Point{Lon: a.Centre.Lon + sign[0]*x*run, Lat: a.Centre.Lat + sign[1]*y*rise})
		}
		quarter := f.Line(v.ID("area", i), at(1, 0), at(1, bulge), at(bulge, 1), at(0, 1)).In(v.Visited).With(v.Overlay)
		if !a.IsBox {
			quarter.With(v.Curved)
		}
	}
	centre := c.at(a.Centre)
	f.Line("centre-across", v.P(centre.X-5, centre.Y), v.P(centre.X+5, centre.Y)).In(v.Visited).With(v.Overlay)
	f.Line("centre-down", v.P(centre.X, centre.Y-5), v.P(centre.X, centre.Y+5)).In(v.Visited).With(v.Overlay)
}

func (s *Story) drawList(f *v.Frame, r v.Rect) {
	f.Reserve(r.Bottom())
	if len(s.measured) == 0 {
		f.Note("hint", v.R(r.X, r.Y, r.W, v.NoteHeight(4)), v.Say("geo.hint")).With(v.Muted)
	}
	for i, m := range s.measured[max(len(s.measured)-r.H/30, 0):] {
		row := f.Box(m.id+"-row", v.R(r.X, r.Y+i*30, r.W, 24), v.Literal(m.name, " · ", m.distance)).With(v.Start)
		if row.In(v.ToneIf(m.inside, v.Added)); !m.inside {
			row.With(v.Muted | v.Dashed)
		}
	}
}
