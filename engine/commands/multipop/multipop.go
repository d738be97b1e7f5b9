// Package multipop is what the pops that try several keys share, for lists and sorted sets: BLPOP, ZMPOP and their kin.
package multipop

import (
	"math"

	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

// NoTimeout is the position of the timeout in a command that does not block.
const NoTimeout = 0

const (
	errNumkeys = resp.Error("ERR numkeys should be greater than 0")
	errCount   = resp.Error("ERR count should be greater than 0")
)

// A Request is the arguments "numkeys key [key ...] side [COUNT count]".
type Request struct {
	Keys [][]byte
	// Side is 0 or 1, for the first or second of the words given to Parse.
	Side  int
	Count int
}

// Parse reads a Request that starts at argument at.
func Parse(c *server.Call, at int, side0, side1 string) (Request, error) {
	numkeys, err := c.IntBetween(at, 1, math.MaxInt64, errNumkeys)
	if err != nil {
		return Request{}, err
	}
	if numkeys >= int64(len(c.Args)-at-1) {
		return Request{}, server.ErrSyntax
	}
	sideAt := at + 1 + int(numkeys)
	r, options := Request{Keys: c.Args[at+1 : sideAt], Count: 1}, len(c.Args)-sideAt-1
	if c.Is(sideAt, side1) {
		r.Side = 1
	} else if !c.Is(sideAt, side0) {
		return r, server.ErrSyntax
	}
	if options >= 2 && c.Is(sideAt+1, "COUNT") {
		count, err := c.IntBetween(sideAt+2, 1, math.MaxInt64, errCount)
		if err != nil {
			return r, err
		}
		r.Count, options = int(count), options-2
	}
	if options > 0 {
		return r, server.ErrSyntax
	}
	return r, nil
}

// First calls pop, which replies, for the first of the keys that exists.
// If none does it waits, with the timeout in argument timeoutAt, or with NoTimeout replies a missing array.
func First(c *server.Call, keys [][]byte, want object.Type, timeoutAt int, pop func(key []byte, o *object.Object)) (err error) {
	var deadline int64
	if timeoutAt != NoTimeout {
		if deadline, err = c.DeadlineInSeconds(timeoutAt); err != nil {
			return err
		}
	}
	for _, key := range keys {
		o, err := c.Write(key, want)
		if err != nil {
			return err
		}
		if o != nil {
			pop(key, o)
			return nil
		}
	}
	if timeoutAt == NoTimeout {
		return c.ReplyNullArray()
	}
	return c.Block(server.Wait{Keys: keys, Type: want, Deadline: deadline})
}
