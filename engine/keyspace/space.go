package keyspace

import (
	"errors"
	"fmt"
	"slices"

	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/jemalloc"
	"github.com/redglass/redglass/engine/object"
)

// A Space is all the databases of a node. Flushing and swapping replace elements of DBs, so hold on to a database by
// its number.
type Space struct {
	DBs []*DB
	Env *object.Env

	// used are the databases that have had a key since they were made. Most nodes have one, of sixteen.
	used     []*DB
	opened   []opened
	snapshot *Snapshot
	epoch    [2]uint8
	indexed  bool
}

type opened struct {
	db    *DB
	entry *Entry
}

// New returns a Space of empty databases.
func New(env *object.Env, databases int) *Space {
	s := &Space{DBs: make([]*DB, databases), Env: env}
	for id := range s.DBs {
		s.Flush(id)
	}
	return s
}

// Flush replaces a database by an empty one. A running snapshot goes on reading the old one.
func (s *Space) Flush(id int) {
	s.used = slices.DeleteFunc(s.used, func(db *DB) bool { return db == s.DBs[id] })
	s.DBs[id] = &DB{Keys: dict.New[object.Object](&s.Env.Env), Expires: dict.New[int64](&s.Env.Env), space: s}
	if s.indexed {
		s.DBs[id].indexSlots()
	}
}

// Adopt takes over the databases of another Space of the same Env, such as one that a file was loaded into.
// No snapshot may be running on either.
func (s *Space) Adopt(other *Space) {
	other.Settle()
	s.DBs, s.used, s.epoch = other.DBs, other.used, other.epoch
	for _, db := range s.DBs {
		db.space = s
	}
	if s.indexed {
		s.IndexSlots()
	}
}

// Settle closes the entries that were opened, and counts their new sizes.
func (s *Space) Settle() {
	for i, o := range s.opened {
		if o.entry.Value.Flags&open != 0 {
			o.db.settle(o.entry)
		}
		s.opened[i] = opened{}
	}
	s.opened = s.opened[:0]
}

// Len returns the number of keys in all databases.
func (s *Space) Len() (keys int) {
	for _, db := range s.DBs {
		keys += db.Keys.Len()
	}
	return keys
}

// Footprint returns the bytes that Redis would allocate for all databases.
func (s *Space) Footprint() int {
	bytes := (len(s.DBs) - len(s.used)) * jemalloc.Size(dict.HeaderFootprint)
	for _, db := range s.used {
		bytes += db.Footprint()
	}
	for _, o := range s.opened {
		if o.entry.Value.Flags&open != 0 {
			bytes += o.entry.Value.Allocated()
		}
	}
	return bytes
}

// Check returns an error if any table, value or count of a settled Space is inconsistent.
func (s *Space) Check() error {
	for id, db := range s.DBs {
		if err := errors.Join(db.Keys.Check(), db.Expires.Check(), db.TimedHashes.Check(), db.checkValues()); err != nil {
			return fmt.Errorf("database %d: %w", id, err)
		}
	}
	return nil
}

func (db *DB) checkValues() error {
	valueBytes, deadlines := 0, 0
	for e := range db.Keys.All() {
		valueBytes += e.Value.Allocated()
		if IsVolatile(e) != (db.Expires.Peek(e.Key.Bytes()) != nil) {
			return fmt.Errorf("key %q disagrees with the expiry table", e.Key)
		}
		if IsVolatile(e) {
			deadlines++
		}
		if e.Value.Type() == object.TypeString {
			continue
		}
		if err := e.Value.Collection().Check(); err != nil {
			return fmt.Errorf("key %q: %w", e.Key, err)
		}
	}
	if valueBytes != db.valueBytes || deadlines != db.Expires.Len() {
		return fmt.Errorf("%d value bytes and %d deadlines are counted as %d and %d",
			valueBytes, deadlines, db.valueBytes, db.Expires.Len())
	}
	return nil
}
