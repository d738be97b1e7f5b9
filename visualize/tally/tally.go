// Package tally keeps the truth that a HyperLogLog or a Bloom filter throws away, so that a view can set the two side by
// side. It only knows what was added while somebody watched.
package tally

import (
	"slices"

	"github.com/redglass/redglass/engine/hll"
	"github.com/redglass/redglass/engine/murmur"
)

const (
	maxElements = 1 << 20
	maxKeys     = 4
)

// A Tally is the distinct elements that one key was seen to be given, known by 64-bit hashes. A nil Tally has none.
type Tally struct {
	// Registers are what a sketch of just these elements holds. If the live one differs, the tally has missed some.
	Registers hll.Registers

	db     int
	key    string
	hashes map[uint64]struct{}
}

// Add notes an element.
func (t *Tally) Add(element []byte) {
	if len(t.hashes) <= maxElements {
		t.hashes[murmur.Sum64(element, 0)] = struct{}{}
	}
}

// Has reports whether an element was noted.
func (t *Tally) Has(element []byte) bool {
	_, ok := t.hashes[murmur.Sum64(element, 0)]
	return ok
}

// Len returns the number of distinct elements, if the tally could keep up.
func (t *Tally) Len() (n int, known bool) {
	if t == nil {
		return 0, false
	}
	return len(t.hashes), len(t.hashes) <= maxElements
}

// A Book holds the tallies of the latest few keys.
type Book struct{ tallies []*Tally }

// Find returns a key's tally, or nil.
func (b *Book) Find(db int, key []byte) *Tally {
	for _, t := range b.tallies {
		if t.db == db && t.key == string(key) {
			return t
		}
	}
	return nil
}

// Start begins a key's tally afresh.
func (b *Book) Start(db int, key []byte) {
	old := b.Find(db, key)
	b.tallies = slices.DeleteFunc(b.tallies, func(t *Tally) bool { return t == old })
	b.tallies = slices.Insert(b.tallies[:min(len(b.tallies), maxKeys-1)], 0, &Tally{db: db, key: string(key), hashes: map[uint64]struct{}{}})
}
