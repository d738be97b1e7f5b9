package studio

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/ui/cli"
	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/markup"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/player"
	"github.com/redglass/redglass/ui/text"
)

// maxReplyBytes is how much of a reply is shown beside its command.
const maxReplyBytes = 700

// A Script is a block of steps that the user can run, with what came of each.
type Script struct {
	// ID starts the names of its handlers.
	ID    string
	Steps []experiment.Step

	outcomes []outcome
}

type outcome struct {
	reply, want string
	ok, isError bool
	scene       *player.Scene
}

// HasRun reports whether the script has its replies.
func (sc *Script) HasRun() bool { return sc.outcomes != nil }

// Held reports whether the script has run, and every reply was as stated.
func (sc *Script) Held() bool {
	return sc.HasRun() && !slices.ContainsFunc(sc.outcomes, func(o outcome) bool { return !o.ok })
}

// Run plays a script in the world as it stands. The stage plays the featured step, or else the last that has frames.
func (s *Studio) Run(sc *Script) {
	sc.outcomes = make([]outcome, len(sc.Steps))
	last := -1
	for i, step := range sc.Steps {
		var result experiment.Result
		scene := s.record(step.Legible(), func() {
			if step.Is("wait", "close", "send") {
				s.observe(s.machine().Name)
			}
			if step.Times() > 1 {
				s.skipNet()
			}
			result = s.do(step)
		})
		sc.outcomes[i] = outcome{spell(step, result.Reply), result.Want, result.OK, result.Reply.Kind == resp.Failure, scene}
		if (len(scene.Frames) > 0 || step.Featured || step.Is("show")) && (last < 0 || !sc.Steps[last].Featured) {
			last = i
		}
	}
	for _, o := range sc.outcomes[:last+1] {
		s.Player.Add(o.scene)
	}
	if last < 0 || len(sc.outcomes[last].scene.Frames) == 0 {
		s.drawStill()
	}
}

// spell is Brief, but for a report or a text file, which keeps its lines.
func spell(step experiment.Step, reply resp.Value) string {
	spelt := experiment.Brief(reply)
	lines := strings.ReplaceAll(string(reply.Text), "\r\n", "\n")
	switch {
	case reply.Kind == 0:
		return ""
	case step.Is("file") && strings.HasPrefix(lines, "*"):
		spelt = loggedCommands(reply.Text)
	case strings.Contains(lines, "\n") && cli.IsPrintable([]byte(strings.ReplaceAll(lines, "\n", ""))):
		spelt = strings.TrimSpace(lines)
	}
	if len(spelt) > maxReplyBytes {
		return strings.ToValidUTF8(spelt[:maxReplyBytes], "") + "…"
	}
	return spelt
}

// loggedCommands prints an append-only file with one command on each line.
func loggedCommands(file []byte) string {
	var lines []string
	for command := range cli.Requests(file) {
		if lines = append(lines, command.Source); len(lines) == maxReplyBytes {
			break
		}
	}
	return strings.Join(lines, "\n")
}

// RenderScript draws a script's lines, and after it has run their replies. Its owner adds the button that runs it.
func (s *Studio) RenderScript(p *page.Page, sc *Script) g.Node {
	var lines g.Group
	for i, step := range sc.Steps {
		switch {
		case step.Is("show", "simulated", "seed"):
		case step.Kind == experiment.Comment:
			lines = append(lines, h.Li(h.Class("remark"), markup.Inline(p.Lang, step.Source)))
		default:
			lines = append(lines, s.renderLine(p, sc, i))
		}
	}
	return h.Ol(h.Class("script"), h.Aria("live", "polite"), lines)
}

