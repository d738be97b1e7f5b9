package main

import (
	"bytes"
	"slices"
	"testing"
)

func TestStraightenFunction(t *testing.T) {
	const noLocals, condition = 0, 1
	var (
		blocks = []byte{opBlock, noResult, opBlock, noResult, opBlock, noResult}
		table  = []byte{opLocalGet, pc, opBrTable, 3, 0, 1, 1, 2, opEnd} // pc 1 and 2 are both in segment 1
		called = []byte{opLocalGet, pc, opI32Eqz, opBrIf, 0}
		end    = []byte{opEnd}
		work   = []byte{opI32Const, 7, opLocalSet, condition}
		call   = append([]byte{opCall, 9}, returnIfUnwinding...)
		test   = []byte{opLocalGet, condition}
	)
	jump := func(to, depth byte) []byte { return []byte{opI32Const, to, opLocalSet, pc, opBr, depth} }
	for name, c := range map[string]struct{ before, after []byte }{
		"forward jumps need no loop": {
			slices.Concat([]byte{noLocals, opLoop, noResult}, blocks, table,
				test, []byte{opIf, noResult}, jump(3, 3), end, jump(2, 2), end, end, end, end),
			slices.Concat([]byte{noLocals, opBlock, noResult}, blocks, called, table,
				test, []byte{opBrIf, 1, opBr, 0}, end, end, end, end),
		},
		"a loop that is entered at its test is rotated": {
			slices.Concat([]byte{noLocals, opLoop, noResult}, blocks, table,
				jump(3, 2), end, work, end, test, []byte{opIf, noResult}, jump(1, 1), end, end, end),
			slices.Concat([]byte{noLocals, opBlock, noResult}, blocks, called, table, []byte{opBr, 1}, end, end,
				[]byte{opBlock, noResult, opLoop, noResult, opBlock, noResult},
				test, []byte{opIf, noResult, opBr, 1, opEnd, opBr, 2}, end, work, []byte{opBr, 0}, end, end, end, end),
		},
		"a backward jump over a call stays, and gets a shortcut": {
			slices.Concat([]byte{noLocals, opLoop, noResult}, blocks, table, end, call, end, jump(1, 0), end, end),
			slices.Concat([]byte{noLocals, opLoop, noResult}, blocks, called,
				[]byte{opLocalGet, pc, opI32Const, 1, opI32Eq, opBrIf, 1}, table, end, call, end, jump(1, 0), end, end),
		},
		"hand-written assembly is left alone": {
			[]byte{noLocals, opLoop, noResult, opBr, 0, opEnd, opEnd},
			[]byte{noLocals, opLoop, noResult, opBr, 0, opEnd, opEnd},
		},
	} {
		if got := straightenFunction(c.before); !bytes.Equal(got, c.after) {
			t.Errorf("%s:\n got % x\nwant % x", name, got, c.after)
		}
	}
}
