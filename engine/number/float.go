package number

import (
	"bytes"
	"math"
	"strconv"
)

// MaxFloatLen is the most bytes that AppendFloat writes.
const MaxFloatLen = 26

// ParseFloat reads a score: decimal, hexadecimal or infinite, with nothing before or after it.
// It refuses NaN, and a number so large or so small that it would turn into infinity or zero.
func ParseFloat(b []byte) (float64, bool) {
	f, inRange, ok := parseFloat(b)
	return f, ok && inRange
}

// ParseLooseFloat reads a number as Redis does in a score range or for SORT, where it leaves the job to C's strtod:
// spaces may lead, a NUL ends the text, and no text at all is zero. A number out of range becomes infinity or zero.
func ParseLooseFloat(b []byte) (f float64, inRange, ok bool) {
	if b, _, _ = bytes.Cut(b, []byte{0}); len(b) == 0 {
		return 0, true, true
	}
	return parseFloat(bytes.TrimLeft(b, " \t\n\v\f\r"))
}

func parseFloat(b []byte) (f float64, inRange, ok bool) {
	if n, ok := ParseInt(b); ok {
		return float64(n), true, true
	}
	if f, ok := parseShortDecimal(b); ok {
		return f, true, true
	}
	if bytes.IndexByte(b, '_') >= 0 { // Go allows these between digits
		return 0, false, false
	}
	text, exponentMarks := string(b), "eE"
	if bytes.ContainsAny(b, "xX") {
		if exponentMarks = "pP"; !bytes.ContainsAny(b, exponentMarks) {
			text += "p0" // optional in C, required in Go
		}
	}
	f, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil:
		return f, false, math.IsInf(f, 0)
	case f == 0:
		if mark := bytes.IndexAny(b, exponentMarks); mark >= 0 {
			b = b[:mark]
		}
		return f, len(bytes.Trim(b, "+-.0xX")) == 0, true
	}
	return f, true, !math.IsNaN(f)
}

// parseShortDecimal reads such as -12.5. Up to 15 digits and their power of ten are both exact, so dividing rounds once.
func parseShortDecimal(b []byte) (f float64, ok bool) {
	sign := 1.0
	if len(b) > 0 && b[0] == '-' {
		sign, b = -1, b[1:]
	}
	if len(b) < len("1.") || len(b) > 15+len(".") {
		return 0, false
	}
	digits, point := int64(0), -1
	for i, c := range b {
		switch {
		case c-'0' <= 9:
			digits = digits*10 + int64(c-'0')
		case c == '.' && point < 0:
			point = i
		default:
			return 0, false
		}
	}
	return sign * float64(digits) / math.Pow10(len(b)-1-point), point >= 0
}

// FloatAsInt returns f as an integer if Redis would print and store it as one.
func FloatAsInt(f float64) (n int64, ok bool) {
	if math.Abs(f) > 1<<62 {
		return 0, false
	}
	n = int64(f)
	return n, float64(n) == f
}

// AppendFloat appends f as Redis prints a score.
func AppendFloat(dst []byte, f float64) []byte {
	if n, ok := FloatAsInt(f); ok && n != 0 {
		return strconv.AppendInt(dst, n, 10)
	}
	return AppendShortFloat(dst, f)
}

// AppendShortFloat is AppendFloat without its exception for integers, so that 10^15 is 1e+15. DEBUG DIGEST hashes this form.
func AppendShortFloat(dst []byte, f float64) []byte {
	if math.IsNaN(f) {
		return append(dst, "nan"...)
	}
	if math.Signbit(f) {
		dst, f = append(dst, '-'), -f
	}
	if f == 0 {
		return append(dst, '0')
	}
	if math.IsInf(f, 0) {
		return append(dst, "inf"...)
	}
	var buf [MaxIntLen]byte
	significand, scale := grisu2(f)
	return appendDecimal(dst, strconv.AppendUint(buf[:0], significand, 10), scale)
}

// appendDecimal lays out digits × 10^scale, with an exponent where Redis uses one.
func appendDecimal(dst, digits []byte, scale int) []byte {
	const zeros = "0000000"
	point := len(digits) + scale
	exponent := point - 1
	switch {
	case scale >= 0 && scale <= len(zeros):
		return append(append(dst, digits...), zeros[:scale]...)
	case scale < 0 && (scale > -7 || -4 < exponent && exponent < 4):
		if point <= 0 {
			return append(append(append(dst, "0."...), zeros[:-point]...), digits...)
		}
		return append(append(append(dst, digits[:point]...), '.'), digits[point:]...)
	}
	if dst = append(dst, digits[0]); len(digits) > 1 {
		dst = append(append(dst, '.'), digits[1:]...)
	}
	if dst = append(dst, 'e'); exponent >= 0 {
		dst = append(dst, '+')
	}
	return strconv.AppendInt(dst, int64(exponent), 10)
}
