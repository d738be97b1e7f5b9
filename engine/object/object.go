// Package object holds what a key maps to: a small header, and a value that picks its encoding by its size.
package object

import "unsafe"

// HeaderFootprint is the size of Redis's object header, and of ours.
const HeaderFootprint = 16

// A Type is what the TYPE command reports.
type Type uint8

// The types of value.
const (
	TypeString Type = iota
	TypeList
	TypeSet
	TypeZSet
	TypeHash
	TypeStream
	TypeBloom
)

func (t Type) String() string {
	return [...]string{"string", "list", "set", "zset", "hash", "stream", "MBbloom--"}[t]
}

// An Object is stored inside its key's table entry. An interface in place of the untyped pointer would take every entry
// from 32 bytes to 48, so the type is kept beside the pointer and only this package converts it.
type Object struct {
	value unsafe.Pointer
	// Stamp is 24 bits for eviction: the LRU clock, or under LFU the minute of the last access and a counter.
	Stamp uint32
	kind  kind
	Marks
}

// Marks are the keyspace's own bookkeeping, kept here because they fit in the header's padding.
type Marks struct {
	Flags uint8
	Epoch [2]uint8
}

// A kind is a Type in the high four bits, and for a string its form in the low four.
type kind uint8

const formBits = 4

// Type returns the type of the value.
func (o *Object) Type() Type { return Type(o.kind >> formBits) }

// IsZero reports whether o has no value yet, as when its entry is just being added.
func (o *Object) IsZero() bool { return o.value == nil }

// Assign gives o the value of from, and leaves the rest of its header as it is.
func (o *Object) Assign(from Object) { o.value, o.kind = from.value, from.kind }

// Encoding returns what OBJECT ENCODING reports.
func (o *Object) Encoding() string {
	if o.Type() == TypeString {
		return o.stringEncoding()
	}
	return o.Collection().Encoding()
}

// Footprint returns the bytes that MEMORY USAGE reckons for the value and its header.
func (o *Object) Footprint() int {
	if o.Type() == TypeString {
		return o.stringFootprint()
	}
	return HeaderFootprint + o.Collection().Footprint()
}

// Allocated returns the bytes that the value adds to used_memory. Redis's two figures disagree for two types.
func (o *Object) Allocated() int {
	switch o.Type() {
	case TypeString:
		return o.stringFootprint()
	case TypeSet:
		return o.Footprint() - o.Set().overcount()
	case TypeStream:
		return o.Footprint() - o.Stream().Overcount()
	}
	return o.Footprint()
}

func wrap[T any](t Type, value *T) Object {
	return Object{value: unsafe.Pointer(value), kind: kind(t << formBits)}
}

// unwrap returns nil for a missing key's nil Object, and panics rather than misread another type.
func unwrap[T any](t Type, o *Object) *T {
	if o == nil {
		return nil
	}
	if o.Type() != t {
		panic("object: a " + o.Type().String() + " was used as a " + t.String())
	}
	return (*T)(o.value)
}
