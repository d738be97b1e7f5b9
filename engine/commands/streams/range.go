package streams

import (
	"math"

	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/stream"
)

// unlimited is the count of a read that has none.
const unlimited = math.MaxInt64

func orUnlimited(count int64) int64 {
	if count <= 0 {
		return unlimited
	}
	return count
}

func writeEntry(w *resp.Writer, e *stream.Entry) {
	w.Array(2)
	writeID(w, e.ID)
	w.Array(2 * e.Len())
	var scratch listpack.Scratch
	for field, value := range e.Pairs() {
		w.Bulk(field.Bytes(&scratch))
		w.Bulk(value.Bytes(&scratch))
	}
}

// writeRange writes an array of up to count entries, and returns how many there were.
func writeRange(w *resp.Writer, s *stream.Stream, r stream.Range, count int64) (written int) {
	mark := w.Begin()
	for e := range s.Scan(r) {
		writeEntry(w, &e)
		if written++; int64(written) == count || w.Overflowed {
			break
		}
	}
	w.EndArray(mark, written)
	return written
}

func xlen(c *server.Call) error {
	s, err := readStream(c, c.Args[1])
	if s == nil {
		return zeroOr(c, err)
	}
	return c.ReplyInt(s.Len())
}

func xrange(c *server.Call) error    { return replyRange(c, c.Args[2], c.Args[3], false) }
func xrevrange(c *server.Call) error { return replyRange(c, c.Args[3], c.Args[2], true) }

func replyRange(c *server.Call, start, end []byte, reverse bool) error {
	first, last, err := parseInterval(start, end)
	count := int64(unlimited)
	for i := 4; i < len(c.Args) && err == nil; i += 2 {
		if !c.Is(i, "count") || i+1 == len(c.Args) {
			return server.ErrSyntax
		}
		count, err = c.Int(i + 1)
	}
	if err != nil {
		return err
	}
	s, err := readStream(c, c.Args[1])
	switch {
	case err != nil:
		return err
	case s == nil:
		return c.ReplyEmpty()
	case count <= 0:
		return c.ReplyNullArray()
	}
	writeRange(c.Reply, s, stream.Range{First: first, Last: last, Reverse: reverse}, count)
	return nil
}
