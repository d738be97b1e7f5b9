package number

import (
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func addLongDoubles(a, b string) string {
	x, okX := ParseLongDouble([]byte(a))
	y, okY := ParseLongDouble([]byte(b))
	if !okX || !okY {
		return "invalid"
	}
	sum, ok := x.Add(y)
	if !ok {
		return "infinite"
	}
	return string(sum.Append(nil))
}

func TestLongDoubleEdges(t *testing.T) {
	for _, c := range [][3]string{
		{"0.1", "0.2", "0.3"},
		{"0", "1000.1", "1000.09999999999999998"},
		{"10.50", "+.1", "10.6"},
		{"5.0e3", "2.E2", "5200"},
		{"1", "-1", "0"},
		{"-0", "-1e-30", "0"},
		{"0x10", "0X.8p1", "17"},
		{"18446744073709551615", "1", "18446744073709551616"},
		{"0e99999999999999999999", "1e-4950", "0"},
		{"0", "1e-4951", "invalid"},
		{"0", "1.2e4932", "invalid"},
		{"1e4932", "1e4932", "infinite"},
		{"inf", "-Infinity", "infinite"},
		{"0", strings.Repeat("0", 5120), "invalid"},
	} {
		if got := addLongDoubles(c[0], c[1]); got != c[2] {
			t.Errorf("%.30s + %.30s = %s, want %s", c[0], c[1], got, c[2])
		}
	}
	for _, bad := range []string{"", " 1", "1 ", "nan", ".", "e1", "1e", "1e+", "0x", "0xp1", "1_0", "--1", "1.2.3", "1\x00"} {
		if _, ok := ParseLongDouble([]byte(bad)); ok {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func TestLongDoubleAgreesWithBigFloat(t *testing.T) {
	numeral := rapid.StringMatching(`-?[0-9]{1,22}(\.[0-9]{0,22})?(e-?[0-9]{1,2})?`)
	exact := func(s string) *big.Float {
		r, _ := new(big.Rat).SetString(s)
		return new(big.Float).SetPrec(64).SetRat(r)
	}
	rapid.Check(t, func(t *rapid.T) {
		for range 30 {
			a, b := numeral.Draw(t, "a"), numeral.Draw(t, "b")
			sum := exact(a)
			want := strings.TrimSuffix(strings.TrimRight(sum.Add(sum, exact(b)).Text('f', decimals), "0"), ".")
			if want == "-0" {
				want = "0"
			}
			if got := addLongDoubles(a, b); got != want {
				t.Fatalf("%s + %s = %s, want %s", a, b, got, want)
			}
		}
	})
}
