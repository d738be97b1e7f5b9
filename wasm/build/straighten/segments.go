package main

import "slices"

// Go's first two locals: pc selects a segment, and sp is a copy of the stack pointer, which is a global.
const (
	pc       = 0
	sp       = 1
	globalSP = 0
)

// opJump is no opcode. It stands for a jump to the segment whose index is its operand.
const opJump = 0xff

// A segment is the code between two targets of Go's table. It never falls through: that is written as a jump.
type segment struct {
	code []instruction
	// The values of pc that select it.
	firstPC, lastPC int
	// selected tells that control may come here by pc, as it does when the function is resumed.
	selected bool
}

// cut parts a function into what precedes its table, and its segments. It finds none in code of any other shape.
func cut(code []instruction) (start []instruction, segments []segment) {
	tableAt := slices.IndexFunc(code, func(in instruction) bool { return in.op == opBrTable })
	if tableAt < 1 || spells(code[tableAt-1:], opLocalGet, pc) == 0 {
		return nil, nil
	}
	start = code[:slices.IndexFunc(code, func(in instruction) bool { return in.nesting() > 0 })]
	table := reader{code[tableAt].bytes[1:]}
	segmentOf := table.numbers(table.number() + 1)
	segments = make([]segment, slices.Max(segmentOf)+1)
	for value, i := range segmentOf {
		if value == 0 || segmentOf[value-1] != i {
			segments[i].firstPC = value
		}
		segments[i].lastPC = value
	}

	code = code[tableAt+2:]
	for i, nested := 0, 0; i < len(segments); code = code[1:] {
		switch in, s := code[0], &segments[i]; {
		case isJump(code, nested+len(segments)-1-i):
			s.code, code = append(s.code, jumpTo(segmentOf[in.operand])), code[2:]
		case in.op == opBrTable, (in.op == opBr || in.op == opBrIf) && in.operand >= nested:
			return nil, nil
		case in.op == opEnd && nested == 0:
			i++
			s.close(i, segments)
		default:
			s.code, nested = append(s.code, in), nested+in.nesting()
		}
	}
	segments[0].selected = true
	return start, segments
}

func isJump(code []instruction, toLoop int) bool {
	return len(code) > 3 && code[0].op == opI32Const && spells(code[1:], opLocalSet, pc) > 0 &&
		code[2].op == opBr && code[2].operand == toLoop
}

func jumpTo(target int) instruction { return instruction{op: opJump, operand: target} }

// close ends a segment. A function is resumed after a call or, having recovered from a panic, at a call that stands
// alone and runs what was deferred.
func (s *segment) close(next int, all []segment) {
	if endsWith(s.code, returnIfUnwinding...) {
		s.selected = s.selected || spells(s.code, pushReturnAddress...) > 0
		all[next].selected = true
	}
	switch {
	case len(s.code) > 0 && slices.Contains([]byte{opJump, opReturn, opUnreachable}, s.code[len(s.code)-1].op):
	case next < len(all):
		s.code = append(s.code, jumpTo(next))
	default:
		s.code = append(s.code, parse([]byte{opUnreachable})...)
	}
}

func (s *segment) targets() (targets []int) {
	for _, in := range s.code {
		if in.op == opJump {
			targets = append(targets, in.operand)
		}
	}
	return targets
}

// shareFailures moves the calls that a failed nil check or stack check makes into segments of their own, one for each
// kind. Such a call never returns, but a wasm compiler cannot know that, and would save registers around each one.
func shareFailures(segments []segment) []segment {
	shared := map[string]int{}
	for i := range segments {
		var out []instruction
		for code := segments[i].code; len(code) > 0; code = code[1:] {
			out = append(out, code[0])
			if call := failureCall(code); call != nil {
				text := string(assemble(call))
				if shared[text] == 0 {
					shared[text] = len(segments)
					segments = append(segments, segment{code: slices.Concat(call, parse([]byte{opUnreachable}))})
				}
				out, code = append(out, jumpTo(shared[text])), code[len(call):]
			}
		}
		segments[i].code = out
	}
	return segments
}

// failureCall returns the body of the if at the start of code, when that is just a call that may unwind. Only those
// checks make one inside a segment.
func failureCall(code []instruction) []instruction {
	const length = 18
	if code[0].op != opIf || len(code) < length+2 || code[length+1].op != opEnd {
		return nil
	}
	if call := code[1 : length+1]; spells(call, pushReturnAddress...) > 0 && endsWith(call, returnIfUnwinding...) {
		return call
	}
	return nil
}
