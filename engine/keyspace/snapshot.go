package keyspace

import (
	"encoding/binary"
	"slices"
)

// A SaveFunc is given each key of a snapshot once, as it was when the snapshot began, with databases in any order.
// It must copy or freeze what it needs before it returns. beforeWrite tells that a write, not the walk, brought the key up.
//
// If it was the walk, it may report that it is not done, and is then given the key again at each step until it is.
type SaveFunc func(id int, db *DB, e *Entry, beforeWrite bool) (done bool)

// A Snapshot reads the data of one moment while writes go on, which Redis does with fork.
//
// It walks the tables in steps, and a key that is about to change jumps the queue. Each snapshot has its own epoch, and
// an entry that bears it has been saved or is newer than the snapshot, so it is passed over.
type Snapshot struct {
	space   *Space
	save    SaveFunc
	pending []*DB
	cursor  uint64
	// unfinished are the entries of the last bucket that save is not done with.
	unfinished []opened
}

// BeginSnapshot starts a snapshot. Only one runs at a time.
func (s *Space) BeginSnapshot(save SaveFunc) *Snapshot {
	if s.snapshot != nil {
		panic("keyspace: a snapshot is already running")
	}
	s.Settle()
	s.nextEpoch()
	for id, db := range s.DBs {
		db.savedAs = id
	}
	s.snapshot = &Snapshot{space: s, save: save, pending: slices.Clone(s.DBs)}
	s.Env.AvoidResize = true
	return s.snapshot
}

// Snapshotting reports whether a snapshot is running.
func (s *Space) Snapshotting() bool { return s.snapshot != nil }

// Epoch is that of the latest snapshot.
func (s *Space) Epoch() [2]uint8 { return s.epoch }

// nextEpoch clears all marks when the counter wraps, since abandoned snapshots leave old ones behind.
func (s *Space) nextEpoch() {
	next := binary.LittleEndian.Uint16(s.epoch[:]) + 1
	if next == 0 {
		for _, db := range s.DBs {
			for e := range db.Keys.All() {
				clear(e.Value.Epoch[:])
			}
		}
		next++
	}
	binary.LittleEndian.PutUint16(s.epoch[:], next)
}

// Step walks up to the given number of buckets. When that was all, it ends the snapshot and reports true.
func (s *Snapshot) Step(buckets int) (done bool) {
	for ; buckets > 0 && !s.done(); buckets-- {
		if len(s.unfinished) == 0 {
			s.walkBucket()
		} else if next := s.unfinished[0]; s.saveOnce(next.db, next.entry, false) {
			s.unfinished = s.unfinished[1:]
		}
	}
	if s.done() {
		s.End()
	}
	return s.done()
}

func (s *Snapshot) done() bool { return len(s.pending) == 0 && len(s.unfinished) == 0 }

func (s *Snapshot) walkBucket() {
	db := s.pending[0]
	s.cursor = db.Keys.Scan(s.cursor, func(e *Entry) {
		if !s.saveOnce(db, e, false) {
			s.unfinished = append(s.unfinished, opened{db, e})
		}
	})
	if s.cursor == 0 {
		s.pending = s.pending[1:]
	}
}

// End stops the snapshot, finished or not.
func (s *Snapshot) End() {
	if s.space.snapshot == s {
		s.space.snapshot, s.space.Env.AvoidResize = nil, false
	}
}

func (s *Snapshot) saveOnce(db *DB, e *Entry, beforeWrite bool) (done bool) {
	if e.Value.Epoch != s.space.epoch && s.save(db.savedAs, db, e, beforeWrite) {
		e.Value.Epoch = s.space.epoch
	}
	return e.Value.Epoch == s.space.epoch
}
