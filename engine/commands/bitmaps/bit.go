package bitmaps

import (
	"errors"
	"slices"

	"github.com/redglass/redglass/engine/bitmap"
	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/sds"
	"github.com/redglass/redglass/engine/server"
)

const (
	errOffset = resp.Error("ERR bit offset is not an integer or out of range")
	errBit    = resp.Error("ERR bit is not an integer or out of range")
)

// parseOffset reads an offset in units of so many bits.
func parseOffset(c *server.Call, arg []byte, unit int64) (int64, error) {
	n, ok := number.ParseInt(arg)
	offset := n * unit
	if !ok || offset < 0 || offset/unit != n || !c.Fits(int(offset/8), 1) {
		return 0, errOffset
	}
	return offset, nil
}

// readBitmap gives a missing key as a bitmap with nil Bytes.
func readBitmap(c *server.Call, key []byte) (bitmap.Bitmap, error) {
	value, err := c.Read(key, object.TypeString)
	b := bitmap.Bitmap{Trace: c.Server.Trace}
	switch {
	case value == nil:
	case value.IsInt():
		b.Bytes = value.Bytes(new(object.Digits))
	default:
		b.Bytes = value.SDS().Bytes()
	}
	return b, err
}

// writeBitmap returns the string at key, padded to at least size bytes.
func writeBitmap(c *server.Call, key []byte, size int) (b bitmap.Bitmap, grew bool, err error) {
	value, err := c.Write(key, object.TypeString)
	switch {
	case err != nil:
		return b, false, err
	case value == nil:
		value, grew = c.Store(key, object.NewRaw(sds.Zeroed(size))), true
	default:
		text := value.Editable()
		grew = text.Len() < size
		value.Assign(object.NewRaw(text.Extend(size, c.Server.Trace)))
	}
	return bitmap.Bitmap{Bytes: value.SDS().Bytes(), Trace: c.Server.Trace}, grew, nil
}

func getbit(c *server.Call) error {
	offset, err := parseOffset(c, c.Args[2], 1)
	if err != nil {
		return err
	}
	b, err := readBitmap(c, c.Args[1])
	if err != nil {
		return err
	}
	return c.ReplyInt64(b.Get(bitmap.Bit(offset)))
}

func setbit(c *server.Call) error {
	offset, err := parseOffset(c, c.Args[2], 1)
	if err != nil {
		return err
	}
	value, err := c.IntBetween(3, 0, 1, errBit)
	if err != nil {
		return err
	}
	key, bit := c.Args[1], bitmap.Bit(offset)
	b, grew, err := writeBitmap(c, key, bit.End())
	if err != nil {
		return err
	}
	old := b.Set(bit, value)
	if grew || old != value {
		c.Changed(key, server.StringEvents, "setbit")
	}
	return c.ReplyInt64(old)
}

func bitop(c *server.Call) error {
	named := slices.IndexFunc([]string{"and", "or", "xor", "not"}, func(name string) bool { return c.Is(1, name) })
	op, destination, keys := bitmap.Operation(named), c.Args[2], c.Args[3:]
	if named < 0 {
		return server.ErrSyntax
	}
	if op == bitmap.Not && len(keys) > 1 {
		return errors.New("BITOP NOT must be called with a single source key.")
	}
	sources, size := make([][]byte, len(keys)), 0
	for i, key := range keys {
		source, err := readBitmap(c, key)
		if err != nil {
			return err
		}
		sources[i], size = source.Bytes, max(size, len(source.Bytes))
	}
	if size > 0 {
		result := c.Store(destination, object.NewRaw(sds.Zeroed(size)))
		bitmap.Bitmap{Bytes: result.SDS().Bytes(), Trace: c.Server.Trace}.Combine(op, sources)
		c.Changed(destination, server.StringEvents, "set")
	} else if c.Delete(destination) {
		c.Changed(destination, server.GenericEvents, "del")
	}
	return c.ReplyInt(size)
}
