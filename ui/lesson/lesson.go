// Package lesson reads a lesson's file: Markdown in both languages, whose fenced blocks are experiments and questions.
// docs/teaching.md describes the format.
package lesson

import (
	"slices"
	"strings"

	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/markup"
	"github.com/redglass/redglass/ui/text"
)

// MaxBytes is the size of the largest file.
const MaxBytes = 256 << 10

// A Lesson is a few steps on one subject.
type Lesson struct {
	// Title holds both languages, as [markup.Pick] reads them.
	Title string
	// Topics are the ids of what it covers in the syllabus.
	Topics  []string
	Minutes int
	Intro   []markup.Block
	Steps   []*Step
}

// A Step is one screen of a lesson.
type Step struct {
	Title string
	Parts []*Part
}

// A Kind is a kind of part. All but Prose are also the word that opens its fence.
type Kind string

// The kinds.
const (
	Prose Kind = ""
	// Run is an experiment that the learner starts. What follows it stays hidden until then.
	Run Kind = "run"
	// Setup is an experiment that runs unseen.
	Setup Kind = "setup"
	// Predict is a question that the next Run answers, and Quiz one that is marked at once.
	Predict Kind = "predict"
	Quiz    Kind = "quiz"
	// Try is a task for the console, which is checked on the engine.
	Try Kind = "try"
	// Answer is an interview question, with an answer to uncover.
	Answer Kind = "answer"
	// Model is a chart of something that the engine is not.
	Model Kind = "model"
)

// A Part is a stretch of prose or one fenced block.
type Part struct {
	Kind Kind
	Line int
	// Text is the prose, question or task. After is the explanation or answer.
	Text, After []markup.Block
	// Steps are the experiment, or a task's solution. Check is what must hold once a task is done.
	Steps, Check []experiment.Step
	Options      []Option
	// Name is a model's.
	Name string
}

// An Option is one answer to choose from.
type Option struct {
	Text  string
	Right bool
}

// Experiment returns all that the steps do to their world, with each task solved and checked.
func Experiment(steps []*Step) (all []experiment.Step) {
	for _, step := range steps {
		for _, part := range step.Parts {
			all = slices.Concat(all, part.Steps, part.Check)
		}
	}
	return all
}

// Verify plays the lesson on a rig, and returns each stated result that does not hold, and each task whose check
// passes before it is done.
func (l *Lesson) Verify(newRig func() experiment.Rig) (problems []experiment.Problem) {
	runner := experiment.NewRunner(newRig())
	for _, step := range l.Steps {
		for _, part := range step.Parts {
			if part.Kind == Try && runner.Play(part.Check) == nil {
				problems = append(problems, experiment.Fault(part.Line, "lesson.idle-check"))
			}
			for _, s := range slices.Concat(part.Steps, part.Check) {
				if s.Is("new") {
					runner = experiment.NewRunner(newRig())
				}
				if result := runner.Do(s); !result.OK {
					problems = append(problems, result.Problem(s))
				}
			}
		}
	}
	return problems
}

// Words returns the lesson's prose as plain text, and the names of the commands that it runs, for searching.
func (l *Lesson) Words(lang text.Lang) (prose string, commands []string) {
	words := []string{markup.Words(lang, l.Intro)}
	for _, step := range l.Steps {
		words = append(words, markup.Plain(lang, step.Title)+":")
		for _, part := range step.Parts {
			words = append(words, markup.Words(lang, part.Text), markup.Words(lang, part.After))
			for _, s := range part.Steps {
				if s.Kind == experiment.Command && part.Kind == Run {
					commands = append(commands, s.Args[0])
				}
			}
		}
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " "), commands
}
