package lua

import (
	"math"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/redglass/redglass/engine/lua/numeral"
	"github.com/redglass/redglass/engine/lua/syntax"
)

const (
	arithmetic = "perform arithmetic on"
	// maxMetaChain is how many __index or __newindex tables Lua follows.
	maxMetaChain = 100
	// noOperand is the position of a value that has no name in the source.
	noOperand = math.MaxInt
)

func (vm *VM) addOperators() {
	for op, run := range [syntax.Operators]func(Call) int{
		syntax.Get:       func(c Call) int { return c.Return(c.index(c.Arg(1), c.Arg(2), 0)) },
		syntax.Set:       set,
		syntax.SetGlobal: func(c Call) int { return c.Fail("Attempt to modify a readonly table") },
		syntax.Length:    length,
		syntax.Concat:    concat,
		syntax.Modulo:    arithmeticOperator("__mod", numeral.Modulo),
		syntax.Power:     arithmeticOperator("__pow", numeral.Power),
		syntax.LoopBound: loopBound,
		syntax.Identity:  identity,
		syntax.ArgTable:  argTable,
		syntax.Construct: construct,
	} {
		vm.operators[op] = vm.NewFunction(run)
	}

	// gopher-lua tries metamethods before its own faulty coercion, and its errors leave some types out.
	// So the types that cannot have a metatable get one that scripts do not see.
	common := Library{
		{"__call", func(c Call) int { return c.misused("call", 0, c.Arg(1)) }},
		{"__unm", negate},
	}
	for _, example := range []Value{Nil, glua.LTrue, Number(0), &Function{}, &coroutine{}} {
		vm.root.SetMetatable(example, vm.NewLibrary(common))
	}
	vm.root.SetMetatable(String(""), vm.NewLibrary(append(common,
		Entry{"__add", arithmeticOperator("__add", func(a, b float64) float64 { return a + b })},
		Entry{"__sub", arithmeticOperator("__sub", func(a, b float64) float64 { return a - b })},
		Entry{"__mul", arithmeticOperator("__mul", func(a, b float64) float64 { return a * b })},
		Entry{"__div", arithmeticOperator("__div", func(a, b float64) float64 { return a / b })},
	)))
}

// NewUserData returns a value that is equal only to itself.
func (vm *VM) NewUserData() *UserData { return &UserData{Metatable: vm.root.GetMetatable(Nil)} }

// SetStringMethods sets the table in which s:upper() is looked up.
func (vm *VM) SetStringMethods(methods *Table) {
	vm.stringMeta = Seal(vm.NewRecord("__index", methods))
	Define(vm.root.GetMetatable(String("")).(*Table), "__index", methods)
}

// Index reads object[key], with its metamethods.
func (c Call) Index(object, key Value) Value { return c.index(object, key, noOperand) }

func (c Call) index(object, key Value, operand int) Value {
	c.Weigh(key)
	for range maxMetaChain {
		t, isTable := object.(*Table)
		if isTable {
			if v := RawGet(t, key); v != Nil {
				return v
			}
		}
		switch handler := c.Metamethod(object, "__index"); handler.Type() {
		case glua.LTNil:
			if !isTable {
				c.misused("index", operand, object)
			}
			return Nil
		case glua.LTFunction:
			return c.Invoke(handler, object, key)
		default:
			object, operand = handler, noOperand
		}
	}
	c.Fail("loop in gettable")
	return Nil
}

func set(c Call) int {
	object, key, value, operand := c.Arg(1), c.Arg(2), c.Arg(3), 0
	for range maxMetaChain {
		t, isTable := object.(*Table)
		if !isTable {
			return c.misused("index", operand, object)
		}
		handler := c.Metamethod(t, "__newindex")
		if handler == Nil || RawGet(t, key) != Nil {
			c.RawSet(t, key, value)
			return 0
		}
		if c.checkKey(key); handler.Type() == glua.LTFunction {
			c.Invoke(handler, object, key, value)
			return 0
		}
		object, operand = handler, noOperand
	}
	return c.Fail("loop in settable")
}

func identity(c Call) int {
	c.Spend(c.Count() / 4)
	c.Weigh(c.Arg(1))
	return c.Count()
}

func length(c Call) int {
	switch v := c.Arg(1).(type) {
	case String:
		return c.ReturnInt(len(v))
	case *Table:
		return c.ReturnInt(v.Len())
	}
	return c.misused("get length of", 0, c.Arg(1))
}

