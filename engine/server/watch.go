package server

import (
	"slices"

	"github.com/redglass/redglass/engine/keyspace"
)

type watch struct {
	client *Client
	db     int
	key    []byte
	// wasDue tells that the key had already expired, so that deleting it is no change.
	wasDue bool
}

// Watch makes the client's next EXEC fail if key changes first.
func (c *Client) Watch(key []byte) {
	s := c.server
	if s.watched[c.DB] == nil {
		s.watched[c.DB] = NewIndex[[]*watch](s)
	}
	e, _ := s.watched[c.DB].Put(key)
	if slices.ContainsFunc(e.Value, func(w *watch) bool { return w.client == c }) {
		return
	}
	w := &watch{client: c, db: c.DB, key: e.Key.Bytes()}
	w.wasDue = s.isDueNow(w)
	e.Value, c.watches = append(e.Value, w), append(c.watches, w)
	if s.Trace.On() {
		s.Trace.Emit(Watching{c, key})
	}
}

// Unwatch forgets all of the client's watches.
func (c *Client) Unwatch() {
	s := c.server
	for _, w := range c.watches {
		table := s.watched[w.db]
		e := table.Find(w.key)
		if e.Value = remove(e.Value, w); len(e.Value) == 0 {
			table.Delete(w.key)
		}
		if table.Len() == 0 {
			s.watched[w.db] = nil
		}
	}
	c.watches, c.watchBroken = nil, false
}

// WatchBroken reports whether a watched key has changed or expired.
func (c *Client) WatchBroken() bool {
	return c.watchBroken || slices.ContainsFunc(c.watches, func(w *watch) bool {
		return !w.wasDue && c.server.isDueNow(w)
	})
}

// WatchedKeys returns the keys that the client watches.
func (c *Client) WatchedKeys() (keys [][]byte) {
	for _, w := range c.watches {
		keys = append(keys, w.key)
	}
	return keys
}

func (s *Server) isDueNow(w *watch) bool {
	db := s.Space.DBs[w.db]
	e := db.Keys.Peek(w.key)
	if e == nil {
		return false
	}
	deadline, ok := db.PeekDeadline(e)
	return ok && deadline < s.Now()
}

func (s *Server) breakWatches(db int, key []byte) {
	e := s.watched[db].Find(key)
	if e == nil {
		return
	}
	for _, w := range e.Value {
		if w.wasDue && s.Space.DBs[db].Keys.Peek(key) == nil {
			w.wasDue = false
		} else {
			s.breakWatch(w)
		}
	}
}

func (s *Server) breakWatch(w *watch) {
	w.client.watchBroken = true
	if s.Trace.On() {
		s.Trace.Emit(WatchBroke{w.client, w.key})
	}
}

// Replaced tells the clients that watch or wait in a database that its whole content has taken the place of old.
func (s *Server) Replaced(db int, old *keyspace.DB) {
	s.wakeAll(db)
	if s.watched[db] == nil {
		return
	}
	for e := range s.watched[db].All() {
		existed, exists := old.Keys.Peek(e.Key.Bytes()) != nil, s.Space.DBs[db].Keys.Peek(e.Key.Bytes()) != nil
		for _, w := range e.Value {
			if due := s.isDueNow(w); (!existed || w.wasDue) && (!exists || due) {
				w.wasDue = due // it was as good as missing, and still is
			} else {
				s.breakWatch(w)
			}
		}
	}
}

func remove[T comparable](items []T, item T) []T {
	i := slices.Index(items, item)
	if i == 0 { // the usual case for a queue, and it shifts nothing
		clear(items[:1])
		return items[1:]
	}
	return slices.Delete(items, i, i+1)
}
