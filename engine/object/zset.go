package object

import (
	"bytes"
	"errors"

	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/skiplist"
)

// zsetFootprint is the size of Redis's struct that joins a table and a skiplist.
const zsetFootprint = 16

// A ZSet is a sorted set. While small it is a listpack of members and scores in turn, in the order of the scores.
// After that it is two structures that share their members: a table to find a score, and a skiplist for the order.
type ZSet struct {
	packed listpack.Listpack
	*zsetRest
}

type sortedPair struct {
	table  *dict.Dict[*skiplist.Node]
	list   *skiplist.List
	reader *nodeReader
}

func newSortedPair(env *Env, room int) *sortedPair {
	p := &sortedPair{table: dict.New[*skiplist.Node](&env.Env), list: skiplist.New(env.Rand, env.Trace)}
	p.table.Reserve(room)
	return p
}

func (p *sortedPair) insert(member []byte, score float64) {
	e, _ := p.table.Put(member)
	e.Value = p.list.Insert(score, e.Key)
	p.reader.arrived(e.Value)
}

// An Element is a member of a sorted set and its score. The member is good until the set changes.
type Element struct {
	Member listpack.Value
	Score  float64
}

func elementOf(n *skiplist.Node) Element {
	return Element{listpack.Value{Text: n.Member().Bytes()}, n.Score()}
}

// NewZSet returns an empty ZSet in the encoding that suits count members, of which one has the given length.
func NewZSet(env *Env, count, length int) *ZSet {
	if count <= env.Limits.ZSetListpackEntries && length <= env.Limits.ZSetListpackValue {
		return ZSetOfListpack(env, listpack.New(env.Trace))
	}
	return &ZSet{zsetRest: &zsetRest{env, newSortedPair(env, count)}}
}

// ZSetOfListpack returns a ZSet that takes over packed. [ZSet.CheckEntries] tells whether its entries make a sorted set,
// and [ZSet.Reserve] converts one that is over the limit.
func ZSetOfListpack(env *Env, packed listpack.Listpack) *ZSet { return &ZSet{packed, &env.small.zset} }

// FromZSet wraps z.
func FromZSet(z *ZSet) Object { return wrap(TypeZSet, z) }

// ZSet returns the value of a sorted-set object.
func (o *Object) ZSet() *ZSet { return unwrap[ZSet](TypeZSet, o) }

// Listpack returns the listpack of a small sorted set, or nil.
func (z *ZSet) Listpack() *listpack.Listpack {
	if z.large != nil {
		return nil
	}
	return &z.packed
}

// Table returns the table of a large sorted set, or nil. While a member is being added, its entry briefly has no node.
func (z *ZSet) Table() *dict.Dict[*skiplist.Node] {
	if z.large == nil {
		return nil
	}
	return z.large.table
}

// Skiplist returns the skiplist of a large sorted set, or nil.
func (z *ZSet) Skiplist() *skiplist.List {
	if z.large == nil {
		return nil
	}
	return z.large.list
}

// Encoding implements [Collection].
func (z *ZSet) Encoding() string {
	if z.large != nil {
		return "skiplist"
	}
	return "listpack"
}

// Len returns the number of members. A nil ZSet, which is what a missing key gives, has none.
func (z *ZSet) Len() int {
	switch {
	case z == nil:
		return 0
	case z.large != nil:
		return z.large.list.Len()
	}
	return z.packed.Len() / 2
}

// Footprint implements [Collection].
func (z *ZSet) Footprint() int {
	if z.large != nil {
		return zsetFootprint + z.large.table.Footprint() + z.large.list.Footprint()
	}
	return z.packed.Footprint()
}

// A Slot is what a search for a member found. It is good until the set changes.
type Slot struct {
	Found bool
	Score float64
	entry *dict.Entry[*skiplist.Node]
	pos   int
}

// Find looks for member in z, which may be nil.
func (z *ZSet) Find(member []byte) Slot {
	switch {
	case z == nil:
	case z.large != nil:
		if e := z.large.table.Find(member); e != nil {
			return Slot{Found: true, Score: e.Value.Score(), entry: e}
		}
	default:
		if pos := z.packed.Find(z.packed.First(), member, 1); pos != listpack.None {
			return Slot{Found: true, Score: scoreOf(z.packed.Get(z.packed.Next(pos))), pos: pos}
		}
	}
	return Slot{}
}

// Add gives member a score, and reports whether the member is new.
func (z *ZSet) Add(member []byte, score float64) bool {
	slot := z.Find(member)
	z.Put(slot, member, score)
	return !slot.Found
}

// Put gives a score, which is not NaN, to the member for which Find has just returned slot.
func (z *ZSet) Put(slot Slot, member []byte, score float64) {
	switch {
	case !slot.Found:
		z.Insert(member, score)
	case slot.Score == score:
	case z.large != nil:
		z.large.reader.leaving(slot.entry.Value)
		slot.entry.Value = z.large.list.Rescore(slot.entry.Value, score)
		z.large.reader.arrived(slot.entry.Value)
	default:
		z.packed.Delete(slot.pos, 2)
		z.insertPacked(member, score)
	}
}

