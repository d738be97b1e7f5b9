// Package netlab is the page of the replication, Sentinel and Cluster labs: a rig on the stage, and ways to break it.
package netlab

import (
	"encoding/binary"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/console"
	"github.com/redglass/redglass/ui/lab/rig"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/player"
	"github.com/redglass/redglass/ui/share"
	"github.com/redglass/redglass/visualize"
)

const (
	// scenarioParam names a scenario in the address, as in "#/lab/sentinel?scenario=failover".
	scenarioParam = "scenario"
	// usualSeed lets a whole class see the same run.
	usualSeed = 1
)

// A Lab is the route "#/lab/NAME".
type Lab struct {
	name     string
	scenario rig.Scenario
	seed     uint64
	rig      *rig.Rig
	width    int
	timeline

	// node names the machine that the inspector shows, unless it shows the message with that ID.
	node    string
	message int
	// terminal names the node whose console is in front. typing is set while a console sends by itself.
	consoles map[string]*console.Console
	terminal string
	typing   bool

	hideHeartbeats bool
	inbox          share.Inbox
	p              *page.Page
}

// New makes the lab of one of the rig's protocols.
func New(name string) *Lab {
	l := &Lab{name: name}
	l.player = player.Player{ID: "lab", Driver: l, Pan: l.pick}
	return l
}

func (l *Lab) path() string { return "lab/" + l.name }

// Advance implements [page.Route].
func (l *Lab) Advance(p *page.Page) {
	l.p = p
	resized := l.width != l.player.Width(p)
	l.width = l.player.Width(p)
	if shared, ok := l.inbox.Take(p, l.path()); ok {
		l.open(shared)
	} else if s, ok := rig.FindScenario(l.name, p.Query.Get(scenarioParam)); ok {
		l.begin(s, usualSeed)
		p.Query.Del(scenarioParam) // until the link is followed again
	} else if resized && l.rig != nil {
		l.drawAgain()
	}
	if l.rig == nil {
		l.begin(rig.Scenarios(l.name)[0], usualSeed)
	}
	l.advanceClock()
	if l.goal == nil {
		l.console().Advance(p)
	}
	l.present()
}

// begin starts a scenario afresh.
func (l *Lab) begin(s rig.Scenario, seed uint64) {
	l.scenario, l.seed, l.node, l.message, l.terminal = s, seed, "", 0, ""
	l.timeline = timeline{player: l.player, realTime: l.realTime, running: !l.p.Calm}
	l.restart(nil)
	l.gather()
	l.show(0)
}

// restart makes a new rig, which will go through the given inputs.
func (l *Lab) restart(inputs []rig.Input) {
	r, err := rig.New(l.scenario, l.seed, rig.Stage{Width: l.width, HideHeartbeats: l.hideHeartbeats, Known: l.known()})
	if err != nil {
		panic(err) // a scenario's own setup is tested
	}
	l.rig, l.consoles, r.Ahead = r, map[string]*console.Console{}, inputs
	r.Terminal, r.OnInput = l.listener, l.echo
}

// do is the one way in which the user changes the world. Done in the past, it takes the place of what came after.
func (l *Lab) do(verb string, n int, words ...string) bool {
	l.finishTravel()
	l.forgetFuture()
	if err := l.rig.Apply(rig.Input{Verb: verb, N: n, Text: strings.Join(words, " ")}); err != nil {
		l.p.Warn(err.Error())
		return false
	}
	share.Unlink(l.p)
	l.gather()
	l.release()
	if l.live = true; !l.running {
		l.at = l.reached() - 1
	}
	l.stale = true
	return true
}

// Tools puts Share in the header.
func (l *Lab) Tools(p *page.Page) g.Node {
	return share.Button(p, func() {
		l.finishTravel()
		now := l.rig.Now()
		w := share.World{Kind: l.path(), Inputs: l.rig.Log, Step: share.Step{Scene: int(now.At), Frame: l.dropped + l.at}}
		binary.LittleEndian.PutUint64(w.Seed[:], l.seed)
		words := visualize.Translator(p.Lang.Spans)
		w.Inputs = append([]rig.Input{{Verb: scenarioParam, Text: l.scenario.Name}}, w.Inputs...)
		if l.live {
			w.Step.View = liveView
		}
		share.Offer(p, w, func(in rig.Input) string {
			if in.Verb == scenarioParam {
				return p.Text("netlab.shared-scenario", p.Text("scenario."+l.scenario.ID()))
			}
			return clockFace(in.At) + "  " + words.Text(rig.Describe(in))
		})
	})
}

