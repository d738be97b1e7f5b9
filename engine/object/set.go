package object

import (
	"errors"
	"iter"
	"unsafe"

	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/intset"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/number"
)

var errRepeatedMember = errors.New("a member is repeated")

// A Set is an intset while it holds a few integers, a listpack while it holds a few short strings, and otherwise
// a table without values. Exactly one of the three is present, and removing members never changes which.
type Set struct {
	// packed also lends its first word to the intset, which is one pointer.
	packed listpack.Listpack
	*setRest
}

func (s *Set) ints() *intset.Set { return (*intset.Set)(unsafe.Pointer(&s.packed)) }

func (s *Set) isListpack() bool { return s.table == nil && !s.isIntset }

// NewSet returns an empty Set in the encoding that suits count members, which may be integers.
func NewSet(env *Env, count int, integers bool) *Set {
	switch {
	case integers && count <= env.Limits.SetIntsetEntries:
		return SetOfIntset(env, intset.New())
	case count <= env.Limits.SetListpackEntries:
		return SetOfListpack(env, listpack.New(env.Trace))
	}
	s := setOfTable(env, dict.New[struct{}](&env.Env))
	s.table.Reserve(count)
	return s
}

func setOfTable(env *Env, table *dict.Dict[struct{}]) *Set {
	return &Set{setRest: &setRest{env: env, table: table}}
}

// SetOfIntset returns a Set that takes over ints. See [Set.Reserve] for one that may be over the limits.
func SetOfIntset(env *Env, ints intset.Set) *Set {
	s := &Set{setRest: &env.small.intset}
	*s.ints() = ints
	return s
}

// SetOfListpack returns a Set that takes over packed. Its entries must be distinct.
func SetOfListpack(env *Env, packed listpack.Listpack) *Set { return &Set{packed, &env.small.set} }

// FromSet wraps s.
func FromSet(s *Set) Object { return wrap(TypeSet, s) }

// Set returns the value of a set object.
func (o *Object) Set() *Set { return unwrap[Set](TypeSet, o) }

// Intset returns the intset that holds the members, or nil.
func (s *Set) Intset() *intset.Set {
	if !s.isIntset {
		return nil
	}
	return s.ints()
}

// Listpack returns the listpack that holds the members, or nil.
func (s *Set) Listpack() *listpack.Listpack {
	if !s.isListpack() {
		return nil
	}
	return &s.packed
}

// Table returns the table that holds the members, or nil.
func (s *Set) Table() *dict.Dict[struct{}] { return s.table }

// Encoding implements [Collection].
func (s *Set) Encoding() string {
	switch {
	case s.table != nil:
		return "hashtable"
	case s.isListpack():
		return "listpack"
	}
	return "intset"
}

// Len returns the number of members. A nil Set, which is what a missing key gives, has none.
func (s *Set) Len() int {
	switch {
	case s == nil:
		return 0
	case s.table != nil:
		return s.table.Len()
	case s.isListpack():
		return s.packed.Len()
	}
	return s.ints().Len()
}

// Footprint implements [Collection].
func (s *Set) Footprint() int {
	switch {
	case s.table != nil:
		return s.table.Footprint()
	case s.isListpack():
		return s.packed.Footprint()
	}
	return s.ints().Footprint()
}

// overcount is by how much Footprint exceeds what Redis allocates. MEMORY USAGE prices a whole entry for each member,
// but the last member of a chain has none, and the others have a short one.
func (s *Set) overcount() int {
	if s.table == nil || s.table.Len() == 0 {
		return 0
	}
	const shortEntry = 16
	n := s.table.Len()
	notLast := 3 * n * n / (6*s.table.Buckets() + 2*n) // about what a uniform hash gives
	return n*dict.EntryFootprint - notLast*shortEntry
}

// Contains reports whether member is in s, which may be nil.
func (s *Set) Contains(member []byte) (found bool) {
	switch {
	case s == nil:
		return false
	case s.table != nil:
		return s.table.Find(member) != nil
	case s.isListpack():
		return s.packed.Find(s.packed.First(), member, 0) != listpack.None
	}
	if n, ok := number.ParseInt(member); ok {
		_, found = s.ints().Search(n, s.env.Trace)
	}
	return found
}

// ContainsValue is Contains for a member of another collection. It only prints an integer, into digits, if it has to.
func (s *Set) ContainsValue(member listpack.Value, digits *listpack.Scratch) (found bool) {
	if s == nil || !s.isIntset || !member.IsInt() {
		return s.Contains(member.Bytes(digits))
	}
	_, found = s.ints().Search(member.Int, s.env.Trace)
	return found
}

// AddValue is to Add as ContainsValue is to Contains.
func (s *Set) AddValue(member listpack.Value, digits *listpack.Scratch) bool {
	if s.isIntset && member.IsInt() {
		return s.addInt(member.Int)
	}
	return s.Add(member.Bytes(digits))
}

func (s *Set) addInt(n int64) bool {
	added := s.ints().Add(n, s.env.Trace)
	s.Reserve(s.ints().Len())
	return added
}

