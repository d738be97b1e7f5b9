package slot

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// A Range is the slots from First to Last, both included.
type Range struct {
	First, Last int
}

// IsValid reports whether the range has slots, and all of them exist.
func (r Range) IsValid() bool { return 0 <= r.First && r.First <= r.Last && r.Last < Count }

// String spells the range as CLUSTER NODES does: "5" or "5-9".
func (r Range) String() string {
	if r.First == r.Last {
		return strconv.Itoa(r.First)
	}
	return strconv.Itoa(r.First) + "-" + strconv.Itoa(r.Last)
}

// ParseRange undoes [Range.String].
func ParseRange(text string) (r Range, ok bool) {
	first, last, isPair := strings.Cut(text, "-")
	if !isPair {
		last = first
	}
	var firstErr, lastErr error
	r.First, firstErr = strconv.Atoi(first)
	r.Last, lastErr = strconv.Atoi(last)
	return r, firstErr == nil && lastErr == nil && r.IsValid()
}

// A Set is ranges in rising order, with a gap between any two. No method changes one, so sets may be shared.
type Set []Range

// Only returns the set of one slot.
func Only(slot int) Set { return Set{{slot, slot}} }

// SetOf returns the set of the slots in some ranges, which may overlap and come in any order.
func SetOf(ranges ...Range) (s Set) {
	for _, r := range slices.SortedFunc(slices.Values(ranges), func(a, b Range) int { return a.First - b.First }) {
		if last := len(s) - 1; last >= 0 && r.First <= s[last].Last+1 {
			s[last].Last = max(s[last].Last, r.Last)
		} else {
			s = append(s, r)
		}
	}
	return s
}

// Has reports whether the slot is in the set.
func (s Set) Has(slot int) bool {
	i, _ := slices.BinarySearchFunc(s, slot, func(r Range, slot int) int { return cmp.Compare(r.Last, slot) })
	return i < len(s) && s[i].First <= slot
}

// Len returns the number of slots.
func (s Set) Len() (slots int) {
	for _, r := range s {
		slots += r.Last - r.First + 1
	}
	return slots
}

// All yields the slots in rising order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, r := range s {
			for slot := r.First; slot <= r.Last; slot++ {
				if !yield(slot) {
					return
				}
			}
		}
	}
}

// Union returns the slots that are in either set.
func (s Set) Union(other Set) Set { return SetOf(slices.Concat(s, other)...) }

// Intersect returns the slots that are in both sets.
func (s Set) Intersect(other Set) (both Set) {
	for len(s) > 0 && len(other) > 0 {
		if r := (Range{max(s[0].First, other[0].First), min(s[0].Last, other[0].Last)}); r.IsValid() {
			both = append(both, r)
		}
		if s[0].Last < other[0].Last {
			s = s[1:]
		} else {
			other = other[1:]
		}
	}
	return both
}

// Minus returns the slots that are not in the other set.
func (s Set) Minus(other Set) Set {
	if len(other) == 0 {
		return s
	}
	gaps, next := make(Set, 0, len(other)+1), 0
	for _, r := range other {
		gaps, next = append(gaps, Range{next, r.First - 1}), r.Last+1
	}
	return s.Intersect(append(gaps, Range{next, Count - 1})) // which skips a gap that is empty
}

// String lists the ranges with spaces between them.
func (s Set) String() string {
	words := make([]string, len(s))
	for i, r := range s {
		words[i] = r.String()
	}
	return strings.Join(words, " ")
}
