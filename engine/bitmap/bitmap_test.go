package bitmap

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var someBytes = rapid.Custom(func(t *rapid.T) []byte {
	b := []byte(strings.Repeat(rapid.SampledFrom([]string{"\x00", "\xff"}).Draw(t, "fill"), rapid.IntRange(0, 70).Draw(t, "run")))
	return append(b, rapid.SliceOfN(rapid.Byte(), 9, 12).Draw(t, "tail")...)
})

func digits(b []byte) string {
	var text strings.Builder
	for _, c := range b {
		fmt.Fprintf(&text, "%08b", c)
	}
	return text.String()
}

func TestCountAndFindMatchText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := Bitmap{Bytes: someBytes.Draw(t, "bytes")}
		first := rapid.Int64Range(0, b.Len()-1).Draw(t, "first")
		r := Range{first, rapid.Int64Range(first, b.Len()-1).Draw(t, "last")}
		text := digits(b.Bytes)[r.First : r.Last+1]
		if got := b.Count(r); got != int64(strings.Count(text, "1")) {
			t.Fatalf("counted %d in %s", got, text)
		}
		for _, digit := range []string{"0", "1"} {
			want := int64(strings.Index(text, digit))
			if want >= 0 {
				want += first
			}
			if got := b.Find(digit == "1", r); got != want {
				t.Fatalf("found %s at %d, want %d", digit, got, want)
			}
		}
	})
}

func TestFieldsMatchBigIntegers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := Bitmap{Bytes: someBytes.Draw(t, "bytes")}
		f := Field{rapid.Int64Range(0, 8).Draw(t, "offset"), rapid.IntRange(1, 64).Draw(t, "width"), true}
		f.Signed = f.Width == 64 || rapid.Bool().Draw(t, "signed")
		before, value, increment := digits(b.Bytes), b.Get(f), rapid.Int64().Draw(t, "increment")

		low, high := f.limits()
		sum := new(big.Int).Add(big.NewInt(value), big.NewInt(increment))
		clamped := sum.Int64()
		if sum.Cmp(big.NewInt(low)) < 0 {
			clamped = low
		} else if sum.Cmp(big.NewInt(high)) > 0 {
			clamped = high
		}
		if got, _ := f.Add(value, increment, Saturate); got != clamped {
			t.Fatalf("%v saturates to %d, want %d", sum, got, clamped)
		}
		if _, ok := f.Add(value, increment, Fail); ok != (sum.Cmp(big.NewInt(clamped)) == 0) {
			t.Fatalf("%v fits: %v", sum, ok)
		}

		wrapped, _ := f.Add(value, increment, Wrap)
		b.Set(f, wrapped)
		sum.Mod(sum, new(big.Int).Lsh(big.NewInt(1), uint(f.Width)))
		want := fmt.Sprintf("%s%0*b%s", before[:f.Offset], f.Width, sum, before[int(f.Offset)+f.Width:])
		if got := digits(b.Bytes); got != want || b.Get(f) != wrapped {
			t.Fatalf("got  %s\nwant %s", got, want)
		}
	})
}

func TestCombinePadsWithZeros(t *testing.T) {
	long, short := []byte("\xf0\xf0\xf0\xf0\xf0\xf0\xf0\xf0\xf0\xf0"), []byte("\x3c\x3c\x3c\x3c\x3c\x3c\x3c\x3c\x3c")
	for _, tc := range []struct {
		op      Operation
		sources [][]byte
		want    string
	}{
		{And, [][]byte{long, short}, "30303030303030303000"},
		{Or, [][]byte{short, long}, "fcfcfcfcfcfcfcfcfcf0"},
		{Xor, [][]byte{long, nil, short}, "ccccccccccccccccccf0"},
		{Not, [][]byte{long}, "0f0f0f0f0f0f0f0f0f0f"},
	} {
		b := Bitmap{Bytes: make([]byte, len(long))}
		if b.Combine(tc.op, tc.sources); fmt.Sprintf("%x", b.Bytes) != tc.want {
			t.Errorf("operation %d gave %x, want %s", tc.op, b.Bytes, tc.want)
		}
	}
}

func TestCombineMatchesSingleBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		op, size := Operation(rapid.IntRange(int(And), int(Not)).Draw(t, "operation")), rapid.IntRange(1, 100).Draw(t, "size")
		whole := rapid.SliceOfN(rapid.Byte(), size, size)
		sources := rapid.SliceOfN(rapid.OneOf(whole, rapid.SliceOfN(rapid.Byte(), 0, size)), 0, 3).Draw(t, "others")
		if sources = append(sources, whole.Draw(t, "longest")); op == Not {
			sources = sources[len(sources)-1:]
		}
		b := Bitmap{Bytes: make([]byte, size)}
		b.Combine(op, sources)
		for i, got := range b.Bytes {
			want := [...]byte{And: 0xff, Or: 0, Xor: 0, Not: 0xff}
			for _, source := range sources {
				var c byte
				if i < len(source) {
					c = source[i]
				}
				want = [...]byte{want[And] & c, want[Or] | c, want[Xor] ^ c, ^c}
			}
			if got != want[op] {
				t.Fatalf("byte %d is %#x, want %#x", i, got, want[op])
			}
		}
	})
}
