package dict

import (
	"fmt"
	"iter"
)

// A View reads a Dict of any value type without changing it. A side is table 0 or table 1.
type View interface {
	Len() int
	Rehashing() bool
	// RehashIndex is the next bucket of table 0 to move, or -1 at rest.
	RehashIndex() int
	// Table returns the size of one table and the number of keys in it.
	Table(side int) (buckets, used int)
	// Chain yields the keys of one bucket from its head.
	Chain(side, bucket int) iter.Seq[[]byte]
	Hash(key []byte) uint64
}

// RehashIndex implements [View].
func (d *Dict[V]) RehashIndex() int {
	if !d.Rehashing() {
		return -1
	}
	return d.rehashIndex
}

// Table implements [View].
func (d *Dict[V]) Table(side int) (buckets, used int) {
	return len(d.tables[side].buckets), d.tables[side].used
}

// Chain implements [View].
func (d *Dict[V]) Chain(side, bucket int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for e := d.tables[side].buckets[bucket]; e != nil && yield(e.Key.Bytes()); e = e.next {
		}
	}
}

// Hash implements [View].
func (d *Dict[V]) Hash(key []byte) uint64 { return d.env.Seed.Hash(key) }

// Check returns an error if an invariant of the package comment is broken.
func (d *Dict[V]) Check() error {
	keyFootprint := 0
	for side := range d.tables {
		t, found := &d.tables[side], 0
		for bucket, e := range t.buckets {
			for ; e != nil; e = e.next {
				key := e.Key.Bytes()
				if t.bucketOf(d.Hash(key)) != bucket || side == 0 && bucket < d.rehashIndex || d.Peek(key) != e {
					return fmt.Errorf("dict: key %q is misplaced in bucket %d of table %d", key, bucket, side)
				}
				found++
				keyFootprint += e.Key.Footprint()
			}
		}
		if found != t.used {
			return fmt.Errorf("dict: table %d holds %d keys but counts %d", side, found, t.used)
		}
	}
	if keyFootprint != d.keyFootprint {
		return fmt.Errorf("dict: keys take %d bytes but %d are counted", keyFootprint, d.keyFootprint)
	}
	return nil
}
