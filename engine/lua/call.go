package lua

import (
	"strconv"

	glua "github.com/yuin/gopher-lua"

	"github.com/redglass/redglass/engine/lua/numeral"
)

// A Call is a Go function's view of the stack: its arguments, counted from 1, and then what it has pushed.
type Call struct {
	*VM
	stack *glua.LState
}

// Count returns the number of values on the stack.
func (c Call) Count() int { return c.stack.GetTop() }

// Arg returns an argument, or Nil if there are too few.
func (c Call) Arg(i int) Value { return c.stack.Get(i) }

// Push adds a result.
func (c Call) Push(v Value) { c.stack.Push(v) }

// Pop takes the last value off the stack.
func (c Call) Pop() Value {
	v := c.stack.Get(-1)
	c.stack.Pop(1)
	return v
}

// Return pushes the results and returns how many they are.
func (c Call) Return(results ...Value) int {
	for _, v := range results {
		c.stack.Push(v)
	}
	return len(results)
}

// ReturnNumber is Return for one number.
func (c Call) ReturnNumber(f float64) int { return c.Return(Number(f)) }

// ReturnInt is Return for one whole number.
func (c Call) ReturnInt(n int) int { return c.Return(Number(n)) }

// HasRoom reports whether Redis would let a library function push that many more values.
func (c Call) HasRoom(values int) bool { return values <= MaxResults-c.Count() }

// enter counts a call from Go into Lua. An error restores the count when it is caught.
func (vm *VM) enter() {
	if vm.nesting++; vm.nesting >= maxNesting {
		vm.fault("C stack overflow")
	}
}

// Invoke calls a function and returns its first result.
func (c Call) Invoke(function Value, args ...Value) Value {
	c.Push(function)
	c.Return(args...)
	c.enter()
	c.stack.Call(len(args), 1)
	c.nesting--
	return c.Pop()
}

// TryArgs calls argument 1 with the next count of them. Unless that fails, it pushes true and the results.
func (c Call) TryArgs(count int) (pushed int, err *Error) {
	c.Spend(count)
	err = c.Try(func(inner Call) {
		for i := range 1 + count {
			inner.Push(c.Arg(i + 1))
		}
		c.enter()
		inner.stack.Call(count, glua.MultRet)
		inner.send(2)
	})
	if err != nil {
		return 0, err
	}
	return c.Return(glua.LTrue) + c.receive(), nil
}

// send puts the arguments from first on where another thread can receive them.
func (c Call) send(first int) {
	for i := first; i <= c.Count(); i++ {
		c.passing = append(c.passing, c.Arg(i))
	}
}

func (c Call) receive() int {
	values := c.passing
	c.passing = values[:0]
	c.Return(values...)
	clear(values)
	c.Spend(len(values))
	return len(values)
}

// BadArg raises the error for an argument.
func (c Call) BadArg(i int, reason string) int {
	function := c.frame(1).site.Operand(0)
	if function.Name == "" {
		function.Name = "?"
	}
	if function.Kind == "method" {
		if i--; i == 0 {
			return c.Fail("calling '" + function.Name + "' on bad self (" + reason + ")")
		}
	}
	return c.Fail("bad argument #" + strconv.Itoa(i) + " to '" + function.Name + "' (" + reason + ")")
}

// Require raises BadArg unless ok.
func (c Call) Require(ok bool, i int, reason string) {
	if !ok {
		c.BadArg(i, reason)
	}
}

// BadType raises the error for an argument of the wrong type.
func (c Call) BadType(i int, wanted string) {
	got := "no value"
	if i <= c.Count() {
		got = TypeName(c.Arg(i))
	}
	c.BadArg(i, wanted+" expected, got "+got)
}

// Any returns an argument that must be there, though it may be nil.
func (c Call) Any(i int) Value {
	c.Require(i <= c.Count(), i, "value expected")
	return c.Arg(i)
}

// Table returns an argument that must be a table.
func (c Call) Table(i int) *Table {
	t, ok := c.Arg(i).(*Table)
	if !ok {
		c.BadType(i, "table")
	}
	return t
}

// Function returns an argument that must be a function.
func (c Call) Function(i int) *Function {
	f, ok := c.Arg(i).(*Function)
	if !ok {
		c.BadType(i, "function")
	}
	return f
}

// Text returns an argument that must be a string or a number.
func (c Call) Text(i int) string {
	text, ok := ToString(c.Arg(i))
	if !ok {
		c.BadType(i, "string")
	}
	return text
}

// TextOr is Text for an optional argument.
func (c Call) TextOr(i int, otherwise string) string {
	if c.Arg(i) == Nil {
		return otherwise
	}
	return c.Text(i)
}

// ToNumber is the function of that name, paid for.
func (vm *VM) ToNumber(v Value) (float64, bool) {
	if text, ok := v.(String); ok {
		vm.Spend(len(text) / 4)
	}
	return ToNumber(v)
}

// Number returns an argument that must be a number, or a string that spells one.
func (c Call) Number(i int) float64 {
	f, ok := c.ToNumber(c.Arg(i))
	if !ok {
		c.BadType(i, "number")
	}
	return f
}

// Int is Number without the fraction.
func (c Call) Int(i int) int { return int(numeral.Truncate(c.Number(i))) }

// IntOr is Int for an optional argument.
func (c Call) IntOr(i, otherwise int) int {
	if c.Arg(i) == Nil {
		return otherwise
	}
	return c.Int(i)
}

// Int32 is IntOr where Lua takes a C int, which wraps around.
func (c Call) Int32(i, otherwise int) int { return int(int32(c.IntOr(i, otherwise))) }

// Option returns the position of an argument among the choices. With otherwise empty, the argument must be there.
func (c Call) Option(i int, otherwise string, choices ...string) int {
	name := otherwise
	if otherwise == "" || c.Arg(i) != Nil {
		name = CString(c.Text(i))
	}
	for position, choice := range choices {
		if choice == name {
			return position
		}
	}
	return c.BadArg(i, "invalid option '"+name+"'")
}
