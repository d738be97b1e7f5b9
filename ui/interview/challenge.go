package interview

import (
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/interview/bank"
	"github.com/redglass/redglass/ui/markup"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/studio"
)

// scriptBudget is far below the usual one, as the goals may call an endless script a hundred times.
const scriptBudget = "CONFIG SET lua-instruction-limit 1000000"

// A challenge takes an answer, runs it from the start, and then tries the goals in turn. It stops at the first that
// fails, so the console is left in the world where that happened.
type challenge struct {
	*sitting
	answer     string
	showsSetup bool
	// helped is how many hints were asked for. One more than there are shows the solutions.
	helped int

	refusal *experiment.Problem
	attempt studio.Script
	checks  []*studio.Script
}

func newChallenge(p *page.Page, s *sitting) *challenge {
	s.restart(s.item.Steps)
	c := &challenge{sitting: s}
	c.answer = p.Record(c.recordName())
	return c
}

func (c *challenge) recordName() string { return "answer/" + c.item.ID }

func (c *challenge) edit(p *page.Page, answer string) {
	if c.answer = answer; len(answer) <= bank.MaxAnswerBytes {
		p.SetRecord(c.recordName(), answer)
	}
}

func (c *challenge) grade(p *page.Page) {
	defer p.Focus(verdictID)
	c.attempt, c.checks = studio.Script{ID: "attempt"}, nil
	if c.attempt.Steps, c.refusal = c.item.Attempt(c.answer); c.refusal != nil {
		return
	}
	c.restart(c.item.Steps)
	budget, _ := experiment.Parse(scriptBudget, 1) // it has no mistake
	_ = c.studio.Runner.Play(budget)               // should a setup forbid this, the usual budget stands
	c.studio.Run(&c.attempt)
	held := c.attempt.Held()
	for i, goals := 0, c.item.Trial(c.attempt.Steps); held && i < len(goals); i++ {
		check := &studio.Script{ID: "goal-" + strconv.Itoa(i), Steps: goals[i].Steps}
		c.studio.Run(check)
		c.checks, held = append(c.checks, check), check.Held()
	}
	c.settle(p, held)
}

func (c *challenge) render(p *page.Page) g.Node {
	label := "interview.your-commands"
	if c.item.Lua {
		label = "interview.your-script"
	}
	return g.Group{
		markup.Render(p.Lang, c.item.Body),
		g.If(c.item.Steps != nil, p.Button("interview.setup", func() { c.showsSetup = !c.showsSetup },
			h.Aria("expanded", strconv.FormatBool(c.showsSetup)))),
		h.Div(h.Class("prose"), g.If(c.showsSetup, c.studio.RenderScript(p, &studio.Script{ID: "setup", Steps: c.item.Steps}))),
		h.Label(h.Class("answer-field"), h.Span(h.Class("muted"), p.T(label)),
			h.Textarea(h.Class("code"), h.Rows("6"), g.Attr("spellcheck", "false"), g.Attr("autocapitalize", "off"),
				p.OnInput("answer", func(value string) { c.edit(p, value) }),
				p.OnKey("answer", "Ctrl+Enter", func(e page.Event) { c.edit(p, e.Value); c.grade(p) }), g.Text(c.answer))),
		h.Div(h.Class("actions"), p.Button("interview.check", func() { c.grade(p) }, page.Primary()), c.renderHelpButton(p),
			p.Button("interview.reset", func() { c.restart(c.item.Steps) }, h.Class("quiet"))),
		h.Div(h.Class("prose"), h.Aria("live", "polite"), c.renderHelp(p)),
		h.Div(h.Class("prose"), c.renderResult(p)),
		h.Ul(h.Class("goals"), h.Aria("label", p.Text("interview.goals")), c.renderGoals(p)),
	}
}

func (c *challenge) renderHelpButton(p *page.Page) g.Node {
	label := "interview.hint"
	if c.helped >= len(c.item.Hints) || c.outcome == known {
		label = "interview.show-solutions"
	}
	return h.Button(h.Type("button"), g.If(c.helped > len(c.item.Hints), h.Aria("disabled", "true")), p.T(label),
		p.OnClick("interview.hint", func() {
			if c.helped++; c.outcome == known {
				c.helped = len(c.item.Hints) + 1
			}
		}))
}

func (c *challenge) renderHelp(p *page.Page) (help g.Group) {
	for i, hint := range c.item.Hints[:min(c.helped, len(c.item.Hints))] {
		help = append(help, box("try", p.T("interview.hint-number", i+1), h.P(markup.Inline(p.Lang, hint))))
	}
	if c.helped > len(c.item.Hints) {
		help = append(help, box("short", p.T("interview.solutions"),
			g.Map(c.item.Solutions, func(solution string) g.Node { return h.Pre(h.TabIndex("0"), g.Text(solution)) })))
	}
	return help
}

func (c *challenge) renderResult(p *page.Page) g.Node {
	switch {
	case c.refusal != nil:
		why := c.refusal.What
		if c.refusal.Line > 0 {
			why.ID, why.Args = c.refusal.Parts()
		}
		return h.P(h.ID(verdictID), h.TabIndex("-1"), h.Class("wrong"), p.Say(why))
	case !c.attempt.HasRun():
		return nil
	case !c.attempt.Held():
		return g.Group{renderVerdict(p, missed, p.T("interview.answer-failed")), c.studio.RenderScript(p, &c.attempt)}
	}
	met := len(c.checks)
	if c.outcome != known {
		met--
	}
	return g.Group{
		renderVerdict(p, c.outcome, p.T("interview.goals-met", met, len(c.item.Goals))),
		g.If(!c.item.Lua, c.studio.RenderScript(p, &c.attempt)),
	}
}

func (c *challenge) renderGoals(p *page.Page) (goals g.Group) {
	for i, goal := range c.item.Goals {
		title := markup.Inline(p.Lang, goal.Title)
		if i >= len(c.checks) {
			goals = append(goals, h.Li(renderMark(p, untried), h.Span(title)))
			continue
		}
		check := c.checks[i]
		goals = append(goals, h.Li(renderMark(p, outcomeOf(check.Held())), h.Span(title),
			g.Iff(!check.Held(), func() g.Node { return c.studio.RenderScript(p, check) })))
	}
	return goals
}
