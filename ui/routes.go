package ui

import (
	g "maragu.dev/gomponents"

	"github.com/redglass/redglass/ui/course"
	"github.com/redglass/redglass/ui/interview"
	"github.com/redglass/redglass/ui/lab"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/playground"
	"github.com/redglass/redglass/ui/search"
	"github.com/redglass/redglass/ui/stored"
	"github.com/redglass/redglass/ui/workload"
)

// routes is the one list of screens, in the order of the navigation.
func routes(world *stored.World) []*route {
	return []*route{
		{section: "", link: "#/", label: "page.playground", make: func() page.Route { return playground.New(world) }},
		{section: "lab", link: "#/lab", label: "lab.title", make: func() page.Route { return lab.New() }},
		{section: "lessons", link: "#/lessons", label: "course.title", make: func() page.Route { return course.New() }},
		{section: "interview", link: "#/interview", label: "interview.title", make: func() page.Route { return interview.New() }},
		{section: "search", link: "#/search", label: "search.title", make: func() page.Route { return search.New(course.Index, interview.Index, lab.Search) }},
		{section: "workload", label: "workload.title", make: func() page.Route { return workload.New() }},
	}
}

type route struct {
	// section is the first part of the paths that the route serves.
	section string
	// link is where the navigation leads, or "" for a route that is not in it. label is a catalogue entry.
	link, label string
	// make runs at the first visit.
	make func() page.Route
	live page.Route
}

func (r *route) open() page.Route {
	if r.live == nil {
		r.live = r.make()
	}
	return r.live
}

// A route that is a toolbar has buttons in the header.
type toolbar interface {
	Tools(*page.Page) g.Node
}

// A route is taken to run in a scratch world, and the header says so, unless it is worldly and says otherwise.
type worldly interface {
	ShowsStoredWorld() bool
}
