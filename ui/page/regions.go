package page

import (
	"io"
	"strings"

	g "maragu.dev/gomponents"
)

// Root is the id of the outermost region, which index.html holds.
const Root = "app"

// A region is a part of the page that is sent as a whole. The regions inside it appear as empty placeholders.
type region struct {
	id       string
	key      any
	lang     uint8
	html     string
	handlers []handler
	children []*region
	byID     map[string]*region
}

type regions struct {
	root    *region
	current *region // being rendered
	before  *region // what current was at the last turn, or nil
	patches []Message
}

// Region marks a part of the page that changes on its own, so that a change to it sends nothing else.
// The id is unique in the page. The wrapper element takes no part in layout.
func (p *Page) Region(id string, render func() g.Node) g.Node { return p.Cached(id, nil, render) }

// Cached is a Region that is only rendered again when the language or key changes. The key is comparable, and
// has to cover all that render reads, the regions inside it included.
func (p *Page) Cached(id string, key any, render func() g.Node) g.Node {
	return g.NodeFunc(func(w io.Writer) error {
		parent := p.current
		var before *region
		if p.before != nil {
			before = p.before.byID[id]
		}
		child := p.renderRegion(id, key, before, render)
		if parent.byID == nil {
			parent.byID = map[string]*region{}
		}
		parent.children, parent.byID[id] = append(parent.children, child), child
		return g.El("div", g.Attr("id", id), g.Attr("data-region")).Render(w)
	})
}

func (p *Page) renderRegion(id string, key any, before *region, render func() g.Node) *region {
	if key != nil && before != nil && before.key == key && before.lang == uint8(p.Lang) {
		return before
	}
	r := &region{id: id, key: key, lang: uint8(p.Lang)}
	outer, outerBefore, slot := p.current, p.before, len(p.patches)
	p.current, p.before = r, before
	p.patches = append(p.patches, nil) // a region's patch goes ahead of its children's, which need their placeholders
	var html strings.Builder
	if node := render(); node != nil {
		_ = node.Render(&html) // a Builder takes every write
	}
	p.current, p.before, r.html = outer, outerBefore, html.String()
	if before == nil || before.html != r.html {
		p.patches[slot] = Message{"patch", id, r.html}
	}
	return r
}

func (p *Page) paint(render func() g.Node) (patches []Message) {
	p.patches = p.patches[:0]
	p.root = p.renderRegion(Root, nil, p.root, render)
	for _, patch := range p.patches {
		if patch != nil {
			patches = append(patches, patch)
		}
	}
	clear(p.patches)
	return patches
}

// find looks for a handler in the region and those inside it.
func (r *region) find(kind, name string) func(Event) {
	for _, h := range r.handlers {
		if h.kind == kind && h.name == name {
			return h.run
		}
	}
	for _, child := range r.children {
		if run := child.find(kind, name); run != nil {
			return run
		}
	}
	return nil
}
