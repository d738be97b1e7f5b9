// Package geoview draws a sorted set of places: how coordinates become a score, and the cells that a search reads.
package geoview

import (
	"math"
	"slices"
	"strconv"

	"github.com/redglass/redglass/engine/geo"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/skiplist"
	v "github.com/redglass/redglass/visualize"
)

// Name is the view's name.
const Name = "geo"

const (
	maxPlaces = 40
	mapHeight = 280
	dotSize   = 10
)

// Suits reports whether a sorted set's scores look like places. Those of the rest of the world have 45 to 52 bits,
// and only a corner of Antarctica has fewer.
func Suits(z *object.ZSet) bool {
	for _, end := range []func(func(object.Element) bool){z.All(), z.Backward()} {
		for e := range end {
			if e.Score < 1<<44 || e.Score >= 1<<(2*geo.MaxDepth) || e.Score != math.Trunc(e.Score) {
				return false
			}
			break
		}
	}
	return true
}

// A place is a member and where it is.
type place struct {
	id    string
	name  v.Datum
	point geo.Point
}

func placeOf(member []byte, point geo.Point) place {
	return place{v.ElementID(member), v.Data(member), point}
}

func degrees(d float64) string { return strconv.FormatFloat(d, 'f', 4, 64) }

// A chart maps the part of the world around centre onto a rectangle, at one scale both ways.
type chart struct {
	v.Rect
	centre         geo.Point
	xScale, yScale float64 // pixels a degree
}

// newChart fits so many degrees into the middle of r.
func newChart(r v.Rect, centre geo.Point, lonSpan, latSpan float64) chart {
	squeeze := math.Cos(centre.Lat * math.Pi / 180)
	scale := min(float64(r.W)/(lonSpan*squeeze), float64(r.H)/latSpan)
	return chart{r, centre, scale * squeeze, scale}
}

// at returns where a point falls, or the nearest place to that on the chart.
func (c chart) at(p geo.Point) v.Point {
	x, y := (p.Lon-c.centre.Lon)*c.xScale, (c.centre.Lat-p.Lat)*c.yScale
	within := func(n float64, size int) int { return int(math.Round(max(min(n, float64(size/2)), float64(-size/2)))) }
	return v.P(c.Centre().X+within(x, c.W), c.Centre().Y+within(y, c.H))
}

func (p place) dot(f *v.Frame, at v.Point) *v.Shape {
	return f.Pill(p.id, v.R(at.X-dotSize/2, at.Y-dotSize/2, dotSize, dotSize), v.Phrase{}).With(v.Overlay|v.Unmarked).
		Shaded(1, 1).Explained("geo.place", p.name, degrees(p.point.Lon), degrees(p.point.Lat))
}

// Still draws a page of the places, joined in the order of their scores.
func Still(f *v.Frame, z *object.ZSet) {
	first := v.Page(f.Window.At, maxPlaces, z.Len())
	var places []place
	low, high := geo.Point{Lon: geo.MaxLon, Lat: geo.MaxLat}, geo.Point{Lon: -geo.MaxLon, Lat: -geo.MaxLat}
	for e := range z.Walk(&object.Range{From: skiplist.AtRank(first), To: skiplist.AtRank(min(first+maxPlaces, z.Len()))}) {
		p := geo.CellOf(e.Score).Centre()
		places = append(places, placeOf(e.Member.Bytes(new(listpack.Scratch)), p))
		low, high = geo.Point{Lon: min(low.Lon, p.Lon), Lat: min(low.Lat, p.Lat)}, geo.Point{Lon: max(high.Lon, p.Lon), Lat: max(high.Lat, p.Lat)}
	}
	const leastSpan = 1e-4
	area := f.Panel("map", f.Row(0, mapHeight)).Rect
	c := newChart(area.Inset(40, 28), geo.Point{Lon: (low.Lon + high.Lon) / 2, Lat: (low.Lat + high.Lat) / 2},
		max(high.Lon-low.Lon, leastSpan), max(high.Lat-low.Lat, leastSpan))
	for i := 1; i < len(places); i++ {
		f.Line(places[i].id+"-from", c.at(places[i-1].point), c.at(places[i].point)).With(v.Overlay | v.Muted)
	}
	var taken []v.Rect
	for _, p := range places {
		taken = append(taken, p.dot(f, c.at(p.point)).Rect)
	}
	for i, p := range places { // a name that has no room is left to the dot's detail
		width := min(p.name.Width(v.Small)+4, 80)
		above := v.R(taken[i].Centre().X-width/2, taken[i].Y-15, width, 14)
		for _, r := range []v.Rect{above, v.R(above.X, taken[i].Bottom()+1, width, 14)} {
			if !slices.ContainsFunc(taken, r.Overlaps) {
				taken = append(taken, f.Label(p.id+"-name", r, v.Literal(p.name)).With(v.Small).Rect)
				break
			}
		}
	}
	f.Pager(first, maxPlaces, z.Len(), v.Range(first+1, first+len(places), z.Len()))
	f.Tell(v.Plain, "geo.still", z.Len())
}
