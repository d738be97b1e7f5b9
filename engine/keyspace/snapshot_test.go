package keyspace

import (
	"fmt"
	"maps"
	"testing"

	"pgregory.net/rapid"

	"github.com/redglass/redglass/engine/object"
)

func describe(id int, db *DB, e *Entry) (name, state string) {
	deadline, _ := db.PeekDeadline(e)
	return fmt.Sprint(id, e.Key), fmt.Sprint(string(e.Value.Bytes(new(object.Digits))), "@", deadline)
}

func change(t *rapid.T, s *Space) {
	id, n := rapid.IntRange(0, 1).Draw(t, "db"), rapid.IntRange(0, 999).Draw(t, "n")
	db, key := s.DBs[id], fmt.Append(nil, "k", n%60)
	switch action := rapid.IntRange(0, 40).Draw(t, "action"); {
	case action == 40:
		s.Flush(id)
	case action == 39:
		s.DBs[0], s.DBs[1] = s.DBs[1], s.DBs[0]
	case action > 30:
		db.Delete(key)
	default:
		e, _ := db.Put(key)
		e.Value.SetString(s.Env, fmt.Append(nil, "v"[:n%2], n))
		if n%3 == 0 {
			db.SetDeadline(e, int64(n))
		}
	}
}

func TestASnapshotSeesOneMomentAndSizesStayRight(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := New(object.NewEnv([32]byte{}), 2)
		for range 3 {
			for range 40 {
				change(t, s)
			}
			want, got := map[string]string{}, map[string]string{}
			for id, db := range s.DBs {
				for e := range db.Keys.All() {
					name, state := describe(id, db, e)
					want[name] = state
				}
			}
			snapshot := s.BeginSnapshot(func(id int, db *DB, e *Entry, beforeWrite bool) bool {
				if !beforeWrite && rapid.IntRange(0, 3).Draw(t, "large") == 3 {
					return false
				}
				name, state := describe(id, db, e)
				got[name] += state // twice would show
				return true
			})
			for !snapshot.Step(1) {
				change(t, s)
			}
			s.Settle()
			if err := s.Check(); err != nil || !maps.Equal(got, want) {
				t.Fatalf("saved %v, want %v: %v", got, want, err)
			}
		}
	})
}
