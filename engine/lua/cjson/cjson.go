// Package cjson is the Lua library cjson, version 2.1.0, as Redis has it.
package cjson

import (
	"math"
	"strconv"

	"github.com/redglass/redglass/engine/lua"
	"github.com/redglass/redglass/engine/lua/numeral"
)

// maxDepth caps both depth settings, because encoding and decoding recurse.
const maxDepth = 1000

// The values of a switch. Only encode_invalid_numbers has the third.
const (
	off = iota
	on
	asNull
)

// A codec is the settings of one instance of the library.
type codec struct {
	null                                   lua.Value
	convertSparse, sparseRatio, sparseSafe int
	encodeDepth, decodeDepth, precision    int
	encodeInvalid, decodeInvalid           int
	keepBuffer                             int
}

// Open returns the library.
func Open(vm *lua.VM) *lua.Table { return open(vm, vm.NewUserData()) }

func open(vm *lua.VM, null lua.Value) *lua.Table {
	j := &codec{
		null: null, sparseRatio: 2, sparseSafe: 10, encodeDepth: maxDepth, decodeDepth: maxDepth,
		precision: numeral.Digits, decodeInvalid: on, keepBuffer: on,
	}
	library := vm.NewLibrary(lua.Library{
		lua.Func("encode", j.encode),
		lua.Func("decode", j.decode),
		setter("encode_sparse_array",
			switchOption(&j.convertSparse), intOption(&j.sparseRatio, 0, math.MaxInt32), intOption(&j.sparseSafe, 0, math.MaxInt32)),
		setter("encode_max_depth", intOption(&j.encodeDepth, 1, math.MaxInt32)),
		setter("decode_max_depth", intOption(&j.decodeDepth, 1, math.MaxInt32)),
		setter("encode_number_precision", intOption(&j.precision, 1, numeral.Digits)),
		setter("encode_keep_buffer", switchOption(&j.keepBuffer)),
		setter("encode_invalid_numbers", switchOption(&j.encodeInvalid, "null")),
		setter("decode_invalid_numbers", switchOption(&j.decodeInvalid)),
		lua.Func("new", func(c lua.Call) int { return c.Return(open(c.VM, null)) }),
	})
	lua.Define(library, "null", null)
	lua.Define(library, "_NAME", lua.String("cjson"))
	lua.Define(library, "_VERSION", lua.String("2.1.0"))
	return library
}

// An option stores its argument unless that is nil, and returns its value.
type option func(c lua.Call, arg int) lua.Value

func setter(name string, options ...option) lua.Entry {
	return lua.Func(name, func(c lua.Call) int {
		c.Require(c.Count() <= len(options), len(options)+1, "found too many arguments")
		values := make([]lua.Value, len(options))
		for i, option := range options {
			values[i] = option(c, i+1)
		}
		return c.Return(values...)
	})
}

func intOption(field *int, low, high int) option {
	return func(c lua.Call, arg int) lua.Value {
		n := c.Int32(arg, *field)
		if n < low || n > high {
			c.BadArg(1, "expected integer between "+strconv.Itoa(low)+" and "+strconv.Itoa(high))
		}
		*field = n
		return lua.Number(n)
	}
}

func switchOption(field *int, more ...string) option {
	names := append([]string{"off", "on"}, more...)
	return func(c lua.Call, arg int) lua.Value {
		switch c.Arg(arg) {
		case lua.Nil:
		case lua.Bool(false):
			*field = off
		case lua.Bool(true):
			*field = on
		default:
			*field = c.Option(arg, "", names...)
		}
		if *field > on {
			return lua.String(names[*field])
		}
		return lua.Bool(*field == on)
	}
}
