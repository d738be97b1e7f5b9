package stream

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/redglass/redglass/engine/trace"
)

type record struct {
	id   ID
	text string
}

func records(s *Stream, r Range) (all []record) {
	for e := range s.Scan(r) {
		var pairs []string
		for field, value := range e.Pairs() {
			pairs = append(pairs, field.String(), value.String())
		}
		all = append(all, record{e.ID, fmt.Sprintf("%q", pairs)})
	}
	return all
}

var (
	someID = rapid.Custom(func(t *rapid.T) ID {
		return ID{rapid.Uint64Range(0, 12).Draw(t, "ms"), rapid.Uint64Range(0, 2).Draw(t, "seq")}
	})
	someText = rapid.SampledFrom([][]byte{[]byte("f"), []byte("-7"), {}, bytes.Repeat([]byte("x"), 70)})
)

// A machine runs a stream beside a slice of its entries and a map of who holds which.
type machine struct {
	stream  *Stream
	limits  Limits
	entries []record
	holders map[ID]string
}

func (m *machine) group() *Group { return m.stream.Group([]byte("g")) }

func (m *machine) consumer(t *rapid.T) *Consumer {
	name := []byte(rapid.SampledFrom([]string{"a", "ab", "b"}).Draw(t, "consumer"))
	m.group().CreateConsumer(name, 0)
	return m.group().Consumer(name)
}

func (m *machine) Append(t *rapid.T) {
	for range rapid.IntRange(1, 4).Draw(t, "entries") {
		id, _ := m.stream.NextID(m.stream.LastID.Ms + rapid.Uint64Range(0, 1).Draw(t, "wait"))
		pairs := rapid.SliceOfN(someText, 2, 5).Draw(t, "pairs")
		pairs = pairs[:len(pairs)&^1]
		if !m.stream.Append(id, pairs, m.limits) || m.stream.Append(id, pairs, m.limits) {
			t.Fatalf("%v was not taken exactly once", id)
		}
		m.entries = append(m.entries, record{id, fmt.Sprintf("%q", pairs)})
	}
}

func (m *machine) Delete(t *rapid.T) {
	id, before := someID.Draw(t, "id"), len(m.entries)
	m.entries = slices.DeleteFunc(m.entries, func(r record) bool { return r.id == id })
	if deleted := m.stream.Delete(id); deleted != (len(m.entries) < before) {
		t.Fatalf("Delete(%v) = %v", id, deleted)
	}
}

func (m *machine) Trim(t *rapid.T) {
	trim := Trim{ByID: rapid.Bool().Draw(t, "by ID"), MaxLen: rapid.Int64Range(0, 9).Draw(t, "length"), MinID: someID.Draw(t, "id")}
	trim.Approximate = rapid.Bool().Draw(t, "approximate")
	due := max(len(m.entries)-int(trim.MaxLen), 0)
	if trim.ByID {
		due = len(slices.DeleteFunc(slices.Clone(m.entries), func(r record) bool { return !r.id.Less(trim.MinID) }))
	}
	removed := int(m.stream.Trim(trim))
	if removed > due || removed < due && !trim.Approximate {
		t.Fatalf("%+v removed %d entries of %d", trim, removed, due)
	}
	m.entries = m.entries[removed:]
}

func (m *machine) Rewind(*rapid.T) {
	m.stream.LastID, m.stream.MaxDeletedID = m.stream.TopID(), ID{}
	m.group().MoveTo(ID{}, Unknown)
}

func (m *machine) Deliver(t *rapid.T) {
	if e, found := m.stream.firstIn(After(m.group().LastID)); found {
		c := m.consumer(t)
		m.group().Deliver(e.ID, c, 0, false)
		m.holders[e.ID] = string(c.Name)
	}
}

func (m *machine) Claim(t *rapid.T) {
	id, c := someID.Draw(t, "id"), m.consumer(t)
	m.group().Claim(id, c, 0, 2)
	m.holders[id] = string(c.Name)
}

