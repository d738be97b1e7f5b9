package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
)

// The opcodes that this program tells apart.
const (
	opUnreachable  = 0x00
	opNop          = 0x01
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opReturn       = 0x0f
	opCall         = 0x10
	opCallIndirect = 0x11
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opLocalTee     = 0x22
	opGlobalGet    = 0x23
	opGlobalSet    = 0x24
	opFirstLoad    = 0x28
	opI64Load      = 0x29
	opFirstStore   = 0x36
	opI64Store     = 0x37
	opLastStore    = 0x3e
	opMemorySize   = 0x3f
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opI32Eqz       = 0x45
	opI64Eqz       = 0x50
	opI32Add       = 0x6a
	opI32Sub       = 0x6b
	opI64Add       = 0x7c
	opWrap         = 0xa7 // i64 to i32
	opExtend       = 0xad // i32 to i64, unsigned
	opLastNumeric  = 0xc4
	opPrefix       = 0xfc

	// Types.
	noResult        = 0x40
	typeFunction    = 0x60
	typeFunctionRef = 0x70
	typeI64         = 0x7e
	typeI32         = 0x7f

	// After opPrefix.
	lastTruncation = 7
	memoryCopy     = 10
	memoryFill     = 11
)

type instruction struct {
	op byte
	// operand is the first immediate, read as unsigned, or the offset of a load or store.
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

func (r *reader) sized() []byte { return r.take(r.number()) }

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
	case op == opCallIndirect:
		r.numbers(2)
	case opFirstLoad <= op && op <= opLastStore:
		r.number()
		in.operand = r.number()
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
	const opElse, drop, opSelect = 0x05, 0x1a, 0x1b
	switch op {
	case opUnreachable, opNop, opElse, opEnd, opReturn, drop, opSelect:
		return true
	}
	return opI32Eqz <= op && op <= opLastNumeric
}

// appendOp writes an instruction that has one unsigned immediate.
func appendOp(out []byte, op byte, operand int) []byte {
	return binary.AppendUvarint(append(out, op), uint64(operand))
}

func assemble(code []instruction) (out []byte) {
	for _, in := range code {
		out = append(out, in.bytes...)
	}
	return out
}

func parse(b []byte) (code []instruction) {
	for in := (reader{b}); len(in.rest) > 0; {
		code = append(code, in.instruction())
	}
	return code
}

// spells returns how many instructions at the start of code make up exactly these bytes, or 0.
func spells(code []instruction, want ...byte) (n int) {
	for ; len(want) > 0; n++ {
		if n == len(code) || !bytes.HasPrefix(want, code[n].bytes) {
			return 0
		}
		want = want[len(code[n].bytes):]
	}
	return n
}

// nesting is 1 if in opens a block and -1 if it ends one.
func (in instruction) nesting() int {
	switch in.op {
	case opBlock, opLoop, opIf:
		return 1
	case opEnd:
		return -1
	}
	return 0
}

// isNatural reports whether in is an i64.const that is not negative and would fit an i32.
func (in instruction) isNatural() bool {
	return in.op == opI64Const && len(in.bytes) <= 6 && in.bytes[len(in.bytes)-1]&0x40 == 0 && in.operand <= math.MaxInt32
}
