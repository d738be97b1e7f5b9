//go:build wasip1

// The npm package's wasm module: one node and its connections, with no user interface. engine.ts calls the exports.
package main

import (
	"runtime"
	"time"
	"unsafe"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/wasm/host"
)

// Linear memory ends at 4 GiB and peaks at two to three times the live data. These limits turn a crash into an error.
const (
	maxMemory     = 1 << 30
	maxValueBytes = 128 << 20
	maxReplyBytes = 256 << 20
)

// The collector gets a turn after this many bytes of commands and replies. A turn costs more than a short command.
const bytesPerYield = 16 << 10

var (
	board      *switchboard
	sinceYield int
)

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
		options.Host.Abandon = func(reply string) { board.fatal = reply }
	}
	settings, _, err := resp.ReadValue(host.Input(n))
	for words := settings.Items; len(words) >= 2; words = words[2:] {
		options.Settings = append(options.Settings, config.Pair{Name: string(words[0].Text), Value: string(words[1].Text)})
	}
	var node *engine.Node
	if err == nil {
		node, err = engine.New(options)
	}
	if err == nil {
		board = &switchboard{node: node, connections: map[uint32]*connection{}}
	}
	return host.OutputError(err)
}

//go:wasmexport load_error
func loadError() unsafe.Pointer { return host.OutputError(board.node.Store.LoadErr()) }

// submit takes a request on a connection, which it opens at first use. Like the exports below, it outputs frames.
//
//go:wasmexport submit
func submit(n, id uint32, now float64) unsafe.Pointer {
	board.node.Advance(time.UnixMilli(int64(now)))
	board.connection(id).submit(host.Input(n))
	return outputFrames()
}

//go:wasmexport disconnect
func disconnect(id uint32) unsafe.Pointer {
	board.connection(id).Hangup()
	return outputFrames()
}

//go:wasmexport advance
func advance(now float64) unsafe.Pointer {
	board.node.Advance(time.UnixMilli(int64(now)))
	return outputFrames()
}

//go:wasmexport next_wake
func nextWake() float64 { return float64(board.node.NextWake().UnixMilli()) }

func outputFrames() unsafe.Pointer {
	frames := board.settle()
	countTowardsYield(frames)
	return host.OutputWithoutYield(frames)
}

func countTowardsYield(handled []byte) {
	if sinceYield += len(handled); sinceYield >= bytesPerYield {
		sinceYield = 0
		runtime.Gosched()
	}
}
