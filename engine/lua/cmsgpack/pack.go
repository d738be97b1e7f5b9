// Package cmsgpack is the Lua library cmsgpack, version 0.4.0: MessagePack without its binary and extension types.
package cmsgpack

import (
	"math"

	"github.com/redglass/redglass/engine/lua"
	"github.com/redglass/redglass/engine/lua/numeral"
)

// The first bytes of MessagePack. Those for wider integers and lengths follow the ones named here.
const (
	fixMap, fixArray, fixString = 0x80, 0x90, 0xa0
	nilCode                     = 0xc0
	falseCode, trueCode         = 0xc2, 0xc3
	float32Code, float64Code    = 0xca, 0xcb
	uint8Code, int8Code         = 0xcc, 0xd0
	string8, string16           = 0xd9, 0xda
	array16, map16              = 0xdc, 0xde
	negativeFixInt              = 0xe0
)

// packDepth is the nesting at which a table is packed as nil, which also ends a cycle.
const packDepth = 16

// Open returns the library.
func Open(vm *lua.VM) *lua.Table {
	library := vm.NewLibrary(lua.Library{
		lua.Func("pack", pack),
		lua.Func("unpack", func(c lua.Call) int { return unpack(c, 0, 0) }),
		lua.Func("unpack_one", func(c lua.Call) int { return unpack(c, 1, c.Int32(2, 0)) }),
		lua.Func("unpack_limit", func(c lua.Call) int { return unpack(c, int(int32(c.Int(2))), c.Int32(3, 0)) }),
	})
	lua.Define(library, "_NAME", lua.String("cmsgpack"))
	lua.Define(library, "_VERSION", lua.String("lua-cmsgpack 0.4.0"))
	return library
}

type packer struct{ lua.Buffer }

func pack(c lua.Call) int {
	c.Require(c.Count() > 0, 0, "MessagePack pack needs input.")
	p := packer{lua.Buffer{VM: c.VM}}
	for i := range c.Count() {
		p.value(c.Arg(i+1), 0)
	}
	return c.Return(p.Value())
}

// coded writes a code and then the low bytes of bits, highest first.
func (p *packer) coded(code byte, size int, bits uint64) {
	p.AddByte(code)
	for shift := 8 * (size - 1); shift >= 0; shift -= 8 {
		p.AddByte(byte(bits >> shift))
	}
}

func (p *packer) length(n, fixedBelow int, fixed, code16 byte) {
	switch {
	case n < fixedBelow:
		p.AddByte(fixed | byte(n))
	case n <= math.MaxUint8 && fixed == fixString:
		p.coded(string8, 1, uint64(n))
	case n <= math.MaxUint16:
		p.coded(code16, 2, uint64(n))
	default:
		p.coded(code16+1, 4, uint64(n))
	}
}

func (p *packer) value(value lua.Value, depth int) {
	p.VM.Spend(2)
	switch v := value.(type) {
	case lua.String:
		p.length(len(v), 32, fixString, string16)
		p.Add(string(v))
	case lua.Number:
		p.number(float64(v))
	case lua.Bool:
		if v {
			p.AddByte(trueCode)
		} else {
			p.AddByte(falseCode)
		}
	case *lua.Table:
		p.table(v, depth)
	default:
		p.AddByte(nilCode)
	}
}

func (p *packer) number(f float64) {
	switch n := numeral.Truncate(f); {
	case float64(n) == f:
		p.integer(n)
	case float64(float32(f)) == f:
		p.coded(float32Code, 4, uint64(math.Float32bits(float32(f))))
	default:
		p.coded(float64Code, 8, math.Float64bits(f))
	}
}

func (p *packer) integer(n int64) {
	if -32 <= n && n <= math.MaxInt8 {
		p.AddByte(byte(n))
		return
	}
	code, magnitude := byte(uint8Code), uint64(n)
	if n < 0 {
		code, magnitude = int8Code, uint64(^n)<<1
	}
	size := 1
	for ; magnitude>>(8*size) != 0; size *= 2 {
		code++
	}
	p.coded(code, size, uint64(n))
}

func (p *packer) table(t *lua.Table, depth int) {
	if depth == packDepth {
		p.AddByte(nilCode)
		return
	}
	count, highest, isList := 0, lua.Number(0), true
	for key := range p.VM.Pairs(t) {
		n, _ := key.(lua.Number)
		count, highest, isList = count+1, max(highest, n), isList && n >= 1 && float64(n) == math.Floor(float64(n))
	}
	if isList && highest == lua.Number(count) {
		p.length(count, 16, fixArray, array16)
		for i := range count {
			p.value(lua.Item(t, i+1), depth+1)
		}
		return
	}
	p.length(count, 16, fixMap, map16)
	for key, value := range p.VM.Pairs(t) {
		p.value(key, depth+1)
		p.value(value, depth+1)
	}
}