func (s *Studio) renderLine(p *page.Page, sc *Script, i int) g.Node {
	step, id := sc.Steps[i], sc.ID+"-"+strconv.Itoa(i)
	var action g.Node
	switch step.Kind {
	case experiment.Event:
		action = h.Span(h.Class("event"), p.Say(describe(step)))
	case experiment.Listen:
		action = h.Span(h.Class("event"), p.T("studio.listen"))
	default:
		action = h.Button(h.Type("button"), h.Class("command"), h.Title(p.Text("studio.copy")), h.Data("reveals", ".console"),
			p.OnClick(id+"-copy", func() { s.suggest(p, step) }), g.Text(step.Legible()))
	}
	return h.Li(
		h.Div(h.Class("asked"), g.If(step.Prompt != "", h.Span(h.Class("who"), g.Text(step.Prompt))), action, renderManner(p, step)),
		g.Iff(sc.HasRun(), func() g.Node { return s.renderOutcome(p, id, step, sc.outcomes[i]) }))
}

// suggest puts a command at the prompt of its node's console, for the user to change.
func (s *Studio) suggest(p *page.Page, step experiment.Step) {
	if nodes := s.Runner.Started(); len(nodes) > 1 {
		_, node := s.Runner.Where(step)
		s.seat = max(slices.Index(nodes, node), 0)
	}
	s.Console().Suggest(p, s.Runner.Spell(step))
}

func renderManner(p *page.Page, step experiment.Step) (notes g.Group) {
	note := func(id string, args ...any) { notes = append(notes, h.Small(p.T(id, args...))) }
	switch {
	case step.Times() > 1 && (strings.Contains(step.Source, "$i") || strings.Contains(step.Source, "${i}")):
		note("studio.for-each", step.First, step.Last)
	case step.Times() > 1:
		note("studio.times", step.Times())
	}
	if step.Piped {
		note("studio.piped")
	}
	if step.Within > 0 {
		note("studio.within")
	}
	for _, filter := range step.Filters {
		switch name := filter[0]; {
		case len(filter) == 2:
			note("studio.filter-"+name, filter[1])
		case name == "count" || name == "sum":
			note("studio.filter-" + name)
		case experiment.Number(name) > 0:
			note("studio.filter-element", name)
		default:
			note("studio.filter-field", name)
		}
	}
	return notes
}

// describe words an event. Each verb has an entry that takes its arguments together, or one by one.
func describe(step experiment.Step) text.Phrase {
	verb, args := "studio.event-"+step.Args[0], step.Args[1:]
	switch {
	case step.Is("start") && len(args) > 1:
		return text.Say("studio.event-start-with", args[0], strings.Join(args[1:], " "))
	case step.Is("send"):
		return text.Say(verb, cli.Quote([]byte(args[0])))
	case step.Is("cut", "reset", "truncate", "cluster"):
		return text.Say(verb, args[0], strings.Join(args[1:], ", "))
	case step.Is("delay"):
		return text.Say(verb, args[0], args[1], args[2])
	case len(args) == 0:
		return text.Say(verb, text.Say("studio.the-server"))
	}
	return text.Say(verb, strings.Join(args, ", "))
}

func (s *Studio) renderOutcome(p *page.Page, id string, step experiment.Step, o outcome) g.Node {
	reply := h.Samp(g.If(o.isError, h.Class("failed")), g.Text(o.reply))
	if o.reply == experiment.Blocks || o.reply == experiment.Nothing || o.reply == experiment.Closed {
		reply = h.Span(h.Class("event"), p.T("studio.reply-"+o.reply))
	}
	onStage := s.Player.Scene() == o.scene
	return g.Group{
		g.If(o.reply != "", h.Div(h.Class("answered"), g.Attr("data-result"), reply)),
		g.If(len(o.scene.Frames) > 0, h.Button(h.Type("button"), h.Class("watch"), page.Pressed(onStage), h.Data("reveals", ".stage"),
			h.Aria("label", p.Text("studio.watch", step.Source)), h.Title(p.Text("studio.watch", step.Source)),
			p.OnClick(id+"-watch", func() { s.Player.Add(o.scene) }), page.Icon("play"))),
		g.If(!o.ok, h.P(h.Class("differs"), g.If(o.want != "", p.T("studio.differs", o.want)), g.If(o.want == "", p.T("studio.failed")))),
	}
}
