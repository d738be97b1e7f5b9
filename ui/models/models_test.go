package models

import (
	"math"
	"testing"

	"github.com/redglass/redglass/ui/chart"
)

func last(points []chart.Point) float64 { return points[len(points)-1].Y }

func TestTheCurvesEndWhereTheirAssumptionsLead(t *testing.T) {
	for name, c := range map[string]struct{ got, want float64 }{
		"timers":      {last(timerPerKey(2)[0]), 1000},
		"cycle":       {last(timerPerKey(2)[1]), 25},
		"buffer":      {last(rewriteBuffer(10)[0]), 600 << 20},
		"huge pages":  {last(copyOnWrite(4)[1]), 4 << 30},
		"small pages": {last(copyOnWrite(32)[0]), 100_000 * 4096},
		"threads":     {last(ioThreads(80)[0]), 1 / 0.3},
		"whole value": {last(memcached(20)[0]), 400_000},
	} {
		if math.Abs(c.got/c.want-1) > 0.01 {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}

// The lesson says that both stay logarithmic in any order, and that the tree compares less.
func TestTheTreeStaysBalanced(t *testing.T) {
	for _, rising := range []float64{0, 50} {
		lines := raceTree(rising)
		if list, tree := last(lines[0]), last(lines[1]); tree > 1.44*math.Log2(3000) || list < tree || list > 3*tree {
			t.Errorf("%v%% rising: the skiplist compares %v times, and the tree %v", rising, list, tree)
		}
	}
}
