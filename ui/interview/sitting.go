package interview

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/interview/bank"
	"github.com/redglass/redglass/ui/markup"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/progress"
	"github.com/redglass/redglass/ui/studio"
)

// Elements that take the focus when what had it has gone.
const (
	titleID   = "exercise-title"
	verdictID = "exercise-verdict"
)

// A sitting is one go at one exercise, in a world of its own.
type sitting struct {
	name string
	// item is nil for a drill.
	item    *bank.Item
	studio  *studio.Studio
	outcome outcome
	// awaitsMark is set once a question's answer is shown. The way on is then to say how it went.
	awaitsMark bool
	// body draws the exercise, below its title.
	body  func(*page.Page) g.Node
	title func(*page.Page) g.Node
}

// sit returns nil if no exercise has the name.
func sit(p *page.Page, b *bank.Bank, name string) *sitting {
	kind, seed, isDrill := parseDrill(name)
	s := &sitting{name: name, item: b.Find(name)}
	if s.item == nil && !isDrill {
		return nil
	}
	s.studio = studio.New(p)
	s.title = func(p *page.Page) g.Node { return renderTitle(p, b, name) }
	switch {
	case isDrill:
		s.body = newDrilling(s, kind.Make(seed)).render
	case s.item.Kind == bank.Questions:
		s.body = (&question{proof: newProof(s)}).render
	case s.item.Kind == bank.Cards:
		s.body = (&card{newProof(s), undecided}).render
	default:
		s.body = newChallenge(p, s).render
	}
	p.Focus(titleID)
	return s
}

func renderTitle(p *page.Page, b *bank.Bank, name string) g.Node {
	if it := b.Find(name); it != nil {
		return markup.Inline(p.Lang, it.Title)
	}
	kind, seed, _ := parseDrill(name)
	return p.T("interview.numbered", p.Text("drill.kind-"+kind.Name), strconv.Itoa(seed))
}

func (s *sitting) section() string {
	section, _, _ := strings.Cut(s.name, "/")
	return section
}

func (s *sitting) settle(p *page.Page, right bool) {
	s.outcome = outcomeOf(right)
	remember(p, s.name, s.outcome)
}

// restart takes the world back to where some steps lead, whatever was typed in the console.
func (s *sitting) restart(setup []experiment.Step) {
	s.studio.Reset()
	s.studio.Replay(setup)
}

// render lays the exercise out as a lesson is, between a header and a footer of the caller's.
func (s *sitting) render(p *page.Page, header, footer func() g.Node) g.Node {
	return h.Div(h.Class("lesson exercise"),
		h.Article(h.Class("panel lesson-text"),
			h.Header(p.Region("exercise-header", header)),
			h.Div(h.ID("sitting-"+s.name), h.Class("prose"), h.TabIndex("0"), h.Role("group"), h.Aria("labelledby", titleID),
				g.If(s.section() == string(bank.Cards), h.P(h.Class("eyebrow"), p.T("interview.textbook"))),
				h.H1(h.ID(titleID), h.TabIndex("-1"), s.title(p)), s.body(p)),
			h.Footer(h.Class("actions"), footer())),
		s.studio.RenderStage(p, nil),
		h.Button(h.Type("button"), h.Class("lesson-jump"), h.Data("reveals", "#"+titleID), p.OnClick("exercise-return", func() {}),
			p.T("interview.return")),
		s.studio.RenderConsole(p))
}

// renderTags names the topic, and the level unless that would give a card's verdict away.
func (s *sitting) renderTags(p *page.Page) g.Node {
	if s.item == nil {
		kind, _, _ := parseDrill(s.name)
		return h.Span(h.Class("muted"), p.T("interview.streak", progress.Load(p)[streakMark(kind.Name)].Value))
	}
	return g.Group{h.Span(h.Class("muted"), markup.Inline(p.Lang, s.item.Topic.Title)), renderLevel(p, s.item)}
}

func renderLevel(p *page.Page, it *bank.Item) g.Node {
	return g.Iff(it.Kind != bank.Cards, func() g.Node { return h.Small(h.Class("tag tag-"+it.Tag), p.T("interview.level-"+it.Tag)) })
}

// renderOpen is an exercise that was reached from a list, whose filter the address carries along.
func (t *Trainer) renderOpen(p *page.Page) g.Node {
	s, f := t.open, filterOf(p)
	back, label := link(s.section())+f.query(), "interview."+s.section()
	if f.review {
		back, label = link(review), "interview.review"
	}
	header := func() g.Node {
		return h.Div(h.Class("actions"), h.A(h.Href(back), page.Icon("back"), p.T(label)), s.renderTags(p))
	}
	return s.render(p, header, func() g.Node {
		next := func() {
			if name := t.following(p, f); name != "" {
				p.Go(link(name) + f.query())
			} else {
				p.Go(back)
			}
		}
		return renderOnward(p, s, next)
	})
}

func renderOnward(p *page.Page, s *sitting, next func()) g.Node {
	mark := func(right bool) func() {
		return func() {
			s.settle(p, right)
			next()
		}
	}
	buttons := p.Button("interview.next", next, page.Primary())
	if s.awaitsMark {
		buttons = g.Group{p.Button("interview.missed-it", mark(false)), p.Button("interview.had-it", mark(true), page.Primary())}
	} else if s.outcome == untried {
		buttons = p.Button("interview.skip", next)
	}
	return h.Div(h.Class("actions onward"), buttons)
}

// following returns the name of the exercise after the open one, or "" at the end of its list.
func (t *Trainer) following(p *page.Page, f filter) string {
	var names []string
	switch kind, _, isDrill := parseDrill(t.open.name); {
	case f.review:
		names = misses(progress.Load(p), t.bank)
		if t.open.outcome != untried { // it has left the queue, or gone to the back
			names = slices.DeleteFunc(names, func(name string) bool { return name == t.open.name })
		}
	case isDrill:
		return drillName(kind.Name, newSeed(p))
	default:
		for _, it := range f.apply(t.bank, t.open.item.Kind) {
			names = append(names, it.Name())
		}
	}
	return append(names, "")[slices.Index(names, t.open.name)+1]
}

// box is a titled part of an exercise. Its tone is one of the cards' in course.css, or "".
func box(tone string, title g.Node, content ...g.Node) g.Node {
	return h.Section(h.Class("prose card card-"+tone), h.H2(title), g.Group(content))
}

// undecided stands for no option.
const undecided = -1

// renderChoices draws options as buttons. Once one is chosen, they show which was right.
func renderChoices(p *page.Page, labels []g.Node, right, chosen int, choose func(int)) g.Node {
	buttons := make(g.Group, len(labels))
	for i, label := range labels {
		state := p.OnClick("choice-"+strconv.Itoa(i), func() { choose(i); p.Focus(verdictID) })
		if chosen != undecided {
			state = g.Group{h.Disabled(), g.If(i == right, h.Class("right")), g.If(i == chosen && i != right, h.Class("wrong"))}
		}
		buttons[i] = h.Button(h.Type("button"), state, label)
	}
	return h.Div(h.Class("options"), buttons)
}

func renderVerdict(p *page.Page, result outcome, more g.Node) g.Node {
	class, word := "right", "course.right"
	if result != known {
		class, word = "wrong", "course.wrong"
	}
	return h.P(h.ID(verdictID), h.TabIndex("-1"), h.Span(h.Class(class), p.T(word)), g.Text(" "), more)
}
