package stdlib

import (
	"math"

	"github.com/redglass/redglass/engine/lua"
	"github.com/redglass/redglass/engine/lua/numeral"
)

const radiansPerDegree = math.Pi / 180

func openMath(vm *lua.VM, seed int32) *lua.Table {
	generator := newRand48(seed)
	library := vm.NewLibrary(lua.Library{
		unary("abs", math.Abs), unary("ceil", math.Ceil), unary("floor", math.Floor), unary("sqrt", math.Sqrt),
		unary("exp", math.Exp), unary("log", math.Log), unary("log10", log10),
		unary("sin", math.Sin), unary("cos", math.Cos), unary("tan", math.Tan),
		unary("asin", math.Asin), unary("acos", math.Acos), unary("atan", math.Atan),
		unary("sinh", math.Sinh), unary("cosh", math.Cosh), unary("tanh", math.Tanh),
		unary("deg", func(x float64) float64 { return x / radiansPerDegree }),
		unary("rad", func(x float64) float64 { return x * radiansPerDegree }),
		dyadic("atan2", math.Atan2), dyadic("pow", numeral.Power), dyadic("fmod", remainder), dyadic("mod", remainder),
		dyadic("ldexp", func(x, exponent float64) float64 { return math.Ldexp(x, int(int32(numeral.Truncate(exponent)))) }),
		extreme("min", func(x, best float64) bool { return x < best }),
		extreme("max", func(x, best float64) bool { return x > best }),
		lua.Func("frexp", func(c lua.Call) int {
			fraction, exponent := math.Frexp(c.Number(1))
			return c.Return(lua.Number(fraction), lua.Number(exponent))
		}),
		lua.Func("modf", split),
		lua.Func("random", generator.random),
		lua.Func("randomseed", func(c lua.Call) int { generator = newRand48(int32(c.Int(1))); return 0 }),
	})
	lua.Define(library, "pi", lua.Number(math.Pi))
	lua.Define(library, "huge", lua.Number(math.Inf(1)))
	return library
}

func unary(name string, f func(float64) float64) lua.Entry {
	return lua.Func(name, func(c lua.Call) int { return c.ReturnNumber(f(c.Number(1))) })
}

// dyadic checks the second argument first, as Redis's build does.
func dyadic(name string, f func(x, y float64) float64) lua.Entry {
	return lua.Func(name, func(c lua.Call) int {
		y := c.Number(2)
		return c.ReturnNumber(f(c.Number(1), y))
	})
}

func extreme(name string, beats func(x, best float64) bool) lua.Entry {
	return lua.Func(name, func(c lua.Call) int {
		best := c.Number(1)
		c.Spend(c.Count())
		for i := 2; i <= c.Count(); i++ {
			if x := c.Number(i); beats(x, best) {
				best = x
			}
		}
		return c.ReturnNumber(best)
	})
}

// log10 is exact for powers of ten, which math.Log10 is not.
func log10(x float64) float64 {
	log := math.Log10(x)
	if whole := math.Round(log); math.Abs(whole) < 309 && math.Pow10(int(whole)) == x {
		return whole
	}
	return log
}

func remainder(x, y float64) float64 {
	r := math.Mod(x, y)
	if math.IsNaN(r) {
		return math.Copysign(r, -1)
	}
	return r
}

func split(c lua.Call) int {
	whole, fraction := math.Modf(c.Number(1))
	if math.IsInf(whole, 0) {
		fraction = math.Copysign(0, whole)
	}
	return c.Return(lua.Number(whole), lua.Number(fraction))
}

// rand48 is POSIX's generator, which Redis uses so that a seed gives the same numbers everywhere.
type rand48 uint64

func newRand48(seed int32) rand48 { return rand48(uint32(seed))<<16 | 0x330e }

func (r *rand48) random(c lua.Call) int {
	*r = (*r*0x5deece66d + 0xb) & (1<<48 - 1)
	fraction := float64(*r>>17%math.MaxInt32) / math.MaxInt32
	low := int32(1)
	switch c.Count() {
	case 0:
		return c.ReturnNumber(fraction)
	case 1:
	case 2:
		low = int32(c.Int(1))
	default:
		return c.Fail("wrong number of arguments")
	}
	high := int32(c.Int(c.Count()))
	c.Require(low <= high, c.Count(), "interval is empty")
	return c.ReturnNumber(math.Floor(fraction*float64(high-low+1)) + float64(low))
}
