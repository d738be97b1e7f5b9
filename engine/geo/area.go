package geo

import (
	"math"
	"slices"
)

const (
	// EarthRadius is the radius in metres of the sphere that distances are measured on.
	EarthRadius = 6372797.560856
	// halfMap is the distance in metres from the middle of a Mercator map to its edge.
	halfMap = 20037726.37
	degree  = math.Pi / 180
)

// Distance returns the metres between two points along a great circle.
func Distance(a, b Point) float64 {
	latA, latB := float64(a.Lat*degree), float64(b.Lat*degree)
	across := math.Sin((float64(b.Lon*degree) - float64(a.Lon*degree)) / 2)
	if across == 0 {
		return EarthRadius * math.Abs(latB-latA)
	}
	along := math.Sin((latB - latA) / 2)
	haversine := float64(along*along) + float64(math.Cos(latA)*math.Cos(latB)*across*across)
	return 2 * EarthRadius * math.Asin(math.Sqrt(min(haversine, 1)))
}

// An Area is a circle or a box around a point.
type Area struct {
	Centre Point
	IsBox  bool
	// HalfWidth and HalfHeight are in metres. In a circle both are the radius.
	HalfWidth, HalfHeight float64
}

// Reaches reports whether p is in the area and, if so, how many metres it is from the centre.
func (a Area) Reaches(p Point) (distance float64, inside bool) {
	level := Point{a.Centre.Lon, p.Lat}
	if rise := Distance(level, a.Centre); a.IsBox && (rise > a.HalfHeight || Distance(p, level) > a.HalfWidth) {
		return 0, false
	} else if rise > a.HalfHeight+1 { // the spare metre leaves any doubt to the whole distance
		return 0, false
	}
	distance = Distance(a.Centre, p)
	return distance, a.IsBox || distance <= a.HalfWidth
}

// Corners returns the south-west and north-east corners of a rectangle that holds the area.
func (a Area) Corners() (low, high Point) {
	rise := a.HalfHeight / EarthRadius / degree
	poleward := a.Centre.Lat + rise
	if a.Centre.Lat < 0 {
		poleward = a.Centre.Lat - rise
	}
	run := a.HalfWidth / EarthRadius / math.Cos(poleward*degree) / degree
	return Point{a.Centre.Lon - run, a.Centre.Lat - rise}, Point{a.Centre.Lon + run, a.Centre.Lat + rise}
}

// Cells returns the cells to search, in order: the centre's, and those of its neighbours that the area may reach.
func (a Area) Cells() []Cell {
	low, high := a.Corners()
	middle := CellAt(a.Centre, a.depth())
	blockLow, _ := middle.Moved(-1, -1).Corners()
	_, blockHigh := middle.Moved(1, 1).Corners()
	tooSmall := blockLow.Lon > low.Lon || blockLow.Lat > low.Lat || blockHigh.Lon < high.Lon || blockHigh.Lat < high.Lat
	if tooSmall && middle.Depth > 1 {
		middle = CellAt(a.Centre, middle.Depth-1)
	}
	ownLow, ownHigh := middle.Corners()
	cells := make([]Cell, 0, 9)
	for _, to := range [...]struct{ east, north int }{{0, 0}, {0, 1}, {0, -1}, {1, 0}, {-1, 0}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}} {
		needless := to.north < 0 && ownLow.Lat < low.Lat || to.north > 0 && ownHigh.Lat > high.Lat ||
			to.east < 0 && ownLow.Lon < low.Lon || to.east > 0 && ownHigh.Lon > high.Lon
		if cell := middle.Moved(to.east, to.north); (!needless || middle.Depth == 1) && !slices.Contains(cells, cell) {
			cells = append(cells, cell)
		}
	}
	return cells
}

// depth guesses at cells that are a little larger than the area. They get narrow towards the poles.
func (a Area) depth() int {
	reach := a.HalfWidth
	if a.IsBox {
		reach = math.Hypot(a.HalfWidth, a.HalfHeight)
	}
	if reach == 0 {
		return MaxDepth
	}
	depth := -1
	for ; reach < halfMap; reach *= 2 {
		depth++
	}
	for _, latitude := range [...]float64{66, 80} {
		if math.Abs(a.Centre.Lat) > latitude {
			depth--
		}
	}
	return min(max(depth, 1), MaxDepth)
}
