package sorting

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/redglass/redglass/engine/commands/combining"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
)

// smallestNormal is where C's strtod starts to report underflow.
const smallestNormal = 0x1p-1022

// An item is an element and what it is sorted by: a score, or under ALPHA a text, which is nil if BY found none.
type item struct {
	element listpack.Value
	score   float64
	text    []byte
}

// A place stands for an item while sorting. Its rank nearly always decides the order without a look at the item.
type place struct {
	rank  uint64
	index int
}

func sort(c *server.Call) error {
	r, err := parse(c)
	if err != nil {
		return err
	}
	items, err := r.load(c)
	if err != nil {
		return err
	}
	from, to := r.window(len(items))
	if r.asIs {
		items = items[from:to]
	} else {
		if err := r.weigh(c, items); err != nil {
			return err
		}
		items = r.sorted(items, from, to)
	}
	if len(r.gets) == 0 {
		r.gets = []pattern{{self: true}}
	}
	if r.destination != 0 {
		return r.store(c, items)
	}
	c.Reply.Array(len(items) * len(r.gets))
	r.output(c, items, func(value []byte, found bool) {
		if found {
			c.Reply.Bulk(value)
		} else {
			c.Reply.Null()
		}
	})
	return nil
}

func (r *request) load(c *server.Call) (items []item, err error) {
	e := c.Find(c.Args[1], server.ToRead)
	if e == nil {
		return nil, nil
	}
	add := func(element listpack.Value) bool {
		items = append(items, item{element: element})
		return true
	}
	if t := e.Value.Type(); t != object.TypeList && t != object.TypeZSet && t != object.TypeSet {
		return nil, server.ErrWrongType
	}
	items = make([]item, 0, e.Value.Collection().Len())
	switch e.Value.Type() {
	case object.TypeList:
		e.Value.List().All(add) // a compressed node gives a copy that stays good
	case object.TypeZSet:
		e.Value.ZSet().All()(func(e object.Element) bool { return add(e.Member) })
	default:
		e.Value.Set().All()(add)
		// A set has no order of its own, and what is stored or scripted must come out the same on a replica.
		if r.asIs && (r.destination != 0 || c.Client.Role == server.Script) {
			r.asIs, r.alpha, r.by = false, true, nil
		}
		return items, nil
	}
	if r.asIs && r.descending {
		slices.Reverse(items)
	}
	return items, nil
}

func (r *request) weigh(c *server.Call, items []item) (err error) {
	for i := range items {
		it := &items[i]
		weight, found := it.element, true
		if r.by != nil {
			weight, found = r.by.lookUp(c, it.element)
		}
		switch {
		case !found:
		case r.alpha && weight.IsInt():
			it.text = weight.AppendTo(nil)
		case r.alpha:
			it.text = weight.Text
		case weight.IsInt():
			it.score = float64(weight.Int)
		default:
			score, inRange, ok := number.ParseLooseFloat(weight.Text)
			if it.score = score; !ok || !inRange || score != 0 && math.Abs(score) < smallestNormal {
				err = errors.New("One or more scores can't be converted into double")
			}
		}
	}
	return err
}

// sorted returns the items that come from and up to those positions in order.
func (r *request) sorted(items []item, from, to int) []item {
	places := make([]place, len(items))
	for i := range items {
		places[i] = place{r.rank(&items[i]), i}
	}
	slices.SortFunc(places, func(a, b place) int {
		if a.rank != b.rank {
			return cmp.Compare(a.rank, b.rank)
		}
		return cmp.Or(r.compare(&items[a.index], &items[b.index]), a.index-b.index)
	})
	chosen := make([]item, to-from)
	for i, p := range places[from:to] {
		chosen[i] = items[p.index]
	}
	return chosen
}

// rank returns a number that rises with the score, or with the start of the text.
func (r *request) rank(it *item) (rank uint64) {
	switch {
	case r.alpha:
		var start [8]byte
		copy(start[:], it.text)
		rank = binary.BigEndian.Uint64(start[:])
	case it.score < 0:
		rank = ^math.Float64bits(it.score)
	default:
		rank = math.Float64bits(it.score) | 1<<63 // which makes the two zeros one
	}
	if r.descending {
		return ^rank
	}
	return rank
}

// compare orders items of one rank.
func (r *request) compare(a, b *item) (order int) {
	switch {
	case !r.alpha && a.element.IsInt() && b.element.IsInt() && a.element.Int == b.element.Int:
	case !r.alpha:
		var digitsA, digitsB listpack.Scratch
		order = bytes.Compare(a.element.Bytes(&digitsA), b.element.Bytes(&digitsB))
	case a.text == nil && b.text != nil:
		order = -1
	case a.text != nil && b.text == nil:
		order = 1
	default:
		order = bytes.Compare(a.text, b.text)
	}
	if r.descending {
		return -order
	}
	return order
}

func (r *request) output(c *server.Call, items []item, emit func(value []byte, found bool)) {
	var scratch listpack.Scratch
	for _, it := range items {
		for i := range r.gets {
			v, found := r.gets[i].lookUp(c, it.element)
			emit(v.Bytes(&scratch), found)
		}
	}
}

func (r *request) store(c *server.Call, items []item) error {
	list, tooLarge := object.NewList(c.Server.Env), false
	r.output(c, items, func(value []byte, found bool) {
		if !found {
			value = []byte{}
		}
		if tooLarge = tooLarge || c.Server.Endangers(list.Footprint()+len(value)); !tooLarge {
			list.Push(listpack.Tail, value)
		}
	})
	if tooLarge {
		return server.ErrOutOfMemory
	}
	return combining.Store(c, c.Args[r.destination], object.FromList(list), server.ListEvents, "sortstore")
}
