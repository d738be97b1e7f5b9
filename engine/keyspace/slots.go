package keyspace

import (
	"maps"
	"slices"

	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/slot"
)

// A slotIndex files the keys of a cluster node by hash slot, so that moving a slot costs no more than its own keys.
type slotIndex struct {
	env  dict.Env // with no hook: the index is bookkeeping, and emits no steps
	keys map[int]*dict.Dict[struct{}]
}

// IndexSlots makes every database, from now on, file its keys by slot.
func (s *Space) IndexSlots() {
	s.indexed = true
	for _, db := range s.DBs {
		db.indexSlots()
	}
}

func (db *DB) indexSlots() {
	db.slots = &slotIndex{dict.Env{Seed: db.space.Env.Seed}, map[int]*dict.Dict[struct{}]{}}
	for e := range db.Keys.All() {
		db.slots.add(e)
	}
}

func (x *slotIndex) add(e *Entry) {
	n := slot.Of(e.Key.Bytes())
	keys := x.keys[n]
	if keys == nil {
		keys = dict.New[struct{}](&x.env)
		x.keys[n] = keys
	}
	keys.PutShared(e.Key)
}

func (x *slotIndex) remove(key []byte) {
	n := slot.Of(key)
	keys := x.keys[n]
	if keys.Delete(key); keys.Len() == 0 {
		delete(x.keys, n)
	} else {
		keys.ShrinkIfSparse()
	}
}

// UsedSlots returns the slots that have keys, in rising order. It and the next two need [Space.IndexSlots].
func (db *DB) UsedSlots() []int { return slices.Sorted(maps.Keys(db.slots.keys)) }

// CountInSlot returns the number of keys in a slot.
func (db *DB) CountInSlot(n int) int {
	if keys := db.slots.keys[n]; keys != nil {
		return keys.Len()
	}
	return 0
}

// KeysInSlot returns up to limit keys of a slot.
func (db *DB) KeysInSlot(n, limit int) (found [][]byte) {
	if keys := db.slots.keys[n]; keys != nil {
		for e := range keys.All() {
			if len(found) == limit {
				break
			}
			found = append(found, e.Key.Bytes())
		}
	}
	return found
}
