package lists

import (
	"errors"
	"math"

	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
)

func llen(c *server.Call) error {
	list, err := readList(c, c.Args[1])
	if err != nil {
		return err
	}
	return c.ReplyInt(list.Len())
}

// readIndex reads argument 2, which counts from the tail if it is negative.
func readIndex(c *server.Call, list *object.List) (index int, inRange bool, err error) {
	n, err := c.Int(2)
	if index = int(n); index < 0 {
		index += list.Len()
	}
	return index, 0 <= index && index < list.Len(), err
}

func lindex(c *server.Call) error {
	list, err := readList(c, c.Args[1])
	switch {
	case err != nil:
		return err
	case list == nil:
		return c.ReplyNull()
	}
	index, inRange, err := readIndex(c, list)
	switch {
	case err != nil:
		return err
	case !inRange:
		return c.ReplyNull()
	}
	list.Walk(index, left, func(v listpack.Value) bool {
		replyElement(c, v)
		return false
	})
	return nil
}

func lset(c *server.Call) error {
	key, element := c.Args[1], c.Args[3]
	list, err := writeList(c, key)
	switch {
	case err != nil:
		return err
	case list == nil:
		return server.ErrNoSuchKey
	}
	index, inRange, err := readIndex(c, list)
	if err != nil {
		return err
	}
	if list.Reserve(element); !inRange { // Redis converts even when it then refuses
		return errors.New("index out of range")
	}
	list.Replace(index, element)
	list.Shrink()
	c.Changed(key, server.ListEvents, "lset")
	return c.ReplyOK()
}

// openRange reads start and stop, then looks up the list, and returns the part of the range that lies within it.
func openRange(c *server.Call, open func(*server.Call, []byte) (*object.List, error)) (list *object.List, first, count int, err error) {
	start, err := c.Int(2)
	if err != nil {
		return nil, 0, 0, err
	}
	stop, err := c.Int(3)
	if err != nil {
		return nil, 0, 0, err
	}
	list, err = open(c, c.Args[1])
	length := int64(list.Len())
	if start < 0 {
		start = max(start+length, 0)
	}
	if stop < 0 {
		stop += length
	}
	if stop = min(stop, length-1); start > stop {
		return list, 0, 0, err
	}
	return list, int(start), int(stop - start + 1), err
}

func lrange(c *server.Call) error {
	list, first, count, err := openRange(c, readList)
	if err == nil {
		replyElements(c, list, first, count, left)
	}
	return err
}

func ltrim(c *server.Call) error {
	list, first, count, err := openRange(c, writeList)
	if err != nil {
		return err
	}
	if list != nil {
		dropped := list.Len() - count
		list.Drop(left, first)
		list.Drop(right, dropped-first)
		shrank(c, c.Args[1], list, dropped, "ltrim")
	}
	return c.ReplyOK()
}

func linsert(c *server.Call) error {
	key, pivot, element, side := c.Args[1], c.Args[3], c.Args[4], left
	if c.Is(2, "AFTER") {
		side = right
	} else if !c.Is(2, "BEFORE") {
		return server.ErrSyntax
	}
	list, err := writeList(c, key)
	switch {
	case err != nil:
		return err
	case list == nil:
		return c.ReplyInt(0)
	}
	list.Reserve(element)
	index := 0
	list.Compare(pivot, left, func(match bool) bool {
		if !match {
			index++
		}
		return !match
	})
	if index == list.Len() {
		return c.ReplyInt(-1)
	}
	list.Insert(index, side, element)
	c.Changed(key, server.ListEvents, "linsert")
	return c.ReplyInt(list.Len())
}

// splitSign takes apart a number whose sign picks the end to start from.
func splitSign(n int64) (magnitude int, from listpack.End) {
	if n < 0 {
		return int(-max(n, -math.MaxInt64)), right
	}
	return int(n), left
}

// orAll reads a limit of 0 as none.
func orAll(limit int) int {
	if limit == 0 {
		return math.MaxInt
	}
	return limit
}

func lrem(c *server.Call) error {
	count, err := c.Int(2)
	if err != nil {
		return err
	}
	list, err := writeList(c, c.Args[1])
	switch {
	case err != nil:
		return err
	case list == nil:
		return c.ReplyInt(0)
	}
	limit, from := splitSign(count)
	removed := list.Remove(c.Args[3], from, orAll(limit))
	if removed > 0 {
		shrank(c, c.Args[1], list, removed, "lrem")
	}
	return c.ReplyInt(removed)
}
