package persist

import (
	"errors"

	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/persist/rdb"
)

// One step of a snapshot stops at whichever of these comes first.
const (
	stepBytes   = 256 << 10
	stepBuckets = 16 << 10
)

// ErrAborted is the end of a snapshot whose data was replaced, by an import for one.
var ErrAborted = errors.New("the snapshot was aborted")

// A Purpose is what a snapshot is for.
type Purpose uint8

// The purposes.
const (
	Saving Purpose = iota + 1
	Rewriting
	Replicating
)

func (p Purpose) String() string { return [...]string{"", "save", "AOF rewrite", "sync"}[p] }

// A Snapshot gives the data of one moment as a file, piece by piece, while writes go on.
//
// Redis forks, and the kernel copies each page before it is changed. Here a key that is about to change is encoded at
// once, ahead of its turn. A large value takes many steps, and keys that come up meanwhile wait in a buffer of their own.
type Snapshot struct {
	store   *Store
	purpose Purpose
	walk    *keyspace.Snapshot
	out     *encoder
	spare   []byte

	large *keyspace.Entry
	rest  rdb.Rest
	aside *encoder

	keys, saved int
	// copied is the bytes that were encoded ahead of a write, which stand for the pages that Redis would have copied.
	copied int
	// readyAt is the Unix microsecond up to which rdb-key-save-delay holds the walk back.
	readyAt  int64
	observer trace.Observer
}

// BeginSnapshot starts an RDB file with the given auxiliary fields, for a replica. The store must not be [Store.Busy],
// and no transaction or script may be running.
func (s *Store) BeginSnapshot(aux ...Field) *Snapshot { return s.beginSnapshot(Replicating, aux) }

func (s *Store) beginSnapshot(purpose Purpose, aux []Field) *Snapshot {
	commands := purpose == Rewriting && !s.Settings.RDBPreamble
	snapshot := &Snapshot{
		store: s, purpose: purpose, out: s.newEncoder(commands), aside: s.newEncoder(commands),
		keys: s.server.Space.Len(), readyAt: s.server.NowMicros(),
	}
	s.snapshot, snapshot.walk = snapshot, s.server.Space.BeginSnapshot(snapshot.save)
	snapshot.out.begin(purpose == Rewriting, aux)
	if s.server.Trace.On() {
		s.server.Trace.Emit(SnapshotBegun{s, purpose, snapshot.keys})
	}
	return snapshot
}

// Delayed reports whether a step would do nothing until the clock has moved on, because of rdb-key-save-delay.
func (s *Snapshot) Delayed() bool {
	return s.store.Settings.KeySaveDelay > 0 && s.store.server.NowMicros() < s.readyAt
}

// Step returns the next piece of the file, which may be empty and is good until the next step.
func (s *Snapshot) Step() (piece []byte, last bool, err error) {
	if s.store.snapshot != s {
		return nil, false, ErrAborted
	}
	hook := s.store.server.Trace
	s.observer = hook.Attach(nil)
	for i := 0; i < stepBuckets && len(s.out.Buf) < stepBytes && !last && !s.Delayed(); i++ {
		last = s.walk.Step(1)
	}
	hook.Attach(s.observer)
	s.observer = nil
	if last {
		s.Abort()
		return s.out.end(), true, nil
	}
	s.spare = s.out.take(s.spare)
	return s.spare, false, nil
}

// Abort ends the snapshot if it is still running.
func (s *Snapshot) Abort() {
	if s.store.snapshot == s {
		s.store.quietly(s.rest.Finish)
		s.walk.End()
		s.store.snapshot = nil
	}
}

// save implements [keyspace.SaveFunc].
func (s *Snapshot) save(id int, db *keyspace.DB, e *keyspace.Entry, beforeWrite bool) (whole bool) {
	if beforeWrite {
		s.saveBeforeWrite(id, db, e)
		return true
	}
	if s.large == nil && len(s.out.Buf) < stepBytes { // one bucket may hold several long strings
		s.large, s.rest = e, s.out.entry(id, db, e)
	}
	if s.large != e || s.rest != nil && s.rest() {
		return false
	}
	s.endValue()
	s.saved++
	s.readyAt += s.store.Settings.KeySaveDelay
	if s.observer != nil {
		s.observer.Observe(KeySaved{s.store, id, e, false})
	}
	return true
}

func (s *Snapshot) saveBeforeWrite(id int, db *keyspace.DB, e *keyspace.Entry) {
	before := len(s.out.Buf) + len(s.aside.Buf)
	s.store.quietly(func() {
		switch s.large {
		case nil:
			s.out.entry(id, db, e).Finish()
		case e:
			s.rest.Finish()
			s.endValue()
		default:
			s.aside.entry(id, db, e).Finish()
		}
	})
	s.saved++
	s.copied += len(s.out.Buf) + len(s.aside.Buf) - before
	if hook := s.store.server.Trace; hook.On() {
		hook.Emit(KeySaved{s.store, id, e, true})
	}
}

func (s *Snapshot) endValue() {
	s.large, s.rest = nil, nil
	if len(s.aside.Buf) > 0 {
		s.out.Buf, s.out.db = append(s.out.Buf, s.aside.Buf...), s.aside.db
		s.aside.Buf, s.aside.db = nil, server.AnyDatabase
	}
}
