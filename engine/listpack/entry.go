package listpack

import (
	"encoding/binary"
	"math"
)

// An Encoding is the form of an entry. Its value is the bit pattern that opens the entry's first byte.
type Encoding byte

// The encodings, named by the bits that they have for the integer or for the string's length.
const (
	Uint7    Encoding = 0b0000_0000
	String6  Encoding = 0b1000_0000
	Int13    Encoding = 0b1100_0000
	String12 Encoding = 0b1110_0000
	String32 Encoding = 0xF0
	Int16    Encoding = 0xF1
	Int24    Encoding = 0xF2
	Int32    Encoding = 0xF3
	Int64    Encoding = 0xF4
)

func encodingOf(first byte) Encoding {
	for _, e := range [...]Encoding{String32, String12, Int13, String6} {
		if Encoding(first) >= e {
			return Encoding(first) &^ (0xFF >> e.TagBits())
		}
	}
	return Uint7
}

// TagBits returns how many leading bits of the first byte name the encoding. The others carry a number.
func (e Encoding) TagBits() int {
	switch e {
	case Uint7:
		return 1
	case String6:
		return 2
	case Int13:
		return 3
	case String12:
		return 4
	default:
		return 8
	}
}

// IsString reports whether e holds a string.
func (e Encoding) IsString() bool { return e == String6 || e == String12 || e == String32 }

// headSize returns the bytes of an entry up to its text: the tag, and the integer or the string's length.
func (e Encoding) headSize() int {
	switch e {
	case Uint7, String6:
		return 1
	case Int13, String12:
		return 2
	case Int16:
		return 3
	case Int24:
		return 4
	case Int32, String32:
		return 5
	default:
		return 9
	}
}

// encoding returns the shortest encoding that holds v.
func (v Value) encoding() Encoding {
	if !v.IsInt() {
		switch {
		case len(v.Text) < 1<<6:
			return String6
		case len(v.Text) < 1<<12:
			return String12
		}
		return String32
	}
	switch magnitude := v.Int ^ v.Int>>63; {
	case uint64(v.Int) < 1<<7:
		return Uint7
	case magnitude < 1<<12:
		return Int13
	case magnitude <= math.MaxInt16:
		return Int16
	case magnitude < 1<<23:
		return Int24
	case magnitude <= math.MaxInt32:
		return Int32
	}
	return Int64
}

// encode writes v's entry at the start of dst and returns its size.
func encode(dst []byte, v Value) int {
	e, n := v.encoding(), v.Int
	if !v.IsInt() {
		n = int64(len(v.Text))
	}
	size := e.headSize()
	switch e {
	case Uint7, String6:
		dst[0] = byte(e) | byte(n)
	case Int13, String12:
		dst[0], dst[1] = byte(e)|byte(n>>8)&0x1F, byte(n)
	default:
		dst[0] = byte(e)
		for i := 1; i < size; i, n = i+1, n>>8 {
			dst[i] = byte(n)
		}
	}
	size += copy(dst[size:], v.Text)
	return size + encodeBacklen(dst[size:], size)
}

// decode returns the element of the entry at the start of b, and the entry's size.
func decode(b []byte) (v Value, size int) {
	first := b[0]
	switch e := Encoding(first); {
	case e < String6:
		return Int(int64(first)), 2
	case e < Int13:
		end := 1 + int(first&0x3F)
		return Value{Text: b[1:end:end]}, end + 1
	case e < String12:
		return Int(int64(int16(binary.BigEndian.Uint16(b)<<3) >> 3)), 3
	case e < String32:
		end := 2 + int(binary.BigEndian.Uint16(b)&0xFFF)
		return Value{Text: b[2:end:end]}, end + backlenSize(end)
	case e == String32:
		end := 5 + int(binary.LittleEndian.Uint32(b[1:]))
		return Value{Text: b[5:end:end]}, end + backlenSize(end)
	case e == Int16:
		return Int(int64(int16(binary.LittleEndian.Uint16(b[1:])))), 4
	case e == Int24:
		return Int(int64(int32(binary.LittleEndian.Uint32(b)) >> 8)), 5
	case e == Int32:
		return Int(int64(int32(binary.LittleEndian.Uint32(b[1:])))), 6
	}
	return Int(int64(binary.LittleEndian.Uint64(b[1:]))), 10
}

// shortSizes gives an entry's size from its first byte, or 0 where that byte is not enough. Walking is mostly this.
var shortSizes = func() (sizes [256]uint8) {
	for first := range int(Int64) + 1 {
		switch e := encodingOf(byte(first)); {
		case e == String6:
			sizes[first] = uint8(first&0x3F + 2)
		case !e.IsString():
			sizes[first] = uint8(e.headSize() + 1)
		}
	}
	return sizes
}()

// sizeAt returns the size of the entry at pos.
func sizeAt(data []byte, pos int) int {
	size := int(shortSizes[data[pos]])
	if size == 0 {
		_, size = decode(data[pos:])
	}
	return size
}

// backlenSize returns the bytes that it takes to record size. Redis widens one value early from two bytes on, and the
// format follows it.
func backlenSize(size int) int {
	switch {
	case size < 1<<7:
		return 1
	case size < 1<<14-1:
		return 2
	case size < 1<<21-1:
		return 3
	case size < 1<<28-1:
		return 4
	}
	return maxBacklenSize
}

const (
	maxBacklenSize = 5
	moreToTheLeft  = 0x80
)

// encodeBacklen writes size seven bits a byte, to be read from right to left.
func encodeBacklen(dst []byte, size int) int {
	width := backlenSize(size)
	for i := width - 1; i > 0; i, size = i-1, size>>7 {
		dst[i] = byte(size) | moreToTheLeft
	}
	dst[0] = byte(size)
	return width
}

// sizeBefore returns the size of the entry that ends at pos.
func sizeBefore(data []byte, pos int) int {
	size := 0
	for width := 1; ; width++ {
		b := data[pos-width]
		size |= int(b&^moreToTheLeft) << (7 * (width - 1))
		if b < moreToTheLeft {
			return size + width
		}
	}
}
