package keys

import (
	"bytes"
	"errors"

	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

const errSameObject = resp.Error("ERR source and destination objects are the same")

// A parcel is a value on its way to another key.
type parcel struct {
	value    object.Object
	deadline int64
	volatile bool
}

func pack(c *server.Call, e *keyspace.Entry) parcel {
	deadline, volatile := c.DB().Deadline(e)
	return parcel{e.Value, deadline, volatile}
}

// unpack makes a new key, even in place of an old one, as far as events and eviction are concerned.
func (p parcel) unpack(c *server.Call, key []byte, event string) *keyspace.Entry {
	c.DB().Delete(key)
	e := c.Claim(key)
	e.Value.Assign(p.value)
	if p.volatile {
		c.DB().SetDeadline(e, p.deadline)
	}
	c.Stored(e)
	c.Changed(key, server.GenericEvents, event)
	return e
}

// inDatabase runs do as if the client had selected another database.
func inDatabase(c *server.Call, db int, do func()) {
	selected := c.Client.DB
	c.Client.DB = db
	do()
	c.Client.DB = selected
}

func existsIn(c *server.Call, db int, key []byte) (exists bool) {
	inDatabase(c, db, func() { exists = c.Find(key, server.ToWrite) != nil })
	return exists
}

func relocate(c *server.Call, e *keyspace.Entry, db int, key []byte, fromEvent, toEvent string) {
	p, oldKey := pack(c, e), e.Key.Bytes()
	c.Delete(oldKey)
	c.Touch(oldKey)
	c.Notify(server.GenericEvents, fromEvent, oldKey)
	inDatabase(c, db, func() { p.unpack(c, key, toEvent).Value.Stamp = p.value.Stamp })
}

func rename(c *server.Call) error {
	if _, err := renameKey(c, true); err != nil {
		return err
	}
	return c.ReplyOK()
}

func renamenx(c *server.Call) error {
	renamed, err := renameKey(c, false)
	if err != nil {
		return err
	}
	return c.ReplyFlag(renamed)
}

func renameKey(c *server.Call, replace bool) (renamed bool, err error) {
	from, to := c.Args[1], c.Args[2]
	e := c.Find(from, server.ToWrite)
	if e == nil {
		return false, server.ErrNoSuchKey
	}
	if bytes.Equal(from, to) || existsIn(c, c.Client.DB, to) && !replace {
		return false, nil
	}
	relocate(c, e, c.Client.DB, to, "rename_from", "rename_to")
	return true, nil
}

func move(c *server.Call) error {
	if c.Server.Mode == "cluster" {
		return errors.New("MOVE is not allowed in cluster mode")
	}
	db, err := c.Database(2)
	if err != nil {
		return err
	}
	if db == c.Client.DB {
		return errSameObject
	}
	key := c.Args[1]
	e := c.Find(key, server.ToWrite)
	if e == nil || existsIn(c, db, key) {
		return c.ReplyInt(0)
	}
	relocate(c, e, db, key, "move_from", "move_to")
	return c.ReplyInt(1)
}

func copyKey(c *server.Call) (err error) {
	from, to, db, replace := c.Args[1], c.Args[2], c.Client.DB, false
	for i := 3; i < len(c.Args); i++ {
		switch {
		case c.Is(i, "REPLACE"):
			replace = true
		case c.Is(i, "DB") && i+1 < len(c.Args):
			i++
			if db, err = c.Database(i); err != nil {
				return err
			}
		default:
			return server.ErrSyntax
		}
	}
	if c.Server.Mode == "cluster" && db != 0 {
		return errors.New("Copying to another database is not allowed in cluster mode")
	}
	if db == c.Client.DB && bytes.Equal(from, to) {
		return errSameObject
	}
	e := c.Find(from, server.ToRead)
	if e == nil || existsIn(c, db, to) && !replace {
		return c.ReplyInt(0)
	}
	p := pack(c, e)
	p.value = e.Value.Clone()
	inDatabase(c, db, func() { p.unpack(c, to, "copy_to") })
	return c.ReplyInt(1)
}
