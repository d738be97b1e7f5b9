package main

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
