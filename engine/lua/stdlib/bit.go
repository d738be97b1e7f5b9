package stdlib

import (
	"math"
	"math/bits"

	"github.com/redglass/redglass/engine/lua"
)

func bitLibrary() lua.Library {
	return lua.Library{
		bitMap("tobit", func(x uint32) uint32 { return x }),
		bitMap("bnot", func(x uint32) uint32 { return ^x }),
		bitMap("bswap", bits.ReverseBytes32),
		bitFold("band", func(x, y uint32) uint32 { return x & y }),
		bitFold("bor", func(x, y uint32) uint32 { return x | y }),
		bitFold("bxor", func(x, y uint32) uint32 { return x ^ y }),
		bitShift("lshift", func(x uint32, n int) uint32 { return x << n }),
		bitShift("rshift", func(x uint32, n int) uint32 { return x >> n }),
		bitShift("arshift", func(x uint32, n int) uint32 { return uint32(int32(x) >> n) }),
		bitShift("rol", bits.RotateLeft32),
		bitShift("ror", func(x uint32, n int) uint32 { return bits.RotateLeft32(x, -n) }),
		lua.Func("tohex", toHex),
	}
}

// word rounds an argument to 32 bits. Adding 2^52 + 2^51 leaves them at the low end of the mantissa.
func word(c lua.Call, i int) uint32 { return uint32(math.Float64bits(c.Number(i) + (1<<52 + 1<<51))) }

func returnWord(c lua.Call, x uint32) int { return c.ReturnInt(int(int32(x))) }

func bitMap(name string, f func(uint32) uint32) lua.Entry {
	return lua.Func(name, func(c lua.Call) int { return returnWord(c, f(word(c, 1))) })
}

func bitFold(name string, f func(x, y uint32) uint32) lua.Entry {
	return lua.Func(name, func(c lua.Call) int {
		x := word(c, 1)
		c.Spend(c.Count())
		for i := c.Count(); i > 1; i-- {
			x = f(x, word(c, i))
		}
		return returnWord(c, x)
	})
}

func bitShift(name string, f func(x uint32, n int) uint32) lua.Entry {
	return lua.Func(name, func(c lua.Call) int { return returnWord(c, f(word(c, 1), int(word(c, 2)%32))) })
}

func toHex(c lua.Call) int {
	x, count, digits := word(c, 1), 8, "0123456789abcdef"
	if c.Count() > 1 {
		if count = int(int32(word(c, 2))); count < 0 {
			count, digits = -count, "0123456789ABCDEF"
		}
	}
	text := make([]byte, min(count, 8))
	for i := range text {
		text[len(text)-1-i] = digits[x>>(4*i)%16]
	}
	return c.Return(c.NewString(text))
}
