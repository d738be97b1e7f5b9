// Package rewind makes a scratch bench from another's script, or from the link that holds one.
package rewind

import (
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/workbench"
)

// What a turn does before the page gets to answer, and what each input counts for. A wake counts for one.
const (
	workPerTurn = 2000
	commandWork = 10
	sceneWork   = 200
)

// A Replay gives a new bench the inputs of a script, a turn's worth at a time.
type Replay struct {
	Bench *workbench.Bench

	inputs      []workbench.Input
	done, total int
}

// Start begins a replay. It fails if the script's files or settings cannot be loaded.
func Start(p *page.Page, script workbench.Script) (*Replay, error) {
	bench, err := workbench.Begin(p, script)
	r := &Replay{Bench: bench, inputs: script.Inputs}
	for _, in := range r.inputs {
		r.total += work(in)
	}
	return r, err
}

func work(in workbench.Input) int {
	switch {
	case in.Label != "":
		return sceneWork
	case in.Wakes > 0:
		return in.Wakes
	}
	return commandWork
}

// Advance replays some more, and reports whether that was all.
func (r *Replay) Advance(p *page.Page) (done bool) {
	r.Bench.Recorder.Width = r.Bench.Player.Width(p)
	for limit := r.done + workPerTurn; len(r.inputs) > 0; {
		if r.done >= limit {
			p.WakeIn(0)
			return false
		}
		in := r.inputs[0]
		if in.Wakes > workPerTurn {
			in.Wakes, r.inputs[0].Wakes = workPerTurn, in.Wakes-workPerTurn
		} else {
			r.inputs = r.inputs[1:]
		}
		r.Bench.Redo(in)
		r.done += work(in)
	}
	return true
}

// Render shows how far the replay has come, above a button that gives it up.
func (r *Replay) Render(p *page.Page, cancel g.Node) g.Node {
	return h.Div(h.Class("vacant"), h.P(h.ID("replaying"), p.T("rewind.replaying")),
		h.Progress(h.Class("loading"), h.Aria("labelledby", "replaying"), h.Max(strconv.Itoa(r.total)), h.Value(strconv.Itoa(r.done))),
		cancel)
}
