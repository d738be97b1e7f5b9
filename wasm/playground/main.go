//go:build wasip1

// Command playground is the page's WebAssembly module. worker.ts hosts it, and protocol.ts describes the bytes.
package main

import (
	"encoding/binary"
	"unsafe"

	"github.com/redglass/redglass/ui"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/wasm/host"
)

var app = ui.New(ui.Host{Random: host.Random, Store: host.Store})

func main() {}

//go:wasmexport turn
func turn(n uint32, now float64) unsafe.Pointer {
	return host.Output(encode(app.Turn(int64(now), decode(host.Input(n)))))
}

func decode(b []byte) (messages []page.Message) {
	word := func() uint32 {
		n := binary.LittleEndian.Uint32(b)
		b = b[4:]
		return n
	}
	for len(b) > 0 {
		message := make(page.Message, word())
		for i := range message {
			size := word()
			message[i], b = string(b[:size]), b[size:]
		}
		messages = append(messages, message)
	}
	return messages
}

func encode(messages []page.Message) (b []byte) {
	for _, message := range messages {
		b = binary.LittleEndian.AppendUint32(b, uint32(len(message)))
		for _, field := range message {
			b = append(binary.LittleEndian.AppendUint32(b, uint32(len(field))), field...)
		}
	}
	return b
}
