package main

// The locals that this program adds, after sp.
const (
	entry       = iota + 2 // the function's own address
	destination            // of a copy
	source
	added = iota
)

var addedLocals = []byte{1, typeI64, 2, typeI32}

// simplify makes the code shorter and quicker, and leaves its jumps as they are.
func simplify(code []instruction) []instruction {
	code = rewrite(rewrite(code, foldStackAddress), dropIdleWork)
	return rewrite(parse(uniformCalls(code)), unrollShortCopy)
}

// A rule replaces the instructions that it uses at the start of code. It uses none if it does not apply.
type rule func(code []instruction) (replacement []byte, used int)

func rewrite(code []instruction, apply rule) []instruction {
	var out []byte
	for len(code) > 0 {
		replacement, used := apply(code)
		if used == 0 {
			replacement, used = code[0].bytes, 1
		}
		out, code = append(out, replacement...), code[used:]
	}
	return parse(out)
}

// foldStackAddress turns "widen sp, add a constant, narrow it" into the offset of the load or store that it is for.
func foldStackAddress(code []instruction) ([]byte, int) {
	const length = 5
	if spells(code, opLocalGet, sp, opExtend) == 0 || !code[2].isNatural() || spells(code[3:], opI64Add, opWrap) == 0 {
		return nil, 0
	}
	user := accessOf(code[length:])
	if user == nil {
		return nil, 0
	}
	*user = parse(appendOp([]byte{user.op}, user.bytes[1], user.operand+code[2].operand))[0] // after the alignment
	return code[0].bytes, length
}

// accessOf returns the load or store whose address is on top of the stack, if only plain arithmetic comes before it.
func accessOf(code []instruction) *instruction {
	above := 0 // values on top of the address
	for i := range code {
		switch op := code[i].op; {
		case opFirstLoad <= op && op < opFirstStore && above == 0, opFirstStore <= op && op <= opLastStore && above == 1:
			return &code[i]
		case op == opLocalGet, op == opGlobalGet, opI32Const <= op && op <= opF64Const:
			above++
		case above >= 1 && (opFirstLoad <= op && op < opFirstStore || op == opWrap || op == opExtend || op == opI64Eqz):
		case above >= 2 && isBinaryI64(op):
			above--
		default:
			return nil
		}
	}
	return nil
}

func isBinaryI64(op byte) bool {
	const equal, lastComparison, lastArithmetic = 0x51, 0x5a, 0x8a
	return equal <= op && op <= lastComparison || opI64Add <= op && op <= lastArithmetic
}

// idleWork pairs sequences that Go emits with shorter ones that do the same. The first that matches is used.
var idleWork = [][2][]byte{
	{{opNop}, {}},
	{{opExtend, opWrap}, {}},
	{{opExtend, opI64Eqz, opI32Eqz, opI32Eqz}, {opI32Eqz}},
	{{opExtend, opI64Eqz, opI32Eqz, opIf, noResult}, {opIf, noResult}},
	{{opExtend, opI64Eqz}, {opI32Eqz}},
	{{opI32Eqz, opI32Eqz, opIf, noResult}, {opIf, noResult}},
	{ // a return pops the frame and then the return address
		{opI32Add, opLocalTee, sp, opGlobalSet, globalSP, opLocalGet, sp, opI32Const, 8, opI32Add, opLocalTee, sp, opGlobalSet, globalSP},
		{opI32Add, opI32Const, 8, opI32Add, opLocalTee, sp, opGlobalSet, globalSP},
	},
}

func dropIdleWork(code []instruction) ([]byte, int) {
	if code[0].isNatural() && code[1].op == opWrap {
		return appendSigned([]byte{opI32Const}, code[0].operand), 2
	}
	for _, pair := range idleWork {
		if used := spells(code, pair[0]...); used > 0 {
			return pair[1], used
		}
	}
	return nil, 0
}
