// Package jemalloc models the size classes of Redis's allocator.
//
// Every Footprint method in the engine adds up these sizes, so that used_memory tells what real Redis would use.
package jemalloc

import "math/bits"

const (
	quantum            = 8
	classesPerDoubling = 4
)

// Size returns the bytes that a request for n bytes really takes.
func Size(n int) int {
	spacing := quantum
	if n > 2*classesPerDoubling*quantum {
		spacing = 1 << (bits.Len(uint(n-1)) - 1) / classesPerDoubling
	}
	return (n + spacing - 1) &^ (spacing - 1)
}
