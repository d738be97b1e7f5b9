// Package syntax parses the grammar that a command declares, for COMMAND DOCS and for the console's hints.
package syntax

import "strings"

// A Term is one part of a grammar: a word, or a choice between sequences of terms.
type Term struct {
	// Source is the term as it is written.
	Source string
	// Choices is nil for a word.
	Choices           [][]Term
	Optional, Repeats bool
}

// IsKeyword reports whether a word is typed as it stands, rather than standing for a value.
func IsKeyword(word string) bool { return word == strings.ToUpper(word) }

// Parse reads a line such as "key [NX|XX] <LEFT|RIGHT> score member [score member ...]".
func Parse(text string) []Term {
	whole, _ := parseGroup(text)
	if len(whole.Choices) == 1 {
		return whole.Choices[0]
	}
	whole.Source = text
	return []Term{whole}
}

// parseGroup reads up to the bracket that closes a group, and returns what follows it.
func parseGroup(text string) (group Term, rest string) {
	group.Choices = [][]Term{nil}
	for text = strings.TrimLeft(text, " "); text != ""; text = strings.TrimLeft(text, " ") {
		var next Term
		switch text[0] {
		case ']', '>':
			return group, text[1:]
		case '|':
			group.Choices, text = append(group.Choices, nil), text[1:]
			continue
		case '[', '<':
			next, rest = parseGroup(text[1:])
			next.Optional = text[0] == '['
		default:
			rest = text[strings.IndexAny(text+" ", " []<>|"):]
		}
		next.Source, text = text[:len(text)-len(rest)], rest
		if last := &group.Choices[len(group.Choices)-1]; next.Source == "..." {
			group.Repeats = true
		} else {
			*last = append(*last, next)
		}
	}
	return group, ""
}
