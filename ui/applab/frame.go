package applab

import (
	"net/url"
	"strconv"
	"strings"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/text"
)

// A Frame is the page around a lab, whose words are the catalogue's "lab.NAME" and "app.about-NAME".
type Frame struct {
	Name     string
	Switches Switches

	address string
}

// Arrived reports, once, that the page has come to an address with a new query.
func (f *Frame) Arrived(p *page.Page) bool {
	before := f.address
	f.address = "?" + p.Query.Encode()
	return f.address != before
}

// LinkButton copies the lab's address with a query.
func (f *Frame) LinkButton(p *page.Page, query func() url.Values) g.Node {
	return p.Button("app.copy-link", func() {
		p.Copy(strings.TrimSuffix(p.Base+"#/lab/"+f.Name+"?"+query().Encode(), "?"))
		p.Notify("app.link-copied")
	})
}

// Surround puts the title and the switches around a lab's content.
func (f *Frame) Surround(p *page.Page, s Settings, change func(Settings), content ...g.Node) g.Node {
	section := func(title string, scene bool) g.Node {
		controls := f.Switches.render(p, s, scene, change)
		return g.If(len(controls) > 0, page.Section(p.T(title), controls))
	}
	return h.Div(h.ID("app-"+f.Name), h.Class("app"),
		h.Div(h.Class("app-head"), h.H1(h.A(h.Href("#/lab"), p.T("lab.title")), p.T("lab."+f.Name)), h.P(p.T("app.about-"+f.Name))),
		h.Aside(h.Class("panel app-switches"), h.Aria("label", p.Text("app.switches")),
			p.Region("app-switches", func() g.Node { return g.Group{section("app.remedies", false), section("app.scene", true)} })),
		h.Div(h.Class("app-body"), g.Group(content)))
}

// A Tone is whether something is good news. It is also a class of the style sheet.
type Tone string

// The tones.
const (
	Plain Tone = "plain"
	Good  Tone = "good"
	Mixed Tone = "mixed"
	Bad   Tone = "bad"
)

// A Finding is one sentence of a verdict.
type Finding struct {
	Tone Tone
	text.Phrase
}

// Find makes a Finding.
func (t Tone) Find(id string, args ...any) Finding { return Finding{t, text.Say(id, args...)} }

// Verdict shows findings, and has a screen reader say them when they change.
func Verdict(p *page.Page, findings []Finding) g.Node {
	return h.Div(h.Class("app-verdict"), h.Role("status"), g.Map(findings, func(f Finding) g.Node {
		return h.P(h.Data("tone", string(f.Tone)), p.Say(f.Phrase))
	}))
}

// RenderLog shows some of the log's lines. More attributes go on the box that scrolls.
func (r *Rig) RenderLog(p *page.Page, lines []*Line, more ...g.Node) g.Node {
	return h.Div(h.Class("app-log"), h.TabIndex("0"), h.Role("group"), h.Aria("label", p.Text("app.commands")), g.Group(more),
		h.Ol(g.Map(lines, func(l *Line) g.Node { return l.render(p) })))
}

// Stamp prints a moment of the log, in seconds.
func Stamp(at time.Duration) string { return strconv.FormatFloat(at.Seconds(), 'f', 3, 64) }

func (l *Line) render(p *page.Page) g.Node {
	at := h.Span(h.Class("app-at"), g.Text(Stamp(l.At)))
	if l.Note.ID != "" {
		return h.Li(at, h.Em(p.Say(l.Note)))
	}
	target, reply := l.Target, p.Text("app.no-reply")
	if target == Database {
		target = p.Text("app.db")
	}
	if l.Reply.Kind != 0 {
		reply = experiment.Brief(l.Reply)
	}
	return h.Li(h.Data("who", l.Who), at, h.Span(h.Class("app-who"), h.B(g.Text(l.Who)), g.Text(" › "+target)),
		h.Span(h.Code(g.Text(strings.Join(l.Words, " "))), g.Text(" "), h.Samp(g.Text(reply))))
}

// RenderScripts shows the source of each script that has been sent.
func (r *Rig) RenderScripts() g.Node {
	return g.Map(r.scripts, func(name string) g.Node {
		return h.Figure(h.Class("app-script"), h.FigCaption(h.Code(g.Text(name))), h.Pre(g.Text(script(name))))
	})
}
