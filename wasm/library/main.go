//go:build wasip1

// The npm package's wasm module: one node and its connections, with no user interface. engine.ts calls the exports.
package main

import (
	"time"
	"unsafe"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/wasm/host"
	"github.com/redglass/redglass/wasm/library/switchboard"
)

// Linear memory ends at 4 GiB and peaks at two to three times the live data. These limits turn a crash into an error.
const (
	maxMemory     = 1 << 30
	maxValueBytes = 128 << 20
	maxReplyBytes = 256 << 20
)

var board = switchboard.New()

func main() {}

// start takes an array of setting names and values, and outputs what is wrong with them, if anything.
//
//go:wasmexport start
func start(n uint32, now float64, stored bool) unsafe.Pointer {
	options := engine.Options{Now: time.UnixMilli(int64(now)), HostKeepsFiles: stored, Host: server.Host{
		Entropy: host.Random, MaxMemory: maxMemory, MaxValueBytes: maxValueBytes, MaxReplyBytes: maxReplyBytes,
	}}
	host.Random(options.Seed[:])
	if stored {
		options.Host.Abandon, board.Store = board.Abandon, host.Store
	}
	settings, _, err := resp.ReadValue(host.Input(n))
	for words := settings.Items; len(words) >= 2; words = words[2:] {
		options.Settings = append(options.Settings, config.Pair{Name: string(words[0].Text), Value: string(words[1].Text)})
	}
	if err == nil {
		board.Node, err = engine.New(options)
	}
	return host.OutputError(err)
}

//go:wasmexport load_error
func loadError() unsafe.Pointer { return host.OutputError(board.Node.Store.LoadErr()) }

//go:wasmexport submit
func submit(n, id uint32, now float64) unsafe.Pointer {
	return outputMarked(board.Submit(id, host.Input(n), int64(now)))
}

//go:wasmexport call
func call(n, id uint32, now float64) unsafe.Pointer {
	return outputMarked(board.Call(id, host.Input(n), int64(now)))
}

// outputMarked marks a bare answer by adding 1 to its output's address.
func outputMarked(output []byte, bare bool) unsafe.Pointer {
	if bare {
		return unsafe.Add(host.OutputWithoutYield(output), 1)
	}
	return host.OutputWithoutYield(output)
}

//go:wasmexport disconnect
func disconnect(id uint32) unsafe.Pointer { return host.OutputWithoutYield(board.Disconnect(id)) }

//go:wasmexport advance
func advance(now float64) unsafe.Pointer { return host.OutputWithoutYield(board.Advance(int64(now))) }

//go:wasmexport next_wake
func nextWake() float64 { return float64(board.Node.NextWake().UnixMilli()) }
