package workload

import (
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/chart"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/playground"
	"github.com/redglass/redglass/ui/text"
)

// A Route is "#/workload".
type Route struct {
	form form
	run  *run
}

// New makes the route, which starts on a workload that tells the policies apart.
func New() *Route { return &Route{form: newForm()} }

func (r *Route) start(p *page.Page) {
	if s, ok := r.form.read(); ok {
		r.run = newRun(p, s)
	}
}

// Advance implements [page.Route].
func (r *Route) Advance(p *page.Page) {
	if r.run == nil {
		r.start(p)
	}
	if r.run.advance(); !r.run.over() {
		p.WakeIn(0)
	}
}

// Render implements [page.Route].
func (r *Route) Render(p *page.Page) g.Node {
	start := func() { r.start(p) }
	return h.Div(h.Class("workload"),
		h.Aside(h.Class("panel workload-form"), h.Aria("label", p.Text("workload.settings")), h.Data("reveals", ".workload-progress"),
			p.Region("workload-form", func() g.Node { return r.form.render(p, start) }),
			p.Button("workload.run", start, page.Primary())),
		h.Section(h.Class("panel workload-results"),
			h.H1(p.T("workload.title")), h.P(h.Class("muted"), p.T("workload.about", 1000/requestMillis)),
			p.Region("workload-progress", func() g.Node { return r.run.renderProgress(p) }),
			r.run.renderResults(p)))
}

func (r *run) renderProgress(p *page.Page) g.Node {
	return h.Div(h.Class("workload-progress"),
		h.Progress(h.Aria("labelledby", "workload-sent"), h.Max(strconv.Itoa(r.requests)), h.Value(strconv.Itoa(r.sent))),
		h.Span(h.ID("workload-sent"), p.T("workload.sent", r.sent, r.requests)),
		g.If(!r.over(), p.Button("page.cancel", func() { r.stopped = true })))
}

func (r *run) renderResults(p *page.Page) g.Node {
	state := struct {
		run          *run
		sampled      int
		over         bool
		wide, narrow int
	}{r, r.sampled, r.over(), p.Size("workload.hit-rate").Width, p.Size("workload.memory").Width}
	return p.Cached("workload-results", state, func() g.Node {
		return g.Group{
			chart.Legend(r.lines(func(*trial) []chart.Point { return nil })),
			h.Div(h.Class("workload-charts"),
				r.renderChart(p, "workload.hit-rate", chart.Chart{Y: chart.Percent, Height: 220}, func(t *trial) []chart.Point { return t.hitRate }),
				r.renderChart(p, "workload.memory", chart.Chart{Y: chart.Bytes, Limit: float64(r.maxMemory), LimitName: "maxmemory"},
					func(t *trial) []chart.Point { return t.memory }),
				r.renderChart(p, "workload.evictions", chart.Chart{}, func(t *trial) []chart.Point { return t.evictions })),
			h.Div(h.Class("workload-table"), h.TabIndex("0"), h.Role("group"), h.Aria("label", p.Text("workload.totals")), r.renderTable(p)),
		}
	})
}

func (r *run) renderChart(p *page.Page, title string, c chart.Chart, points func(*trial) []chart.Point) g.Node {
	c.Title, c.Width, c.X, c.MaxX = p.Text(title), p.Size(title).Width, chart.Seconds, r.seconds(r.requests)
	c.Lines = r.lines(points)
	return h.Div(page.Measure(title), c.Render())
}

func (r *run) lines(points func(*trial) []chart.Point) (lines []chart.Line) {
	for _, t := range r.trials {
		lines = append(lines, chart.Line{Name: t.policy, Style: styleOf(t.policy), Points: points(t)})
	}
	return lines
}

func (r *run) renderTable(p *page.Page) g.Node {
	columns := []string{"workload.policy", "workload.hits", "workload.evicted", "workload.expired", "workload.refused"}
	count := func(n int64) g.Node { return h.Td(g.Text(strconv.FormatInt(n, 10))) }
	return h.Table(
		h.THead(h.Tr(g.Map(columns, func(column string) g.Node { return h.Th(p.T(column)) }), h.Td())),
		h.TBody(g.Map(r.trials, func(t *trial) g.Node {
			explore := func() {
				r.stopped = true
				p.Parcel = playground.Guest{Bench: t.release(), Banner: text.Say("workload.banner", t.policy)}
				p.Go("#/")
			}
			return h.Tr(h.Th(g.Attr("scope", "row"), chart.Swatch(styleOf(t.policy)), h.Code(g.Text(t.policy))),
				h.Td(g.Text(strconv.FormatFloat(100*float64(t.hits)/float64(max(r.sent, 1)), 'f', 1, 64)+"%")),
				count(t.evicted), count(t.expired), count(int64(t.refused)),
				h.Td(h.Button(h.Type("button"), h.Class("quiet"), h.Aria("label", p.Text("workload.explore-policy", t.policy)),
					p.OnClick("explore-"+t.policy, explore), p.T("workload.explore"))))
		})))
}
