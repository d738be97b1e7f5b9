package interview

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/interview/drill"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/studio"
	"github.com/redglass/redglass/ui/text"
)

// A drilling shows a drill's situation, takes a prediction, and then lets the engine go on.
type drilling struct {
	*sitting
	drill  *drill.Drill
	action studio.Script
	chosen int
}

func newDrilling(s *sitting, d *drill.Drill) *drilling {
	s.restart(d.Setup)
	return &drilling{s, d, studio.Script{ID: "action", Steps: d.Action}, undecided}
}

func (d *drilling) choose(p *page.Page, option int) {
	if d.studio.Strayed {
		d.restart(d.drill.Setup)
	}
	d.chosen = option
	d.studio.Run(&d.action)
	d.settle(p, option == d.drill.Answer)
}

func (d *drilling) render(p *page.Page) g.Node {
	labels := make([]g.Node, len(d.drill.Options))
	for i, option := range d.drill.Options {
		labels[i] = p.Say(option)
	}
	return g.Group{
		h.Ul(g.Map(d.drill.Given, func(fact text.Phrase) g.Node { return h.Li(p.Say(fact)) })),
		box("predict", p.T("interview.predict"), h.P(p.Say(d.drill.Question)),
			renderChoices(p, labels, d.drill.Answer, d.chosen, func(option int) { d.choose(p, option) })),
		g.Iff(d.chosen != undecided, func() g.Node {
			return g.Group{renderVerdict(p, d.outcome, p.Say(d.drill.Why)), d.studio.RenderScript(p, &d.action)}
		}),
	}
}
