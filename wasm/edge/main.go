//go:build wasip1

// The Worker's wasm module. engine.ts calls its one export, and package isolate does the rest.
package main

import (
	"iter"
	"runtime"
	"runtime/debug"
	"time"
	"unsafe"

	"github.com/redglass/redglass/persist/chunks"
	"github.com/redglass/redglass/wasm/edge/isolate"
	"github.com/redglass/redglass/wasm/edge/wire"
	"github.com/redglass/redglass/wasm/host"
)

var objects = isolate.Isolate{Rows: hostRows{}, Entropy: host.Random, Heap: new(isolate.GoHeap)}

// The collector gets a turn after this many bytes of events and actions. A turn costs more than a short request.
const bytesPerYield = 2 << 10

var sinceYield int

func init() { debug.SetMemoryLimit(isolate.Ceiling) }

func main() {}

// handle takes an event's body and then its head, and outputs the actions.
//
//go:wasmexport handle
func handle(n, bodyLength, kind, index, id uint32, number, now float64) unsafe.Pointer {
	input := host.Input(n)
	actions := objects.Handle(int(index), wire.Event{
		Kind: wire.EventKind(kind), ID: id, Number: int(number), Now: time.UnixMilli(int64(now)),
		Body: input[:bodyLength:bodyLength], Head: string(input[bodyLength:]),
	}).Bytes
	if sinceYield += len(input) + len(actions); sinceYield < bytesPerYield {
		return host.OutputWithoutYield(actions)
	}
	sinceYield = 0
	return host.Output(actions)
}

// openFile starts reading a file of the object that is being opened, and returns its length.
//
//go:wasmimport host open_file
func openFile(file uint32) float64

// nextChunk copies the next chunk to into and its offset to offset, and returns its length, or -1 at the end.
//
//go:wasmimport host next_chunk
func nextChunk(into unsafe.Pointer, offset *float64) int32

type hostRows struct{}

func (hostRows) Read(file uint32) (int, iter.Seq2[int64, []byte]) {
	size := int(openFile(file))
	return size, func(yield func(int64, []byte) bool) {
		runtime.Gosched()
		buffer := make([]byte, min(size, chunks.MaxChunk))
		for offset := new(float64); ; {
			length := nextChunk(unsafe.Pointer(unsafe.SliceData(buffer)), offset)
			if length < 0 || !yield(int64(*offset), buffer[:length]) {
				return
			}
		}
	}
}
