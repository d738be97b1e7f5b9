// Package stdlib is the part of Lua's standard library that Redis offers, and the libraries bit and struct.
// Nothing in it reaches a file, a process, the clock or the network.
package stdlib

import (
	"math"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/lua"
	"github.com/redglass/redglass/engine/lua/cjson"
	"github.com/redglass/redglass/engine/lua/cmsgpack"
	"github.com/redglass/redglass/engine/lua/numeral"
)

// Open returns a table of all the functions and libraries, for globals to be copied from.
// The seed is that of math.random.
func Open(c lua.Call, seed int32) *lua.Table {
	next, nextItem := c.NewFunction(next), c.NewFunction(nextItem)
	collector := &collector{pause: 200, stepMultiplier: 200}
	all := c.NewLibrary(lua.Library{
		lua.Func("assert", assert),
		lua.Func("collectgarbage", collector.control),
		lua.Func("error", raise),
		lua.Func("gcinfo", func(c lua.Call) int { return c.ReturnInt(c.MemoryInUse() / 1024) }),
		lua.Func("getmetatable", getMetatable),
		lua.Func("ipairs", func(c lua.Call) int { return c.Return(nextItem, c.Table(1), lua.Number(0)) }),
		lua.Func("load", load),
		lua.Func("loadstring", func(c lua.Call) int { return compile(c, c.Text(1), c.TextOr(2, c.Text(1))) }),
		lua.Func("pairs", func(c lua.Call) int { return c.Return(next, c.Table(1), lua.Nil) }),
		lua.Func("pcall", pcall),
		lua.Func("rawequal", func(c lua.Call) int { return c.Return(lua.Bool(c.Weigh(c.Any(1)) == c.Any(2))) }),
		lua.Func("rawget", func(c lua.Call) int { return c.Return(lua.RawGet(c.Table(1), c.Weigh(c.Any(2)))) }),
		lua.Func("rawset", func(c lua.Call) int { c.RawSet(c.Table(1), c.Any(2), c.Any(3)); return c.Return(c.Arg(1)) }),
		lua.Func("select", selectArgs),
		lua.Func("setmetatable", setMetatable),
		lua.Func("tonumber", toNumber),
		lua.Func("tostring", func(c lua.Call) int { return c.Return(ToString(c, c.Any(1))) }),
		lua.Func("type", func(c lua.Call) int { return c.Return(lua.String(lua.TypeName(c.Any(1)))) }),
		lua.Func("unpack", unpack),
		lua.Func("xpcall", xpcall),
	})
	lua.Define(all, "next", next)
	lua.Define(all, "_VERSION", lua.String("Lua 5.1"))

	methods := lua.Seal(c.NewLibrary(stringLibrary()))
	c.SetStringMethods(methods)
	lua.Define(all, "string", methods)
	lua.Define(all, "table", lua.Seal(c.NewLibrary(tableLibrary())))
	lua.Define(all, "math", lua.Seal(openMath(c.VM, seed)))
	lua.Define(all, "coroutine", lua.Seal(c.CoroutineLibrary()))
	lua.Define(all, "bit", lua.Seal(c.NewLibrary(bitLibrary())))
	lua.Define(all, "struct", lua.Seal(c.NewLibrary(structLibrary())))
	lua.Define(all, "cjson", lua.Seal(cjson.Open(c.VM)))
	lua.Define(all, "cmsgpack", lua.Seal(cmsgpack.Open(c.VM)))
	return all
}

func assert(c lua.Call) int {
	if !lua.IsTrue(c.Any(1)) {
		return c.Fail(lua.CString(c.TextOr(2, "assertion failed!")))
	}
	return c.Count()
}

func raise(c lua.Call) int {
	level := c.Int32(2, 1)
	if message, ok := lua.ToString(c.Arg(1)); ok && level > 0 {
		c.Charge(len(message))
		return c.Throw(lua.String(c.Where(level) + message))
	}
	return c.Throw(c.Arg(1))
}

// pcall gives the text of an error table such as redis.call raises, as Redis's does.
func pcall(c lua.Call) int {
	c.Any(1)
	pushed, err := c.TryArgs(c.Count() - 1)
	if err == nil {
		return pushed
	}
	if t, ok := err.Value.(*lua.Table); ok {
		text := c.Index(t, lua.String("err"))
		if _, ok := lua.ToString(text); ok {
			return c.Return(lua.Bool(false), text)
		}
	}
	return c.Return(lua.Bool(false), err.Value)
}

func xpcall(c lua.Call) int {
	handler := c.Any(2)
	pushed, err := c.TryArgs(0)
	if err == nil {
		return pushed
	}
	var result lua.Value = lua.String("error in error handling")
	c.Try(func(c lua.Call) { result = c.Invoke(handler, err.Value) })
	return c.Return(lua.Bool(false), result)
}

func next(c lua.Call) int {
	key, value := c.Next(c.Table(1), c.Arg(2))
	if key == lua.Nil {
		return c.Return(key)
	}
	return c.Return(key, value)
}

func nextItem(c lua.Call) int {
	i := c.Int(2) + 1
	if item := lua.Item(c.Table(1), i); item != lua.Nil {
		return c.Return(lua.Number(i), item)
	}
	return 0
}

