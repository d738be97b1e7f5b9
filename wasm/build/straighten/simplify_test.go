package main

import (
	"bytes"
	"slices"
	"testing"
)

func TestSimplify(t *testing.T) {
	const load, wide, x = opI64Load, 3, 2
	var (
		start    = []byte{opGlobalGet, globalSP, opLocalSet, sp}
		slot     = []byte{opLocalGet, sp, opExtend, opI64Const, 8, opI64Add, opWrap}
		below    = []byte{opLocalGet, sp, opExtend, opI64Const, 0x78, opI64Add, opWrap} // -8
		address  = func(pc int) []byte { return appendSigned([]byte{opI64Const}, 5000<<pcBits|pc) }
		relative = func(pc byte) []byte { return []byte{opLocalGet, entry, opI64Const, pc, opI64Add} }
		call     = []byte{opI64Store, wide, 0, opI32Const, 0, opCall, 9}
		nilCheck = []byte{opI64Eqz, opIf, noResult}
		exit     = []byte{opUnreachable, opEnd, opI32Const, 1}
	)
	for name, c := range map[string]struct{ before, after []byte }{
		"a slot becomes the offset of a store, and not of the load within": {
			slices.Concat(slot, []byte{opLocalGet, x, opWrap, load, wide, 1, opI64Store, wide, 4}),
			[]byte{opLocalGet, sp, opLocalGet, x + added, opWrap, load, wide, 1, opI64Store, wide, 12},
		},
		"an offset cannot be negative": {slices.Concat(below, []byte{load, wide, 0}), slices.Concat(below, []byte{load, wide, 0})},
		"an address may be a value":    {slices.Concat(slot, []byte{opI64Store, wide, 0}), slices.Concat(slot, []byte{opI64Store, wide, 0})},
		"a condition need not be widened": {
			[]byte{opI64Eqz, opExtend, opI64Eqz, opI32Eqz, opIf, noResult, opNop, opEnd},
			[]byte{opI64Eqz, opIf, noResult, opEnd},
		},
		"a short copy loads every word before it stores one": {
			[]byte{opI32Const, 16, opPrefix, memoryCopy, 0, 0},
			[]byte{
				opLocalSet, source, opLocalSet, destination, opLocalGet, destination, opLocalGet, source, load, 0, 0,
				opLocalGet, destination, opLocalGet, source, load, 0, 8, opI64Store, 0, 8, opI64Store, 0, 0,
			},
		},
		"a copy of part of a word stays": {[]byte{opI32Const, 20, opPrefix, memoryCopy, 0, 0}, []byte{opI32Const, 20, opPrefix, memoryCopy, 0, 0}},
		"calls and nil checks": {
			slices.Concat([]byte{opBlock, noResult}, pushReturnAddress, address(7), call, []byte{opBrIf, 0},
				nilCheck, pushReturnAddress, address(9), call, []byte{opBrIf, 1, opEnd}, exit),
			slices.Concat(address(0), []byte{opLocalSet, entry, opBlock, noResult}, pushReturnAddress, relative(7), call, returnIfUnwinding,
				nilCheck, pushReturnAddress, relative(afterPrologue), call, returnIfUnwinding, []byte{opEnd}, exit),
		},
	} {
		got := assemble(simplify(parse(slices.Concat(start, c.before, []byte{opEnd}))))
		want := slices.Concat(start, c.after, []byte{opEnd})
		if !bytes.Equal(got, want) {
			t.Errorf("%s:\n got % x\nwant % x", name, got, want)
		}
	}
}
