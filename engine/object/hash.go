package object

import (
	"errors"

	"github.com/redglass/redglass/engine/deadlines"
	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/sds"
)

const (
	hashEntriesSetting = "hash-max-listpack-entries"
	hashValueSetting   = "hash-max-listpack-value"
)

// A Hash is a listpack of fields, each followed by its value, until it outgrows the limits. Then it is a table for good.
//
// Once a field gets a deadline, the listpack becomes a "listpackex": each value is followed by its deadline or 0, and
// the fields are kept in the order in which they expire. A Hash only stores deadlines. It does not know the time.
type Hash struct {
	pack listpack.Listpack
	*hashRest
}

type hashTable struct {
	fields         *dict.Dict[sds.String]
	deadlines      *deadlines.Index
	valueFootprint int
	reader         *dict.Reader[sds.String]
}

// A Field is one entry of a Hash. It points into the Hash, and is good until that next changes.
type Field struct {
	Name, Value listpack.Value
	// Deadline is in Unix milliseconds, or 0 if the field does not expire.
	Deadline int64
}

// NewHash returns an empty Hash.
func NewHash(env *Env) *Hash { return &Hash{listpack.New(env.Trace), &env.small.hash} }

// AdoptHash returns a Hash that takes over a listpack of fields and values from [listpack.Load].
// It is an error if a field repeats or lacks its value.
func AdoptHash(env *Env, pack listpack.Listpack) (*Hash, error) {
	h := &Hash{pack, &env.small.hash}
	if err := h.checkPairs(); err != nil {
		return nil, err
	}
	h.limitEntries(h.Len())
	return h, nil
}

// FromHash wraps h in an Object.
func FromHash(h *Hash) Object { return wrap(TypeHash, h) }

// Hash returns the value of a hash object, or nil if o is nil.
func (o *Object) Hash() *Hash { return unwrap[Hash](TypeHash, o) }

// Listpack returns the small encoding, or nil. Each field takes Stride entries of it.
func (h *Hash) Listpack() *listpack.Listpack {
	if h.isTable() {
		return nil
	}
	return &h.pack
}

// Stride returns how many listpack entries each field takes: 2, or 3 with deadlines.
func (h *Hash) Stride() int {
	if h.isListpackex() {
		return 3
	}
	return 2
}

// Table returns the large encoding, or nil.
func (h *Hash) Table() *dict.Dict[sds.String] {
	if !h.isTable() {
		return nil
	}
	return h.extra.fields
}

func (h *Hash) isTable() bool { return h.pack.IsZero() }

func (h *Hash) isListpackex() bool { return h.extra != nil && !h.isTable() }

// Len returns the number of fields, which is 0 for a nil Hash.
func (h *Hash) Len() int {
	switch {
	case h == nil:
		return 0
	case h.isTable():
		return h.extra.fields.Len()
	case h.isListpackex():
		return h.pack.Len() / 3
	}
	return h.pack.Len() / 2
}

// Encoding implements [Collection].
func (h *Hash) Encoding() string {
	switch {
	case h.isTable():
		return "hashtable"
	case h.isListpackex():
		return "listpackex"
	}
	return "listpack"
}

// Footprint implements [Collection].
func (h *Hash) Footprint() int {
	switch t := h.extra; {
	case h.isTable():
		return t.fields.Footprint() + t.valueFootprint + t.deadlines.Len()*fieldDeadlineFootprint
	case h.isListpackex():
		return h.pack.Footprint() + timedListpackFootprint
	}
	return h.pack.Footprint()
}

// Clone returns a copy in the same encoding.
func (h *Hash) Clone() *Hash {
	if !h.isTable() {
		return &Hash{h.pack.Clone(), h.hashRest}
	}
	return &Hash{hashRest: &hashRest{h.env, h.copyToTable(h.Len())}}
}

// Get returns the field with the given name. A nil Hash has none.
func (h *Hash) Get(name []byte) (f Field, found bool) {
	switch {
	case h == nil:
	case h.isTable():
		if e := h.extra.fields.Find(name); e != nil {
			return h.FieldOf(e), true
		}
	default:
		if pos := h.find(name); pos != listpack.None {
			f, _ = h.FieldAt(pos)
			return f, true
		}
	}
	return Field{}, false
}

// FieldOf returns the field that an entry of the table stands for.
func (h *Hash) FieldOf(e *dict.Entry[sds.String]) Field {
	name := e.Key.Bytes()
	return Field{listpack.Value{Text: name}, listpack.Value{Text: e.Value.Bytes()}, h.extra.deadlines.Get(name)}
}

// FieldAt returns the field at a position of the listpack, and the position of the next or None.
func (h *Hash) FieldAt(pos int) (f Field, next int) {
	f.Name, next = h.pack.Read(pos)
	f.Value, next = h.pack.Read(next)
	if h.isListpackex() {
		f.Deadline, next = h.pack.Get(next).Int, h.pack.Next(next)
	}
	return f, next
}

// Random returns a random field of a Hash that is not empty.
func (h *Hash) Random() Field {
	if h.isTable() {
		return h.FieldOf(h.extra.fields.FairRandom())
	}
	f, _ := h.FieldAt(h.pack.Seek(h.env.Rand.IntN(h.Len()) * h.Stride()))
	return f
}

// All yields every field, and emits no step.
func (h *Hash) All(yield func(Field) bool) { h.each(yield, false) }

// Walk is All for a command: each entry of a listpack that it passes is a step.
func (h *Hash) Walk(yield func(Field) bool) { h.each(yield, h != nil && h.env.Trace.On()) }

