package main

import (
	"bytes"
	"slices"
)

// rewriteFunction rewrites a function that follows Go's calling convention, and returns any other as it is.
func rewriteFunction(body []byte) []byte {
	in := reader{body}
	groups := in.number()
	locals := in.rest
	in.numbers(2 * groups) // a count and a type each
	others, hasSP := bytes.CutPrefix(locals[:len(locals)-len(in.rest)], []byte{1, typeI32})
	code := parse(in.rest)
	if !hasSP || spells(code, opGlobalGet, globalSP, opLocalSet, sp) == 0 {
		return body
	}
	return slices.Concat([]byte{byte(groups + 2), 1, typeI32}, addedLocals, others, straighten(simplify(code)))
}

func straighten(code []instruction) []byte {
	start, segments := cut(code)
	if segments == nil {
		return assemble(code)
	}
	segments = shareFailures(segments)
	whole := part{segments: make([]int, len(segments))}
	for i := range whole.segments {
		whole.segments[i] = i
	}
	whole.inner = arrange(segments, whole.segments, -1)
	w := writer{segments: segments, out: assemble(start)}
	w.inside(whole)
	return append(w.out, opUnreachable, opEnd)
}

// A writer turns parts into wasm's blocks and loops.
type writer struct {
	segments []segment
	out      []byte
	labels   []label // of the open blocks and loops, outermost first
}

// A label is a block that ends where its part begins, or the part's own loop.
type label struct {
	part
	restarts bool
}

// inside writes the parts within p, each after the end of a block that the jumps to it leave.
func (w *writer) inside(p part) {
	opens := w.blocks(p.inner)
	open := func(at int) {
		for i := len(p.inner) - 1; i >= 0; i-- {
			if opens[i] == at {
				w.open(opBlock, label{part: p.inner[i]})
			}
		}
	}
	if open(atTable); w.usesPC(p) {
		w.table(p)
	}
	for i, next := range p.inner {
		if opens[i] != noBlock {
			w.end()
		}
		if open(i); next.isLoop() {
			w.open(opLoop, label{next, true})
			w.inside(next)
			w.end()
			continue
		}
		code := w.segments[next.head].code
		if i+1 < len(p.inner) && fallsInto(code, p.inner[i+1]) {
			code = code[:len(code)-1]
		}
		w.code(code)
	}
}

func fallsInto(code []instruction, next part) bool {
	last := code[len(code)-1]
	return last.op == opJump && last.operand == next.head && !next.isLoop()
}

// Where a block opens, if not just before a part.
const (
	noBlock = -2
	atTable = -1
)

// blocks returns where the block of each part opens: before the first jump to it, or earlier so that blocks nest.
func (w *writer) blocks(parts []part) []int {
	opens, placeOf := make([]int, len(parts)), map[int]int{}
	for place, p := range parts {
		if opens[place] = noBlock; w.usesPC(p) || place == 0 && slices.ContainsFunc(parts, w.usesPC) {
			opens[place] = atTable
		}
		for _, i := range p.segments {
			placeOf[i] = place
		}
	}
	for from, p := range parts {
		for _, i := range p.segments {
			targets := w.segments[i].targets()
			if !p.isLoop() && from+1 < len(parts) && fallsInto(w.segments[i].code, parts[from+1]) {
				targets = targets[:len(targets)-1]
			}
			for _, target := range targets {
				if to := placeOf[target]; to > from && opens[to] == noBlock {
					opens[to] = from
				}
			}
		}
	}
	for place := range opens {
		for earlier := place - 1; opens[place] != noBlock && earlier > opens[place]; earlier-- {
			if opens[earlier] != noBlock {
				opens[place] = min(opens[place], opens[earlier])
			}
		}
	}
	return opens
}

func (w *writer) usesPC(p part) bool {
	return slices.ContainsFunc(p.segments, func(i int) bool { return w.segments[i].selected })
}

// table goes to p's head if pc is 0, and otherwise towards the segment that pc selects. Any other value traps.
func (w *writer) table(p part) {
	w.out = appendOp(append(w.out, opLocalGet, pc, opI32Eqz), opBrIf, w.depth(p.head))
	w.open(opBlock, label{})
	var depths []byte
	first, count := -1, 0
	for _, i := range slices.Sorted(slices.Values(p.segments)) {
		if s := w.segments[i]; s.selected {
			if first < 0 {
				first = s.firstPC
			}
			depths = append(depths, make([]byte, s.firstPC-first-count)...)
			depths = append(depths, slices.Repeat(number(w.depth(i)), s.lastPC-s.firstPC+1)...)
			count = s.lastPC - first + 1
		}
	}
	if w.out = append(w.out, opLocalGet, pc); first > 0 {
		w.out = append(appendSigned(append(w.out, opI32Const), first), opI32Sub)
	}
	w.out = append(append(appendOp(w.out, opBrTable, count), depths...), 0)
	w.end()
	w.out = append(w.out, opUnreachable)
}

func (w *writer) code(code []instruction) {
	for ; len(code) > 0; code = code[1:] {
		switch in := code[0]; {
		case in.op == opIf && code[1].op == opJump && code[2].op == opEnd:
			w.jump(opBrIf, code[1].operand)
			code = code[2:]
		case in.op == opJump:
			w.jump(opBr, in.operand)
		case in.nesting() > 0:
			w.out, w.labels = append(w.out, in.bytes...), append(w.labels, label{})
		case in.op == opEnd:
			w.end()
		default:
			w.out = append(w.out, in.bytes...)
		}
	}
}

// jump sets pc first if it leads into a loop that has a table.
func (w *writer) jump(op byte, target int) {
	depth := w.depth(target)
	if to := w.labels[len(w.labels)-1-depth]; to.isLoop() && w.usesPC(to.part) {
		value := 0
		if target != to.head {
			value = w.segments[target].firstPC
		}
		w.out = append(appendSigned(append(w.out, opI32Const), value), opLocalSet, pc)
	}
	w.out = appendOp(w.out, op, depth)
}

// depth finds the innermost label that leads to a segment.
func (w *writer) depth(target int) int {
	for i, l := range slices.Backward(w.labels) {
		if l.restarts && l.head == target || !l.restarts && slices.Contains(l.segments, target) {
			return len(w.labels) - 1 - i
		}
	}
	panic("a jump with no label")
}

func (w *writer) open(op byte, l label) {
	w.out, w.labels = append(w.out, op, noResult), append(w.labels, l)
}

func (w *writer) end() { w.out, w.labels = append(w.out, opEnd), w.labels[:len(w.labels)-1] }
