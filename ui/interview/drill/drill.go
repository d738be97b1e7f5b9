// Package drill makes endless exercises. A seed picks a situation, and the right answer is whatever the engine then does:
// nothing here knows a threshold, a search order or an eviction rule.
package drill

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/text"
)

// A Drill is one situation, and a question about what happens next.
type Drill struct {
	// Setup leads to the situation, and Action is what happens next. Played on a new Sim, they give the same run again.
	Setup, Action []experiment.Step
	// Given is all that one needs to know, in words, as the stage may be out of sight.
	Given    []text.Phrase
	Question text.Phrase
	Options  []text.Phrase
	// Answer is the right option's index.
	Answer int
	Why    text.Phrase
}

// A Kind is a family of drills.
type Kind struct {
	Name string
	// Topic is the id of the bank's topic that it belongs to.
	Topic string
	// build reports false if the situation turns out to make a poor question.
	build func(*builder) bool
}

// Kinds lists the families.
func Kinds() []Kind {
	return []Kind{
		{"encoding", "structures", nextEncoding},
		{"bucket", "structures", movingBucket},
		{"skiplist", "structures", searchPath},
		{"eviction", "eviction", evictedKey},
		{"election", "sentinel", election},
	}
}

// Find returns the kind that has a name.
func Find(name string) (Kind, bool) {
	for _, kind := range Kinds() {
		if kind.Name == name {
			return kind, true
		}
	}
	return Kind{}, false
}

// Make returns the drill of a seed.
func (k Kind) Make(seed int) *Drill {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	for {
		b := &builder{Rand: random, sim: experiment.NewSim()}
		b.runner = experiment.NewRunner(b.sim)
		if b.setUp("! seed %d", b.Int32()); k.build(b) {
			return &b.Drill
		}
	}
}

// A builder writes a drill while it plays it.
type builder struct {
	Drill
	*rand.Rand
	sim    *experiment.Sim
	runner *experiment.Runner
}

func (b *builder) setUp(format string, args ...any) resp.Value {
	return b.play(&b.Setup, fmt.Sprintf(format, args...))
}

func (b *builder) act(format string, args ...any) resp.Value {
	return b.play(&b.Action, fmt.Sprintf(format, args...))
}

// play returns the last reply.
func (b *builder) play(into *[]experiment.Step, lines string) (reply resp.Value) {
	steps, problems := experiment.Parse(lines, 1)
	if len(problems) > 0 {
		panic(problems[0])
	}
	for _, step := range steps {
		result := b.runner.Do(step)
		if reply = result.Reply; !result.OK {
			panic(result.Problem(step))
		}
	}
	*into = append(*into, steps...)
	return reply
}

func (b *builder) give(id string, args ...any) { b.Given = append(b.Given, text.Say(id, args...)) }

// watch calls see with each step of one type that a node takes from now on.
func watch[S any](b *builder, node string, see func(S)) {
	b.sim.Node(node).Node.Trace.Attach(trace.ObserverFunc(func(step trace.Step) {
		if s, ok := step.(S); ok {
			see(s)
		}
	}))
}

// offer sets the options. If none is given, it names a last option, which is the right one if answer is "".
func (b *builder) offer(options []string, answer, none string) {
	for _, option := range options {
		b.Options = append(b.Options, text.Say("drill.option", option))
	}
	if none != "" {
		options, b.Options = append(slices.Clip(options), ""), append(b.Options, text.Say(none))
	}
	b.Answer = slices.Index(options, answer)
}

func pick[T any](b *builder, choices ...T) T { return choices[b.IntN(len(choices))] }

func list(words []string) string { return strings.Join(words, ", ") }
