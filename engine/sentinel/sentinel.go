// Package sentinel watches masters and replaces one that fails, in Redis's own protocol.
//
// A Sentinel is told only of masters. It learns their replicas from INFO, and the other Sentinels from the hello
// messages that all of them publish on the watched nodes. Then:
//
//  1. A node that gives no valid reply for down-after-milliseconds is subjectively down.
//  2. A master that a quorum of Sentinels holds to be so is objectively down.
//  3. A Sentinel that sees this opens a new epoch and asks for votes. Each Sentinel votes once in an epoch.
//  4. Whoever has the votes of the quorum and of a majority leads. Two majorities overlap, so an epoch has one leader at most.
//  5. The leader promotes a replica and announces it with its epoch. The highest epoch wins everywhere.
package sentinel

import (
	"fmt"
	"slices"

	"github.com/redglass/redglass/engine/pubsub"
	"github.com/redglass/redglass/engine/server"
)

// Redis's fixed periods, in milliseconds.
const (
	PingPeriod      = 1000
	InfoPeriod      = 10_000
	HelloPeriod     = 2000
	AskPeriod       = 1000
	ElectionTimeout = 10_000
	// MaxDesync is the most that chance delays an attempt, so that rivals do not split the vote again.
	MaxDesync = 1000
	// A cron that comes TiltTrigger late means that the clock or the process was stalled. Every timer then misleads, so
	// the Sentinel only watches for TiltPeriod.
	TiltTrigger = 2000
	TiltPeriod  = 30_000
)

// DefaultPort is where a Sentinel listens unless it is told otherwise.
const DefaultPort = 26379

// A Sentinel is the state of a node in Sentinel mode. Its exported fields are for reading.
type Sentinel struct {
	ID string
	// Epoch is the highest that it has seen or opened.
	Epoch   int64
	Masters []*Master
	// TiltSince is a Unix millisecond, or 0 outside of TILT.
	TiltSince int64

	server         *server.Server
	hub            *pubsub.Hub
	announceIP     string
	announcePort   int
	user, password string
	directives     []string
	lastTick       int64
	// unsaved tells that the state has changed. It is saved at the end of the turn, before anybody hears of it.
	unsaved bool
	saveErr error
}

// An Event is the step in which a Sentinel publishes something, such as "+sdown" or "+switch-master".
type Event struct {
	Sentinel *Sentinel
	Name     string
	// About is nil for an event of the Sentinel as a whole.
	About *Instance
	Text  string
}

// Install turns a server that has everything else installed into a Sentinel.
func Install(s *server.Server, hub *pubsub.Hub) *Sentinel {
	t := &Sentinel{ID: s.RandomID(), server: s, hub: hub, lastTick: s.Now()}
	s.Mode, s.Settings.Port = "sentinel", DefaultPort
	t.installCommands()
	t.installDirectives()
	s.Hooks.Cron = append(s.Hooks.Cron, t.tick)
	s.Hooks.BeforeSleep = append(s.Hooks.BeforeSleep, t.saveIfChanged)
	return t
}

func (t *Sentinel) now() int64 { return t.server.Now() }

func (t *Sentinel) since(moment int64) int64 { return t.now() - moment }

// Master returns the watched master of that name, or nil.
func (t *Sentinel) Master(name string) *Master {
	if i := slices.IndexFunc(t.Masters, func(m *Master) bool { return m.Name == name }); i >= 0 {
		return t.Masters[i]
	}
	return nil
}

func (t *Sentinel) tick() {
	t.checkTilt()
	for _, m := range t.Masters {
		for _, instances := range [...][]*Instance{{m.Instance}, m.Replicas, m.Peers} {
			for _, in := range instances {
				in.probe()
				if t.TiltSince == 0 {
					in.judge()
				}
			}
		}
		if t.TiltSince == 0 {
			m.tick()
		}
	}
	t.server.Settings.Hz = 10 + t.server.Env.Rand.IntN(10) // Sentinels that ticked in step would always split the vote
}

func (t *Sentinel) checkTilt() {
	if gap := t.since(t.lastTick); gap < 0 || gap > TiltTrigger {
		t.TiltSince = t.now()
		t.announce("+tilt", nil, "#tilt mode entered")
	} else if t.TiltSince != 0 && t.since(t.TiltSince) >= TiltPeriod {
		t.TiltSince = 0
		t.announce("-tilt", nil, "#tilt mode exited")
	}
	t.lastTick = t.now()
}

func (t *Sentinel) adoptEpoch(epoch int64) {
	if epoch > t.Epoch {
		t.Epoch, t.unsaved = epoch, true
		t.announce("+new-epoch", nil, fmt.Sprint(epoch))
	}
}

func (t *Sentinel) announce(name string, about *Instance, text string) {
	t.server.Log(name + " " + text)
	t.hub.Publish(pubsub.Channels, []byte(name), []byte(text))
	if t.server.Trace.On() {
		t.server.Trace.Emit(Event{t, name, about, text})
	}
}

func (t *Sentinel) saveIfChanged() {
	if !t.unsaved {
		return
	}
	if t.unsaved, t.saveErr = false, t.server.RewriteConfig(); t.saveErr != nil {
		t.server.Log("Cannot save the Sentinel's state: " + t.saveErr.Error())
	}
}

// isSaved saves the state now, and reports whether a restart would find it.
func (t *Sentinel) isSaved() bool {
	t.unsaved = t.unsaved || t.saveErr != nil
	t.saveIfChanged()
	return t.saveErr == nil
}
