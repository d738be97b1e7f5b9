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
		var from, length int
		if pos, from, length = nextMatch(table, base, src, pos); length == 0 {
			break
		}
		if n, end := pos-written, len(out); n > word || written+word > len(src) || end+1+word > cap(out) {
			out = appendLiterals(out, src[written:pos])
		} else if n > 0 {
			room := (*[1 + word]byte)(out[end : end+1+word])
			room[0], *(*[word]byte)(room[1:]) = byte(n-1), [word]byte(src[written:written+word])
			out = out[:end+1+n]
		}
		out = appendRepeat(out, pos-from, length)
		pos += length
		written = pos
	}
	pending := pos - written
	if len(out)+pending+pending/maxLiterals+1+maxItemSize > limit {
		return dst, false
	}
	return appendLiterals(out, src[written:]), true
}

// nextMatch finds the first three bytes from pos on that were seen before, where, and for how long the two go on alike.
// If there are none, length is 0.
func nextMatch(table *[tableSize]uint32, base int, src []byte, pos int) (at, from, length int) {
	if pos+minMatch > len(src) {
		return pos, 0, 0
	}
	recent := uint32(src[pos])<<8 | uint32(src[pos+1])
	for ; uint(pos+2) < uint(len(src)); pos++ {
		recent = recent<<8 | uint32(src[pos+2])
		slot := &table[hash(recent)]
		from = int(*slot) - base
		*slot = uint32(base + pos)
		if from <= 0 || pos-from > maxDistance || binary.BigEndian.Uint32(src[from:from+4:from+4])>>8 != recent&0xFFFFFF {
			continue
		}
		length = matchLength(src, from, pos)
		if end := pos + length; end+minMatch <= len(src) {
			last := binary.BigEndian.Uint32(src[end-2 : end+2 : end+2])
			table[hash(last>>8)], table[hash(last)] = uint32(base+end-2), uint32(base+end-1)
		}
		return pos, from, length
	}
	return pos, 0, 0
}

// hash reads the low three bytes of its argument.
func hash(triple uint32) uint16 { return uint16(triple>>8 - triple*5) }

func matchLength(src []byte, from, pos int) int {
	// Redis leaves the last two bytes out of a match, except that it reaches this length whenever it is near.
	const unchecked = 19
	longest := min(len(src)-pos-2, maxMatch)
	if len(src)-pos >= unchecked {
		longest = max(longest, unchecked)
	}
	length := minMatch
	for ; length+8 <= longest; length += 8 {
		a, b := from+length, pos+length
		if differ := binary.LittleEndian.Uint64(src[a:a+8:a+8]) ^ binary.LittleEndian.Uint64(src[b:b+8:b+8]); differ != 0 {
			return length + bits.TrailingZeros64(differ)>>3
		}
	}
	for length < longest && src[from+length] == src[pos+length] {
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
