package keyspace

import (
	"maps"
	"slices"

	"github.com/redglass/redglass/engine/slot"
)

// A slotIndex lists the keys of a cluster node by hash slot, so that moving a slot costs no more than its own keys.
type slotIndex struct {
	entries map[int][]*Entry
	// position is where each entry is in its slot's list.
	position map[*Entry]int
}

// IndexSlots makes every database, from now on, list its keys by slot.
func (s *Space) IndexSlots() {
	s.indexed = true
	for _, db := range s.DBs {
		db.indexSlots()
	}
}

func (db *DB) indexSlots() {
	db.slots = &slotIndex{map[int][]*Entry{}, make(map[*Entry]int, db.Keys.Len())}
	for e := range db.Keys.All() {
		db.slots.add(e)
	}
}

func (x *slotIndex) add(e *Entry) {
	n := slot.Of(e.Key.Bytes())
	list := x.entries[n]
	x.entries[n], x.position[e] = append(list, e), len(list)
}

// remove fills the gap with the last entry of the list.
func (x *slotIndex) remove(e *Entry) {
	n := slot.Of(e.Key.Bytes())
	list, gap := x.entries[n], x.position[e]
	last := len(list) - 1
	list[gap], x.position[list[last]] = list[last], gap
	delete(x.position, e)
	if x.entries[n] = slices.Delete(list, last, last+1); last == 0 {
		delete(x.entries, n)
	}
}

// UsedSlots returns the slots that have keys, in rising order. It and the next two need [Space.IndexSlots].
func (db *DB) UsedSlots() []int { return slices.Sorted(maps.Keys(db.slots.entries)) }

// CountInSlot returns the number of keys in a slot.
func (db *DB) CountInSlot(n int) int { return len(db.slots.entries[n]) }

// KeysInSlot returns up to limit keys of a slot.
func (db *DB) KeysInSlot(n, limit int) (keys [][]byte) {
	list := db.slots.entries[n]
	for _, e := range list[:min(limit, len(list))] {
		keys = append(keys, e.Key.Bytes())
	}
	return keys
}
