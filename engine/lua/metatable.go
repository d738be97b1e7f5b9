package lua

// A seal, in place of a metatable, makes a table read-only. A guard's seal extends to the tables that it is the
// metatable of.
type seal struct {
	hidden
	guard bool
}

// Seal makes a table that has no metatable read-only.
func Seal(t *Table) *Table {
	t.Metatable = seal{}
	return t
}

func isSealed(t *Table) bool {
	switch meta := t.Metatable.(type) {
	case seal:
		return true
	case *Table:
		return meta.Metatable == seal{guard: true}
	}
	return false
}

// borrowed, in place of a metatable, marks a table that shares its content with another.
type borrowed struct{ hidden }

// LazyCopy returns a copy of a table that never changes. The content is copied only if the copy is written to.
func (vm *VM) LazyCopy(original *Table) *Table {
	vm.Charge(tableBytes)
	t := *original
	t.Metatable = borrowed{}
	return &t
}

// beforeWrite comes before every change to a table.
func (vm *VM) beforeWrite(t *Table) {
	switch {
	case t.Metatable == Nil:
	case isSealed(t):
		vm.fault("Attempt to modify a readonly table")
	case t.Metatable == borrowed{}:
		t.Metatable = Nil
		vm.compact(t)
	}
}

// Guard makes a table read-only, and looks up the keys that it lacks in fallback. With no fallback they are errors.
func (vm *VM) Guard(t, fallback *Table) {
	var missing Value = fallback
	if fallback == nil {
		missing = vm.NewFunction(missingGlobal)
	}
	meta := vm.NewRecord("__index", missing)
	meta.Metatable, t.Metatable = seal{guard: true}, meta
}

func missingGlobal(c Call) int {
	name, ok := ToString(c.Arg(2))
	if !ok {
		c.Fail("Second argument to luaProtectedTableError must be a string or number")
	}
	return c.Fail("Script attempted to access nonexistent global variable '" + CString(name) + "'")
}

// Metatable returns the metatable that a script may see, or nil.
func (vm *VM) Metatable(v Value) *Table {
	switch v := v.(type) {
	case *Table:
		meta, _ := v.Metatable.(*Table)
		return meta
	case String:
		return vm.stringMeta
	}
	return nil
}

// Metamethod returns a field of v's metatable, or Nil.
func (vm *VM) Metamethod(v Value, event string) Value {
	if meta := vm.Metatable(v); meta != nil {
		return meta.RawGetString(event)
	}
	return Nil
}

// SetMetatable takes a table or Nil.
func (vm *VM) SetMetatable(t *Table, meta Value) {
	vm.beforeWrite(t)
	t.Metatable = meta
}
