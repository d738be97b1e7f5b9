package playground

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/clock"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/player"
	"github.com/redglass/redglass/ui/text"
	"github.com/redglass/redglass/ui/workbench"
	"github.com/redglass/redglass/visualize"
)

func (pg *Playground) renderBranchButton(p *page.Page) g.Node {
	return p.Button("rewind.branch", func() { pg.branch(p) }, h.Title(p.Text("rewind.branch-help")))
}

// branch goes on in a scratch world from the step on the stage. A command is atomic, so from its last step that is
// after it, and from any other it is before it, with the command at the prompt.
func (pg *Playground) branch(p *page.Page) {
	from, present := pg.bench(), func() { pg.copyPresent(p, func(*scratch) {}) }
	take, ok := from.Take()
	if !ok {
		present()
		return
	}
	scene := from.Player.Scene()
	mark, banner, line := take.After, text.Say("rewind.after", scene.Label), ""
	_, step := from.Player.Position()
	before := step < len(scene.Frames)-1
	if before {
		mark, banner, line = take.Before, text.Say("rewind.before", scene.Label), lastCommand(from, take.After)
	}
	suggest := func(s *scratch) {
		if s.bench.Console().Suggest(p, line); before && take.Key != nil {
			s.bench.ShowKey(string(take.Key), visualize.Window{})
		}
	}
	if !pg.replayTo(p, mark, banner, suggest) {
		p.Confirm("rewind.too-old", text.Say("rewind.too-old-about"), "rewind.from-present", present)
	}
}

// lastCommand returns the command that led to a mark, unless it is too long to edit.
func lastCommand(b *workbench.Bench, mark workbench.Mark) string {
	const longest = 500
	if script, _ := b.ScriptTo(mark); len(script.Inputs) > 0 {
		for command := range script.Inputs[len(script.Inputs)-1].Commands() {
			if len(command.Source) <= longest {
				return command.Source
			}
		}
	}
	return ""
}

// replayTo enters the shown world as it was at a mark, and reports whether its journal reaches back that far.
func (pg *Playground) replayTo(p *page.Page, mark workbench.Mark, banner text.Phrase, arrived func(*scratch)) bool {
	script, ok := pg.bench().ScriptTo(mark)
	if ok {
		pg.enterCopy(p, script, mark, banner, arrived)
	}
	return ok
}

// copyPresent enters a copy of the shown world as it is now.
func (pg *Playground) copyPresent(p *page.Page, arrived func(*scratch)) {
	from, banner := pg.bench(), text.Say("rewind.copy")
	key, hasKey := from.ShownKey()
	show := func(s *scratch) {
		if hasKey {
			s.bench.ShowKey(key, visualize.Window{})
		}
		arrived(s)
	}
	if !pg.replayTo(p, from.Mark(), banner, show) {
		pg.enterCopy(p, from.Snapshot(), from.Mark(), banner, show)
	}
}

func (pg *Playground) enterCopy(p *page.Page, script workbench.Script, mark workbench.Mark, banner text.Phrase, arrived func(*scratch)) {
	paused := pg.scratch != nil && pg.scratch.clock.Paused()
	pg.enterScript(p, script, banner, func(s *scratch) {
		if script.FromSnapshot {
			s.banner = text.Say("rewind.snapshot", banner)
		} else if s.bench.Mark().Footprint != mark.Footprint {
			s.banner = text.Say("rewind.inexact", banner)
		}
		s.clock = clock.At(p, mark.At)
		s.clock.Pause(p, paused)
		s.bench.GoTo(0, player.MaxFrames, "")
		s.bench.Console().Note("demo.welcome")
		arrived(s)
	})
}

// renderClock draws the shown world's clock. The stored world's is always the host's: its deadlines are stored as
// times of day, so they would be wrong for good after any other.
func (pg *Playground) renderClock(p *page.Page) g.Node {
	if s := pg.scratch; s != nil {
		return s.clock.Render(p, func(change clock.Change) { change(&s.clock) })
	}
	if !pg.world.IsOpen() {
		return nil
	}
	return new(clock.Clock).Render(p, func(change clock.Change) {
		p.Confirm("clock.ask", text.Say("clock.ask-about"), "clock.copy", func() {
			pg.copyPresent(p, func(s *scratch) { change(&s.clock) })
		})
	})
}
