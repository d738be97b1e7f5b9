// Package bitmap reads and writes a string as an array of bits.
//
// Bit 0 is the highest bit of the first byte. Reading past the end gives zeros. Writing needs the bytes to be there.
package bitmap

import (
	"crypto/subtle"
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/redglass/redglass/engine/trace"
)

const (
	wordBytes  = 8
	blockBytes = 4 * wordBytes
)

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
	for ; len(rest) >= blockBytes; rest = rest[blockBytes:] {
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
		for i++; i+blockBytes < len(touched) && isAll(touched[i:i+blockBytes:i+blockBytes], unwanted); {
			i += blockBytes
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

func isAll(block []byte, word uint64) bool {
	le := binary.LittleEndian
	return le.Uint64(block) == word && le.Uint64(block[8:]) == word && le.Uint64(block[16:]) == word && le.Uint64(block[24:]) == word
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
	soFar := sources[0]
	if op == Not {
		op.apply(b.Bytes, soFar, soFar)
	} else if len(sources) == 1 || len(soFar) != len(b.Bytes) || len(sources[1]) != len(b.Bytes) {
		copy(b.Bytes, soFar)
		soFar = b.Bytes
	}
	for _, source := range sources[1:] {
		op.apply(b.Bytes, soFar[:len(source)], source)
		if soFar = b.Bytes; op == And {
			clear(b.Bytes[len(source):])
		}
	}
	if b.Trace.On() {
		b.Trace.Emit(Combined{b.Bytes, op, sources})
	}
}

// apply combines a and b, which have one length, into dst. Or and Not are And with some of its sides inverted.
func (op Operation) apply(dst, a, b []byte) {
	var in, out uint64
	switch op {
	case Xor:
		subtle.XORBytes(dst, a, b)
		return
	case Or:
		in, out = math.MaxUint64, math.MaxUint64
	case Not:
		out = math.MaxUint64
	case And:
	}
	i, le := 0, binary.LittleEndian
	for ; i+blockBytes <= len(a); i += blockBytes {
		to, x, y := dst[i:i+blockBytes:i+blockBytes], a[i:i+blockBytes:i+blockBytes], b[i:i+blockBytes:i+blockBytes]
		le.PutUint64(to, (le.Uint64(x)^in)&(le.Uint64(y)^in)^out)
		le.PutUint64(to[8:], (le.Uint64(x[8:])^in)&(le.Uint64(y[8:])^in)^out)
		le.PutUint64(to[16:], (le.Uint64(x[16:])^in)&(le.Uint64(y[16:])^in)^out)
		le.PutUint64(to[24:], (le.Uint64(x[24:])^in)&(le.Uint64(y[24:])^in)^out)
	}
	for ; i < len(a); i++ {
		dst[i] = (a[i]^byte(in))&(b[i]^byte(in)) ^ byte(out)
	}
}
