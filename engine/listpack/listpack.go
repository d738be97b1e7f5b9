// Package listpack is Redis's packed sequence of strings and integers, byte for byte.
//
//	| total bytes: 4 | count: 2 | entry | entry | … | 0xFF |
//	entry: | encoding | text | backlen |
//
// The backlen is the size of the rest of its own entry, and is what lets a reader walk backwards. No entry says
// anything about another, so a change shifts the entries after it but never rewrites them, as it can in a ziplist.
//
// A position is the byte offset of an entry. A change leaves the positions up to and including its own valid.
package listpack

import (
	"encoding/binary"
	"iter"
	"math"

	"github.com/redglass/redglass/engine/jemalloc"
	"github.com/redglass/redglass/engine/trace"
)

const (
	// HeaderSize is the bytes before the first entry.
	HeaderSize = 6
	// EmptySize is the bytes of a listpack without entries.
	EmptySize = HeaderSize + 1
	// Terminator is the last byte.
	Terminator = 0xFF
	// UnknownCount in the header means that there are too many entries for it, so they have to be walked.
	UnknownCount = math.MaxUint16
	// SafeSize is the most that a listpack is allowed to grow to, whatever the settings.
	SafeSize = 1 << 30
	// None is the position past either end.
	None = -1

	countOffset = 4
)

// A Listpack is meant to be embedded. The zero Listpack is absent, not empty, and only IsZero may be asked of it.
type Listpack struct {
	start *byte
	hook  *trace.Hook
}

// New returns an empty Listpack.
func New(hook *trace.Hook) Listpack { return WithRoom(EmptySize, hook) }

// WithRoom returns an empty Listpack that can grow to size bytes without moving, unless that is tiny.
func WithRoom(size int, hook *trace.Hook) Listpack {
	lp := Listpack{hook: hook}
	lp.allocate(max(size, EmptySize))
	lp.resize(EmptySize)[HeaderSize] = Terminator
	return lp
}

// Of returns a Listpack that starts out with values, which is no step.
func Of(hook *trace.Hook, values ...Value) Listpack {
	lp := WithRoom(EmptySize+sizeOf(values), nil)
	lp.Append(values...)
	lp.hook = hook
	return lp
}

// Trusted returns a Listpack that holds a copy of data, which came from Bytes. For other bytes there is [Load].
func Trusted(data []byte, hook *trace.Hook) Listpack {
	lp := Listpack{hook: hook}
	copy(lp.allocate(len(data)), data)
	return lp
}

// Clone returns a copy that shares no bytes with lp.
func (lp *Listpack) Clone() Listpack { return Trusted(lp.Bytes(), lp.hook) }

// IsZero reports whether lp is absent.
func (lp *Listpack) IsZero() bool { return lp.start == nil }

// Footprint returns the bytes that Redis would allocate.
func (lp *Listpack) Footprint() int { return jemalloc.Size(lp.Size()) }

// CanGrow reports whether n more bytes keep lp within SafeSize.
func (lp *Listpack) CanGrow(n int) bool { return lp.Size()+n <= SafeSize }

// Len returns the number of entries.
func (lp *Listpack) Len() int {
	if count := lp.headerCount(); count != UnknownCount {
		return count
	}
	return lp.countFrom(HeaderSize)
}

// First returns the position of the first entry, or None.
func (lp *Listpack) First() int { return lp.entryOrNone(HeaderSize) }

// Last returns the position of the last entry, or None.
func (lp *Listpack) Last() int { return lp.Prev(lp.end()) }

// Next returns the position after pos, or None.
func (lp *Listpack) Next(pos int) int { return lp.entryOrNone(pos + sizeAt(lp.Bytes(), pos)) }

// Prev returns the position before pos, or None.
func (lp *Listpack) Prev(pos int) int {
	if pos == HeaderSize {
		return None
	}
	return pos - sizeBefore(lp.Bytes(), pos)
}

// Get returns the element at pos.
func (lp *Listpack) Get(pos int) Value {
	v, _ := decode(lp.Bytes()[pos:])
	return v
}

// Read returns the element at pos and the position after it, or None.
func (lp *Listpack) Read(pos int) (v Value, next int) {
	v, size := decode(lp.Bytes()[pos:])
	return v, lp.entryOrNone(pos + size)
}

