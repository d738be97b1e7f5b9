package main

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// In these programs, calling function n records a visit to n, and calling toss pushes the next toss of a coin.
const toss = 1000

// drawFunction returns a function with any flow of control, as Go writes it, and the values of pc that it can start at.
func drawFunction(t *rapid.T) (code []byte, starts []int) {
	count := rapid.IntRange(1, 9).Draw(t, "segments")
	code = slices.Concat([]byte{opLoop, noResult}, bytes.Repeat([]byte{opBlock, noResult}, count+1))
	code = appendOp(append(code, opLocalGet, pc), opBrTable, 2*count)
	for i := range 2*count + 1 {
		code = append(code, byte(i/2)) // two values of pc for each segment
	}
	starts = []int{0}
	for i := range count {
		jump := func(nested int) []byte {
			return []byte{opI32Const, byte(2 * rapid.IntRange(0, count-1).Draw(t, "target")), opLocalSet, pc, opBr, byte(nested + count - i)}
		}
		code = append(code, opEnd, opCall, byte(i))
		if rapid.Bool().Draw(t, "branches") {
			code = slices.Concat(appendOp(code, opCall, toss), []byte{opIf, noResult}, jump(1), []byte{opEnd})
		}
		switch rapid.SampledFrom([]string{"falls through", "jumps", "calls", "returns"}).Draw(t, "ending") {
		case "jumps":
			code = append(code, jump(0)...)
		case "calls":
			code, starts = append(append(code, opI32Const, 0), returnIfUnwinding...), append(starts, 2*i+2)
		case "returns":
			code = append(code, opReturn)
		}
	}
	return append(code, opEnd, opEnd, opUnreachable, opEnd), starts
}

// visits interprets code for a while, and returns the calls that it made and then the instruction that ended it.
func visits(code []instruction, start int, tosses uint64) (seen []int) {
	var stack, open []int // open holds where each enclosing block begins
	pop := func() (top int) { top, stack = stack[len(stack)-1], stack[:len(stack)-1]; return top }
	branch := func(depth int) (at int) {
		at, open = open[len(open)-1-depth], open[:len(open)-1-depth]
		if code[at].op == opLoop {
			return at - 1
		}
		for nested := 1; nested > 0; nested += code[at].nesting() {
			at++
		}
		return at
	}
	for at := 0; len(seen) < 50; at++ {
		switch in := code[at]; in.op {
		case opBlock, opLoop, opIf:
			if open = append(open, at); in.op == opIf && pop() == 0 {
				at = branch(0)
			}
		case opEnd:
			open = open[:len(open)-1]
		case opBr, opBrIf:
			if in.op == opBr || pop() != 0 {
				at = branch(in.operand)
			}
		case opBrTable:
			table := reader{in.bytes[1:]}
			depths := table.numbers(table.number() + 1)
			at = branch(depths[min(uint(pop()), uint(len(depths)-1))])
		case opI32Const:
			stack = append(stack, in.operand)
		case opI32Sub:
			subtrahend := pop()
			stack = append(stack, pop()-subtrahend)
		case opI32Eqz:
			stack = append(stack, 1-min(pop(), 1))
		case opLocalGet:
			stack = append(stack, start)
		case opLocalSet:
			start = pop()
		case opCall:
			if in.operand == toss {
				stack, tosses = append(stack, int(tosses&1)), tosses>>1
			} else {
				seen = append(seen, in.operand)
			}
		default:
			return append(seen, -int(in.op))
		}
	}
	return seen
}

func TestStraightenedCodeGoesTheSameWay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		code, starts := drawFunction(t)
		before := parse(code)
		after := parse(straighten(before))
		for _, start := range starts {
			tosses := rapid.Uint64().Draw(t, "tosses")
			if got, want := visits(after, start, tosses), visits(before, start, tosses); !slices.Equal(got, want) {
				t.Fatalf("from pc %d: got %v, want %v", start, got, want)
			}
		}
	})
}

func TestLoopWithoutCallsNeverSetsPC(t *testing.T) {
	code := []byte{
		opLoop, noResult, opBlock, noResult, opBlock, noResult, opLocalGet, pc, opBrTable, 1, 0, 1, opEnd, opEnd,
		opCall, 7, opIf, noResult, opI32Const, 1, opLocalSet, pc, opBr, 1, opEnd, opReturn, opEnd, opUnreachable, opEnd,
	}
	loop := []byte{opLoop, noResult, opCall, 7, opBrIf, 0, opReturn, opEnd}
	if got := straighten(parse(code)); !bytes.Contains(got, loop) {
		t.Errorf("got % x", got)
	}
}

func TestHandWrittenAssemblyIsLeftAlone(t *testing.T) {
	body := []byte{0, opLoop, noResult, opBr, 0, opEnd, opEnd}
	if got := rewriteFunction(body); !bytes.Equal(got, body) {
		t.Errorf("got % x", got)
	}
}
