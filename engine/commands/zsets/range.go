package zsets

import (
	"github.com/redglass/redglass/engine/commands/combining"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/skiplist"
)

const (
	errLimitByRank = resp.Error("ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX")
	errScoresByLex = resp.Error("ERR syntax error, WITHSCORES not supported in combination with BYLEX")
)

// A query is a call of ZRANGE or one of its kin. The command table presets what the command's name says.
type query struct {
	by      skiplist.Order
	reverse bool
	// open lets options choose the order and the direction.
	open  bool
	store bool

	withScores    bool
	offset, limit int64
}

func (q *query) readOptions(c *server.Call, at int) (err error) {
	q.limit = -1
	for ; at < len(c.Args); at++ {
		switch {
		case !q.store && c.Is(at, "WITHSCORES"):
			q.withScores = true
		case c.Is(at, "LIMIT") && at+2 < len(c.Args):
			if q.offset, err = c.Int(at + 1); err != nil {
				return err
			}
			if q.limit, err = c.Int(at + 2); err != nil {
				return err
			}
			at += 2
		case q.open && !q.reverse && c.Is(at, "REV"):
			q.reverse = true
		case q.open && q.by == skiplist.ByRank && c.Is(at, "BYLEX"):
			q.by = skiplist.ByMember
		case q.open && q.by == skiplist.ByRank && c.Is(at, "BYSCORE"):
			q.by = skiplist.ByScore
		default:
			return server.ErrSyntax
		}
	}
	switch {
	case q.by == skiplist.ByRank && q.limit != -1:
		return errLimitByRank
	case q.by == skiplist.ByRank:
		q.offset = 0
	case q.by == skiplist.ByMember && q.withScores:
		return errScoresByLex
	}
	return nil
}

func (q query) run(c *server.Call) error {
	at := 1
	if q.store {
		at = 2
	}
	if err := q.readOptions(c, at+3); err != nil {
		return err
	}
	low, high := c.Args[at+1], c.Args[at+2]
	if q.reverse && q.by != skiplist.ByRank {
		low, high = high, low
	}
	b, err := parseBounds(q.by, low, high)
	if err != nil {
		return err
	}
	z, err := Read(c, c.Args[at])
	if err != nil {
		return err
	}
	b.Reverse, b.SkipScores = q.reverse, !q.withScores && !q.store
	if q.store {
		return q.storeRange(c, z, b.in(z))
	}
	mark, show, count := c.Reply.Begin(), layoutFor(c, q.withScores), 0
	q.each(z, b.in(z), func(e object.Element) {
		show.write(c, e)
		count++
	})
	c.Reply.EndArray(mark, show.items(count))
	return nil
}

// each visits the part of the range that LIMIT selects.
func (q *query) each(z *object.ZSet, r *object.Range, visit func(object.Element)) {
	left := q.limit
	if q.offset < 0 || q.offset >= int64(z.Len()) || left == 0 {
		return
	}
	r.Offset = int(q.offset)
	for e := range z.Walk(r) {
		visit(e)
		if left--; left == 0 {
			return
		}
	}
}

func (q *query) storeRange(c *server.Call, z *object.ZSet, r *object.Range) error {
	result := object.NewZSet(c.Server.Env, 0, 0)
	var scratch listpack.Scratch
	q.each(z, r, func(e object.Element) { result.Insert(e.Member.Bytes(&scratch), e.Score) })
	return combining.Store(c, c.Args[1], object.FromZSet(result), server.ZSetEvents, "zrangestore")
}
