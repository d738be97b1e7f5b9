package lzf

import (
	"encoding/binary"
	"math"
	"math/bits"
)

const tableSize = 1 << 16

// A Compressor picks the same matches as Redis, so that DUMP gives the same bytes. The zero Compressor is ready.
// Keep one for many inputs: it spares clearing a large table for each. No input affects the result for another.
type Compressor struct {
	// lastSeen maps the hash of three bytes to base plus their latest offset. Earlier inputs' slots are at most base.
	lastSeen *[tableSize]uint32
	base     int
}

// Compress appends the stream for src, which is under 4 GiB, to dst. It gives up, and returns dst as it was, unless
// the stream fits in limit bytes with a few to spare.
func (c *Compressor) Compress(dst, src []byte, limit int) (out []byte, ok bool) {
	if len(src) == 0 {
		return dst, false
	}
	if c.lastSeen == nil || c.base+len(src) > math.MaxUint32 {
		c.lastSeen, c.base = new([tableSize]uint32), 0
	}
	table, base := c.lastSeen, c.base
	c.base += len(src)

	out, limit = dst, len(dst)+limit
	pos, written := 0, 0
	for len(out) < limit {
		var from int
		if pos, from = nextMatch(table, base, src, pos); from == 0 {
			break
		}
		length := matchLength(src[from:], src[pos:])
		out = appendRepeat(appendLiterals(out, src[written:pos]), pos-from, length)
		pos += length
		written = pos
		if pos+minMatch <= len(src) {
			last := binary.BigEndian.Uint32(src[pos-2:])
			table[hash(last>>8)] = uint32(base + pos - 2)
			table[hash(last)] = uint32(base + pos - 1)
		}
	}
	pending := pos - written
	if len(out)+pending+pending/maxLiterals+1+maxItemSize > limit {
		return dst, false
	}
	return appendLiterals(out, src[written:]), true
}

// nextMatch finds the first three bytes from pos on that were seen before, and where. If there are none, from is 0.
func nextMatch(table *[tableSize]uint32, base int, src []byte, pos int) (at, from int) {
	if pos+minMatch > len(src) {
		return pos, 0
	}
	recent := uint32(binary.BigEndian.Uint16(src[pos:]))
	for _, next := range src[pos+2:] {
		recent = recent<<8 | uint32(next)
		slot := &table[hash(recent)]
		from = int(*slot) - base
		*slot = uint32(base + pos)
		if from > 0 && pos-from <= maxDistance && binary.BigEndian.Uint32(src[from:])>>8 == recent&0xFFFFFF {
			return pos, from
		}
		pos++
	}
	return pos, 0
}

// hash reads the low three bytes of its argument.
func hash(triple uint32) uint16 { return uint16(triple>>8 - triple*5) }

func matchLength(earlier, rest []byte) int {
	// Redis leaves the last two bytes out of a match, except that it reaches this length whenever it is near.
	const unchecked = 19
	longest := min(len(rest)-2, maxMatch)
	if len(rest) >= unchecked {
		longest = max(longest, unchecked)
	}
	length := minMatch
	for ; length+8 <= longest; length += 8 {
		if differ := binary.LittleEndian.Uint64(earlier[length:]) ^ binary.LittleEndian.Uint64(rest[length:]); differ != 0 {
			return length + bits.TrailingZeros64(differ)/8
		}
	}
	for length < longest && earlier[length] == rest[length] {
		length++
	}
	return length
}

func appendLiterals(out, literals []byte) []byte {
	if n, end := len(literals), len(out); n > 0 && n <= word && cap(literals) >= word && cap(out)-end > word {
		out = out[:end+1+word]
		out[end], *(*[word]byte)(out[end+1:]) = byte(n-1), [word]byte(literals[:word])
		return out[:end+1+n]
	}
	for len(literals) > 0 {
		n := min(len(literals), maxLiterals)
		out = append(append(out, byte(n-1)), literals[:n]...)
		literals = literals[n:]
	}
	return out
}

func appendRepeat(out []byte, distance, length int) []byte {
	distance, length = distance-1, length-2
	if length < longMatch {
		return append(out, byte(length<<5|distance>>8), byte(distance))
	}
	return append(out, byte(longMatch<<5|distance>>8), byte(length-longMatch), byte(distance))
}
