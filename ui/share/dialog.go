package share

import (
	"html"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/page"
)

const (
	// MaxLink is the longest link that chat programs and mail can be trusted to carry. Past it, a world is a file.
	MaxLink = 8000
	// shownBytes is how much of a world's contents the dialog lists. The rest is a download.
	shownBytes = 40_000
)

// Button is the Share button, for a route's tools in the header.
func Button(p *page.Page, run func()) g.Node {
	return p.Button("share.share", run, h.ID("share"), h.Aria("haspopup", "dialog"))
}

// Offer shows the author what a world contains, and then gives them its link or its file.
// Describe puts an input into words, or returns "" for one that only lets time pass.
func Offer(p *page.Page, w World, describe func(Input) string) {
	token, err := Encode(w)
	if err != nil {
		p.Warn("share.too-much", MaxInputs, MaxBytes>>20)
		return
	}
	var contents strings.Builder
	for _, in := range w.Inputs {
		if line := describe(in); line != "" {
			contents.WriteString(line + "\n")
		}
	}
	o := &offer{link(p, w.Kind, token), contents.String()}
	p.Open(o.render)
}

type offer struct{ link, contents string }

func (o *offer) render(p *page.Page) g.Node {
	save := func(more ...g.Node) g.Node {
		return p.Button("share.save", func() {
			p.Download("world"+fileExtension, []byte(o.link+"\n"))
			p.Close()
		}, more...)
	}
	if len(o.link) > MaxLink {
		return page.Dialog(p.T("share.title"), g.Group{o.renderContents(p), h.P(p.T("share.as-file"))},
			OpenButton(p), p.Button("page.cancel", p.Close), save(page.Primary(), h.AutoFocus()))
	}
	copier := func(label, text string, more ...g.Node) g.Node {
		return p.Button(label, func() {
			p.Copy(text)
			p.Close()
			p.Notify(label + "-done")
		}, more...)
	}
	frame := `<iframe src="` + html.EscapeString(o.link+"&"+embedParam) + `" title="Redglass" width="100%" height="560" loading="lazy"></iframe>`
	return page.Dialog(p.T("share.title"),
		g.Group{
			o.renderContents(p),
			h.Input(h.Class("share-link"), h.ReadOnly(), h.Aria("label", p.Text("share.link")), h.Value(o.link)),
			h.Div(h.Class("share-ways"), copier("share.copy-embed", frame), save(), OpenButton(p)),
		},
		p.Button("page.close", p.Close), copier("share.copy", o.link, page.Primary(), h.AutoFocus()))
}

func (o *offer) renderContents(p *page.Page) g.Node {
	if o.contents == "" {
		return h.P(p.T("share.empty"))
	}
	return h.Div(h.Class("share-contents"), p.Cached("share-contents", o, func() g.Node {
		shown := strings.ToValidUTF8(o.contents[:min(len(o.contents), shownBytes)], "")
		return g.Group{
			h.P(h.ID("share-about"), p.T("share.contents", strings.Count(o.contents, "\n"))),
			h.Pre(h.TabIndex("0"), h.Role("group"), h.Aria("labelledby", "share-about"), g.Text(shown)),
			g.If(len(o.contents) > shownBytes,
				p.Button("share.list-all", func() { p.Download("world.txt", []byte(o.contents)) }, h.Class("quiet"))),
		}
	}))
}
