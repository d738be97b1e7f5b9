package lua

import (
	"iter"
	"math"

	glua "github.com/yuin/gopher-lua"
)

// gopher-lua keeps every positive integer key in an array, so t[6e7] = 1 would allocate a gigabyte. Here the array grows
// only at its end, which gives these invariants:
//
//   - The array's last element is not nil, so its length is a border in Lua's sense and costs nothing to find.
//   - An integer key beyond the next index is a sparseKey in the hash part. It moves over when the array reaches it.
//   - A sparseKey that is cleared holds a vacancy, so that a traversal can tell which part it had come to.
type (
	sparseKey int64
	vacancy   struct{ hidden }
)

func (sparseKey) String() string        { return "sparse key" }
func (sparseKey) Type() glua.LValueType { return glua.LTChannel }

// A ledger counts the keys cleared from the hash part, which gopher-lua never forgets. A table holds it under ledgerKey.
type (
	ledger struct {
		hidden
		cleared, tolerated int
	}
	ledgerKey struct{ hidden }
)

// NewTable returns a table with room for that many list items and named fields.
func (vm *VM) NewTable(items, fields int) *Table {
	vm.Charge(tableBytes + items*slotBytes + min(fields, 1)*hashBytes)
	return vm.root.CreateTable(items, fields)
}

// NewRecord returns a table of one field.
func (vm *VM) NewRecord(name string, value Value) *Table {
	t := vm.NewTable(0, 1)
	t.RawSetString(name, value)
	return t
}

// NewList returns a table of the items.
func (vm *VM) NewList(count int, item func(i int) Value) *Table {
	t := vm.NewTable(count, 0)
	last := 0
	for i := range count {
		v := item(i)
		if t.RawSetInt(i+1, v); v != Nil {
			last = i + 1
		}
	}
	truncate(t, count, last)
	return t
}

func truncate(t *Table, from, to int) {
	for ; from > to; from-- {
		t.Remove(from)
	}
}

// Len returns what the # operator does.
func Len(t *Table) int { return t.Len() }

func asIndex(key Value) (int, bool) {
	n, ok := key.(Number)
	if !ok || !(n >= 1 && n <= 1<<53) {
		return 0, false
	}
	return int(n), Number(int(n)) == n
}

// Field reads a named field, ignoring metatables.
func Field(t *Table, name string) Value { return t.RawGetString(name) }

// Item reads t[i], ignoring metatables.
func Item(t *Table, i int) Value {
	if i < 1 {
		return t.RawGetH(Number(i))
	}
	v := t.RawGetInt(i)
	if v == Nil {
		if v = t.RawGetH(sparseKey(i)); v == (vacancy{}) {
			return Nil
		}
	}
	return v
}

// RawGet reads t[key], ignoring metatables.
func RawGet(t *Table, key Value) Value {
	if i, ok := asIndex(key); ok {
		return Item(t, i)
	}
	return t.RawGetH(key)
}

// RawSet writes t[key], ignoring metatables.
func (vm *VM) RawSet(t *Table, key, value Value) {
	if i, ok := asIndex(key); ok {
		vm.SetItem(t, i, value)
		return
	}
	vm.beforeWrite(t)
	vm.checkKey(key)
	vm.setHashed(t, key, value)
}

func (vm *VM) checkKey(key Value) {
	if key == Nil {
		vm.fault("table index is nil")
	} else if n, ok := key.(Number); ok && math.IsNaN(float64(n)) {
		vm.fault("table index is NaN")
	}
}

// SetItem writes t[i], ignoring metatables.
func (vm *VM) SetItem(t *Table, i int, value Value) {
	vm.beforeWrite(t)
	switch n := t.Len(); {
	case i < 1:
		vm.setHashed(t, Number(i), value)
	case i == n && value == Nil:
		t.Remove(n)
		truncate(t, n-1, t.Len())
	case i <= n:
		t.RawSetInt(i, value)
	case i == n+1 && value != Nil:
		vm.extend(t, i, value)
	case value != Nil:
		vm.setHashed(t, sparseKey(i), value)
	case Item(t, i) != Nil:
		vm.setHashed(t, sparseKey(i), vacancy{})
	}
}

// extend appends to the array, and then moves over the sparse keys that follow.
func (vm *VM) extend(t *Table, i int, value Value) {
	for ; value != Nil && value != (vacancy{}); i++ {
		if i >= glua.MaxArrayIndex {
			vm.fault("table overflow")
		}
		vm.Charge(2 * slotBytes)
		t.RawSetInt(i, value)
		if value = t.RawGetH(sparseKey(i + 1)); value != Nil {
			vm.setHashed(t, sparseKey(i+1), Nil)
		}
	}
}

func (vm *VM) setHashed(t *Table, key, value Value) {
	vm.Weigh(key)
	existed := t.RawGetH(key) != Nil
	switch clearing := value == Nil || value == (vacancy{}); {
	case clearing && !existed:
		return
	case clearing:
		ledgerOf(t).cleared++
	case !existed:
		vm.Charge(entryBytes)
		// Lua does not let a traversal go on after a new key, so the order is now free to change.
		if l, ok := t.RawGetH(ledgerKey{}).(*ledger); ok && l.cleared > l.tolerated {
			vm.compact(t)
		}
	}
	t.RawSetH(key, value)
}

const toleratedAtFirst = 64

func ledgerOf(t *Table) *ledger {
	l, ok := t.RawGetH(ledgerKey{}).(*ledger)
	if !ok {
		l = &ledger{tolerated: toleratedAtFirst}
		t.RawSetH(ledgerKey{}, l)
	}
	return l
}

func clearedKeys(t *Table) int {
	if l, ok := t.RawGetH(ledgerKey{}).(*ledger); ok {
		return l.cleared
	}
	return 0
}

func (vm *VM) compact(t *Table) {
	fresh := vm.NewList(t.Len(), func(i int) Value { return t.RawGetInt(i + 1) })
	size := t.Len()
	for key, value := t.Next(arrayEnd(t)); key != Nil; key, value = t.Next(key) {
		if value != (vacancy{}) && key != (ledgerKey{}) {
			fresh.RawSetH(key, value)
			size++
		}
	}
	ledgerOf(fresh).tolerated += size
	fresh.Metatable = t.Metatable
	*t = *fresh
	vm.Spend(size)
}

// arrayEnd returns the key after which gopher-lua's traversal comes to the hash part.
func arrayEnd(t *Table) Value {
	if n := t.Len(); n > 0 {
		return Number(n)
	}
	return Nil
}

// Next is Lua's next. The order is the array's, and then that in which the keys were added.
func (vm *VM) Next(t *Table, key Value) (Value, Value) {
	vm.Weigh(key)
	from, isIndex := asIndex(key)
	if isIndex && from > t.Len() {
		if key = sparseKey(from); t.RawGetH(key) == Nil {
			key = arrayEnd(t) // the array was cut short since
		}
	} else if key == Nil {
		vm.Spend(clearedKeys(t))
	}
	key, value := t.Next(key)
	for value == (vacancy{}) || key == (ledgerKey{}) {
		vm.Spend(1)
		key, value = t.Next(key)
	}
	if sparse, ok := key.(sparseKey); ok {
		return Number(sparse), value
	}
	if to, ok := asIndex(key); ok {
		vm.Spend(max(to-from, 0) / 8) // for the holes on the way
	}
	return key, value
}

// Pairs ranges over a table in the order of Next.
func (vm *VM) Pairs(t *Table) iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		for key, value := vm.Next(t, Nil); key != Nil && yield(key, value); key, value = vm.Next(t, key) {
			vm.Spend(2)
		}
	}
}
