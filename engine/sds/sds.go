// Package sds is Redis's simple dynamic string: one allocation that holds a header, the bytes and a closing NUL.
//
//	| len | alloc | flags | bytes … | NUL | spare … |
//	                      ^ a String points here
//
// The flags byte names the width of len and alloc. Under 32 bytes they are left out and the length sits in the flags
// byte itself. A String is one word wide, which is what keeps table entries small, and is why this package uses unsafe.
package sds

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/redglass/redglass/engine/jemalloc"
	"github.com/redglass/redglass/engine/trace"
)

// MaxPrealloc is the size from which a growing string gains this much spare room instead of doubling.
const MaxPrealloc = 1 << 20

// MaxLen is the longest string, which leaves the widest header room for preallocation.
const MaxLen = 3 << 30

// A String is a byte string. The zero String is absent, not empty, and only IsZero may be asked of it.
type String struct {
	data unsafe.Pointer
}

// New returns a copy of b with no spare room beyond the allocator's rounding.
func New(b []byte) String {
	s := Zeroed(len(b))
	copy(s.Bytes(), b)
	return s
}

// Embedded returns a copy of b, of at most 255 bytes, in the form that an embstr object carries.
func Embedded(b []byte) String {
	s := allocate(Header8, len(b), len(b))
	copy(s.Bytes(), b)
	return s
}

// Zeroed returns a string of n zero bytes.
func Zeroed(n int) String {
	header := headerFor(n)
	if n == 0 {
		header = Header8 // an empty string is usually made to be appended to
	}
	return allocate(header, n, usable(header, n))
}

// FromPointer undoes [String.Pointer].
func FromPointer(p unsafe.Pointer) String { return String{p} }

// Pointer returns the one word that s consists of.
func (s String) Pointer() unsafe.Pointer { return s.data }

// IsZero reports whether s is absent.
func (s String) IsZero() bool { return s.data == nil }

// Len returns the number of bytes in s.
func (s String) Len() int {
	switch flags := *s.before(1); Header(flags & headerMask) {
	case Header5:
		return int(flags >> headerBits)
	case Header8: // the other common case, spared a call
		return int(*s.before(1 + lenField))
	}
	return s.field(lenField)
}

// Bytes returns the content of s, not a copy.
func (s String) Bytes() []byte {
	n := s.Len()
	return (*[MaxLen]byte)(s.data)[:n:n] // in wasm, unsafe.Slice costs a call
}

// String returns a copy of the content.
func (s String) String() string { return string(s.Bytes()) }

// Equal reports whether s holds exactly b.
func (s String) Equal(b []byte) bool { return string(s.Bytes()) == string(b) }

// Cap returns how long s can grow without moving.
func (s String) Cap() int {
	if s.Header() == Header5 {
		return s.Len()
	}
	return s.field(allocField)
}

// Footprint returns the bytes that Redis would allocate for s.
func (s String) Footprint() int { return jemalloc.Size(s.Header().Size() + s.Cap() + 1) }

// Overwrite makes s equal to New(b) without allocating, if s has just that length and room.
func (s String) Overwrite(b []byte) bool {
	fits := s.Len() == len(b) && s.Header() == headerFor(len(b)) && s.Cap() == usable(s.Header(), len(b))
	if fits {
		copy(s.Bytes(), b)
	}
	return fits
}

// Append adds b to the end. As with the built-in append, only the result may be used afterwards.
func (s String) Append(b []byte, hook *trace.Hook) String {
	return s.WriteAt(s.Len(), b, hook)
}

// WriteAt overwrites s from offset, padding it with zero bytes if it is shorter.
func (s String) WriteAt(offset int, b []byte, hook *trace.Hook) String {
	oldLen := s.Len()
	s = s.Extend(offset+len(b), hook)
	copy(s.Bytes()[offset:], b)
	if hook.On() {
		hook.Emit(Written{String: s, Offset: offset, Count: len(b), OldLen: oldLen})
	}
	return s
}

