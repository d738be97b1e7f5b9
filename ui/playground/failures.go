package playground

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/text"
	"github.com/redglass/redglass/visualize/diskview"
)

// renderFailures offers a crash and a power cut while the disk is on the stage.
func (pg *Playground) renderFailures(p *page.Page) g.Node {
	if bench := pg.bench(); bench.ShownMechanism() != diskview.Name || !bench.CanFail() {
		return nil
	}
	return g.Map([]diskview.Failure{diskview.Crash, diskview.PowerCut}, func(failure diskview.Failure) g.Node {
		return p.Button("disk."+string(failure), func() { pg.fail(p, failure) }, h.Class("failure"), h.Title(p.Text("disk.failure-help")))
	})
}

func (pg *Playground) fail(p *page.Page, failure diskview.Failure) {
	bench, err := pg.bench().AfterFailure(p, failure)
	if err != nil {
		p.Warn("rewind.failed", err)
		return
	}
	bench.Console().Note("demo.welcome")
	pg.enterChild(p, bench, text.Say("disk.failure-banner", text.Say("disk."+string(failure))))
}