func (m *machine) Acknowledge(t *rapid.T) {
	id := someID.Draw(t, "id")
	if was := m.group().Acknowledge(id); was != (m.holders[id] != "") {
		t.Fatalf("Acknowledge(%v) = %v", id, was)
	}
	delete(m.holders, id)
}

func (m *machine) DeleteConsumer(t *rapid.T) {
	c := m.consumer(t)
	m.group().DeleteConsumer(c)
	maps.DeleteFunc(m.holders, func(_ ID, name string) bool { return name == string(c.Name) })
}

func (m *machine) Clone(*rapid.T) {
	original := m.stream
	m.stream = original.Clone()
	original.Trim(Trim{MaxLen: 1})
	original.DestroyGroup(original.Group([]byte("g")))
}

func (m *machine) Check(t *rapid.T) {
	if err := m.stream.Check(); err != nil {
		t.Fatal(err)
	}
	r := Range{someID.Draw(t, "first"), rapid.OneOf(someID, rapid.Just(MaxID())).Draw(t, "last"), rapid.Bool().Draw(t, "reverse")}
	want := slices.DeleteFunc(slices.Clone(m.entries), func(e record) bool { return e.id.Less(r.First) || r.Last.Less(e.id) })
	if r.Reverse {
		slices.Reverse(want)
	}
	if got := records(m.stream, r); !slices.Equal(got, want) {
		t.Fatalf("%+v\ngot  %v\nwant %v", r, got, want)
	}
	holders := map[ID]string{}
	for p := range m.group().Pending().All() {
		holders[p.ID] = string(p.Owner().Name)
	}
	if !maps.Equal(holders, m.holders) {
		t.Fatalf("pending: got %v, want %v", holders, m.holders)
	}
}

func TestStreamMatchesSlice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var hook trace.Hook
		m := &machine{stream: New(&hook), holders: map[ID]string{}}
		m.limits = Limits{rapid.SampledFrom([]int{0, 150}).Draw(t, "node bytes"), rapid.IntRange(0, 5).Draw(t, "node entries")}
		m.stream.CreateGroup([]byte("g"), ID{}, Unknown)
		if rapid.Bool().Draw(t, "watched") {
			hook.Attach(trace.ObserverFunc(func(trace.Step) { records(m.stream, Everything()) }))
		}
		t.Repeat(rapid.StateMachineActions(m))
	})
}

func sample() *Stream {
	s := New(nil)
	s.Append(ID{5, 1}, bytes.Fields([]byte("temp 21")), Limits{})
	s.Append(ID{6, 0}, bytes.Fields([]byte("temp 22")), Limits{})
	s.Append(ID{6, 1}, bytes.Fields([]byte("wind calm")), Limits{})
	s.Delete(ID{6, 0})
	return s
}

func TestNodeLayout(t *testing.T) {
	var elements []string
	for _, v := range sample().Head().Listpack().All() {
		elements = append(elements, v.String())
	}
	const want = "[2 1 1 temp 0" + " 2 0 0 21 4" + " 3 1 -1 22 4" + " 0 1 0 1 wind calm 6]"
	if got := fmt.Sprint(elements); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestDamagedNodeIsRefusedOrUsable(t *testing.T) {
	node := sample().Head()
	for at := range node.Listpack().Bytes() {
		for value := range 256 {
			data := bytes.Clone(node.Listpack().Bytes())
			intact := data[at] == byte(value)
			data[at] = byte(value)
			s := New(nil)
			if s.AdoptNode(node.Master(), data) != nil || s.AdoptHistory(History{LastID: ID{Ms: 1000}}) != nil {
				if intact {
					t.Fatal("the intact node was refused")
				}
				continue
			}
			s.Append(ID{Ms: 1001}, bytes.Fields([]byte("temp 23")), Limits{})
			s.Trim(Trim{MaxLen: 2})
			if err := s.Check(); err != nil || len(records(s, Range{Last: MaxID(), Reverse: true})) != 2 {
				t.Fatalf("byte %d as %#x: %v", at, value, err)
			}
		}
	}
}