// Add inserts member and reports whether it was new.
func (s *Set) Add(member []byte) bool {
	if s.isIntset {
		if n, ok := number.ParseInt(member); ok {
			return s.addInt(n)
		}
		s.admit(member)
	} else if s.isListpack() {
		if s.Contains(member) {
			return false
		}
		s.admit(member)
	}
	if s.isListpack() {
		s.packed.Append(listpack.ValueOf(member))
		return true
	}
	s.reader.BeforeChange(member)
	_, added := s.table.Put(member)
	return added
}

// admit converts a small set, if need be, to the encoding that takes one more string.
func (s *Set) admit(member []byte) {
	limits, count, longest := &s.env.Limits, s.Len()+1, len(member)
	if s.isIntset && count > 1 {
		var digits listpack.Scratch
		longest = max(longest, len(listpack.Int(s.ints().At(0)).Bytes(&digits)), len(listpack.Int(s.ints().At(count-2)).Bytes(&digits)))
	}
	switch {
	case count > limits.SetListpackEntries:
		s.toTable(count, "set-max-listpack-entries", limits.SetListpackEntries, count)
	case longest > limits.SetListpackValue || s.Footprint()+longest > listpack.SafeSize:
		s.toTable(count, "set-max-listpack-value", limits.SetListpackValue, longest)
	case s.isIntset:
		s.env.convert(Conversion{Value: s, From: "intset", To: "listpack"}, func() {
			packed := listpack.New(s.env.Trace)
			for v := range s.All() {
				packed.Append(v)
			}
			*s = *SetOfListpack(s.env, packed)
		})
	}
}

// Reserve converts s to a table if count members are too many for its encoding.
func (s *Set) Reserve(count int) {
	if limit := s.env.Limits.SetListpackEntries; s.isListpack() && count > limit {
		s.toTable(count, "set-max-listpack-entries", limit, count)
	}
	if limit := min(s.env.Limits.SetIntsetEntries, intset.MaxLen); s.isIntset && count > limit {
		s.toTable(count, "set-max-intset-entries", limit, count)
	}
}

func (s *Set) toTable(room int, setting string, limit, reached int) {
	s.env.convert(Conversion{s, s.Encoding(), "hashtable", setting, limit, reached}, func() {
		*s = *setOfTable(s.env, s.copyToTable(room))
	})
}

func (s *Set) copyToTable(room int) *dict.Dict[struct{}] {
	table := dict.New[struct{}](&s.env.Env)
	table.Reserve(room)
	var digits listpack.Scratch
	for v := range s.All() {
		table.Put(v.Bytes(&digits))
	}
	return table
}

// Remove deletes member and reports whether it was there.
func (s *Set) Remove(member []byte) bool {
	switch {
	case s.table != nil:
		if s.reader.BeforeChange(member); s.table.Delete(member) == nil {
			return false
		}
		s.table.ShrinkIfSparse()
		return true
	case s.isListpack():
		pos := s.packed.Find(s.packed.First(), member, 0)
		if pos != listpack.None {
			s.packed.Delete(pos, 1)
		}
		return pos != listpack.None
	}
	n, ok := number.ParseInt(member)
	return ok && s.ints().Remove(n, s.env.Trace)
}

// All yields the members of s, which may be nil, and emits no step. They are good until s changes.
func (s *Set) All() iter.Seq[listpack.Value] { return s.each }

func (s *Set) each(yield func(listpack.Value) bool) {
	switch {
	case s == nil:
	case s.table != nil:
		for e := range s.table.All() {
			if !yield(listpack.Value{Text: e.Key.Bytes()}) {
				return
			}
		}
	case s.isListpack():
		for _, v := range s.packed.All() {
			if !yield(v) {
				return
			}
		}
	default:
		for i := 0; i < s.ints().Len() && yield(listpack.Int(s.ints().At(i))); i++ {
		}
	}
}

// Random returns one of the members of a set that is not empty. It is good until s changes.
func (s *Set) Random() listpack.Value {
	switch {
	case s.table != nil:
		return listpack.Value{Text: s.table.FairRandom().Key.Bytes()}
	case s.isListpack():
		return s.packed.Get(s.packed.Seek(s.env.Rand.IntN(s.Len())))
	}
	return listpack.Int(s.ints().At(s.env.Rand.IntN(s.Len())))
}

// Clone returns a copy that has the same encoding.
func (s *Set) Clone() *Set {
	switch {
	case s.table != nil:
		return setOfTable(s.env, s.copyToTable(s.Len()))
	case s.isListpack():
		return SetOfListpack(s.env, s.packed.Clone())
	}
	return SetOfIntset(s.env, s.ints().Clone())
}

// Check implements [Collection].
func (s *Set) Check() error {
	switch {
	case s.table != nil:
		return s.table.Check()
	case s.isIntset:
		return s.ints().Check()
	}
	if err := s.packed.Check(); err != nil {
		return err
	}
	if !s.packed.Distinct(1) {
		return errRepeatedMember
	}
	return nil
}
