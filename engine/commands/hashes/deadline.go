package hashes

import (
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
)

// What the reply says of each field.
const (
	noField      = -2
	noDeadline   = -1
	conditionBad = 0
	done         = 1
	deletedNow   = 2
)

// A retiming gives fields of one hash the same deadline, or with 0 none. One that has passed deletes them.
type retiming struct {
	hash
	call     *server.Call
	deadline int64
	changed  [][]byte
}

func (r *retiming) deletes() bool { return r.deadline != 0 && r.call.HasPassed(r.deadline) }

// apply returns the reply for a field that exists.
func (r *retiming) apply(name []byte, f object.Field) int {
	if r.deadline == 0 && f.Deadline == 0 {
		return noDeadline
	}
	if r.changed = append(r.changed, name); r.deletes() {
		r.Delete(name)
		return deletedNow
	}
	r.SetDeadline(name, r.deadline)
	return done
}

// finish tells followers of just the fields that changed, with an absolute time.
func (r *retiming) finish() {
	c, key, n := r.call, r.call.Args[1], len(r.changed)
	switch {
	case n == 0:
	case r.deletes():
		r.shrank(c, n)
		c.Effect("HDEL").Arg(key).Args(r.changed...)
	case r.deadline == 0:
		c.ChangedBy(n, key, server.HashEvents, "hpersist")
		c.Effect("HPERSIST").Arg(key).Word("FIELDS").Int(int64(n)).Args(r.changed...)
	default:
		c.ChangedBy(n, key, server.HashEvents, "hexpire")
		c.Effect("HPEXPIREAT").Arg(key).Int(r.deadline).Word("FIELDS").Int(int64(n)).Args(r.changed...)
	}
}

// retime replies with what became of each of the named fields.
func (h hash) retime(c *server.Call, names [][]byte, deadline int64, cond condition) {
	if h.expireLazily(c, names, 1); h.Hash != nil && deadline != 0 {
		h.AllowDeadlines()
	}
	r := retiming{hash: h, call: c, deadline: deadline}
	c.Reply.Array(len(names))
	for _, name := range names {
		switch f, found := h.get(name); {
		case !found:
			c.Reply.Int(noField)
		case !cond.allows(f.Deadline, deadline):
			c.Reply.Int(conditionBad)
		default:
			c.Reply.Int(r.apply(name, f))
		}
	}
	r.finish()
}

func expire(form server.TimeForm) func(*server.Call) error {
	return func(c *server.Call) error {
		h, err := lookUp(c, server.ToWrite)
		if err != nil {
			return err
		}
		deadline, err := readDeadline(c, 2, form)
		if err != nil {
			return err
		}
		cond, names, err := readExpireOptions(c)
		if err == nil {
			h.retime(c, names, deadline, cond)
		}
		return err
	}
}

func hpersist(c *server.Call) error {
	h, names, err := lookUpOnlyFields(c, server.ToWrite)
	if err == nil {
		h.retime(c, names, 0, "")
	}
	return err
}

// report replies with the fields' deadlines. Seconds are rounded up.
func report(form server.TimeForm) func(*server.Call) error {
	return func(c *server.Call) error {
		h, names, err := lookUpOnlyFields(c, server.ToRead)
		if err != nil {
			return err
		}
		origin, _ := form.Deadline(0, c.Now())
		oneUnit, _ := form.Deadline(1, 0)
		c.Reply.Array(len(names))
		for _, name := range names {
			switch f, found := h.get(name); {
			case !found:
				c.Reply.Int(noField)
			case f.Deadline == 0:
				c.Reply.Int(noDeadline)
			default:
				c.Reply.Int64((f.Deadline - origin + oneUnit - 1) / oneUnit)
			}
		}
		return nil
	}
}

func hgetdel(c *server.Call) error {
	h, names, err := lookUpOnlyFields(c, server.ToWrite)
	if err != nil {
		return err
	}
	h.expireLazily(c, names, 1)
	c.Reply.Array(len(names))
	deleted := 0
	for _, name := range names {
		if _, found := h.replyValue(c, name); found {
			h.Delete(name)
			deleted++
		}
	}
	if h.shrank(c, deleted); deleted > 0 {
		c.Effect("HDEL").Arg(c.Args[1]).Args(names...)
	}
	return nil
}

func hgetex(c *server.Call) error {
	h, err := lookUp(c, server.ToWrite)
	if err != nil {
		return err
	}
	o, err := readAccessOptions(c, false)
	if err != nil {
		return err
	}
	retimes := o.special || o.deadline != 0
	if h.expireLazily(c, o.fields, 1); h.Hash != nil && retimes {
		h.AllowDeadlines()
	}
	r := retiming{hash: h, call: c, deadline: o.deadline}
	c.Reply.Array(len(o.fields))
	for _, name := range o.fields {
		if f, found := h.replyValue(c, name); found && retimes {
			r.apply(name, f)
		}
	}
	r.finish()
	return nil
}

func hsetex(c *server.Call) error {
	o, err := readAccessOptions(c, true)
	if err != nil {
		return err
	}
	h, err := lookUp(c, server.ToWrite)
	if err != nil {
		return err
	}
	key, pairs := c.Args[1], o.fields
	h.expireLazily(c, pairs, 2)
	for i := 0; i < len(pairs) && (o.ifAll || o.ifNone); i += 2 {
		if _, found := h.get(pairs[i]); found != o.ifAll {
			return c.ReplyInt(0)
		}
	}
	h.create(c)
	if h.Reserve(pairs); o.deadline != 0 {
		h.AllowDeadlines()
	}
	r := retiming{hash: h, call: c, deadline: o.deadline}
	for i := 0; i < len(pairs); i += 2 {
		if o.deadline == 0 && !o.special {
			h.Set(pairs[i], pairs[i+1])
		} else if h.Update(pairs[i], pairs[i+1]); o.deadline != 0 {
			r.apply(pairs[i], object.Field{})
		}
	}
	c.ChangedBy(len(pairs)/2, key, server.HashEvents, "hset")
	switch {
	case r.deletes():
		r.finish()
	case o.deadline != 0:
		c.Notify(server.HashEvents, "hexpire", key)
		c.Effect("HSETEX").Arg(key).Word("PXAT").Int(o.deadline).Word("FIELDS").Int(int64(len(pairs) / 2)).Args(pairs...)
	}
	return c.ReplyInt(1)
}
