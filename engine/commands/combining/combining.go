// Package combining is what the commands that make one collection out of others share: storing or counting the result.
package combining

import (
	"iter"
	"math"

	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

const errLimit = resp.Error("ERR LIMIT can't be negative")

// Store puts a collection at key and replies with its length. An empty one deletes the key instead.
func Store(c *server.Call, key []byte, result object.Object, class server.EventClass, event string) error {
	length := result.Collection().Len()
	if length > 0 {
		c.Store(key, result)
		c.Changed(key, class, event)
	} else if c.Find(key, server.ToWrite) != nil {
		c.Delete(key)
		c.Changed(key, server.GenericEvents, "del")
	}
	return c.ReplyInt(length)
}

// Limit reads the arguments "[LIMIT limit]" from argument at to the end. No limit is 0.
func Limit(c *server.Call, at int) (limit int64, err error) {
	for ; at < len(c.Args) && err == nil; at += 2 {
		if !c.Is(at, "LIMIT") || at+1 == len(c.Args) {
			return 0, server.ErrSyntax
		}
		limit, err = c.IntBetween(at+1, 0, math.MaxInt64, errLimit)
	}
	return limit, err
}

// ReplyCount replies with the number of items, and stops counting at a limit other than 0.
func ReplyCount[T any](c *server.Call, items iter.Seq[T], limit int64) error {
	var count int64
	for range items {
		if count++; count == limit {
			break
		}
	}
	return c.ReplyInt64(count)
}
