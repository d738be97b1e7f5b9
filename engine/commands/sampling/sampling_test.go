package sampling

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/redglass/redglass/engine/listpack"
)

func TestDistinctDrawsAreDistinctAndFair(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	items := make([]int64, 40)
	for i := range items {
		items[i] = int64(i)
	}
	from := Source[int64]{len(items), slices.Values(items), func() int64 { return items[random.IntN(len(items))] }, false, listpack.Int}
	for _, count := range []int{4, 20, 40} { // the first is drawn at random, the others in a walk
		const expected = 1000
		times := make([]int, len(items))
		for range expected * len(items) / count {
			drawn := slices.Compact(slices.Sorted(Distinct(random, from, count)))
			if len(drawn) != count {
				t.Fatalf("asked for %d, got %v", count, drawn)
			}
			for _, item := range drawn {
				times[item]++
			}
		}
		if slices.Min(times) < expected*0.85 || slices.Max(times) > expected*1.15 {
			t.Errorf("drawing %d at a time is unfair: %v", count, times)
		}
	}
}
