package workbench

import (
	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/persist"
	"github.com/redglass/redglass/persist/disk"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/player"
	"github.com/redglass/redglass/visualize/diskview"
)

// CanFail reports whether the node's files are at hand for [Bench.AfterFailure].
func (b *Bench) CanFail() bool { return b.Source().Files() != nil }

// AfterFailure returns a scratch bench that has started from what a failure would leave of this one's files, and that
// shows which writes survived. This bench stays as it is.
func (b *Bench) AfterFailure(p *page.Page, failure diskview.Failure) (*Bench, error) {
	after, err := Begin(p, b.scriptFrom(failure.Leaves(b.Source().Files())))
	if err != nil {
		return nil, err
	}
	after.ShowMechanism(diskview.Name)
	after.Player.Add(&player.Scene{Label: p.Text("disk." + string(failure)), Frames: failure.Frames(b.Source(), after.Node, b.Recorder.Width)})
	return after, nil
}

// reboot starts a scratch node that has shut down from the files that it left, or empty if those do not load.
func (b *Bench) reboot(p *page.Page) {
	if err := b.start(p, b.scriptFrom(b.Source().Files())); err != nil {
		p.Warn("rewind.failed", err)
		_ = b.start(p, Script{Seed: b.Options.Seed, Start: b.now}) // only a file or a setting can be at fault
	} else {
		b.Console().Note("store.restarted")
	}
	p.WakeIn(0)
}

// scriptFrom starts a node with this one's settings from some files.
func (b *Bench) scriptFrom(files *disk.Simulated) Script {
	s := Script{Seed: b.Options.Seed, Start: b.now, FromSnapshot: true}
	s.Settings = append(b.settings(), config.Pair{Name: "appendonly", Value: b.Node.Config.Lookup("appendonly").Get()})
	for _, name := range files.Names() {
		s.Files = append(s.Files, persist.File{Name: name, Data: files.Content(name)})
	}
	return s
}
