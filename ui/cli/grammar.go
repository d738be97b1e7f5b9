package cli

import (
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/syntax"
)

// A step is one way to go on: the word that comes next, and the terms that are left after it.
type step struct {
	word     string
	left     []syntax.Term
	optional bool
}

// steps lists the ways to go on. Options that open with a keyword may come in any order.
func steps(terms []syntax.Term) []step {
	var all []step
	for i, t := range terms {
		for _, s := range firstSteps(t) {
			if t.Optional && syntax.IsKeyword(s.word) {
				s.left = append(s.left, slices.DeleteFunc(slices.Clone(terms[:i]), isPositional)...)
			}
			s.left, s.optional = append(s.left, terms[i+1:]...), s.optional || t.Optional
			all = append(all, s)
		}
		if !t.Optional {
			break
		}
	}
	return all
}

func firstSteps(t syntax.Term) (all []step) {
	if t.Choices == nil {
		return []step{{word: t.Source}}
	}
	for _, choice := range t.Choices {
		for _, s := range steps(choice) {
			if t.Repeats {
				s.left = append(s.left, t)
			}
			all = append(all, s)
		}
	}
	return all
}

func isPositional(t syntax.Term) bool {
	return slices.ContainsFunc(firstSteps(t), func(s step) bool { return !syntax.IsKeyword(s.word) })
}

// advance returns the terms that are left after the given arguments, or none if they do not fit.
func advance(terms []syntax.Term, args [][]byte) []syntax.Term {
	for _, arg := range args {
		_, isNumber := number.ParseFloat(arg)
		var best step
		bestFit := 0
		for _, s := range steps(terms) {
			// In "key [key ...] timeout" a number ends the list, and anything else lengthens it.
			fit := 1
			switch {
			case syntax.IsKeyword(s.word) && strings.EqualFold(s.word, string(arg)):
				fit = 3
			case syntax.IsKeyword(s.word):
				fit = 0
			case s.optional != isNumber:
				fit = 2
			}
			if fit > bestFit {
				best, bestFit = s, fit
			}
		}
		terms = best.left
	}
	return terms
}
