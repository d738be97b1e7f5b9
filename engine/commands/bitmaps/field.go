package bitmaps

import (
	"errors"

	"github.com/redglass/redglass/engine/bitmap"
	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

const (
	errFieldType = resp.Error("ERR Invalid bitfield type. Use something like i16 u8. Note that u64 is not supported but i64 is.")

	// usualAccesses is how many fields one call can name without an allocation.
	usualAccesses = 8
)

type verb uint8

const (
	get verb = iota
	set
	increment
)

// An access is one GET, SET or INCRBY.
type access struct {
	bitmap.Field
	verb     verb
	overflow bitmap.Overflow
	operand  int64
}

func parseField(c *server.Call, encoding, offset []byte) (f bitmap.Field, err error) {
	if len(encoding) == 0 || encoding[0] != 'i' && encoding[0] != 'u' {
		return f, errFieldType
	}
	f.Signed = encoding[0] == 'i'
	width, _ := number.ParseInt(encoding[1:])
	if width < 1 || width > 64 || width == 64 && !f.Signed {
		return f, errFieldType
	}
	f.Width = int(width)
	if len(offset) > 0 && offset[0] == '#' {
		f.Offset, err = parseOffset(c, offset[1:], width)
	} else {
		f.Offset, err = parseOffset(c, offset, 1)
	}
	return f, err
}

func parseOverflow(c *server.Call, i int) (bitmap.Overflow, error) {
	for policy, name := range [...]string{bitmap.Wrap: "wrap", bitmap.Saturate: "sat", bitmap.Fail: "fail"} {
		if c.Is(i, name) {
			return bitmap.Overflow(policy), nil
		}
	}
	return 0, errors.New("Invalid OVERFLOW type specified")
}

func parseAccesses(c *server.Call, accesses []access) (_ []access, err error) {
	var a access // its overflow policy lasts until the next one is given
	for i := 2; i < len(c.Args) && err == nil; {
		switch left := len(c.Args) - i - 1; {
		case left >= 1 && c.Is(i, "overflow"):
			a.overflow, err = parseOverflow(c, i+1)
			i += 2
			continue
		case left >= 2 && c.Is(i, "get"):
			a.verb = get
		case left >= 3 && c.Is(i, "set"):
			a.verb = set
		case left >= 3 && c.Is(i, "incrby"):
			a.verb = increment
		default:
			return nil, server.ErrSyntax
		}
		a.Field, err = parseField(c, c.Args[i+1], c.Args[i+2])
		if i += 3; a.verb != get && err == nil {
			a.operand, err = c.Int(i)
			i++
		}
		accesses = append(accesses, a)
	}
	return accesses, err
}

// findBitfieldKey lets a user who may only read the key make a call that only reads it.
func findBitfieldKey(args [][]byte) []server.KeyRef {
	for i := 2; i < len(args); {
		switch {
		case i+2 < len(args) && server.Is(args[i], "get"):
			i += 3
		case i+1 < len(args) && server.Is(args[i], "overflow"):
			i += 2
		default:
			return []server.KeyRef{{Index: 1, Flags: updateKey}}
		}
	}
	return []server.KeyRef{{Index: 1, Flags: readKey}}
}

func bitfield(c *server.Call) error {
	accesses, err := parseAccesses(c, make([]access, 0, usualAccesses))
	if err != nil {
		return err
	}
	key, size := c.Args[1], 0
	for _, a := range accesses {
		if a.verb != get {
			size = max(size, a.End())
		}
	}
	var b bitmap.Bitmap
	grew := false
	switch {
	case size == 0:
		b, err = readBitmap(c, key)
	case c.Command.Flags&server.ReadOnly != 0:
		err = errors.New("BITFIELD_RO only supports the GET subcommand")
	default:
		b, grew, err = writeBitmap(c, key, size)
	}
	if err != nil {
		return err
	}

	changes := 0
	c.Reply.Array(len(accesses))
	for i := range accesses {
		if wrote, differs := accesses[i].apply(b, c.Reply); wrote && (differs || grew) {
			changes++
		}
	}
	if changes > 0 {
		c.ChangedBy(changes, key, server.StringEvents, "setbit")
	} else if grew { // every write failed, but the string is longer for them, which followers must learn
		c.Touch(key)
		c.Dirty(1)
	}
	return nil
}

func (a *access) apply(b bitmap.Bitmap, reply *resp.Writer) (wrote, differs bool) {
	if a.verb == get {
		reply.Int64(b.Get(a.Field))
		return false, false
	}
	old := b.Peek(a.Field)
	value, ok := a.Fit(a.operand, a.overflow)
	answer := old
	if a.verb == increment {
		value, ok = a.Add(old, a.operand, a.overflow)
		answer = value
	}
	if !ok {
		reply.Null()
		return false, false
	}
	b.Set(a.Field, value)
	reply.Int64(answer)
	return true, value != old
}
