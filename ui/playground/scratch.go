package playground

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/clock"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/rewind"
	"github.com/redglass/redglass/ui/share"
	"github.com/redglass/redglass/ui/text"
	"github.com/redglass/redglass/ui/workbench"
)

const embed = "embed"

// A scratch is a world that takes the stored one's place on the bench: a demo, a branch, a copy or a link.
type scratch struct {
	bench  *workbench.Bench
	clock  clock.Clock
	banner text.Phrase
	// parent is the scratch world that this one was made from, if it was.
	parent *scratch

	// demo, if set, enters the commands.
	demo *showing
	// replay is set until the bench has caught up with its script, and then arrived is called.
	replay  *rewind.Replay
	arrived func(*scratch)
}

// enter puts a bench on the page.
func (pg *Playground) enter(p *page.Page, bench *workbench.Bench, banner text.Phrase) *scratch {
	s := &scratch{bench: bench, clock: clock.At(p, bench.Now()), banner: banner}
	bench.Clock = s.clock.Read
	pg.turnTo(s)
	return s
}

// enterScript is enterChild for a bench that has yet to be replayed.
func (pg *Playground) enterScript(p *page.Page, script workbench.Script, banner text.Phrase, arrived func(*scratch)) {
	replay, err := rewind.Start(p, script)
	if err != nil {
		p.Warn("rewind.failed", err)
		return
	}
	s := pg.enterChild(p, replay.Bench, banner)
	s.replay, s.arrived = replay, arrived
}

// enterChild is enter with a way back to the world on the page.
func (pg *Playground) enterChild(p *page.Page, bench *workbench.Bench, banner text.Phrase) *scratch {
	parent := pg.scratch
	if parent != nil {
		parent.parent = nil // or branches of branches would hold on to any number of nodes
	}
	s := pg.enter(p, bench, banner)
	s.parent = parent
	return s
}

// turnTo shows a scratch world, or the stored one if s is nil.
func (pg *Playground) turnTo(s *scratch) {
	presenting := pg.bench().Player.Presenting
	pg.scratch = s
	pg.bench().Player.Presenting = presenting
}

func (pg *Playground) goBack(p *page.Page, to *scratch) {
	if pg.turnTo(to); to == nil {
		share.Unlink(p)
	}
	p.Tell("offer-focus", pg.bench().Console().InputID())
}

func (s *scratch) advance(p *page.Page) {
	if s.replay != nil {
		// Frames are laid out once, so an embedded stage first has to be measured.
		if share.IsEmbedded(p) && p.Size(embed).Width == 0 || !s.replay.Advance(p) {
			return
		}
		s.replay, s.clock = nil, clock.At(p, s.bench.Now())
		s.arrived(s)
	}
	if s.demo != nil {
		s.demo.advance(p)
	} else {
		s.bench.Advance(p)
	}
}

// dress adds what marks the world as a scratch one, and the ways out of it.
func (pg *Playground) dress(p *page.Page, parts *workbench.Parts) {
	s := pg.scratch
	if s.replay != nil {
		parts.Cover = s.replay.Render(p, p.Button("page.cancel", func() { pg.goBack(p, s.parent) }))
	}
	if !share.IsEmbedded(p) {
		parts.Banner = h.Div(h.ID("scratch-banner"), h.Class("banner"), h.P(p.Say(s.banner)),
			g.If(s.parent != nil, p.Button("rewind.back", func() { pg.goBack(p, s.parent) })),
			p.Button("demo.leave", func() { pg.goBack(p, nil) }))
	}
}
