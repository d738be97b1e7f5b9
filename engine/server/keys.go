package server

import (
	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/object"
)

// An Intent is why a key is looked up.
type Intent uint8

// The intents.
const (
	// ToRead counts a hit or miss, and an access for eviction.
	ToRead Intent = iota
	// ToInspect counts a hit or miss only, as TYPE and TTL do.
	ToInspect
	// ToWrite counts an access only, and opens the entry for changes.
	ToWrite
	// ToCheck counts nothing.
	ToCheck
)

// DB returns the client's database.
func (c *Call) DB() *keyspace.DB { return c.Server.Space.DBs[c.Client.DB] }

// Read returns the value at key, or nil if there is none, or ErrWrongType. The value must not be changed.
func (c *Call) Read(key []byte, want object.Type) (*object.Object, error) {
	return ofType(c.Find(key, ToRead), want)
}

// Write is Read for a value that may be changed.
func (c *Call) Write(key []byte, want object.Type) (*object.Object, error) {
	return ofType(c.Find(key, ToWrite), want)
}

// Revise is Read for a value whose own bookkeeping changes as it is read, such as a consumer group or a cached count.
func (c *Call) Revise(key []byte, want object.Type) (*object.Object, error) {
	e := c.Find(key, ToRead)
	if e != nil {
		c.DB().Open(e)
	}
	return ofType(e, want)
}

func ofType(e *keyspace.Entry, want object.Type) (*object.Object, error) {
	if e == nil {
		return nil, nil
	}
	if e.Value.Type() != want {
		return nil, ErrWrongType
	}
	return &e.Value, nil
}

// Find returns the entry for key, of any type, or nil. This is where lazy expiry happens.
func (c *Call) Find(key []byte, intent Intent) *keyspace.Entry {
	s, db := c.Server, c.DB()
	e := db.Keys.Find(key)
	if e != nil && keyspace.IsVolatile(e) && c.ExpireIfDue(e, intent) {
		e = nil
	}
	switch {
	case e == nil && intent <= ToInspect:
		s.Stats.Misses++
		c.Notify(KeyMissEvents, "keymiss", key)
	case e == nil:
	case intent == ToRead:
		s.Stats.Hits++
		c.stamp(e)
	case intent == ToInspect:
		s.Stats.Hits++
	case intent == ToWrite:
		db.Open(e)
		c.stamp(e)
	}
	if s.Trace.On() {
		s.Trace.Emit(KeyFound{c.Client.DB, key, e, intent})
	}
	return e
}

// stamp records an access. Redis skips that during a background save, to spare copy-on-write pages.
func (c *Call) stamp(e *keyspace.Entry) {
	s := c.Server
	noTouch := s.Current != nil && s.Current.Flags&NoTouch != 0 && c.Command.Name != "touch"
	if !noTouch && !s.Env.AvoidResize {
		e.Value.Stamp = s.Usage.Touch(e.Value.Stamp)
	}
}

// ExpireIfDue reports whether the entry is past its deadline, and deletes it then, unless that is the master's job.
func (c *Call) ExpireIfDue(e *keyspace.Entry, intent Intent) bool {
	s := c.Server
	if !s.IsDue(c.DB(), e) || c.Client.IsObeyed() {
		return false
	}
	if (!s.IsReplica || intent == ToWrite && s.Refuse.ReadOnly == nil) && !s.WritesPaused() {
		s.Expire(c.Client.DB, e, true)
	}
	return true
}

// IsDue reports whether the entry is past its deadline.
func (s *Server) IsDue(db *keyspace.DB, e *keyspace.Entry) bool {
	deadline, ok := db.Deadline(e)
	return ok && deadline < s.Now() && !s.Loading
}

// Expire deletes a key whose time has come. lazily tells that a command came upon it.
func (s *Server) Expire(db int, e *keyspace.Entry, lazily bool) {
	if s.Trace.On() {
		s.Trace.Emit(KeyExpiring{db, e, lazily})
	}
	s.Stats.Expired++
	s.Discard(db, e.Key.Bytes(), ExpiredEvents, "expired", s.Settings.LazyExpire)
}

// Discard deletes a key on the server's own account, and tells watchers, subscribers, the AOF and replicas.
func (s *Server) Discard(db int, key []byte, class EventClass, event string, unlink bool) {
	if e := s.Space.DBs[db].Delete(key); unlink && e != nil {
		s.Stats.CountUnlinked(&e.Value)
	}
	s.Touch(db, key, nil)
	s.Notify(db, class, event, key)
	s.Effect(db, DeleteCommand(unlink)).Arg(key)
}

// DeleteCommand names the command that a deletion is logged as.
func DeleteCommand(unlink bool) string {
	if unlink {
		return "UNLINK"
	}
	return "DEL"
}

// Store makes key hold value, in place of any value and deadline that it had, and returns the stored object.
func (c *Call) Store(key []byte, value object.Object) *object.Object {
	e := c.Claim(key)
	c.DB().Persist(e)
	e.Value.Assign(value)
	c.Stored(e)
	return &e.Value
}

// Claim returns the open entry for key in one lookup, adding it if need be.
// The caller assigns it a value at once and then calls Stored.
func (c *Call) Claim(key []byte) *keyspace.Entry {
	e, added := c.DB().Put(key)
	if !added && keyspace.IsVolatile(e) && c.ExpireIfDue(e, ToWrite) {
		c.DB().Delete(key)
		e, added = c.DB().Put(key)
	}
	if added {
		e.Value.Stamp = c.Server.Usage.Fresh()
		c.Notify(NewKeyEvents, "new", key)
	} else {
		c.stamp(e)
	}
	return e
}

// Stored tells an observer that the entry has been given a value.
func (c *Call) Stored(e *keyspace.Entry) {
	if c.Server.Trace.On() {
		c.Server.Trace.Emit(KeyStored{c.Client.DB, e})
	}
}

// Delete removes a key that has been looked up, and reports whether it was there.
func (c *Call) Delete(key []byte) bool {
	e := c.DB().Delete(key)
	if e != nil && c.Server.Trace.On() {
		c.Server.Trace.Emit(KeyDeleted{c.Client.DB, e})
	}
	return e != nil
}

// DeleteIfEmpty removes a collection that has lost its last element, with the event for that. Call it after Changed.
func (c *Call) DeleteIfEmpty(key []byte, value object.Collection) {
	if value.Len() == 0 {
		c.Delete(key)
		c.Notify(GenericEvents, "del", key)
	}
}
