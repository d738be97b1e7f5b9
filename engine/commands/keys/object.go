package keys

import (
	"errors"
	"math"

	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
)

const policyNote = " Please note that when switching between policies at runtime LRU and LFU data will take some time to adjust."

func inspect(read func(*server.Call, *object.Object) error) func(*server.Call) error {
	return func(c *server.Call) error {
		if e := c.Find(c.Args[2], server.ToInspect); e != nil {
			return read(c, &e.Value)
		}
		return c.ReplyNull()
	}
}

func encoding(c *server.Call, value *object.Object) error {
	return c.ReplyBulk([]byte(value.Encoding()))
}

func refcount(c *server.Call, value *object.Object) error {
	if value.IsShared() {
		return c.ReplyInt(math.MaxInt32)
	}
	return c.ReplyInt(1)
}

func idletime(c *server.Call, value *object.Object) error {
	if c.Server.Usage.LFU {
		return errors.New("An LFU maxmemory policy is selected, idle time not tracked." + policyNote)
	}
	return c.ReplyInt64(c.Server.Usage.IdleSeconds(value.Stamp))
}

func freq(c *server.Call, value *object.Object) error {
	if !c.Server.Usage.LFU {
		return errors.New("An LFU maxmemory policy is not selected, access frequency not tracked." + policyNote)
	}
	return c.ReplyInt(c.Server.Usage.Count(value.Stamp))
}
