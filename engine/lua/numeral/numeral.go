// Package numeral reads and prints numbers as Lua 5.1 does on top of the C library.
package numeral

import (
	"math"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/number"
)

// Spaces are the bytes that C's isspace accepts.
const Spaces = " \t\n\v\f\r"

// Digits is the precision of tostring.
const Digits = 14

// Parse reads a decimal or hexadecimal number, "inf" or "nan", with any spaces around it.
func Parse(text string) (float64, bool) {
	text, _, _ = strings.Cut(text, "\x00")
	if text = strings.Trim(text, Spaces); text == "" {
		return 0, false
	}
	if f, _, ok := number.ParseLooseFloat([]byte(text)); ok {
		return f, true
	}
	if unsigned, negative := strings.CutPrefix(text, "-"); negative {
		return math.Copysign(math.NaN(), -1), strings.EqualFold(unsigned, "nan")
	}
	return math.NaN(), strings.EqualFold(strings.TrimPrefix(text, "+"), "nan")
}

// Append appends f as tostring prints it.
func Append(dst []byte, f float64) []byte {
	if n := int64(f); math.Abs(f) < 1e14 && n != 0 && float64(n) == f {
		return strconv.AppendInt(dst, n, 10)
	}
	return AppendC(dst, f, 'g', Digits)
}

// AppendC appends f as printf does with the verb e, f or g.
func AppendC(dst []byte, f float64, verb byte, precision int) []byte {
	if math.Signbit(f) {
		dst, f = append(dst, '-'), math.Abs(f)
	}
	switch {
	case math.IsNaN(f):
		return append(dst, "nan"...)
	case math.IsInf(f, 0):
		return append(dst, "inf"...)
	}
	return strconv.AppendFloat(dst, f, verb, precision, 64)
}

// Truncate converts f as C does on x86, where whatever does not fit becomes the lowest integer.
// Go leaves that case to the machine, and wasm answers differently.
func Truncate(f float64) int64 {
	if f >= -(1<<63) && f < 1<<63 {
		return int64(f)
	}
	return math.MinInt64
}

// Unsigned is Truncate for C's unsigned long, in which a negative number wraps around.
func Unsigned(f float64) uint64 {
	if f >= 1<<63 {
		return uint64(Truncate(f-(1<<63))) ^ 1<<63
	}
	return uint64(Truncate(f))
}

// Modulo is Lua's % operator.
func Modulo(a, b float64) float64 {
	return a - float64(math.Floor(a/b)*b) // the conversion forbids a fused multiply-add
}

// Power is Lua's ^ operator. For a whole exponent it works at twice the precision, because math.Pow lets rounding
// errors pile up and C's pow does not.
func Power(x, y float64) float64 {
	rough := math.Pow(x, y)
	if math.IsNaN(rough) {
		return math.Copysign(rough, -1)
	}
	if size := math.Abs(rough); y != math.Trunc(y) || math.Abs(y) > 1<<30 || size < 1e-280 || size > 1e280 || x == 2 {
		return rough
	}
	result, square := wide{high: 1}, wide{high: x}
	for n := int(math.Abs(y)); n > 0; n >>= 1 {
		if n&1 != 0 {
			result = result.times(square)
		}
		square = square.times(square)
	}
	if y >= 0 {
		return result.high
	}
	inverse := 1 / result.high
	shortfall := math.FMA(-inverse, result.low, math.FMA(-inverse, result.high, 1))
	return math.FMA(shortfall, inverse, inverse)
}

// A wide number is the sum of its parts.
type wide struct{ high, low float64 }

func (a wide) times(b wide) wide {
	product := float64(a.high * b.high)
	rest := math.FMA(a.high, b.low, math.FMA(a.low, b.high, math.FMA(a.high, b.high, -product)))
	high := product + rest
	return wide{high, rest - (high - product)}
}
