package timed

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/applab"
	"github.com/redglass/redglass/ui/chart"
	"github.com/redglass/redglass/ui/page"
)

const (
	// A turn takes samplesPerTurn and the next follows turnMillis later, so that the lines are seen to grow.
	samplesPerTurn, turnMillis = 2, 30
	keptResults                = 8
	shownLines                 = 40
	untreatedStyle             = chart.Styles - 1
)

// A route shows one lab.
type route struct {
	applab.Frame
	lab *lab
	// run has the learner's settings, and untreated is the same scene with no remedy. They may be one run.
	run, untreated *run
	results        []result
	// The log is shown from the sample at cursor, and only the commands called only, unless that is "".
	cursor int
	only   string
}

// A result is what is kept of a run that is over.
type result struct {
	settings applab.Settings
	outcome
}

func show(l lab) page.Route {
	return &route{Frame: applab.Frame{Name: l.name, Switches: l.switches}, lab: &l, cursor: int(l.focus * samples / l.length)}
}

func (r *route) start(s applab.Settings) {
	r.run, r.only = r.lab.begin(s), ""
	switch untreated := r.Switches.Untreated(s); {
	case maps.Equal(s, untreated):
		r.untreated = r.run
	case r.untreated == nil || !maps.Equal(r.untreated.Settings, untreated):
		r.untreated = r.lab.begin(untreated)
	}
}

// Advance implements [page.Route].
func (r *route) Advance(p *page.Page) {
	if r.Arrived(p) {
		r.start(r.Switches.Read(p.Query))
	}
	for range samplesPerTurn {
		if r.untreated != r.run {
			r.advance(p, r.untreated)
		}
		r.advance(p, r.run)
	}
	switch {
	case r.run.isOver():
	case p.Calm:
		p.WakeIn(0)
	default:
		p.WakeIn(turnMillis)
	}
}

func (r *route) advance(p *page.Page, run *run) {
	if run.isOver() {
		return
	}
	if run.advance(); !run.isOver() {
		return
	}
	if run.Fault != nil {
		p.Fault(run.Fault.Error())
	}
	if !slices.ContainsFunc(r.results, func(kept result) bool { return maps.Equal(kept.settings, run.Settings) }) {
		r.results = append(r.results[max(len(r.results)+1-keptResults, 0):], result{run.Settings, run.outcome})
	}
}

// Tools puts the link button in the header.
func (r *route) Tools(p *page.Page) g.Node {
	return r.LinkButton(p, func() url.Values { return r.Switches.Query(r.run.Settings) })
}

// Render implements [page.Route].
func (r *route) Render(p *page.Page) g.Node {
	findings := r.run.findings
	if !r.run.isOver() {
		findings = []applab.Finding{applab.Plain.Find("app.running")}
	}
	return r.Surround(p, r.run.Settings, r.start,
		h.Div(h.Class("panel app-stage"),
			p.Region("app-charts", func() g.Node { return r.renderCharts(p) }),
			applab.Verdict(p, findings), r.renderResults(p)),
		h.Div(h.Class("panel"), p.Region("app-commands", func() g.Node { return r.renderCommands(p) })))
}

func (r *route) renderCharts(p *page.Page) g.Node {
	return g.Group{h.Div(h.Class("app-charts"), g.Map(r.run.plots, func(plot plot) g.Node {
		c := plot.Chart
		c.Title, c.Width, c.Lines = p.Text(plot.Title), p.Size(plot.Title).Width, r.lines(p, plot)
		c.Height = min(max(c.Width/2, 170), 230)
		if c.X, c.MaxX = r.lab.onAxis(r.lab.length); c.Limit > 0 {
			c.LimitName = p.Text(c.LimitName)
		}
		return h.Div(page.Measure(plot.Title), c.Render(), chart.Legend(c.Lines))
	})), r.run.ledger.render(p)}
}

