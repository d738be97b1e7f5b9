package netlab

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/ui/lab/rig"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/netview"
)

// pick looks into what the user has clicked in the picture. A message would soon be gone, so it pauses the clock.
func (l *Lab) pick(w visualize.Window) {
	l.showPresent()
	l.node, l.message = "", 0
	switch machines := l.rig.World.Machines; {
	case w.View == netview.PickMessage:
		l.message, l.running = w.At, false
	case w.View == netview.PickMachine && w.At < len(machines):
		if l.node = machines[w.At].Name; machines[w.At].Port != 0 {
			l.terminal = l.node
		}
	}
}

func (l *Lab) picked() visualize.Window {
	if l.message != 0 {
		return visualize.Window{View: netview.PickMessage, At: l.message}
	}
	if i := slices.Index(namesOf(l.rig.World.Machines), l.node); i >= 0 {
		return visualize.Window{View: netview.PickMachine, At: i}
	}
	return visualize.Window{}
}

func (l *Lab) words() visualize.Translator { return l.p.Lang.Spans }

func (l *Lab) renderInspector(p *page.Page) g.Node {
	if l.goal != nil {
		return h.P(h.Class("muted"), h.Role("status"), p.T("netlab.replaying"))
	}
	var detail g.Node
	switch message, m := l.rig.Message(l.message), l.rig.World.Find(l.node); {
	case message != nil:
		detail = l.renderMessage(p, message)
	case m != nil && m.Port == 0:
		detail = g.Group{page.Section(l.closable(m.Name)), l.renderLinks(p, m)}
	case m != nil:
		detail = l.renderNode(p, m)
	default:
		detail = h.Div(h.Class("lab-overview"), l.renderRecent(p), renderLegend(p))
	}
	return g.Group{l.renderWriter(p), detail}
}

func (l *Lab) renderWriter(p *page.Page) g.Node {
	w, toggle := l.rig.Writer, "stop-writing"
	if w.Resting {
		toggle = "write"
	}
	count := func(name string, n int) g.Node {
		return h.Div(g.If(name == "lost" && n > 0, h.Class("alarming")), h.Title(p.Text("netlab."+name+"-about")),
			h.Dt(p.T("netlab."+name)), h.Dd(h.Data("writes", name), g.Text(strconv.Itoa(n))))
	}
	return page.Section(p.T("netlab.writes"),
		h.Dl(h.Class("lab-counts"), count("acked", w.Acked), count("lost", w.Lost), count("failed", w.Failed)),
		p.Region("lab-writer", func() g.Node {
			return h.Div(h.Class("actions"), l.action(toggle),
				g.If(l.name == rig.Cluster, l.action("forget")), g.If(l.name != rig.Cluster, l.action("burst")))
		}))
}

// closable is the heading of something that the user has picked.
func (l *Lab) closable(title string) g.Node {
	return h.Span(h.Class("lab-picked"), h.Code(g.Text(title)),
		h.Button(h.Type("button"), h.Class("quiet"), h.Aria("label", l.p.Text("page.close")),
			l.p.OnClick("lab-unpick", func() { l.pick(visualize.Window{}) }), page.Icon("close")))
}

func (l *Lab) renderNode(p *page.Page, m *world.Machine) g.Node {
	sheet, words := l.rig.Inspect(m), l.words()
	return g.Group{
		page.Section(l.closable(m.Name),
			p.Region("lab-node-actions", func() g.Node { return l.renderNodeActions(p, m) }),
			page.Facts(page.Fact(p.T("netlab.address"), m.Addr()),
				g.Map(sheet.Facts, func(f netview.Fact) g.Node { return page.Fact(g.Text(f.Name), words.Text(f.Value)) }))),
		g.If(len(sheet.Timers) > 0, page.Section(p.T("netlab.timers"), g.Map(sheet.Timers, func(t netview.Timer) g.Node {
			return h.Label(h.Class("lab-timer"), h.Span(words.HTML(t.Label)),
				h.Span(p.T("netlab.timer", words.Text(netview.Seconds(t.Elapsed)), words.Text(netview.Seconds(t.Limit)))),
				h.Progress(h.Max(strconv.FormatInt(max(t.Limit, 1), 10)), h.Value(strconv.FormatInt(t.Elapsed, 10))))
		}))),
		l.renderLinks(p, m),
	}
}

