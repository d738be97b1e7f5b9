package player

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/share"
)

// presentingZoom is how much larger, in percent, a presenter's picture is drawn than it was laid out.
const presentingZoom = 160

// renderAudienceTools are the ways to show the picture to others: as a file, on a projector, or out of its frame.
func (pl *Player) renderAudienceTools(p *page.Page) g.Node {
	if share.IsEmbedded(p) {
		return h.A(h.Class("button"), h.Href(share.Unembedded(p)), h.Target("_blank"), h.Rel("noopener"), p.T("player.open-whole"))
	}
	return g.Group{
		pl.iconButton(p, "player.save", "save", func() { pl.offerPicture(p) }, h.Class("quiet"), h.Aria("haspopup", "dialog")),
		pl.iconButton(p, "player.present", "present", func() {
			pl.Presenting = !pl.Presenting
			p.Focus(pl.ID + "-canvas")
		}, h.Class("quiet"), page.Pressed(pl.Presenting)),
	}
}

// offerPicture pauses, so that the file holds the frame that the user was looking at.
func (pl *Player) offerPicture(p *page.Page) {
	pl.playing = false
	p.Open(func(p *page.Page) g.Node {
		save := func(format string, more ...g.Node) g.Node {
			return p.Button("player."+format, func() {
				p.Close()
				p.Tell("picture", pl.ID, format)
			}, more...)
		}
		return page.Dialog(p.T("player.save"), h.P(p.T("player.save-about")),
			p.Button("page.cancel", p.Close), save("png"), save("svg", page.Primary(), h.AutoFocus()))
	})
}
