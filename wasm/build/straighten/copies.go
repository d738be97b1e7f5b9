package main

import "slices"

var (
	copyMemory = []byte{opPrefix, memoryCopy, 0, 0}
	fillMemory = []byte{opPrefix, memoryFill, 0}
)

// unrollShortCopy turns a short copy or clearing into loads and stores. V8 would call out of the module for it.
// A copy loads all before it stores any, as its two places may overlap.
func unrollShortCopy(code []instruction) ([]byte, int) {
	switch {
	case wordsIn(code[0]) > 0 && spells(code[1:], copyMemory...) > 0:
		return copyWords(wordsIn(code[0])), 2
	case code[0].op == opI32Const && spells(code[1:], copyMemory...) > 0:
		return appendAll(nil, code[:2]), 2
	case spells(code, copyMemory...) > 0: // as in the runtime's memmove
		return copyBySize(), 1
	case spells(code, opI32Const, 0) > 0 && wordsIn(code[1]) > 0 && spells(code[2:], fillMemory...) > 0:
		return clearWords(wordsIn(code[1])), 3
	}
	return nil, 0
}

// wordsIn reads a constant length, if it is a small number of whole words.
func wordsIn(length instruction) int {
	if length.op != opI32Const || length.operand%8 != 0 || length.operand > 64 {
		return 0
	}
	return length.operand / 8
}

func copyWords(words int) []byte {
	out := []byte{opLocalSet, source, opLocalSet, destination}
	for i := range words {
		out = append(out, opLocalGet, destination, opLocalGet, source, opI64Load, 0, byte(8*i))
	}
	for i := range words {
		out = append(out, opI64Store, 0, byte(8*(words-1-i)))
	}
	return out
}

func clearWords(words int) []byte {
	out := []byte{opLocalSet, destination}
	for i := range words {
		out = append(out, opLocalGet, destination, opI64Const, 0, opI64Store, 0, byte(8*i))
	}
	return out
}

// copyBySize copies up to 32 bytes as their first and last 16, 8, 4, 2 or 1, which may be the same bytes in part.
func copyBySize() []byte {
	const load8, load16, load32, store8, store16, store32 = 0x31, 0x33, 0x35, 0x3c, 0x3d, 0x3e
	atLeast := func(n byte, then ...byte) []byte {
		test := []byte{opLocalGet, size, opI32Const, n, opI32AtLeast, opIf, noResult}
		return slices.Concat(test, then, []byte{opBr, 1, opEnd})
	}
	ends := func(n, width, load, store byte) []byte {
		var loads, stores []byte
		for offset := byte(0); offset < n; offset += width {
			toTail := []byte{opLocalGet, size, opI32Add, opI32Const, n, opI32Sub}
			loads = slices.Concat(loads, []byte{opLocalGet, destination, opLocalGet, source, load, 0, offset},
				[]byte{opLocalGet, destination}, toTail, []byte{opLocalGet, source}, toTail, []byte{load, 0, offset})
			stores = append([]byte{store, 0, offset, store, 0, offset}, stores...)
		}
		return atLeast(n, append(loads, stores...)...)
	}
	return slices.Concat(
		[]byte{opLocalSet, size, opLocalSet, source, opLocalSet, destination, opBlock, noResult},
		atLeast(33, append([]byte{opLocalGet, destination, opLocalGet, source, opLocalGet, size}, copyMemory...)...),
		ends(16, 8, opI64Load, opI64Store), ends(8, 8, opI64Load, opI64Store),
		ends(4, 4, load32, store32), ends(2, 2, load16, store16), ends(1, 1, load8, store8),
		[]byte{opEnd},
	)
}
