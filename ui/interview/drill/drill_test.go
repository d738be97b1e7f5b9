package drill_test

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/redglass/redglass/tests/course/proof"
	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/interview/drill"
	"github.com/redglass/redglass/ui/text"
)

// given returns the arguments of each fact with one of the ids.
func given(d *drill.Drill, ids ...string) (facts [][]any) {
	for _, fact := range d.Given {
		if slices.Contains(ids, strings.TrimPrefix(fact.ID, "drill.")) {
			facts = append(facts, fact.Args)
		}
	}
	return facts
}

func answer(d *drill.Drill) string {
	if option := d.Options[d.Answer]; len(option.Args) > 0 {
		return fmt.Sprint(option.Args[0])
	}
	return ""
}

// Each reasoner is a learner who knows the rule, and sees only the words of the drill.
var reasoners = map[string]func(*drill.Drill) string{
	"bucket": func(d *drill.Drill) string {
		first, _, _ := strings.Cut(given(d, "filled")[0][0].(string), ",")
		return first
	},
	"skiplist": func(d *drill.Drill) string {
		path := []string{"head"}
		at := ""
		for _, level := range given(d, "level") {
			for _, member := range strings.Split(level[1].(string), " → ")[1:] {
				if member > at && 10*int(member[0]-'a'+1) < d.Question.Args[0].(int) {
					path, at = append(path, member), member
				}
			}
		}
		return strings.Join(path, " → ")
	},
	"eviction": func(d *drill.Drill) string {
		scope, rule, _ := strings.Cut(given(d, "policy")[0][0].(string), "-")
		keys := given(d, "expiring-key")
		if scope == "allkeys" {
			keys = given(d, "expiring-key", "lasting-key")
		}
		column, sign := map[string]int{"lfu": 1, "lru": 2, "ttl": 3}[rule], map[string]int{"lfu": 1, "lru": -1, "ttl": 1}[rule]
		return best(keys, func(a, b []any) int { return sign * (a[column].(int) - b[column].(int)) })
	},
	"election": func(d *drill.Drill) string {
		down, sentinels := fmt.Sprint(given(d, "down")), given(d, "sentinels")[0]
		if all, alive := sentinels[0].(int), sentinels[0].(int)-strings.Count(down, "s"); 2*alive <= all || alive < sentinels[1].(int) {
			return ""
		}
		offset := func(replica []any) int { n, _ := strconv.Atoi(replica[len(replica)-1].(string)); return n }
		fit := slices.DeleteFunc(given(d, "timeout", "replica"), func(node []any) bool { return node[1] == 0 || strings.Contains(down, node[0].(string)) })
		return best(fit, func(a, b []any) int {
			if a[1] != b[1] {
				return cmp.Compare(a[1].(int), b[1].(int))
			}
			return offset(b) - offset(a)
		})
	},
}

func best(rows [][]any, compare func(a, b []any) int) string {
	if len(rows) == 0 {
		return ""
	}
	return slices.MinFunc(rows, compare)[0].(string)
}

func TestTheEngineAnswersWhatTheRulesForetell(t *testing.T) {
	for _, kind := range drill.Kinds() {
		t.Run(kind.Name, func(t *testing.T) {
			positions := map[int]bool{}
			for seed := 1; seed <= 40; seed++ {
				d := kind.Make(seed)
				positions[d.Answer] = true
				if reason := reasoners[kind.Name]; reason != nil && reason(d) != answer(d) {
					t.Errorf("seed %d: %v suggests %q, and the engine did %q", seed, d.Given, reason(d), answer(d))
				}
				for _, phrase := range slices.Concat(d.Given, d.Options, []text.Phrase{d.Question, d.Why}) {
					if said := text.Chinese.Text(phrase.ID, phrase.Args...); strings.Contains(said, text.Missing) {
						t.Fatalf("seed %d: %s", seed, said)
					}
				}
			}
			if len(positions) < 3 {
				t.Errorf("the right option is always among %v", positions)
			}
		})
	}
}

func TestASeedReplays(t *testing.T) {
	for _, kind := range drill.Kinds() {
		for seed := 1; seed <= 4; seed++ {
			d := kind.Make(seed)
			if !reflect.DeepEqual(d, kind.Make(seed)) {
				t.Errorf("%s %d differs from itself", kind.Name, seed)
			}
			proof.OnEngine(t, slices.Concat(d.Setup, d.Action))
		}
	}
}

func TestRealRedisTakesTheSameEncodings(t *testing.T) {
	kind, _ := drill.Find("encoding")
	runs := map[string][]experiment.Step{}
	for seed := 1; seed <= 40; seed++ {
		d := kind.Make(seed)
		steps := slices.Concat(d.Setup, d.Action)
		steps[len(steps)-1].Want = answer(d)
		runs[strconv.Itoa(seed)] = steps
	}
	if _, left := proof.OnRedis(t, runs); left > 0 {
		t.Errorf("%d were left out", left)
	}
}
