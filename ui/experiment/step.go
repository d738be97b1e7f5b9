// Package experiment is the language in which lessons and interview questions act on Redis and state what must follow.
//
// One text runs in the page and in tests on a [Sim], and on real Redis if it [NeedsSim] for nothing.
// docs/teaching.md is the reference. In short, a line is a command or an event, and then the reply to expect:
//
//	SET k v EX 1                 => OK
//	100x RPUSH l item:$i         => 100
//	B> BLPOP none 0              => blocks
//	! wait 1100ms
//	INFO stats | expired_keys    => 0..1
package experiment

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redglass/redglass/ui/text"
)

// What one experiment may ask of a tab.
const (
	maxRepeats   = 200_000
	maxStepBytes = 32 << 20
	maxKeptBytes = 256
	maxWait      = time.Hour
	maxNodes     = 12
)

// A Kind is what a step does.
type Kind uint8

// The kinds of step.
const (
	// Comment does nothing. Its Source is shown.
	Comment Kind = iota
	// Command sends Args.
	Command
	// Listen takes a client's next reply or message, and is written "...".
	Listen
	// Event is something that happens to the world, and is written "! verb argument...".
	Event
)

// A Step is one line of an experiment.
type Step struct {
	Kind Kind
	Line int
	// Source is the command or event as it was written, without prompt, repetition, filters or expected reply.
	Source string
	// Prompt is what stood before ">": a client, a node, or client@node.
	Prompt string
	// Featured is set by a leading "*", on the command that the stage should play.
	Featured bool
	Args     []string
	// A command is sent once for each $i from First to Last. Piped ones are sent without waiting for replies.
	First, Last int
	Piped       bool
	// Within, unless it is zero, is how long the command is tried again until the reply is as expected.
	Within  time.Duration
	Filters [][]string
	// Want is the expected reply, or "" for anything but an error.
	Want string
}

// Times is how often the command is sent.
func (s Step) Times() int { return s.Last - s.First + 1 }

// Is reports whether the step is an event with one of the verbs.
func (s Step) Is(verbs ...string) bool { return s.Kind == Event && slices.Contains(verbs, s.Args[0]) }

// A Problem is a mistake in a file, in words of the catalogue.
type Problem struct {
	Line int
	What text.Phrase
}

// Fault makes a Problem.
func Fault(line int, id string, args ...any) Problem { return Problem{line, text.Say(id, args...)} }

// Parts makes a Problem a phrase that names its line.
func (p Problem) Parts() (string, []any) { return "experiment.at", []any{p.Line, p.What} }

func (p Problem) Error() string { return text.English.Text("experiment.at", p.Line, p.What) }

// Runs splits steps where "! new" starts afresh.
func Runs(steps []Step) (runs [][]Step) {
	start := 0
	for i, s := range steps {
		if s.Is("new") && i > start {
			runs, start = append(runs, steps[start:i]), i
		}
	}
	return append(runs, steps[start:])
}

// NeedsSim returns the first step of a run that one ordinary server cannot carry out, if there is one.
func NeedsSim(run []Step) (Step, bool) {
	nodes := 0
	for _, s := range run {
		if s.Is("start") || nodes == 0 && s.Kind == Command {
			nodes++
		}
		if nodes > 1 || s.Kind == Event && verbs[s.Args[0]].simulated {
			return s, true
		}
	}
	return Step{}, false
}

// A verb's shape has a letter for each argument: w for any word, n for a number and d for a duration.
// After "+" any more may follow.
type verb struct {
	shape, usage string
	simulated    bool
}

var verbs = map[string]verb{
	"new":       {"", "", false},
	"seed":      {"n", "NUMBER", false},
	"simulated": {"", "", true},
	"show":      {"w+", "VIEW [KEY]", false},
	"start":     {"w+", "NODE [SETTING VALUE; ...]", false},
	"cluster":   {"nw+", "MASTERS NODE...", true},
	"wait":      {"d", "DURATION", false},
	"elapsed":   {"", "", true},
	"send":      {"w", "BYTES", false},
	"close":     {"", "", false},
	"distance":  {"d", "DURATION", true},
	"crash":     {"+", "[NODE...]", false},
	"restart":   {"+", "[NODE...]", false},
	"power-cut": {"+", "[NODE...]", true},
	"freeze":    {"+", "[NODE...]", true},
	"thaw":      {"+", "[NODE...]", true},
	"cut":       {"ww", "NODE NODE", true},
	"isolate":   {"w+", "NODE...", true},
	"reset":     {"ww", "NODE NODE", true},
	"delay":     {"wwd", "NODE NODE DURATION", true},
	"heal":      {"", "", true},
	"files":     {"", "", false},
	"file":      {"w", "NAME", false},
	"truncate":  {"wn", "NAME BYTES", false},
}

func (v verb) accepts(args []string) bool {
	letters, open := strings.CutSuffix(v.shape, "+")
	if len(args) < len(letters) || len(args) > len(letters) && !open {
		return false
	}
	for i, letter := range letters {
		if letter == 'n' && Number(args[i]) < 0 || letter == 'd' && Duration(args[i]) <= 0 {
			return false
		}
	}
	return true
}

// Number reads an event's argument, and is negative if it is none.
func Number(word string) int {
	n, err := strconv.ParseUint(word, 10, 31)
	if err != nil {
		return -1
	}
	return int(n)
}

// Duration reads an event's argument such as "250ms", and is zero if it is none or is past the limit.
func Duration(word string) time.Duration {
	if d, err := time.ParseDuration(word); err == nil && d <= maxWait {
		return d
	}
	return 0
}
