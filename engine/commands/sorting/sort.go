package sorting

import (
	"bytes"
	"cmp"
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
	index   int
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
	if !r.asIs {
		if err := r.weigh(c, items); err != nil {
			return err
		}
		slices.SortFunc(items, r.compare)
	}
	from, to := r.window(len(items))
	if len(r.gets) == 0 {
		r.gets = []pattern{{self: true}}
	}
	if r.destination != 0 {
		return r.store(c, items[from:to])
	}
	c.Reply.Array((to - from) * len(r.gets))
	r.output(c, items[from:to], func(value []byte, found bool) {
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
		items = append(items, item{element: element, index: len(items)})
		return true
	}
	switch e.Value.Type() {
	case object.TypeList:
		e.Value.List().All(func(v listpack.Value) bool {
			v.Text = bytes.Clone(v.Text) // a compressed node is only open while it is walked
			return add(v)
		})
	case object.TypeZSet:
		e.Value.ZSet().All()(func(e object.Element) bool { return add(e.Member) })
	case object.TypeSet:
		e.Value.Set().All()(add)
		// A set has no order of its own, and what is stored or scripted must come out the same on a replica.
		if r.asIs && (r.destination != 0 || c.Client.Role == server.Script) {
			r.asIs, r.alpha, r.by = false, true, nil
		}
		return items, nil
	default:
		return nil, server.ErrWrongType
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

func (r *request) compare(a, b item) (order int) {
	switch {
	case !r.alpha && a.score != b.score:
		order = cmp.Compare(a.score, b.score)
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
		order = -order
	}
	return cmp.Or(order, a.index-b.index)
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
