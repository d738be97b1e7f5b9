package eviction

import (
	"math"

	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/server"
)

// A Policy is a value of maxmemory-policy.
type Policy uint8

// The policies, in the order of PolicyNames.
const (
	VolatileLRU Policy = iota
	VolatileLFU
	VolatileRandom
	VolatileTTL
	AllKeysLRU
	AllKeysLFU
	AllKeysRandom
	NoEviction
)

// PolicyNames returns the names of all policies.
func PolicyNames() []string {
	return []string{
		"volatile-lru", "volatile-lfu", "volatile-random", "volatile-ttl",
		"allkeys-lru", "allkeys-lfu", "allkeys-random", "noeviction",
	}
}

func (p Policy) String() string { return PolicyNames()[p] }

// Volatile reports whether only keys with a deadline may be evicted.
func (p Policy) Volatile() bool { return p <= VolatileTTL }

// LRU reports whether the policy goes by idle time.
func (p Policy) LRU() bool { return p == VolatileLRU || p == AllKeysLRU }

// LFU reports whether the policy goes by the access counter.
func (p Policy) LFU() bool { return p == VolatileLFU || p == AllKeysLFU }

// Random reports whether the policy goes by chance alone.
func (p Policy) Random() bool { return p == VolatileRandom || p == AllKeysRandom }

// Score rates a key for eviction: the highest goes first. It is the idle seconds, or the LFU counter or the deadline
// negated. It changes nothing, so a view can rate every key to find the one that an exact policy would pick.
func (p Policy) Score(s *server.Server, db *keyspace.DB, e *keyspace.Entry) int64 {
	switch {
	case p.LRU():
		return s.Usage.IdleSeconds(e.Value.Stamp)
	case p.LFU():
		return -int64(s.Usage.Count(e.Value.Stamp))
	}
	if deadline, ok := db.PeekDeadline(e); ok {
		return -deadline
	}
	return math.MinInt64
}
