// Package netview draws a world of nodes: the machines, the links between them and the messages on their way.
//
// It is what the views of replication, Sentinel and Cluster share. A [Watcher] follows any world:
//
//	watcher := netview.Watch(w, sentinelview.New(), clusterview.New(), replicationview.New())
//	w.Run(time.Minute)
//	steps := watcher.Take() // a frame for each thing that happened
//	now := watcher.Draw()   // the present moment
//
// Boxes, offsets and slots are read from the live nodes, and messages from the bytes in flight. The watcher itself only
// remembers what a node forgets, such as the votes of earlier epochs.
package netview

import (
	"slices"
	"strconv"

	"github.com/redglass/redglass/engine/replication"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/visualize"
)

// MaxSteps is how many steps wait for [Watcher.Take]. The oldest go first.
const MaxSteps = 300

// A View is one protocol's part of the picture.
type View interface {
	// Name is the frame's, and has the catalogue entries "NAME.subject" and "NAME.title".
	Name() string
	// Suits reports whether a node runs the protocol.
	Suits(*world.Machine) bool
	// Tell returns the zero Story for a step that is not the view's, or not worth a frame.
	Tell(*Watcher, *world.Machine, trace.Step) Story
	// Describe says what goes in the box of a node that it suits, and Inspect adds all that it knows of one.
	Describe(*Watcher, *world.Machine) Status
	Inspect(*Watcher, *world.Machine, *Sheet)
	// Draw adds its own links to the diagram, and its panels below.
	Draw(*Diagram)
}

// A Story is a caption, and the machine that it is about, if any.
type Story struct {
	Actor   *world.Machine
	Tone    visualize.Tone
	Caption visualize.Phrase
}

// About makes a story whose first argument is the machine's name.
func About(m *world.Machine, tone visualize.Tone, id string, args ...any) Story {
	return Story{m, tone, visualize.Say(id, append([]any{Name(m)}, args...)...)}
}

// A Step is a moment that is worth coming back to.
type Step struct {
	// At is in Unix microseconds.
	At    int64
	Frame *visualize.Frame
	// Departure is set if the step is a message setting out.
	Departure bool
}

// A Watcher follows one world.
type Watcher struct {
	World *world.World
	// Width is the room for a frame, or 0 for the default.
	Width          int
	HideHeartbeats bool
	// Moving is set while frames follow one another too fast for a routine message to be clicked.
	Moving bool
	// Picked is what the user is looking into.
	Picked visualize.Window
	// Clients holds what the owner knows of machines that run no node.
	Clients map[*world.Machine]*Client
	// Steps counts those so far. The first Skip of them are not drawn, which makes a replay quick.
	Steps, Skip int

	traffic
	views  []View
	view   int // the first that has suited any node
	known  []*record
	story  Story
	toldAt int64
	// lastTold holds when each caption last had a step, by its id.
	lastTold map[string]int64
	taken    []Step
}

// A record is what stays known of a machine while it is off, or gone.
type record struct {
	*world.Machine
	// id is a Sentinel's or a cluster node's.
	id         string
	isSentinel bool
	// Its first part in replication seats a node for good, so that it stays put through a failover.
	seated, follows bool
}

// Watch starts following a world that has no nodes yet. The first view that suits any node draws, so the most general
// goes last. An owner with observers of its own replaces World.OnStart, and calls Started and Observe itself.
func Watch(w *world.World, views ...View) *Watcher {
	watcher := &Watcher{World: w, views: views, view: len(views) - 1, Clients: map[*world.Machine]*Client{}, lastTold: map[string]int64{}}
	watcher.story.Caption = visualize.Say("net.quiet")
	watcher.traffic = traffic{connections: map[uint64]connection{}, lastSaid: map[saying]int64{}, lastHeard: map[route]int64{}}
	w.OnPacket = watcher.track
	w.OnStart = func(m *world.Machine) {
		watcher.Started(m)
		m.Node.Trace.Attach(trace.ObserverFunc(func(step trace.Step) { watcher.Observe(m, step) }))
	}
	return watcher
}

// View returns the view that draws.
func (w *Watcher) View() View { return w.views[w.view] }

