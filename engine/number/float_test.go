package number

import (
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// The expected texts are replies of Redis 7.2.11.
func TestAppendFloat(t *testing.T) {
	for _, c := range []struct {
		f    float64
		want string
	}{
		{0, "0"},
		{math.Copysign(0, -1), "-0"},
		{math.Inf(-1), "-inf"},
		{-1.5, "-1.5"},
		{0.000001, "0.000001"},
		{1e-7, "1e-7"},
		{1 << 62, "4611686018427387904"},
		{1e19, "1e+19"},
		{60.0061, "60.0061"},
		{5e-324, "5e-324"},
		{math.MaxFloat64, "1.7976931348623157e+308"},
		// Here Grisu2 and the shortest form part ways.
		{7e22, "70000000000000004000000"},
		{4.48e24, "4.4800000000000003e+24"},
		{642.617768859921, "642.6177688599209"},
		{-30380.33306453972, "-3.0380333064539722e+4"},
		{6.2136e-7, "6.213599999999999e-7"},
	} {
		if got := string(AppendFloat(nil, c.f)); got != c.want {
			t.Errorf("%v prints as %s, want %s", c.f, got, c.want)
		}
	}
}

func TestPrintedFloatsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := rapid.Float64().Draw(t, "f")
		text := AppendFloat(nil, f)
		if got, ok := ParseFloat(text); !ok || math.Float64bits(got) != math.Float64bits(f) || len(text) > MaxFloatLen {
			t.Fatalf("%v prints as %s, which reads as %v, %v", f, text, got, ok)
		}
	})
}

func TestParseFloat(t *testing.T) {
	for _, c := range []struct {
		text          string
		want          float64
		strict, loose bool
	}{
		{"+1", 1, true, true},
		{".5", 0.5, true, true},
		{"5.", 5, true, true},
		{"0e99", 0, true, true},
		{"0x1e", 30, true, true},
		{"0x1p-2", 0.25, true, true},
		{"1e-310", 1e-310, true, true},
		{"-Infinity", math.Inf(-1), true, true},
		{"1e999", math.Inf(1), false, true},
		{"1e-999", 0, false, true},
		{" 1", 1, false, true},
		{"1\x00x", 1, false, true},
		{text: "", loose: true},
		{text: " "},
		{text: "1 "},
		{text: "nan"},
		{text: "0x"},
		{text: "0x1_0"},
		{text: "1e"},
	} {
		if got, ok := ParseFloat([]byte(c.text)); ok != c.strict || ok && got != c.want {
			t.Errorf("ParseFloat(%q) = %v, %v", c.text, got, ok)
		}
		if got, _, ok := ParseLooseFloat([]byte(c.text)); ok != c.loose || ok && got != c.want {
			t.Errorf("ParseLooseFloat(%q) = %v, %v", c.text, got, ok)
		}
	}
}

func TestDecimalsRoundAsTheLibraryDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`-?[0-9]{0,10}\.{1,2}[0-9]{0,16}`).Draw(t, "text")
		want, err := strconv.ParseFloat(text, 64)
		if got, ok := ParseFloat([]byte(text)); ok != (err == nil) || ok && math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("got %v, %v, want %v, %v", got, ok, want, err)
		}
	})
}
