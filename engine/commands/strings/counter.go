package strings

import (
	"errors"
	"math"

	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
)

func incr(c *server.Call) error { return addToCounter(c, 1) }

func decr(c *server.Call) error { return addToCounter(c, -1) }

func incrby(c *server.Call) error {
	step, err := c.Int(2)
	if err != nil {
		return err
	}
	return addToCounter(c, step)
}

func decrby(c *server.Call) error {
	step, err := c.Int(2)
	if err != nil {
		return err
	}
	if step == math.MinInt64 {
		return errors.New("decrement would overflow")
	}
	return addToCounter(c, -step)
}

func addToCounter(c *server.Call, step int64) error {
	key := c.Args[1]
	counter, err := c.Write(key, object.TypeString)
	if err != nil {
		return err
	}
	sum := step
	if counter == nil {
		c.Store(key, object.NewInt(c.Server.Env, sum))
	} else {
		n, ok := counter.Int()
		if !ok {
			return server.ErrNotInteger
		}
		if sum, ok = number.Add(n, step); !ok {
			return server.ErrOverflow
		}
		counter.SetInt(c.Server.Env, sum)
	}
	c.Changed(key, server.StringEvents, "incrby")
	return c.ReplyInt64(sum)
}
