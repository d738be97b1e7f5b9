package lists

import (
	"math"

	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

const (
	errZeroRank = resp.Error("ERR RANK can't be zero: use 1 to start from the first match, 2 from the second ... " +
		"or use negative to start from the end of the list")
	errNegativeCount  = resp.Error("ERR COUNT can't be negative")
	errNegativeMaxlen = resp.Error("ERR MAXLEN can't be negative")
)

type search struct {
	from          listpack.End
	rank          int
	count, maxlen int64
	asArray       bool
}

func readSearch(c *server.Call) (s search, err error) {
	s.rank, s.count = 1, 1
	for i := 3; i < len(c.Args) && err == nil; i += 2 {
		switch {
		case i+1 == len(c.Args):
			err = server.ErrSyntax
		case c.Is(i, "RANK"):
			var rank int64
			rank, err = c.IntBetween(i+1, -math.MaxInt64, math.MaxInt64, nil)
			if s.rank, s.from = splitSign(rank); err == nil && rank == 0 {
				err = errZeroRank
			}
		case c.Is(i, "COUNT"):
			s.asArray = true
			s.count, err = c.IntBetween(i+1, 0, math.MaxInt64, errNegativeCount)
		case c.Is(i, "MAXLEN"):
			s.maxlen, err = c.IntBetween(i+1, 0, math.MaxInt64, errNegativeMaxlen)
		default:
			err = server.ErrSyntax
		}
	}
	return s, err
}

func lpos(c *server.Call) error {
	s, err := readSearch(c)
	if err != nil {
		return err
	}
	list, err := readList(c, c.Args[1])
	if err != nil {
		return err
	}
	mark, found, compared := c.Reply.Begin(), 0, 0
	if list != nil {
		start := indexOfEnd(list, s.from)
		list.Compare(c.Args[2], s.from, func(match bool) bool {
			if match && s.rank > 1 {
				s.rank--
			} else if match {
				c.Reply.Int(max(start-compared, compared-start))
				found++
			}
			compared++
			return found < orAll(int(s.count)) && compared < orAll(int(s.maxlen))
		})
	}
	if s.asArray {
		c.Reply.EndArray(mark, found)
	} else if found == 0 {
		c.Reply.Null()
	}
	return nil
}
