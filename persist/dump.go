package persist

import (
	"errors"
	"math"

	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist/rdb"
)

const (
	errKeyExists = resp.Error("BUSYKEY Target key name already exists.")
	errBadData   = resp.Error("ERR Bad data format")
)

// Dump returns what DUMP gives for a value. It is good until the next call.
func (s *Store) Dump(value *object.Object) (payload []byte) {
	s.dumper.Compress = s.Settings.Compress
	s.quietly(func() { payload = s.dumper.Dump(value) })
	if s.dumper.Buf = nil; cap(payload) <= keptBuffer {
		s.dumper.Buf = payload
	}
	return payload
}

func (s *Store) dump(c *server.Call) error {
	e := c.Find(c.Args[1], server.ToRead)
	if e == nil {
		return c.ReplyNull()
	}
	return c.ReplyBulk(s.Dump(&e.Value))
}

type restoreOptions struct {
	replace, absolute bool
	idle, freq        int64
}

func parseRestoreOptions(c *server.Call) (o restoreOptions, err error) {
	o.idle, o.freq = rdb.Absent, rdb.Absent
	for i := 4; i < len(c.Args) && err == nil; i++ {
		switch hasValue := i+1 < len(c.Args); {
		case c.Is(i, "REPLACE"):
			o.replace = true
		case c.Is(i, "ABSTTL"):
			o.absolute = true
		case c.Is(i, "IDLETIME") && hasValue && o.freq == rdb.Absent:
			i++
			o.idle, err = intUpTo(c, i, math.MaxInt64, "Invalid IDLETIME value, must be >= 0")
		case c.Is(i, "FREQ") && hasValue && o.idle == rdb.Absent:
			i++
			o.freq, err = intUpTo(c, i, math.MaxUint8, "Invalid FREQ value, must be >= 0 and <= 255")
		default:
			err = server.ErrSyntax
		}
	}
	return o, err
}

func intUpTo(c *server.Call, i int, most int64, refusal string) (int64, error) {
	n, err := c.Int(i)
	if err == nil && (n < 0 || n > most) {
		err = errors.New(refusal)
	}
	return n, err
}

func (s *Store) restore(c *server.Call) error {
	key := c.Args[1]
	options, err := parseRestoreOptions(c)
	if err != nil {
		return err
	}
	if !options.replace && c.Find(key, server.ToWrite) != nil {
		return errKeyExists
	}
	deadline, err := intUpTo(c, 2, math.MaxInt64, "Invalid TTL value, must be >= 0")
	if err != nil {
		return err
	}
	var value object.Object
	s.quietly(func() { value, err = rdb.Restore(c.Args[3], c.Server.Env) })
	if errors.Is(err, rdb.ErrFooter) {
		return err
	} else if err != nil {
		return errBadData
	}

	relative := deadline != 0 && !options.absolute
	if relative {
		deadline = min(deadline, math.MaxInt64-c.Now()) + c.Now()
	}
	replaced := options.replace && c.Delete(key)
	if deadline != 0 && c.HasPassed(deadline) {
		if replaced {
			c.Changed(key, server.GenericEvents, "del")
			c.Effect(server.DeleteCommand(c.Server.Config.Lookup("lazyfree-lazy-server-del").Get() == "yes")).Arg(key)
		}
		return c.ReplyOK()
	}
	e := c.Claim(key)
	e.Value.Assign(value)
	e.Value.Stamp = s.stamp(options.idle, options.freq)
	if c.Stored(e); deadline != 0 {
		c.DB().SetDeadline(e, deadline)
	}
	c.Changed(key, server.GenericEvents, "restore")
	if relative {
		c.Effect(string(c.Args[0])).Arg(key).Int(deadline).Args(c.Args[3:]...).Word("ABSTTL")
	}
	return c.ReplyOK()
}
