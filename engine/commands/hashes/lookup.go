package hashes

import (
	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
)

// A hash is the value at a command's key, as that command is to see it: without the fields that have expired.
// Its Hash is nil if the key is missing.
type hash struct {
	*object.Hash
	entry *keyspace.Entry
	// cutoff hides the fields with an earlier deadline. It is 0 if there are none.
	cutoff int64
}

// lookUp finds the hash at argument 1.
func lookUp(c *server.Call, intent server.Intent) (hash, error) {
	e := c.Find(c.Args[1], intent)
	switch {
	case e == nil:
		return hash{}, nil
	case e.Value.Type() != object.TypeHash:
		return hash{}, server.ErrWrongType
	}
	h := hash{Hash: e.Value.Hash(), entry: e}
	// A log or a master's stream replays as it was written, and has an HDEL wherever a field expired.
	if isDue(h.NextDeadline(), c.Now()) && !c.Server.Loading && !c.Client.IsObeyed() {
		h.cutoff = c.Now()
	}
	return h, nil
}

// lookUpFields is lookUp for a command that is about the named fields.
func lookUpFields(c *server.Call, intent server.Intent, names [][]byte) (hash, error) {
	h, err := lookUp(c, intent)
	h.expireLazily(c, names, 1)
	return h, err
}

func isDue(deadline, now int64) bool { return deadline != 0 && deadline < now }

func (h hash) hides(f object.Field) bool { return isDue(f.Deadline, h.cutoff) }

func (h hash) get(name []byte) (f object.Field, found bool) {
	if f, found = h.Get(name); h.hides(f) {
		return object.Field{}, false
	}
	return f, found
}

// create stores an empty hash if the key is missing.
func (h *hash) create(c *server.Call) {
	if h.Hash == nil {
		h.Hash = c.Store(c.Args[1], object.FromHash(object.NewHash(c.Server.Env))).Hash()
	}
}

// mayExpire reports whether this call may delete the hidden fields. A replica leaves that to its master, unless it
// takes writes of its own and this is one.
func (h hash) mayExpire(c *server.Call) bool {
	s := c.Server
	return h.cutoff != 0 && (!s.IsReplica || c.Command.Flags&server.Write != 0) && !s.WritesPaused()
}

// expireLazily deletes those of every stride-th name that have expired, so that no write can bring one back to life.
func (h *hash) expireLazily(c *server.Call, names [][]byte, stride int) {
	if !h.mayExpire(c) {
		return
	}
	r := reaper{s: c.Server, db: c.Client.DB, entry: h.entry, lazily: true}
	for i := 0; i < len(names); i += stride {
		if f, _ := h.Get(names[i]); h.hides(f) {
			r.reap(names[i])
		}
	}
	if r.finish() {
		*h = hash{}
	}
}
