package interview

import (
	"fmt"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/interview/bank"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/progress"
	"github.com/redglass/redglass/ui/text"
)

const (
	paperRecord = "mock-interview"
	// mockMark holds the last score, in percent.
	mockMark = "mock/score"
	// hurry is how many milliseconds are left when the clock turns red.
	hurry = 60_000
)

func lengths() []int { return []int{10, 20, 30} }

// A mock is the mock interview: its form, then one exercise after another against the clock, then its report.
type mock struct {
	filter filter
	// length indexes lengths.
	length int

	paper   *paper
	sitting *sitting
}

func (m *mock) advance(p *page.Page, b *bank.Bank) {
	if m.paper == nil {
		m.paper = parsePaper(p.Record(paperRecord), b)
	}
	pa := m.paper
	if pa == nil || pa.isOver() {
		return
	}
	if m.sitting == nil && pa.outcomes[pa.at] != untried { // it was answered just before a reload
		pa.at++
	}
	if pa.isOver() || p.Now >= pa.ends {
		m.finish(p)
		return
	}
	if m.sitting == nil {
		m.sitting = sit(p, b, pa.names[pa.at])
	}
	pa.outcomes[pa.at] = m.sitting.outcome
	m.sitting.studio.Advance(p)
	p.SetRecord(paperRecord, pa.String())
	p.WakeIn((pa.ends-p.Now-1)%1000 + 1)
}

func (m *mock) start(p *page.Page, b *bank.Bank) {
	m.paper = draw(b, progress.Load(p), m.filter, lengths()[m.length], newSeed(p), p.Now)
}

// next counts an exercise that is passed over as missed, as an interviewer would.
func (m *mock) next(p *page.Page) {
	pa := m.paper
	if m.sitting.outcome == untried {
		m.sitting.settle(p, false)
	}
	pa.outcomes[pa.at] = m.sitting.outcome
	if pa.at, m.sitting = pa.at+1, nil; pa.isOver() {
		m.finish(p)
	}
}

func (m *mock) finish(p *page.Page) {
	pa := m.paper
	pa.at, pa.ends, m.sitting = len(pa.names), min(pa.ends, p.Now), nil
	p.SetRecord(paperRecord, pa.String())
	progress.Set(p, mockMark, 100*pa.count(known)/len(pa.names))
	p.Close()
	p.Focus(verdictID)
}

func clock(millis int64) string {
	seconds := (max(millis, 0) + 999) / 1000
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

func (m *mock) render(p *page.Page, b *bank.Bank) g.Node {
	if m.sitting == nil {
		return renderSection(p, mockName, m.renderForm(p, b), g.Iff(m.paper != nil, func() g.Node { return m.renderReport(p, b) }))
	}
	pa := m.paper
	header := func() g.Node {
		left, class := pa.ends-p.Now, "timer"
		if left <= hurry {
			class += " wrong"
		}
		return g.Group{h.Div(h.Class("actions"), h.Strong(p.T("interview.position", pa.at+1, len(pa.names))),
			h.Span(h.Class("muted"), p.T("interview."+m.sitting.section())),
			h.Span(h.Class(class), h.Role("timer"), h.Aria("label", p.Text("interview.time-left")), g.Text(clock(left)))),
			renderBar(pa.at, len(pa.names))}
	}
	return m.sitting.render(p, header, func() g.Node {
		end := func() {
			p.Confirm("interview.end", text.Say("interview.end-question"), "interview.end-now", func() { m.finish(p) })
		}
		return g.Group{p.Button("interview.end", end, h.Class("quiet")), renderOnward(p, m.sitting, func() { m.next(p) })}
	})
}

func (m *mock) renderForm(p *page.Page, b *bank.Bank) g.Node {
	var options g.Group
	for i, minutes := range lengths() {
		options = append(options, h.Option(h.Value(strconv.Itoa(minutes)), g.If(i == m.length, h.Selected()), p.T("interview.minutes", minutes)))
	}
	choose := func(value string) {
		minutes, _ := strconv.Atoi(value) // anything else is no length
		m.length = max(slices.Index(lengths(), minutes), 0)
	}
	return g.Group{
		h.Select(h.Aria("label", p.Text("interview.length")), p.OnInput("length", choose), options),
		m.filter.renderFields(p, b.Topics, true, func(f filter) { m.filter = f }),
		p.Button("interview.start", func() { m.start(p, b) }, page.Primary()),
	}
}

func (m *mock) renderReport(p *page.Page, b *bank.Bank) g.Node {
	pa := m.paper
	rows := make(g.Group, len(pa.names))
	for i, name := range pa.names {
		rows[i] = renderMixedRow(p, b, name, "", pa.outcomes[i])
	}
	return g.Group{
		h.Section(h.Class("panel report"), h.ID(verdictID), h.TabIndex("-1"),
			h.H2(p.T("interview.score", pa.count(known), len(pa.names))), renderBar(pa.count(known), len(pa.names)),
			h.P(p.T("interview.summary", clock(pa.ends-pa.started), pa.count(missed), pa.count(untried))),
			g.If(pa.count(missed) > 0, h.Div(h.Class("actions"), h.A(h.Class("button"), h.Href(link(review)), p.T("interview.review-missed"))))),
		renderRows(rows),
	}
}
