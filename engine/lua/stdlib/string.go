package stdlib

import (
	"math"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/lua"
)

func stringLibrary() lua.Library {
	return lua.Library{
		lua.Func("byte", byteCodes),
		lua.Func("char", fromCodes),
		lua.Func("dump", dump),
		lua.Func("find", func(c lua.Call) int { return search(c, true) }),
		lua.Func("format", format),
		lua.Func("gfind", gmatch),
		lua.Func("gmatch", gmatch),
		lua.Func("gsub", gsub),
		lua.Func("len", func(c lua.Call) int { return c.ReturnInt(len(c.Text(1))) }),
		lua.Func("lower", edited(func(text []byte) { flipCase(text, 'A') })),
		lua.Func("match", func(c lua.Call) int { return search(c, false) }),
		lua.Func("rep", repeat),
		lua.Func("reverse", edited(slices.Reverse[[]byte])),
		lua.Func("sub", sub),
		lua.Func("upper", edited(func(text []byte) { flipCase(text, 'a') })),
	}
}

// fromStart turns a position that may count from the end into one that counts from 1.
func fromStart(position, length int) int {
	if position < 0 {
		return max(position+length+1, 0)
	}
	return position
}

func between(text string, first, last int) string {
	first, last = max(fromStart(first, len(text)), 1), min(fromStart(last, len(text)), len(text))
	if first > last {
		return ""
	}
	return text[first-1 : last]
}

func sub(c lua.Call) int { return c.Return(c.Substring(between(c.Text(1), c.Int(2), c.IntOr(3, -1)))) }

func byteCodes(c lua.Call) int {
	text, first := c.Text(1), c.IntOr(2, 1)
	part := between(text, first, c.IntOr(3, first))
	if !c.HasRoom(len(part)) {
		return c.Fail("stack overflow (string slice too long)")
	}
	c.Spend(len(part))
	for i := range len(part) {
		c.Push(lua.Number(part[i]))
	}
	return len(part)
}

func fromCodes(c lua.Call) int {
	text := make([]byte, c.Count())
	c.Spend(len(text))
	for i := range text {
		code := int32(c.Int(i + 1))
		c.Require(0 <= code && code <= math.MaxUint8, i+1, "invalid value")
		text[i] = byte(code)
	}
	return c.Return(c.NewString(text))
}

// dump returns only the header of Lua 5.1's bytecode. Redis refuses to load bytecode, and so does our parser.
func dump(c lua.Call) int {
	if c.Function(1).IsG {
		return c.Fail("unable to dump given function")
	}
	return c.Return(lua.String("\x1bLuaQ\x00\x01\x04\x08\x04\x08\x00"))
}

func edited(edit func(text []byte)) func(lua.Call) int {
	return func(c lua.Call) int {
		result := lua.Buffer{VM: c.VM}
		result.Add(c.Text(1))
		c.Spend(len(result.Bytes) / 16)
		edit(result.Bytes)
		return c.Return(result.Value())
	}
}

func flipCase(text []byte, firstLetter byte) {
	for i, b := range text {
		if b-firstLetter < 26 {
			text[i] ^= 'a' - 'A'
		}
	}
}

func repeat(c lua.Call) int {
	text, times := c.Text(1), max(int(int32(c.Int(2))), 0)
	c.Charge(len(text) * times)
	return c.Return(lua.String(strings.Repeat(text, times)))
}
