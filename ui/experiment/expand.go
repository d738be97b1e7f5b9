package experiment

import (
	"strconv"
	"strings"
)

// expand fills in "$name" and "${name}" from values, and "${ab*3}" with "ababab". Any other "$" stays as it is.
func expand(word string, values map[string]string) string {
	return replacePlaceholders(word, func(name string) (string, bool) {
		if unit, count, ok := filler(name); ok {
			return strings.Repeat(unit, min(count, maxStepBytes/len(unit))), true
		}
		value, ok := values[name]
		return value, ok
	})
}

// Legible is a step's source with each filler spelt for a reader, as ‹250 × x›.
func (s Step) Legible() string {
	return replacePlaceholders(s.Source, func(name string) (string, bool) {
		unit, count, ok := filler(name)
		return "‹" + strconv.Itoa(count) + " × " + unit + "›", ok
	})
}

// fillerBytes is how much the fillers of a word come to.
func fillerBytes(word string) (size int) {
	replacePlaceholders(word, func(name string) (string, bool) {
		unit, count, _ := filler(name)
		size += len(unit) * count
		return "", false
	})
	return size
}

func filler(name string) (unit string, count int, ok bool) {
	unit, digits, _ := strings.Cut(name, "*")
	if count = Number(digits); count < 0 || unit == "" {
		return "", 0, false
	}
	return unit, count, true
}

func replacePlaceholders(word string, lookUp func(name string) (string, bool)) string {
	if !strings.Contains(word, "$") {
		return word
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(word, "$")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		rest := strings.TrimLeftFunc(after, func(r rune) bool {
			return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '_'
		})
		name := after[:len(after)-len(rest)]
		if strings.HasPrefix(after, "{") {
			name, rest, _ = strings.Cut(after[1:], "}")
		}
		value, ok := lookUp(name)
		if !ok {
			value, rest = "$", after
		}
		out.WriteString(value)
		word = rest
	}
}
