package object

import (
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/quicklist"
)

const listSizeSetting = "list-max-listpack-size"

// A List is one listpack while that is within list-max-listpack-size, and a quicklist otherwise.
// It only turns back at half the limit, so that a list at the limit does not convert with every push and pop.
//
// Indexes count from 0 at the head and must be in range. An element passed in must not point into the same list.
type List struct {
	pack listpack.Listpack
	*listRest
}

// NewList returns an empty List.
func NewList(env *Env) *List { return &List{listpack.New(env.Trace), &env.small.list} }

// NewQuicklist returns an empty quicklist with the current settings, for a loader to fill and pass to [AdoptList].
func NewQuicklist(env *Env) *quicklist.Quicklist {
	env.Quicklists.Trace = env.Trace
	return quicklist.New(&env.Quicklists, env.listFill(), env.Limits.ListCompressDepth)
}

// AdoptList returns a List that takes over q, as a listpack if q is a single node within the limit.
func AdoptList(env *Env, q *quicklist.Quicklist) *List {
	l := &List{listRest: &listRest{env, q}}
	if l.fitsListpack(1) {
		l.unchain()
	}
	return l
}

// FromList wraps l in an Object.
func FromList(l *List) Object { return wrap(TypeList, l) }

// List returns the value of a list object, or nil if o is nil.
func (o *Object) List() *List { return unwrap[List](TypeList, o) }

func (env *Env) listFill() quicklist.Fill { return quicklist.Fill(env.Limits.ListListpackSize) }

// Listpack returns the small encoding, or nil.
func (l *List) Listpack() *listpack.Listpack {
	if l.quick != nil {
		return nil
	}
	return &l.pack
}

// Quicklist returns the large encoding, or nil.
func (l *List) Quicklist() *quicklist.Quicklist { return l.quick }

// Len returns the number of elements, which is 0 for a nil List.
func (l *List) Len() int {
	switch {
	case l == nil:
		return 0
	case l.quick != nil:
		return l.quick.Len()
	}
	return l.pack.Len()
}

// Encoding implements [Collection].
func (l *List) Encoding() string {
	if l.quick != nil {
		return "quicklist"
	}
	return "listpack"
}

// Footprint implements [Collection].
func (l *List) Footprint() int {
	if l.quick != nil {
		return l.quick.Footprint()
	}
	return l.pack.Footprint()
}

// Check implements [Collection].
func (l *List) Check() error {
	if l.quick != nil {
		return l.quick.Check()
	}
	return l.pack.Check()
}

// Clone returns a copy in the same encoding.
func (l *List) Clone() *List {
	if l.quick != nil {
		return &List{listRest: &listRest{l.env, l.quick.Clone()}}
	}
	return &List{l.pack.Clone(), l.listRest}
}

// Peek returns the element at one end.
func (l *List) Peek(end listpack.End) listpack.Value {
	if l.quick != nil {
		return l.quick.Peek(end)
	}
	return l.pack.Get(l.pack.At(end))
}

// All yields every element from the head.
func (l *List) All(yield func(listpack.Value) bool) {
	if l.Len() > 0 {
		l.Walk(0, listpack.Head, yield)
	}
}

// Walk yields the elements from index on, moving away from the given end.
func (l *List) Walk(index int, from listpack.End, yield func(listpack.Value) bool) {
	if l.quick != nil {
		l.quick.Walk(index, from, yield)
	} else {
		l.pack.WalkFrom(index, from, yield)
	}
}

// Compare checks each element against key, starting from one end, and yields whether it matched.
func (l *List) Compare(key []byte, from listpack.End, yield func(match bool) bool) {
	if l.quick != nil {
		l.quick.Compare(key, from, yield)
	} else {
		l.pack.Compare(key, from, yield)
	}
}

// Push adds the elements at one end, one after another.
func (l *List) Push(end listpack.End, elements ...[]byte) {
	l.Reserve(elements...)
	for _, element := range elements {
		if l.quick != nil {
			l.quick.Push(end, element)
		} else {
			l.pack.Push(end, listpack.ValueOf(element))
		}
	}
}

// Insert adds element beside the one at index, on the side of the given end.
func (l *List) Insert(index int, side listpack.End, element []byte) {
	if l.Reserve(element); l.quick != nil {
		l.quick.Insert(index, side, element)
		return
	}
	if side == listpack.Tail {
		index++
	}
	l.pack.Insert(l.pack.Locate(index), listpack.ValueOf(element))
}

// Replace overwrites the element at index.
func (l *List) Replace(index int, element []byte) {
	if l.Reserve(element); l.quick != nil {
		l.quick.Replace(index, element)
	} else {
		l.pack.Replace(l.pack.Seek(index), listpack.ValueOf(element))
	}
}

// Drop removes n elements from one end.
func (l *List) Drop(end listpack.End, n int) {
	index := 0
	if end == listpack.Tail {
		index = l.Len() - n
	}
	switch {
	case n == 0:
	case l.quick == nil:
		l.pack.Delete(l.pack.Locate(index), n)
	case n == 1:
		l.quick.Drop(end)
	default:
		l.quick.DeleteRange(index, n)
	}
}

// Remove deletes up to limit elements equal to key, starting from one end, and returns how many it deleted.
func (l *List) Remove(key []byte, from listpack.End, limit int) int {
	if l.quick != nil {
		return l.quick.Remove(key, from, limit)
	}
	return l.pack.Remove(key, from, limit)
}

// Reserve converts to a quicklist if adding the elements would take the listpack past the limit.
func (l *List) Reserve(elements ...[]byte) {
	if l.quick != nil {
		return
	}
	size, count := l.pack.Size(), l.pack.Len()+len(elements)
	for _, element := range elements {
		size += len(element)
	}
	if l.env.listFill().Allows(size, count) {
		return
	}
	l.env.convert(l.conversion("quicklist", size, count), func() {
		quick := NewQuicklist(l.env)
		if l.pack.Len() > 0 {
			quick.AppendListpack(l.pack)
		}
		*l = List{listRest: &listRest{l.env, quick}}
	})
}

// Shrink converts back to a listpack if the list is down to one node of half the limit.
// A command calls it once, after all its removals.
func (l *List) Shrink() {
	if l.quick != nil && l.fitsListpack(2) {
		l.env.convert(l.conversion("listpack", l.quick.Head().Size(), l.Len()), l.unchain)
	}
}

func (l *List) fitsListpack(times int) bool {
	n := l.quick.Head()
	return l.quick.NodeCount() == 1 && !n.Plain() && l.env.listFill().Covers(times*n.Size(), times*n.Len())
}

func (l *List) unchain() { *l = List{*l.quick.Head().Listpack(), &l.env.small.list} }

// conversion gives the limit and what was reached both in elements, or else both in bytes.
func (l *List) conversion(to string, size, count int) Conversion {
	fill := l.env.listFill()
	c := Conversion{Value: l, From: l.Encoding(), To: to, Setting: listSizeSetting, Limit: int(fill), Reached: count}
	if fill < 0 || l.quick == nil && fill.Covers(size, count) {
		c.Limit, c.Reached = fill.SizeLimit(), size
	}
	return c
}
