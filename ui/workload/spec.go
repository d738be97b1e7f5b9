// Package workload plays one stream of cache requests against several eviction policies, each on a real node of its
// own, and charts how they fare.
package workload

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
)

// A spec describes a workload.
type spec struct {
	keys, requests int
	// Each key has a size of its own between these, in bytes.
	smallest, largest int
	// skew is Zipf's exponent: the key of rank r is asked for in proportion to 1/r^skew. At 0 all are equally likely.
	skew float64
	// expiring is the percentage of keys that have a TTL, each between half of ttl seconds and one and a half.
	expiring, ttl int
	maxMemory     int
	policies      []string
}

func policies() []string {
	return []string{
		"allkeys-lru", "allkeys-lfu", "allkeys-random", "volatile-lru", "volatile-lfu", "volatile-ttl", "volatile-random", "noeviction",
	}
}

// A request is a GET, and what to SET if that misses.
type request struct {
	key       string
	size, ttl int
}

func (r request) set(value string) []string {
	if r.ttl == 0 {
		return []string{"SET", r.key, value}
	}
	return []string{"SET", r.key, value, "EX", strconv.Itoa(r.ttl)}
}

// A stream is the requests of a spec. Equal specs give equal streams.
type stream struct {
	spec
	luck *rand.Rand
	// weights has, for each rank, the sum of the weights up to it.
	weights []float64
}

func newStream(s spec) *stream {
	weights, sum := make([]float64, s.keys), 0.0
	for rank := range weights {
		sum += math.Pow(float64(rank+1), -s.skew)
		weights[rank] = sum
	}
	return &stream{s, rand.New(rand.NewPCG(1, 1)), weights}
}

func (s *stream) next() request {
	rank, _ := slices.BinarySearch(s.weights, s.luck.Float64()*s.weights[s.keys-1])
	traits := rand.New(rand.NewPCG(uint64(rank), 2)) // a key is the same each time that it is written
	r := request{key: "key:" + strconv.Itoa(rank+1), size: s.smallest + traits.IntN(s.largest-s.smallest+1)}
	if traits.IntN(100) < s.expiring {
		r.ttl = (s.ttl+1)/2 + traits.IntN(s.ttl)
	}
	return r
}