// Extend pads s with zero bytes until it is at least n long.
func (s String) Extend(n int, hook *trace.Hook) String {
	if n <= s.Len() {
		return s
	}
	if n > s.Cap() {
		s = s.regrow(n, hook)
	}
	s.setField(lenField, n) // spare room is always zero
	return s
}

// Truncate shortens s to n bytes and keeps its allocation.
func (s String) Truncate(n int) String {
	if s.Header() == Header5 {
		return New(s.Bytes()[:n])
	}
	clear(s.Bytes()[n:])
	s.setField(lenField, n)
	return s
}

// Resize returns a copy of s that can grow to exactly capacity, which is at least its length.
func (s String) Resize(capacity int) String {
	resized := allocate(max(headerFor(capacity), Header8), s.Len(), capacity)
	copy(resized.Bytes(), s.Bytes())
	return resized
}

func (s String) regrow(needed int, hook *trace.Hook) String {
	wanted := needed + min(needed, MaxPrealloc)
	header := max(headerFor(wanted), Header8)
	grown := allocate(header, s.Len(), usable(header, wanted))
	copy(grown.Bytes(), s.Bytes())
	if hook.On() {
		hook.Emit(Regrown{String: grown, Needed: needed, OldCap: s.Cap(), OldHeader: s.Header()})
	}
	return grown
}

// A Header is one of the layouts that can precede the bytes.
type Header byte

// The headers, named by the bits that they have for the length.
const (
	Header5 Header = iota
	Header8
	Header16
	Header32
)

const (
	headerBits = 3
	headerMask = 1<<headerBits - 1

	// The fields, counted back from the flags byte.
	allocField = 1
	lenField   = 2
)

// Header returns the layout that s uses.
func (s String) Header() Header { return Header(*s.before(1) & headerMask) }

// HeaderBytes returns the bytes that precede the content.
func (s String) HeaderBytes() []byte {
	size := s.Header().Size()
	return unsafe.Slice(s.before(size), size)
}

// FieldWidth returns the bytes that each of len and alloc takes.
func (h Header) FieldWidth() int { return 1 << h >> 1 }

// Size returns the bytes that the header takes.
func (h Header) Size() int { return 2*h.FieldWidth() + 1 }

func headerFor(n int) Header {
	switch {
	case n < 1<<5:
		return Header5
	case n <= math.MaxUint8:
		return Header8
	case n <= math.MaxUint16:
		return Header16
	}
	return Header32
}

// usable returns the capacity that a request for n bytes ends up with after the allocator's rounding.
func usable(h Header, n int) int {
	if h == Header5 {
		return n
	}
	return min(jemalloc.Size(h.Size()+n+1)-h.Size()-1, 1<<(8*h.FieldWidth())-1)
}

func allocate(h Header, length, capacity int) String {
	block := make([]byte, h.Size()+capacity+1)
	s := String{unsafe.Pointer(&block[h.Size()])}
	if h == Header5 {
		*s.before(1) = byte(length << headerBits)
		return s
	}
	*s.before(1) = byte(h)
	s.setField(lenField, length)
	s.setField(allocField, capacity)
	return s
}

func (s String) before(n int) *byte { return (*byte)(unsafe.Add(s.data, -n)) }

func (s String) field(which int) int {
	switch s.Header() {
	case Header8:
		return int(*s.before(1 + which))
	case Header16:
		return int(binary.LittleEndian.Uint16(unsafe.Slice(s.before(1+2*which), 2)))
	default:
		return int(binary.LittleEndian.Uint32(unsafe.Slice(s.before(1+4*which), 4)))
	}
}

func (s String) setField(which, value int) {
	switch s.Header() {
	case Header8:
		*s.before(1 + which) = byte(value)
	case Header16:
		binary.LittleEndian.PutUint16(unsafe.Slice(s.before(1+2*which), 2), uint16(value))
	default:
		binary.LittleEndian.PutUint32(unsafe.Slice(s.before(1+4*which), 4), uint32(value))
	}
}