// All yields each position and its element, from the first.
func (lp *Listpack) All() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		for data, pos := lp.Bytes(), HeaderSize; data[pos] != Terminator; {
			v, size := decode(data[pos:])
			if !yield(pos, v) {
				return
			}
			pos += size
		}
	}
}

// Seek returns the position of the entry at index, or None, walking from the nearer end. Index -1 is the last entry.
func (lp *Listpack) Seek(index int) int { return lp.seek(index, lp.hook.On()) }

// Locate is Seek without steps.
func (lp *Listpack) Locate(index int) int { return lp.seek(index, false) }

func (lp *Listpack) seek(index int, traced bool) int {
	count := lp.Len()
	if index < 0 {
		index += count
	}
	if index < 0 || index >= count {
		return None
	}
	data, pos, hops, forward := lp.Bytes(), HeaderSize, index, index <= count/2
	if !forward {
		pos, hops = lp.Last(), count-1-index
	}
	for ; ; hops-- {
		if traced {
			lp.emitScanned(pos)
		}
		switch {
		case hops == 0:
			return pos
		case forward:
			pos += sizeAt(data, pos)
		default:
			pos -= sizeBefore(data, pos)
		}
	}
}

// Find returns the position of the first entry from pos on that reads as key, or None.
// After each comparison it passes over skip entries, such as the value that follows a field.
func (lp *Listpack) Find(pos int, key []byte, skip int) int {
	if pos != None && !lp.hook.On() {
		return lp.findQuietly(pos, key, skip)
	}
	for pos != None && !lp.Matches(pos, key) {
		pos = lp.Next(pos)
		for i := 0; i < skip && pos != None; i++ {
			lp.Visit(pos)
			pos = lp.Next(pos)
		}
	}
	if pos == None && lp.hook.On() {
		lp.hook.Emit(Missed{lp, key})
	}
	return pos
}

// Peek is Find for a search that is not worth showing: it emits no step.
func (lp *Listpack) Peek(pos int, key []byte, skip int) int {
	if pos == None {
		return None
	}
	return lp.findQuietly(pos, key, skip)
}

func (lp *Listpack) findQuietly(pos int, key []byte, skip int) int {
	data, wanted := lp.Bytes(), ValueOf(key)
	for skipping := 0; data[pos] != Terminator; skipping-- {
		first := data[pos]
		size := int(shortSizes[first])
		switch {
		case size == 0:
			var v Value
			if v, size = decode(data[pos:]); skipping == 0 && string(v.Text) == string(key) {
				return pos
			}
		case skipping > 0:
		case Encoding(first&^0x3F) == String6:
			// Keys tend to differ at the end, so that byte is checked before the rest.
			if n := size - 2; n == len(key) && (n == 0 || data[pos+n] == key[n-1] && string(data[pos+1:pos+1+n]) == string(key)) {
				return pos
			}
		case wanted.IsInt():
			if v, _ := decode(data[pos:]); v.Int == wanted.Int {
				return pos
			}
		}
		if pos += size; skipping == 0 {
			skipping = skip + 1
		}
	}
	return None
}

// Matches reports whether the entry at pos reads as key, as a step.
func (lp *Listpack) Matches(pos int, key []byte) bool {
	match := lp.Get(pos).Equal(key)
	if lp.hook.On() {
		lp.hook.Emit(Compared{Place{lp, pos}, key, match})
	}
	return match
}

// Visit tells an observer that a walk has reached pos. Next, Prev, Get, Read and All emit nothing by themselves.
func (lp *Listpack) Visit(pos int) {
	if lp.hook.On() {
		lp.emitScanned(pos)
	}
}

//go:noinline
func (lp *Listpack) emitScanned(pos int) { lp.hook.Emit(Scanned{Place{lp, pos}}) }

func (lp *Listpack) end() int { return lp.Size() - 1 }

func (lp *Listpack) entryOrNone(pos int) int {
	if pos == lp.end() {
		return None
	}
	return pos
}

func (lp *Listpack) headerCount() int {
	return int(binary.LittleEndian.Uint16(lp.Bytes()[countOffset:]))
}

func (lp *Listpack) countFrom(pos int) (count int) {
	for data := lp.Bytes(); data[pos] != Terminator; pos += sizeAt(data, pos) {
		count++
	}
	return count
}

func (lp *Listpack) setCount(count int) {
	binary.LittleEndian.PutUint16(lp.Bytes()[countOffset:], uint16(min(count, UnknownCount)))
}
