package listpack

import "testing"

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
