package rdb

import (
	"math"

	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/quicklist"
	"github.com/redglass/redglass/engine/sds"
	"github.com/redglass/redglass/engine/skiplist"
)

// pieceSize is how many buckets or elements one call of a [Rest] writes. Of nodes it writes one.
const pieceSize = 64

// The kinds of quicklist node.
const (
	plainNode  = 1
	packedNode = 2
)

// TagOf returns the layout in which a value is written, which follows its encoding.
func TagOf(o *object.Object) Tag {
	switch o.Type() {
	case object.TypeList:
		return TagListQuicklist
	case object.TypeSet:
		return setTag(o.Set())
	case object.TypeZSet:
		if o.ZSet().Listpack() != nil {
			return TagZSetListpack
		}
		return TagZSet
	case object.TypeHash:
		return hashTag(o.Hash())
	case object.TypeStream:
		return TagStream3
	case object.TypeBloom:
		return TagModule
	default:
		return TagString
	}
}

func setTag(s *object.Set) Tag {
	switch {
	case s.Intset() != nil:
		return TagSetIntset
	case s.Listpack() != nil:
		return TagSetListpack
	}
	return TagSet
}

func hashTag(h *object.Hash) Tag {
	switch packed := h.Listpack() != nil; {
	case h.HasDeadlines() && packed:
		return TagHashListpackTTL
	case h.HasDeadlines():
		return TagHashTTL
	case packed && h.Stride() == 2:
		return TagHashListpack
	}
	return TagHash
}

// IsPortable reports whether Redis 7.2 can load a value of this layout.
func (t Tag) IsPortable() bool { return t <= TagStream3 && t != TagModule }

func (w *Writer) value(tag Tag, o *object.Object) Rest {
	switch tag {
	case TagListQuicklist:
		return w.list(o.List())
	case TagSet:
		w.count(o.Set().Len())
		return o.Set().Table().Pieces(pieceSize, func(e *dict.Entry[struct{}]) { w.string(e.Key.Bytes()) })
	case TagSetIntset:
		w.string(o.Set().Intset().Bytes())
	case TagSetListpack:
		w.string(o.Set().Listpack().Bytes())
	case TagZSet:
		return w.skiplist(o.ZSet().Skiplist())
	case TagZSetListpack:
		w.string(o.ZSet().Listpack().Bytes())
	case TagHash, TagHashTTL:
		return w.fields(o.Hash())
	case TagHashListpackTTL:
		w.int64(o.Hash().NextDeadline())
		fallthrough
	case TagHashListpack:
		w.string(o.Hash().Listpack().Bytes())
	case TagStream3:
		return w.stream(o.Stream())
	case TagModule:
		w.bloom(o.Bloom())
	default:
		if o.IsInt() {
			n, _ := o.Int()
			w.element(listpack.Int(n))
		} else {
			w.string(o.SDS().Bytes())
		}
	}
	return nil
}

func (w *Writer) element(v listpack.Value) {
	if !v.IsInt() || !w.smallInt(v.Int) {
		w.string(v.Bytes(&w.digits))
	}
}

func (w *Writer) list(l *object.List) Rest {
	if pack := l.Listpack(); pack != nil {
		w.count(1)
		w.count(packedNode)
		w.string(pack.Bytes())
		return nil
	}
	w.count(l.Quicklist().NodeCount())
	next := l.Quicklist().Head()
	return func() bool {
		w.listNode(next)
		next = next.Next()
		return next != nil
	}
}

func (w *Writer) listNode(n *quicklist.Node) {
	if n.Plain() {
		w.count(plainNode)
	} else {
		w.count(packedNode)
	}
	if n.Compressed() {
		w.compressed(n.Stored(), n.Size())
	} else {
		w.string(n.Stored())
	}
}

// skiplist writes from the tail, so that a reader inserts each element at the head, where the search is shortest.
func (w *Writer) skiplist(list *skiplist.List) Rest {
	w.count(list.Len())
	next := list.Tail()
	return func() bool {
		for i := 0; i < pieceSize && next != nil; i, next = i+1, next.Prev() {
			w.string(next.Member().Bytes())
			w.int64(int64(math.Float64bits(next.Score())))
		}
		return next != nil
	}
}

// fields writes each deadline as its distance from the earliest, plus one so that zero can mean none.
func (w *Writer) fields(h *object.Hash) Rest {
	earliest := h.NextDeadline()
	write := func(f object.Field) {
		if f.Deadline != 0 {
			w.length(uint64(f.Deadline - earliest + 1))
		} else if earliest != 0 {
			w.length(0)
		}
		w.element(f.Name)
		w.element(f.Value)
	}
	if earliest != 0 {
		w.int64(earliest)
	}
	w.count(h.Len())
	if table := h.Table(); table != nil {
		return table.Pieces(pieceSize, func(e *dict.Entry[sds.String]) { write(h.FieldOf(e)) })
	}
	for f := range h.All {
		write(f)
	}
	return nil
}
