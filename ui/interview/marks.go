package interview

import (
	"cmp"
	"slices"
	"strings"

	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/interview/bank"
	"github.com/redglass/redglass/ui/interview/drill"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/progress"
)

// An outcome is how an exercise went. An item's is its mark in the learner's progress.
type outcome int

const (
	untried outcome = iota
	missed
	known
)

func outcomeOf(right bool) outcome {
	if right {
		return known
	}
	return missed
}

// Drills are endless, so each kind keeps only two marks: the run of right answers, and the seed of the last miss.
func streakMark(kind string) string { return drills + "/" + kind + "/streak" }
func missMark(kind string) string   { return drills + "/" + kind + "/missed" }

// parseDrill reads a name such as "drills/bucket/7".
func parseDrill(name string) (kind drill.Kind, seed int, ok bool) {
	parts := page.Message(strings.Split(name, "/"))
	kind, ok = drill.Find(parts.Field(1))
	seed = experiment.Number(parts.Field(2))
	return kind, seed, ok && parts[0] == drills && seed > 0
}

func remember(p *page.Page, name string, result outcome) {
	kind, seed, isDrill := parseDrill(name)
	switch record := progress.Load(p); {
	case !isDrill:
		progress.Set(p, name, int(result))
	case result == missed:
		progress.Set(p, streakMark(kind.Name), 0)
		progress.Set(p, missMark(kind.Name), seed)
	default:
		progress.Set(p, streakMark(kind.Name), record[streakMark(kind.Name)].Value+1)
		if record[missMark(kind.Name)].Value == seed {
			progress.Set(p, missMark(kind.Name), 0)
		}
	}
}

func standing(record progress.Record, it *bank.Item) outcome { return outcome(record[it.Name()].Value) }

func countKnown(record progress.Record, items []*bank.Item) (n int) {
	for _, it := range items {
		if standing(record, it) == known {
			n++
		}
	}
	return n
}

// misses returns the names of what is still to be got right, with the longest unseen first.
func misses(record progress.Record, b *bank.Bank) (names []string) {
	when := map[string]int64{}
	for _, it := range b.Items {
		if standing(record, it) == missed {
			names, when[it.Name()] = append(names, it.Name()), record[it.Name()].At
		}
	}
	for _, kind := range drill.Kinds() {
		if mark := record[missMark(kind.Name)]; mark.Value > 0 {
			name := drillName(kind.Name, mark.Value)
			names, when[name] = append(names, name), mark.At
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(when[a], when[b]) })
	return names
}
