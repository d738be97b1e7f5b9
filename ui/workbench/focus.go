package workbench

import (
	"fmt"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/ui/cli"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/player"
	"github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/recorder"
)

const maxLabel = 60

// A subject is a key, or a whole database if the key is nil.
type subject struct {
	db  int
	key []byte
}

// focus is what the stage is about while it shows a still, and what the still was drawn from.
type focus struct {
	subject
	window visualize.Window
	pinned bool
	drawn  stamp
	width  int
	live   live
}

// A Take is the Detail of a bench's scene: what the recorder saw, and where the input lies in the journal.
type Take struct {
	recorder.Recording
	Before, After Mark
}

// Label names a command's scene.
func Label(command cli.Command) string {
	label := []rune(command.Source[:min(len(command.Source), 4*maxLabel)])
	if len(label) > maxLabel {
		label = append(label[:maxLabel], '…')
	}
	return string(label)
}

// watch applies an input with the recorder on, and plays what it saw.
func (b *Bench) watch(in Input) {
	b.now = max(b.now, in.At)
	before := b.Mark()
	b.Recorder.Pin, b.focus.live.wanted = in.Pin, false
	recording := b.record(func() { b.apply(in) })
	b.Player.Add(&player.Scene{Label: in.Label, Frames: recording.Frames, Detail: Take{recording, before, b.Mark()}})
}

// record returns what the recorder saw of work, which attaches the observer.
func (b *Bench) record(work func()) recorder.Recording {
	b.observer = trace.ObserverFunc(func(step trace.Step) {
		defer b.survive()
		if b.fault == "" {
			b.Recorder.Observe(step)
		}
	})
	work()
	b.observer = nil
	defer b.survive()
	return b.Recorder.Take()
}

// survive keeps a bug in a view from ending the command that it was drawing. Views only read, so the node is sound.
func (b *Bench) survive() {
	if cause := recover(); cause != nil {
		b.fault = fmt.Sprint(cause)
	}
}

// Take is that of the scene on the stage, if there is one.
func (b *Bench) Take() (take Take, ok bool) {
	if scene := b.Player.Scene(); scene != nil {
		take, ok = scene.Detail.(Take)
	}
	return take, ok
}

// shown is what is on the stage.
func (b *Bench) shown() subject {
	if recording, ok := b.Take(); ok {
		return subject{recording.DB, recording.Key}
	}
	if b.Player.Still == nil {
		return subject{db: b.dbIndex()}
	}
	return b.focus.subject
}

// ShownKey returns the key on the stage, if one of the selected database is there.
func (b *Bench) ShownKey() (name string, ok bool) {
	shown := b.shown()
	return string(shown.key), shown.key != nil && shown.db == b.dbIndex() && b.DB().Keys.Peek(shown.key) != nil
}

func (b *Bench) show(s subject, window visualize.Window) {
	if is := recorder.IsMechanism(window.View); is || recorder.IsMechanism(b.focus.window.View) {
		b.focus.pinned = is // or the next command would take it away
	}
	b.focus.subject, b.focus.window = s, window
	b.drawStill()
	b.pin(b.focus.pinned)
}

func (b *Bench) drawStill() {
	defer b.survive()
	f := &b.focus
	f.drawn, f.width = b.stamp(), b.Recorder.Width
	b.Player.Still = b.Recorder.Still(f.db, f.key, f.window)
}

// refreshStill keeps a still in step with the node and the size of the stage.
func (b *Bench) refreshStill() {
	if f := &b.focus; b.Player.Still != nil && (f.drawn != b.stamp() || f.width != b.Recorder.Width) {
		b.drawStill()
	}
}

// ShowKey puts a key of the selected database on the stage, at rest.
func (b *Bench) ShowKey(name string, window visualize.Window) {
	b.Recorder.Pin.View = window.View
	b.show(subject{b.dbIndex(), append([]byte{}, name...)}, window)
}

