package lua

import (
	"unsafe"

	glua "github.com/yuin/gopher-lua"
)

// About what gopher-lua's values take on the Go heap.
const (
	slotBytes        = 16
	stringBytes      = 16
	numberBytes      = 8
	tableBytes       = 96
	hashBytes        = 640
	entryBytes       = 128
	functionBytes    = 128
	instructionBytes = 96
	threadBytes      = 96 << 10
	// A shorter string is counted wherever it appears, which is cheaper than remembering it.
	sharedStringBytes = 64
)

// A census adds up the values that can be reached. The Go heap could not tell us: it holds the keyspace too, and its
// size is not replayable.
type census struct {
	vm             *VM
	seen           map[any]struct{}
	pending        []Value
	bytes, visited int
}

// MemoryInUse returns the bytes of the values that can still be reached, and pays for counting them.
func (vm *VM) MemoryInUse() int {
	c := vm.takeCensus()
	vm.live = c.bytes
	vm.Spend(c.visited)
	return c.bytes
}

// Footprint is MemoryInUse for an onlooker: it costs a running script nothing.
func (vm *VM) Footprint() int { return vm.takeCensus().bytes }

func (vm *VM) takeCensus() census {
	c := census{vm: vm, seen: map[any]struct{}{}, bytes: vm.buffered}
	if vm.Globals != nil {
		c.visit(vm.Globals)
	}
	for _, thread := range vm.running {
		c.visit(thread)
	}
	if vm.Retained != nil {
		for v := range vm.Retained {
			c.visit(v)
		}
	}
	for v := range vm.names { // the total is the same in any order
		c.visit(v)
	}
	for len(c.pending) > 0 {
		last := c.pending[len(c.pending)-1]
		c.pending = c.pending[:len(c.pending)-1]
		c.open(last)
	}
	return c
}

func (c *census) isNew(identity any) bool {
	_, seen := c.seen[identity]
	c.seen[identity] = struct{}{}
	return !seen
}

func (c *census) visit(v Value) {
	c.visited++
	switch v := v.(type) {
	case Number:
		c.bytes += numberBytes
	case String:
		if len(v) < sharedStringBytes || c.isNew(unsafe.StringData(string(v))) {
			c.bytes += stringBytes + len(v)
		}
	case *Table, *Function, *glua.LState, *chunk:
		if c.isNew(v) {
			c.pending = append(c.pending, v)
		}
	case *coroutine:
		if v.thread != nil {
			c.visit(v.thread)
		}
	}
}

func (c *census) open(v Value) {
	switch v := v.(type) {
	case *Table:
		c.openTable(v)
	case *Function:
		c.bytes += functionBytes
		c.visit(chunkOf(v))
		for _, upvalue := range v.Upvalues {
			c.visit(upvalue.Value())
		}
	case *chunk:
		if v != nil {
			c.bytes += v.bytes
		}
	case *glua.LState:
		c.openThread(v)
	}
}

func (c *census) openTable(t *Table) {
	c.visit(t.Metatable)
	for i := range t.Len() {
		c.visit(t.RawGetInt(i + 1))
	}
	entries := clearedKeys(t)
	for key, value := t.Next(arrayEnd(t)); key != Nil; key, value = t.Next(key) {
		c.visit(key)
		c.visit(value)
		entries++
	}
	const leastSlots = 32
	c.bytes += tableBytes + max(t.Len(), min(t.Len(), 1)*leastSlots/2)*slotBytes + min(entries, 1)*hashBytes +
		entries*entryBytes
}

// openThread reads every register, by counting from the top frame's first one in both directions.
func (c *census) openThread(thread *glua.LState) {
	c.bytes += threadBytes
	for i := range thread.GetTop() {
		c.bytes += slotBytes
		c.visit(thread.Get(i + 1))
	}
	frame, ok := thread.GetStack(0)
	for i := 0; ok; i-- {
		_, v := thread.GetLocal(frame, i)
		c.bytes += slotBytes
		c.visit(v)
		ok = v != stackBottom{}
	}
}
