package interview

import (
	"cmp"
	"hash/crc32"
	"net/url"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/interview/bank"
	"github.com/redglass/redglass/ui/interview/drill"
	"github.com/redglass/redglass/ui/markup"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/progress"
	"github.com/redglass/redglass/ui/text"
)

// A filter narrows a list. It is kept in the address, so that Next stays within the list.
type filter struct {
	topic, level string
	review       bool
}

func filterOf(p *page.Page) filter {
	return filter{p.Query.Get("topic"), p.Query.Get("level"), p.Query.Has(review)}
}

func (f filter) query() string {
	values := url.Values{}
	if f.topic != "" {
		values.Set("topic", f.topic)
	}
	if f.level != "" {
		values.Set("level", f.level)
	}
	switch {
	case f.review:
		return "?" + review
	case len(values) == 0:
		return ""
	}
	return "?" + values.Encode()
}

// apply goes by topic, and within it from easy to hard. Cards come in a fixed jumble, as their order would tell the facts.
func (f filter) apply(b *bank.Bank, kind bank.Kind) []*bank.Item {
	items := b.Select(func(it *bank.Item) bool {
		return it.Kind == kind && (f.topic == "" || f.topic == it.Topic.ID) && (f.level == "" || f.level == it.Tag || kind == bank.Cards)
	})
	rank := func(it *bank.Item) int64 {
		if kind == bank.Cards {
			return int64(crc32.ChecksumIEEE([]byte(it.Title)))
		}
		return int64(slices.Index(bank.Levels(), it.Tag))
	}
	slices.SortStableFunc(items, func(x, y *bank.Item) int {
		return cmp.Or(slices.Index(b.Topics, x.Topic)-slices.Index(b.Topics, y.Topic), cmp.Compare(rank(x), rank(y)))
	})
	return items
}

// renderFields are the filter's two menus. Cards have no level.
func (f filter) renderFields(p *page.Page, topics []*bank.Topic, levelled bool, change func(filter)) g.Node {
	option := func(value, chosen string, label g.Node) g.Node {
		return h.Option(h.Value(value), g.If(value == chosen, h.Selected()), label)
	}
	return g.Group{
		h.Select(h.Aria("label", p.Text("interview.topic")), p.OnInput("topic", func(id string) { change(filter{topic: id, level: f.level}) }),
			option("", f.topic, p.T("interview.all-topics")),
			g.Map(topics, func(topic *bank.Topic) g.Node {
				return option(topic.ID, f.topic, g.Text(markup.Plain(p.Lang, topic.Title)))
			})),
		g.If(levelled, h.Select(h.Aria("label", p.Text("interview.level")), p.OnInput("level", func(level string) { change(filter{topic: f.topic, level: level}) }),
			option("", f.level, p.T("interview.all-levels")),
			g.Map(bank.Levels(), func(level string) g.Node { return option(level, f.level, p.T("interview.level-"+level)) }))),
	}
}

func topicsOf(items []*bank.Item) (topics []*bank.Topic) {
	for _, it := range items {
		topics = append(topics, it.Topic)
	}
	return slices.Compact(topics)
}

// renderSection is a page below the trainer's home, with things to do under its introduction.
func renderSection(p *page.Page, section string, actions g.Node, content ...g.Node) g.Node {
	return h.Div(h.ID("interview-"+section), h.Class("course trainer"),
		h.Header(h.A(h.Href(home), page.Icon("back"), p.T("interview.title")), h.H1(p.T("interview."+section)),
			h.P(p.T("interview."+section+"-about")), g.If(actions != nil, h.Div(h.Class("actions"), actions))),
		g.Group(content))
}

func renderMark(p *page.Page, result outcome) g.Node {
	label := map[outcome]string{known: "interview.mark-known", missed: "interview.mark-missed"}[result]
	if label == "" {
		return h.Span(h.Class("mark"))
	}
	class, sign := "mark mark-known", "✓"
	if result == missed {
		class, sign = "mark mark-missed", "✕"
	}
	return h.Span(h.Class(class), h.Role("img"), h.Aria("label", p.Text(label)), g.Text(sign))
}

func renderRow(p *page.Page, href string, result outcome, title, note g.Node) g.Node {
	return h.Li(h.A(h.Href(href), renderMark(p, result), h.Span(title), note))
}

// renderMixedRow is a row of a list that holds several kinds.
func renderMixedRow(p *page.Page, b *bank.Bank, name, query string, result outcome) g.Node {
	section := drills
	if it := b.Find(name); it != nil {
		section = string(it.Kind)
	}
	return renderRow(p, link(name)+query, result, renderTitle(p, b, name), h.Small(p.T("interview."+section)))
}

