// Package playground is the first screen: a bench on the user's stored world, and demos in scratch ones.
package playground

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/stored"
	"github.com/redglass/redglass/ui/text"
	"github.com/redglass/redglass/ui/workbench"
)

// A Playground is the route "#/".
type Playground struct {
	world   *stored.World
	showing *showing // nil while the stored world is on the bench
	greeted bool
}

// New makes the route.
func New(world *stored.World) *Playground { return &Playground{world: world} }

// ShowsStoredWorld reports whether what the user types goes to their own data.
func (pg *Playground) ShowsStoredWorld() bool { return pg.showing == nil }

// Advance implements [page.Route].
func (pg *Playground) Advance(p *page.Page) {
	if pg.showing != nil {
		pg.showing.advance(p)
		return
	}
	if !pg.greeted && pg.world.IsOpen() {
		pg.greeted = true
		pg.greet(p)
	}
	pg.world.Bench.Animate(p)
}

func (pg *Playground) greet(p *page.Page) {
	bench := pg.world.Bench
	bench.Console().Note("console.welcome")
	if pg.world.IsNew() {
		bench.Console().Note("demo.samples")
		bench.Setup(samples())
		bench.Present(opening)
	} else {
		bench.ShowAnyKey()
	}
	p.Tell("offer-focus", bench.Console().InputID())
}

// Tools puts Import and Export in the header.
func (pg *Playground) Tools(*page.Page) g.Node {
	if pg.showing != nil {
		return nil
	}
	return pg.world.RenderTools()
}

// Render implements [page.Route].
func (pg *Playground) Render(p *page.Page) g.Node {
	heading := h.H1(h.Class("unseen"), p.T("page.playground"))
	parts := workbench.Parts{Sidebar: pg.renderDemos(p)}
	if pg.showing != nil {
		parts.Banner = pg.renderBanner(p)
		return g.Group{heading, pg.showing.bench.Render(p, parts)}
	}
	parts.Cover = pg.world.RenderObstacle(p.Button("store.scratch", func() { pg.showing = show(p, demo{name: "blank"}) }))
	parts.Attributes = pg.world.DropZone()
	return g.Group{heading, pg.world.Bench.Render(p, parts)}
}

func (pg *Playground) renderDemos(p *page.Page) g.Node {
	return page.Section(p.T("demo.heading"), h.Ul(h.Class("menu"), g.Map(demos(), func(d demo) g.Node {
		current := pg.showing != nil && pg.showing.name == d.name
		return h.Li(p.Button("demo."+d.name, func() { pg.showing = show(p, d) },
			g.If(current, h.Aria("current", "true")), page.Icon("play")))
	})))
}

func (pg *Playground) renderBanner(p *page.Page) g.Node {
	id := "demo." + pg.showing.name
	return h.Div(h.ID("demo-banner"), h.Class("banner"),
		h.P(p.T("demo.banner", text.Say(id), text.Say(id+"-about"))),
		p.Button("demo.leave", func() {
			pg.showing = nil
			p.Tell("offer-focus", pg.world.Bench.Console().InputID())
		}))
}
