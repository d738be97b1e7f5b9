package workbench

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist/disk"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/player"
	"github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/clientsview"
	"github.com/redglass/redglass/visualize/mechanism"
	"github.com/redglass/redglass/visualize/recorder"
)

// Labels of the scenes that no command began, after the parts of Redis that do such work.
const (
	CronLabel   = "serverCron"
	sleepLabel  = "beforeSleep"
	HangupLabel = "freeClient"
)

const (
	// maxBacklog is how many steps may wait to be played before background work goes unrecorded.
	maxBacklog = 8
	// stillMillis is how often the still of a mechanism follows the clock.
	stillMillis = 500
	// lingerMillis is how long the last step is left to be read before a still may replace it.
	lingerMillis = 3000
	// maxMirrored is how many bytes of the host's files are kept at hand for the disk view.
	maxMirrored = 8 << 20
)

// Source is the node as the views of its mechanisms read it.
func (b *Bench) Source() mechanism.Source {
	return mechanism.Source{
		Node: b.Node,
		HostFiles: func() *disk.Simulated {
			if b.files != nil {
				return b.files
			}
			return b.mirror
		},
		ClientName: func(c *server.Client) string {
			if i := slices.IndexFunc(b.Clients, func(own *Client) bool { return own.Client == c }); i > 0 {
				return strconv.Itoa(i)
			}
			return ""
		},
	}
}

// reflect repeats on the mirror what the host has done to its files, until they are too large to keep twice.
func (b *Bench) reflect(batch *disk.Batch, err error) {
	if b.mirror == nil {
		return
	}
	for _, op := range batch.Ops {
		switch {
		case len(op.Data) > maxMirrored || err != nil:
			b.mirror = nil
			return
		case op.Kind != disk.Read:
			err = b.mirror.Do(&op)
		case op.Found && b.mirror.Content(op.Name) == nil:
			b.mirror.Put(op.Name, op.Data)
		}
	}
	if err != nil || b.mirror.Used() > maxMirrored {
		b.mirror = nil
	}
}

// ShowMechanism puts a view of the server as a whole on the stage, and pins it.
func (b *Bench) ShowMechanism(view string) {
	if view == clientsview.Name {
		for _, c := range b.Clients[1:] {
			c.connect()
		}
	}
	b.show(subject{db: b.dbIndex()}, visualize.Window{View: view})
}

// ShownMechanism returns the name of the view on the stage, if that is of the server as a whole.
func (b *Bench) ShownMechanism() string {
	if frame := b.Player.Frame(); frame != nil && recorder.IsMechanism(frame.View) {
		return frame.View
	}
	return ""
}

// background does work that no command began. Only a pinned mechanism records it, and its scene waits its turn.
func (b *Bench) background(label string, work func()) {
	view := b.Recorder.Pin.View
	reading := b.Player.Still != nil && b.focus.window != visualize.Window{View: view}
	if !recorder.IsMechanism(view) || b.observer != nil || reading {
		work()
		return
	}
	if b.Player.Backlog() > maxBacklog {
		b.focus.live.wanted = true
		work()
		return
	}
	before := b.Mark()
	recording := b.record(func() {
		b.Node.Trace.Attach(b.observer)
		work()
		b.Node.Trace.Attach(nil)
	})
	b.focus.live.wanted = b.focus.live.wanted || b.Player.Still != nil || label == HangupLabel
	if len(recording.Frames) > 0 {
		b.journal.labelLast(label, b.Recorder.Pin)
		b.Player.Queue(&player.Scene{Label: label, Frames: recording.Frames, Detail: Take{recording, before, b.Mark()}})
	}
}

// labelLast has the latest input played in a replay, if it is one that a link can hold.
func (j *journal) labelLast(label string, pin recorder.Pin) {
	last := len(j.Inputs) - 1
	if last < 0 || j.Inputs[last].Kind != Tick && j.Inputs[last].Kind != Hangup {
		return
	}
	in := j.Inputs[last]
	if in.Wakes > 1 {
		j.Inputs[last].Wakes--
		in.Wakes, last, j.Inputs = 1, last+1, append(j.Inputs, Input{})
	}
	in.Label, in.Pin = label, pin
	j.Inputs[last] = in
}

// live is what it takes to keep a pinned mechanism from showing the past for long.
type live struct {
	// wanted tells that the node has moved on unrecorded since the last command, or that the user had been watching the still.
	wanted bool
	// lead is how far the node's clock was ahead of the host's, and busyAt is when a step was last being played.
	lead, busyAt int64
	// drawn is the moment of the still.
	drawn [3]int64
}

// refreshMechanism keeps a still in step with the node, and goes back to it when the last scene has become old news.
func (b *Bench) refreshMechanism(p *page.Page) {
	l, view := &b.focus.live, b.Recorder.Pin.View
	l.wanted, l.lead = l.wanted || b.now-p.Now > l.lead, b.now-p.Now
	switch {
	case b.Player.Still != nil:
		now := [...]int64{b.now / stillMillis, b.Node.Stats.BytesIn, int64(len(b.Node.Clients()))}
		if recorder.IsMechanism(b.focus.window.View) && l.drawn != now {
			l.drawn = now
			b.drawStill()
		}
	case !b.Player.Finished(p):
		l.busyAt = p.Now
	case l.wanted && recorder.IsMechanism(view) && p.Now-l.busyAt >= lingerMillis:
		b.ShowMechanism(view)
	}
}

// RenderMechanisms is the list of views of the server as a whole, for a sidebar.
func (b *Bench) RenderMechanisms(p *page.Page) g.Node {
	item := func(label string, current bool, show func()) g.Node {
		return h.Li(p.Button(label, show, g.If(current, h.Aria("current", "true"))))
	}
	shown := b.ShownMechanism()
	return page.Section(p.T("bench.server"), h.Ul(h.Class("menu"),
		item("bench.keyspace", b.Player.Still != nil && b.focus.key == nil && shown == "", b.ShowKeyspace),
		g.Map(recorder.MechanismNames(), func(view string) g.Node {
			return item("view."+view, view == shown, func() { b.ShowMechanism(view) })
		})))
}
