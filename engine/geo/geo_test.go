package geo

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// The expected values are replies of Redis 7.2.11.
func TestPalermo(t *testing.T) {
	cell := CellAt(Point{13.361389, 38.115556}, MaxDepth)
	if cell.Bits() != 3479099956230698 || CellOf(float64(cell.Bits())) != cell {
		t.Errorf("the score is %d", cell.Bits())
	}
	if hash := string(AppendHash(nil, cell.Centre())); hash != "sqc8b49rny0" {
		t.Errorf("the geohash is %s", hash)
	}
}

func TestTheCellsCoverTheArea(t *testing.T) {
	random, inside := rand.New(rand.NewPCG(1, 2)), 0
	within := func(limit float64) float64 { return (2*random.Float64() - 1) * limit }
	for range 20_000 {
		reach := float64(int(1) << random.IntN(19))
		area := Area{Point{within(160), within(70)}, random.IntN(2) == 0, reach, reach}
		spread := 2 * reach / EarthRadius / degree
		p := Point{area.Centre.Lon + within(spread), area.Centre.Lat + within(spread)}
		if _, ok := area.Reaches(p); !ok {
			continue
		}
		inside++
		if cells := area.Cells(); !slices.Contains(cells, CellAt(p, cells[0].Depth)) {
			t.Fatalf("%v is in %v but in none of %v", p, area, cells)
		}
	}
	if inside < 1000 {
		t.Errorf("only %d points were inside", inside)
	}
}