// lines compares a plot's meters with each other or, if it has only one, with the same meter under no remedy.
func (r *route) lines(p *page.Page, shown plot) (lines []chart.Line) {
	if len(shown.meters) > 1 {
		for i, m := range shown.meters {
			lines = append(lines, chart.Line{Name: p.Text(m.name), Style: i, Points: m.points})
		}
		return lines
	}
	add := func(of *run, style int) {
		i := slices.IndexFunc(of.plots, func(other plot) bool { return other.Title == shown.Title })
		lines = append(lines, chart.Line{Name: r.Switches.Describe(p, of.Settings), Style: style, Points: of.plots[i].meters[0].points})
	}
	if r.untreated != r.run {
		add(r.untreated, untreatedStyle)
	}
	add(r.run, 0)
	return lines
}

func (r *route) renderResults(p *page.Page) g.Node {
	if len(r.results) == 0 {
		return nil
	}
	return h.Div(h.Class("app-results"), h.TabIndex("0"), h.Role("group"), h.Aria("label", p.Text("app.runs")), h.Table(
		h.THead(h.Tr(h.Th(p.T("app.runs")), g.Map(r.results[0].figures, func(f figure) g.Node { return h.Th(p.T(f.label)) }))),
		h.TBody(g.Map(r.results, func(kept result) g.Node {
			return h.Tr(g.If(maps.Equal(kept.settings, r.run.Settings), h.Aria("current", "true")),
				h.Th(g.Attr("scope", "row"), h.Data("tone", string(kept.findings[0].Tone)), g.Text(r.Switches.Describe(p, kept.settings))),
				g.Map(kept.figures, func(f figure) g.Node { return h.Td(g.Text(f.String())) }))
		}))))
}

func (f figure) String() string {
	if f.unit == chart.Count {
		return strconv.FormatFloat(f.value, 'f', 0, 64)
	}
	return f.unit.Format(f.value)
}

func (r *route) renderCommands(p *page.Page) g.Node {
	if !r.run.isOver() {
		return page.Section(p.T("app.commands"), h.P(p.T("app.running")))
	}
	from := time.Duration(r.cursor) * r.run.interval()
	var names []string
	var lines []*applab.Line
	tally := map[string]int{}
	for _, line := range r.run.Log {
		name := kindOf(line)
		if tally[name]++; tally[name] == 1 && name != "" {
			names = append(names, name)
		}
		if line.At >= from && len(lines) < shownLines && (r.only == "" || r.only == name) {
			lines = append(lines, line)
		}
	}
	return page.Section(p.T("app.commands"),
		h.Div(h.Class("actions"), g.Map(names, func(name string) g.Node {
			label := h.Code(g.Text(name))
			if name == applab.Database {
				label = p.T("app.db")
			}
			return h.Button(h.Type("button"), page.Pressed(r.only == name), p.OnClick("only-"+name, func() { r.filter(name) }),
				label, g.Text(" × "+strconv.Itoa(tally[name])))
		})),
		h.Label(h.Class("app-cursor"), p.T("app.from", applab.Stamp(from)),
			h.Input(h.Type("range"), h.Max(strconv.Itoa(samples-1)), h.Value(strconv.Itoa(r.cursor)),
				p.OnInput("app.from", func(value string) { r.cursor = page.Message{value}.Int(0) }))),
		h.Div(h.Class("app-sent"), r.run.RenderLog(p, lines, h.Data("empty", p.Text("app.none-later"))), r.run.RenderScripts()))
}

// kindOf names a line's command, and is "" for a remark. The database's statements are all of one kind.
func kindOf(line *applab.Line) string {
	if line.Target == applab.Database {
		return line.Target
	}
	return page.Message(line.Words).Field(0)
}

// filter shows only one command, going back to its last use if there is none ahead. Called again, it shows all.
func (r *route) filter(name string) {
	if r.only == name {
		r.only = ""
		return
	}
	r.only = name
	for _, line := range slices.Backward(r.run.Log) {
		if kindOf(line) == name {
			r.cursor = min(r.cursor, int(line.At/r.run.interval()))
			return
		}
	}
}
