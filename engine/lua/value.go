package lua

import (
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/redglass/redglass/engine/lua/numeral"
)

// The types of Lua values. Read and write a Table with this package's functions, never with its own methods.
type (
	Value    = glua.LValue
	Bool     = glua.LBool
	Number   = glua.LNumber
	String   = glua.LString
	Table    = glua.LTable
	Function = glua.LFunction
	UserData = glua.LUserData
)

// Nil is Lua's nil.
var Nil = glua.LNil

// IsTrue reports whether v is neither nil nor false.
func IsTrue(v Value) bool { return glua.LVAsBool(v) }

// TypeName returns what Lua's type does.
func TypeName(v Value) string { return v.Type().String() }

// ToNumber converts a number, or a string that spells one.
func ToNumber(v Value) (float64, bool) {
	switch v := v.(type) {
	case Number:
		return float64(v), true
	case String:
		return numeral.Parse(string(v))
	}
	return 0, false
}

// ToString converts a string or a number.
func ToString(v Value) (string, bool) {
	switch v := v.(type) {
	case String:
		return string(v), true
	case Number:
		var digits [32]byte
		return string(numeral.Append(digits[:0], float64(v))), true
	}
	return "", false
}

// CString cuts text at its first NUL, as happens wherever Redis hands a Lua string to C.
func CString(text string) string {
	text, _, _ = strings.Cut(text, "\x00")
	return text
}

// hidden makes a Go type a Value, for bookkeeping that scripts never see.
type hidden struct{}

func (hidden) String() string        { return "hidden" }
func (hidden) Type() glua.LValueType { return glua.LTChannel }
