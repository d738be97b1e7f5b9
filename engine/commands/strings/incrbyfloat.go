package strings

import (
	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
)

func incrbyfloat(c *server.Call) error {
	key := c.Args[1]
	counter, err := c.Write(key, object.TypeString)
	if err != nil {
		return err
	}
	old, oldOK := number.LongDouble{}, true
	if counter != nil {
		var room object.Digits
		old, oldOK = number.ParseLongDouble(counter.Bytes(&room))
	}
	step, ok := number.ParseLongDouble(c.Args[2])
	if !oldOK || !ok {
		return server.ErrNotFloat
	}
	sum, ok := old.Add(step)
	if !ok {
		return server.ErrNotFinite
	}
	text := sum.Append(make([]byte, 0, 48))
	if counter == nil {
		c.Store(key, object.NewText(text))
	} else {
		counter.Assign(object.NewText(text))
	}
	c.Changed(key, server.StringEvents, "incrbyfloat")
	c.Effect("SET").Args(key, text).Word("KEEPTTL") // a follower's arithmetic may differ
	return c.ReplyBulk(text)
}
