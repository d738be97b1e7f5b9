// Straighten rewrites the jumps in a wasm module that Go has linked, from stdin to stdout. The result behaves the
// same, and `make test` runs the engine's tests through it to show that.
//
// Go must be able to resume a function in its middle, so it compiles each one as a loop around a table:
//
//	loop
//	  block block block  br_table pc  end SEGMENT-0 end SEGMENT-1 end SEGMENT-2
//	end
//
// Every jump, even that of a plain if, sets pc and goes round through the table. That costs an indirect branch each
// time, and hides the flow of control from the wasm compiler. Yet a jump forward can simply leave the block that ends
// where its segment begins, which is what this program makes it do. Functions of any other shape are left alone.
//
// It also makes the module smaller to download: see simplify.go and calls.go for the code, and data.go and table.go
// for the data.
package main

import (
	"encoding/binary"
	"io"
	"log"
	"os"
)

const (
	headerBytes = 8
	codeSection = 10
	dataSection = 11
)

func main() {
	module, err := io.ReadAll(os.Stdin)
	if err == nil {
		_, err = os.Stdout.Write(straightenModule(module))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func straightenModule(module []byte) []byte {
	in := reader{module}
	out := append([]byte(nil), in.take(headerBytes)...)
	for len(in.rest) > 0 {
		id := in.take(1)[0]
		section := in.take(in.number())
		switch id {
		case codeSection:
			section = straightenCode(section)
		case dataSection:
			section = shrinkData(section)
		}
		out = appendSized(append(out, id), section)
	}
	return out
}

func straightenCode(section []byte) []byte {
	in := reader{section}
	functions := in.number()
	out := binary.AppendUvarint(nil, uint64(functions))
	for range functions {
		out = appendSized(out, straightenFunction(simplifyFunction(in.take(in.number()))))
	}
	return out
}

func appendSized(out, content []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(content))), content...)
}
