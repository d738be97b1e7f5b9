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
	for pos+minMatch <= len(src) && len(out) < limit {
		slot := &table[hash(src[pos:])]
		from := int(*slot) - base
		*slot = uint32(base + pos)
		if from <= 0 || pos-from > maxDistance || [minMatch]byte(src[from:]) != [minMatch]byte(src[pos:]) {
			pos++
			continue
		}
		length := matchLength(src[from:], src[pos:])
		out = appendRepeat(appendLiterals(out, src[written:pos]), pos-from, length)
		pos += length
		written = pos
		if pos+minMatch <= len(src) {
			table[hash(src[pos-2:])] = uint32(base + pos - 2)
			table[hash(src[pos-1:])] = uint32(base + pos - 1)
		}
	}
	pending := pos - written
	if len(out)+pending+pending/maxLiterals+1+maxItemSize > limit {
		return dst, false
	}
	return appendLiterals(out, src[written:]), true
}

func hash(b []byte) uint16 {
	triple := uint32(b[0])<<16 | uint32(b[1])<<8 | uint32(b[2])
	return uint16(triple>>8 - triple*5)
}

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