func (vm *VM) binaryMetamethod(a, b Value, event string) Value {
	if handler := vm.Metamethod(a, event); handler != Nil {
		return handler
	}
	return vm.Metamethod(b, event)
}

func arithmeticOperator(event string, apply func(a, b float64) float64) func(Call) int {
	return func(c Call) int {
		left, right := c.Arg(1), c.Arg(2)
		a, leftOK := c.ToNumber(left)
		b, rightOK := c.ToNumber(right)
		if leftOK && rightOK {
			return c.ReturnNumber(apply(a, b))
		}
		if handler := c.binaryMetamethod(left, right, event); handler != Nil {
			return c.Return(c.Invoke(handler, left, right))
		}
		if leftOK {
			return c.misused(arithmetic, 1, right)
		}
		return c.misused(arithmetic, 0, left)
	}
}

func negate(c Call) int {
	if f, ok := c.ToNumber(c.Arg(1)); ok {
		return c.ReturnNumber(-f)
	}
	return c.misused(arithmetic, 0, c.Arg(1))
}

// concat works from the right, as Lua does, and joins each run of strings and numbers at once.
func concat(c Call) int {
	for last := c.Count(); last > 1; last = c.Count() {
		first := last + 1
		for first > 1 && glua.LVCanConvToString(c.Arg(first-1)) {
			first--
		}
		var result Value
		if first < last {
			result = c.join(first, last)
		} else {
			first = last - 1
			result = c.concatObjects(first)
		}
		c.stack.SetTop(first)
		c.stack.Replace(first, result)
	}
	return 1
}

func (c Call) join(first, last int) Value {
	var digits [32]byte
	size := 0
	for i := first; i <= last; i++ {
		if text, ok := c.Arg(i).(String); ok {
			size += len(text)
		} else {
			size += len(digits) / 2
		}
	}
	c.Charge(stringBytes + size)
	var joined strings.Builder
	joined.Grow(size)
	for i := first; i <= last; i++ {
		if text, ok := c.Arg(i).(String); ok {
			joined.WriteString(string(text))
		} else {
			joined.Write(numeral.Append(digits[:0], c.Number(i)))
		}
	}
	return String(joined.String())
}

func (c Call) concatObjects(first int) Value {
	left, right := c.Arg(first), c.Arg(first+1)
	handler := c.binaryMetamethod(left, right, "__concat")
	if handler == Nil {
		if glua.LVCanConvToString(left) {
			first++
		}
		c.misused("concatenate", first-1, c.Arg(first))
	}
	return c.Invoke(handler, left, right)
}

// Less is Lua's < operator, for a library function.
func (c Call) Less(a, b Value) bool {
	switch x := a.(type) {
	case Number:
		if y, ok := b.(Number); ok {
			return x < y
		}
	case String:
		if y, ok := b.(String); ok {
			c.Spend(min(len(x), len(y)) / bytesPerStep)
			return x < y
		}
	}
	handler := c.Metamethod(a, "__lt")
	if handler == Nil || handler != c.Metamethod(b, "__lt") {
		c.fault(cannotCompare(TypeName(a), TypeName(b)))
	}
	return IsTrue(c.Invoke(handler, a, b))
}

func loopBound(c Call) int {
	f, ok := c.ToNumber(c.Arg(1))
	if !ok {
		return c.Fail("'for' " + c.Text(2) + " must be a number")
	}
	return c.ReturnNumber(f)
}

func argTable(c Call) int {
	t := c.NewList(c.Count(), func(i int) Value { return c.Arg(i + 1) })
	Define(t, "n", Number(c.Count()))
	return c.Return(t)
}

func construct(c Call) int {
	count, pieces := c.Int(1), c.Table(2)
	field := func(i int) (key, value Value) {
		piece, _ := Item(pieces, 1+i/syntax.FieldsPerPiece).(*Table)
		slot := 2 * (i % syntax.FieldsPerPiece)
		return Item(piece, slot+1), Item(piece, slot+2)
	}
	var items []Value
	for i := range count {
		if key, value := field(i); key == c.operators[syntax.Construct] {
			items = append(items, value)
		}
	}
	total := len(items) + c.Count() - 2
	t := c.NewList(total, func(i int) Value {
		if i < len(items) {
			return items[i]
		}
		return c.Arg(3 + i - len(items))
	})
	for i := range count {
		key, value := field(i)
		if index, ok := asIndex(key); key != c.operators[syntax.Construct] && (!ok || index > total) {
			c.RawSet(t, key, value)
		}
	}
	return c.Return(t)
}
