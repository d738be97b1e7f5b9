// Package ziplist is the packed sequence that Redis used before 7.0, byte for byte. No key is stored in one here: it
// reads old RDB files, and shows why the listpack replaced it.
//
//	| total bytes: 4 | offset of the last entry: 4 | count: 2 | entry | entry | … | 0xFF |
//	entry: | prevlen | encoding | text |
//
// The prevlen is the size of the entry before, in one byte or from 254 on in five. So an entry that grows can widen the
// prevlen of the next, which then has grown too: the cascading update. Redis 6.2 measures a whole cascade and moves the
// bytes once. This goes entry by entry, as earlier versions did, and ends with the same bytes.
package ziplist

import (
	"bytes"
	"encoding/binary"
	"errors"
	"iter"
	"math"
	"slices"

	"github.com/redglass/redglass/engine/jemalloc"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/trace"
)

const (
	// HeaderSize is the bytes before the first entry.
	HeaderSize = 10
	// Terminator is the last byte.
	Terminator = 0xFF

	tailOffset   = 4
	countOffset  = 8
	unknownCount = math.MaxUint16
)

var errCorrupt = errors.New("ziplist: an entry is malformed, or the header disagrees with the entries")

// A Ziplist is a sequence of strings and integers. Indexes count from 0 and must be in range.
type Ziplist struct {
	data  []byte
	count int
	hook  *trace.Hook
}

// New returns an empty Ziplist.
func New(hook *trace.Hook) *Ziplist {
	z := &Ziplist{data: append(make([]byte, HeaderSize), Terminator), hook: hook}
	z.writeHeader()
	return z
}

// Load returns a Ziplist that holds a copy of data, which may come from anywhere.
func Load(data []byte, hook *trace.Hook) (*Ziplist, error) {
	z := &Ziplist{data: bytes.Clone(data), hook: hook}
	if err := z.Check(); err != nil {
		return nil, err
	}
	for range z.All() {
		z.count++
	}
	return z, nil
}

// Check returns an error unless the bytes are a ziplist that can be walked in both directions.
func (z *Ziplist) Check() error {
	if len(z.data) <= HeaderSize || z.header(0) != len(z.data) || z.data[z.end()] != Terminator {
		return errCorrupt
	}
	count, last := 0, Entry{Pos: HeaderSize}
	for pos := HeaderSize; pos < z.end(); pos += last.Size() {
		e, ok := decode(z.data[:z.end()], pos)
		if !ok || e.Prevlen != last.Size() {
			return errCorrupt
		}
		count, last = count+1, e
	}
	stated := int(binary.LittleEndian.Uint16(z.data[countOffset:]))
	if z.Tail() != last.Pos || stated != unknownCount && stated != count {
		return errCorrupt
	}
	return nil
}

// Bytes returns the whole encoding, not a copy.
func (z *Ziplist) Bytes() []byte { return z.data }

// Len returns the number of entries.
func (z *Ziplist) Len() int { return z.count }

// Tail returns the position of the last entry, as the header has it.
func (z *Ziplist) Tail() int { return z.header(tailOffset) }

// Footprint returns the bytes that Redis would allocate.
func (z *Ziplist) Footprint() int { return jemalloc.Size(len(z.data)) }

// Entry takes apart the entry at pos.
func (z *Ziplist) Entry(pos int) Entry {
	e, _ := decode(z.data, pos)
	return e
}

// All yields the entries from the first. It does not rely on prevlens, so it also works in the middle of a cascade.
func (z *Ziplist) All() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for pos := HeaderSize; pos < z.end(); {
			e := z.Entry(pos)
			if !yield(e) {
				return
			}
			pos += e.Size()
		}
	}
}

// Listpack returns a listpack of the same elements, as Redis 7 makes when it loads an old file.
func (z *Ziplist) Listpack(hook *trace.Hook) listpack.Listpack {
	values := make([]listpack.Value, 0, z.count)
	for e := range z.All() {
		if !e.Value.IsInt() {
			e.Value = listpack.ValueOf(e.Value.Text)
		}
		values = append(values, e.Value)
	}
	return listpack.Of(hook, values...)
}

// Insert adds v before the entry at index, or at the end if index is Len.
func (z *Ziplist) Insert(index int, v listpack.Value) {
	pos, prevlen := z.seek(index)
	entry := appendValue(appendPrevlen(nil, prevlen, prevlenWidth(prevlen)), v)
	z.count++
	shifted := z.splice(pos, 0, entry)
	if z.hook.On() {
		z.hook.Emit(Inserted{Span{z, pos, len(entry)}, shifted})
	}
	// Narrowing the next prevlen is skipped where the insert would then shrink the whole ziplist.
	z.cascade(pos+len(entry), len(entry), len(entry) >= wideWidth-1)
}

// Delete removes the entry at index.
func (z *Ziplist) Delete(index int) {
	pos, prevlen := z.seek(index)
	span := Span{z, pos, z.Entry(pos).Size()}
	if z.hook.On() {
		z.hook.Emit(Deleting{span})
	}
	z.count--
	shifted := z.splice(pos, span.Size, nil)
	if z.hook.On() {
		z.hook.Emit(Deleted{span, shifted})
	}
	z.cascade(pos, prevlen, true)
}

// cascade tells the entry at pos the size of the one before, and goes on for as long as that changes an entry's size.
// Only the first prevlen may narrow, which keeps a ziplist from flapping.
func (z *Ziplist) cascade(pos, prevlen int, mayNarrow bool) {
	for depth := 0; pos < z.end(); depth, mayNarrow = depth+1, false {
		old, width := z.Entry(pos), prevlenWidth(prevlen)
		if !mayNarrow {
			width = max(width, old.PrevlenWidth)
		}
		shifted := z.splice(pos, old.PrevlenWidth, appendPrevlen(nil, prevlen, width))
		if z.hook.On() {
			z.hook.Emit(PrevlenUpdated{z, pos, old.Prevlen, old.PrevlenWidth, shifted, depth})
		}
		if width == old.PrevlenWidth {
			return
		}
		prevlen = z.Entry(pos).Size()
		pos += prevlen
	}
}

// seek returns the position of index and the size of the entry before it.
func (z *Ziplist) seek(index int) (pos, prevlen int) {
	for pos = HeaderSize; index > 0; index-- {
		prevlen = z.Entry(pos).Size()
		pos += prevlen
	}
	return pos, prevlen
}

// splice replaces size bytes at pos, and returns how many bytes of entries had to move.
func (z *Ziplist) splice(pos, size int, with []byte) (shifted int) {
	if len(with) != size {
		shifted = z.end() - pos - size
	}
	z.data = slices.Replace(z.data, pos, pos+size, with...)
	z.writeHeader()
	return shifted
}

func (z *Ziplist) writeHeader() {
	tail, _ := z.seek(z.count - 1)
	binary.LittleEndian.PutUint32(z.data, uint32(len(z.data)))
	binary.LittleEndian.PutUint32(z.data[tailOffset:], uint32(tail))
	binary.LittleEndian.PutUint16(z.data[countOffset:], uint16(min(z.count, unknownCount)))
}

func (z *Ziplist) header(offset int) int { return int(binary.LittleEndian.Uint32(z.data[offset:])) }

func (z *Ziplist) end() int { return len(z.data) - 1 }
