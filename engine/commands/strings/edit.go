package strings

import (
	"errors"

	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/sds"
	"github.com/redglass/redglass/engine/server"
)

func length(value *object.Object) int {
	var room object.Digits
	return len(value.Bytes(&room))
}

func strlen(c *server.Call) error {
	value, err := c.Read(c.Args[1], object.TypeString)
	if err != nil {
		return err
	}
	return c.ReplyInt(length(value))
}

func getrange(c *server.Call) error {
	start, startErr := c.Int(2)
	end, endErr := c.Int(3)
	if startErr != nil || endErr != nil {
		return server.ErrNotInteger
	}
	value, err := c.Read(c.Args[1], object.TypeString)
	if err != nil {
		return err
	}
	var room object.Digits
	text := value.Bytes(&room)
	if start < 0 && end < 0 && start > end {
		return c.ReplyBulk(nil)
	}
	size := int64(len(text))
	if start < 0 {
		start = max(start+size, 0)
	}
	if end < 0 {
		end = max(end+size, 0)
	}
	if end = min(end, size-1); start > end {
		return c.ReplyBulk(nil)
	}
	return c.ReplyBulk(text[start : end+1])
}

func appendTo(c *server.Call) error {
	key, tail := c.Args[1], c.Args[2]
	value, err := c.Write(key, object.TypeString)
	if err != nil {
		return err
	}
	switch {
	case value == nil:
		value = c.Store(key, object.NewString(c.Server.Env, tail))
	case !c.Fits(length(value), len(tail)):
		return server.ErrTooLong
	default:
		value.Assign(object.NewRaw(value.Editable().Append(tail, c.Server.Trace)))
	}
	c.Changed(key, server.StringEvents, "append")
	return c.ReplyInt(length(value))
}

func setrange(c *server.Call) error {
	key, patch := c.Args[1], c.Args[3]
	n, err := c.Int(2)
	if err != nil {
		return err
	}
	offset := int(n)
	if offset < 0 {
		return errors.New("offset is out of range")
	}
	value, err := c.Write(key, object.TypeString)
	switch {
	case err != nil:
		return err
	case len(patch) == 0:
		return c.ReplyInt(length(value))
	case !c.Fits(offset, len(patch)):
		return server.ErrTooLong
	case value == nil:
		value = c.Store(key, object.NewRaw(sds.Zeroed(offset+len(patch))))
	}
	value.Assign(object.NewRaw(value.Editable().WriteAt(offset, patch, c.Server.Trace)))
	c.Changed(key, server.StringEvents, "setrange")
	return c.ReplyInt(length(value))
}
