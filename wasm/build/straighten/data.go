package main

import "bytes"

// longestGap is the most zeros that a data segment holds in a row.
const longestGap = 4096

// shrinkData rewrites the data section so that it compresses well. The linker leaves out every short run of zeros,
// which takes up to 100,000 segments, and their addresses cost more than the zeros would.
func shrinkData(section []byte) []byte {
	memory := readSegments(section)
	trimFunctionTable(memory)

	var segments [][]byte
	for rest := bytes.TrimLeft(memory, "\x00"); len(rest) > 0; {
		address := len(memory) - len(rest)
		content, after, _ := bytes.Cut(rest, make([]byte, longestGap))
		segments, rest = append(segments, append(segmentAt(address), sized(content)...)), bytes.TrimLeft(after, "\x00")
	}
	return vector(segments)
}

// segmentAt begins a segment of memory 0 or of table 0.
func segmentAt(offset int) []byte { return append(appendSigned([]byte{0, opI32Const}, offset), opEnd) }

// readSegments returns linear memory as it is at the start.
func readSegments(section []byte) (memory []byte) {
	in := reader{section}
	for range in.number() {
		in.take(2) // memory 0, and i32.const
		address := in.number()
		in.take(1)
		content := in.sized()
		memory = append(memory, make([]byte, max(address+len(content)-len(memory), 0))...)
		copy(memory[address:], content)
	}
	return memory
}

// appendSigned writes a number that is not negative as signed LEB128.
func appendSigned(out []byte, n int) []byte {
	for ; n >= 0x40; n >>= 7 {
		out = append(out, byte(n)|0x80)
	}
	return append(out, byte(n))
}
