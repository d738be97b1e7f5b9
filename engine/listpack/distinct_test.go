package listpack

import (
	"testing"

	"pgregory.net/rapid"
)

func TestDistinctComparesEntriesAsStrings(t *testing.T) {
	a, b, one, oneAsText := ValueOf([]byte("a")), ValueOf([]byte("b")), Int(1), Value{Text: []byte("1")}
	for i, c := range []struct {
		values []Value
		stride int
		want   bool
	}{
		{nil, 1, true},
		{[]Value{a, b, one}, 1, true},
		{[]Value{one, a, oneAsText}, 1, false},
		{[]Value{a, one, b, one}, 2, true},
		{[]Value{a, one, b, one, a}, 2, false},
	} {
		if lp := Of(nil, c.values...); lp.Distinct(c.stride) != c.want {
			t.Errorf("case %d is not %v", i, c.want)
		}
	}
}

func TestDistinctFindsAnyRepeat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfNDistinct(rapid.StringMatching(`-?[0-9]{0,5}|(prefix:)*[ab]{0,12}`), 1, 200, rapid.ID).Draw(t, "texts")
		lp := New(nil)
		for _, text := range texts {
			lp.Append(ValueOf([]byte(text)))
		}
		if !lp.Distinct(1) {
			t.Fatal("found a repeat that is not there")
		}
		lp.Append(Value{Text: []byte(rapid.SampledFrom(texts).Draw(t, "repeat"))})
		if lp.Distinct(1) {
			t.Fatal("missed the repeat")
		}
	})
}
