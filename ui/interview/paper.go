package interview

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/redglass/redglass/ui/interview/bank"
	"github.com/redglass/redglass/ui/interview/drill"
	"github.com/redglass/redglass/ui/progress"
)

// Each round of a mock interview has five minutes for two questions, two cards and a drill.
const (
	roundMinutes      = 5
	questionsPerRound = 2
	cardsPerRound     = 2
)

// factLead brings a card that is a fact forward in the draw.
const factLead = 0.4

// A paper is one mock interview. It is stored after each change, so a reload neither loses it nor stops its clock.
type paper struct {
	// started and ends are in Unix milliseconds. An early finish brings ends forward.
	started, ends int64
	// at is the index of the exercise in hand.
	at       int
	names    []string
	outcomes []outcome
}

// draw prefers what the learner does not know yet. A narrow filter may give fewer exercises, and so less time.
func draw(b *bank.Bank, record progress.Record, f filter, minutes, seed int, now int64) *paper {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	rounds := minutes / roundMinutes
	deal := func(kind bank.Kind, n int) []*bank.Item {
		items := f.apply(b, kind)
		// Facts are fewer than myths. Without a lead, always saying "myth" would pay.
		place := map[*bank.Item]float64{}
		for _, it := range items {
			if place[it] = random.Float64(); it.Tag == bank.Fact {
				place[it] *= factLead
			}
			if standing(record, it) == known {
				place[it]++
			}
		}
		slices.SortFunc(items, func(x, y *bank.Item) int { return cmp.Compare(place[x], place[y]) })
		return items[:min(n, len(items))]
	}
	questions, cards := deal(bank.Questions, questionsPerRound*rounds), deal(bank.Cards, cardsPerRound*rounds)
	slices.SortStableFunc(questions, func(x, y *bank.Item) int {
		return cmp.Compare(slices.Index(bank.Levels(), x.Tag), slices.Index(bank.Levels(), y.Tag))
	})
	kinds := slices.DeleteFunc(drill.Kinds(), func(kind drill.Kind) bool { return f.topic != "" && f.topic != kind.Topic })
	firstKind := random.IntN(len(drill.Kinds()))

	var names []string
	for i := range questionsPerRound * rounds {
		for _, items := range [][]*bank.Item{questions, cards} {
			if i < len(items) {
				names = append(names, items[i].Name())
			}
		}
		if round := i / questionsPerRound; i%questionsPerRound == questionsPerRound-1 && len(kinds) > 0 {
			names = append(names, drillName(kinds[(firstKind+round)%len(kinds)].Name, 1+random.IntN(seeds)))
		}
	}
	const millisEach = roundMinutes * 60_000 / (questionsPerRound + cardsPerRound + 1)
	return &paper{started: now, ends: now + int64(len(names))*millisEach, names: names, outcomes: make([]outcome, len(names))}
}

func (pa *paper) isOver() bool { return pa.at >= len(pa.names) }

func (pa *paper) count(result outcome) (n int) {
	for _, o := range pa.outcomes {
		if o == result {
			n++
		}
	}
	return n
}

// String is "STARTED ENDS AT NAME=OUTCOME...".
func (pa *paper) String() string {
	words := []string{strconv.FormatInt(pa.started, 10), strconv.FormatInt(pa.ends, 10), strconv.Itoa(pa.at)}
	for i, name := range pa.names {
		words = append(words, name+"="+strconv.Itoa(int(pa.outcomes[i])))
	}
	return strings.Join(words, " ")
}

// parsePaper returns nil for anything but a paper whose exercises all still exist.
func parsePaper(stored string, b *bank.Bank) *paper {
	words := strings.Fields(stored)
	var head [3]int64
	if len(words) <= len(head) {
		return nil
	}
	for i := range head {
		n, err := strconv.ParseUint(words[i], 10, 63)
		if head[i] = int64(n); err != nil {
			return nil
		}
	}
	pa := &paper{started: head[0], ends: head[1], at: int(head[2])}
	for _, word := range words[len(head):] {
		name, digit, _ := strings.Cut(word, "=")
		result, err := strconv.Atoi(digit)
		if _, _, isDrill := parseDrill(name); err != nil || !isDrill && b.Find(name) == nil {
			return nil
		}
		pa.names, pa.outcomes = append(pa.names, name), append(pa.outcomes, outcome(result))
	}
	return pa
}
