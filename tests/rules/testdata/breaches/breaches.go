// Package breaches breaks each rule once, beside the lawful way to do the same.
package breaches

import (
	"maps"
	"math/rand/v2"
	"slices"
	"time"
)

var (
	counter int
	table   = map[string]int{}
)

func sample(random *rand.Rand) (sum int) {
	go sample(random) // breach
	counter++         // breach
	table["k"] = 1    // breach

	_ = time.Now() // breach
	_ = time.UnixMilli(1).After(time.UnixMilli(0))

	_ = rand.IntN(2) // breach
	_ = random.IntN(2)

	_ = slices.Collect(maps.Keys(table)) // breach
	_ = slices.Sorted(maps.Keys(table))

	for _, n := range table { // breach
		sum = n
	}
	for _, n := range table { // a sum is the same in any order
		sum += n
	}
	return sum
}
