package object

import (
	"strconv"
	"unsafe"

	"github.com/redglass/redglass/engine/jemalloc"
	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/sds"
)

const (
	// MaxEmbedded is the longest string that Redis fits in one 64-byte allocation with its header.
	MaxEmbedded = 44
	// SharedIntegers is how many small integers, from 0 up, Redis keeps one object for.
	SharedIntegers = 10000
)

// The forms of a string. The first two point to an SDS and the others to an int64.
const (
	raw kind = iota
	embedded
	integer
	sharedInteger
)

// NewString returns a copy of b in the smallest encoding that holds it.
func NewString(env *Env, b []byte) Object {
	if n, ok := number.ParseInt(b); ok {
		return NewInt(env, n)
	}
	return NewText(b)
}

// NewText is NewString without the int encoding.
func NewText(b []byte) Object {
	if len(b) <= MaxEmbedded {
		return Object{value: sds.Embedded(b).Pointer(), kind: embedded}
	}
	return NewRaw(sds.New(b))
}

// NewRaw returns a string that keeps s itself, and can be edited in place.
func NewRaw(s sds.String) Object { return Object{value: s.Pointer(), kind: raw} }

// NewInt returns a string in the int encoding.
func NewInt(env *Env, n int64) Object {
	return Object{value: unsafe.Pointer(&n), kind: integerForm(env, n)}
}

func integerForm(env *Env, n int64) kind {
	if uint64(n) < SharedIntegers && !env.UnshareIntegers {
		return sharedInteger
	}
	return integer
}

// SetString gives o the value NewString(env, b), in its old allocation if that is just right.
func (o *Object) SetString(env *Env, b []byte) {
	switch n, isInt := number.ParseInt(b); {
	case isInt:
		o.SetInt(env, n)
	case o.kind == embedded && o.SDS().Len() == len(b):
		copy(o.SDS().Bytes(), b)
	case o.kind != raw || o.IsZero() || len(b) <= MaxEmbedded || !o.SDS().Overwrite(b):
		o.Assign(NewText(b))
	}
}

// SetInt gives o the value NewInt(env, n), in its old allocation if it has one.
func (o *Object) SetInt(env *Env, n int64) {
	if !o.IsInt() {
		o.value = unsafe.Pointer(new(int64))
	}
	*(*int64)(o.value), o.kind = n, integerForm(env, n)
}

// IsInt reports whether o is a string in the int encoding.
func (o *Object) IsInt() bool { return o.kind == integer || o.kind == sharedInteger }

// IsShared reports whether Redis would use one of its shared integers here.
func (o *Object) IsShared() bool { return o.kind == sharedInteger }

// Int returns the integer that a string spells, whatever its encoding.
func (o *Object) Int() (n int64, ok bool) {
	if o.IsInt() {
		return *(*int64)(o.value), true
	}
	return number.ParseInt(o.SDS().Bytes())
}

// SDS returns the buffer of a string that is not in the int encoding.
func (o *Object) SDS() sds.String {
	if o.kind > embedded {
		panic("object: the value has no SDS")
	}
	return sds.FromPointer(o.value)
}

// Digits is room for the text of a string in the int encoding.
type Digits [number.MaxIntLen]byte

// Bytes returns the content of a string without copying it, or nil if o is nil. An integer is printed into room.
func (o *Object) Bytes(room *Digits) []byte {
	switch {
	case o == nil:
		return nil
	case o.IsInt():
		return strconv.AppendInt(room[:0], *(*int64)(o.value), 10)
	}
	return o.SDS().Bytes()
}

// Editable converts a string to the raw encoding and returns its buffer.
// An edit that may move the buffer is followed by o.Assign(NewRaw(moved)).
func (o *Object) Editable() sds.String {
	if o.kind != raw {
		var room Digits
		o.Assign(NewRaw(sds.New(o.Bytes(&room))))
	}
	return o.SDS()
}

func (o *Object) stringEncoding() string { return [...]string{"raw", "embstr", "int", "int"}[o.kind] }

func (o *Object) stringFootprint() int {
	switch o.kind {
	case raw:
		return HeaderFootprint + o.SDS().Footprint()
	case embedded:
		return jemalloc.Size(HeaderFootprint + sds.Header8.Size() + o.SDS().Len() + 1)
	case integer:
		return HeaderFootprint
	}
	return 0
}

func (o *Object) cloneString() Object {
	switch o.kind {
	case raw:
		return NewRaw(sds.New(o.SDS().Bytes()))
	case embedded:
		return NewText(o.SDS().Bytes())
	}
	n, _ := o.Int()
	return Object{value: unsafe.Pointer(&n), kind: o.kind}
}