// ShowKeyspace puts the selected database's table on the stage.
func (b *Bench) ShowKeyspace() {
	b.show(subject{db: b.dbIndex()}, visualize.Window{View: recorder.Keyspace})
}

// Clear empties the stage and the history. Call it after changing the node by any other way than Apply.
func (b *Bench) Clear() {
	b.journal.close()
	b.Player.Clear()
	b.focus, b.Recorder.Pin, b.keys.stale = focus{}, recorder.Pin{}, true
}

// Spot says what is on the stage: how many scenes lie after it, its step, and the still that covers it, if one does.
func (b *Bench) Spot() (later, step int, still string) {
	scene, step := b.Player.Position()
	if f := &b.focus; b.Player.Still != nil {
		still = strconv.Itoa(f.db) + " " + f.window.String()
		if f.key != nil {
			still += " " + string(f.key)
		}
	}
	return max(len(b.Player.Scenes())-1-scene, 0), step, still
}

// GoTo pauses the stage at a Spot, or at the nearest that there is.
func (b *Bench) GoTo(later, step int, still string) {
	b.Player.Seek(len(b.Player.Scenes())-1-later, step)
	view := b.ShownMechanism()
	b.pin(view != "" && view == b.Recorder.Pin.View) // or it would not follow the clock
	number, rest, found := strings.Cut(still, " ")
	if db, _ := strconv.Atoi(number); found && db >= 0 && db < len(b.Node.Space.DBs) {
		s := subject{db: db}
		window, key, hasKey := strings.Cut(rest, " ")
		if hasKey {
			s.key = append([]byte{}, key...)
		}
		b.show(s, visualize.ParseWindow(window))
	}
}

func (b *Bench) pan(window visualize.Window) { b.show(b.shown(), window) }

// pin holds the stage on what it shows, or lets it follow each command again.
func (b *Bench) pin(on bool) {
	pin := &b.Recorder.Pin
	switch b.focus.pinned = on; {
	case on && b.Player.Frame() != nil:
		*pin = recorder.Pin{Key: b.shown().key, View: b.Player.Frame().Window.View}
		if pin.View == recorder.Keyspace || recorder.IsMechanism(pin.View) {
			pin.Key = nil
		}
	case pin.View == recorder.Keyspace || recorder.IsMechanism(pin.View):
		*pin = recorder.Pin{}
	default:
		pin.Key = nil
	}
}

func (b *Bench) renderStageTools(p *page.Page) g.Node {
	frame, shown := b.Player.Frame(), b.shown()
	if frame == nil {
		return nil
	}
	var views []string
	if e := b.Node.Space.DBs[shown.db].Keys.Peek(shown.key); e != nil && shown.key != nil {
		views = recorder.Views(&e.Value)
	}
	return g.Group{
		g.Map(views, func(view string) g.Node {
			return p.Button("view."+view, func() {
				b.Recorder.Pin.View = view
				b.show(shown, visualize.Window{View: view})
			}, page.Pressed(view == frame.Window.View))
		}),
		p.Button("bench.pin", func() { b.pin(!b.focus.pinned) },
			h.ID("pin"), page.Pressed(b.focus.pinned), h.Title(p.Text("bench.pin-help"))),
	}
}

func (b *Bench) renderCommandFacts(p *page.Page) g.Node {
	recording, ok := b.Take()
	if !ok {
		return nil
	}
	var rows g.Group
	if cmd := recording.Command; cmd != nil && cmd.Cost != "" {
		rows = append(rows, page.Fact(p.T("bench.cost"), p.Lang.Cost(cmd.Cost)))
	}
	more := ""
	if recording.CutShort {
		more = "+"
	}
	for _, count := range recording.Work {
		rows = append(rows, page.Fact(visualize.Translator(p.Lang.Spans).HTML(count.Label), strconv.Itoa(count.N)+more))
	}
	return page.Section(p.T("bench.this-command"), b.Player.RenderHistory(p), g.If(len(rows) > 0, page.Facts(rows)))
}
