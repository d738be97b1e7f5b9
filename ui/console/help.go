package console

import (
	"bytes"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/cli"
	"github.com/redglass/redglass/ui/page"
)

// help is the answer to HELP, which a client gives by itself.
type help struct {
	topic  string
	docs   []cli.Doc
	groups []string
}

func lookUp(manual cli.Manual, words [][]byte) *help {
	topic := string(bytes.Join(words, []byte(" ")))
	return &help{topic, manual.Select(topic), manual.Groups()}
}

func (a *help) render(p *page.Page) g.Node {
	note := func(content ...g.Node) g.Node { return h.P(h.Class("note"), g.Group(content)) }
	if len(a.docs) > 0 {
		return g.Map(a.docs, func(doc cli.Doc) g.Node {
			return g.Group{
				h.Pre(h.Strong(h.Class("reply"), g.Text(doc.Name)), g.Text(" "+doc.Syntax)),
				note(g.Text(p.Lang.Summary(doc.Name, doc.Summary)), g.If(doc.Cost != "", g.Group{g.Text(" "), h.Code(g.Text(p.Lang.Cost(doc.Cost)))})),
			}
		})
	}
	return g.Group{
		g.If(a.topic != "", h.P(h.Class("note advice"), p.T("console.no-help", a.topic))),
		note(p.T("console.help")),
		note(p.T("console.help-groups", "@"+strings.Join(a.groups, " @"))),
		note(p.T("console.help-keys")),
	}
}
