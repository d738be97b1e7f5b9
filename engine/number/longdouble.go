package number

import (
	"bytes"
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

const (
	// maxLongDoubleLen is the longest text that Redis reads as a long double.
	maxLongDoubleLen = 5<<10 - 1
	// A normalised mantissa overflows above maxExponent, and rounds to zero below minExponent.
	maxExponent = 16384 - 64
	minExponent = -16445 - 64
	// hopelessExponent is out of range in either base, however many digits come with it.
	hopelessExponent = 1 << 16

	decimals     = 17
	decimalScale = 1e17
)

// A LongDouble is the x86 extended float that INCRBYFLOAT computes with: mantissa × 2^exponent, where the mantissa is
// zero or has its top bit set. Having it in software gives the same digits on every host. The zero LongDouble is 0.
type LongDouble struct {
	mantissa uint64
	exponent int
	negative bool
}

// IsInf reports whether x is infinite.
func (x LongDouble) IsInf() bool { return x.exponent > maxExponent }

// rounded returns the nearest LongDouble to the 128-bit hi:lo × 2^exponent, with ties going to the even one.
func rounded(hi, lo uint64, exponent int) LongDouble {
	if hi == 0 {
		if hi, lo, exponent = lo, 0, exponent-64; hi == 0 {
			return LongDouble{}
		}
	}
	shift := bits.LeadingZeros64(hi)
	hi, lo, exponent = hi<<shift|lo>>(64-shift), lo<<shift, exponent+64-shift
	if roundsUp(hi, lo) {
		if hi++; hi == 0 {
			hi, exponent = 1<<63, exponent+1
		}
	}
	return LongDouble{mantissa: hi, exponent: exponent}
}

func roundsUp(whole, fraction uint64) bool { return fraction|whole&1 > 1<<63 }

// sticky folds bits that are about to be lost into one, so that rounding can still tell a tie from a near tie.
func sticky(lost uint64) uint64 { return min(lost, 1) }

// shiftRight shifts the 128-bit hi:lo, keeping a sticky bit.
func shiftRight(hi, lo uint64, n int) (uint64, uint64) {
	for ; n >= 64 && hi|lo>>1 != 0; n -= 64 {
		hi, lo = 0, hi|sticky(lo)
	}
	if n >= 64 {
		return hi, lo
	}
	return hi >> n, hi<<(64-n) | lo>>n | sticky(lo<<(64-n))
}

// Add returns x + y, unless that is infinite or not a number.
func (x LongDouble) Add(y LongDouble) (sum LongDouble, ok bool) {
	switch {
	case x.IsInf() || y.IsInf():
		return sum, false
	case x.mantissa == 0:
		return y, true
	case y.mantissa == 0:
		return x, true
	case x.exponent < y.exponent || x.exponent == y.exponent && x.mantissa < y.mantissa:
		x, y = y, x
	}
	hi, lo := shiftRight(x.mantissa, 0, 1) // one bit of room for the carry
	smallHi, smallLo := shiftRight(y.mantissa, 0, 1+x.exponent-y.exponent)
	var carry uint64
	if x.negative == y.negative {
		lo, carry = bits.Add64(lo, smallLo, 0)
		hi += smallHi + carry
	} else {
		lo, carry = bits.Sub64(lo, smallLo, 0)
		hi -= smallHi + carry
	}
	sum = rounded(hi, lo, x.exponent-63)
	sum.negative = x.negative
	return sum, !sum.IsInf()
}

// ParseLongDouble reads a decimal, hexadecimal or infinite number with nothing before or after it.
// It refuses NaN, and a number so large or so small that it would turn into infinity or zero.
func ParseLongDouble(b []byte) (x LongDouble, ok bool) {
	if len(b) > maxLongDoubleLen {
		return x, false
	}
	b, negative := cutSign(b)
	if bytes.EqualFold(b, []byte("inf")) || len(b) == len("infinity") && bytes.EqualFold(b, []byte("infinity")) {
		return LongDouble{1 << 63, maxExponent + 1, negative}, true
	}
	var room [32]byte
	digits, hex, exponent, ok := splitNumeral(b, room[:0])
	if digits = bytes.TrimLeft(digits, "0"); !ok || len(digits) == 0 {
		return x, ok
	}
	if !hex && len(digits) < MaxIntLen && -MaxIntLen < exponent && exponent <= 0 {
		x = shortDecimal(digits, -exponent)
	} else {
		x = longNumeral(string(digits), hex, exponent)
	}
	x.negative = negative
	return x, minExponent <= x.exponent && !x.IsInf()
}

func cutSign(b []byte) (rest []byte, negative bool) {
	if len(b) > 0 && (b[0] == '-' || b[0] == '+') {
		return b[1:], b[0] == '-'
	}
	return b, false
}

// splitNumeral appends the digits of b without their point. They are scaled by 10^exponent, or if hex by 2^exponent.
func splitNumeral(b, dst []byte) (digits []byte, hex bool, exponent int, ok bool) {
	const lowerCase = 0x20
	mark, digitWeight, pointSeen := byte('e'), 1, false
	if hex = len(b) > 2 && b[0] == '0' && b[1]|lowerCase == 'x'; hex {
		b, mark, digitWeight = b[2:], 'p', 4
	}
	for i, c := range b {
		switch {
		case c-'0' <= 9 || hex && (c|lowerCase)-'a' < 6:
			if dst = append(dst, c); pointSeen {
				exponent -= digitWeight
			}
		case c == '.' && !pointSeen:
			pointSeen = true
		case c|lowerCase == mark:
			stated, ok := parseExponent(b[i+1:])
			return dst, hex, exponent + stated, ok && len(dst) > 0
		default:
			return nil, false, 0, false
		}
	}
	return dst, hex, exponent, len(dst) > 0
}

func parseExponent(b []byte) (n int, ok bool) {
	b, negative := cutSign(b)
	for _, c := range b {
		if c-'0' > 9 {
			return 0, false
		}
		n = min(n*10+int(c-'0'), hopelessExponent)
	}
	if negative {
		n = -n
	}
	return n, len(b) > 0
}

// shortDecimal returns digits / 10^places, where both fit in a word.
func shortDecimal(digits []byte, places int) LongDouble {
	n, divisor := uint64(0), uint64(1)
	for _, c := range digits {
		n = n*10 + uint64(c-'0')
	}
	for range places {
		divisor *= 10
	}
	nShift, divisorShift := bits.LeadingZeros64(n), bits.LeadingZeros64(divisor)
	n, divisor = n<<nShift, divisor<<divisorShift
	hi, rest := bits.Div64(n>>1, n<<63, divisor)
	lo, rest := bits.Div64(rest, 0, divisor)
	return rounded(hi, lo|sticky(rest), divisorShift-nShift-127)
}

func longNumeral(digits string, hex bool, exponent int) LongDouble {
	n, divisor := new(big.Int), big.NewInt(1)
	if hex {
		n.SetString(digits, 16)
	} else {
		n.SetString(digits, 10)
		power := new(big.Int).Exp(big.NewInt(5), big.NewInt(int64(max(exponent, -exponent))), nil)
		if exponent < 0 {
			divisor = power
		} else {
			n.Mul(n, power)
		}
	}
	shift := 127 - n.BitLen() + divisor.BitLen() // gives a quotient of 127 or 128 bits
	n.Lsh(n, uint(max(shift, 0)))
	divisor.Lsh(divisor, uint(max(-shift, 0)))
	quotient, rest := n.QuoRem(n, divisor, new(big.Int))
	lo := new(big.Int).And(quotient, new(big.Int).SetUint64(math.MaxUint64)).Uint64()
	return rounded(quotient.Rsh(quotient, 64).Uint64(), lo|uint64(rest.Sign()), exponent-shift)
}

// Append appends a finite x as Redis prints it: to 17 decimal places, without trailing zeros and never with an exponent.
func (x LongDouble) Append(dst []byte) []byte {
	if x.exponent > 0 {
		n := new(big.Int).SetUint64(x.mantissa)
		if x.negative {
			n.Neg(n)
		}
		return append(dst, n.Lsh(n, uint(x.exponent)).String()...)
	}
	point := -x.exponent
	whole := x.mantissa >> point
	hi, lo := bits.Mul64(x.mantissa-whole<<point, decimalScale)
	if point < 64 {
		hi, lo = hi<<(64-point)|lo>>point, lo<<(64-point)
	} else {
		hi, lo = shiftRight(hi, lo, point-64)
	}
	if roundsUp(hi, lo) {
		hi++
	}
	whole, fraction := whole+hi/decimalScale, hi%decimalScale
	if x.negative && whole|fraction != 0 {
		dst = append(dst, '-')
	}
	if dst = strconv.AppendUint(dst, whole, 10); fraction == 0 {
		return dst
	}
	dst = strconv.AppendUint(dst, decimalScale+fraction, 10) // the leading 1 keeps the zeros, and becomes the point
	dst[len(dst)-decimals-1] = '.'
	return bytes.TrimRight(dst, "0")
}
