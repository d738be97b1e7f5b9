package studio

import (
	"io"
	"slices"
	"strconv"
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/ui/cli"
	"github.com/redglass/redglass/ui/console"
	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/workbench"
)

const (
	// watchedTail is how many commands at the end of a paste are recorded for the stage.
	watchedTail = 5
	// replyTime is the most that the clock moves for a reply that has to cross the network.
	replyTime = 50 * time.Millisecond
)

// A seat is a console of the user's, with a connection of its own.
type seat struct {
	studio  *Studio
	console *console.Console
	node    string
	conn    io.WriteCloser
	heard   bool
	leaving bool
}

// Manual is the command table of an ordinary node.
func Manual() cli.Manual {
	node, _ := engine.New(engine.Options{}) // only a setting can be at fault
	return workbench.ManualOf(node)
}

// fillSeats gives the first node two consoles, and each of the others one. Before any node has started there is
// only the default one to offer, which its first command starts.
func (s *Studio) fillSeats() {
	if s.manual == nil {
		s.manual = Manual()
	}
	nodes := s.Runner.Started()
	for len(s.seats) < max(len(nodes), 1)+1 {
		seat := &seat{studio: s}
		seat.console = console.New("console-"+strconv.Itoa(len(s.seats)+1), s.manual, seat)
		s.seats = append(s.seats, seat)
	}
	for i, seat := range s.seats {
		if seat.node = experiment.DefaultNode; len(nodes) > 0 {
			seat.node = nodes[i%len(nodes)]
		}
	}
}

// Console returns the console that is shown.
func (s *Studio) Console() *console.Console {
	s.fillSeats()
	return s.seats[s.seat].console
}

// Send implements [console.Link].
func (c *seat) Send(command cli.Command, behind int) {
	s := c.studio
	s.Runner.Nodes()
	if s.Strayed, c.heard = true, false; c.conn == nil {
		c.conn = s.Sim.Dial(strconv.Itoa(slices.Index(s.seats, c)+1), c.node, c)
	}
	send := func() {
		s.observe(c.node)
		_, _ = c.conn.Write(resp.AppendCommand(nil, command.Args...)) // a failure comes as Closed
		s.Sim.Wait(replyTime, func() bool { return c.heard })
	}
	if behind < watchedTail {
		s.play(s.record(command.Source, send))
	} else {
		send()
	}
}

// Reconnect implements [console.Link].
func (c *seat) Reconnect() {
	if c.conn != nil {
		c.leaving = true
		_ = c.conn.Close() // a simulated connection always closes
		c.studio.Sim.Settle()
	}
	c.leaving = false
}

// Receive implements [world.Listener].
func (c *seat) Receive(data []byte) {
	c.heard = true
	c.console.Receive(data)
}

// Closed implements [world.Listener].
func (c *seat) Closed() {
	if c.conn, c.heard = nil, true; !c.leaving {
		c.console.Closed()
	}
}

func (s *Studio) passTime(d time.Duration) {
	s.Strayed = true
	s.play(s.record("+"+d.String(), func() {
		s.observe(s.machine().Name)
		s.Sim.Run(d)
	}))
}

// renderRestart offers a way on while the console's node is down, as it is after a SHUTDOWN.
func (s *Studio) renderRestart(p *page.Page) g.Node {
	m := s.Sim.Node(s.seats[s.seat].node)
	if m == nil || m.Node != nil {
		return nil
	}
	restart := func() {
		s.Strayed = true
		if _, err := s.Sim.Act("", m.Name, []string{"restart"}); err != nil {
			p.Warn("rewind.failed", err)
		}
		s.drawStill()
		p.Focus(s.Console().InputID())
	}
	return h.Button(h.Type("button"), p.OnClick("studio-restart", restart), p.T("studio.event-restart", m.Name))
}

// RenderConsole is the user's console, with a choice of connections and the clock.
func (s *Studio) RenderConsole(p *page.Page) g.Node {
	shown := s.Console()
	options := make(g.Group, len(s.seats))
	for i, seat := range s.seats {
		label := "studio.connection"
		if i == len(s.seats)-1 {
			label = "studio.second-connection"
		}
		where := seat.node
		if m := s.Sim.Node(where); m != nil && len(s.Runner.Started()) > 1 {
			where += " · " + m.Host // redirections name a node by its address
		}
		options[i] = h.Option(h.Value(strconv.Itoa(i)), g.If(i == s.seat, h.Selected()), p.T(label, where))
	}
	choose := func(value string) { s.seat = min(max(experiment.Number(value), 0), len(s.seats)-1) }
	return shown.Render(p, p.T("studio.console"), s.renderRestart(p),
		h.Select(h.Aria("label", p.Text("studio.connections")), p.OnInput("studio-seat", choose), options),
		h.Span(h.Class("studio-clock"),
			h.Span(h.Class("muted"), p.T("studio.clock", strconv.FormatFloat(s.Sim.Age().Seconds(), 'f', 1, 64))),
			p.Button("studio.second", func() { s.passTime(time.Second) }),
			p.Button("studio.minute", func() { s.passTime(time.Minute) })))
}
