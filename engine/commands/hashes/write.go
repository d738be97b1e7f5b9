package hashes

import (
	"errors"
	"strconv"

	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/server"
)

func hset(c *server.Call) error {
	added, err := setPairs(c)
	if err != nil {
		return err
	}
	return c.ReplyInt(added)
}

func hmset(c *server.Call) error {
	if _, err := setPairs(c); err != nil {
		return err
	}
	return c.ReplyOK()
}

func setPairs(c *server.Call) (added int, err error) {
	pairs := c.Args[2:]
	if len(pairs)%2 != 0 {
		return 0, server.ErrArity(c.Command)
	}
	h, err := lookUp(c, server.ToWrite)
	if err != nil {
		return 0, err
	}
	h.expireLazily(c, pairs, 2)
	h.create(c)
	h.Reserve(pairs)
	for i := 0; i < len(pairs); i += 2 {
		if h.Set(pairs[i], pairs[i+1]) {
			added++
		}
	}
	c.ChangedBy(len(pairs)/2, c.Args[1], server.HashEvents, "hset")
	return added, nil
}

func hsetnx(c *server.Call) error {
	h, err := lookUpFields(c, server.ToWrite, c.Args[2:3])
	if err != nil {
		return err
	}
	if _, found := h.get(c.Args[2]); found {
		return c.ReplyInt(0)
	}
	h.create(c)
	h.Set(c.Args[2], c.Args[3])
	c.Changed(c.Args[1], server.HashEvents, "hset")
	return c.ReplyInt(1)
}

func hincrby(c *server.Call) error {
	step, err := c.Int(3)
	if err != nil {
		return err
	}
	h, err := lookUpFields(c, server.ToWrite, c.Args[2:3])
	if err != nil {
		return err
	}
	f, _ := h.get(c.Args[2]) // a missing field's value is the integer 0
	if !f.Value.IsInt() {
		if f.Value = listpack.ValueOf(f.Value.Text); !f.Value.IsInt() {
			return errors.New("hash value is not an integer")
		}
	}
	sum, ok := number.Add(f.Value.Int, step)
	if !ok {
		return server.ErrOverflow
	}
	var digits listpack.Scratch
	h.create(c)
	h.Update(c.Args[2], strconv.AppendInt(digits[:0], sum, 10))
	c.Changed(c.Args[1], server.HashEvents, "hincrby")
	return c.ReplyInt64(sum)
}

func hincrbyfloat(c *server.Call) error {
	key, name := c.Args[1], c.Args[2]
	step, ok := number.ParseLongDouble(c.Args[3])
	switch {
	case !ok:
		return server.ErrNotFloat
	case step.IsInf():
		return errors.New("value is NaN or Infinity")
	}
	h, err := lookUpFields(c, server.ToWrite, c.Args[2:3])
	if err != nil {
		return err
	}
	var scratch listpack.Scratch
	f, _ := h.get(name)
	old, ok := number.ParseLongDouble(f.Value.Bytes(&scratch))
	if !ok {
		return errors.New("hash value is not a float")
	}
	sum, ok := old.Add(step)
	if !ok {
		return server.ErrNotFinite
	}
	text := sum.Append(make([]byte, 0, 48))
	h.create(c)
	h.Update(name, text)
	c.Changed(key, server.HashEvents, "hincrbyfloat")
	// Followers get the result, since their arithmetic may differ. Only a field with a deadline needs more than 7.2 knows.
	if f.Deadline == 0 {
		c.Effect("HSET").Args(key, name, text)
	} else {
		c.Effect("HSETEX").Arg(key).Word("KEEPTTL").Word("FIELDS").Int(1).Args(name, text)
	}
	return c.ReplyBulk(text)
}

func hdel(c *server.Call) error {
	h, err := lookUpFields(c, server.ToWrite, c.Args[2:])
	if err != nil {
		return err
	}
	deleted := 0
	for _, name := range c.Args[2:] {
		if h.Len() > 0 && h.Delete(name) {
			deleted++
		}
	}
	h.shrank(c, deleted)
	return c.ReplyInt(deleted)
}

// shrank finishes a command that deleted n fields.
func (h hash) shrank(c *server.Call, n int) {
	if n > 0 {
		c.ChangedBy(n, c.Args[1], server.HashEvents, "hdel")
		c.DeleteIfEmpty(c.Args[1], h.Hash)
	}
}
