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
// time, and hides the flow of control from the wasm compiler. This program cuts a function into its segments
// (segments.go), finds their loops (loops.go), and writes them as wasm's own blocks and loops (function.go). A table
// then serves only to resume: there is one at the top of the function, and one in each loop that makes a call.
//
// It also makes the module quicker and smaller: see simplify.go, copies.go and calls.go for the code, and data.go and table.go
// for the data. With the arguments FILE PACKAGE..., it moves those packages' code to FILE: see split.go.
package main

import (
	"io"
	"log"
	"os"
	"slices"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	module, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	module = straightenModule(module)
	if len(args) > 1 {
		var rest []byte
		module, rest = splitModule(module, args[1:])
		if err := os.WriteFile(args[0], rest, 0o666); err != nil {
			return err
		}
	}
	_, err = os.Stdout.Write(module)
	return err
}

func straightenModule(module []byte) []byte {
	out := slices.Clone(module[:headerBytes])
	for id, section := range sections(module) {
		switch id {
		case codeSection:
			section = straightenCode(section)
		case dataSection:
			section = shrinkData(section)
		}
		out = append(append(out, id), sized(section)...)
	}
	return out
}

func straightenCode(section []byte) []byte {
	in := reader{section}
	functions := make([][]byte, in.number())
	for i := range functions {
		functions[i] = sized(rewriteFunction(in.sized()))
	}
	return vector(functions)
}
