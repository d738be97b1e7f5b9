package main

import "slices"

// A part is one segment, or a loop of parts. Parts are in an order in which every jump goes forward, or to the head of
// a loop that it is in.
type part struct {
	head     int   // the segment that a loop begins with
	segments []int // all that are in it, at any depth
	inner    []part
}

func (p part) isLoop() bool { return p.inner != nil }

// arrange orders the members, and finds their loops. Jumps to skipped, the head of the loop around them, do not count.
// Each loop is a strongly connected component, found by Tarjan's method.
func arrange(segments []segment, members []int, skipped int) (parts []part) {
	const finished = 1 << 30
	reach := make(map[int]int, len(members)) // 0 until visited, then the lowest place in the stack that it leads to
	for _, i := range members {
		reach[i] = 0
	}
	var stack []int
	var visit func(int) int
	visit = func(i int) int {
		if low, isMember := reach[i]; !isMember {
			return finished
		} else if low > 0 {
			return low
		}
		stack = append(stack, i)
		place, low := len(stack), finished
		reach[i] = place
		targets := slices.Sorted(slices.Values(segments[i].targets()))
		for _, target := range slices.Backward(targets) { // so that Go's order is kept where it can be
			if target != skipped {
				low = min(low, visit(target))
			}
		}
		if low < place {
			return low
		}
		p := part{head: i, segments: slices.Clone(stack[place-1:])}
		for _, member := range p.segments {
			reach[member] = finished
		}
		if stack = stack[:place-1]; low == place {
			selectSideEntries(segments, members, p)
			p.inner = arrange(segments, p.segments, i)
		}
		parts = append(parts, p)
		return finished
	}
	for _, i := range members {
		visit(i)
	}
	slices.Reverse(parts)
	return parts
}

// selectSideEntries marks where a loop is entered other than at its head. Wasm has no such jump, so it goes by pc.
func selectSideEntries(segments []segment, around []int, loop part) {
	for _, i := range around {
		if slices.Contains(loop.segments, i) {
			continue
		}
		for _, target := range segments[i].targets() {
			if target != loop.head && slices.Contains(loop.segments, target) {
				segments[target].selected = true
			}
		}
	}
}
