package hashes

import (
	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/server"
)

// fieldsPerCron bounds the active expiry of each database.
const fieldsPerCron = 10000

// A reaper deletes expired fields of one hash, and tells followers with a single HDEL.
type reaper struct {
	s      *server.Server
	db     int
	entry  *keyspace.Entry
	lazily bool

	effect server.Effect
	reaped int
}

func (r *reaper) reap(name []byte) {
	if r.reaped == 0 {
		r.s.Space.DBs[r.db].Open(r.entry)
		r.effect = r.s.Effect(r.db, "HDEL").Arg(r.entry.Key.Bytes())
	}
	if r.s.Trace.On() {
		r.s.Trace.Emit(FieldExpiring{r.db, r.entry, name, r.lazily})
	}
	r.effect.Arg(name)
	r.entry.Value.Hash().Delete(name)
	r.reaped++
}

// reapDue deletes up to limit fields, the earliest first.
func (r *reaper) reapDue(limit int) {
	var copied []byte
	for r.reaped < limit {
		name, deadline := r.entry.Value.Hash().NextToExpire()
		if !isDue(deadline, r.s.Now()) {
			return
		}
		copied = name.AppendTo(copied[:0])
		r.reap(copied)
	}
}

// finish announces the change, and reports whether the key went with its last field.
func (r *reaper) finish() (keyDeleted bool) {
	if r.reaped == 0 {
		return false
	}
	key := r.entry.Key.Bytes()
	r.s.Stats.ExpiredFields += int64(r.reaped)
	r.s.Notify(r.db, server.HashEvents, "hexpired", key)
	if keyDeleted = r.entry.Value.Hash().Len() == 0; keyDeleted {
		r.s.Space.DBs[r.db].Delete(key)
		r.s.Notify(r.db, server.GenericEvents, "del", key)
	}
	r.s.Touch(r.db, key, nil)
	return keyDeleted
}

// expireActively needs no sampling, unlike the expiry of keys: each database keeps its hashes in order of deadline.
func expireActively(s *server.Server) {
	if s.IsReplica || s.Loading || s.WritesPaused() {
		return
	}
	s.EndUnit()
	for id, db := range s.Space.DBs {
		for budget := fieldsPerCron; budget > 0 && db.TimedHashes.Len() > 0; {
			key, deadline := db.TimedHashes.Earliest()
			if !isDue(deadline, s.Now()) {
				break
			}
			r := reaper{s: s, db: id, entry: db.Keys.Peek(key)}
			r.reapDue(budget)
			r.finish()
			s.EndUnit() // which also files the hash under its next deadline
			budget -= r.reaped
		}
	}
}
