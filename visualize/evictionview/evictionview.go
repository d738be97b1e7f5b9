// Package evictionview draws eviction: memory against its limit, each round's samples, the pool, the victim, and the key
// that an exact policy would have taken.
package evictionview

import (
	"bytes"
	"math"

	"github.com/redglass/redglass/engine/eviction"
	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/engine/usage"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/mechanism"
)

// Name is the view's name.
const Name = "eviction"

const (
	// shownRounds is how many evictions in a row get frames.
	shownRounds = 4
	// MaxCompared is how many keys are rated to find the one that an exact policy would take.
	MaxCompared = 4000
	// maxMarked is how many samples of a round are marked.
	maxMarked = 12
)

// A View follows the eviction of one node.
type View struct {
	node mechanism.Source
	turn
}

// A turn is what the steps since the last [mechanism.TurnEnded] have told.
type turn struct {
	// seats keep each key in its place while others are evicted around it.
	seats   []key
	samples []key
	// evicted counts from the last time that memory was found over the limit, and rounds from the start of the turn.
	evicted, rounds int
	usedPeak        int
	counted         *usage.Counted
	// access draws the key that the running command used last, once the command has ended and memory adds up again.
	access v.Scene
}

type key struct {
	db   int
	name []byte
}

func (k key) is(other key) bool { return k.db == other.db && bytes.Equal(k.name, other.name) }

func keyOf(c eviction.Candidate) key { return key{c.DB, c.Key} }

// New returns the view of a node.
func New(node mechanism.Source) *View { return &View{node: node} }

func (view *View) policy() eviction.Policy { return view.node.Eviction.Policy }

// Still implements [mechanism.View].
func (view *View) Still(f *v.Frame) {
	view.turn = turn{}
	view.draw(f, picture{})
	view.turn = turn{}
	switch policy := view.policy(); {
	case view.node.Settings.MaxMemory == 0:
		f.Tell(v.Plain, "eviction.still-unlimited")
	case policy == eviction.NoEviction:
		f.Tell(v.Plain, "eviction.still-none")
	case policy.Random():
		f.Tell(v.Plain, "eviction.still-random", policy.String())
	case policy.LFU():
		f.Tell(v.Plain, "eviction.still-lfu", view.node.Usage.DecayMinutes)
	default:
		f.Tell(v.Plain, "eviction.still", view.node.Config.Lookup("maxmemory-samples").Get(), eviction.PoolSize)
	}
}

// Follow implements [mechanism.View].
func (view *View) Follow(step trace.Step, pinned bool) (scene v.Scene) {
	switch s := step.(type) {
	case eviction.OverLimit:
		view.usedPeak, view.evicted = view.node.UsedMemory(), 0
		if view.rounds < shownRounds && (pinned || view.hasCandidates()) {
			return view.scene(picture{}, v.Removed, "eviction.over", mechanism.Size(view.usedPeak-view.node.MemoryLimit()))
		}
	case eviction.Sampled:
		view.samples = view.samples[:0]
		for _, c := range s.Samples[:min(len(s.Samples), maxMarked)] {
			view.samples = append(view.samples, keyOf(c))
		}
		if view.rounds < shownRounds {
			scene = view.scene(picture{}, v.Visited, "eviction.sampled", len(s.Samples), eviction.PoolSize)
		}
		scene.Work = "work.sample-rounds"
	case eviction.Evicting:
		view.evicted++
		if view.rounds++; view.rounds <= shownRounds {
			scene = v.Scene{Weight: v.Notable, Draw: func(f *v.Frame) { view.drawVictim(f, s.Victim) }}
		}
		scene.Work = "work.evicted"
	case eviction.Ended:
		return view.ended(s, pinned)
	case usage.Counted:
		view.counted = &s
	case server.KeyFound:
		if s.Entry != nil && (s.Intent == server.ToRead || s.Intent == server.ToWrite) {
			view.noteAccess(s.DB, s.Entry, v.Visited)
		}
	case server.KeyStored:
		view.noteAccess(s.DB, s.Entry, v.Added)
	case server.Finished:
		if pinned {
			scene, view.access = view.access, v.Scene{}
		}
	case mechanism.TurnEnded:
		view.turn = turn{}
	}
	return scene
}

func (view *View) scene(p picture, tone v.Tone, caption string, args ...any) v.Scene {
	return mechanism.Scene(v.Notable, func(f *v.Frame) { view.draw(f, p) }, tone, caption, args...)
}

func (view *View) hasCandidates() bool {
	return view.policy() != eviction.NoEviction && view.population() > 0
}

func (view *View) ended(s eviction.Ended, pinned bool) (scene v.Scene) {
	view.samples = nil
	switch {
	case s.MadeRoom && view.node.OutOfMemory():
		scene = view.scene(picture{}, v.Changed, "eviction.unfinished", view.evicted)
	case s.MadeRoom:
		scene = view.scene(picture{}, v.Added, "eviction.fits", view.evicted, mechanism.Size(view.usedPeak-view.node.UsedMemory()))
	case !pinned && view.evicted == 0:
	case view.policy() == eviction.NoEviction:
		scene = view.scene(picture{}, v.Removed, "eviction.refused")
	default:
		scene = view.scene(picture{}, v.Removed, "eviction.exhausted", view.policy().String())
	}
	scene.Weight = v.Milestone
	return scene
}

func (view *View) drawVictim(f *v.Frame, victim eviction.Candidate) {
	policy, name := view.policy(), v.Data(victim.Key)
	exact := view.draw(f, picture{subject: keyOf(victim), tone: v.Removed, victim: &victim})
	switch score, _ := view.score(keyOf(victim)); {
	case policy.Random():
		f.Tell(v.Removed, "eviction.random", name)
	case score < exact.score:
		f.Tell(v.Removed, "eviction.missed", name, view.describe(score), view.exactName(), v.Data(exact.name), view.describe(exact.score))
	case exact.partial:
		f.Tell(v.Removed, "eviction.unbeaten", name, view.describe(score), MaxCompared)
	default:
		f.Tell(v.Removed, "eviction.exact", name, view.describe(score), view.exactName())
	}
}

func (view *View) noteAccess(db int, e *keyspace.Entry, tone v.Tone) {
	p := picture{subject: key{db, e.Key.Bytes()}, tone: tone, counted: view.counted}
	c, name := view.counted, v.Data(p.subject.name)
	view.counted = nil
	switch {
	case c != nil:
		outcome := "eviction.count-stays"
		if c.After > c.Decayed {
			outcome, p.tone = "eviction.count-rises", v.Changed
		}
		caption := v.Say(outcome, name, c.After, int(math.Round(1/c.Chance)))
		if c.Decayed < c.Stored {
			caption = v.Say("eviction.count-decayed", caption, c.Stored, c.Decayed)
		}
		view.access = view.scene(p, p.tone, caption.ID, caption.Args...)
	case tone == v.Added:
		view.access = view.scene(p, tone, "eviction.stored", name)
	case view.policy().LRU() && view.node.Usage.IdleSeconds(e.Value.Stamp) == 0:
		view.access = view.scene(p, tone, "eviction.touched", name)
	}
}