// liveView marks a link to a moment between steps. Its Step.Scene is the age in milliseconds, and Frame the step before.
const liveView = "live"

// open replays a link. Its first input names the scenario.
func (l *Lab) open(w share.World) {
	if len(w.Inputs) > rig.MaxInputs+1 || w.Step.Scene > rig.MaxAge {
		share.Refuse(l.p, share.Oversized)
		return
	}
	var first rig.Input
	if len(w.Inputs) > 0 {
		first = w.Inputs[0]
	}
	s, ok := rig.FindScenario(l.name, first.Text)
	if !ok || first.Verb != scenarioParam {
		share.Refuse(l.p, share.Broken)
		return
	}
	l.begin(s, binary.LittleEndian.Uint64(w.Seed[:]))
	l.rig.Ahead, l.running = w.Inputs[1:], false
	l.release()
	l.goal = &goal{rig.Moment{At: int64(w.Step.Scene), Inputs: len(w.Inputs) - 1}, w.Step.Frame, w.Step.View == liveView}
}

// clockFace shows an age as minutes, seconds and tenths.
func clockFace(ms int64) string {
	seconds := strconv.FormatInt(1000+ms/100%600, 10)
	return strconv.FormatInt(ms/60_000, 10) + ":" + seconds[1:3] + "." + seconds[3:]
}

// Render implements [page.Route].
func (l *Lab) Render(p *page.Page) g.Node {
	heading := h.H1(h.Class("unseen"), p.T("lab."+l.name))
	parts := player.Parts{Tools: l.renderStageTools(p), Controls: p.Button("netlab.next-message", l.nextMessage)}
	if share.IsEmbedded(p) {
		return g.Group{heading, h.Div(h.Class("embed"), l.player.Render(p, parts))}
	}
	return g.Group{heading, h.Div(h.Class("bench netlab"),
		h.Aside(h.Class("panel sidebar"), h.Aria("label", p.Text("netlab.sidebar")), h.Data("reveals", ".stage"),
			p.Cached("lab-sidebar", l.version(sidebarPeriod), func() g.Node { return l.renderSidebar(p) })),
		l.player.Render(p, parts),
		p.Region("lab-terminal", func() g.Node { return l.renderConsole(p) }),
		h.Aside(h.Class("panel inspector"), h.Aria("label", p.Text("netlab.inspector")),
			p.Cached("lab-inspector", l.version(inspectorPeriod), func() g.Node { return l.renderInspector(p) })))}
}

// While the clock runs, the side panels are drawn again only this often, in the world's milliseconds.
const (
	sidebarPeriod   = 1000
	inspectorPeriod = 200
)

type version struct {
	rig                    *rig.Rig
	age                    int64
	inputs, steps, message int
	node                   string
	travelling             bool
}

func (l *Lab) version(period int64) version {
	now := l.rig.Now()
	if l.running {
		now.At -= now.At % period
	}
	return version{l.rig, now.At, now.Inputs, l.rig.Reached(), l.message, l.node, l.goal != nil}
}

func (l *Lab) renderStageTools(p *page.Page) g.Node {
	return g.Group{
		p.Region("lab-clock", l.renderClock),
		p.Button("netlab.heartbeats", func() { l.hideHeartbeats = !l.hideHeartbeats; l.drawAgain() }, page.Pressed(!l.hideHeartbeats)),
		p.Button("netlab.linger", func() { l.realTime = !l.realTime; l.release() }, page.Pressed(!l.realTime), h.Title(p.Text("netlab.linger-about"))),
	}
}

func (l *Lab) renderClock() g.Node {
	age := l.rig.Now().At
	if l.goal != nil {
		age = l.goal.At
	}
	return h.Span(h.Class("lab-clock"), h.Role("timer"), h.Aria("label", l.p.Text("netlab.clock")), g.Text(clockFace(age)))
}

// refuseLink gives up on a link with an input that cannot be carried out.
func (l *Lab) refuseLink() {
	share.Refuse(l.p, share.Broken)
	l.begin(rig.Scenarios(l.name)[0], usualSeed)
}
