// Package number reads and prints numbers exactly as Redis does.
package number

import "math"

// MaxIntLen is the length of the longest 64-bit integer in decimal, sign included.
const MaxIntLen = 20

// ParseInt reads a canonical 64-bit integer: no plus sign, spaces, leading zeros or "-0".
// So printing the result gives the same bytes back, which is what lets a structure store a string as a number.
func ParseInt(b []byte) (n int64, ok bool) {
	negative := len(b) > 0 && b[0] == '-'
	if negative {
		b = b[1:]
	}
	if len(b) == 0 || len(b) >= MaxIntLen || b[0] == '0' && (negative || len(b) > 1) {
		return 0, false
	}
	var magnitude uint64 // 19 digits cannot overflow it
	for _, c := range b {
		if c-'0' > 9 {
			return 0, false
		}
		magnitude = magnitude*10 + uint64(c-'0')
	}
	switch {
	case negative && magnitude <= -math.MinInt64:
		return -int64(magnitude), true
	case magnitude <= math.MaxInt64:
		return int64(magnitude), true
	}
	return 0, false
}

// Add returns a + b, unless the sum overflows.
func Add(a, b int64) (sum int64, ok bool) {
	sum = a + b
	return sum, sum > a == (b > 0)
}
