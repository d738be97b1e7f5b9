//go:build wasip1

// Package host is the Go half of the boundary that every wasm entry point shares; instance.ts is the other.
//
// Only bytes cross it. The host copies a request into the input buffer and calls an export with its length.
// The export reads it with Input and answers with Output:
//
//	//go:wasmexport handle
//	func handle(n uint32) unsafe.Pointer { return host.Output(page.Handle(host.Input(n))) }
//
// An export must not block or let a panic escape: either one ends the instance.
package host

import (
	"runtime"
	"syscall"
	"unsafe"
)

var (
	input  []byte
	output []byte // the host reads this slice's header: an address and a length, eight bytes each
)

// reserve replaces the input buffer with one of n bytes and returns its address.
//
//go:wasmexport reserve
func reserve(n uint32) unsafe.Pointer {
	input = make([]byte, n)
	return unsafe.Pointer(unsafe.SliceData(input))
}

// Input returns the n bytes that the host wrote. They are valid until the export returns.
func Input(n uint32) []byte { return input[:n:n] }

// Output hands b to the host, which reads it before the next call. It also gives the garbage collector a turn:
// nothing preempts a goroutine in wasm, and a collector that never runs lets memory grow without bound.
func Output(b []byte) unsafe.Pointer {
	runtime.Gosched()
	return OutputWithoutYield(b)
}

// OutputWithoutYield is Output for exports that are called too often to yield every time, and so yield on their own.
func OutputWithoutYield(b []byte) unsafe.Pointer {
	output = b
	return unsafe.Pointer(&output)
}

// OutputError outputs the text of err, or nothing if it is nil.
func OutputError(err error) unsafe.Pointer {
	if err != nil {
		return Output([]byte(err.Error()))
	}
	return Output(nil)
}

// Random fills b from the host's cryptographic source.
func Random(b []byte) {
	if err := syscall.RandomGet(b); err != nil {
		panic(err)
	}
}
