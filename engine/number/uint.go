package number

import (
	"bytes"
	"strconv"
)

// ParseLooseUint reads a number as C's strtoull does: after any spaces and a sign, where a minus wraps round.
func ParseLooseUint(b []byte) (n uint64, ok bool) {
	digits, negative := bytes.CutPrefix(bytes.TrimLeft(b, " \t\n\v\f\r"), []byte("-"))
	if !negative {
		digits = bytes.TrimPrefix(digits, []byte("+"))
	}
	n, err := strconv.ParseUint(string(digits), 10, 64)
	if negative {
		n = -n
	}
	return n, err == nil
}
