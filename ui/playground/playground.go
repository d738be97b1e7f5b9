// Package playground is the first screen: a bench on the user's stored world, and in scratch ones its demos,
// branches, copies and shared links.
package playground

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/share"
	"github.com/redglass/redglass/ui/stored"
	"github.com/redglass/redglass/ui/workbench"
)

// A Playground is the route "#/".
type Playground struct {
	world   *stored.World
	scratch *scratch // nil while the stored world is on the bench
	inbox   share.Inbox
	greeted bool
	// allDemos lists more than the featured ones.
	allDemos bool
}

// New makes the route.
func New(world *stored.World) *Playground { return &Playground{world: world} }

// ShowsStoredWorld reports whether what the user types goes to their own data.
func (pg *Playground) ShowsStoredWorld() bool { return pg.scratch == nil }

func (pg *Playground) bench() *workbench.Bench {
	if pg.scratch != nil {
		return pg.scratch.bench
	}
	return pg.world.Bench
}

// Advance implements [page.Route].
func (pg *Playground) Advance(p *page.Page) {
	if pg.receive(p); pg.scratch != nil {
		pg.scratch.advance(p)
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

// Tools puts Import, Export and Share in the header.
func (pg *Playground) Tools(p *page.Page) g.Node {
	var tools g.Node
	if pg.scratch == nil {
		tools = pg.world.RenderTools()
	}
	return g.Group{tools, share.Button(p, func() { pg.share(p) })}
}

// Render implements [page.Route].
func (pg *Playground) Render(p *page.Page) g.Node {
	heading := h.H1(h.Class("unseen"), p.T("page.playground"))
	var parts workbench.Parts
	if pg.scratch != nil {
		pg.dress(p, &parts)
	}
	if share.IsEmbedded(p) {
		return g.Group{heading, h.Div(h.Class(embed), page.Measure(embed), pg.bench().RenderStage(p, parts))}
	}
	parts.Sidebar, parts.Controls, parts.Clock = pg.renderDemos(p), pg.renderBranchButton(p), pg.renderClock(p)
	parts.Tools = pg.renderFailures(p)
	if pg.scratch == nil {
		parts.Cover = pg.world.RenderObstacle(p.Button("store.scratch", func() { pg.show(p, demo{name: "blank"}) }))
		parts.Attributes = pg.world.DropZone()
	}
	return g.Group{heading, pg.bench().Render(p, parts)}
}

func (pg *Playground) renderDemos(p *page.Page) g.Node {
	listed := demos()
	if !pg.allDemos {
		listed = listed[:featuredDemos]
	}
	return page.Section(p.T("demo.heading"), h.Ul(h.Class("menu"),
		g.Map(listed, func(d demo) g.Node {
			current := pg.scratch != nil && pg.scratch.demo != nil && pg.scratch.demo.name == d.name
			return h.Li(p.Button("demo."+d.name, func() { pg.show(p, d) },
				g.If(current, h.Aria("current", "true")), page.Icon("play")))
		}),
		g.If(!pg.allDemos, h.Li(p.Button("demo.more", func() { pg.allDemos = true }, page.Icon("forward")))),
		h.Li(h.A(h.Href("#/lab/sentinel?scenario=failover"), page.Icon("play"), p.T("netlab.kill"))),
		h.Li(h.A(h.Href("#/workload"), page.Icon("play"), p.T("workload.title")))))
}
