package main

import "slices"

// Go's first two locals: pc selects a segment, and sp is a copy of the stack pointer, which is a global.
const (
	pc       = 0
	sp       = 1
	globalSP = 0
)

// maxShortcuts is how many targets of backward jumps are tested for one by one, before the table is tried.
const maxShortcuts = 6

func straightenFunction(body []byte) []byte {
	in := reader{body}
	in.numbers(2 * in.number()) // the locals: a count and a type each
	out := slices.Clone(body[:len(body)-len(in.rest)])
	code := parse(in.rest)
	tableAt := slices.IndexFunc(code, func(in instruction) bool { return in.op == opBrTable })
	if tableAt < 1 || code[tableAt-1].op != opLocalGet || code[tableAt-1].operand != pc {
		return body
	}
	loopAt := tableAt - 2
	for loopAt >= 0 && code[loopAt].op == opBlock {
		loopAt--
	}
	table := reader{code[tableAt].bytes[1:]}
	f := function{segmentOf: table.numbers(table.number() + 1), segments: tableAt - 2 - loopAt}
	segments := appendAll(nil, code[tableAt+1:])
	if loopAt >= 0 && code[loopAt].op == opLoop { // a function with no jumps has no loop
		if segments = f.straightenSegments(f.foldLoops(code[tableAt+1:])); len(f.backward) == 0 {
			code[loopAt].bytes = append([]byte{opBlock}, code[loopAt].bytes[1:]...)
		}
	}
	out = f.appendShortcuts(appendAll(out, code[:tableAt-1]))
	return append(appendAll(out, code[tableAt-1:tableAt+1]), segments...)
}

type function struct {
	segmentOf []int // by value of pc
	segments  int
	backward  []instruction // the distinct constants that backward jumps put in pc
}

// straightenSegments rewrites the code after the table.
func (f *function) straightenSegments(code []instruction) (out []byte) {
	segment, nested := -1, 0 // nested counts the blocks that are open within the segment
	for len(code) > 0 && segment < f.segments {
		in, used := code[0], 1
		toLoop := nested + f.segments - 1 - segment
		switch {
		case in.op == opIf && f.jumpsForward(code[1:], toLoop+1, segment) && code[4].op == opEnd:
			out, used = appendOp(out, opBrIf, nested+f.target(code[1])-segment-1), 5
		case f.jumpsForward(code, toLoop, segment):
			out, used = appendOp(out, opBr, nested+f.target(in)-segment-1), 3
		case isJump(code, toLoop):
			if !slices.ContainsFunc(f.backward, func(seen instruction) bool { return seen.operand == in.operand }) {
				f.backward = append(f.backward, in)
			}
			out, used = appendAll(out, code[:3]), 3
		case (in.op == opBr || in.op == opBrIf) && in.operand == toLoop:
			panic("a branch to the loop that is not a jump")
		default:
			out = append(out, in.bytes...)
			if nested += in.nesting(); nested < 0 {
				segment, nested = segment+1, 0
			}
		}
		code = code[used:]
	}
	return appendAll(out, code)
}

func isJump(code []instruction, toLoop int) bool {
	return len(code) > 3 && code[0].op == opI32Const && code[1].op == opLocalSet && code[1].operand == pc &&
		code[2].op == opBr && code[2].operand == toLoop
}

func (f *function) jumpsForward(code []instruction, toLoop, segment int) bool {
	return isJump(code, toLoop) && f.target(code[0]) > segment
}

func (f *function) target(constant instruction) int {
	return f.segmentOf[min(constant.operand, len(f.segmentOf)-1)]
}

// appendShortcuts lets a call, which has pc 0, and the backward jumps reach their segments without the table.
func (f *function) appendShortcuts(out []byte) []byte {
	out = appendOp(append(out, opLocalGet, pc, opI32Eqz), opBrIf, f.segmentOf[0])
	for _, constant := range f.backward[:min(len(f.backward), maxShortcuts)] {
		out = append(append(out, opLocalGet, pc), constant.bytes...)
		out = appendOp(append(out, opI32Eq), opBrIf, f.target(constant))
	}
	return out
}