func (h *Hash) each(yield func(Field) bool, traced bool) {
	switch {
	case h == nil:
	case h.isTable():
		for e := range h.extra.fields.All() {
			if !yield(h.FieldOf(e)) {
				return
			}
		}
	default:
		for pos, more := h.pack.First(), true; pos != listpack.None && more; {
			if traced {
				h.pack.Visit(pos)
				h.pack.Visit(h.pack.Next(pos))
			}
			var f Field
			f, pos = h.FieldAt(pos)
			more = yield(f)
		}
	}
}

// Set gives a field its value and no deadline, and reports whether the field is new.
func (h *Hash) Set(name, value []byte) (added bool) {
	if added = h.Update(name, value); !added && h.HasDeadlines() {
		h.SetDeadline(name, 0)
	}
	return added
}

// Update is Set, but an existing field keeps its deadline.
func (h *Hash) Update(name, value []byte) (added bool) {
	if h.limitSize(max(len(name), len(value)), len(name)+len(value)); h.isTable() {
		_, added = h.extra.put(name, value)
		return added
	}
	if pos := h.find(name); pos != listpack.None {
		h.pack.Replace(h.pack.Next(pos), listpack.ValueOf(value))
		return false
	}
	entries := [...]listpack.Value{listpack.ValueOf(name), listpack.ValueOf(value), listpack.Int(0)}
	h.pack.Append(entries[:h.Stride()]...)
	h.limitEntries(h.Len())
	return true
}

// Delete removes a field, and reports whether it was there. The name must not point into the listpack.
func (h *Hash) Delete(name []byte) bool {
	t := h.extra
	if !h.isTable() {
		pos := h.find(name)
		if pos != listpack.None {
			h.pack.Delete(pos, h.Stride())
		}
		return pos != listpack.None
	}
	t.reader.BeforeChange(name)
	e := t.fields.Delete(name)
	if e != nil {
		t.valueFootprint -= e.Value.Footprint()
		t.deadlines.Delete(name)
		t.fields.ShrinkIfSparse()
	}
	return e != nil
}

// ReserveFields converts to a table beforehand if that many fields could not go in a listpack.
func (h *Hash) ReserveFields(n int) { h.limitEntries(n) }

// Reserve converts to a table beforehand if the given names and values, in turn, could not go in a listpack.
func (h *Hash) Reserve(pairs [][]byte) {
	h.limitEntries(len(pairs) / 2)
	longest, total := 0, 0
	for _, b := range pairs {
		longest, total = max(longest, len(b)), total+len(b)
	}
	h.limitSize(longest, total)
}

func (h *Hash) find(name []byte) int { return h.pack.Find(h.pack.First(), name, h.Stride()-1) }

func (h *Hash) limitEntries(fields int) {
	if limit := h.env.Limits.HashListpackEntries; !h.isTable() && fields > limit {
		h.convert(hashEntriesSetting, limit, fields, fields)
	}
}

func (h *Hash) limitSize(longest, added int) {
	switch limit := h.env.Limits.HashListpackValue; {
	case h.isTable():
	case longest > limit:
		h.convert(hashValueSetting, limit, longest, 0)
	case !h.pack.CanGrow(added):
		h.convert("", listpack.SafeSize, h.pack.Size()+added, 0)
	}
}

func (h *Hash) convert(setting string, limit, reached, room int) {
	c := Conversion{Value: h, From: h.Encoding(), To: "hashtable", Setting: setting, Limit: limit, Reached: reached}
	h.env.convert(c, func() { *h = Hash{hashRest: &hashRest{h.env, h.copyToTable(max(room, h.Len()))}} })
}

func (h *Hash) copyToTable(room int) *hashTable {
	t := &hashTable{fields: dict.New[sds.String](&h.env.Env)}
	t.fields.Reserve(room)
	var name, value listpack.Scratch
	for f := range h.All {
		if e, _ := t.put(f.Name.Bytes(&name), f.Value.Bytes(&value)); f.Deadline != 0 {
			t.setDeadline(h.env, e.Key, f.Deadline)
		}
	}
	return t
}

func (t *hashTable) put(name, value []byte) (e *dict.Entry[sds.String], added bool) {
	t.reader.BeforeChange(name)
	if e, added = t.fields.Put(name); !added {
		if e.Value.Len() == len(value) {
			copy(e.Value.Bytes(), value)
			return e, false
		}
		t.valueFootprint -= e.Value.Footprint()
	}
	e.Value = sds.New(value)
	t.valueFootprint += e.Value.Footprint()
	return e, added
}

// Check implements [Collection].
func (h *Hash) Check() error {
	t := h.extra
	if !h.isTable() {
		if err := h.pack.Check(); err != nil {
			return err
		}
		return h.checkPairs()
	}
	valueFootprint, timed := 0, 0
	for e := range t.fields.All() {
		if valueFootprint += e.Value.Footprint(); h.FieldOf(e).Deadline != 0 {
			timed++
		}
	}
	if valueFootprint != t.valueFootprint || timed != t.deadlines.Len() {
		return errors.New("hash: values or deadlines are miscounted")
	}
	return errors.Join(t.fields.Check(), t.deadlines.Check())
}

func (h *Hash) checkPairs() error {
	if h.pack.Len()%h.Stride() != 0 {
		return errors.New("hash: a field lacks its value")
	}
	if !h.pack.Distinct(h.Stride()) {
		return errors.New("hash: a field is repeated")
	}
	if h.Stride() == 2 {
		return nil
	}
	previous := int64(1)
	for f := range h.All {
		if expiresBefore(f.Deadline, previous) {
			return errors.New("hash: fields are not in the order of their deadlines")
		}
		previous = f.Deadline
	}
	return nil
}
