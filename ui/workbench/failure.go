package workbench

import (
	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/persist"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/player"
	"github.com/redglass/redglass/visualize/diskview"
)

// CanFail reports whether the node's files are at hand for [Bench.AfterFailure].
func (b *Bench) CanFail() bool { return b.Source().Files() != nil }

// AfterFailure returns a scratch bench that has started from what a failure would leave of this one's files, and that
// shows which writes survived. This bench stays as it is.
func (b *Bench) AfterFailure(p *page.Page, failure diskview.Failure) (*Bench, error) {
	s := Script{Seed: b.Options.Seed, Start: b.now, FromSnapshot: true}
	s.Settings = append(b.settings(), config.Pair{Name: "appendonly", Value: b.Node.Config.Lookup("appendonly").Get()})
	left := failure.Leaves(b.Source().Files())
	for _, name := range left.Names() {
		s.Files = append(s.Files, persist.File{Name: name, Data: left.Content(name)})
	}
	after, err := Begin(p, s)
	if err != nil {
		return nil, err
	}
	after.ShowMechanism(diskview.Name)
	after.Player.Add(&player.Scene{Label: p.Text("disk." + string(failure)), Frames: failure.Frames(b.Source(), after.Node, b.Recorder.Width)})
	return after, nil
}
