package valueview

import (
	"strings"

	"github.com/redglass/redglass/engine/object"
	v "github.com/redglass/redglass/visualize"
)

// conversion shows the value just before or just after it changes its encoding, with the limit that it crossed.
func (s *Story) conversion(c object.Conversion, done bool) v.Scene {
	if c.Value != s.Value.Collection() {
		return v.Scene{}
	}
	return v.Scene{Weight: v.Milestone, Draw: func(f *v.Frame) {
		s.Still(f, v.Changed)
		if c.Setting != "" {
			f.Banner("setting", 324, v.Say("convert.limit", c.Setting, limitOf(c))).In(v.Changed)
		}
		switch {
		case !done:
			f.Tell(v.Changed, cause(c), c.From, c.Setting, c.Limit, c.Reached)
		case c.Value.Len() == 0:
			f.Tell(v.Changed, "convert.empty", c.To)
		default:
			f.Tell(v.Changed, outcome(c), c.Value.Len())
		}
	}}
}

// isListSize reports whether a list's limit is in bytes, which no count of a node's entries comes near.
func isListSize(c object.Conversion) bool {
	const smallestSize = 4096
	return strings.HasPrefix(c.Setting, "list") && c.Limit >= smallestSize && c.Limit&(c.Limit-1) == 0
}

func limitOf(c object.Conversion) v.Phrase {
	if isListSize(c) {
		return v.Literal(c.Limit>>10, " KiB")
	}
	return v.Literal(c.Limit)
}

func cause(c object.Conversion) string {
	switch {
	case c.From == "quicklist":
		return "convert.shrunk"
	case c.To == "listpackex":
		return "convert.deadline"
	case c.Setting == "" && c.From == "intset":
		return "convert.not-integer"
	case c.Setting == "" || isListSize(c):
		return "convert.too-large"
	case strings.HasSuffix(c.Setting, "value"):
		return "convert.too-long"
	}
	return "convert.too-many"
}

func outcome(c object.Conversion) string {
	switch c.To {
	case "hashtable":
		return "convert.to-table"
	case "skiplist":
		return "convert.to-skiplist"
	case "quicklist":
		return "convert.to-quicklist"
	case "listpackex":
		return "convert.to-listpackex"
	}
	return "convert.to-listpack"
}
