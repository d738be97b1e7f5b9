package workbench

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/player"
)

// Parts are what a route adds to the usual layout. Any may be nil.
type Parts struct {
	// Sidebar goes under the keys, and Banner above the stage's picture.
	Sidebar, Banner g.Node
	// Cover takes the place of the picture, when there is something more urgent to say.
	Cover g.Node
	// Tools go beside the title, Controls beside the timeline, and Clock in the head of the console.
	Tools, Controls, Clock g.Node
	// Attributes go on the element around it all.
	Attributes g.Node
}

// Render is the usual layout. A route with another arranges RenderKeys, RenderStage, RenderInspector and
// RenderConsoles by itself.
func (b *Bench) Render(p *page.Page, parts Parts) g.Node {
	return h.Div(h.Class("bench"), parts.Attributes,
		h.Aside(h.Class("panel sidebar"), h.Aria("label", p.Text("bench.sidebar")), h.Data("reveals", ".stage"),
			p.Region("sidebar", func() g.Node { return g.Group{b.RenderKeys(p), b.RenderMechanisms(p), parts.Sidebar} })),
		b.RenderStage(p, parts),
		b.RenderConsoles(p, parts.Clock),
		b.RenderInspector(p))
}

// RenderStage is the stage with its player.
func (b *Bench) RenderStage(p *page.Page, parts Parts) g.Node {
	return b.Player.Render(p, player.Parts{
		Banner:   parts.Banner,
		Cover:    parts.Cover,
		Controls: parts.Controls,
		Tools:    g.Group{parts.Tools, b.renderStageTools(p)},
		Vacant:   h.Div(h.Class("vacant"), h.H2(p.T("bench.vacant")), h.P(p.T("bench.vacant-help"))),
	})
}
