package object

import (
	"github.com/redglass/redglass/engine/deadlines"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/sds"
)

// What deadlines add in Redis 8, for the memory model.
const (
	fieldDeadlineFootprint = 16
	timedListpackFootprint = 32
)

// HasDeadlines reports whether any field is set to expire.
func (h *Hash) HasDeadlines() bool { return h.NextDeadline() != 0 }

// NextDeadline returns the earliest deadline of a field, or 0.
func (h *Hash) NextDeadline() int64 {
	if h == nil || h.extra == nil || h.isTable() && h.extra.deadlines == nil {
		return 0
	}
	_, deadline := h.NextToExpire()
	return deadline
}

// NextToExpire returns the field with the earliest deadline, which is 0 if no field has one.
func (h *Hash) NextToExpire() (name listpack.Value, deadline int64) {
	if h.isTable() {
		name.Text, deadline = h.extra.deadlines.Earliest()
	} else if pos := h.pack.First(); pos != listpack.None {
		f, _ := h.FieldAt(pos)
		name, deadline = f.Name, f.Deadline
	}
	return name, deadline
}

// SetDeadline makes an existing field expire at a Unix millisecond up to [deadlines.Max], or with 0 not at all.
// The name must not point into the listpack.
func (h *Hash) SetDeadline(name []byte, deadline int64) {
	if !h.isTable() {
		h.setPackedDeadline(name, deadline)
		return
	}
	t := h.extra
	if t.reader.BeforeChange(name); deadline == 0 {
		t.deadlines.Delete(name)
	} else {
		t.setDeadline(h.env, t.fields.Peek(name).Key, deadline)
	}
}

func (t *hashTable) setDeadline(env *Env, name sds.String, deadline int64) {
	if t.deadlines == nil {
		t.deadlines = deadlines.New(&env.Env)
	}
	t.deadlines.Set(name, deadline)
}

// AllowDeadlines turns a listpack into a listpackex.
func (h *Hash) AllowDeadlines() {
	if h.extra != nil {
		return
	}
	h.env.convert(Conversion{Value: h, From: h.Encoding(), To: "listpackex"}, func() {
		timed := listpack.WithRoom(h.pack.Size()+h.Len()*listpack.Int(0).EntrySize(), h.env.Trace)
		for f := range h.All {
			timed.Append(f.Name, f.Value, listpack.Int(0))
		}
		*h = Hash{timed, &h.env.small.timedHash}
	})
}

// setPackedDeadline moves the field to before the first that does not expire earlier, or with no deadline to the end.
func (h *Hash) setPackedDeadline(name []byte, deadline int64) {
	if deadline != 0 {
		h.AllowDeadlines()
	}
	pos := h.pack.Peek(h.pack.First(), name, h.Stride()-1)
	moved, _ := h.FieldAt(pos)
	if moved.Deadline == 0 && deadline == 0 {
		return
	}
	var room [64]byte
	value := moved.Value.AppendTo(room[:0])
	h.pack.Delete(pos, h.Stride())
	for pos = h.pack.First(); pos != listpack.None; {
		f, next := h.FieldAt(pos)
		if deadline != 0 && !expiresBefore(f.Deadline, deadline) {
			break
		}
		pos = next
	}
	h.pack.Insert(pos, listpack.ValueOf(name), listpack.ValueOf(value), listpack.Int(deadline))
}

// expiresBefore compares deadlines, of which 0 means never.
func expiresBefore(a, b int64) bool { return a != 0 && (b == 0 || a < b) }
