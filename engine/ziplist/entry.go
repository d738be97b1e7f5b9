package ziplist

import (
	"encoding/binary"

	"github.com/redglass/redglass/engine/listpack"
)

// WidePrevlen is the smallest size that a one-byte prevlen cannot hold, and the byte that opens a five-byte one.
const WidePrevlen = 254

const wideWidth = 5

// The first byte of an encoding.
const (
	string14  = 0x40
	string32  = 0x80
	firstInt  = 0xC0
	immediate = 0xF1 // plus a value up to maxImmediate

	maxImmediate = 12
)

// intForms are the encodings whose integer follows in little-endian bytes, from the shortest.
var intForms = [...]struct {
	tag   byte
	width int
}{{0xFE, 1}, {0xC0, 2}, {0xF0, 3}, {0xD0, 4}, {0xE0, 8}}

// An Entry is one entry taken apart. Its bytes are the prevlen, then Head, then Value.Text.
type Entry struct {
	Pos int
	// Prevlen is the size of the entry before, which takes PrevlenWidth bytes to record: 1 or 5.
	Prevlen, PrevlenWidth int
	// Head is the encoding, with the integer or the length of the string.
	Head  []byte
	Value listpack.Value
}

// Size returns the bytes that the entry takes.
func (e Entry) Size() int { return e.PrevlenWidth + len(e.Head) + len(e.Value.Text) }

// decode takes apart the entry at pos, unless it is malformed or runs past the end of data.
func decode(data []byte, pos int) (e Entry, ok bool) {
	b := data[pos:]
	e = Entry{Pos: pos, Prevlen: int(b[0]), PrevlenWidth: prevlenWidth(int(b[0]))}
	if b[0] == Terminator || len(b) <= e.PrevlenWidth {
		return e, false
	}
	if e.PrevlenWidth == wideWidth {
		e.Prevlen = int(binary.LittleEndian.Uint32(b[1:]))
	}
	if b = b[e.PrevlenWidth:]; b[0] >= firstInt {
		e.Head, e.Value, ok = decodeInt(b)
	} else {
		e.Head, e.Value, ok = decodeString(b)
	}
	return e, ok
}

func decodeInt(b []byte) (head []byte, v listpack.Value, ok bool) {
	if b[0]-immediate <= maxImmediate {
		return b[:1], listpack.Int(int64(b[0] - immediate)), true
	}
	for _, form := range intForms {
		if form.tag == b[0] && form.width < len(b) {
			var word [8]byte
			copy(word[:], b[1:1+form.width])
			return b[:1+form.width], listpack.Int(signExtend(int64(binary.LittleEndian.Uint64(word[:])), form.width)), true
		}
	}
	return nil, v, false
}

func decodeString(b []byte) (head []byte, v listpack.Value, ok bool) {
	size, length := 1, int(b[0])
	switch {
	case b[0] < string14:
	case b[0] < string32 && len(b) >= 2:
		size, length = 2, int(binary.BigEndian.Uint16(b)&0x3FFF)
	case b[0] >= string32 && len(b) >= 5:
		size, length = 5, int(binary.BigEndian.Uint32(b[1:]))
	default:
		return nil, v, false
	}
	if size+length > len(b) {
		return nil, v, false
	}
	return b[:size], listpack.Value{Text: b[size : size+length]}, true
}

func signExtend(n int64, width int) int64 { return n << (64 - 8*width) >> (64 - 8*width) }

func prevlenWidth(prevlen int) int {
	if prevlen < WidePrevlen {
		return 1
	}
	return wideWidth
}

func appendPrevlen(dst []byte, prevlen, width int) []byte {
	if width == 1 {
		return append(dst, byte(prevlen))
	}
	return binary.LittleEndian.AppendUint32(append(dst, WidePrevlen), uint32(prevlen))
}

func appendValue(dst []byte, v listpack.Value) []byte {
	switch n := len(v.Text); {
	case v.IsInt():
		return appendInt(dst, v.Int)
	case n < 1<<6:
		dst = append(dst, byte(n))
	case n < 1<<14:
		dst = append(dst, string14|byte(n>>8), byte(n))
	default:
		dst = binary.BigEndian.AppendUint32(append(dst, string32), uint32(n))
	}
	return append(dst, v.Text...)
}

func appendInt(dst []byte, n int64) []byte {
	if uint64(n) <= maxImmediate {
		return append(dst, immediate+byte(n))
	}
	i := 0
	for signExtend(n, intForms[i].width) != n {
		i++
	}
	return binary.LittleEndian.AppendUint64(append(dst, intForms[i].tag), uint64(n))[:len(dst)+1+intForms[i].width]
}
