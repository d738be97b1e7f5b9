package server

// An EventClass is a set of the letters of notify-keyspace-events.
type EventClass uint16

// The classes, in the order of EventLetters.
const (
	GenericEvents EventClass = 1 << iota
	StringEvents
	ListEvents
	SetEvents
	HashEvents
	ZSetEvents
	ExpiredEvents
	EvictedEvents
	StreamEvents
	ModuleEvents
	NewKeyEvents
	KeyspaceChannel
	KeyeventChannel
	KeyMissEvents
)

// EventLetters spells each EventClass.
const EventLetters = "g$lshzxetdnKEm"

// AllDatabases stands for every database where one is expected.
const AllDatabases = -1

// Changed records one change to key: it is Touch, Notify and Dirty(1).
func (c *Call) Changed(key []byte, class EventClass, event string) { c.ChangedBy(1, key, class, event) }

// ChangedBy is Changed for n elements.
func (c *Call) ChangedBy(n int, key []byte, class EventClass, event string) {
	c.Touch(key)
	c.Notify(class, event, key)
	c.Dirty(n)
}

// Dirty counts changes towards the save points. A command that made any goes to the AOF and replicas.
func (c *Call) Dirty(n int) { c.Server.Changes += int64(n) }

// Touch tells the clients that watch, cache or wait for key that it changed.
func (c *Call) Touch(key []byte) { c.Server.Touch(c.Client.DB, key, c.Server.Current) }

// Touch is [Call.Touch] for any database. by is nil when the server itself made the change.
func (s *Server) Touch(db int, key []byte, by *Client) {
	if s.watched[db] != nil {
		s.breakWatches(db, key)
	}
	if s.blocking.queues[db] != nil {
		s.Wake(db, key)
	}
	if s.Tracker != nil {
		s.Tracker.KeyChanged(key, by)
	}
}

// Notify publishes a keyspace event, if its class is turned on.
func (c *Call) Notify(class EventClass, event string, key []byte) {
	c.Server.Notify(c.Client.DB, class, event, key)
}

// Notify is [Call.Notify] for any database.
func (s *Server) Notify(db int, class EventClass, event string, key []byte) {
	if s.Events&class != 0 {
		s.Announce(db, event, key)
	}
}

// Flush empties a database, or AllDatabases, and returns how many keys that removed.
func (s *Server) Flush(db int) (removed int) {
	for id, old := range s.Space.DBs {
		if (db == id || db == AllDatabases) && old.Keys.Buckets() > 0 {
			removed += old.Keys.Len()
			s.Space.Flush(id)
			s.Replaced(id, old)
		}
	}
	for _, hook := range s.Hooks.Flushed {
		hook(db)
	}
	return removed
}

// Swap exchanges the contents of two databases.
func (s *Server) Swap(a, b int) {
	dbs := s.Space.DBs
	dbs[a], dbs[b] = dbs[b], dbs[a]
	s.Replaced(a, dbs[b])
	s.Replaced(b, dbs[a])
}

// ChangedUnlogged tells whoever stores or replicates the data that replaying effects would no longer rebuild it.
func (s *Server) ChangedUnlogged() {
	for _, hook := range s.Hooks.Unlogged {
		hook()
	}
}