// Started takes note of a machine's new node.
func (w *Watcher) Started(m *world.Machine) {
	r := w.record(m)
	if r.isSentinel = m.Node.Sentinel != nil; r.isSentinel {
		r.id = m.Node.Sentinel.ID
	} else if m.Node.Cluster != nil {
		r.id = m.Node.Cluster.Myself.ID
	}
	if m.Node.Replication.Master != nil {
		r.seat(true)
	}
	w.view = min(w.view, slices.Index(w.views, w.viewOf(m)))
}

func (w *Watcher) viewOf(m *world.Machine) View {
	for _, v := range w.views {
		if v.Suits(m) {
			return v
		}
	}
	return w.View()
}

func (r *record) seat(follows bool) {
	if !r.seated {
		r.seated, r.follows = true, follows
	}
}

func (w *Watcher) record(m *world.Machine) *record {
	for _, r := range w.known {
		if r.Machine == m {
			return r
		}
	}
	w.known = append(w.known, &record{Machine: m})
	return w.known[len(w.known)-1]
}

// Observe takes a step of a machine's node.
func (w *Watcher) Observe(m *world.Machine, step trace.Step) {
	switch step.(type) {
	case replication.SyncAsked:
		w.record(m).seat(false)
	case replication.PhaseReached:
		w.record(m).seat(true)
	}
	for _, v := range w.views {
		if story := v.Tell(w, m, step); !story.Caption.IsZero() {
			w.Tell(story)
			return
		}
	}
}

// Tell makes a step of the present moment. The owner uses it for what it does to the world itself.
func (w *Watcher) Tell(story Story) { w.keep(story, false) }

// Mention changes the caption without making a step.
func (w *Watcher) Mention(story Story) { w.story, w.toldAt = story, w.now() }

func (w *Watcher) keep(story Story, departure bool) {
	w.Mention(story)
	w.lastTold[story.Caption.ID] = w.now()
	if w.Steps++; w.Steps > w.Skip {
		w.taken = append(w.taken[max(len(w.taken)+1-MaxSteps, 0):], Step{w.now(), w.draw(visualize.Window{}, false), departure})
	}
}

// Seldom returns a story, unless its like was told within so many milliseconds. It is for what many nodes do at once.
func (w *Watcher) Seldom(ms int64, story Story) Story {
	if w.now()-w.lastTold[story.Caption.ID] < ms*1000 {
		return Story{}
	}
	return story
}

// Take returns the steps since it was last called.
func (w *Watcher) Take() []Step {
	steps := w.taken
	w.taken = nil
	return steps
}

// Draw returns a picture of the present moment, under the latest caption.
func (w *Watcher) Draw() *visualize.Frame { return w.draw(w.Picked, w.Moving) }

func (w *Watcher) now() int64 { return w.World.Now().UnixMicro() }

// Since returns the milliseconds that have passed since a Unix millisecond.
func (w *Watcher) Since(moment int64) int64 { return w.now()/1000 - moment }

// Find returns the machine that has a host, or whose Sentinel or cluster node has an ID, even if it is gone. Or else nil.
func (w *Watcher) Find(hostOrID string) *world.Machine {
	for _, r := range w.known {
		if r.Host == hostOrID || r.Name == hostOrID || r.id == hostOrID && r.id != "" {
			return r.Machine
		}
	}
	return nil
}

// NameOf is the name of the machine that Find returns, or else what was asked for.
func (w *Watcher) NameOf(hostOrID string) visualize.Datum {
	if m := w.Find(hostOrID); m != nil {
		return Name(m)
	}
	return visualize.Data([]byte(hostOrID))
}

// Name is a machine's name, for a phrase.
func Name(m *world.Machine) visualize.Datum { return visualize.Data([]byte(m.Name)) }

// Seconds puts milliseconds into words, to a tenth of a second.
func Seconds(ms int64) visualize.Phrase {
	return visualize.Say("net.seconds", strconv.FormatFloat(float64(ms/100)/10, 'f', 1, 64))
}

// ShortID is as much of a random ID as it takes to tell it from the others.
func ShortID(id string) visualize.Datum { return visualize.Data([]byte(id[:min(len(id), 6)])) }
