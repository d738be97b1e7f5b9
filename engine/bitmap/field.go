package bitmap

import (
	"math"

	"github.com/redglass/redglass/engine/number"
)

// A Field is an integer of Width bits, highest first, at any bit Offset. Width is 1 to 64 if signed, else 1 to 63.
type Field struct {
	Offset int64
	Width  int
	Signed bool
}

// Bit returns the field that is the one bit at offset.
func Bit(offset int64) Field { return Field{Offset: offset, Width: 1} }

// End returns how many bytes a bitmap needs to hold f.
func (f Field) End() int { return int((f.Offset + int64(f.Width) + 7) / 8) }

// Get returns the value of f.
func (b Bitmap) Get(f Field) int64 {
	value := b.Peek(f)
	if b.Trace.On() {
		b.Trace.Emit(Read{b.Bytes, f, value})
	}
	return value
}

// Peek is Get without a step.
func (b Bitmap) Peek(f Field) int64 {
	var value uint64
	for at, left := f.Offset, f.Width; left > 0; {
		take, below := chunk(at, left)
		value <<= take
		if at < b.Len() {
			value |= uint64(b.Bytes[at/8] >> below & (1<<take - 1))
		}
		at, left = at+int64(take), left-take
	}
	return f.wrap(int64(value))
}

// Set stores the low bits of value in f, and returns the value that f had.
func (b Bitmap) Set(f Field, value int64) (old int64) {
	old = b.Peek(f)
	for at, left := f.Offset, f.Width; left > 0; {
		take, below := chunk(at, left)
		mask := byte(1<<take-1) << below
		b.Bytes[at/8] = b.Bytes[at/8]&^mask | byte(value>>(left-take))<<below&mask
		at, left = at+int64(take), left-take
	}
	if b.Trace.On() {
		b.Trace.Emit(Written{b.Bytes, f, old, f.wrap(value)})
	}
	return old
}

// chunk returns how many of the next left bits share a byte with bit at, and how many bits of that byte follow them.
func chunk(at int64, left int) (take, below int) {
	room := 8 - int(at%8)
	take = min(room, left)
	return take, room - take
}

func (f Field) wrap(value int64) int64 {
	spare := 64 - f.Width
	if f.Signed {
		return value << spare >> spare
	}
	return int64(uint64(value) << spare >> spare)
}

func (f Field) limits() (low, high int64) {
	if f.Signed {
		return math.MinInt64 >> (64 - f.Width), math.MaxInt64 >> (64 - f.Width)
	}
	return 0, math.MaxInt64 >> (63 - f.Width)
}

// An Overflow says what becomes of a value that a field cannot hold.
type Overflow uint8

// The overflow policies.
const (
	Wrap Overflow = iota
	Saturate
	Fail
)

// Add returns what f should hold for value plus increment. The result is only not ok under Fail.
func (f Field) Add(value, increment int64, policy Overflow) (result int64, ok bool) {
	low, high := f.limits()
	sum, exact := number.Add(value, increment)
	switch {
	case exact && low <= sum && sum <= high:
		return sum, true
	case policy != Saturate:
		return f.wrap(sum), policy == Wrap
	case exact && sum < low, !exact && increment < 0:
		return low, true
	}
	return high, true
}

// Fit returns what f should hold for value. As in Redis, two kinds of negative value saturate at the top: any for an
// unsigned field, and one so low that its distance from the top overflows.
func (f Field) Fit(value int64, policy Overflow) (result int64, ok bool) {
	if _, high := f.limits(); policy == Saturate && value < 0 && (!f.Signed || f.Width < 64 && high-value < 0) {
		return high, true
	}
	return f.Add(value, 0, policy)
}
