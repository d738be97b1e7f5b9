package lesson

import (
	"slices"
	"strings"

	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/markup"
	"github.com/redglass/redglass/ui/models"
	"github.com/redglass/redglass/ui/studio"
)

const rule = "---"

type parser struct {
	Lesson
	problems []experiment.Problem
}

// Parse reads a lesson, and returns every mistake in it in the order of their lines.
func Parse(source string) (*Lesson, []experiment.Problem) {
	if len(source) > MaxBytes {
		return nil, []experiment.Problem{experiment.Fault(1, "lesson.too-large", MaxBytes>>10)}
	}
	var p parser
	lines := markup.Lines(source)
	head := p.frontMatter(lines)
	blocks := p.prose(strings.Join(lines[head:], "\n"), head+1)
	for _, b := range blocks {
		p.add(b)
	}
	if len(blocks) > 0 || len(p.problems) == 0 {
		p.checkOutline(head + 1)
	}
	if len(p.problems) > 0 {
		slices.SortStableFunc(p.problems, func(a, b experiment.Problem) int { return a.Line - b.Line })
		return nil, p.problems
	}
	return &p.Lesson, nil
}

func (p *parser) fault(line int, id string, args ...any) {
	p.problems = append(p.problems, experiment.Fault(line, id, args...))
}

func isRule(line string) bool { return strings.TrimSpace(line) == rule }

// frontMatter reads the lines between two rules at the top, and returns how many lines that takes.
func (p *parser) frontMatter(lines []string) int {
	start := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if start < 0 || !isRule(lines[start]) {
		return 0
	}
	count := max(slices.IndexFunc(lines[start+1:], isRule), 0)
	for _, line := range lines[start+1 : start+1+count] {
		switch name, value, _ := strings.Cut(line, ":"); strings.TrimSpace(name) {
		case "topics":
			p.Topics = strings.Fields(value)
		case "minutes":
			p.Minutes = max(experiment.Number(strings.TrimSpace(value)), 0)
		}
	}
	return min(start+count+2, len(lines))
}

func (p *parser) prose(source string, line int) []markup.Block {
	blocks, problems := markup.Parse(source, line)
	p.problems = append(p.problems, problems...)
	return blocks
}

func (p *parser) experiment(source string, line int) []experiment.Step {
	steps, problems := experiment.Parse(source, line)
	p.problems = append(p.problems, problems...)
	for _, s := range steps {
		if s.Is("show") && !slices.Contains(studio.Views(), s.Args[1]) {
			p.fault(s.Line, "lesson.view", s.Args[1], strings.Join(studio.Views(), ", "))
		}
	}
	if len(steps) == 0 && len(problems) == 0 {
		p.fault(line, "experiment.no-command")
	}
	return steps
}

func (p *parser) add(b markup.Block) {
	kind, name, _ := strings.Cut(strings.ToLower(b.Info), " ")
	isPart := b.Kind == markup.Fence && kind != "" && kind != "text"
	switch {
	case b.Kind == markup.Heading && b.Level == 1 && p.Title == "":
		p.Title = b.Text
	case b.Kind == markup.Heading && b.Level == 2:
		p.Steps = append(p.Steps, &Step{Title: b.Text})
	case len(p.Steps) == 0 && isPart:
		p.fault(b.Line, "lesson.outside-step")
	case len(p.Steps) == 0:
		p.Intro = append(p.Intro, b)
	case isPart:
		step := p.Steps[len(p.Steps)-1]
		step.Parts = append(step.Parts, p.part(&Part{Kind: Kind(kind), Line: b.Line, Name: strings.TrimSpace(name)}, b.Text))
	default:
		step := p.Steps[len(p.Steps)-1]
		if n := len(step.Parts); n == 0 || step.Parts[n-1].Kind != Prose {
			step.Parts = append(step.Parts, &Part{Line: b.Line})
		}
		last := step.Parts[len(step.Parts)-1]
		last.Text = append(last.Text, b)
	}
}

func (p *parser) part(part *Part, body string) *Part {
	switch line := part.Line + 1; part.Kind {
	case Run, Setup:
		part.Steps = p.experiment(body, line)
	case Predict, Quiz:
		p.question(part, p.prose(body, line))
	case Try:
		p.task(part, strings.Split(body, "\n"))
	case Answer:
		if blocks := p.prose(body, line); len(blocks) > 1 {
			part.Text, part.After = blocks[:1], blocks[1:]
		} else {
			p.fault(part.Line, "lesson.answer-shape")
		}
	case Model:
		if !slices.Contains(models.Names(), part.Name) {
			p.fault(part.Line, "lesson.model", part.Name, strings.Join(models.Names(), ", "))
		}
	default:
		p.fault(part.Line, "lesson.block", string(part.Kind))
	}
	return part
}

func (p *parser) question(part *Part, blocks []markup.Block) {
	at := slices.IndexFunc(blocks, func(b markup.Block) bool { return b.Kind == markup.Bullets })
	right := 0
	if at > 0 {
		part.Text, part.After = blocks[:at], blocks[at+1:]
		for _, item := range blocks[at].Items {
			option := Option{Text: strings.TrimPrefix(item, "[ ]")}
			if strings.HasPrefix(item, "[x]") || strings.HasPrefix(item, "[X]") {
				option, right = Option{item[len("[x]"):], true}, right+1
			}
			part.Options = append(part.Options, option)
		}
	}
	if right != 1 || len(part.Options) < 2 {
		p.fault(part.Line, "lesson.question-shape")
	}
}

// task reads what to do, a solution and the check, with rules between them.
func (p *parser) task(part *Part, lines []string) {
	first := slices.IndexFunc(lines, isRule)
	second := first + 1 + slices.IndexFunc(lines[first+1:], isRule)
	if first < 1 || second == first {
		p.fault(part.Line, "lesson.task-shape")
		return
	}
	part.Text = p.prose(strings.Join(lines[:first], "\n"), part.Line+1)
	part.Steps = p.experiment(strings.Join(lines[first+1:second], "\n"), part.Line+first+2)
	part.Check = p.experiment(strings.Join(lines[second+1:], "\n"), part.Line+second+2)
}

func (p *parser) checkOutline(line int) {
	if p.Title == "" {
		p.fault(line, "lesson.no-title")
	}
	if len(p.Steps) == 0 {
		p.fault(line, "lesson.no-steps")
	}
	for _, step := range p.Steps {
		for i, part := range step.Parts {
			if part.Kind == Predict && !slices.ContainsFunc(step.Parts[i:], func(next *Part) bool { return next.Kind == Run }) {
				p.fault(part.Line, "lesson.unanswered")
			}
		}
	}
}
