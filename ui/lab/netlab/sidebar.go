package netlab

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/ui/lab/rig"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/share"
)

func (l *Lab) renderSidebar(p *page.Page) g.Node {
	kill := "netlab.kill"
	if l.name == rig.Cluster {
		kill = "netlab.kill-one"
	}
	return g.Group{
		h.Nav(h.Class("lab-tabs"), h.Aria("label", p.Text("lab.title")), g.Map([]string{rig.Replication, rig.Sentinel, rig.Cluster}, func(name string) g.Node {
			return h.A(h.Href("#/lab/"+name), g.If(name == l.name, h.Aria("current", "page")), p.T("lab."+name))
		})),
		page.Section(p.T("netlab.scenarios"), h.Ul(h.Class("menu"), g.Map(rig.Scenarios(l.name), func(s rig.Scenario) g.Node {
			return h.Li(p.Button("scenario."+s.ID(), func() {
				share.Unlink(p)
				l.begin(s, usualSeed)
				l.running = true
			}, g.If(s.Name == l.scenario.Name, h.Aria("current", "true")), page.Icon("play")))
		}))),
		page.Section(p.T("netlab.faults"), h.Div(h.Class("actions"),
			p.Button(kill, l.killMaster, h.Class("danger")),
			p.Button("netlab.partition", l.offerPartition, h.Aria("haspopup", "dialog")),
			l.action("heal"))),
		page.Section(p.T("netlab.add"), h.Div(h.Class("actions"), g.Map(rig.Kinds(l.name), func(kind string) g.Node {
			return p.Button("netlab.add-"+kind, func() { l.do("add", 0, kind) }, g.If(len(l.rig.Nodes()) == rig.MaxNodes, h.Disabled()))
		}))),
		page.Section(p.T("netlab.settings"), g.Map(rig.Settings(l.name), func(s rig.Setting) g.Node {
			return l.renderSetting(s, l.rig.Nodes(), func(value int) { l.do("set", value, s.Name) })
		}), h.P(h.Class("lab-note"), p.T("netlab.model"), g.If(l.name == rig.Sentinel, g.Group{h.Br(), p.T("netlab.staggered")}))),
	}
}

// action is a button for one of the rig's verbs.
func (l *Lab) action(verb string, words ...string) g.Node {
	return l.p.Button("netlab.do-"+verb, func() { l.do(verb, 0, words...) })
}

func (l *Lab) killMaster() {
	l.finishTravel()
	if m := l.rig.Master(); m != nil && m.Power != world.Off {
		l.do("crash", 0, m.Name)
	} else {
		l.p.Notify("netlab.already-dead")
	}
}

func (l *Lab) offerPartition() {
	l.finishTravel()
	var group []string
	names := namesOf(l.rig.World.Machines)
	l.p.Open(func(p *page.Page) g.Node {
		boxes := g.Map(names, func(name string) g.Node {
			return h.Label(h.Input(h.Type("checkbox"), g.If(slices.Contains(group, name), h.Checked()), p.OnInput("lab-side-"+name, func(on string) {
				if group = slices.DeleteFunc(group, func(other string) bool { return other == name }); on == "true" {
					group = append(group, name)
				}
			})), h.Code(g.Text(name)))
		})
		return page.Dialog(p.T("netlab.partition-title"), g.Group{h.P(p.T("netlab.partition-about")), h.Div(h.Class("lab-sides"), boxes)},
			p.Button("page.cancel", p.Close),
			p.Button("netlab.partition-do", func() { p.Close(); l.do("partition", 0, group...) },
				page.Primary(), g.If(len(group) == 0 || len(group) == len(names), h.Disabled())))
	})
}

func (l *Lab) renderSetting(s rig.Setting, on []*world.Machine, set func(int)) g.Node {
	values := make([]string, len(s.Values))
	for i, value := range s.Values {
		values[i] = strconv.Itoa(value)
	}
	return h.Div(h.Class("lab-row"), h.Code(h.Aria("hidden", "true"), g.Text(s.Name)),
		choice(l.p, "lab-"+s.Name, s.Name, s.On(on...), plainly(values), func(value string) {
			if i := slices.Index(values, value); i >= 0 {
				set(s.Values[i])
			}
		}))
}

type option struct{ value, label string }

func plainly(values []string) (options []option) {
	for _, value := range values {
		options = append(options, option{value, value})
	}
	return options
}

// choice is a menu. It lists the present value too, which a console may have set to anything.
func choice(p *page.Page, id, label, present string, options []option, pick func(string)) g.Node {
	if !slices.ContainsFunc(options, func(o option) bool { return o.value == present }) {
		options = append(options, option{present, present})
	}
	return h.Select(h.ID(id), h.Aria("label", label), p.OnInput(id, pick), g.Map(options, func(o option) g.Node {
		return h.Option(h.Value(o.value), g.If(o.value == present, h.Selected()), g.Text(o.label))
	}))
}