func (l *Lab) renderNodeActions(p *page.Page, m *world.Machine) g.Node {
	verbs := [...][]string{world.On: {"crash", "freeze", "restart"}, world.Frozen: {"crash", "thaw", "restart"}, world.Off: {"restart"}}[m.Power]
	verbs = append(verbs, "partition", "remove")
	var more g.Node
	switch node := m.Node; {
	case m.Power != world.On || node.Sentinel != nil:
	case l.name == rig.Cluster && node.Replication.Master == nil:
		verbs = append(verbs, "reshard")
	case l.name == rig.Sentinel:
		more = l.renderSetting(rig.Priority(), []*world.Machine{m}, func(value int) { l.do("priority", value, m.Name) })
	case l.name == rig.Replication:
		more = l.renderUpstream(p, m)
		if l.rig.Writer.Target != m {
			verbs = append(verbs, "aim")
		}
	}
	return g.Group{h.Div(h.Class("actions"), g.Map(verbs, func(verb string) g.Node { return l.action(verb, m.Name) })), more}
}

func (l *Lab) renderUpstream(p *page.Page, m *world.Machine) g.Node {
	const nobody = "NO ONE"
	present := nobody
	if link := m.Node.Replication.Master; link != nil {
		present = l.rig.NameOf(link.Host).String()
	}
	others := slices.DeleteFunc(namesOf(l.rig.Nodes()), func(name string) bool { return name == m.Name })
	return h.Div(h.Class("lab-row"), h.Code(h.Aria("hidden", "true"), g.Text("REPLICAOF")),
		choice(p, "lab-upstream", "REPLICAOF", present, plainly(append([]string{nobody}, others...)), func(master string) {
			if master == nobody {
				l.do("promote", 0, m.Name)
			} else {
				l.do("follow", 0, m.Name, master)
			}
		}))
}

func (l *Lab) renderLinks(p *page.Page, m *world.Machine) g.Node {
	w := l.rig.World
	var delays []option
	for _, ms := range [...]int64{rig.LinkDelay.Milliseconds(), 600, 1300, 3000} {
		delays = append(delays, option{strconv.FormatInt(ms, 10), l.words().Text(netview.Seconds(ms))})
	}
	return p.Region("lab-links", func() g.Node {
		return page.Section(p.T("netlab.links"), g.Map(w.Machines, func(other *world.Machine) g.Node {
			if other == m {
				return nil
			}
			cut, verb := w.IsCut(m, other), "cut"
			if cut {
				verb = "mend"
			}
			return h.Div(h.Class("lab-row"), h.Code(g.Text(other.Name)),
				choice(p, "lab-delay-"+other.Name, p.Text("netlab.delay-to", other.Name), strconv.FormatInt(w.LinkDelay(m, other).Milliseconds(), 10),
					delays, func(value string) {
						ms, _ := strconv.Atoi(value) // the rig checks it
						l.do("delay", ms, m.Name, other.Name)
					}),
				h.Button(h.Type("button"), page.Pressed(cut), h.Aria("label", p.Text("netlab.cut-to", other.Name)),
					p.OnClick("lab-cut-"+other.Name, func() { l.do(verb, 0, m.Name, other.Name) }), p.T("netlab.cut")))
		}))
	})
}

func renderLegend(p *page.Page) g.Node {
	return page.Section(p.T("player.legend"), h.Ul(h.Class("lab-legend"), g.Map([]string{"signal", "routine", "heartbeat", "held", "stream", "side"}, func(name string) g.Node {
		return h.Li(h.I(h.Class("key-"+name)), p.T("netlab.key-"+name))
	})), h.P(h.Class("lab-note"), p.T("netlab.hint")))
}
