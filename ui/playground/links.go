package playground

import (
	"github.com/redglass/redglass/ui/excerpt"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/rewind"
	"github.com/redglass/redglass/ui/share"
	"github.com/redglass/redglass/ui/text"
	"github.com/redglass/redglass/ui/workbench"
	"github.com/redglass/redglass/visualize"
)

// A Guest is a bench that another route leaves as the page's Parcel, for the user to explore.
type Guest struct {
	Bench  *workbench.Bench
	Banner text.Phrase
}

// receive enters the world that a link, a file or another route has brought.
func (pg *Playground) receive(p *page.Page) {
	if guest, ok := p.Parcel.(Guest); ok {
		p.Parcel = nil
		pg.enter(p, guest.Bench, guest.Banner)
	}
	w, ok := pg.inbox.Take(p, "")
	if !ok {
		return
	}
	script, err := rewind.Unpack(w)
	if err != nil {
		share.Refuse(p, err)
		return
	}
	pg.enterScript(p, script, text.Say("rewind.shared"), func(s *scratch) {
		s.clock.Pause(p, true) // or the picture's keys would expire while it is being read
		s.bench.GoTo(w.Step.Scene, w.Step.Frame, w.Step.View)
	})
}

// share offers the shown world. If its history is private, it offers a new world with the values of some keys.
func (pg *Playground) share(p *page.Page) {
	why := "excerpt.stored"
	if pg.scratch != nil {
		if w, ok := rewind.Pack(pg.scratch.bench); ok {
			share.Offer(p, w, rewind.Describe)
			return
		}
		why = "excerpt.private"
	}
	excerpt.Choose(p, pg.bench(), why, func(script workbench.Script, firstKey string) {
		pg.enterScript(p, script, text.Say("excerpt.banner"), func(s *scratch) {
			if s.bench.DB().Keys.Len() > 0 {
				s.bench.ShowKey(firstKey, visualize.Window{})
				pg.share(p)
			}
		})
	})
}
