package main

import (
	"bytes"
	"encoding/binary"
)

// longestGap is the most zeros that a data segment holds in a row.
const longestGap = 4096

// shrinkData rewrites the data section so that it compresses well. The linker leaves out every short run of zeros,
// which takes up to 100,000 segments, and their addresses cost more than the zeros would.
func shrinkData(section []byte) []byte {
	memory := readSegments(section)
	dropLineTables(memory)

	var segments []byte
	count := 0
	for rest := bytes.TrimLeft(memory, "\x00"); len(rest) > 0; count++ {
		address := len(memory) - len(rest)
		content, after, _ := bytes.Cut(rest, make([]byte, longestGap))
		segments = append(appendSigned(append(segments, 0, opI32Const), address), opEnd)
		segments, rest = appendSized(segments, content), bytes.TrimLeft(after, "\x00")
	}
	return append(binary.AppendUvarint(nil, uint64(count)), segments...)
}

// readSegments returns linear memory as it is at the start.
func readSegments(section []byte) (memory []byte) {
	in := reader{section}
	for range in.number() {
		in.take(2) // memory 0, and i32.const
		address := in.number()
		in.take(1)
		content := in.take(in.number())
		memory = append(memory, make([]byte, max(address+len(content)-len(memory), 0))...)
		copy(memory[address:], content)
	}
	return memory
}

// appendSigned writes an address, which is never negative, as signed LEB128.
func appendSigned(out []byte, n int) []byte {
	for ; n >= 0x40; n >>= 7 {
		out = append(out, byte(n)|0x80)
	}
	return append(out, byte(n))
}

// The layout of the runtime's function table: see pcHeader in runtime/symtab.go and _func in runtime/runtime2.go.
// Go changes the magic number whenever it changes the layout, and a table with another is left alone.
const (
	tableMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08"

	headerFunctions = 8
	headerPCTables  = 56
	headerRecords   = 64

	recordStack     = 16
	recordFile      = 20
	recordLine      = 24
	recordExtras    = 28
	recordStartLine = 36
	recordSize      = 44
)

// dropLineTables removes the tables that map a program counter to a file and line, and moves up those that the
// runtime needs, for stacks and the collector. A panic then names its functions only.
func dropLineTables(memory []byte) {
	at := bytes.Index(memory, []byte(tableMagic))
	if at < 0 {
		return
	}
	header, order := memory[at:], binary.LittleEndian
	tables := header[order.Uint64(header[headerPCTables:]):order.Uint64(header[headerRecords:])]
	records := header[order.Uint64(header[headerRecords:]):]

	kept, moved := []byte{0}, map[uint32]uint32{0: 0} // offset 0 means that there is no table
	keep := func(field []byte) {
		offset := order.Uint32(field)
		if _, done := moved[offset]; !done {
			moved[offset] = uint32(len(kept))
			kept = append(kept, pcTable(tables[offset:])...)
		}
		order.PutUint32(field, moved[offset])
	}
	for i := range order.Uint64(header[headerFunctions:]) {
		record := records[order.Uint32(records[8*i+4:]):] // the index has an entry point and an offset for each
		for _, field := range []int{recordFile, recordLine, recordStartLine} {
			order.PutUint32(record[field:], 0)
		}
		keep(record[recordStack:])
		for extra := range order.Uint32(record[recordExtras:]) {
			keep(record[recordSize+4*extra:])
		}
	}
	clear(tables)
	copy(tables, kept)
}

// pcTable returns the table at the start of b: pairs of changes to a value and to the program counter, up to a value
// that does not change, other than the first.
func pcTable(b []byte) []byte {
	in := reader{b}
	for first := true; in.number() != 0 || first; first = false {
		in.number()
	}
	return b[:len(b)-len(in.rest)]
}
