package hyperloglog

import (
	"github.com/redglass/redglass/engine/hll"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

const (
	errNotSketch = resp.Error("WRONGTYPE Key is not a valid HyperLogLog string value.")
	errCorrupt   = resp.Error("INVALIDOBJ Corrupted HLL object detected")
)

// validated passes on the result of a lookup, unless it is a string that is no sketch.
func validated(value *object.Object, err error) (*object.Object, error) {
	if value != nil && (value.IsInt() || !hll.Valid(value.SDS().Bytes())) {
		return nil, errNotSketch
	}
	return value, err
}

func env(c *server.Call) hll.Env {
	return hll.Env{SparseMaxBytes: c.Server.Env.Limits.HLLSparseBytes, Trace: c.Server.Trace}
}

// An editor is a sketch that is being changed, and may move, with the value that has to follow it.
type editor struct {
	hll.Sketch
	value *object.Object
}

func edit(value *object.Object) editor { return editor{hll.Sketch{String: value.Editable()}, value} }

func (e *editor) finish() { e.value.Assign(object.NewRaw(e.String)) }

func editOrCreate(c *server.Call, key []byte) (e editor, created bool, err error) {
	value, err := validated(c.Write(key, object.TypeString))
	if err != nil {
		return editor{}, false, err
	}
	if created = value == nil; created {
		value = c.Store(key, object.NewRaw(hll.New().String))
	}
	return edit(value), created, nil
}

func pfadd(c *server.Call) error {
	key, changes := c.Args[1], 0
	sketch, created, err := editOrCreate(c, key)
	if err != nil {
		return err
	}
	defer sketch.finish()
	if created {
		changes++
	}
	for _, element := range c.Args[2:] {
		raised, err := sketch.Add(element, env(c))
		if err != nil {
			c.Dirty(changes) // the registers that did rise must reach the followers
			return errCorrupt
		}
		if raised {
			changes++
		}
	}
	if changes > 0 {
		sketch.Invalidate()
		c.ChangedBy(changes, key, server.StringEvents, "pfadd")
	}
	return c.ReplyFlag(changes > 0)
}

// absorb makes union the sketch of all the keys, and reports whether any of them is dense.
func absorb(c *server.Call, union *hll.Registers, keys [][]byte) (anyDense bool, err error) {
	for _, key := range keys {
		value, err := validated(c.Read(key, object.TypeString))
		if err != nil {
			return false, err
		}
		if value == nil {
			continue
		}
		sketch := hll.Sketch{String: value.SDS()}
		if union.Absorb(sketch) != nil {
			return false, errCorrupt
		}
		anyDense = anyDense || sketch.Dense()
	}
	return anyDense, nil
}

// pfcount is a read that writes: a count that it works out for one key is cached in that key's header.
func pfcount(c *server.Call) error {
	if len(c.Args) > 2 {
		var union hll.Registers
		if _, err := absorb(c, &union, c.Args[1:]); err != nil {
			return err
		}
		return c.ReplyInt64(int64(union.Count(c.Server.Trace)))
	}
	key := c.Args[1]
	value, err := validated(c.Revise(key, object.TypeString))
	if err != nil {
		return err
	}
	if value == nil {
		return c.ReplyInt(0)
	}
	sketch := edit(value)
	stale := sketch.Stale()
	count, err := sketch.Count(c.Server.Trace)
	if err != nil {
		return errCorrupt
	}
	if stale {
		c.Touch(key)
		c.Dirty(1)
	}
	return c.ReplyInt64(int64(count))
}

func pfmerge(c *server.Call) error {
	var union hll.Registers
	anyDense, err := absorb(c, &union, c.Args[1:])
	if err != nil {
		return err
	}
	key := c.Args[1]
	sketch, _, err := editOrCreate(c, key)
	if err != nil {
		return err
	}
	defer sketch.finish()
	if anyDense && sketch.Promote(c.Server.Trace) != nil || sketch.Merge(&union, env(c)) != nil {
		return errCorrupt
	}
	c.Changed(key, server.StringEvents, "pfadd")
	return c.ReplyOK()
}
