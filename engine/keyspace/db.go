// Package keyspace holds a node's databases. It stores keys and deadlines, and leaves the meaning of time to the server.
//
// Every change to a value starts with [DB.Open]. That one door lets a snapshot copy the value before it changes, and
// lets the memory model weigh it before and after, with no help from the commands.
package keyspace

import (
	"github.com/redglass/redglass/engine/deadlines"
	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/object"
)

// An Entry is a key and its value.
type Entry = dict.Entry[object.Object]

// The bits of object.Marks.Flags.
const (
	// volatile spares keys that have no deadline a lookup in the expiry table.
	volatile = 1 << iota
	// open marks a value that may be changing, and whose size is left out of DB.valueBytes meanwhile.
	open
	// timedFields marks a key that is in DB.TimedHashes.
	timedFields
)

// A DB is one database. Its tables may be read directly, but are changed only through its methods.
type DB struct {
	Keys *dict.Dict[object.Object]
	// Expires maps a key to its deadline in Unix milliseconds, and shares the key's bytes with Keys.
	Expires *dict.Dict[int64]
	// TimedHashes has the earliest field deadline of each hash that has one, as of the last [Space.Settle].
	TimedHashes *deadlines.Index
	// ExpiryCursor is where the active expiry cycle goes on, and AverageTTL is what it has seen, in milliseconds.
	ExpiryCursor uint64
	AverageTTL   int64
	// Soonest is no later than any deadline in Expires. A host that sleeps until then may raise it to the earliest.
	Soonest int64

	space      *Space
	slots      *slotIndex // nil outside a cluster
	used       bool
	valueBytes int
	savedAs    int // this database's number when the running snapshot began
}

// Open announces that the entry's value or deadline is about to change. It stays open until [Space.Settle].
func (db *DB) Open(e *Entry) {
	if e.Value.Flags&open != 0 {
		return
	}
	if snapshot := db.space.snapshot; snapshot != nil {
		snapshot.saveOnce(db, e, true)
	}
	db.valueBytes -= e.Value.Allocated()
	db.markOpen(e)
}

func (db *DB) markOpen(e *Entry) {
	e.Value.Flags |= open
	db.space.opened = append(db.space.opened, opened{db, e})
}

// Put returns the open entry for key. If it was added, the caller must assign it a value at once.
func (db *DB) Put(key []byte) (e *Entry, added bool) {
	if !db.used {
		db.used, db.space.used = true, append(db.space.used, db)
	}
	if e, added = db.Keys.Put(key); added {
		e.Value.Epoch = db.space.epoch // too new for a running snapshot
		db.markOpen(e)
		if db.slots != nil {
			db.slots.add(e)
		}
	} else {
		db.Open(e)
	}
	return e, added
}

// Delete removes key and returns its entry, or nil if there was none.
func (db *DB) Delete(key []byte) *Entry {
	e := db.Keys.Delete(key)
	if e != nil {
		db.Open(e)
		db.Persist(e)
		db.fileFieldDeadline(e, 0)
		e.Value.Flags &^= open
		if db.slots != nil {
			db.slots.remove(e)
		}
	}
	return e
}

// settle closes an open entry. Filing a hash's deadline here covers every way in which one can come to be under a key.
func (db *DB) settle(e *Entry) {
	e.Value.Flags &^= open
	db.valueBytes += e.Value.Allocated()
	var deadline int64
	if e.Value.Type() == object.TypeHash {
		deadline = e.Value.Hash().NextDeadline()
	}
	if deadline != 0 || e.Value.Flags&timedFields != 0 {
		db.fileFieldDeadline(e, deadline)
	}
}

func (db *DB) fileFieldDeadline(e *Entry, deadline int64) {
	if deadline != 0 {
		if db.TimedHashes == nil {
			db.TimedHashes = deadlines.New(&db.space.Env.Env)
		}
		db.TimedHashes.Set(e.Key, deadline)
		e.Value.Flags |= timedFields
	} else if e.Value.Flags&timedFields != 0 {
		db.TimedHashes.Delete(e.Key.Bytes())
		e.Value.Flags &^= timedFields
	}
}

// IsVolatile reports whether the entry has a deadline.
func IsVolatile(e *Entry) bool { return e.Value.Flags&volatile != 0 }

// Deadline returns when the entry expires, in Unix milliseconds.
func (db *DB) Deadline(e *Entry) (deadline int64, ok bool) {
	if !IsVolatile(e) {
		return 0, false
	}
	return db.Expires.Find(e.Key.Bytes()).Value, true
}

// PeekDeadline is Deadline for observers: it moves no bucket.
func (db *DB) PeekDeadline(e *Entry) (deadline int64, ok bool) {
	if !IsVolatile(e) {
		return 0, false
	}
	return db.Expires.Peek(e.Key.Bytes()).Value, true
}

// SetDeadline makes the entry expire after the given Unix millisecond.
func (db *DB) SetDeadline(e *Entry, deadline int64) {
	db.Open(e)
	timer, _ := db.Expires.PutShared(e.Key)
	timer.Value, db.Soonest = deadline, min(db.Soonest, deadline)
	e.Value.Flags |= volatile
}

// Persist removes the entry's deadline, and reports whether it had one.
func (db *DB) Persist(e *Entry) bool {
	if !IsVolatile(e) {
		return false
	}
	db.Open(e)
	db.Expires.Delete(e.Key.Bytes())
	e.Value.Flags &^= volatile
	return true
}

// Footprint returns the bytes that Redis would allocate for the database, leaving out values that are open.
func (db *DB) Footprint() int { return db.Keys.Footprint() + db.Expires.Overhead() + db.valueBytes }

// Usage returns what MEMORY USAGE reports: the entry, its key and its value, whose header counts even if it is shared.
func Usage(e *Entry) int {
	return dict.EntryFootprint + e.Key.Footprint() + max(e.Value.Footprint(), object.HeaderFootprint)
}
