package bitmaps

import (
	"cmp"
	"errors"

	"github.com/redglass/redglass/engine/bitmap"
	"github.com/redglass/redglass/engine/server"
)

// A span is a range as the user gives it: in bytes or in bits, with negative offsets counting from the end.
type span struct{ start, end, unitBits int64 }

func wholeString() span { return span{0, -1, 8} }

func (s *span) parseUnit(c *server.Call, i int) error {
	switch {
	case c.Is(i, "bit"):
		s.unitBits = 1
	case i < len(c.Args) && !c.Is(i, "byte"):
		return server.ErrSyntax
	}
	return nil
}

// within clamps s to a bitmap, and reports whether any bit is left.
func (s span) within(b bitmap.Bitmap) (r bitmap.Range, ok bool) {
	length := b.Len() / s.unitBits
	if s.start < 0 {
		s.start = max(s.start+length, 0)
	}
	if s.end < 0 {
		s.end = max(s.end+length, 0)
	}
	s.end = min(s.end, length-1)
	return bitmap.Range{First: s.start * s.unitBits, Last: (s.end+1)*s.unitBits - 1}, s.start <= s.end
}

func bitcount(c *server.Call) error {
	b, err := readBitmap(c, c.Args[1])
	s := wholeString()
	switch {
	case err != nil:
		return err
	case b.Bytes == nil || len(c.Args) == 2:
	case len(c.Args) == 3 || len(c.Args) > 5:
		return server.ErrSyntax
	default:
		var startErr, endErr error
		s.start, startErr = c.Int(2)
		s.end, endErr = c.Int(3)
		if err := cmp.Or(startErr, endErr); err != nil {
			return err
		}
		if s.end < s.start && s.start < 0 {
			return c.ReplyInt(0)
		}
		if err := s.parseUnit(c, 4); err != nil {
			return err
		}
	}
	if r, ok := s.within(b); ok {
		return c.ReplyInt64(b.Count(r))
	}
	return c.ReplyInt(0)
}

func bitpos(c *server.Call) error {
	bit, err := c.Int(2)
	if err != nil {
		return err
	}
	if bit != 0 && bit != 1 {
		return errors.New("The bit argument must be 1 or 0.")
	}
	b, err := readBitmap(c, c.Args[1])
	if err != nil {
		return err
	}
	if b.Bytes == nil {
		return c.ReplyInt64(-bit) // a missing key is zeros without end
	}
	s, hasEnd, err := parseSearchSpan(c)
	if err != nil {
		return err
	}
	r, ok := s.within(b)
	if !ok {
		return c.ReplyInt(-1)
	}
	position := b.Find(bit == 1, r)
	if position < 0 && bit == 0 && !hasEnd {
		position = b.Len()
	}
	return c.ReplyInt64(position)
}

func parseSearchSpan(c *server.Call) (s span, hasEnd bool, err error) {
	const startAt, endAt, unitAt = 3, 4, 5
	s, hasEnd = wholeString(), len(c.Args) > endAt
	if len(c.Args) > unitAt+1 {
		return s, false, server.ErrSyntax
	}
	var startErr, endErr error
	if len(c.Args) > startAt {
		s.start, startErr = c.Int(startAt)
	}
	if hasEnd {
		s.end, endErr = c.Int(endAt)
	}
	err = cmp.Or(startErr, s.parseUnit(c, unitAt), endErr)
	return s, hasEnd, err
}
