// Package lab is the route "#/lab": an index of the labs, each of which is a route of its own under it.
package lab

import (
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/applab/race"
	"github.com/redglass/redglass/ui/applab/timed"
	"github.com/redglass/redglass/ui/lab/netlab"
	"github.com/redglass/redglass/ui/lab/rig"
	"github.com/redglass/redglass/ui/page"
)

// shelves is the one list of labs.
func shelves() []shelf {
	return []shelf{
		{"network", []*entry{
			{name: rig.Replication, make: func() page.Route { return netlab.New(rig.Replication) }},
			{name: rig.Sentinel, make: func() page.Route { return netlab.New(rig.Sentinel) }},
			{name: rig.Cluster, make: func() page.Route { return netlab.New(rig.Cluster) }},
		}},
		{"caching", []*entry{
			{name: "avalanche", make: timed.Avalanche},
			{name: "breakdown", make: timed.Breakdown},
			{name: "penetration", make: timed.Penetration},
			{name: "warm-up", make: timed.WarmUp},
			{name: "consistency", make: race.Consistency},
		}},
		{"coordination", []*entry{
			{name: "lock", make: race.Lock},
			{name: "redlock", make: race.Redlock},
			{name: "oversell", make: timed.Oversell},
			{name: "queues", make: timed.Queues},
			{name: "delay-queue", make: timed.DelayQueue},
			{name: "rate-limit", make: timed.RateLimit},
		}},
	}
}

// A shelf is a group of labs, with the catalogue entries "lab.shelf-NAME" and "lab.shelf-NAME-about".
type shelf struct {
	name string
	labs []*entry
}

// An entry is the lab at "#/lab/NAME", with the catalogue entries "lab.NAME" and "lab.NAME-about".
type entry struct {
	name string
	// make runs at the first visit.
	make func() page.Route
	live page.Route
}

// An Index is the route "#/lab" and all that is under it.
type Index struct{ shelves []shelf }

// New makes the route.
func New() *Index { return &Index{shelves()} }

// current returns the lab that the address names, or nil.
func (x *Index) current(p *page.Page) page.Route {
	name := page.Message(p.Path).Field(1)
	for _, s := range x.shelves {
		if i := slices.IndexFunc(s.labs, func(e *entry) bool { return e.name == name }); i >= 0 {
			if e := s.labs[i]; e.live == nil {
				e.live = e.make()
			}
			return s.labs[i].live
		}
	}
	return nil
}

// Advance implements [page.Route].
func (x *Index) Advance(p *page.Page) {
	if lab := x.current(p); lab != nil {
		lab.Advance(p)
	}
}

// Tools puts the present lab's buttons in the header.
func (x *Index) Tools(p *page.Page) g.Node {
	if lab, ok := x.current(p).(interface{ Tools(*page.Page) g.Node }); ok {
		return lab.Tools(p)
	}
	return nil
}

// Render implements [page.Route].
func (x *Index) Render(p *page.Page) g.Node {
	if lab := x.current(p); lab != nil {
		return lab.Render(p)
	}
	return h.Div(h.Class("labs"), h.H1(p.T("lab.title")), h.P(p.T("lab.about")), g.Map(x.shelves, func(s shelf) g.Node {
		return h.Section(h.H2(p.T("lab.shelf-"+s.name)), h.P(p.T("lab.shelf-"+s.name+"-about")),
			h.Ul(g.Map(s.labs, func(e *entry) g.Node {
				return h.Li(h.A(h.Class("panel"), h.Href("#/lab/"+e.name), h.H3(p.T("lab."+e.name)), h.P(p.T("lab."+e.name+"-about"))))
			})))
	}))
}
