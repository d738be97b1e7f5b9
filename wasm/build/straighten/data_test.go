package main

import (
	"bytes"
	"slices"
	"testing"
)

// The function table is tested by running the engine's tests, with their collections and panics, through this program.
func TestShrinkDataKeepsTheMemory(t *testing.T) {
	segment := func(address int, content string) []byte {
		return append(segmentAt(address), sized(content)...)
	}
	before := slices.Concat([]byte{3}, segment(100, "a"), segment(120, "b"), segment(2*longestGap, "c"))
	after := shrinkData(before)
	if after[0] != 2 || !bytes.Equal(readSegments(after), readSegments(before)) {
		t.Errorf("got % x", after)
	}
	if got := appendSigned(nil, 100); !bytes.Equal(got, []byte{0xe4, 0}) {
		t.Errorf("100 is written as % x, which wasm reads as negative", got)
	}
}
