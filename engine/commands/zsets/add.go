package zsets

import (
	"math"

	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

const (
	errNXAndXX   = resp.Error("ERR XX and NX options at the same time are not compatible")
	errNXAndSign = resp.Error("ERR GT, LT, and/or NX options at the same time are not compatible")
	errIncrPairs = resp.Error("ERR INCR option supports a single increment-element pair")
	errNaN       = resp.Error("ERR resulting score is not a number (NaN)")
)

// AddOptions are the words that may precede ZADD's scores.
type AddOptions struct {
	NX, XX, GT, LT, CH, Incr bool
}

// Read takes in argument i, and reports whether it is an option.
func (o *AddOptions) Read(c *server.Call, i int) bool {
	switch {
	case c.Is(i, "NX"):
		o.NX = true
	case c.Is(i, "XX"):
		o.XX = true
	case c.Is(i, "GT"):
		o.GT = true
	case c.Is(i, "LT"):
		o.LT = true
	case c.Is(i, "CH"):
		o.CH = true
	case c.Is(i, "INCR"):
		o.Incr = true
	default:
		return false
	}
	return true
}

func (o *AddOptions) allow(old object.Slot, score float64) bool {
	if !old.Found {
		return !o.XX
	}
	return !o.NX && (!o.GT || score > old.Score) && (!o.LT || score < old.Score)
}

// An Addition is a member and the score to give it.
type Addition struct {
	Score  float64
	Member []byte
}

func zadd(c *server.Call) error { return parseAndAdd(c, AddOptions{}) }

func zincrby(c *server.Call) error { return parseAndAdd(c, AddOptions{Incr: true}) }

func parseAndAdd(c *server.Call, o AddOptions) error {
	at := 2
	for o.Read(c, at) {
		at++
	}
	switch rest := len(c.Args) - at; {
	case rest == 0 || rest%2 != 0:
		return server.ErrSyntax
	case o.NX && o.XX:
		return errNXAndXX
	case o.GT && o.LT || o.NX && (o.GT || o.LT):
		return errNXAndSign
	case o.Incr && rest > 2:
		return errIncrPairs
	}
	additions := make([]Addition, 0, 4)
	for ; at < len(c.Args); at += 2 {
		score, err := c.Float(at)
		if err != nil {
			return err
		}
		additions = append(additions, Addition{score, c.Args[at+1]})
	}
	return Add(c, o, additions)
}

// Add carries out a ZADD on the call's first key, and replies.
func Add(c *server.Call, o AddOptions, additions []Addition) error {
	key := c.Args[1]
	z, err := writeZSet(c, key)
	if err != nil {
		return err
	}
	if z == nil && !o.XX {
		z = c.Store(key, object.FromZSet(object.NewZSet(c.Server.Env, len(additions), len(additions[0].Member)))).ZSet()
	} else if z != nil {
		z.Reserve(len(additions))
	}
	before, changed, allowed, score := z.Len(), 0, false, 0.0
	for _, a := range additions {
		old := z.Find(a.Member)
		if score = a.Score; o.Incr && old.Found && !o.NX {
			if score += old.Score; math.IsNaN(score) {
				return errNaN
			}
		}
		if allowed = o.allow(old, score); allowed && (!old.Found || score != old.Score) {
			z.Put(old, a.Member, score)
			changed++
		}
	}
	if changed > 0 && o.Incr {
		c.Changed(key, server.ZSetEvents, "zincr")
	} else if changed > 0 {
		c.ChangedBy(changed, key, server.ZSetEvents, "zadd")
	}
	switch {
	case o.Incr && allowed:
		return c.ReplyDouble(score)
	case o.Incr:
		return c.ReplyNull()
	case o.CH:
		return c.ReplyInt(changed)
	}
	return c.ReplyInt(z.Len() - before)
}
