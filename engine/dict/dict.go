// Package dict is Redis's chained hash table with incremental rehashing.
//
// A Dict has two tables, each a power of two in size. At rest only table 0 exists. A resize allocates table 1 and then
// every operation moves one more bucket across, so that no single operation pays for the whole move. Meanwhile:
//
//   - each key is in exactly one table, in the bucket hash & (size-1);
//   - the buckets of table 0 below the rehash index are empty;
//   - new keys go to table 1.
//
// Entries never move in memory, so a pointer to one stays good until its key is deleted.
package dict

import (
	"math/rand/v2"

	"github.com/redglass/redglass/engine/jemalloc"
	"github.com/redglass/redglass/engine/sds"
	"github.com/redglass/redglass/engine/trace"
)

// The sizes of Redis's own structs, for the memory model.
const (
	HeaderFootprint = 56
	EntryFootprint  = 24
	BucketFootprint = 8
)

// Env is what all the tables of one node share.
type Env struct {
	Seed  Seed
	Rand  *rand.Rand
	Trace *trace.Hook
	// AvoidResize is set during a background save, when Redis puts off resizing to spare copy-on-write pages.
	AvoidResize bool
}

// An Entry is one key and its value.
type Entry[V any] struct {
	Value V // first, because Go pads a struct that ends in an empty field
	Key   sds.String
	next  *Entry[V]
}

type table[V any] struct {
	buckets []*Entry[V]
	used    int
}

func (t *table[V]) bucketOf(hash uint64) int { return int(hash) & (len(t.buckets) - 1) }

func (t *table[V]) push(bucket int, e *Entry[V]) {
	e.next, t.buckets[bucket] = t.buckets[bucket], e
	t.used++
}

// A Dict maps byte strings to values.
type Dict[V any] struct {
	env          *Env
	tables       [2]table[V]
	rehashIndex  int
	pauses       int // open iterations, during which no bucket may move
	keyFootprint int
}

// New returns an empty Dict, which allocates no buckets until its first key.
func New[V any](env *Env) *Dict[V] { return &Dict[V]{env: env} }

// Len returns the number of keys.
func (d *Dict[V]) Len() int { return d.tables[0].used + d.tables[1].used }

// Buckets returns the number of buckets in both tables.
func (d *Dict[V]) Buckets() int { return len(d.tables[0].buckets) + len(d.tables[1].buckets) }

// Overhead returns the bytes that Redis would allocate for the buckets and entries.
func (d *Dict[V]) Overhead() int { return d.Buckets()*BucketFootprint + d.Len()*EntryFootprint }

// Footprint returns the bytes that Redis would allocate for everything but the values.
func (d *Dict[V]) Footprint() int {
	return jemalloc.Size(HeaderFootprint) + d.Overhead() + d.keyFootprint
}

// Find returns the entry for key, or nil.
func (d *Dict[V]) Find(key []byte) *Entry[V] {
	if d.Len() == 0 {
		return nil
	}
	d.stepRehash()
	link, _ := d.search(key, d.env.Seed.Hash(key), true)
	if link == nil {
		return nil
	}
	return *link
}

// Peek is Find for observers: it moves no bucket and emits no step.
func (d *Dict[V]) Peek(key []byte) *Entry[V] {
	if d.Len() == 0 {
		return nil
	}
	link, _ := d.search(key, d.env.Seed.Hash(key), false)
	if link == nil {
		return nil
	}
	return *link
}

// Put returns the entry for key, adding one with a copy of the key and the zero value if there is none.
func (d *Dict[V]) Put(key []byte) (e *Entry[V], added bool) { return d.put(key, sds.String{}) }

// PutShared is Put for a key that another structure also points to: the entry keeps key itself.
func (d *Dict[V]) PutShared(key sds.String) (e *Entry[V], added bool) { return d.put(key.Bytes(), key) }

func (d *Dict[V]) put(key []byte, stored sds.String) (*Entry[V], bool) {
	d.stepRehash()
	d.growIfFull()
	hash, traced := d.env.Seed.Hash(key), d.env.Trace.On()
	if link, _ := d.search(key, hash, true); link != nil {
		return *link, false
	}
	if stored.IsZero() {
		stored = sds.New(key)
	}
	side := 0
	if d.Rehashing() {
		side = 1
	}
	e, bucket := &Entry[V]{Key: stored}, d.tables[side].bucketOf(hash)
	d.tables[side].push(bucket, e)
	d.keyFootprint += stored.Footprint()
	if traced {
		d.env.Trace.Emit(Inserted{d.place(side, bucket, 0), key, hash})
	}
	return e, true
}

// Delete removes key and returns its entry, or nil if there was none.
func (d *Dict[V]) Delete(key []byte) *Entry[V] {
	if d.Len() == 0 {
		return nil
	}
	d.stepRehash()
	hash, traced := d.env.Seed.Hash(key), d.env.Trace.On()
	link, side := d.search(key, hash, true)
	if link == nil {
		return nil
	}
	e, t := *link, &d.tables[side]
	depth := 0
	if traced {
		for before := t.buckets[t.bucketOf(hash)]; before != e; before = before.next {
			depth++
		}
		d.env.Trace.Emit(Unlinking{d.place(side, t.bucketOf(hash), depth), key, hash})
	}
	*link = e.next
	t.used--
	d.keyFootprint -= e.Key.Footprint()
	if traced {
		d.env.Trace.Emit(Unlinked{d.place(side, t.bucketOf(hash), depth), key, hash})
	}
	return e
}

// search returns the pointer that leads to key's entry and the table that holds it, or nil.
func (d *Dict[V]) search(key []byte, hash uint64, visibly bool) (link **Entry[V], side int) {
	traced := visibly && d.env.Trace.On()
	for side := range d.tables {
		t := &d.tables[side]
		if t.buckets == nil {
			break
		}
		bucket := t.bucketOf(hash)
		if traced {
			d.env.Trace.Emit(Hashed{d.place(side, bucket, 0), key, hash})
		}
		depth := 0
		for link := &t.buckets[bucket]; *link != nil; link = &(*link).next {
			match := (*link).Key.Equal(key)
			if traced {
				d.env.Trace.Emit(Compared{d.place(side, bucket, depth), key, hash, match})
			}
			if match {
				return link, side
			}
			depth++
		}
	}
	if traced {
		d.env.Trace.Emit(Missed{d, key, hash})
	}
	return nil, 0
}
