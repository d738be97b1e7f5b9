package studio

import (
	"math"
	"slices"

	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/clusterview"
	"github.com/redglass/redglass/visualize/netview"
	"github.com/redglass/redglass/visualize/replicationview"
	"github.com/redglass/redglass/visualize/sentinelview"
)

// longStory is the number of steps past which the setting out of each message is left out of a scene.
const longStory = 12

// isNet reports whether a view is of all the nodes together. Which of the three is drawn depends on what they run.
func isNet(view string) bool { return view == "replication" || view == "sentinel" || view == "cluster" }

// watchNet follows the world from its start, as the picture of it rests on what has happened before.
func (s *Studio) watchNet() {
	s.net = netview.Watch(s.Sim.World, sentinelview.New(), clusterview.New(), replicationview.New())
	s.net.HideHeartbeats, s.net.Width = true, s.recorder.Width
	s.skipNet()
	s.Sim.OnStart = func(m *world.Machine) {
		s.net.Started(m)
		s.tapAll()
	}
}

// skipNet leaves what the nodes do undrawn until the next scene.
func (s *Studio) skipNet() { s.net.Skip = math.MaxInt }

// tapAll leaves each node with no observer but the network's, which a single node has no need of.
func (s *Studio) tapAll() {
	for _, m := range s.Sim.Machines {
		if m.Node != nil && len(s.Sim.Machines) > 1 {
			s.tap(m, false)
		} else if m.Node != nil {
			m.Node.Trace.Attach(nil)
		}
	}
}

func (s *Studio) tap(m *world.Machine, record bool) {
	m.Node.Trace.Attach(trace.ObserverFunc(func(step trace.Step) {
		defer s.survive()
		s.net.Observe(m, step)
		switch _, finished := step.(server.Finished); {
		case record && s.unwatched == 0:
			s.recorder.Observe(step)
		case record && finished:
			s.unwatched--
		}
	}))
}

// recordNet returns a frame for each thing that act brings about among the nodes, and one for how they stand after it.
func (s *Studio) recordNet(act func()) (frames []*visualize.Frame) {
	net := s.net
	net.Skip, net.Picked = 0, visualize.Window{}
	act()
	s.skipNet()
	steps := net.Take()
	if len(steps) > longStory {
		steps = slices.DeleteFunc(steps, func(step netview.Step) bool { return step.Departure })
	}
	for _, step := range steps {
		frames = append(frames, step.Frame)
	}
	if net != s.net { // act has started afresh
		return nil
	}
	return append(frames, s.drawNet())
}

func (s *Studio) drawNet() *visualize.Frame {
	s.net.Mention(netview.Story{Caption: visualize.Say("studio.net-now", netview.Seconds(s.Sim.Age().Milliseconds()))})
	return s.net.Draw()
}

// looksAtNet reports whether a still is of the nodes, and not of the data in one.
func (s *Studio) looksAtNet() bool {
	view := s.window.View
	return isNet(s.recorder.Pin.View) && (view == "" || isNet(view) || view == netview.PickMachine || view == netview.PickMessage)
}
