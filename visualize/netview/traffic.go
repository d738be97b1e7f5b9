package netview

import (
	"cmp"
	"slices"

	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/visualize"
)

const (
	// maxRecent is how many messages are remembered after they have arrived.
	maxRecent = 24
	// A signal that was last sent on its link within echoTime microseconds is only a repeat.
	echoTime = 12_000_000
	// Signals of one kind that set out within chorusTime microseconds share a step.
	chorusTime = 150_000
)

// A Rank is how much a message says.
type Rank uint8

// The ranks.
const (
	// A Heartbeat is what nodes exchange when nothing is happening, or what they have said before.
	Heartbeat Rank = iota
	// Routine messages are writes and their replies.
	Routine
	// A Signal moves a protocol on. It has a label in the picture, and a step of its own.
	Signal
)

// A Message is a packet between two machines, and what it means.
type Message struct {
	*world.Packet
	meaning
	Fate world.Fate
	// EndedAt is the Unix microsecond at which it was delivered or lost.
	EndedAt int64
}

// Story explains the message.
func (m *Message) Story() Story {
	story := About(m.From, cmp.Or(m.Tone, visualize.Visited), "net.msg-"+m.topic, append([]any{Name(m.To)}, m.args...)...)
	story.Actor = nil // its arrow is what stands out
	return story
}

// Window is what a click on the message leads to.
func (m *Message) Window() visualize.Window {
	return visualize.Window{View: PickMessage, At: int(m.ID)}
}

type traffic struct {
	// Latest is the message that set out last, leaving out hidden heartbeats.
	Latest *Message
	// Recent are the latest messages that were not heartbeats, oldest first.
	Recent []*Message

	flying      []*Message // by ID
	connections map[uint64]connection
	lastSaid    map[saying]int64
	lastHeard   map[route]int64
	departed    *Message // the last that had a step
}

type route struct{ from, to *world.Machine }

type saying struct {
	route
	refrain string
}

// Message returns the message with an ID, if it is in flight or recent.
func (w *Watcher) Message(id int) *Message {
	for _, m := range slices.Concat(w.flying, w.Recent) {
		if int(m.ID) == id {
			return m
		}
	}
	return nil
}

func (w *Watcher) track(p *world.Packet, fate world.Fate) {
	if p.From == p.To {
		return
	}
	if fate == world.Delivered && p.Kind == world.Data && p.To.Power == world.On {
		w.lastHeard[route{p.From, p.To}] = w.now()
	}
	if fate == world.Sent {
		w.sent(&Message{Packet: p, meaning: w.interpret(p)})
	} else if i, found := slices.BinarySearchFunc(w.flying, p.ID, func(m *Message, id uint64) int { return cmp.Compare(m.ID, id) }); found {
		w.flying[i].Fate, w.flying[i].EndedAt = fate, w.now()
		w.flying = slices.Delete(w.flying, i, i+1)
	}
}

func (w *Watcher) sent(m *Message) {
	if said := (saying{route{m.From, m.To}, m.refrain}); m.refrain != "" {
		if last, ok := w.lastSaid[said]; ok && m.SentAt-last < echoTime {
			m.demote()
		}
		w.lastSaid[said] = m.SentAt
	}
	if m.Rank == Signal && w.isStale(m) {
		m.demote()
	}
	w.flying = append(w.flying, m)
	if w.shows(m) && m.Kind == world.Data {
		w.Latest = m
	}
	if m.Rank != Heartbeat {
		w.Recent = append(w.Recent[max(len(w.Recent)+1-maxRecent, 0):], m)
	}
	if last := w.departed; m.Rank == Signal && (last == nil || last.topic != m.topic || m.SentAt-last.SentAt > chorusTime) {
		// The step waits for the end of the sender's turn, so that a broadcast is one picture.
		w.departed = m
		w.World.After(0, func() { w.keep(m.Story(), true) })
	}
}

// demote makes little of a signal that is no news. A client's stays in sight, as it stands for a write.
func (m *Message) demote() {
	if m.Rank = Routine; m.From.Port != 0 && m.To.Port != 0 {
		m.Rank, m.Tone = Heartbeat, visualize.Plain
	}
}

func (w *Watcher) shows(m *Message) bool { return m.Rank != Heartbeat || !w.HideHeartbeats }
