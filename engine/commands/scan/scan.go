// Package scan is what SCAN, HSCAN, SSCAN and ZSCAN share: their options, their walk and the shape of their reply.
package scan

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/glob"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

// A Scan is one call. Redis reads the cursor before it looks up the key, and the options after.
type Scan struct {
	// Type is the argument of the TYPE option, or nil.
	Type []byte

	call    *server.Call
	at      int
	cursor  uint64
	count   int
	pattern []byte
	page    resp.Mark
	items   int
}

// Begin reads the cursor, which is argument at.
func Begin(c *server.Call, at int) (Scan, error) {
	text := string(c.Args[at])
	digits := strings.TrimLeft(text, "+-")
	cursor, err := strconv.ParseUint(digits, 10, 64)
	if text != "" && (err != nil || len(text)-len(digits) > 1) {
		return Scan{}, errors.New("invalid cursor")
	}
	if strings.HasPrefix(text, "-") {
		cursor = -cursor // as C's strtoul reads it
	}
	return Scan{call: c, at: at, cursor: cursor, count: 10, page: c.Reply.Begin()}, nil
}

// ReadOptions reads MATCH and COUNT, and for SCAN itself TYPE.
func (s *Scan) ReadOptions() error {
	c := s.call
	for i := s.at + 1; i < len(c.Args); i += 2 {
		switch {
		case i+1 == len(c.Args):
			return server.ErrSyntax
		case c.Is(i, "COUNT"):
			count, err := c.Int(i + 1)
			if err != nil {
				return err
			}
			if count < 1 {
				return server.ErrSyntax
			}
			s.count = int(min(count, math.MaxInt/dict.EmptyVisits))
		case c.Is(i, "MATCH"):
			if s.pattern = c.Args[i+1]; string(s.pattern) == "*" {
				s.pattern = nil
			}
		case c.Is(i, "TYPE") && s.at == 1:
			s.Type = c.Args[i+1]
		default:
			return server.ErrSyntax
		}
	}
	return nil
}

// Matches reports whether name passes the MATCH option.
func (s *Scan) Matches(name []byte) bool { return s.pattern == nil || glob.Match(s.pattern, name) }

// Add puts a string on the page.
func (s *Scan) Add(item []byte) {
	s.call.Reply.Bulk(item)
	s.items++
}

// Walk visits the matching entries of the next buckets, until it has seen COUNT of them, and returns the next cursor.
func Walk[V any](s *Scan, table *dict.Dict[V], visit func(*dict.Entry[V])) (next uint64) {
	seen := 0
	for bucketsLeft := s.count * dict.EmptyVisits; bucketsLeft >= 0 && seen < s.count; bucketsLeft-- {
		s.cursor = table.Scan(s.cursor, func(e *dict.Entry[V]) {
			seen++
			if s.Matches(e.Key.Bytes()) {
				visit(e)
			}
		})
		if s.cursor == 0 {
			break
		}
	}
	return s.cursor
}

// Reply sends the page. A small encoding is always sent whole, with next 0.
func (s *Scan) Reply(next uint64) error {
	var head resp.Writer
	head.Array(2)
	head.BulkString(strconv.FormatUint(next, 10))
	head.Array(s.items)
	s.call.Reply.Prepend(s.page, head.Buf)
	return nil
}
