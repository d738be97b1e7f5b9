package course

import (
	"errors"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/lesson"
	"github.com/redglass/redglass/ui/markup"
	"github.com/redglass/redglass/ui/models"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/studio"
)

// A part is a lesson's part with what the learner has made of it.
type part struct {
	*lesson.Part
	id     string
	script studio.Script
	// chosen is the option that was picked, or -1.
	chosen int
	// uncovered is set once an answer or a solution has been asked for.
	uncovered bool
	// shortfall is why the last check of a task failed.
	checked   bool
	shortfall error
	model     *models.Model
}

func newPart(source *lesson.Part, id string) *part {
	return &part{Part: source, id: id, script: studio.Script{ID: id, Steps: source.Steps}, chosen: -1, model: models.New(source.Name)}
}

func (r *reading) renderPart(p *page.Page, pt *part) g.Node {
	switch pt.Kind {
	case lesson.Run:
		return r.renderRun(p, pt)
	case lesson.Predict:
		return pt.renderQuestion(p, r.isSettled(pt))
	case lesson.Quiz:
		return pt.renderQuestion(p, pt.chosen >= 0)
	case lesson.Try:
		return r.renderTask(p, pt)
	case lesson.Answer:
		return pt.card(p, g.If(!pt.uncovered, h.Div(pt.uncover(p, "course.uncover"))),
			h.Div(h.Class("prose"), h.Aria("live", "polite"), g.If(pt.uncovered, markup.Render(p.Lang, pt.After))))
	case lesson.Model:
		return pt.model.Render(p, pt.id)
	}
	return markup.Render(p.Lang, pt.Text)
}

func (pt *part) card(p *page.Page, content ...g.Node) g.Node {
	return h.Div(h.ID(pt.id), h.Class("prose card card-"+string(pt.Kind)), h.TabIndex("-1"),
		h.H3(p.T("course.card-"+string(pt.Kind))), markup.Render(p.Lang, pt.Text), g.Group(content))
}

// button is for an action after which the button may be gone, so it hands the focus to its part.
func (pt *part) button(p *page.Page, label string, run func(), more ...g.Node) g.Node {
	return h.Button(h.Type("button"), p.OnClick(pt.id+"-"+label, func() { run(); p.Focus(pt.id) }), g.Group(more), p.T(label))
}

func (pt *part) uncover(p *page.Page, label string) g.Node {
	return pt.button(p, label, func() { pt.uncovered = true })
}

func (r *reading) renderRun(p *page.Page, pt *part) g.Node {
	run := func() {
		r.studio.Run(&pt.script)
		r.reveal(p)
	}
	return h.Div(h.ID(pt.id), h.Class("runnable"), h.TabIndex("-1"), r.studio.RenderScript(p, &pt.script),
		g.If(!pt.script.HasRun(), pt.button(p, "course.run", run, page.Primary(), page.Icon("play"))),
		g.If(pt.script.HasRun() && !pt.script.Held(), h.Div(h.Class("banner"), h.Role("alert"),
			h.P(g.If(r.studio.Strayed, p.T("course.strayed")), g.If(!r.studio.Strayed, p.T("course.differs"))),
			pt.button(p, "course.reset", func() { r.restart(p) }))))
}

// renderQuestion shows which option is right once the question is settled.
func (pt *part) renderQuestion(p *page.Page, settled bool) g.Node {
	options := make(g.Group, len(pt.Options))
	for i, option := range pt.Options {
		var mark g.Node
		switch {
		case settled && option.Right:
			mark = g.Group{h.Class("right"), h.Span(h.Class("unseen"), p.T("course.right-option"))}
		case settled && i == pt.chosen:
			mark = h.Class("wrong")
		}
		choose := func() {
			if !settled {
				pt.chosen = i
			}
		}
		options[i] = h.Button(h.Type("button"), page.Pressed(i == pt.chosen), g.If(settled, h.Aria("disabled", "true")),
			p.OnClick(pt.id+"-option-"+strconv.Itoa(i+1), choose), mark, h.Span(markup.Inline(p.Lang, option.Text)))
	}
	var verdict g.Node
	switch {
	case pt.chosen < 0:
	case !settled:
		verdict = h.P(h.Class("muted"), p.T("course.now-run"))
	case pt.Options[pt.chosen].Right:
		verdict = h.P(h.Class("right"), p.T("course.right"))
	default:
		verdict = h.P(h.Class("wrong"), p.T("course.wrong"))
	}
	return pt.card(p, h.Div(h.Class("options"), options),
		h.Div(h.Class("prose"), h.Aria("live", "polite"), verdict, g.If(settled, markup.Render(p.Lang, pt.After))))
}

func (r *reading) renderTask(p *page.Page, pt *part) g.Node {
	check := func() { pt.checked, pt.shortfall = true, r.studio.Runner.Play(pt.Check) }
	solve := func() {
		if r.studio.Strayed { // a solution starts from the lesson's state, not from the learner's attempt
			r.rebuild(r.parts[:slices.Index(r.parts, pt)])
		}
		r.studio.Run(&pt.script)
		check()
	}
	var verdict g.Node
	if problem, failed := errors.AsType[experiment.Problem](pt.shortfall); failed {
		verdict = h.P(h.Class("wrong"), p.T("course.task-undone"), g.Text(" "), p.Say(problem.What))
	} else if pt.checked {
		verdict = h.P(h.Class("right"), p.T("course.task-done"))
	}
	return pt.card(p,
		h.Div(h.Class("actions"),
			h.Button(h.Type("button"), h.Class("lesson-jump"), h.Data("reveals", ".console"),
				p.OnClick(pt.id+"-console", func() { p.Focus(r.studio.Console().InputID()) }), p.T("course.to-console")),
			pt.button(p, "course.check", check), g.If(!pt.uncovered, pt.uncover(p, "course.solution"))),
		h.Div(h.Role("status"), verdict),
		g.Iff(pt.uncovered, func() g.Node {
			return h.Div(h.Class("runnable"), r.studio.RenderScript(p, &pt.script),
				g.If(!pt.script.HasRun(), pt.button(p, "course.run", solve, page.Icon("play"))))
		}))
}
