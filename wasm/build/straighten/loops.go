package main

import (
	"bytes"
	"slices"
)

// opJump is no opcode. It stands for the three instructions of a jump: its operand is the target segment, and its
// bytes are the first two, which set pc.
const opJump = 0xff

// A segment is the code between two entries of the table.
type segment []instruction

// foldLoops turns each run of segments that loops, makes no call and is entered at one place into a real wasm loop.
// That goes into the entry's segment and leaves the others empty, so the function keeps the shape that Go gave it.
func (f *function) foldLoops(code []instruction) []instruction {
	segments, tail := f.cut(code)
	folded := false
	for last := range segments { // inner loops end first
		for _, in := range slices.Clone(segments[last]) {
			if in.op == opJump && in.operand <= last && fold(segments, in.operand, last) {
				folded = true
			}
		}
	}
	if !folded {
		return code
	}
	out := []byte{opEnd}
	for i, s := range segments {
		for nested, in := range s.all {
			if out = append(out, in.bytes...); in.op == opJump {
				out = appendOp(out, opBr, nested+len(segments)-1-i)
			}
		}
		out = append(out, opEnd)
	}
	return append(parse(out), tail...)
}

// cut parts the code after the table. It finds no segments if one is left by anything but a jump or a return.
func (f *function) cut(code []instruction) (segments []segment, tail []instruction) {
	var current segment
	for nested := 0; len(segments) < f.segments; {
		code = code[1:]
		switch in := code[0]; {
		case isJump(code, nested+f.segments-1-len(segments)):
			current, code = append(current, instruction{opJump, f.target(in), appendAll(nil, code[:2])}), code[2:]
		case in.op == opBrTable, (in.op == opBr || in.op == opBrIf) && in.operand >= nested:
			return nil, nil
		case in.op == opEnd && nested == 0:
			segments, current = append(segments, current), nil
		default:
			current, nested = append(current, in), nested+in.nesting()
		}
	}
	return segments, code[1:]
}

// fold makes a loop of the segments from first to last, if it can. Go often puts a loop's test at the bottom and
// enters there, so the segments are rotated until the entry is on top.
func fold(segments []segment, first, last int) bool {
	head, ok := soleEntry(segments, first, last)
	if !ok || slices.ContainsFunc(segments[first:last+1], segment.endsInCall) {
		return false
	}
	count := last - first + 1
	loop := segment(parse(append([]byte{opBlock, noResult, opLoop, noResult}, bytes.Repeat([]byte{opBlock, noResult}, count-1)...)))
	branch := func(depth int) instruction { return instruction{opBr, depth, appendOp(nil, opBr, depth)} }
	end := instruction{op: opEnd, bytes: []byte{opEnd}}
	for place := range count {
		i, toTop := first+(head-first+place)%count, count-1-place
		for nested, in := range segments[i].all {
			if in.op == opJump && first <= in.operand && in.operand <= last {
				switch target := (in.operand - head + count) % count; {
				case target == 0:
					in = branch(nested + toTop)
				case target > place:
					in = branch(nested + target - place - 1)
				default:
					return false // an inner loop that could not be folded
				}
			}
			loop = append(loop, in)
		}
		switch i { // where falling through no longer leads to the same place
		case last:
			loop = append(loop, branch(toTop+1))
		case head - 1:
			loop = append(loop, branch(toTop))
		}
		loop = append(loop, end)
	}
	clear(segments[first : last+1])
	segments[head] = append(loop, end)
	return true
}

// soleEntry returns the one segment from first to last that control can reach from elsewhere.
func soleEntry(segments []segment, first, last int) (head int, ok bool) {
	head = -1
	if first == 0 || segments[first-1].fallsThrough() {
		head = first
	}
	for _, outside := range slices.Concat(segments[:first], segments[last+1:]) {
		for _, in := range outside {
			if in.op == opJump && first <= in.operand && in.operand <= last && in.operand != head {
				if head >= 0 {
					return 0, false
				}
				head = in.operand
			}
		}
	}
	return head, head >= 0
}

// all yields each instruction with the number of blocks that are open around it, within the segment.
func (s segment) all(yield func(nested int, in instruction) bool) {
	nested := 0
	for _, in := range s {
		if !yield(nested, in) {
			return
		}
		nested += in.nesting()
	}
}

func (s segment) fallsThrough() bool {
	return len(s) == 0 || !slices.Contains([]byte{opJump, opReturn, opUnreachable}, s[len(s)-1].op)
}

// endsInCall reports whether the function may be resumed after the segment.
func (s segment) endsInCall() bool { return endsWith(s, returnIfUnwinding...) }
