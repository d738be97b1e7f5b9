package rdb

import (
	"math"

	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/object"
)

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
		return o.Set().Read(w.string)
	case TagSetIntset:
		w.string(o.Set().Intset().Bytes())
	case TagSetListpack:
		w.string(o.Set().Listpack().Bytes())
	case TagZSet:
		return w.skiplist(o.ZSet())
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
	nodes := make([]listNode, 0, l.Quicklist().NodeCount())
	for n := range l.Quicklist().Nodes() {
		nodes = append(nodes, listNode{n.Freeze(), n.Size(), n.Plain(), n.Compressed()})
	}
	w.count(len(nodes))
	return &frozenNodes[listNode]{nodes: nodes, write: w.listNode}
}

// frozenNodes is the Rest of a list or a stream, whose nodes are copied when they are first changed.
type frozenNodes[T any] struct {
	nodes []T
	write func(T)
	// then, if set, writes what follows the nodes.
	then func()
}

func (f *frozenNodes[T]) Next() (more bool) {
	if len(f.nodes) > 0 {
		f.write(f.nodes[0])
		clear(f.nodes[:1])
		f.nodes = f.nodes[1:]
	}
	if len(f.nodes) == 0 && f.then != nil {
		f.then()
	}
	return len(f.nodes) > 0
}

func (f *frozenNodes[T]) Stop() {}

type listNode struct {
	stored            []byte
	size              int
	plain, compressed bool
}

func (w *Writer) listNode(n listNode) {
	if n.plain {
		w.count(plainNode)
	} else {
		w.count(packedNode)
	}
	if n.compressed {
		w.compressed(n.stored, n.size)
	} else {
		w.string(n.stored)
	}
}

// skiplist writes from the tail, so that a reader inserts each element at the head, where the search is shortest.
func (w *Writer) skiplist(z *object.ZSet) Rest {
	w.count(z.Len())
	return z.Read(func(member []byte, score float64) {
		w.string(member)
		w.int64(int64(math.Float64bits(score)))
	})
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
	if h.Table() != nil {
		return h.Read(write)
	}
	for f := range h.All {
		write(f)
	}
	return nil
}
