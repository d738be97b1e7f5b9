// Package studio plays experiments in the page: a simulated world, a stage that shows it, and consoles of the user's own.
//
// Its clock stands still unless an experiment or the user moves it, so a stated reply holds however slowly one reads.
package studio

import (
	"fmt"
	"slices"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/ui/cli"
	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/player"
	"github.com/redglass/redglass/ui/workbench"
	"github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/mechanism"
	"github.com/redglass/redglass/visualize/netview"
	"github.com/redglass/redglass/visualize/recorder"
)

// A Studio is one scratch world at a time, and all that shows it.
type Studio struct {
	Sim    *experiment.Sim
	Runner *experiment.Runner
	Player player.Player
	// Strayed is set once the user has sent a command or moved the clock, until the next Reset.
	Strayed bool

	page     *page.Page
	recorder recorder.Recorder
	net      *netview.Watcher
	manual   cli.Manual
	seats    []*seat
	seat     int
	// subject is what a still shows.
	subject
	watching bool
	// unwatched is how many commands are to finish before the recorder is shown any step.
	unwatched int
}

type subject struct {
	node   string
	db     int
	key    []byte
	window visualize.Window
}

// New makes a studio with an empty world.
func New(p *page.Page) *Studio {
	s := &Studio{page: p, Player: player.Player{ID: "stage"}}
	s.Player.Pan = func(window visualize.Window) { s.window = window; s.drawStill() }
	s.Reset()
	return s
}

// NewSim makes a world whose nodes fit in a tab.
func NewSim(p *page.Page) *experiment.Sim {
	sim := experiment.NewSim()
	sim.Prepare = func(options *engine.Options) { workbench.Confine(options, p) }
	return sim
}

// Reset replaces the world with an empty one.
func (s *Studio) Reset() {
	s.Sim = NewSim(s.page)
	s.Runner = experiment.NewRunner(s.Sim)
	s.Runner.OnLast = func(node string, ahead int) { s.observe(node); s.unwatched = ahead }
	s.recorder, s.subject = recorder.Recorder{Width: s.Player.Width(s.page)}, subject{}
	s.seats, s.seat, s.Strayed = nil, 0, false
	s.watchNet()
	s.Player.Clear()
}

// Replay does steps unseen, and then shows what they came to.
func (s *Studio) Replay(steps []experiment.Step) {
	for _, step := range steps {
		s.do(step)
	}
	if len(steps) > 0 {
		s.drawStill()
	}
}

func (s *Studio) do(step experiment.Step) experiment.Result {
	if step.Is("new") {
		s.Reset()
	}
	result := s.Runner.Do(step)
	switch {
	case step.Is("show"):
		_, s.node = s.Runner.Where(step)
		s.show(step.Args[1], step.Args[2:])
	case step.Kind == experiment.Command:
		_, node := s.Runner.Where(step)
		s.follow(node, step.Args[1:])
	}
	return result
}

// Follow is the name of no view: the stage goes back to following each command.
const Follow = "auto"

func (s *Studio) show(view string, key []string) {
	if view == Follow {
		view = ""
	}
	s.recorder.Pin, s.window = recorder.Pin{View: view}, visualize.Window{View: view}
	if len(key) > 0 {
		s.key = []byte(key[0])
	}
}

// follow turns to the first argument that names a key, for the sake of a command that is not recorded.
func (s *Studio) follow(node string, args []string) {
	m := s.Sim.Node(node)
	if m == nil || m.Node == nil {
		return
	}
	if i := slices.IndexFunc(args, func(arg string) bool { return m.Node.Space.DBs[0].Keys.Peek([]byte(arg)) != nil }); i >= 0 {
		s.subject = subject{node: node, key: []byte(args[i]), window: visualize.Window{View: s.recorder.Pin.View}}
	}
}

// machine is the one whose insides are on the stage.
func (s *Studio) machine() *world.Machine {
	if m := s.Sim.Node(s.node); m != nil {
		return m
	}
	return s.Sim.Node(s.Runner.Nodes()[0])
}

func (s *Studio) use(node *engine.Node) {
	s.recorder.Use(mechanism.Source{Node: node, ClientName: func(c *server.Client) string { return s.Sim.ClientAt(c.Addr) }})
}

func (s *Studio) drawStill() {
	defer s.survive()
	if s.looksAtNet() {
		s.net.Picked = s.window
		s.Player.Still = s.drawNet()
	} else if node := s.machine().Node; node != nil {
		s.use(node)
		s.Player.Still = s.recorder.Still(s.db, s.key, s.window)
	}
}

// survive keeps a bug in a view from ending the command that it was drawing.
func (s *Studio) survive() {
	if cause := recover(); cause != nil {
		s.page.Fault(fmt.Sprint(cause))
	}
}

// observe points the recorder at a node, if a scene is being recorded.
func (s *Studio) observe(name string) {
	m := s.Sim.Node(name)
	if !s.watching || m == nil || m.Node == nil {
		return
	}
	if !recorder.IsMechanism(s.recorder.Pin.View) {
		s.recorder.Take() // of a command that is tried again and again, only the last try is worth seeing
	}
	s.node, s.unwatched = name, 0
	s.use(m.Node)
	s.tap(m, true)
}

// record returns the scene of what act does after it has called observe. The scene may have no frames.
func (s *Studio) record(label string, act func()) *player.Scene {
	if isNet(s.recorder.Pin.View) {
		return &player.Scene{Label: label, Frames: s.recordNet(act)}
	}
	s.watching = true
	act()
	s.watching = false
	s.tapAll()
	recording := s.recorder.Take()
	if recording.Key != nil {
		s.db, s.key = recording.DB, recording.Key
	}
	return &player.Scene{Label: label, Frames: recording.Frames, Detail: recording}
}

// Advance moves the consoles and the stage along.
func (s *Studio) Advance(p *page.Page) {
	if width := s.Player.Width(p); width != s.recorder.Width {
		if s.recorder.Width, s.net.Width = width, width; s.Player.Still != nil {
			s.drawStill()
		}
	}
	s.fillSeats()
	for _, seat := range s.seats {
		seat.console.Advance(p)
	}
	s.Player.Advance(p)
}
