package recorder

import (
	"slices"

	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/trace"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/clientsview"
	"github.com/redglass/redglass/visualize/diskview"
	"github.com/redglass/redglass/visualize/evictionview"
	"github.com/redglass/redglass/visualize/expiryview"
	"github.com/redglass/redglass/visualize/mechanism"
	"github.com/redglass/redglass/visualize/pubsubview"
)

// A Mechanism is a view of the server as a whole.
type Mechanism struct {
	// Name has the phrase "view." + Name.
	Name string
	mechanism.View
	// Alone gives the view the whole of any recording that it has a frame in.
	Alone bool
}

// mechanismsOf is the one list of them. A view does not read its node until it is used.
func mechanismsOf(node mechanism.Source) []Mechanism {
	return []Mechanism{
		{expiryview.Name, expiryview.New(node), true},
		{evictionview.Name, evictionview.New(node), true},
		{diskview.Name, diskview.New(node), true},
		{clientsview.Name, clientsview.New(node), false},
		{pubsubview.Name, pubsubview.New(node), false},
	}
}

// MechanismNames returns the names of the views of the server as a whole.
func MechanismNames() (names []string) {
	for _, m := range mechanismsOf(mechanism.Source{}) {
		names = append(names, m.Name)
	}
	return names
}

// IsMechanism reports whether a view is among MechanismNames.
func IsMechanism(view string) bool { return view != "" && slices.Contains(MechanismNames(), view) }

// Use points the recorder at a node, with the views of its mechanisms. It does nothing if it is there already.
func (r *Recorder) Use(node mechanism.Source) {
	if r.Server != node.Server {
		r.Server, r.Mechanisms = node.Server, mechanismsOf(node)
	}
}

func (r *Recorder) mechanism(name string) *Mechanism {
	if i := slices.IndexFunc(r.Mechanisms, func(m Mechanism) bool { return m.Name == name }); i >= 0 {
		return &r.Mechanisms[i]
	}
	return nil
}

// offer gives a step to every mechanism, and reports whether one is pinned, which leaves nothing for the other views.
func (r *Recorder) offer(step trace.Step) (held bool) {
	pinned := r.mechanism(r.Pin.View)
	free := pinned == nil && r.Pin.Key == nil && r.Pin.View != Keyspace
	for i := range r.Mechanisms {
		m := &r.Mechanisms[i]
		if scene := m.Follow(step, m == pinned); (free || m == pinned) && r.server.admit(scene) {
			r.shoot(v.NewFrame(m.Name, r.Width), scene.Draw, false)
		}
	}
	if pinned == nil {
		return false
	}
	if started, ok := step.(server.Started); ok && r.recording.Command == nil {
		r.recording.Command = started.Call.Command
	}
	if r.spent += stepCost; r.spent > maxWatched*stepCost {
		r.recording.CutShort = true
		r.Server.Trace.Mute(true)
	}
	return true
}

// endTurn gives the mechanisms their last step. The pinned one ends on its still if it had nothing to say about a
// command, or did not see the end.
func (r *Recorder) endTurn() {
	if r.Mechanisms == nil {
		return
	}
	defer r.Server.Trace.Attach(r.Server.Trace.Attach(nil))
	r.spent = 0
	if r.offer(mechanism.TurnEnded{}) && (len(r.shots) == 0 && r.recording.Command != nil || len(r.shots) > 0 && r.recording.CutShort) {
		r.shoot(v.NewFrame(r.Pin.View, r.Width), r.mechanism(r.Pin.View).Still, false)
	}
	if r.server.drawn == 0 {
		return
	}
	alone := slices.ContainsFunc(r.shots, func(s shot) bool { m := r.mechanism(s.View); return m != nil && m.Alone })
	r.shots = slices.DeleteFunc(r.shots, func(s shot) bool { return s.View == Keyspace || alone && r.mechanism(s.View) == nil })
	if alone || r.values.drawn == 0 {
		r.recording.Key = nil
	}
}
