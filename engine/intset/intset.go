// Package intset is Redis's sorted array of integers, byte for byte.
//
//	| width: 4 | count: 4 | slot | slot | … |
//
// Every slot has the same width, 2, 4 or 8 bytes, and the values in them strictly increase. A value that does not fit
// widens all the slots, and they never narrow again.
//
// Like an sds string, a Set is one word wide: the header says how long the block is.
package intset

import (
	"encoding/binary"
	"errors"
	"unsafe"

	"github.com/redglass/redglass/engine/jemalloc"
	"github.com/redglass/redglass/engine/trace"
)

const (
	// HeaderSize is the bytes before the first slot.
	HeaderSize = 8
	// MaxLen is the most values that a Set may hold, whatever the settings.
	MaxLen = 1 << 27

	countOffset = 4
)

// A Set is meant to be embedded. The zero Set is absent, not empty, and only IsZero may be asked of it.
type Set struct {
	header *[HeaderSize]byte // the start of a block that fills its jemalloc size class
}

// New returns an empty Set.
func New() Set { return holding([]byte{0: 2, HeaderSize - 1: 0}, HeaderSize) }

// Load returns a Set that holds a copy of data, which may come from anywhere.
func Load(data []byte) (Set, error) {
	if len(data) < HeaderSize {
		return Set{}, errors.New("intset: the header is cut short")
	}
	width, count := binary.LittleEndian.Uint32(data), binary.LittleEndian.Uint32(data[countOffset:])
	if width != 2 && width != 4 && width != 8 {
		return Set{}, errors.New("intset: the slots are not 2, 4 or 8 bytes wide")
	}
	if uint64(width)*uint64(count) != uint64(len(data)-HeaderSize) {
		return Set{}, errors.New("intset: the size does not match the count")
	}
	s := holding(data, len(data))
	if err := s.Check(); err != nil {
		return Set{}, err
	}
	return s, nil
}

// holding returns a Set that starts with a copy of data and has room for size bytes.
func holding(data []byte, size int) Set {
	block := make([]byte, jemalloc.Size(size))
	copy(block, data)
	return Set{(*[HeaderSize]byte)(block)}
}

// Clone returns a copy that shares no bytes with s.
func (s *Set) Clone() Set { return holding(s.Bytes(), s.size()) }

// IsZero reports whether s is absent.
func (s *Set) IsZero() bool { return s.header == nil }

// Width returns the bytes in each slot.
func (s *Set) Width() int { return int(s.header[0]) }

// Len returns the number of values.
func (s *Set) Len() int { return int(binary.LittleEndian.Uint32(s.header[countOffset:])) }

// Bytes returns the whole encoding, not a copy.
func (s *Set) Bytes() []byte { return unsafe.Slice(&s.header[0], s.size()) }

// Footprint returns the bytes that Redis would allocate.
func (s *Set) Footprint() int { return jemalloc.Size(s.size()) }

// At returns the value in a slot.
func (s *Set) At(index int) int64 { return read(s.slots(), s.Width(), index) }

// Check returns an error unless the values strictly increase.
func (s *Set) Check() error {
	slots, width, previous := s.slots(), s.Width(), int64(0)
	for i := range s.Len() {
		value := read(slots, width, i)
		if value <= previous && i > 0 {
			return errors.New("intset: the values are repeated or out of order")
		}
		previous = value
	}
	return nil
}

// WidthFor returns the narrowest slot that holds value.
func WidthFor(value int64) int {
	switch value {
	case int64(int16(value)):
		return 2
	case int64(int32(value)):
		return 4
	}
	return 8
}

// Search returns the slot that holds value or, if there is none, the slot where it belongs.
func (s *Set) Search(value int64, hook *trace.Hook) (index int, found bool) {
	slots, width, low, high, traced := s.slots(), s.Width(), 0, s.Len()-1, hook.On()
	if high >= 0 && (value < read(slots, width, 0) || value > read(slots, width, high)) {
		if value > read(slots, width, high) {
			index = high + 1
		}
		if traced {
			hook.Emit(Outside{Place{s, index, value}})
		}
		return index, false
	}
	for low <= high {
		middle := int(uint(low+high) / 2)
		if traced {
			hook.Emit(Probed{Place{s, middle, value}, low, high})
		}
		switch probed := read(slots, width, middle); {
		case probed < value:
			low = middle + 1
		case probed > value:
			high = middle - 1
		default:
			return middle, true
		}
	}
	if traced {
		hook.Emit(Missed{Place{s, low, value}})
	}
	return low, false
}

// Add inserts value and reports whether it was new.
func (s *Set) Add(value int64, hook *trace.Hook) bool {
	index, found := s.Search(value, hook)
	if found {
		return false
	}
	if width := s.Width(); WidthFor(value) > width {
		s.upgrade(index, value, hook)
	} else {
		s.resize(width, s.Len()+1)
		copy(s.slots()[(index+1)*width:], s.slots()[index*width:])
	}
	write(s.slots(), s.Width(), index, value)
	if hook.On() {
		hook.Emit(Inserted{Place{s, index, value}})
	}
	return true
}

// upgrade widens the slots for value, and leaves a gap at index. A value too wide for the others is beyond them all,
// so the gap is at one end. Going from the last slot to the first overwrites nothing that has yet to move.
func (s *Set) upgrade(index int, value int64, hook *trace.Hook) {
	from, to, count := s.Width(), WidthFor(value), s.Len()
	if hook.On() {
		hook.Emit(Upgrading{Place{s, index, value}, from, to})
	}
	s.resize(to, count+1)
	slots := s.slots()
	for old := count - 1; old >= 0; old-- {
		moved, slot := read(slots, from, old), old
		if index == 0 {
			slot++
		}
		write(slots, to, slot, moved)
		if hook.On() {
			hook.Emit(Widened{Place{s, slot, moved}, old, from})
		}
	}
}

// Remove deletes value and reports whether it was there.
func (s *Set) Remove(value int64, hook *trace.Hook) bool {
	index, found := s.Search(value, hook)
	if !found {
		return false
	}
	if hook.On() {
		hook.Emit(Removing{Place{s, index, value}})
	}
	width := s.Width()
	copy(s.slots()[index*width:], s.slots()[(index+1)*width:])
	s.resize(width, s.Len()-1)
	if hook.On() {
		hook.Emit(Removed{Place{s, index, value}})
	}
	return true
}

func (s *Set) size() int { return HeaderSize + s.Len()*s.Width() }

func (s *Set) slots() []byte { return s.Bytes()[HeaderSize:] }

func (s *Set) resize(width, count int) {
	if size := HeaderSize + width*count; jemalloc.Size(size) != s.Footprint() {
		*s = holding(s.Bytes(), size)
	}
	s.header[0] = byte(width)
	binary.LittleEndian.PutUint32(s.header[countOffset:], uint32(count))
}

func read(slots []byte, width, index int) int64 {
	switch width {
	case 2:
		return int64(int16(binary.LittleEndian.Uint16(slots[2*index:])))
	case 4:
		return int64(int32(binary.LittleEndian.Uint32(slots[4*index:])))
	}
	return int64(binary.LittleEndian.Uint64(slots[8*index:]))
}

func write(slots []byte, width, index int, value int64) {
	var widest [8]byte
	binary.LittleEndian.PutUint64(widest[:], uint64(value))
	copy(slots[index*width:], widest[:width])
}
