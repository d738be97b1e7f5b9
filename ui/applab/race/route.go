package race

import (
	"net/url"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/applab"
	"github.com/redglass/redglass/ui/chart"
	"github.com/redglass/redglass/ui/page"
)

// paceMillis passes between the moves of a story.
const paceMillis = 700

// A route shows one lab.
type route struct {
	applab.Frame
	lab   *lab
	table *table
	// story is the name of the one being told, or "".
	story string
	// ahead are the moves to come, of the story or taken back. The first plays by itself at dueAt, unless that is 0.
	ahead []string
	dueAt int64
	// Of the clients' orders, bad ones end badly. Both are 0 if the lab is not surveyed.
	bad, orders int
}

func show(l lab) page.Route {
	return &route{Frame: applab.Frame{Name: l.name, Switches: l.switches}, lab: &l}
}

// change sets the switches, and plays the story or the learner's own order again to show what difference they make.
func (r *route) change(s applab.Settings) {
	if r.lab.surveyed {
		r.bad, r.orders = r.lab.survey(s)
	}
	before := r.table
	r.table, r.ahead = r.lab.begin(s), nil
	switch i := slices.IndexFunc(r.table.stories, func(s story) bool { return s.name == r.story }); {
	case i >= 0:
		r.table.tell(r.table.stories[i].script)
	case r.story == "" && before != nil:
		r.table.imitate(before)
	default:
		r.story = ""
	}
}

func (r *route) reset() { r.table, r.story, r.ahead = r.lab.begin(r.table.Settings), "", nil }

func (r *route) startStory(p *page.Page, s story) {
	r.reset()
	rehearsal := r.lab.begin(r.table.Settings)
	rehearsal.tell(s.script)
	r.story, r.ahead, r.dueAt = s.name, rehearsal.moves, p.Now
}

// back and forward also stop a story from playing by itself.
func (r *route) back() {
	if moves := r.table.moves; len(moves) > 0 {
		last := len(moves) - 1
		r.table, r.ahead, r.dueAt = r.lab.begin(r.table.Settings, moves[:last]...), slices.Concat(moves[last:], r.ahead), 0
	}
}

func (r *route) forward() {
	if r.dueAt = 0; len(r.ahead) > 0 {
		r.table.play(r.ahead[0])
		r.ahead = r.ahead[1:]
	}
}

// Advance implements [page.Route].
func (r *route) Advance(p *page.Page) {
	if r.Arrived(p) {
		r.table, r.story = nil, p.Query.Get("story")
		r.change(r.Switches.Read(p.Query))
		for move := range strings.FieldsSeq(p.Query.Get("moves")) {
			r.table.play(move)
		}
	}
	if r.dueAt != 0 && len(r.ahead) > 0 {
		if p.Now >= r.dueAt {
			r.forward()
			r.dueAt = p.Now + paceMillis
		}
		p.WakeIn(r.dueAt - p.Now)
	}
	if r.table.Fault != nil {
		p.Fault(r.table.Fault.Error())
		r.table.Fault = nil
	}
}

// Tools puts the link button in the header.
func (r *route) Tools(p *page.Page) g.Node {
	return r.LinkButton(p, func() url.Values {
		query := r.Switches.Query(r.table.Settings)
		if len(r.table.moves) > 0 {
			query.Set("moves", strings.Join(r.table.moves, " "))
		}
		return query
	})
}

