package number

import (
	"math/big"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func TestParseIntTakesOnlyWhatPrintsBackTheSame(t *testing.T) {
	texts := rapid.OneOf(rapid.StringMatching(`[-+ ]?[0-9]{0,21}x?`), rapid.StringMatching(`-?922337203685477580[0-9]`))
	rapid.Check(t, func(t *rapid.T) {
		text := texts.Draw(t, "text")
		want, _ := strconv.ParseInt(text, 10, 64)
		canonical := strconv.FormatInt(want, 10) == text
		if got, ok := ParseInt([]byte(text)); ok != canonical || ok && got != want {
			t.Fatalf("got %d, %v", got, ok)
		}
	})
}

func TestAddReportsOverflow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := rapid.Int64().Draw(t, "a"), rapid.Int64().Draw(t, "b")
		want := new(big.Int).Add(big.NewInt(a), big.NewInt(b))
		if got, ok := Add(a, b); ok != want.IsInt64() || ok && got != want.Int64() {
			t.Fatalf("got %d, %v, want %v", got, ok, want)
		}
	})
}
