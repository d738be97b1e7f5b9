package skiplist

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/redglass/redglass/engine/sds"
	"github.com/redglass/redglass/engine/trace"
)

func compareNodes(a, b *Node) int {
	return cmp.Or(cmp.Compare(a.score, b.score), cmp.Compare(a.member.String(), b.member.String()))
}

func TestAgainstSortedSlice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		hook := new(trace.Hook)
		l := New(rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), hook)
		hook.Attach(trace.ObserverFunc(func(step trace.Step) {
			if err := l.Check(); err != nil {
				t.Fatalf("at %T: %v", step, err)
			}
			if p := step.(interface{ place() Place }).place(); l.At(p.Rank) != p.Node {
				t.Fatalf("%T gives the wrong rank, %d", step, p.Rank)
			}
		}))
		var model []*Node
		score := rapid.SampledFrom([]float64{math.Inf(-1), -1, 0, 0.5, 1, 2, 3, math.Inf(1)})
		for i := range 40 {
			model = append(model, l.Insert(score.Draw(t, "score"), sds.New([]byte(strconv.Itoa(i)))))
			slices.SortFunc(model, compareNodes)
			at := rapid.IntRange(0, len(model)-1).Draw(t, "at")
			switch rapid.IntRange(0, 9).Draw(t, "change") {
			case 3:
				l.Delete(model[at])
				model = slices.Delete(model, at, at+1)
			case 4, 5:
				model[at] = l.Rescore(model[at], score.Draw(t, "score"))
				slices.SortFunc(model, compareNodes)
			case 6:
				end := min(at+3, len(model))
				var removed []*Node
				l.DeleteRange(AtRank(at), AtRank(at+3), func(n *Node) { removed = append(removed, n) })
				if !slices.Equal(removed, model[at:end]) {
					t.Fatalf("removed the wrong elements from rank %d", at)
				}
				model = slices.Delete(model, at, end)
			}
		}
		cut, before := Cut{By: ByScore, Score: score.Draw(t, "cut"), After: rapid.Bool().Draw(t, "after")}, 0
		for i, n := range model {
			if rank := l.Rank(n); rank != i+1 {
				t.Fatalf("element %d has rank %d", i, rank)
			}
			if n.score < cut.Score || n.score == cut.Score && cut.After {
				before++
			}
		}
		if _, rank := l.Seek(cut); rank != before || l.Len() != len(model) {
			t.Fatalf("%d of %d elements are before the cut, want %d of %d", rank, l.Len(), before, len(model))
		}
	})
}

func (p Place) place() Place { return p }

func TestAQuarterOfTowersReachTheNextLevel(t *testing.T) {
	l := New(rand.New(rand.NewPCG(1, 2)), nil)
	var reaching [MaxHeight]float64
	for i := range 100_000 {
		for level := range l.Insert(float64(i), sds.New(nil)).Height() {
			reaching[level]++
		}
	}
	for level := range 3 {
		if share := reaching[level+1] / reaching[level]; math.Abs(share-0.25) > 0.02 {
			t.Errorf("%.3f of level %d reaches the next", share, level)
		}
	}
	if err := l.Check(); err != nil {
		t.Error(err)
	}
}
