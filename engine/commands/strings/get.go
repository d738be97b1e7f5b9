package strings

import (
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
)

func get(c *server.Call) error {
	_, err := replyWithString(c, c.Args[1])
	return err
}

// replyWithString is GET, and reports whether there was a string.
func replyWithString(c *server.Call, key []byte) (found bool, err error) {
	value, err := c.Read(key, object.TypeString)
	if err == nil {
		writeString(c, value)
	}
	return value != nil, err
}

func writeString(c *server.Call, value *object.Object) {
	if value == nil {
		c.Reply.Null()
		return
	}
	var room object.Digits
	c.Reply.Bulk(value.Bytes(&room))
}

func mget(c *server.Call) error {
	c.Reply.Array(len(c.Args) - 1)
	for _, key := range c.Args[1:] {
		value, _ := c.Read(key, object.TypeString) // another type reads as missing
		writeString(c, value)
	}
	return nil
}

func getdel(c *server.Call) error {
	key := c.Args[1]
	found, err := replyWithString(c, key)
	if found {
		c.Delete(key)
		c.Changed(key, server.GenericEvents, "del")
		c.Effect("DEL").Arg(key)
	}
	return err
}

func getex(c *server.Call) error {
	var options setOptions
	if err := options.read(c, 2, "PERSIST"); err != nil {
		return err
	}
	key := c.Args[1]
	e := c.Find(key, server.ToRead)
	if e == nil {
		return c.ReplyNull()
	}
	if e.Value.Type() != object.TypeString {
		return server.ErrWrongType
	}
	deadline, err := options.deadline(c)
	if err != nil {
		return err
	}
	writeString(c, &e.Value)
	if deadline != 0 {
		c.SetDeadline(e, deadline)
	} else if options.noDeadline && c.DB().Persist(e) {
		c.Changed(key, server.GenericEvents, "persist")
		c.Effect("PERSIST").Arg(key)
	}
	return nil
}
