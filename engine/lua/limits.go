package lua

import (
	"context"
	"runtime"
	"strings"
)

// Limits bound each run. A zero is no bound.
type Limits struct {
	// Steps is the budget of instructions, in which the work of library functions is counted too.
	Steps int64
	// Memory is how many bytes of values may be in use at once.
	Memory int
	// Watch is called every so often, and may call [VM.Stop].
	Watch func()
}

const (
	// MaxResults is the most values that a library function returns, as in Redis.
	MaxResults = 8000
	// maxNesting bounds calls from Go into Lua, as Redis bounds those from C.
	maxNesting = 200
	// maxGoFrames does the same for metamethods and iterators, which gopher-lua calls without telling us.
	// Too deep a Go stack would kill a wasm instance.
	maxGoFrames = 2500

	stepsPerCheck = 1024
	stepsPerYield = 4 * stepsPerCheck
	threadSteps   = 500
	bytesPerStep  = 64
	// unseenBytesPerStep is a guess at what gopher-lua allocates by itself. It only decides when a census is due.
	unseenBytesPerStep = 48
)

// The errors of the limits, which no script can catch.
const (
	OutOfSteps  = "ERR Script stopped: it ran more instructions than lua-instruction-limit allows"
	OutOfMemory = "ERR Script stopped: it needs more memory than lua-memory-limit allows"
)

type meter struct {
	// fuel is the instructions until the next check, and work the library steps since the last.
	fuel, work int
	steps      int64
	sinceYield int
	// live is what the last census found in use, and charged what has been allocated since.
	live, charged int
	// buffered is the bytes of the Buffers that wait for Lua code to return.
	buffered int
}

// stepCounter is the context that gopher-lua asks, before each instruction, whether it is done.
type stepCounter struct {
	context.Context
	vm *VM
}

func (s *stepCounter) Done() <-chan struct{} {
	if s.vm.fuel--; s.vm.fuel <= 0 {
		s.vm.checkBetweenInstructions()
	}
	return nil
}

func (vm *VM) checkBetweenInstructions() {
	if vm.coroutines.yielding {
		vm.Throw(String(cannotYield))
	}
	vm.fuel = stepsPerCheck
	vm.check(stepsPerCheck)
	vm.account(stepsPerCheck * unseenBytesPerStep)
	const shallow = 16
	if _, deep := vm.thread().GetStack(shallow); deep || len(vm.running) > roomyLevels {
		var frame [1]uintptr
		if runtime.Callers(maxGoFrames, frame[:]) > 0 {
			vm.raiseAt(0, "C stack overflow")
		}
	}
}

// Steps returns what the current or last run has spent.
func (vm *VM) Steps() int64 { return vm.steps }

// Spend counts work that is worth that many instructions.
func (vm *VM) Spend(steps int) {
	if vm.work += steps; vm.work >= stepsPerCheck {
		steps, vm.work = vm.work, 0
		vm.check(steps)
	}
}

// Weigh pays for comparing or hashing a value, and returns it.
func (vm *VM) Weigh(v Value) Value {
	if text, ok := v.(String); ok {
		vm.Spend(len(text) / bytesPerStep)
	}
	return v
}

func (vm *VM) check(spent int) {
	vm.steps += int64(spent)
	if len(vm.running) == 0 {
		return
	}
	if vm.sinceYield += spent; vm.sinceYield >= stepsPerYield && runtime.GOARCH == "wasm" {
		vm.sinceYield = 0
		runtime.Gosched() // nothing else lets wasm's collector run
	}
	if vm.Limits.Steps > 0 && vm.steps > vm.Limits.Steps {
		vm.Stop(OutOfSteps)
	}
	if vm.Limits.Watch != nil {
		vm.Limits.Watch()
	}
}

// Charge accounts for bytes that are about to be allocated. Garbage is free: once the charges near the limit, a census
// finds what is really in use.
func (vm *VM) Charge(bytes int) {
	vm.account(bytes)
	vm.Spend(bytes / bytesPerStep)
}

func (vm *VM) account(bytes int) {
	vm.charged += bytes
	if limit := vm.Limits.Memory; limit > 0 && vm.charged > max(limit-vm.live, limit/4) && len(vm.running) > 0 {
		vm.charged = 0
		vm.Hold(vm.MemoryInUse() + bytes)
	}
}

// Hold stops the script if that many bytes, which a census cannot see, are more than it may have.
func (vm *VM) Hold(bytes int) {
	if vm.Limits.Memory > 0 && bytes > vm.Limits.Memory {
		vm.Stop(OutOfMemory)
	}
}

// A Buffer builds a string within the limits.
type Buffer struct {
	VM    *VM
	Bytes []byte
}

// Grow makes room for n bytes, which may then be appended to Bytes.
func (b *Buffer) Grow(n int) {
	if need := len(b.Bytes) + n; need > cap(b.Bytes) {
		size := max(need, 2*cap(b.Bytes), 64)
		b.VM.Hold(size)
		b.VM.Charge(size)
		b.Bytes = append(make([]byte, 0, size), b.Bytes...)
	}
}

// Add appends text.
func (b *Buffer) Add(text string) {
	b.Grow(len(text))
	b.Bytes = append(b.Bytes, text...)
}

// AddByte appends a byte.
func (b *Buffer) AddByte(c byte) {
	b.Grow(1)
	b.Bytes = append(b.Bytes, c)
}

// AddResult appends what produce returns. That may run Lua code, during which the buffer counts as in use.
func (b *Buffer) AddResult(produce func() string) (added int) {
	size := cap(b.Bytes)
	b.VM.buffered += size
	defer func() { b.VM.buffered -= size }()
	text := produce()
	b.Add(text)
	return len(text)
}

// Value returns what was built.
func (b *Buffer) Value() Value { return b.VM.NewString(b.Bytes) }

// NewString returns the bytes as a string.
func (vm *VM) NewString(text []byte) Value {
	vm.Charge(stringBytes + len(text))
	return String(text)
}

// Substring returns a copy of part of a string. The part itself would keep the whole alive, unseen by a census.
func (vm *VM) Substring(part string) Value {
	vm.Charge(stringBytes + len(part))
	return String(strings.Clone(part))
}
