// Package lua runs Lua 5.1 as Redis does, on gopher-lua's compiler and machine.
//
// gopher-lua is used as released, and mended from outside. Package syntax rewrites what it would miscompile, and sends
// the operations that it gets wrong to the functions in operators.go. Its libraries are never opened: package stdlib and
// its neighbours take their place. Errors are Go panics that [VM.Try] catches.
//
// Every script is bounded in steps, memory and nesting, and none of those bounds reads a clock. So a library function
// calls [VM.Spend] for work that grows with its input, and [VM.Charge] before it allocates.
package lua

import (
	"iter"

	glua "github.com/yuin/gopher-lua"

	"github.com/redglass/redglass/engine/lua/syntax"
)

// A VM is one node's Lua.
type VM struct {
	Limits Limits
	// Globals are those of the chunks that a script loads.
	Globals *Table
	// Retained, if set, lists the values that the owner keeps between runs, which count towards the memory limit.
	Retained iter.Seq[Value]

	meter
	counter    stepCounter
	root       *glua.LState
	operators  [syntax.Operators]*Function
	stringMeta *Table
	// running are the threads that have entered each other, innermost last, and spare has one for each such level.
	running, spare []*glua.LState
	nesting        int
	coroutines     coroutines
	passing        []Value // from one thread to another
	// names stand in for addresses, which would differ from one run to the next.
	names    map[Value]int
	lastName int
}

// New returns a VM with no libraries.
func New() *VM {
	vm := &VM{root: newState(glua.Options{SkipOpenLibs: true, CallStackSize: 1, RegistrySize: firstRegisters})}
	vm.counter.vm = vm
	vm.addOperators()
	return vm
}

// Run calls body, which may call into Lua, with a fresh budget. It returns the error that ended it, if any.
func (vm *VM) Run(body func(Call)) (err *Error) {
	vm.steps, vm.work, vm.fuel = 0, 0, stepsPerCheck
	err = vm.protect(body)
	vm.steps += int64(stepsPerCheck - vm.fuel + vm.work)
	if len(vm.spare) > roomyLevels {
		clear(vm.spare[roomyLevels:])
	}
	vm.names = nil
	return err
}

// Try calls body and returns the error that ended it, unless that is one that no script may catch.
func (vm *VM) Try(body func(Call)) *Error {
	err := vm.protect(body)
	if err != nil && err.Fatal {
		err.raise()
	}
	return err
}

// protect gives body a thread of its own, because an error closes the upvalues of every frame on its thread.
// A thread that failed is dropped, which spares unwinding it.
func (vm *VM) protect(body func(Call)) (err *Error) {
	level, nesting := len(vm.running), vm.nesting
	for level >= len(vm.spare) {
		vm.spare = append(vm.spare, nil)
	}
	if vm.spare[level] == nil {
		vm.spare[level] = vm.newThread(level < roomyLevels)
	}
	thread := vm.spare[level]
	vm.running = append(vm.running, thread)
	defer func() {
		if caught := recover(); caught != nil {
			vm.passing, vm.spare[level] = nil, nil
			err = vm.explain(caught)
		}
		clear(vm.running[level:])
		vm.running, vm.nesting = vm.running[:level], nesting
	}()
	body(Call{vm, thread})
	thread.SetTop(1)
	return nil
}

// The sizes of threads. Only the outermost few are roomy, so that all of them together stay small.
const (
	roomyLevels                    = 4
	firstRegisters, registerGrowth = 128, 2048
	roomyFrames, roomyRegisters    = 20000, 1 << 18
	smallFrames, smallRegisters    = 2000, 1<<14 + 1<<10
)

// stackBottom lies in the first register of every thread.
type stackBottom struct{ hidden }

func (vm *VM) newThread(roomy bool) *glua.LState {
	vm.root.Options = glua.Options{
		CallStackSize: smallFrames, MinimizeStackMemory: true,
		RegistrySize: firstRegisters, RegistryGrowStep: registerGrowth, RegistryMaxSize: smallRegisters,
	}
	if roomy {
		vm.root.Options.CallStackSize, vm.root.Options.RegistryMaxSize = roomyFrames, roomyRegisters
	}
	vm.steps += threadSteps
	thread, _ := vm.root.NewThread()
	thread.SetContext(&vm.counter)
	thread.Panic = vm.machineFault
	thread.Push(stackBottom{})
	return thread
}

// Name returns a number that tells a table, function or coroutine from the others, for as long as the script runs.
func (vm *VM) Name(v Value) int {
	if vm.names == nil {
		vm.names = map[Value]int{}
	}
	if vm.names[v] == 0 {
		vm.Charge(entryBytes)
		vm.lastName++
		vm.names[v] = vm.lastName
	}
	return vm.names[v]
}

// NewFunction wraps a Go function, which returns how many results it pushed.
// It must be told the values that the function holds on to, so that they count as in use.
func (vm *VM) NewFunction(run func(Call) int, held ...Value) *Function {
	vm.Charge(functionBytes)
	return vm.root.NewClosure(func(thread *glua.LState) int { return run(Call{vm, thread}) }, held...)
}

// A Library is named functions, in the order that pairs lists them.
type Library []Entry

// An Entry is one function of a Library.
type Entry struct {
	Name string
	Run  func(Call) int
}

// Func returns an Entry.
func Func(name string, run func(Call) int) Entry { return Entry{name, run} }

// NewLibrary returns a table of the functions.
func (vm *VM) NewLibrary(library Library) *Table {
	t := vm.NewTable(0, len(library))
	for _, entry := range library {
		t.RawSetString(entry.Name, vm.NewFunction(entry.Run))
	}
	return t
}

// Define writes a named field, even of a read-only table.
func Define(t *Table, name string, value Value) { t.RawSetString(name, value) }
