// Package bitmap reads and writes a string as an array of bits.
//
// Bit 0 is the highest bit of the first byte. Reading past the end gives zeros. Writing needs the bytes to be there.
package bitmap

import (
	"crypto/subtle"
	"encoding/binary"
	"math/bits"

	"github.com/redglass/redglass/engine/trace"
)

const wordBytes = 8

// A Bitmap is a string's bytes, not a copy.
type Bitmap struct {
	Bytes []byte
	Trace *trace.Hook
}

// A Range is the bits from First to Last, both included.
type Range struct{ First, Last int64 }

// Len returns the number of bits.
func (b Bitmap) Len() int64 { return 8 * int64(len(b.Bytes)) }

// split returns the bytes that r touches, and masks of the bits of the first and last byte that lie outside it.
func (b Bitmap) split(r Range) (touched []byte, before, after byte) {
	return b.Bytes[r.First/8 : r.Last/8+1], ^byte(0xff >> (r.First % 8)), 0x7f >> (r.Last % 8)
}

// Count returns the number of ones in r, which must lie within the bitmap.
func (b Bitmap) Count(r Range) int64 {
	rest, before, after := b.split(r)
	ones := -bits.OnesCount8(rest[0]&before) - bits.OnesCount8(rest[len(rest)-1]&after)
	for ; len(rest) >= 4*wordBytes; rest = rest[4*wordBytes:] {
		ones += onesInWord(rest) + onesInWord(rest[wordBytes:]) + onesInWord(rest[2*wordBytes:]) + onesInWord(rest[3*wordBytes:])
	}
	for _, c := range rest {
		ones += bits.OnesCount8(c)
	}
	if b.Trace.On() {
		b.Trace.Emit(Counted{b.Bytes, r, int64(ones)})
	}
	return int64(ones)
}

func onesInWord(b []byte) int { return bits.OnesCount64(binary.LittleEndian.Uint64(b)) }

// Find returns the position of the first one, or the first zero, in r, which must lie within the bitmap; or else -1.
func (b Bitmap) Find(one bool, r Range) int64 {
	var unwanted uint64
	if !one {
		unwanted = ^unwanted
	}
	touched, before, _ := b.split(r)
	i, wanted := 0, (touched[0]^byte(unwanted))&^before
	for wanted == 0 && i+1 < len(touched) {
		for i++; i+wordBytes < len(touched) && binary.LittleEndian.Uint64(touched[i:]) == unwanted; {
			i += wordBytes
		}
		wanted = touched[i] ^ byte(unwanted)
	}
	position := 8*(r.First/8+int64(i)) + int64(bits.LeadingZeros8(wanted))
	if position > r.Last {
		position = -1
	}
	if b.Trace.On() {
		b.Trace.Emit(Searched{b.Bytes, r, one, position})
	}
	return position
}

// An Operation combines bitmaps bit by bit.
type Operation uint8

// The operations. Not takes one source.
const (
	And Operation = iota
	Or
	Xor
	Not
)

// Combine fills b, which must be zeroed and as long as the longest source, with the result of op.
func (b Bitmap) Combine(op Operation, sources [][]byte) {
	copy(b.Bytes, sources[0])
	if op == Not {
		op.apply(b.Bytes, sources[0])
	}
	for _, source := range sources[1:] {
		op.apply(b.Bytes, source)
		if op == And {
			clear(b.Bytes[len(source):])
		}
	}
	if b.Trace.On() {
		b.Trace.Emit(Combined{b.Bytes, op, sources})
	}
}

// apply has a loop for each operation, which keeps the choice out of the loops.
func (op Operation) apply(dst, src []byte) {
	switch op {
	case And:
		eachWord(dst, src, func(a, b uint64) uint64 { return a & b })
	case Or:
		eachWord(dst, src, func(a, b uint64) uint64 { return a | b })
	case Xor:
		subtle.XORBytes(dst, dst, src)
	case Not:
		eachWord(dst, src, func(_, b uint64) uint64 { return ^b })
	}
}

func eachWord(dst, src []byte, combine func(a, b uint64) uint64) {
	i, le := 0, binary.LittleEndian
	for ; i+wordBytes <= len(src); i += wordBytes {
		word := dst[i : i+wordBytes]
		le.PutUint64(word, combine(le.Uint64(word), le.Uint64(src[i:])))
	}
	for ; i < len(src); i++ {
		dst[i] = byte(combine(uint64(dst[i]), uint64(src[i])))
	}
}
