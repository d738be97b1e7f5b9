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
	switch {
	case !recorder.IsMechanism(view) || b.observer != nil || b.Player.Still != nil && b.focus.window != (visualize.Window{View: view}):
		work()
		return
	case b.Player.Backlog() > maxBacklog:
		b.focus.behind = b.changes(work) || b.focus.behind
		return
	}
	before := b.Mark()
	recording := b.record(func() {
		b.Node.Trace.Attach(b.observer)
		work()
		b.Node.Trace.Attach(nil)
	})
	if len(recording.Frames) > 0 {
		b.journal.labelLast(label, b.Recorder.Pin)
		b.Player.Queue(&player.Scene{Label: label, Frames: recording.Frames, Detail: Take{recording, before, b.Mark()}})
	}
}

// changes does work, and reports whether that changed what a mechanism shows.
func (b *Bench) changes(work func()) bool {
	state := func() [4]int64 {
		_, synced := b.Node.Store.Positions()
		return [...]int64{int64(b.Node.Space.Len()), synced, b.Node.Stats.BytesOut, int64(b.Node.Store.Status().KeysSaved)}
	}
	before := state()
	work()
	return state() != before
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

// refreshMechanism keeps a still in step with the clock, and catches up with work that went unrecorded.
func (b *Bench) refreshMechanism(p *page.Page) {
	f := &b.focus
	switch view := b.Recorder.Pin.View; {
	case b.Player.Still != nil:
		if now := [2]int64{b.now / stillMillis, b.Node.Stats.BytesIn}; recorder.IsMechanism(f.window.View) && (f.behind || f.at != now) {
			f.at = now
			b.drawStill()
		}
		f.behind = false
	case f.behind && recorder.IsMechanism(view) && b.Player.Finished(p):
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
