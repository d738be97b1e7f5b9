package timed

import (
	"crypto/sha1"
	"encoding/binary"
	"math"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/ui/applab"
	"github.com/redglass/redglass/ui/chart"
)

// A filter is a Bloom filter of every item in the database, as an application builds one on a Redis string.
type filter struct {
	*run
	app          *applab.Client
	bits, hashes int
	// tested holds the absent IDs that have been asked for, and passed counts those that got through.
	tested map[int]bool
	passed int
}

// newFilter sizes a filter for n items and an error rate of p, and then adds all the items, however many they are.
func newFilter(r *run, app *applab.Client, n, p float64) *filter {
	bits := math.Ceil(-n * math.Log(p) / (math.Ln2 * math.Ln2))
	f := &filter{run: r, app: app, bits: int(bits), hashes: int(math.Round(bits / n * math.Ln2)), tested: map[int]bool{}}
	for id := 1; id <= items; id++ {
		for _, position := range f.positions(id) {
			app.Send("SETBIT bloom", position, 1)
		}
	}
	// The axis follows the prediction, as the first few measurements swing widely.
	magnitude := math.Pow(10, math.Floor(math.Log10(f.predicted())))
	middle := math.Ceil(f.predicted()/magnitude) * magnitude
	r.plot(chart.Chart{Title: "app.plot-errors", Y: chart.Percent, MaxY: min(2*middle, 100)},
		&meter{name: "app.measured", read: f.measured}, &meter{name: "app.predicted", read: f.predicted})
	return f
}

// positions draws all of an item's bits from two numbers cut out of one digest.
func (f *filter) positions(id int) []int {
	digest := sha1.Sum([]byte(itemKey(id)))
	first, stride := binary.BigEndian.Uint64(digest[:]), binary.BigEndian.Uint64(digest[8:])
	positions := make([]int, f.hashes)
	for i := range positions {
		positions[i] = int((first + uint64(i)*stride) % uint64(f.bits))
	}
	return positions
}

// test reads an item's bits until one is clear.
func (f *filter) test(id int, possible, absent func()) {
	isNew := id > items && !f.tested[id]
	if isNew {
		f.tested[id] = true
	}
	var probe func(positions []int)
	probe = func(positions []int) {
		if len(positions) == 0 {
			if isNew {
				f.passed++
			}
			possible()
			return
		}
		f.app.Send("GETBIT bloom", positions[0]).Then(func(bit resp.Value) {
			if bit.Int == 0 {
				absent()
			} else {
				probe(positions[1:])
			}
		})
	}
	probe(f.positions(id))
}

// predicted and measured are the share of absent IDs that pass, in percent.
func (f *filter) predicted() float64 {
	k := float64(f.hashes)
	return 100 * math.Pow(1-math.Exp(-k*items/float64(f.bits)), k)
}

func (f *filter) measured() float64 { return percent(f.passed, len(f.tested)) }

func (f *filter) judge() applab.Finding {
	rounded := func(share float64) float64 { return math.Round(share*100) / 100 }
	return applab.Plain.Find("app.filter", f.bits, applab.Number(f.redis.Do("STRLEN", "bloom")), f.hashes,
		rounded(f.predicted()), rounded(f.measured()), f.passed, len(f.tested))
}