func (t *Trainer) renderList(p *page.Page, kind bank.Kind) g.Node {
	f, record := filterOf(p), progress.Load(p)
	items := f.apply(t.bank, kind)
	var start g.Node
	if i := slices.IndexFunc(items, func(it *bank.Item) bool { return standing(record, it) == untried }); i >= 0 {
		start = h.A(h.Class("button primary"), h.Href(link(items[i].Name())+f.query()), p.T("interview.practise"))
	}
	actions := g.Group{
		start, f.renderFields(p, topicsOf(t.bank.Of(kind)), kind != bank.Cards, func(f filter) { p.Go(link(string(kind)) + f.query()) }),
		h.Span(h.Class("muted"), h.Role("status"), p.T("interview.known-of", countKnown(record, items), len(items))),
	}
	return renderSection(p, string(kind), actions, h.Div(h.Class("chapters"), g.Map(topicsOf(items), func(topic *bank.Topic) g.Node {
		return h.Section(h.Class("panel"), h.H2(markup.Inline(p.Lang, topic.Title)), h.Ol(g.Map(items, func(it *bank.Item) g.Node {
			return g.Iff(it.Topic == topic, func() g.Node {
				return renderRow(p, link(it.Name())+f.query(), standing(record, it), markup.Inline(p.Lang, it.Title), renderLevel(p, it))
			})
		})))
	})))
}

func renderTile(p *page.Page, href, title string, state text.Phrase, more g.Node) g.Node {
	return h.A(h.Class("panel tile"), h.Href(href), h.H2(p.T(title)), h.P(p.T(title+"-about")), h.Small(p.Say(state)), more)
}

// renderDrills takes each seed from the time of the last answer, so a link changes only when its drill has been done.
func renderDrills(p *page.Page) g.Node {
	record := progress.Load(p)
	return renderSection(p, drills, nil, h.Div(h.Class("tiles"), g.Map(drill.Kinds(), func(kind drill.Kind) g.Node {
		streak := record[streakMark(kind.Name)]
		seed := 1 + int(uint64(streak.At)%seeds)
		return renderTile(p, link(drillName(kind.Name, seed)), "drill.kind-"+kind.Name, text.Say("interview.streak", streak.Value), nil)
	})))
}

func (t *Trainer) renderHome(p *page.Page) g.Node {
	record := progress.Load(p)
	tile := func(section string, state text.Phrase, more g.Node) g.Node {
		return renderTile(p, link(section), "interview."+section, state, more)
	}
	shelf := func(kind bank.Kind) g.Node {
		items := t.bank.Of(kind)
		done := countKnown(record, items)
		return tile(string(kind), text.Say("interview.known-of", done, len(items)), renderBar(done, len(items)))
	}
	lastMock := text.Say("interview.no-mock")
	if mark, sat := record[mockMark]; sat {
		lastMock = text.Say("interview.last-mock", mark.Value)
	}
	return h.Div(h.Class("course trainer"),
		h.Header(h.H1(p.T("interview.title")), h.P(p.T("interview.about")),
			h.Div(h.Class("actions"), h.A(h.Class("button primary"), h.Href(link(mockName)), p.T("interview.take-mock")))),
		h.Div(h.Class("tiles"), shelf(bank.Questions), shelf(bank.Cards), shelf(bank.Challenges),
			tile(drills, text.Say("interview.drill-kinds", len(drill.Kinds())), nil), tile(mockName, lastMock, nil),
			tile(review, text.Say("interview.to-review", len(misses(record, t.bank))), nil)),
		h.Footer(h.Class("panel"), h.P(p.T("interview.stored")), h.Div(h.Class("actions"), progress.Buttons(p))))
}

// renderBar repeats a count that stands beside it in words.
func renderBar(done, all int) g.Node {
	return h.Progress(h.Aria("hidden", "true"), h.Value(strconv.Itoa(done)), h.Max(strconv.Itoa(max(all, 1))))
}

func (t *Trainer) renderReview(p *page.Page) g.Node {
	names, query := misses(progress.Load(p), t.bank), filter{review: true}.query()
	if len(names) == 0 {
		return renderSection(p, review, nil, h.P(h.Class("panel"), p.T("interview.nothing-missed")))
	}
	return renderSection(p, review, h.A(h.Class("button primary"), h.Href(link(names[0])+query), p.T("interview.go-through", len(names))),
		renderRows(g.Map(names, func(name string) g.Node { return renderMixedRow(p, t.bank, name, query, missed) })))
}

func renderRows(rows g.Node) g.Node { return h.Div(h.Class("chapters single panel"), h.Ol(rows)) }
