package main

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
	"strings"
)

// The layout of the runtime's function table: see pcHeader and moduledata in runtime/symtab.go, and _func in
// runtime/runtime2.go. Go changes the magic number whenever it changes the table, and one with another is left alone.
const (
	tableMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08"

	headerFunctions = 8
	headerNames     = 32
	headerFiles     = 40
	headerPCTables  = 56
	headerRecords   = 64

	moduleBlobs = 320

	recordName      = 4
	recordStack     = 16
	recordFile      = 20
	recordLine      = 24
	recordPCTables  = 28
	recordUnit      = 32
	recordStartLine = 36
	recordBlobs     = 43
	recordSize      = 44

	noBlob = 1<<32 - 1
)

// What only tracebacks and preemption by signal read, by its index in a record: see internal/abi/symtab.go.
var (
	idlePCTables = []int{0, 2, 3}    // unsafe points, inlined calls, live arguments
	idleBlobs    = []int{3, 5, 6, 7} // inlined calls, arguments, live arguments, wrapped function
)

var order = binary.LittleEndian

// trimFunctionTable keeps what the runtime needs for stacks, panics and the collector. A traceback then names the
// functions that were not inlined, without files, lines or arguments.
func trimFunctionTable(memory []byte) {
	header, module := findTable(memory)
	if header == nil {
		return
	}
	offset := func(field int) int { return int(order.Uint64(header[field:])) }
	names := newPool(header[offset(headerNames):offset(headerFiles)], shortName)
	tables := newPool(header[offset(headerPCTables):offset(headerRecords)], openEndedTable)
	records := header[offset(headerRecords):]
	blobs, recordsEnd := map[uint32]bool{}, 0 // by offset: whether it is needed

	for i := range offset(headerFunctions) {
		record := records[order.Uint32(records[8*i+4:]):] // the index has an entry point and an offset for each
		for _, field := range []int{recordFile, recordLine, recordUnit, recordStartLine} {
			order.PutUint32(record[field:], 0)
		}
		names.keep(record[recordName:])
		tables.keep(record[recordStack:])
		field := record[recordSize:]
		for kind := range int(order.Uint32(record[recordPCTables:])) {
			if slices.Contains(idlePCTables, kind) {
				order.PutUint32(field, 0)
			}
			tables.keep(field)
			field = field[4:]
		}
		for kind := range int(record[recordBlobs]) {
			blob, idle := order.Uint32(field), slices.Contains(idleBlobs, kind)
			if blobs[blob] = blobs[blob] || !idle; idle {
				order.PutUint32(field, noBlob)
			}
			field = field[4:]
		}
		recordsEnd = len(memory) - len(field)
	}
	names.store()
	tables.store()
	clear(header[offset(headerFiles):offset(headerPCTables)])

	// The magic number does not vouch for the module's layout, but the blobs are known to follow the records.
	if start := int(order.Uint64(module[moduleBlobs:])); recordsEnd <= start && start < recordsEnd+64 {
		clearBlobs(memory[start:], blobs)
	}
}

// findTable returns the table's header and the module's description, which begins with the addresses of that header
// and of the names.
func findTable(memory []byte) (header, module []byte) {
	for rest := memory; ; rest = header[1:] {
		found := bytes.Index(rest, []byte(tableMagic))
		if found < 0 {
			return nil, nil
		}
		header = rest[found:]
		at := uint64(len(memory) - len(header))
		addresses := order.AppendUint64(order.AppendUint64(nil, at), at+order.Uint64(header[headerNames:]))
		if found := bytes.Index(memory, addresses); found >= 0 {
			return header, memory[found:]
		}
	}
}

// clearBlobs zeroes those that are not needed. Each runs up to the next.
func clearBlobs(area []byte, needed map[uint32]bool) {
	delete(needed, noBlob)
	starts := slices.Sorted(maps.Keys(needed))
	for i := 1; i < len(starts); i++ {
		if !needed[starts[i-1]] {
			clear(area[starts[i-1]:starts[i]])
		}
	}
}

// A pool rebuilds an area of items that records refer to by offset, with one copy of each that is still in use.
// Offset 0 means that there is none.
type pool struct {
	area, kept []byte
	read       func([]byte) string
	offsets    map[string]uint32
}

func newPool(area []byte, read func([]byte) string) *pool {
	return &pool{area: area, kept: []byte{0}, read: read, offsets: map[string]uint32{}}
}

// keep updates a record's field to the new place of its item.
func (p *pool) keep(field []byte) {
	if order.Uint32(field) == 0 {
		return
	}
	item := p.read(p.area[order.Uint32(field):])
	if p.offsets[item] == 0 {
		p.offsets[item] = uint32(len(p.kept))
		p.kept = append(p.kept, item...)
	}
	order.PutUint32(field, p.offsets[item])
}

func (p *pool) store() {
	clear(p.area[len(p.kept):]) // panics if the items have outgrown the area
	copy(p.area, p.kept)
}

// shortName returns the name at the start of b without its type arguments, which a traceback leaves out too, and
// without the folders of a package from outside the standard library.
func shortName(b []byte) string {
	name := string(b[:bytes.IndexByte(b, 0)+1])
	if open, end := strings.IndexByte(name, '['), strings.LastIndexByte(name, ']'); 0 <= open && open < end {
		name = name[:open+1] + name[end:]
	}
	if strings.HasPrefix(name, "github.com/") {
		name = name[strings.LastIndexByte(name, '/')+1:]
	}
	return name
}

// openEndedTable returns the table at the start of b: pairs of changes to a value and to pc, up to a value that does
// not change, other than the first. Its last value is made to hold for every later pc, so that more tables are equal.
func openEndedTable(b []byte) string {
	in, lastRun := reader{b}, 0
	for first := true; in.number() != 0 || first; first = false {
		lastRun = len(b) - len(in.rest)
		in.number()
	}
	return string(append(binary.AppendUvarint(slices.Clone(b[:lastRun]), 1<<pcBits-1), 0))
}
