package glob

import (
	"path"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAgreesWithPathMatchOnWellFormedPatterns(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.StringMatching(`([abc*?]|\[\^?(a|b-c|ac)\]|\\[*a]){0,6}`).Draw(t, "pattern")
		text := rapid.StringMatching(`[abc*]{1,6}`).Draw(t, "text")
		if want, err := path.Match(pattern, text); err != nil || Match(pattern, text) != want {
			t.Fatalf("want %v, %v", want, err)
		}
	})
}

func TestOddPatternsReadAsInRedis(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{
		{"[c-a]", "b", true}, {"[ab", "b", true}, {"[", "[", false}, {"[^", "x", true}, {`a\`, `a\`, true},
		{"[]", "]", false}, {`[\]]`, "]", true}, {"*", "", false}, {"", "", true},
		{strings.Repeat("*?", 1000), strings.Repeat("a", 2000), true}, {strings.Repeat("*?", 1001), strings.Repeat("a", 2000), false},
		{strings.Repeat("a*", 500) + "b", strings.Repeat("a", 6000), false},
	} {
		if Match(c.pattern, c.text) != c.want {
			t.Errorf("Match(%.20q, %.20q) is not %v", c.pattern, c.text, c.want)
		}
	}
}

func FuzzEscapedTextMatchesItself(f *testing.F) {
	f.Add(`[a-\`, "*?[")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		Match(pattern, text)
		var escaped []byte
		for _, c := range []byte(text) {
			escaped = append(escaped, '\\', c)
		}
		if !Match(escaped, text) {
			t.Fatalf("%q does not match %q", escaped, text)
		}
	})
}
