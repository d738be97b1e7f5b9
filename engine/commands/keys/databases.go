package keys

import (
	"errors"
	"math"

	"github.com/redglass/redglass/engine/server"
)

func dbsize(c *server.Call) error { return c.ReplyInt(c.DB().Keys.Len()) }

func flushdb(c *server.Call) error { return flush(c, c.Client.DB) }

func flushall(c *server.Call) error { return flush(c, server.AllDatabases) }

// flush only counts ASYNC apart from SYNC, since the garbage collector frees the old tables either way.
func flush(c *server.Call, db int) error {
	if len(c.Args) > 2 || len(c.Args) == 2 && !c.Is(1, "ASYNC") && !c.Is(1, "SYNC") {
		return server.ErrSyntax
	}
	removed := c.Server.Flush(db)
	if c.Dirty(removed); c.Is(1, "ASYNC") {
		c.Server.Stats.LazyFreed += int64(removed)
	}
	c.Replicate() // a replica may hold keys that we do not
	return c.ReplyOK()
}

func swapdb(c *server.Call) error {
	if c.Server.Mode == "cluster" {
		return errors.New("SWAPDB is not allowed in cluster mode")
	}
	a, err := c.IntBetween(1, math.MinInt32, math.MaxInt32, errors.New("invalid first DB index"))
	if err != nil {
		return err
	}
	b, err := c.IntBetween(2, math.MinInt32, math.MaxInt32, errors.New("invalid second DB index"))
	if err != nil {
		return err
	}
	if min(a, b) < 0 || max(a, b) >= int64(len(c.Server.Space.DBs)) {
		return server.ErrDBIndex
	}
	if a != b {
		c.Server.Swap(int(a), int(b))
	}
	c.Dirty(1)
	return c.ReplyOK()
}
