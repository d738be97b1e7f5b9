package number

import (
	"math"
	"testing"
)

func TestParseLooseUint(t *testing.T) {
	for text, want := range map[string]uint64{"007": 7, "\t+5": 5, "-1": math.MaxUint64, "18446744073709551615": math.MaxUint64} {
		if got, ok := ParseLooseUint([]byte(text)); !ok || got != want {
			t.Errorf("%q gave %d, %v", text, got, ok)
		}
	}
	for _, text := range []string{"", "-", "-+1", "1 ", "1_0", "18446744073709551616"} {
		if got, ok := ParseLooseUint([]byte(text)); ok {
			t.Errorf("%q was read as %d", text, got)
		}
	}
}