func getMetatable(c lua.Call) int {
	meta := c.Metatable(c.Any(1))
	if meta == nil {
		return c.Return(lua.Nil)
	}
	if mask := lua.Field(meta, "__metatable"); mask != lua.Nil {
		return c.Return(mask)
	}
	return c.Return(meta)
}

func setMetatable(c lua.Call) int {
	t := c.Table(1)
	_, isTable := c.Arg(2).(*lua.Table)
	c.Require(isTable || c.Count() >= 2 && c.Arg(2) == lua.Nil, 2, "nil or table expected")
	if c.Metamethod(t, "__metatable") != lua.Nil {
		return c.Fail("cannot change a protected metatable")
	}
	c.SetMetatable(t, c.Arg(2))
	return c.Return(t)
}

func selectArgs(c lua.Call) int {
	count := c.Count()
	c.Spend(count / 8)
	if text, ok := c.Arg(1).(lua.String); ok && strings.HasPrefix(string(text), "#") {
		return c.ReturnInt(count - 1)
	}
	first := min(int(int32(c.Int(1))), count)
	if first < 0 {
		first += count
	}
	c.Require(first >= 1, 1, "index out of range")
	return count - first
}

func unpack(c lua.Call) int {
	t := c.Table(1)
	first, last := c.Int32(2, 1), c.Int32(3, lua.Len(t))
	count := max(last-first+1, 0)
	if !c.HasRoom(count) {
		return c.Fail("too many results to unpack")
	}
	c.Spend(count)
	for i := range count {
		c.Push(lua.Item(t, first+i))
	}
	return count
}

func toNumber(c lua.Call) int {
	var f float64
	var ok bool
	if base := c.Int32(2, 10); base == 10 {
		f, ok = c.ToNumber(c.Any(1))
	} else {
		text := c.Text(1)
		c.Require(2 <= base && base <= 36, 2, "base out of range")
		c.Spend(len(text) / 4)
		f, ok = parseInBase(text, base)
	}
	if !ok {
		return c.Return(lua.Nil)
	}
	return c.ReturnNumber(f)
}

// parseInBase reads as C's strtoul does, which saturates, and wraps a negative number around.
func parseInBase(text string, base int) (float64, bool) {
	digits, negative := strings.CutPrefix(strings.Trim(lua.CString(text), numeral.Spaces), "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	if base == 16 && len(digits) > 2 && strings.EqualFold(digits[:2], "0x") {
		digits = digits[2:]
	}
	n, err := strconv.ParseUint(digits, base, 64)
	if negative && err == nil {
		n = -n
	}
	return float64(n), err == nil || n == math.MaxUint64
}

// ToString is Lua's tostring.
func ToString(c lua.Call, v lua.Value) lua.Value {
	if handler := c.Metamethod(v, "__tostring"); handler != lua.Nil {
		return c.Invoke(handler, v)
	}
	switch v.(type) {
	case lua.String:
		return v
	case lua.Number:
		text, _ := lua.ToString(v)
		return lua.String(text)
	case *lua.UserData: // cjson.null is the only one
		return lua.String("userdata: (nil)")
	}
	if _, isBool := v.(lua.Bool); isBool || v == lua.Nil {
		return lua.String(v.String())
	}
	const firstAddress, alignment = 0x550000000000, 16
	return lua.String(lua.TypeName(v) + ": 0x" + strconv.FormatInt(firstAddress+alignment*int64(c.Name(v)), 16))
}

func compile(c lua.Call, source, name string) int {
	if name = lua.CString(name); name == "" {
		name = `=[string ""]`
	}
	function, err := c.Compile(source, name, c.Globals)
	if err != nil {
		return c.Return(lua.Nil, lua.String(err.Error()))
	}
	return c.Return(function)
}

func load(c lua.Call) int {
	name, reader := c.TextOr(2, "=(load)"), c.Function(1)
	source, where := lua.Buffer{VM: c.VM}, c.Where(1)
	err := c.Try(func(c lua.Call) {
		nextPiece := func() string {
			piece := c.Invoke(reader)
			text, ok := lua.ToString(piece)
			if !ok && piece != lua.Nil {
				c.Throw(lua.String(where + "reader function must return a string"))
			}
			return text
		}
		for source.AddResult(nextPiece) > 0 {
			c.Spend(1)
		}
	})
	if err != nil {
		return c.Return(lua.Nil, err.Value)
	}
	return compile(c, string(source.Bytes), name)
}

// A collector keeps the settings of collectgarbage. They steer nothing, since Go collects the garbage.
type collector struct{ pause, stepMultiplier int }

func (g *collector) control(c lua.Call) int {
	const count, step, setPause, setStepMultiplier = 0, 1, 2, 3
	option := c.Option(1, "collect", "count", "step", "setpause", "setstepmul", "stop", "restart", "collect")
	previous, value := 0, c.Int32(2, 0)
	switch option {
	case count:
		return c.ReturnNumber(float64(c.MemoryInUse()) / 1024)
	case step:
		return c.Return(lua.Bool(true))
	case setPause:
		previous, g.pause = g.pause, value
	case setStepMultiplier:
		previous, g.stepMultiplier = g.stepMultiplier, value
	}
	return c.ReturnInt(previous)
}
