package persist

import (
	"errors"
	"slices"

	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/persist/rdb"
)

// One step of a snapshot stops at whichever of these comes first.
const (
	stepBytes   = 256 << 10
	stepBuckets = 16 << 10
)

// largeValue is the size from which a write does not wait for all of the value to be encoded.
const largeValue = 64 << 10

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
// once, ahead of its turn. Of a large value only the part that is about to change is, and the rest follows in steps.
type Snapshot struct {
	store   *Store
	purpose Purpose
	walk    *keyspace.Snapshot
	out     *encoder
	spare   []byte

	// begun are the values that are partly encoded. The file is in the middle of the first, so keys that come up meanwhile
	// wait aside.
	begun []begun
	aside *encoder

	keys, saved int
	// copied is the bytes that were encoded ahead of a write, which stand for the pages that Redis would have copied.
	copied int
	// readyAt is the Unix microsecond up to which rdb-key-save-delay holds the walk back.
	readyAt  int64
	observer trace.Observer
}

type begun struct {
	*encoder
	rest rdb.Rest
}

// BeginSnapshot starts an RDB file with the given auxiliary fields, for a replica. The store must not be [Store.Busy],
// and no transaction or script may be running.
func (s *Store) BeginSnapshot(aux ...Field) *Snapshot { return s.beginSnapshot(Replicating, aux) }

func (s *Store) beginSnapshot(purpose Purpose, aux []Field) *Snapshot {
	commands := purpose == Rewriting && !s.Settings.RDBPreamble
	out := s.newEncoder(commands)
	snapshot := &Snapshot{
		store: s, purpose: purpose, out: out, aside: out.sibling(),
		keys: s.server.Space.Len(), readyAt: s.server.NowMicros(),
	}
	s.snapshot, snapshot.walk = snapshot, s.server.Space.BeginSnapshot(snapshot.save)
	s.forks++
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
	s.countCopied()
	for i := 0; i < stepBuckets && len(s.out.Buf) < stepBytes && !last && !s.Delayed(); i++ {
		if len(s.begun) > 0 {
			s.continueValue()
		} else {
			last = s.walk.Step(1) && len(s.begun) == 0
		}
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
		for _, value := range s.begun {
			value.rest.Stop()
		}
		s.walk.End()
		s.begun, s.store.snapshot = nil, nil
	}
}

// save implements [keyspace.SaveFunc].
func (s *Snapshot) save(id int, db *keyspace.DB, e *keyspace.Entry, beforeWrite bool) (taken bool) {
	if beforeWrite {
		s.saveBeforeWrite(id, db, e)
		return true
	}
	if len(s.begun) > 0 || len(s.out.Buf) >= stepBytes { // one bucket may hold several large values
		return false
	}
	if rest := s.out.entry(id, db, e); rest != nil {
		s.begun = append(s.begun, begun{s.out, rest})
	}
	s.saved++
	s.readyAt += s.store.Settings.KeySaveDelay
	if s.observer != nil {
		s.observer.Observe(KeySaved{s.store, id, e, false})
	}
	return true
}

func (s *Snapshot) saveBeforeWrite(id int, db *keyspace.DB, e *keyspace.Entry) {
	to := s.out
	if len(s.begun) > 0 {
		to = s.aside
	}
	before := len(to.Buf)
	s.store.quietly(func() {
		if e.Value.Type() == object.TypeString || e.Value.Footprint() < largeValue {
			rdb.Finish(to.entry(id, db, e))
			return
		}
		own := s.out.sibling()
		if rest := own.entry(id, db, e); rest != nil {
			s.begun = append(s.begun, begun{own, rest})
		} else {
			to.absorb(own)
		}
	})
	s.saved++
	s.copied += len(to.Buf) - before
	if hook := s.store.server.Trace; hook.On() {
		hook.Emit(KeySaved{s.store, id, e, true})
	}
}

func (s *Snapshot) continueValue() {
	value := s.begun[0]
	more := value.rest.Next()
	if s.out.absorb(value.encoder); more {
		return
	}
	s.out.absorb(s.aside)
	s.aside.Buf, s.aside.db = nil, server.AnyDatabase
	s.begun = slices.Delete(s.begun, 0, 1)
	s.countCopied()
}

// countCopied counts what writes have had encoded of the first value that is begun, since its last step.
func (s *Snapshot) countCopied() {
	if len(s.begun) > 0 {
		s.copied += len(s.begun[0].Buf)
	}
}
