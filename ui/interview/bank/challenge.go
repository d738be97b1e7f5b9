package bank

import (
	"slices"
	"strings"

	"github.com/redglass/redglass/ui/experiment"
)

// What one answer may ask of a tab.
const (
	MaxAnswerBytes = 8 << 10
	maxCommands    = 20_000
)

// A Challenge is a task whose answer is never read, only run: the goals look at what it did to the engine.
type Challenge struct {
	// Lua is set if the answer is a script, which the goals call as "EVALSHA $script". Otherwise it is commands.
	Lua   bool
	Goals []Goal
	Hints []string
	// Solutions meet every goal. Blunders run without an error, look right, and do not.
	Solutions, Blunders []string
}

// A Goal is one thing that has to hold, with the steps that find out whether it does.
type Goal struct {
	Title string
	Steps []experiment.Step
}

// Trial returns the goals for an attempt. Where one says "! new", the setup and the attempt are played again.
func (it *Item) Trial(attempt []experiment.Step) []Goal {
	goals := make([]Goal, len(it.Goals))
	for i, goal := range it.Goals {
		goals[i].Title = goal.Title
		for _, step := range goal.Steps {
			if goals[i].Steps = append(goals[i].Steps, step); step.Is("new") {
				goals[i].Steps = slices.Concat(goals[i].Steps, it.Steps, attempt)
			}
		}
	}
	return goals
}

// Attempt turns an answer into the steps that come between a challenge's setup and its goals.
// A problem with the answer as a whole is on line 0.
func (c *Challenge) Attempt(answer string) ([]experiment.Step, *experiment.Problem) {
	refuse := func(line int, id string, args ...any) ([]experiment.Step, *experiment.Problem) {
		problem := experiment.Fault(line, id, args...)
		return nil, &problem
	}
	switch {
	case strings.TrimSpace(answer) == "":
		return refuse(0, "interview.no-answer")
	case len(answer) > MaxAnswerBytes:
		return refuse(0, "interview.long-answer", MaxAnswerBytes>>10, maxCommands)
	case c.Lua:
		return []experiment.Step{{
			Kind: experiment.Command, Line: 1, First: 1, Last: 1, Source: "SCRIPT LOAD …",
			Args: []string{"SCRIPT", "LOAD", answer}, Filters: [][]string{{"as", "script"}},
		}}, nil
	}
	steps, problems := experiment.Parse(answer, 1)
	if len(problems) > 0 {
		return nil, &problems[0]
	}
	commands := 0
	for _, step := range steps {
		if step.Kind == experiment.Event || step.Kind == experiment.Listen || step.Within > 0 {
			return refuse(step.Line, "interview.commands-only")
		}
		if commands += step.Times(); commands > maxCommands {
			return refuse(step.Line, "interview.long-answer", MaxAnswerBytes>>10, maxCommands)
		}
	}
	return steps, nil
}
