package cjson

import (
	"math"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/lua"
	"github.com/redglass/redglass/engine/lua/numeral"
)

// The bytes that have a short escape, and the letter of each.
const (
	escapedBytes  = "\"\\/\b\f\n\r\t"
	escapeLetters = `"\/bfnrt`
)

type encoder struct {
	*codec
	lua.Buffer
}

func (j *codec) encode(c lua.Call) int {
	c.Require(c.Count() == 1, 1, "expected 1 argument")
	e := encoder{j, lua.Buffer{VM: c.VM}}
	e.value(c.Arg(1), 1)
	return c.Return(e.Value())
}

func (e *encoder) refuse(v lua.Value, reason string) {
	e.VM.Fail("Cannot serialise " + lua.TypeName(v) + ": " + reason)
}

func (e *encoder) value(value lua.Value, depth int) {
	e.VM.Spend(2)
	switch v := value.(type) {
	case lua.String:
		e.text(string(v))
	case lua.Number:
		e.number(v)
	case lua.Bool:
		e.Add(v.String())
	case *lua.Table:
		if depth > min(e.encodeDepth, maxDepth) {
			e.VM.Fail("Cannot serialise, excessive nesting (" + strconv.Itoa(depth) + ")")
		}
		if length := e.arrayLength(v); length > 0 {
			e.array(v, length, depth)
		} else {
			e.object(v, depth)
		}
	default:
		if v != lua.Nil && v != e.null {
			e.refuse(v, "type not supported")
		}
		e.Add("null")
	}
}

// arrayLength returns 0 for a table that is to be an object.
func (e *encoder) arrayLength(t *lua.Table) int {
	highest, count := 0, 0
	for key := range e.VM.Pairs(t) {
		n, ok := key.(lua.Number)
		if !ok || n < 1 || float64(n) != math.Floor(float64(n)) {
			return 0
		}
		highest, count = max(highest, int(min(n, math.MaxInt32))), count+1
	}
	if e.sparseRatio > 0 && highest > count*e.sparseRatio && highest > e.sparseSafe {
		if e.convertSparse == off {
			e.refuse(t, "excessively sparse array")
		}
		return 0
	}
	return highest
}

func (e *encoder) array(t *lua.Table, length, depth int) {
	e.AddByte('[')
	for i := range length {
		if i > 0 {
			e.AddByte(',')
		}
		e.value(lua.Item(t, i+1), depth+1)
	}
	e.AddByte(']')
}

func (e *encoder) object(t *lua.Table, depth int) {
	e.AddByte('{')
	start := len(e.Bytes)
	for key, value := e.VM.Next(t, lua.Nil); key != lua.Nil; key, value = e.VM.Next(t, key) {
		if len(e.Bytes) > start {
			e.AddByte(',')
		}
		switch key := key.(type) {
		case lua.String:
			e.text(string(key))
		case lua.Number:
			e.AddByte('"')
			e.number(key)
			e.AddByte('"')
		default:
			e.refuse(key, "table key must be a number or string")
		}
		e.AddByte(':')
		e.value(value, depth+1)
	}
	e.AddByte('}')
}

func (e *encoder) number(n lua.Number) {
	f := float64(n)
	switch invalid := math.IsInf(f, 0) || math.IsNaN(f); {
	case invalid && e.encodeInvalid == off:
		e.refuse(n, "must not be NaN or Inf")
	case invalid && e.encodeInvalid == asNull:
		e.Add("null")
	case math.IsNaN(f):
		e.Add("nan")
	default:
		e.Grow(32)
		e.Bytes = numeral.AppendC(e.Bytes, f, 'g', e.precision)
	}
}

func (e *encoder) text(text string) {
	const hex = "0123456789abcdef"
	e.VM.Spend(len(text) / 8)
	e.AddByte('"')
	copied := 0
	for i := range len(text) {
		b := text[i]
		if b >= ' ' && b != '"' && b != '\\' && b != '/' && b != 0x7f {
			continue
		}
		e.Add(text[copied:i])
		copied = i + 1
		e.Grow(len(`\u0000`))
		if short := strings.IndexByte(escapedBytes, b); short >= 0 {
			e.Bytes = append(e.Bytes, '\\', escapeLetters[short])
		} else {
			e.Bytes = append(e.Bytes, '\\', 'u', '0', '0', hex[b/16], hex[b%16])
		}
	}
	e.Add(text[copied:])
	e.AddByte('"')
}
