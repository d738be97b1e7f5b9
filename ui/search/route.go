package search

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/studio"
	"github.com/redglass/redglass/ui/text"
)

const (
	fieldID = "search-field"
	// firstResults is how many of each kind are shown until the user asks for more.
	firstResults = 6
	maxResults   = 100
)

// A Route is "#/search", which may carry a query as "?q=".
type Route struct {
	sources      []Source
	index        Index
	query, asked string
	started      bool
	// unfolded is the kind whose results are all shown.
	unfolded string
}

// New makes the route. Its sources are only read at the first visit.
func New(sources ...Source) *Route { return &Route{sources: append(sources, Commands)} }

// Fetch is for a Source. It tells the user if a file is missing from the results.
func Fetch(p *page.Page, path string, arrived func(content string)) {
	p.Fetch(path, func(content string, err error) {
		if err != nil {
			p.Warn("search.incomplete")
		} else {
			arrived(content)
		}
	})
}

// Commands is the Source of the command table. An entry has no link, as it says all there is.
func Commands(_ *page.Page, add func(Entry)) {
	for _, doc := range studio.Manual() {
		entry := Entry{Kind: "search.commands", Title: [2]string{doc.Name, doc.Name}, Usage: strings.TrimSpace(doc.Name + " " + doc.Syntax)}
		for _, lang := range []text.Lang{text.English, text.Chinese} {
			entry.Body[lang] = strings.TrimSpace(lang.Summary(doc.Name, doc.Summary) + " " + doc.Cost)
		}
		add(entry)
	}
}

// Advance implements [page.Route].
func (r *Route) Advance(p *page.Page) {
	if asked := p.Query.Get("q"); asked != r.asked {
		r.query, r.asked = asked, asked
		p.Fill(fieldID, asked)
	}
	if !r.started {
		r.started = true
		p.Focus(fieldID)
		for _, source := range r.sources {
			source(p, r.index.Add)
		}
	}
}

// Render implements [page.Route].
func (r *Route) Render(p *page.Page) g.Node {
	type state struct {
		query, unfolded string
		entries         int
	}
	return h.Div(h.Class("search"), h.H1(h.Label(h.For(fieldID), p.T("search.title"))),
		h.Input(h.ID(fieldID), h.Type("search"), h.Value(r.query), h.Placeholder(p.Text("search.examples")), h.AutoComplete("off"),
			p.OnInput(fieldID, func(value string) { r.query, r.unfolded = value, "" }),
			p.OnKey(fieldID, "Enter", func(e page.Event) { p.Go("#/search?q=" + url.QueryEscape(e.Value)) })),
		p.Cached("search-results", state{r.query, r.unfolded, len(r.index.entries)}, func() g.Node { return r.renderResults(p) }))
}

func (r *Route) renderResults(p *page.Page) g.Node {
	terms, found := Terms(r.query), r.index.Find(r.query)
	summary := text.Say("search.found", len(found))
	if len(terms) == 0 {
		summary = text.Say("search.about")
	}
	var kinds []string // the kind of the best result comes first
	for _, entry := range found {
		if !slices.Contains(kinds, entry.Kind) {
			kinds = append(kinds, entry.Kind)
		}
	}
	return g.Group{h.P(h.Class("muted"), h.Role("status"), p.Say(summary)), g.Map(kinds, func(kind string) g.Node {
		entries := slices.DeleteFunc(slices.Clone(found), func(e Entry) bool { return e.Kind != kind })
		shown := min(len(entries), firstResults)
		if kind == r.unfolded {
			shown = min(len(entries), maxResults)
		}
		return h.Section(h.Class("panel"), h.H2(p.T(kind), h.Small(g.Text(strconv.Itoa(len(entries))))),
			h.Ul(g.Map(entries[:shown], func(e Entry) g.Node { return renderEntry(p, e, terms) })),
			g.If(shown < len(entries) && kind != r.unfolded,
				h.Button(h.Type("button"), p.OnClick(kind+"-more", func() { r.unfolded = kind }), p.T("search.more"))))
	})}
}

func renderEntry(p *page.Page, e Entry, terms []string) g.Node {
	title := h.A(h.Href(e.Link), g.Text(e.Title[p.Lang]))
	if e.Link == "" {
		title = h.Code(g.Text(e.Usage))
	}
	return h.Li(title, h.P(highlight(excerpt(e.Body[p.Lang], terms), terms)))
}

// highlight marks the terms in a text.
func highlight(plain string, terms []string) (nodes g.Group) {
	letters, folded := []rune(plain), []rune(fold(plain))
	marked := make([]bool, len(letters))
	for _, term := range terms {
		for i, wanted := 0, []rune(term); i+len(wanted) <= len(folded); i++ {
			if slices.Equal(folded[i:i+len(wanted)], wanted) && (len(term) > 3 || len(terms) == 1) {
				copy(marked[i:], slices.Repeat([]bool{true}, len(wanted)))
			}
		}
	}
	for start, end := 0, 0; start < len(letters); start = end {
		for end < len(letters) && marked[end] == marked[start] {
			end++
		}
		if node := g.Text(string(letters[start:end])); marked[start] {
			nodes = append(nodes, h.Mark(node))
		} else {
			nodes = append(nodes, node)
		}
	}
	return nodes
}
