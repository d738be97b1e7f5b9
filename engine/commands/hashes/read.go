package hashes

import (
	"github.com/redglass/redglass/engine/commands/scan"
	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/sds"
	"github.com/redglass/redglass/engine/server"
)

// parts are what a reply shows of each field.
type parts int

const (
	names parts = 1 << iota
	values
)

func (p parts) write(c *server.Call, f object.Field) {
	var scratch listpack.Scratch
	if p&names != 0 {
		c.Reply.Bulk(f.Name.Bytes(&scratch))
	}
	if p&values != 0 {
		c.Reply.Bulk(f.Value.Bytes(&scratch))
	}
}

// replyValue writes the value of the named field, or null.
func (h hash) replyValue(c *server.Call, name []byte) (f object.Field, found bool) {
	if f, found = h.get(name); found {
		values.write(c, f)
	} else {
		c.Reply.Null()
	}
	return f, found
}

func hget(c *server.Call) error {
	h, err := lookUpFields(c, server.ToRead, c.Args[2:])
	if err == nil {
		h.replyValue(c, c.Args[2])
	}
	return err
}

func hmget(c *server.Call) error {
	h, err := lookUpFields(c, server.ToRead, c.Args[2:])
	if err != nil {
		return err
	}
	c.Reply.Array(len(c.Args) - 2)
	for _, name := range c.Args[2:] {
		h.replyValue(c, name)
	}
	return nil
}

func hexists(c *server.Call) error {
	h, err := lookUpFields(c, server.ToRead, c.Args[2:])
	if err != nil {
		return err
	}
	_, found := h.get(c.Args[2])
	return c.ReplyFlag(found)
}

func hstrlen(c *server.Call) error {
	h, err := lookUpFields(c, server.ToRead, c.Args[2:])
	if err != nil {
		return err
	}
	var scratch listpack.Scratch
	if f, found := h.get(c.Args[2]); found {
		return c.ReplyInt(len(f.Value.Bytes(&scratch)))
	}
	return c.ReplyInt(0)
}

// hlen also counts expired fields that are not deleted yet, as in Redis, which keeps it O(1).
func hlen(c *server.Call) error {
	h, err := lookUp(c, server.ToRead)
	if err != nil {
		return err
	}
	return c.ReplyInt(h.Len())
}

func list(show parts) func(*server.Call) error {
	return func(c *server.Call) error {
		h, err := lookUp(c, server.ToRead)
		if err != nil {
			return err
		}
		if count := h.visibleLen(); show == names|values {
			c.Reply.Map(count)
		} else {
			c.Reply.Array(count)
		}
		for f := range h.visible {
			show.write(c, f)
		}
		return nil
	}
}

func (h hash) visible(yield func(object.Field) bool) {
	h.Walk(func(f object.Field) bool { return h.hides(f) || yield(f) })
}

func (h hash) visibleLen() int {
	count := h.Len()
	if h.cutoff != 0 {
		for f := range h.All {
			if h.hides(f) {
				count--
			}
		}
	}
	return count
}

func hscan(c *server.Call) error {
	page, err := scan.Begin(c, 2)
	if err != nil {
		return err
	}
	h, err := lookUp(c, server.ToRead)
	switch {
	case err != nil:
		return err
	case h.Hash == nil:
		return page.Reply(0)
	}
	if err := page.ReadOptions(); err != nil {
		return err
	}
	var scratch listpack.Scratch
	add := func(f object.Field) {
		if !h.hides(f) {
			page.Add(f.Name.Bytes(&scratch))
			page.Add(f.Value.Bytes(&scratch))
		}
	}
	if table := h.Table(); table != nil {
		return page.Reply(scan.Walk(&page, table, func(e *dict.Entry[sds.String]) { add(h.FieldOf(e)) }))
	}
	for f := range h.Walk {
		if page.Matches(f.Name.Bytes(&scratch)) {
			add(f)
		}
	}
	return page.Reply(0)
}
