// Package rig is a lab's world without its page: real nodes, a client that keeps writing, and the faults done to them.
//
// All that happens follows from a scenario, a seed and a log of inputs, at whole milliseconds. So a rig that is given
// the same again goes through the same states, which is how a lab is rewound and shared.
package rig

import (
	"math"
	"time"

	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/ui/share"
	"github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/clusterview"
	"github.com/redglass/redglass/visualize/netview"
	"github.com/redglass/redglass/visualize/replicationview"
	"github.com/redglass/redglass/visualize/sentinelview"
)

const (
	MaxNodes = 12
	// MaxAge and MaxInputs keep a replay short. The age is in milliseconds.
	MaxAge    = 20 * 60 * 1000
	MaxInputs = 5000
	// LinkDelay is far longer than a real network's, so that a message can be seen on its way.
	LinkDelay = 200 * time.Millisecond
	// warmUp is how long the nodes have to find one another before anybody looks.
	warmUp = 16 * time.Second
	epoch  = 1_700_000_000
)

// The labs.
const (
	Replication = "replication"
	Sentinel    = "sentinel"
	Cluster     = "cluster"
)

// An Input is one thing done to a rig. Its Text is words, most of them names of machines.
type Input = share.Input

// A Moment is a point in a rig's life: its age in milliseconds, and how many inputs it has had.
type Moment struct {
	At     int64
	Inputs int
}

// A Step is a picture of a moment.
type Step struct {
	Moment
	Frame     *visualize.Frame
	Departure bool
}

// A Rig is one run of a scenario.
type Rig struct {
	*netview.Watcher
	Scenario Scenario
	// Log is the inputs so far, and Ahead those of a replay that are still to come. A scenario's own are in neither.
	Log, Ahead []Input
	Writer     *Writer
	// Terminal, if set, returns what reads a node's console. OnInput is told of each input before it is carried out.
	Terminal func(node string) world.Listener
	OnInput  func(Input)

	start     int64 // Unix microseconds
	unseen    int   // the steps of the warm-up
	cues      []Input
	steps     []Step
	terminals map[*world.Machine]*world.Client
	// settings are what has been set on every node, for those that are added later.
	settings         []Input
	nodes, sentinels int // how many have been named
	mover            *mover
}

// A Stage says how steps are to be drawn. It has no bearing on what happens.
type Stage struct {
	Width          int
	HideHeartbeats bool
	// Known is how many of the first steps need no frame, as the owner has them already.
	Known int
}

// New sets up a scenario.
func New(s Scenario, seed uint64, stage Stage) (*Rig, error) {
	w := world.New(seed, time.Unix(epoch, 0))
	w.Delay, w.Jitter = LinkDelay, LinkDelay/10
	r := &Rig{Scenario: s, terminals: map[*world.Machine]*world.Client{}}
	r.Watcher = netview.Watch(w, sentinelview.New(), clusterview.New(), replicationview.New())
	r.Width, r.HideHeartbeats, r.Skip = stage.Width, stage.HideHeartbeats, math.MaxInt
	if err := r.build(); err != nil {
		return nil, err
	}
	r.Writer = newWriter(r)
	for _, in := range s.before {
		if err := r.carryOut(in); err != nil {
			return nil, err
		}
	}
	w.Run(warmUp / 2)
	r.Writer.start()
	w.Run(warmUp / 2)
	r.finishMillisecond()

	r.start, r.unseen, r.cues = w.Now().UnixMicro(), r.Steps, s.cues
	r.SkipSteps(stage.Known)
	r.Tell(netview.Story{Caption: visualize.Say("scenario." + s.ID() + "-opening")})
	r.collect()
	return r, nil
}

// Now returns the present moment.
func (r *Rig) Now() Moment { return Moment{(r.World.Now().UnixMicro() - r.start) / 1000, len(r.Log)} }

// Reached counts the steps so far, drawn or not.
func (r *Rig) Reached() int { return r.Steps - r.unseen }

// SkipSteps changes [Stage.Known].
func (r *Rig) SkipSteps(n int) { r.Skip = r.unseen + n }

// Take returns the steps that have been drawn since it was last called.
func (r *Rig) Take() []Step {
	steps := r.steps
	r.steps = nil
	return steps
}

func (r *Rig) collect() {
	for _, s := range r.Watcher.Take() {
		r.steps = append(r.steps, Step{Moment{(s.At - r.start + 999) / 1000, len(r.Log)}, s.Frame, s.Departure})
	}
}

// Apply carries out an input now, and logs it. What a replay still had ahead is forgotten.
func (r *Rig) Apply(in Input) error {
	if len(r.Log) >= MaxInputs {
		return ErrFull
	}
	in.At = r.Now().At
	err := r.log(in)
	if err == nil {
		r.Ahead = nil
	}
	return err
}

func (r *Rig) log(in Input) error {
	if err := r.carryOut(in); err != nil {
		return err
	}
	r.Log = append(r.Log, in)
	r.collect()
	return nil
}

// RunTo lets time pass until an age, or to the end of the millisecond in which stop, which may be nil, reports true.
// It fails on an input ahead that cannot be carried out.
func (r *Rig) RunTo(age int64, stop func() bool) error {
	return r.run(Moment{min(age, MaxAge), MaxInputs}, stop)
}

// Replay runs on to a moment. It leaves ahead the inputs that came later in the same millisecond.
func (r *Rig) Replay(to Moment) error { return r.run(to, nil) }

func (r *Rig) run(to Moment, stop func() bool) error {
	stopped := func() bool { return stop != nil && stop() }
	for {
		now, next := r.Now().At, to.At
		for ; len(r.cues) > 0 && r.cues[0].At <= now; r.cues = r.cues[1:] {
			_ = r.carryOut(r.cues[0]) // the user may have taken away what it acts on
			r.collect()
		}
		for ; len(r.Ahead) > 0 && r.Ahead[0].At <= now && len(r.Log) < to.Inputs; r.Ahead = r.Ahead[1:] {
			if err := r.log(r.Ahead[0]); err != nil {
				return err
			}
		}
		if now >= to.At || stopped() {
			return nil
		}
		for _, due := range [...][]Input{r.cues, r.Ahead} {
			if len(due) > 0 && due[0].At > now {
				next = min(next, due[0].At)
			}
		}
		r.World.RunUntil(time.Duration(next-now)*time.Millisecond, stopped)
		r.finishMillisecond()
		r.collect()
	}
}

func (r *Rig) finishMillisecond() {
	r.World.Run(time.Duration((1000-r.World.Now().UnixMicro()%1000)%1000) * time.Microsecond)
}
