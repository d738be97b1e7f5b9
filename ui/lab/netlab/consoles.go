package netlab

import (
	"slices"

	g "maragu.dev/gomponents"

	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/ui/cli"
	"github.com/redglass/redglass/ui/console"
	"github.com/redglass/redglass/ui/lab/rig"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/workbench"
)

// A link carries a console's commands into the rig's log.
type link struct {
	lab  *Lab
	node string
}

// Send implements [console.Link].
func (k link) Send(command cli.Command, _ int) {
	if !k.enter(rig.Send, k.node, cli.Spell(command.Args)) {
		k.lab.consoleOf(k.node).Closed()
	}
}

// Reconnect implements [console.Link].
func (k link) Reconnect() { k.enter(rig.Hangup, k.node) }

func (k link) enter(verb string, words ...string) bool {
	k.lab.typing = true
	defer func() { k.lab.typing = false }()
	return k.lab.do(verb, 0, words...)
}

// echo shows a replayed command in its console.
func (l *Lab) echo(in rig.Input) {
	switch node, args := rig.Command(in); {
	case l.typing:
	case in.Verb == rig.Send && len(args) > 0:
		l.consoleOf(node).Echo(cli.Command{Source: in.Text[len(node)+1:], Args: args})
	case in.Verb == rig.Hangup:
		l.consoleOf(node).Reset()
	}
}

func (l *Lab) listener(node string) world.Listener { return l.consoleOf(node) }

func (l *Lab) consoleOf(node string) *console.Console {
	c := l.consoles[node]
	if c == nil {
		c = console.New("console-1", nil, link{l, node})
		l.consoles[node] = c
	}
	if m := l.rig.World.Find(node); c.Manual == nil && m != nil && m.Node != nil {
		c.Manual = workbench.ManualOf(m.Node)
	}
	return c
}

// console returns the one in front.
func (l *Lab) console() *console.Console { return l.consoleOf(l.terminalNode()) }

func (l *Lab) terminalNode() string {
	names := namesOf(l.rig.Nodes())
	if slices.Contains(names, l.terminal) {
		return l.terminal
	}
	return names[0]
}

func namesOf(machines []*world.Machine) (names []string) {
	for _, m := range machines {
		names = append(names, m.Name)
	}
	return names
}

func (l *Lab) renderConsole(p *page.Page) g.Node {
	node := l.terminalNode()
	return l.console().Render(p, p.T("netlab.console", node),
		choice(p, "lab-terminal-node", p.Text("netlab.console-node"), node, plainly(namesOf(l.rig.Nodes())), func(name string) { l.terminal = name }))
}
