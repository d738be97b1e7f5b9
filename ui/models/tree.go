package models

import (
	"math/rand/v2"

	"github.com/redglass/redglass/engine/sds"
	"github.com/redglass/redglass/engine/skiplist"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/ui/chart"
)

// work counts what insertions cost.
type work struct{ comparisons, links int }

// A tree is an AVL tree that only grows.
type tree struct {
	score    float64
	children [2]*tree
	height   int
}

func (t *tree) tall() int {
	if t == nil {
		return 0
	}
	return t.height
}

func (t *tree) measure() { t.height = 1 + max(t.children[0].tall(), t.children[1].tall()) }

// lift rotates the child on one side into t's place.
func (t *tree) lift(side int, w *work) *tree {
	child := t.children[side]
	t.children[side], child.children[1-side] = child.children[1-side], t
	t.measure()
	child.measure()
	w.links += 3 // the two above, and the parent's
	return child
}

func (t *tree) insert(score float64, w *work) *tree {
	if t == nil {
		w.links += 3 // its own two, and the parent's
		return &tree{score: score, height: 1}
	}
	side := 0
	if w.comparisons++; score >= t.score {
		side = 1
	}
	child := t.children[side].insert(score, w)
	t.children[side] = child
	if t.measure(); child.tall()-t.children[1-side].tall() < 2 {
		return t
	}
	if child.children[1-side].tall() > child.children[side].tall() {
		t.children[side] = child.lift(1-side, w)
	}
	return t.lift(side, w)
}

// raceTree gives a skiplist and a tree the same scores, and returns the mean work of each batch.
func raceTree(percentRising float64) [][]chart.Point {
	const batches, batchSize = 12, 250
	var inList, inTree work
	var hook trace.Hook
	hook.Attach(trace.ObserverFunc(func(step trace.Step) {
		switch step.(type) {
		case skiplist.Hopped, skiplist.Dropped:
			inList.comparisons++
		}
	}))
	random := rand.New(rand.NewPCG(1, 2))
	list, lines := skiplist.New(random, &hook), make([][]chart.Point, 4)
	var root *tree
	for n := 1; n <= batches*batchSize; n++ {
		score := random.Float64() * float64(n)
		if random.Float64()*100 < percentRising {
			score = float64(n)
		}
		inList.links += 2*list.Insert(score, sds.New(nil)).Height() + 2 // in and out on each level, and both back links
		if root = root.insert(score, &inTree); n%batchSize == 0 {
			for i, count := range []int{inList.comparisons, inTree.comparisons, inList.links, inTree.links} {
				lines[i] = append(lines[i], chart.Point{X: float64(n), Y: float64(count) / batchSize})
			}
			inList, inTree = work{}, work{}
		}
	}
	return lines
}
