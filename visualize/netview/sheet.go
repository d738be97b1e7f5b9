package netview

import (
	"github.com/redglass/redglass/engine/slot"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/visualize"
)

// A Status is the second line of a machine's box. Brief stands in for Full where the box is narrow.
type Status struct {
	Full, Brief visualize.Phrase
	Tone        visualize.Tone
}

// Briefly makes a status that is short enough for any box.
func Briefly(tone visualize.Tone, phrase visualize.Phrase) Status {
	return Status{phrase, phrase, tone}
}

// A Client is what a program that writes to the nodes knows.
type Client struct {
	// Target is the node that it writes to, unless it keeps a map of Slots.
	Target *world.Machine
	Slots  []Shard
	// Acked counts the writes that were answered with OK, and Lost those of them that the master does not have.
	Acked, Lost, Failed int
	// Detour is the latest write that was redirected.
	Detour Detour
}

// A Shard is the slots of one master.
type Shard struct {
	Master *world.Machine
	Slots  slot.Set
}

// A Detour is the nodes that a client has asked about one key, and the first word of each reply.
type Detour struct {
	Key  string
	Hops []Hop
}

// A Hop is one node on a Detour.
type Hop struct {
	Node  *world.Machine
	Reply string
}

// A Sheet is the state of one node.
type Sheet struct {
	Facts  []Fact
	Timers []Timer
}

// A Fact has the name that Redis gives it, as in INFO.
type Fact struct {
	Name  string
	Value visualize.Phrase
}

// A Timer runs out when Elapsed reaches Limit. Both are in milliseconds.
type Timer struct {
	Label          visualize.Phrase
	Elapsed, Limit int64
}

// Fact adds a fact whose value is its parts, joined.
func (s *Sheet) Fact(name string, parts ...any) {
	s.Facts = append(s.Facts, Fact{name, visualize.Literal(parts...)})
}

// Timer adds a timer.
func (s *Sheet) Timer(elapsed, limit int64, id string, args ...any) {
	s.Timers = append(s.Timers, Timer{visualize.Say(id, args...), max(elapsed, 0), limit})
}

// Inspect returns what every view that suits a node knows of it.
func (w *Watcher) Inspect(m *world.Machine) (sheet Sheet) {
	for _, v := range w.views {
		if m.Node != nil && v.Suits(m) {
			v.Inspect(w, m, &sheet)
		}
	}
	return sheet
}

// Status says in a few words what a machine is doing.
func (w *Watcher) Status(m *world.Machine) Status {
	switch c := w.Clients[m]; {
	case c != nil && c.Lost > 0:
		return Briefly(visualize.Changed, visualize.Say("net.lost", c.Lost))
	case c != nil:
		return Briefly(visualize.Plain, visualize.Say("net.acked", c.Acked))
	case m.Port == 0:
		return Status{}
	case m.Node == nil:
		return Briefly(visualize.Removed, visualize.Say("net.crashed"))
	case m.Power == world.Frozen:
		return Briefly(visualize.Visited, visualize.Say("net.frozen"))
	}
	return w.viewOf(m).Describe(w, m)
}
