// Package ui is the whole page as a state machine: messages from the host go in, and patches and effects come out.
package ui

import (
	"cmp"
	"net/url"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/share"
	"github.com/redglass/redglass/ui/stored"
	"github.com/redglass/redglass/ui/text"
	"github.com/redglass/redglass/ui/workbench"
)

const languageRecord = "language"

// A Host is what the page needs that does not travel as messages.
type Host struct {
	// Random fills a buffer from a cryptographic source.
	Random func([]byte)
	// Store is the browser's storage, once the host has said that it is open.
	Store workbench.Disk
}

// An App is one tab.
type App struct {
	page   *page.Page
	world  *stored.World
	routes []*route
	title  string
	ready  bool
	// wantsStore is set once the host has been asked for the store.
	wantsStore bool
}

// New makes an app that waits for its "start" message.
func New(host Host) *App {
	p := page.New(host.Random)
	world := stored.New(p, host.Store)
	return &App{page: p, world: world, routes: routes(world)}
}

// Turn takes the host's messages at a time in Unix milliseconds, and returns what the host is to do.
func (a *App) Turn(now int64, messages []page.Message) []page.Message {
	p := a.page
	p.Now = now
	for _, m := range messages {
		switch m.Field(0) {
		case "start":
			a.start(m.Field(1), m.Field(2), m.Field(3))
		case "store":
			a.world.Hear(m.Field(1), m.Field(2))
		default:
			p.Receive(m)
		}
	}
	a.world.Advance()
	current := a.current()
	if current != nil {
		current.open().Advance(p)
	}
	a.setTitle(current)
	// A link leaves the store closed, so it neither writes to it nor takes it from another tab.
	if !a.wantsStore && !share.IsLinked(p) && !share.IsEmbedded(p) {
		a.wantsStore = true
		p.Tell("store-open")
	}
	if !a.ready && (!a.wantsStore || a.world.Settled()) {
		a.ready = true
		p.Tell("ready")
	}
	return p.Flush(func() g.Node { return a.render(current) })
}

// start takes the browser's language, and how and why the Worker before this one ended, if there was one.
func (a *App) start(browserLanguage, ending, cause string) {
	p := a.page
	_, search, _ := strings.Cut(p.Base, "?")
	query, _ := url.ParseQuery(search) // the pairs that are well formed are kept
	p.Lang = text.Match(cmp.Or(p.Query.Get("lang"), query.Get("lang"), p.Record(languageRecord), browserLanguage))
	cause, _, _ = strings.Cut(cause, "\n")
	if ending != "" {
		share.Unlink(p) // its inputs may be what ended the last Worker
	}
	switch ending {
	case "stopped":
		p.Warn("page.stopped")
	case "crashed":
		p.Warn("page.crashed", cause)
	case "crashed-again":
		a.world.Distrust(cause)
	}
}

func (a *App) current() *route {
	section := page.Message(a.page.Path).Field(0)
	for _, r := range a.routes {
		if r.section == section {
			return r
		}
	}
	return nil
}

func (a *App) setTitle(current *route) {
	label := "page.not-found"
	if current != nil {
		label = current.label
	}
	if title := a.page.Text("page.title", text.Say(label)); title != a.title {
		a.title = title
		a.page.Tell("title", title, a.page.Lang.Tag())
	}
}

func (a *App) otherLanguage() text.Lang {
	if a.page.Lang == text.English {
		return text.Chinese
	}
	return text.English
}

func (a *App) switchLanguage() {
	p := a.page
	p.Lang = a.otherLanguage()
	p.SetRecord(languageRecord, p.Lang.Code())
	p.Tell("language", p.Lang.Code())
}

func (a *App) render(current *route) g.Node {
	p := a.page
	return g.Group{
		p.Region("header", func() g.Node { return a.renderHeader(current) }),
		p.Region("route", func() g.Node {
			if current == nil {
				return h.Main(h.Div(h.Class("vacant"), h.H1(p.T("page.not-found")), h.A(h.Href("#/"), p.T("page.home"))))
			}
			return h.Main(current.open().Render(p))
		}),
		p.Overlays(),
		// The Worker cannot render while it is stuck, so this is always there, for the main thread to reveal.
		h.Div(h.ID("busy"), h.Class("notice"), h.Role("alert"), h.P(p.T("page.busy")),
			h.Button(h.Type("button"), page.Primary(), g.Attr("data-stop"), p.T("page.stop"))),
	}
}

func (a *App) renderHeader(current *route) g.Node {
	p := a.page
	if share.IsEmbedded(p) {
		return nil
	}
	var tools g.Node
	inScratch := true
	if current != nil {
		if r, ok := current.open().(toolbar); ok {
			tools = r.Tools(p)
		}
		if r, ok := current.open().(worldly); ok {
			inScratch = !r.ShowsStoredWorld()
		}
	}
	return h.Header(h.Class("masthead"),
		h.A(h.Class("brand"), h.Href("#/"), g.Text("red"), h.Span(g.Text("glass"))),
		h.Nav(h.Aria("label", p.Text("page.navigation")), g.Map(a.routes, func(r *route) g.Node {
			return g.If(r.link != "", h.A(h.Href(r.link), g.If(r == current, h.Aria("current", "page")), p.T(r.label)))
		})),
		a.world.RenderStatus(inScratch),
		h.Div(h.Class("actions"), tools, p.Button("page.other-language", a.switchLanguage, h.Lang(a.otherLanguage().Tag()))))
}