// Render implements [page.Route].
func (r *route) Render(p *page.Page) g.Node {
	t := r.table
	unmoved := disabled(len(t.moves) == 0)
	return r.Surround(p, t.Settings, r.change, h.Div(h.Class("app-race"),
		h.Div(h.Class("panel app-stage"),
			page.Section(p.T("app.stories"), h.Div(h.Class("actions"), g.Map(t.stories, func(s story) g.Node {
				return p.Button("app.story-"+s.name, func() { r.startStory(p, s) }, page.Pressed(s.name == r.story))
			}))),
			h.Ul(h.Class("app-cards"), g.Map(t.cards, func(c card) g.Node { return c.render(p) })),
			h.Div(h.Class("app-actors"), r.renderActor(p, t.actors[0]), r.renderActor(p, t.actors[1])),
			h.Div(h.Class("actions"),
				g.Map(t.events, func(e *event) g.Node { return r.moveButton(p, e.name, p.T("app.event-"+e.name)) }),
				h.Span(h.Class("app-undo"),
					p.Button("app.undo", r.back, h.Class("quiet"), unmoved),
					p.Button("app.redo", r.forward, h.Class("quiet"), disabled(len(r.ahead) == 0)),
					p.Button("app.reset", r.reset, h.Class("quiet"), unmoved))),
			applab.Verdict(p, r.verdict())),
		h.Div(h.Class("panel app-transcript"), page.Section(p.T("app.commands"),
			t.RenderLog(p, t.Log, h.Data("follow", ""), h.Data("empty", p.Text("app.none-yet"))), t.RenderScripts()))))
}

func (r *route) verdict() []applab.Finding {
	findings := slices.Clone(r.table.findings)
	if moves := r.table.moves; len(moves) > 0 {
		if a := r.table.actor(moves[len(moves)-1]); a != nil && a.next == 0 {
			findings = append(findings, applab.Plain.Find("app.turned-away", a.name))
		}
	}
	switch {
	case len(r.table.moves) == maxMoves:
		findings = append(findings, applab.Plain.Find("app.out-of-moves", maxMoves))
	case len(findings) == 0:
		findings = append(findings, applab.Plain.Find("app.your-move"))
	}
	if r.orders > 0 {
		findings = append(findings, applab.Plain.Find("app.survey", r.bad, r.orders))
	}
	return findings
}

// disabled leaves a button in the tab order, so that the focus is not lost at a client's last step.
func disabled(is bool) g.Node { return g.If(is, h.Aria("disabled", "true")) }

func (r *route) moveButton(p *page.Page, move string, more ...g.Node) g.Node {
	return h.Button(h.Type("button"), disabled(r.table.move(move) == nil), g.Group(more), p.OnClick("move-"+move, func() {
		if r.table.play(move) {
			r.story, r.ahead = "", nil
		}
	}))
}

func (r *route) renderActor(p *page.Page, a *actor) g.Node {
	var steps g.Group
	for i, s := range a.steps {
		label := p.T("app.step-" + s.name)
		if r.table.Node(s.name) != nil {
			label = p.T("app.ask-node", s.name)
		}
		steps = append(steps, h.Li(g.If(i < a.next, h.Class("taken")), g.If(i == a.next && !a.isOver(), h.Aria("current", "step")), label))
	}
	label := "app.step"
	if a.crashed {
		label = "app.is-dead"
	} else if a.isOver() {
		label = "app.is-done"
	}
	return h.Section(h.Data("who", a.name), h.H2(h.B(g.Text(a.name)), p.T(a.role), g.If(a.seen != 0, h.Small(p.T("app.seen", a.seen)))),
		h.Ol(steps),
		r.moveButton(p, a.name, page.Primary(), p.T(label, a.name)))
}

func (c card) life() string { return chart.Milliseconds.Format(float64(c.millis)) }

func (c card) render(p *page.Page) g.Node {
	title, value, life := g.Text(c.title), c.value, g.Node(nil)
	if c.title == applab.Database {
		title = p.T("app.db")
	}
	switch {
	case c.state == "app.state-down":
		value = "–"
	case c.value == "":
		value = "nil"
	case c.millis == noTTL:
		life = p.T("app.no-ttl")
	case c.millis > 0:
		life = g.Text("TTL " + c.life())
	}
	return h.Li(h.Data("who", c.value), h.H3(title), h.P(h.Code(g.Text(c.key)), h.B(g.Text(value))),
		h.Small(life), g.Iff(c.state != "", func() g.Node { return h.Em(p.T(c.state)) }))
}
