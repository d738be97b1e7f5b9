package persist

import (
	"strconv"

	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist/aof"
	"github.com/redglass/redglass/persist/rdb"
)

// An encoder turns keys into a stretch of an RDB file, or of the commands that rebuild them.
type encoder struct {
	rdb.Writer
	store    *Store
	commands bool
	// db is the database that the bytes so far have left selected.
	db  int
	key rdb.Key
	sum rdb.Sum
}

func (s *Store) newEncoder(commands bool) *encoder {
	return &encoder{Writer: rdb.Writer{Compress: s.Settings.Compress}, store: s, commands: commands, db: server.AnyDatabase}
}

// sibling returns an encoder for a stretch that e will absorb later.
func (e *encoder) sibling() *encoder {
	return &encoder{Writer: e.Sibling(), store: e.store, commands: e.commands, db: server.AnyDatabase}
}

// absorb moves over what another encoder has so far.
func (e *encoder) absorb(other *encoder) {
	if other != e && len(other.Buf) > 0 {
		e.Buf, e.db, other.Buf = append(e.Buf, other.Buf...), other.db, other.Buf[:0]
	}
}

func (s *Store) auxFor(purpose Purpose) []Field {
	if purpose == Saving && s.Aux != nil {
		return s.Aux()
	}
	return nil
}

func (s *Store) sources() [][]byte {
	if s.Libraries == nil {
		return nil
	}
	return s.Libraries.Sources()
}

// begin writes all that comes before the keys.
func (e *encoder) begin(isBase bool, aux []Field) {
	s := e.store
	if e.commands {
		if s.Settings.Timestamps {
			e.Buf = aof.AppendTimestamp(e.Buf, s.server.Now()/second)
		}
		for _, source := range s.sources() {
			e.Buf = aof.AppendFunction(e.Buf, source)
		}
		return
	}
	e.Header()
	e.Aux("redis-ver", server.Version)
	e.Aux("redis-bits", "64")
	e.Aux("ctime", strconv.FormatInt(s.server.Now()/second, 10))
	e.Aux("used-mem", strconv.Itoa(s.server.Space.Footprint()))
	for _, field := range aux {
		e.Aux(field.Name, field.Value)
	}
	if isBase {
		e.Aux("aof-base", "1")
	} else {
		e.Aux("aof-base", "0")
	}
	for _, source := range s.sources() {
		e.Function(source)
	}
}

// entry writes a key of the database numbered id, and returns what is left of a large value.
func (e *encoder) entry(id int, db *keyspace.DB, entry *keyspace.Entry) rdb.Rest {
	e.selectDB(id, db)
	e.key = rdb.Key{Name: entry.Key.Bytes(), Value: entry.Value, Deadline: rdb.Absent, Idle: rdb.Absent, Freq: rdb.Absent}
	if deadline, ok := db.PeekDeadline(entry); ok {
		e.key.Deadline = max(deadline, 0)
	}
	if e.commands {
		e.Buf = aof.AppendKey(e.Buf, &e.key)
		return nil
	}
	if usage := &e.store.server.Usage; usage.LFU {
		e.key.Freq = int64(usage.Count(entry.Value.Stamp))
	} else if usage.LRU {
		e.key.Idle = usage.IdleSeconds(entry.Value.Stamp)
	}
	return e.Key(&e.key)
}

func (e *encoder) selectDB(id int, db *keyspace.DB) {
	switch {
	case id == e.db:
	case e.commands:
		e.Buf = aof.AppendSelect(e.Buf, id)
	default:
		e.Select(id)
		e.SizeHint(db.Keys.Len(), db.Expires.Len())
	}
	e.db = id
}

// end returns the last piece of the file.
func (e *encoder) end() []byte {
	switch {
	case e.commands:
	case e.store.Settings.Checksum:
		e.End(&e.sum)
	default:
		e.End(nil)
	}
	return e.Buf
}

// take returns the bytes so far, and goes on in another buffer.
func (e *encoder) take(next []byte) (piece []byte) {
	if e.store.Settings.Checksum && !e.commands {
		e.sum.Add(e.Buf)
	}
	piece, e.Buf = e.Buf, next[:0]
	return piece
}

// encodeAll returns the pieces of an RDB file of the keys that wanted accepts, or of all if that is nil.
func (s *Store) encodeAll(aux []Field, wanted func(db int, e *keyspace.Entry) bool) (pieces [][]byte) {
	e := s.newEncoder(false)
	e.begin(false, aux)
	s.quietly(func() {
		for id, db := range s.server.Space.DBs {
			for entry := range db.Keys.All() {
				if wanted != nil && !wanted(id, entry) {
					continue
				}
				for rest, more := e.entry(id, db, entry), true; more; more = rest != nil && rest.Next() {
					if len(e.Buf) >= stepBytes {
						pieces = append(pieces, e.take(make([]byte, stepBytes+stepBytes/8)))
					}
				}
			}
		}
	})
	return append(pieces, e.end())
}
