package experiment

import (
	"slices"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/glob"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/ui/cli"
)

// What stands in for a reply that did not come.
const (
	// Blocks is a command that has not been answered yet, and Nothing a client that has received no more.
	Blocks  = "blocks"
	Nothing = "nothing"
	Closed  = "closed"
)

// Brief spells a reply on one line, as expectations do: OK, 3, nil, "two words", [a, [b, c]], error ERR text.
func Brief(v resp.Value) string {
	switch {
	case v.IsAggregate():
		return "[" + strings.Join(briefItems(v), ", ") + "]"
	case v.Kind == resp.Null:
		return "nil"
	case v.Kind == resp.Failure:
		return "error " + string(v.Text)
	case v.Kind == resp.Integer:
		return strconv.FormatInt(v.Int, 10)
	case v.Kind == resp.Status:
		return string(v.Text)
	}
	return cli.Quote(v.Text)
}

func briefItems(v resp.Value) []string {
	items := make([]string, len(v.Items))
	for i, item := range v.Items {
		items[i] = Brief(item)
	}
	return items
}

// Matches reports whether a reply is as expected.
func Matches(want string, v resp.Value) bool {
	got := Brief(v)
	if want == got {
		return true
	}
	if either, other, ok := cutUnquoted(want, "or "); ok {
		return Matches(either, v) || Matches(other, v)
	}
	if v.Kind == resp.Failure || isAbsent(v) {
		return strings.HasPrefix(want, "error") && matchesPattern(want+"*", got)
	}
	if refused, ok := strings.CutPrefix(want, "not "); ok {
		return !Matches(refused, v)
	}
	if inner, ok := strings.CutPrefix(want, "{"); ok && v.IsAggregate() {
		members := strings.Split(strings.TrimSuffix(inner, "}"), ", ")
		return slices.Equal(slices.Sorted(slices.Values(members)), slices.Sorted(slices.Values(briefItems(v))))
	}
	return want == "" || inRange(want, got) || matchesPattern(want, got)
}

func isAbsent(v resp.Value) bool {
	return v.Kind == resp.Status && slices.Contains([]string{Blocks, Nothing, Closed}, string(v.Text))
}

// inRange reads "3..5", "3.." and "..5". Both ends belong to the range.
func inRange(want, got string) bool {
	low, high, isRange := strings.Cut(want, "..")
	n, err := strconv.ParseFloat(got, 64)
	bounds := func(word string, sign float64) bool {
		bound, err := strconv.ParseFloat(word, 64)
		return word == "" || err == nil && sign*n >= sign*bound
	}
	return isRange && err == nil && bounds(low, 1) && bounds(high, -1)
}

// matchesPattern gives only "*" a meaning, as replies are full of brackets and backslashes.
func matchesPattern(want, got string) bool {
	return strings.Contains(want, "*") && glob.Match(strings.NewReplacer(`\`, `\\`, "[", `\[`, "?", `\?`).Replace(want), got)
}

// Text is a string as a reply.
func Text(s string) resp.Value { return resp.Value{Kind: resp.Bulk, Text: []byte(s)} }

// List is an array as a reply.
func List(items []resp.Value) resp.Value {
	return resp.Value{Kind: resp.Array, Int: int64(len(items)), Items: items}
}

func status(s string) resp.Value  { return resp.Value{Kind: resp.Status, Text: []byte(s)} }
func failure(s string) resp.Value { return resp.Value{Kind: resp.Failure, Text: []byte(s)} }
func integer(n int64) resp.Value  { return resp.Value{Kind: resp.Integer, Int: n} }
