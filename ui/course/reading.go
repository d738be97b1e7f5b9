package course

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/lesson"
	"github.com/redglass/redglass/ui/markup"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/progress"
	"github.com/redglass/redglass/ui/studio"
)

const stepTitleID = "step-title"

// A reading is a lesson that is open at one of its steps.
type reading struct {
	*lesson.Lesson
	id     string
	studio *studio.Studio
	// step counts from 1, and is 0 until one has been entered.
	step  int
	parts []*part
	// visible is how many parts are shown: all up to the first experiment that has not been run.
	visible int
	// starts gives the text a new element each time that a step starts, and so scrolls it to its top.
	starts int
}

func read(p *page.Page, id string, l *lesson.Lesson) *reading {
	return &reading{Lesson: l, id: id, studio: studio.New(p)}
}

func (r *reading) advance(p *page.Page, step int) {
	if step = min(max(step, 1), len(r.Steps)); step != r.step {
		r.step = step
		r.restart(p)
	}
	r.studio.Advance(p)
}

// rebuild makes the world as the earlier steps and some parts of this one leave it, whatever the learner has done.
func (r *reading) rebuild(parts []*part) {
	steps := lesson.Experiment(r.Steps[:r.step-1])
	for _, part := range parts {
		steps = append(steps, part.Steps...)
	}
	runs := experiment.Runs(steps)
	r.studio.Reset()
	r.studio.Replay(runs[len(runs)-1])
}

func (r *reading) restart(p *page.Page) {
	r.rebuild(nil)
	r.parts, r.visible = nil, 0
	for i, source := range r.Steps[r.step-1].Parts {
		r.parts = append(r.parts, newPart(source, "part-"+strconv.Itoa(i+1)))
	}
	r.reveal(p)
	r.starts++
	p.Focus(stepTitleID)
}

// reveal shows parts up to the next experiment, and does the setups on the way.
func (r *reading) reveal(p *page.Page) {
	for r.visible < len(r.parts) && r.pending() == nil {
		if next := r.parts[r.visible]; next.Kind == lesson.Setup {
			r.studio.Replay(next.Steps)
		}
		r.visible++
	}
	mark := min(r.step, finished-1)
	if r.step == len(r.Steps) && r.pending() == nil {
		mark = finished
	}
	if reached := progress.Load(p)[markName(r.id)].Value; r.id != ownID && mark >= reached && reached != finished {
		progress.Set(p, markName(r.id), mark)
	}
}

// pending returns the experiment that waits to be run, or nil.
func (r *reading) pending() *part {
	if r.visible > 0 {
		if last := r.parts[r.visible-1]; last.Kind == lesson.Run && !last.script.HasRun() {
			return last
		}
	}
	return nil
}

// isSettled reports whether the experiment after a prediction has been run.
func (r *reading) isSettled(prediction *part) bool {
	later := r.parts[slices.Index(r.parts, prediction):]
	return later[slices.IndexFunc(later, func(next *part) bool { return next.Kind == lesson.Run })].script.HasRun()
}

func (r *reading) render(p *page.Page, next lesson.Row) g.Node {
	return h.Div(h.Class("lesson"),
		h.Article(h.Class("panel lesson-text"), p.Region("lesson-text", func() g.Node {
			return g.Group{r.renderHead(p), r.renderStep(p, next)}
		})),
		r.studio.RenderStage(p, nil),
		h.Button(h.Type("button"), h.Class("lesson-jump"), h.Data("reveals", "#lesson-place"), p.OnClick("lesson-return", func() {}),
			p.T("course.return")),
		r.studio.RenderConsole(p))
}

func (r *reading) renderHead(p *page.Page) g.Node {
	steps := make(g.Group, len(r.Steps))
	for i, step := range r.Steps {
		title := p.Text("course.step", i+1, markup.Plain(p.Lang, step.Title))
		steps[i] = h.A(h.Href(link(r.id, i+1)), h.Aria("label", title), h.Title(title),
			g.If(i+1 == r.step, h.Aria("current", "step")), g.Text(strconv.Itoa(i+1)))
	}
	return h.Header(
		h.H1(markup.Inline(p.Lang, r.Title)),
		h.Nav(h.Aria("label", p.Text("course.steps")), steps,
			p.Button("course.reset", func() { r.restart(p) }, h.Class("quiet"))))
}

func (r *reading) renderStep(p *page.Page, next lesson.Row) g.Node {
	// The place to come back to from the stage is the experiment that was run last.
	place := 0
	for i, part := range r.parts {
		if part.script.HasRun() {
			place = i
		}
	}
	var parts g.Group
	for i, part := range r.parts[:r.visible] {
		parts = append(parts, g.If(i == place, h.Span(h.ID("lesson-place"))), r.renderPart(p, part))
	}
	return h.Div(h.ID("step-"+r.id+strconv.Itoa(r.starts)), h.Class("prose"), h.TabIndex("0"), h.Role("group"), h.Aria("labelledby", stepTitleID),
		g.If(r.step == 1, h.Div(h.Class("prose intro"), markup.Render(p.Lang, r.Intro))),
		h.H2(h.ID(stepTitleID), h.TabIndex("-1"), markup.Inline(p.Lang, r.Steps[r.step-1].Title)),
		parts,
		g.If(r.pending() == nil, r.renderOnward(p, next)))
}

func (r *reading) renderOnward(p *page.Page, next lesson.Row) g.Node {
	onward := func(href, label, title string) g.Node {
		return h.A(h.Class("button primary"), h.Href(href), p.T(label, markup.Plain(p.Lang, title)))
	}
	if r.step < len(r.Steps) {
		return h.Footer(h.Class("actions"), onward(link(r.id, r.step+1), "course.next-step", r.Steps[r.step].Title))
	}
	return h.Footer(h.Class("actions"),
		g.If(next.ID != "", onward(link(next.ID, 1), "course.next-lesson", next.Title)),
		h.A(h.Class("button"), h.Href("#/lessons"), p.T("course.all")))
}
