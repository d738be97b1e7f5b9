package persist

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist/rdb"
)

// loadBytes is how much of a file one step of a load reads.
const loadBytes = 512 << 10

// A Load reads an RDB file into databases of its own, so that a bad file changes nothing.
type Load struct {
	// Aux has the file's auxiliary fields.
	Aux []Field
	loadCounts

	store     *Store
	decoder   *rdb.Decoder
	space     *keyspace.Space
	functions [][]byte
	// keepExpired is for a file that commands will follow, which may depend on any of its keys.
	keepExpired bool
}

type loadCounts struct {
	keys, expired int
}

// BeginLoad starts to read a file. A replica keeps the keys that have expired, since deleting is its master's job.
func (s *Store) BeginLoad(file []byte) *Load {
	env := s.server.Env
	l := &Load{
		store: s, decoder: rdb.NewDecoder(file, env), keepExpired: s.server.IsReplica,
		space: keyspace.New(env, len(s.server.Space.DBs)),
	}
	l.decoder.SkipChecksum = !s.Settings.Checksum
	return l
}

// Step reads on, and reports whether that was all.
func (l *Load) Step() (done bool, err error) {
	l.store.quietly(func() {
		for end := l.decoder.Offset() + loadBytes; err == nil && l.decoder.Offset() < end; {
			var r *rdb.Record
			if r, err = l.decoder.Next(); err == nil {
				err = l.take(r)
			}
		}
	})
	if errors.Is(err, io.EOF) {
		return true, nil
	}
	return false, err
}

func (l *Load) take(r *rdb.Record) error {
	switch {
	case r.DB >= len(l.space.DBs):
		cause := fmt.Sprintf("this server has %d databases, but the file uses number %d", len(l.space.DBs), r.DB)
		return &rdb.Error{Offset: r.Start, Cause: cause}
	case r.Tag.HasValue() && !r.Empty:
		return l.add(r)
	case r.Tag == rdb.TagSizeHint:
		l.space.DBs[r.DB].Keys.Reserve(r.Keys)
		l.space.DBs[r.DB].Expires.Reserve(r.Expiring)
	case r.Tag == rdb.TagAux:
		l.Aux = append(l.Aux, Field{string(r.Name), string(r.Text)})
	case r.Tag == rdb.TagFunction:
		l.functions = append(l.functions, bytes.Clone(r.Text))
	}
	return nil
}

func (l *Load) add(r *rdb.Record) error {
	if r.Deadline != rdb.Absent && r.Deadline < l.store.server.Now() && !l.keepExpired {
		l.expired++
		return nil
	}
	db := l.space.DBs[r.DB]
	e, added := db.Put(r.Name)
	if !added {
		return &rdb.Error{Offset: r.Start, Cause: fmt.Sprintf("the key %.60q is repeated", r.Name)}
	}
	e.Value.Assign(r.Value)
	e.Value.Stamp = l.store.stamp(r.Idle, r.Freq)
	if r.Deadline != rdb.Absent {
		db.SetDeadline(e, r.Deadline)
	}
	l.space.Settle()
	l.keys++
	return nil
}

// stamp returns the eviction stamp of a restored key, from whichever of its two measures applies and is not absent.
func (s *Store) stamp(idle, freq int64) uint32 {
	switch usage := &s.server.Usage; {
	case usage.LFU && freq != rdb.Absent:
		return usage.WithCount(int(freq))
	case !usage.LFU && idle != rdb.Absent:
		return usage.WithIdleSeconds(idle)
	default:
		return usage.Fresh()
	}
}

// Replace puts what was read in the place of the node's keys and functions, and aborts any snapshot. The caller follows
// it with [Store.RestartLog].
func (l *Load) Replace() error {
	if err := l.restoreFunctions(false); err != nil {
		return err
	}
	s := l.store.server
	l.store.interrupt()
	s.Space.Settle()
	old, wasLoading := slices.Clone(s.Space.DBs), s.Loading
	s.Space.Adopt(l.space)
	for id := range old {
		s.Replaced(id, old[id])
	}
	s.Loading = true // this is no FLUSHALL, though caches have to take it for one
	for _, hook := range s.Hooks.Flushed {
		hook(server.AllDatabases)
	}
	s.Loading = wasLoading
	return nil
}

// merge is Replace that keeps the keys and libraries that the file does not have.
func (l *Load) merge() error {
	if err := l.restoreFunctions(true); err != nil {
		return err
	}
	s := l.store.server
	l.store.quietly(func() {
		for id, from := range l.space.DBs {
			for loaded := range from.Keys.All() {
				db := s.Space.DBs[id]
				e, _ := db.Put(loaded.Key.Bytes())
				e.Value.Assign(loaded.Value)
				e.Value.Stamp = loaded.Value.Stamp
				if deadline, ok := from.PeekDeadline(loaded); ok {
					db.SetDeadline(e, deadline)
				} else {
					db.Persist(e)
				}
				s.Space.Settle()
				s.Touch(id, e.Key.Bytes(), nil)
			}
		}
	})
	return nil
}

func (l *Load) restoreFunctions(keep bool) error {
	libraries := l.store.Libraries
	if libraries == nil {
		if len(l.functions) > 0 {
			return errors.New("the file has functions, which this server cannot run")
		}
		return nil
	}
	if err := libraries.Restore(l.functions, keep); err != nil {
		return fmt.Errorf("cannot load a function library: %w", err)
	}
	return nil
}
