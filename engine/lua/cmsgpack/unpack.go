package cmsgpack

import (
	"math"
	"strconv"

	"github.com/redglass/redglass/engine/lua"
)

// unpackDepth bounds the recursion of unpacking.
const unpackDepth = 1000

const tooManyValues = "stack overflow (too many return values at once; use unpack_one or unpack_limit instead.)"

type unpacker struct {
	lua.Call
	rest string
}

// unpack returns up to limit values, after the offset at which more follow. With neither a limit nor an offset it
// returns only the values, and all of them.
func unpack(c lua.Call, limit, offset int) int {
	data, whole := c.Text(1), limit == 0 && offset == 0
	switch {
	case offset < 0 || limit < 0:
		c.Fail("Invalid request to unpack with offset of " + strconv.Itoa(offset) + " and limit of " +
			strconv.Itoa(len(data)) + ".")
	case offset > len(data):
		c.Fail("Start offset " + strconv.Itoa(offset) + " greater than input length " + strconv.Itoa(len(data)) + ".")
	}
	u, count := unpacker{c, data[offset:]}, 0
	for ; u.rest != "" && (whole || count < limit); count++ {
		if !c.HasRoom(1) {
			c.Fail(tooManyValues)
		}
		c.Push(u.value(0))
	}
	if whole {
		return count
	}
	next, first := -1, c.Count()-count+1
	if u.rest != "" {
		next = len(data) - len(u.rest)
	}
	c.Push(lua.Number(next))
	for i := range count {
		c.Push(c.Arg(first + i))
	}
	return 1 + count
}

func (u *unpacker) take(n int) (taken string) {
	if n > len(u.rest) {
		u.Fail("Missing bytes in input.")
	}
	taken, u.rest = u.rest[:n], u.rest[n:]
	return taken
}

func (u *unpacker) unsigned(size int) (bits uint64) {
	for _, b := range []byte(u.take(size)) {
		bits = bits<<8 | uint64(b)
	}
	return bits
}

func (u *unpacker) value(depth int) lua.Value {
	u.Spend(2)
	switch code := int(u.unsigned(1)); {
	case code < fixMap || code >= negativeFixInt:
		return lua.Number(int8(code))
	case code < fixArray:
		return u.table(code-fixMap, true, depth)
	case code < fixString:
		return u.table(code-fixArray, false, depth)
	case code < nilCode:
		return u.Substring(u.take(code - fixString))
	case code == nilCode:
		return lua.Nil
	case code == falseCode || code == trueCode:
		return lua.Bool(code == trueCode)
	case code == float32Code:
		return lua.Number(math.Float32frombits(uint32(u.unsigned(4))))
	case code == float64Code:
		return lua.Number(math.Float64frombits(u.unsigned(8)))
	case uint8Code <= code && code < int8Code:
		return lua.Number(int64(u.unsigned(1 << (code - uint8Code)))) // Redis too reads 2^63 and above as negative
	case int8Code <= code && code < int8Code+4:
		size := 1 << (code - int8Code)
		return lua.Number(int64(u.unsigned(size)<<(64-8*size)) >> (64 - 8*size))
	case code >= map16:
		return u.table(int(u.unsigned(2<<(code-map16))), true, depth)
	case code >= array16:
		return u.table(int(u.unsigned(2<<(code-array16))), false, depth)
	case code >= string8:
		return u.Substring(u.take(int(u.unsigned(1 << (code - string8)))))
	}
	u.Fail("Bad data format in input.")
	return lua.Nil
}

func (u *unpacker) table(count int, keyed bool, depth int) lua.Value {
	if depth == unpackDepth {
		u.Fail(tooManyValues)
	}
	t := u.NewTable(0, 1)
	u.Push(t) // where a census finds it
	for i := range count {
		if keyed {
			u.RawSet(t, u.value(depth+1), u.value(depth+1))
		} else {
			u.SetItem(t, i+1, u.value(depth+1))
		}
	}
	return u.Pop()
}
