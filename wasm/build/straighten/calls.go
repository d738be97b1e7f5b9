package main

import "slices"

const (
	// An address in code is a function's number followed by this many bits of pc.
	pcBits = 16
	// afterPrologue is the first pc at which a function has its frame.
	afterPrologue = 1
)

var (
	pushReturnAddress = []byte{opLocalGet, sp, opI32Const, 8, opI32Sub, opLocalTee, sp, opGlobalSet, globalSP, opLocalGet, sp}
	returnIfUnwinding = []byte{opIf, noResult, opI32Const, 1, opReturn, opEnd}
)

// uniformCalls makes the code around each call the same bytes everywhere, so that it compresses to almost nothing.
// As Go writes it, two numbers differ at every call: the return address, and the depth of the branch that is taken
// when the stack unwinds. The first becomes a small offset from entry, and the second a plain return.
func uniformCalls(code []instruction) []byte {
	// A function that can unwind has an outermost block for that, after which it returns 1.
	unwinds := spells(code[max(len(code)-4, 0):], opUnreachable, opEnd, opI32Const, 1, opEnd) > 0
	var out []byte
	address, depth := 0, 0
	for i, in := range code[2:] {
		before := code[:i+2]
		switch {
		case opLocalGet <= in.op && in.op <= opLocalTee && in.operand >= entry:
			out = appendOp(out, in.op, in.operand+added)
		case in.op == opBrIf && unwinds && in.operand == depth-1:
			out = append(out, returnIfUnwinding...)
		case in.isNatural() && endsWith(before, pushReturnAddress...) && (address == 0 || address>>pcBits == in.operand>>pcBits):
			address = in.operand >> pcBits << pcBits
			offset := in.operand - address
			// A nil check never resumes, and the frame that fails it is not scanned, so any pc inside the frame will do.
			if endsWith(before, slices.Concat([]byte{opI64Eqz, opIf, noResult}, pushReturnAddress)...) {
				offset = afterPrologue
			}
			out = append(appendSigned(append(out, opLocalGet, entry, opI64Const), offset), opI64Add)
		default:
			out = append(out, in.bytes...)
		}
		depth += in.nesting()
	}
	start := assemble(code[:2])
	if address != 0 {
		start = append(appendSigned(append(start, opI64Const), address), opLocalSet, entry)
	}
	return append(start, out...)
}

func endsWith(code []instruction, want ...byte) bool {
	start, size := len(code), 0
	for start > 0 && size < len(want) {
		start--
		size += len(code[start].bytes)
	}
	return spells(code[start:], want...) > 0
}
