package bank

import (
	"slices"
	"strings"

	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/markup"
)

type parser struct {
	kind     Kind
	problems []experiment.Problem
}

// Parse reads one file, and returns every mistake in it. What comes before the first "##" is for its authors.
func Parse(kind Kind, source string) (items []*Item, problems []experiment.Problem) {
	blocks, problems := markup.Parse(source, 1)
	p := parser{kind, problems}
	for end := len(blocks); end > 0; {
		start := end - 1
		for start >= 0 && blocks[start].Level != 2 {
			start--
		}
		if start >= 0 {
			items = append(items, p.item(blocks[start], blocks[start+1:end]))
		}
		end = start
	}
	slices.Reverse(items)
	return items, p.problems
}

func (p *parser) fault(line int, id string, args ...any) {
	p.problems = append(p.problems, experiment.Fault(line, id, args...))
}

func (p *parser) item(heading markup.Block, blocks []markup.Block) *Item {
	it := &Item{Kind: p.kind}
	label, title, _ := strings.Cut(heading.Text, ": ")
	it.ID, it.Tag, _ = strings.Cut(label, " ")
	tags := Levels()
	if it.Title = title; p.kind == Cards {
		tags = Verdicts()
	}
	if !slices.Contains(tags, it.Tag) || title == "" {
		p.fault(heading.Line, "interview.bad-heading", strings.Join(tags, ", "))
	}
	for _, b := range blocks {
		switch {
		case b.Kind == markup.Fence:
			p.fence(it, b)
		case b.Kind == markup.Heading && p.kind == Questions:
			it.FollowUp = b.Text
		case b.Kind == markup.Quotation && p.kind == Cards:
			it.Version = b.Text
		case b.Kind == markup.Numbers && p.kind == Challenges:
			it.Hints = b.Items
		case it.FollowUp != "":
			it.FollowUpAnswer = append(it.FollowUpAnswer, b)
		default:
			it.Body = append(it.Body, b)
		}
	}
	if lack := it.lack(); lack != "" {
		p.fault(heading.Line, "interview.incomplete", it.ID, lack)
	}
	return it
}

// lack returns the mark that opens a part which the item needs and does not have, or "".
func (it *Item) lack() string {
	switch {
	case it.Body == nil:
		return "en:"
	case it.Kind == Questions && it.FollowUpAnswer == nil:
		return "###"
	case it.Kind == Questions && it.Steps == nil && it.Borrowed == "":
		return "run"
	case it.Kind == Cards && it.Version == "":
		return ">"
	case it.Kind == Challenges && it.Hints == nil:
		return "1."
	case it.Kind == Challenges && it.Goals == nil:
		return "check"
	case it.Kind == Challenges && it.Solutions == nil:
		return "right"
	}
	return ""
}

func (p *parser) fence(it *Item, b markup.Block) {
	switch word, rest, _ := strings.Cut(b.Info, " "); {
	case word == "run" && rest != "":
		it.Borrowed = rest
	case word == "run" || word == "setup":
		it.Steps = p.steps(b)
	case word == "check":
		p.goals(it, p.steps(b))
	case word == "right":
		it.Solutions, it.Lua = append(it.Solutions, b.Text), rest == "lua"
	case word == "wrong":
		it.Blunders = append(it.Blunders, b.Text)
	default:
		p.fault(b.Line, "interview.bad-fence", b.Info)
	}
}

func (p *parser) steps(fence markup.Block) []experiment.Step {
	steps, problems := experiment.Parse(fence.Text, fence.Line+1)
	p.problems = append(p.problems, problems...)
	return steps
}

// goals starts a goal at each comment.
func (p *parser) goals(it *Item, steps []experiment.Step) {
	for _, step := range steps {
		switch last := len(it.Goals) - 1; {
		case step.Kind == experiment.Comment:
			it.Goals = append(it.Goals, Goal{Title: step.Source})
		case last < 0:
			p.fault(step.Line, "interview.incomplete", it.ID, "#")
		default:
			it.Goals[last].Steps = append(it.Goals[last].Steps, step)
		}
	}
}
