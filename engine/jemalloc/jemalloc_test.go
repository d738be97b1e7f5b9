package jemalloc

import "testing"

func TestSize(t *testing.T) {
	for n, want := range map[int]int{0: 0, 1: 8, 17: 24, 64: 64, 65: 80, 128: 128, 129: 160, 4097: 5120, 2000010: 2097152} {
		if got := Size(n); got != want {
			t.Errorf("Size(%d) = %d, want %d", n, got, want)
		}
	}
}
