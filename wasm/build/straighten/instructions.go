package main

import (
	"encoding/binary"
	"fmt"
)

// The opcodes that this program tells apart.
const (
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opCall         = 0x10
	opCallIndirect = 0x11
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opGlobalSet    = 0x24
	opFirstAccess  = 0x28 // loads and stores
	opLastAccess   = 0x3e
	opMemorySize   = 0x3f
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opI32Eqz       = 0x45
	opI32Eq        = 0x46
	opLastNumeric  = 0xc4
	opPrefix       = 0xfc

	// After opPrefix.
	lastTruncation = 7
	memoryCopy     = 10
	memoryFill     = 11
)

type instruction struct {
	op byte
	// operand is the first immediate, read as unsigned.
	operand int
	bytes   []byte
}

type reader struct{ rest []byte }

func (r *reader) take(n int) []byte {
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) number() (n int) {
	for shift := 0; ; shift += 7 {
		b := r.take(1)[0]
		if n |= int(b&0x7f) << shift; b < 0x80 {
			return n
		}
	}
}

func (r *reader) numbers(count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = r.number()
	}
	return numbers
}

// instruction panics on an opcode that Go was not known to emit, since its length would be a guess.
func (r *reader) instruction() instruction {
	start := r.rest
	in := instruction{op: r.take(1)[0]}
	switch op := in.op; {
	case op == opF32Const:
		r.take(4)
	case op == opF64Const:
		r.take(8)
	case op == opBrTable:
		r.numbers(r.number() + 1)
	case op == opCallIndirect, opFirstAccess <= op && op <= opLastAccess:
		r.numbers(2)
	case op == opPrefix:
		switch sub := r.number(); {
		case sub == memoryCopy:
			r.numbers(2)
		case sub == memoryFill:
			r.number()
		case sub > lastTruncation:
			panic(fmt.Sprintf("unknown opcode %#x %d", op, sub))
		}
	case opBlock <= op && op <= opIf, op == opBr, op == opBrIf, op == opCall,
		opLocalGet <= op && op <= opGlobalSet, opMemorySize <= op && op <= opI64Const:
		in.operand = r.number()
	case !takesNoOperand(op):
		panic(fmt.Sprintf("unknown opcode %#x", op))
	}
	in.bytes = start[:len(start)-len(r.rest)]
	return in
}

func takesNoOperand(op byte) bool {
	const unreachable, nop, opElse, opReturn, drop, opSelect = 0x00, 0x01, 0x05, 0x0f, 0x1a, 0x1b
	switch op {
	case unreachable, nop, opElse, opEnd, opReturn, drop, opSelect:
		return true
	}
	return opI32Eqz <= op && op <= opLastNumeric
}

func appendBranch(out []byte, op byte, depth int) []byte {
	return binary.AppendUvarint(append(out, op), uint64(depth))
}
