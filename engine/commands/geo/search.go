package geo

import (
	"cmp"
	"slices"

	"github.com/redglass/redglass/engine/commands/zsets"
	"github.com/redglass/redglass/engine/geo"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/skiplist"
	"github.com/redglass/redglass/engine/trace"
)

// A hit is a member inside the area.
type hit struct {
	object.Element
	distance float64
	// order is that of finding, which settles ties.
	order int
}

func (f form) run(c *server.Call) (err error) {
	q, source := query{form: f}, c.Args[1]
	if f.keywords && f.stores {
		source = c.Args[2]
	}
	if q.set, err = zsets.Read(c, source); err != nil {
		return err
	}
	if err := q.read(c); err != nil {
		return err
	}
	if q.count > 0 && q.direction == 0 && !q.any {
		q.direction = 1
	}
	hits := q.best(q.search(c.Server.Trace))
	if q.destination != 0 {
		return q.store(c, hits)
	}
	c.Reply.Array(len(hits))
	for _, h := range hits {
		q.reply(c, h)
	}
	return nil
}

func (q *query) compare(a, b hit) int {
	return cmp.Or(q.direction*cmp.Compare(a.distance, b.distance), a.order-b.order)
}

// best returns the hits that COUNT keeps, in the order asked for.
func (q *query) best(hits []hit) []hit {
	if q.direction != 0 {
		slices.SortFunc(hits, q.compare)
	}
	if q.count > 0 {
		return hits[:min(q.count, int64(len(hits)))]
	}
	return hits
}

// search thins out the hits as it goes, so that a small COUNT in a crowded area needs little sorting.
func (q *query) search(hook *trace.Hook) (hits []hit) {
	found, thinned := 0, false
	if q.set == nil {
		return nil
	}
	search := geo.Search{Area: q.area, Cells: q.area.Cells()}
	if hook.On() {
		hook.Emit(geo.CellsChosen{Search: search})
	}
	for i, cell := range search.Cells {
		if hook.On() {
			hook.Emit(geo.CellOpened{Search: search, Index: i})
		}
		from, to := cell.Scores()
		scores := object.Range{From: skiplist.Cut{By: skiplist.ByScore, Score: from}, To: skiplist.Cut{By: skiplist.ByScore, Score: to}}
		for e := range q.set.Walk(&scores) {
			p := geo.CellOf(e.Score).Centre()
			distance, inside := q.area.Reaches(p)
			if hook.On() {
				hook.Emit(geo.Measured{Search: search, Index: i, Member: e.Member.AppendTo(nil), Point: p, Distance: geo.Distance(q.area.Centre, p), Inside: inside})
			}
			h := hit{e, distance, found}
			if !inside || thinned && q.compare(h, hits[q.count-1]) > 0 {
				continue
			}
			switch hits, found = append(hits, h), found+1; {
			case q.any && int64(found) == q.count:
				return hits
			case q.count > 0 && int64(len(hits)/2) >= q.count:
				hits, thinned = q.best(hits), true
			}
		}
	}
	return hits
}

func (q *query) reply(c *server.Call, h hit) {
	if extras := q.extras(); extras > 0 {
		c.Reply.Array(1 + extras)
	}
	var scratch listpack.Scratch
	c.Reply.Bulk(h.Member.Bytes(&scratch))
	if q.withDist {
		replyDistance(c, h.distance/q.unit)
	}
	if q.withHash {
		c.Reply.Int64(int64(h.Score))
	}
	if q.withCoord {
		replyPoint(c, geo.CellOf(h.Score).Centre())
	}
}

func (q *query) store(c *server.Call, hits []hit) error {
	elements, event := make([]zsets.Addition, len(hits)), "georadiusstore"
	if q.keywords {
		event = "geosearchstore"
	}
	for i, h := range hits {
		elements[i] = zsets.Addition{Score: h.Score, Member: h.Member.AppendTo(nil)}
		if q.storeDist {
			elements[i].Score = h.distance / q.unit
		}
	}
	return zsets.Store(c, c.Args[q.destination], elements, event)
}
