// Package geo puts places on a line, so that a sorted set can index them.
//
// A coordinate is halved again and again, and each halving gives a bit. Interleaving the bits of longitude and
// latitude gives a score in which a shared prefix means a shared cell of the map. So a cell is a range of scores,
// and a search reads at most nine of them.
package geo

const (
	// MaxDepth is the number of bits that a score has for each coordinate.
	MaxDepth = 26
	// MaxLon and MaxLat bound the map, which is Web Mercator's and leaves out the poles.
	MaxLon, MaxLat = 180.0, 85.05112878
)

// A Point is a place, in degrees.
type Point struct {
	Lon, Lat float64
}

// Valid reports whether p is on the map.
func (p Point) Valid() bool {
	return -MaxLon <= p.Lon && p.Lon <= MaxLon && -MaxLat <= p.Lat && p.Lat <= MaxLat
}

// A Cell is one rectangle of the map after Depth halvings each way. X counts eastwards and Y northwards.
type Cell struct {
	X, Y  uint32
	Depth int
}

// CellAt returns the cell that holds a valid point.
func CellAt(p Point, depth int) Cell {
	return Cell{indexOf(p.Lon, MaxLon, depth), indexOf(p.Lat, MaxLat, depth), depth}
}

// CellOf returns the smallest cell, the one that a score stands for.
func CellOf(score float64) Cell {
	bits := uint64(int64(max(min(score, 1<<62), -1<<62))) // what a conversion does out of range varies by processor
	return Cell{gather(bits >> 1), gather(bits), MaxDepth}
}

func indexOf(degrees, limit float64, depth int) uint32 {
	return uint32((degrees + limit) / (2 * limit) * float64(int(1)<<depth))
}

func edgeOf(index uint32, limit float64, depth int) float64 {
	return float64(float64(index)/float64(int(1)<<depth)*(2*limit)) - limit // the conversion forbids a fused multiply-add
}

// Bits returns X and Y interleaved, with X in the higher bit of each pair.
func (c Cell) Bits() uint64 { return spread(c.X)<<1 | spread(c.Y) }

// Scores returns the scores of the points in c: from, up to but not including to.
func (c Cell) Scores() (from, to float64) {
	shift := 2 * (MaxDepth - c.Depth)
	return float64(c.Bits() << shift), float64((c.Bits() + 1) << shift)
}

// Corners returns the south-west and north-east corners.
func (c Cell) Corners() (low, high Point) {
	return Point{edgeOf(c.X, MaxLon, c.Depth), edgeOf(c.Y, MaxLat, c.Depth)},
		Point{edgeOf(c.X+1, MaxLon, c.Depth), edgeOf(c.Y+1, MaxLat, c.Depth)}
}

// Centre returns the point that stands for all of c.
func (c Cell) Centre() Point {
	low, high := c.Corners()
	return Point{min((low.Lon+high.Lon)/2, MaxLon), min((low.Lat+high.Lat)/2, MaxLat)}
}

// Moved returns a neighbour. The map wraps round at its edges.
func (c Cell) Moved(east, north int) Cell {
	mask := uint32(1)<<c.Depth - 1
	if east != 0 {
		c.X = (c.X + uint32(east)) & mask
	}
	if north != 0 {
		c.Y = (c.Y + uint32(north)) & mask
	}
	return c
}

// AppendHash appends the standard geohash of p, whose map reaches the poles. Its 11th character is always 0.
func AppendHash(dst []byte, p Point) []byte {
	const alphabet, bitsEach = "0123456789bcdefghjkmnpqrstuvwxyz", 5
	bits := Cell{indexOf(p.Lon, MaxLon, MaxDepth), indexOf(p.Lat, 90, MaxDepth), MaxDepth}.Bits()
	for shift := 2*MaxDepth - bitsEach; shift >= 0; shift -= bitsEach {
		dst = append(dst, alphabet[bits>>shift%(1<<bitsEach)])
	}
	return append(dst, alphabet[0])
}

// Masks with runs of so many ones and zeros in turn.
const (
	runs1, runs2, runs4 = 0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f
	runs8, runs16       = 0x00ff00ff00ff00ff, 0x0000ffff0000ffff
)

// spread puts a zero before each bit of n, and gather undoes that.
func spread(n uint32) uint64 {
	bits := uint64(n)
	bits = (bits | bits<<16) & runs16
	bits = (bits | bits<<8) & runs8
	bits = (bits | bits<<4) & runs4
	bits = (bits | bits<<2) & runs2
	return (bits | bits<<1) & runs1
}

func gather(bits uint64) uint32 {
	bits &= runs1
	bits = (bits | bits>>1) & runs2
	bits = (bits | bits>>2) & runs4
	bits = (bits | bits>>4) & runs8
	bits = (bits | bits>>8) & runs16
	return uint32(bits | bits>>16)
}
