package slot_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/redglass/redglass/engine/slot"
)

func TestKeysGoToRedisSlots(t *testing.T) {
	if got := slot.CRC16([]byte("123456789")); got != 0x31c3 {
		t.Errorf("the check value is %#x", got)
	}
	for key, want := range map[string]int{"": 0, "b": 3300, "foo": 12182, "{foo}2": 12182, "x{foo}{b}": 12182} {
		if got := slot.Of([]byte(key)); got != want {
			t.Errorf("%q is in slot %d, want %d", key, got, want)
		}
	}
	for key, want := range map[string]string{"a{}{b}": "a{}{b}", "a{{b}}": "{b", "}a{": "}a{"} {
		if got := slot.Hashed([]byte(key)); string(got) != want {
			t.Errorf("of %q, %q is hashed, want %q", key, got, want)
		}
	}
}

func TestSetsAgreeWithTheirMembers(t *testing.T) {
	edges := []int{0, 1, 2, 3, 4, 5, 6, 7, slot.Count - 3, slot.Count - 2, slot.Count - 1}
	ranges := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) slot.Range {
		a, b := rapid.SampledFrom(edges).Draw(t, "a"), rapid.SampledFrom(edges).Draw(t, "b")
		return slot.Range{First: min(a, b), Last: max(a, b)}
	}), 0, 3)
	covers := func(ranges []slot.Range, n int) bool {
		return slices.ContainsFunc(ranges, func(r slot.Range) bool { return r.First <= n && n <= r.Last })
	}
	rapid.Check(t, func(t *rapid.T) {
		left, right := ranges.Draw(t, "left"), ranges.Draw(t, "right")
		a, b := slot.SetOf(left...), slot.SetOf(right...)
		union, both, rest := a.Union(b), a.Intersect(b), a.Minus(b)
		for _, n := range edges {
			inA, inB := covers(left, n), covers(right, n)
			if union.Has(n) != (inA || inB) || both.Has(n) != (inA && inB) || rest.Has(n) != (inA && !inB) {
				t.Fatalf("slot %d: union %v, intersection %v, difference %v", n, union, both, rest)
			}
		}
		if !slices.Equal(rest.Union(both), a) || !slices.Equal(slot.SetOf(rest...), rest) || len(slices.Collect(a.All())) != a.Len() {
			t.Fatalf("%v splits into %v and %v", a, rest, both)
		}
		for _, r := range a {
			if parsed, ok := slot.ParseRange(r.String()); !ok || parsed != r {
				t.Fatalf("%v reads back as %v", r, parsed)
			}
		}
	})
}
