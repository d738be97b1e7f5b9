package streams

import (
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/stream"
)

// A pendingQuery is the long form of XPENDING.
type pendingQuery struct {
	minIdle, count int64
	first, last    stream.ID
	byConsumer     bool
	consumer       []byte
}

func parsePendingQuery(c *server.Call) (q pendingQuery, err error) {
	const withoutIdle, withIdle = 6, 8
	if len(c.Args) < withoutIdle || len(c.Args) > withIdle+1 {
		return q, server.ErrSyntax
	}
	at := 3
	if c.Is(at, "idle") {
		if q.minIdle, err = c.Int(at + 1); err != nil {
			return q, err
		}
		if at += 2; len(c.Args) < withIdle {
			return q, server.ErrSyntax
		}
	}
	if q.count, err = c.Int(at + 2); err != nil {
		return q, err
	}
	if q.byConsumer = at+3 < len(c.Args); q.byConsumer {
		q.consumer = c.Args[at+3]
	}
	q.first, q.last, err = parseInterval(c.Args[at], c.Args[at+1])
	return q, err
}

func xpending(c *server.Call) (err error) {
	var query pendingQuery
	summary := len(c.Args) == 3
	if !summary {
		if query, err = parsePendingQuery(c); err != nil {
			return err
		}
	}
	s, err := readStream(c, c.Args[1])
	if err != nil {
		return err
	}
	if s == nil || s.Group(c.Args[2]) == nil {
		return errNoKeyOrGroup(c.Args[1], c.Args[2], "")
	}
	switch g := s.Group(c.Args[2]); {
	case summary:
		writePendingSummary(c.Reply, g)
	case !query.byConsumer:
		query.write(c, g.Pending())
	case g.Consumer(query.consumer) != nil:
		query.write(c, g.Consumer(query.consumer).Pending())
	default:
		c.Reply.Array(0)
	}
	return nil
}

func writePendingSummary(w *resp.Writer, g *stream.Group) {
	pending := g.Pending()
	w.Array(4)
	w.Int(pending.Len())
	if pending.Len() == 0 {
		w.Null()
		w.Null()
		w.NullArray()
		return
	}
	writeID(w, pending.Ceiling(stream.ID{}).ID)
	writeID(w, pending.Last().ID)
	mark, holders := w.Begin(), 0
	for consumer := range g.Consumers() {
		if held := consumer.Pending().Len(); held > 0 {
			w.Array(2)
			w.Bulk(consumer.Name)
			w.BulkInt(int64(held))
			holders++
		}
	}
	w.EndArray(mark, holders)
}

func (q *pendingQuery) write(c *server.Call, pending stream.PendingList) {
	w := c.Reply
	mark, written := w.Begin(), 0
	for p := range pending.From(q.first) {
		if int64(written) >= q.count || q.last.Less(p.ID) {
			break
		}
		if isIdle(p, q.minIdle, c.Now()) {
			w.Array(4)
			writeID(w, p.ID)
			w.Bulk(p.Owner().Name)
			w.Int64(max(c.Now()-p.DeliveryTime, 0))
			w.Int64(p.DeliveryCount)
			written++
		}
	}
	w.EndArray(mark, written)
}
