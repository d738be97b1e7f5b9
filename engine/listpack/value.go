package listpack

import (
	"strconv"

	"github.com/redglass/redglass/engine/number"
)

// A Value is an element: a string, or the integer Int if Text is nil.
// The Text of a Value read from a listpack points into it, and is good until the listpack next changes.
type Value struct {
	Text []byte
	Int  int64
}

// Scratch is room for the digits of an integer Value.
type Scratch [number.MaxIntLen]byte

// ValueOf returns b as a listpack stores it: as an integer if printing that gives b again.
func ValueOf(b []byte) Value {
	if n, ok := number.ParseInt(b); ok {
		return Value{Int: n}
	}
	if b == nil {
		b = []byte{}
	}
	return Value{Text: b}
}

// Int returns the Value for n.
func Int(n int64) Value { return Value{Int: n} }

// IsInt reports whether v is an integer.
func (v Value) IsInt() bool { return v.Text == nil }

// Bytes returns v as text, printing an integer into scratch.
func (v Value) Bytes(scratch *Scratch) []byte {
	if v.IsInt() {
		return strconv.AppendInt(scratch[:0], v.Int, 10)
	}
	return v.Text
}

// AppendTo appends v as text to dst.
func (v Value) AppendTo(dst []byte) []byte {
	if v.IsInt() {
		return strconv.AppendInt(dst, v.Int, 10)
	}
	return append(dst, v.Text...)
}

// String returns a copy of v as text.
func (v Value) String() string {
	var scratch Scratch
	return string(v.Bytes(&scratch))
}

// Equal reports whether v reads as b.
func (v Value) Equal(b []byte) bool {
	if v.IsInt() {
		n, ok := number.ParseInt(b)
		return ok && n == v.Int
	}
	return string(v.Text) == string(b)
}

// EntrySize returns the bytes that v takes in a listpack.
func (v Value) EntrySize() int {
	size := v.encoding().headSize() + len(v.Text)
	return size + backlenSize(size)
}