// Insert adds a member that is known to be new.
func (z *ZSet) Insert(member []byte, score float64) {
	z.Reserve(z.Len() + 1)
	if limit := z.env.Limits.ZSetListpackValue; z.large == nil && (len(member) > limit || !z.packed.CanGrow(len(member))) {
		z.toSkiplist(z.Len()+1, "zset-max-listpack-value", limit, len(member))
	}
	if z.large != nil {
		z.large.insert(member, score)
	} else {
		z.insertPacked(member, score)
	}
}

func (z *ZSet) insertPacked(member []byte, score float64) {
	cut := skiplist.Before(score, member)
	pos, _ := z.seekPacked(&cut)
	if n, ok := number.FloatAsInt(score); ok {
		z.packed.Insert(pos, listpack.ValueOf(member), listpack.Int(n))
		return
	}
	var text [number.MaxFloatLen]byte
	z.packed.Insert(pos, listpack.ValueOf(member), listpack.ValueOf(number.AppendFloat(text[:0], score)))
}

func scoreOf(v listpack.Value) float64 {
	if v.IsInt() {
		return float64(v.Int)
	}
	score, _ := number.ParseFloat(v.Text)
	return score
}

// Reserve converts z to a skiplist if count members are too many for a listpack.
func (z *ZSet) Reserve(count int) {
	if limit := z.env.Limits.ZSetListpackEntries; z.large == nil && count > limit {
		z.toSkiplist(count, "zset-max-listpack-entries", limit, count)
	}
}

func (z *ZSet) toSkiplist(room int, setting string, limit, reached int) {
	z.env.convert(Conversion{z, "listpack", "skiplist", setting, limit, reached}, func() {
		*z = ZSet{zsetRest: &zsetRest{z.env, z.copyToPair(room)}}
	})
}

func (z *ZSet) copyToPair(room int) *sortedPair {
	pair := newSortedPair(z.env, room)
	var digits listpack.Scratch
	for e := range z.Backward() { // each goes in at the head, where the search is shortest
		pair.insert(e.Member.Bytes(&digits), e.Score)
	}
	return pair
}

// Remove deletes member and reports whether it was there.
func (z *ZSet) Remove(member []byte) bool {
	if z.large == nil {
		slot := z.Find(member)
		if slot.Found {
			z.packed.Delete(slot.pos, 2)
		}
		return slot.Found
	}
	e := z.large.table.Delete(member)
	if e != nil {
		z.large.reader.leaving(e.Value)
		z.large.list.Delete(e.Value)
		z.large.table.ShrinkIfSparse()
	}
	return e != nil
}

// Rank returns how many elements come before the one that Find found.
func (z *ZSet) Rank(slot Slot) int {
	if z.large != nil {
		return z.large.list.Rank(slot.entry.Value) - 1
	}
	return z.packed.IndexOf(slot.pos) / 2
}

// Random returns one of the elements of a sorted set that is not empty.
func (z *ZSet) Random() Element {
	if z.large != nil {
		return elementOf(z.large.table.FairRandom().Value)
	}
	member, next := z.packed.Read(z.packed.Seek(2 * z.env.Rand.IntN(z.Len())))
	return Element{member, scoreOf(z.packed.Get(next))}
}

// Clone returns a copy that has the same encoding.
func (z *ZSet) Clone() *ZSet {
	if z.large != nil {
		return &ZSet{zsetRest: &zsetRest{z.env, z.copyToPair(z.Len())}}
	}
	return ZSetOfListpack(z.env, z.packed.Clone())
}

// Check implements [Collection].
func (z *ZSet) Check() error {
	if z.large == nil {
		if err := z.packed.Check(); err != nil {
			return err
		}
		return z.CheckEntries()
	}
	table, list := z.large.table, z.large.list
	for n := list.Tail(); n != nil; n = n.Prev() {
		if e := table.Peek(n.Member().Bytes()); e == nil || e.Value != n || e.Key != n.Member() || table.Len() != list.Len() {
			return errors.New("the table and the skiplist disagree")
		}
	}
	return errors.Join(table.Check(), list.Check())
}

// CheckEntries returns an error unless the entries of a sound listpack make a sorted set.
func (z *ZSet) CheckEntries() error {
	lp := &z.packed
	if lp.Len()%2 != 0 {
		return errors.New("a member has no score")
	}
	previous, previousScore := listpack.None, 0.0
	for pos := lp.First(); pos != listpack.None; {
		v, next := lp.Read(lp.Next(pos))
		score, ok := float64(v.Int), true
		if !v.IsInt() {
			score, ok = number.ParseFloat(v.Text)
		}
		if !ok {
			return errors.New("a score is not a number")
		}
		if score <= previousScore && previous != listpack.None {
			var a, b listpack.Scratch
			if score < previousScore || bytes.Compare(lp.Get(previous).Bytes(&a), lp.Get(pos).Bytes(&b)) >= 0 {
				return errors.New("the elements are out of order")
			}
		}
		previous, previousScore, pos = pos, score, next
	}
	if !lp.Distinct(2) {
		return errRepeatedMember
	}
	return nil
}
