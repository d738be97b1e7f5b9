// Package interview is the route "#/interview": questions, "myth or fact" cards, drills and challenges beside a live
// stage, a timed mock interview made of them, and a review of what was missed.
package interview

import (
	"encoding/binary"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/interview/bank"
	"github.com/redglass/redglass/ui/markup"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/search"
	"github.com/redglass/redglass/ui/text"
)

// The sections that are not a kind of the bank's.
const (
	drills   = "drills"
	mockName = "mock"
	review   = "review"
)

const home = "#/interview"

// seeds keeps the number of a drill short enough to read out to a class.
const seeds = 999_999

// A Trainer is the route.
type Trainer struct {
	bank    *bank.Bank
	loading bool
	failure error

	// open is the exercise that was shown last, outside the mock interview.
	open *sitting
	mock mock
}

// New makes the route.
func New() *Trainer { return new(Trainer) }

func link(name string) string { return home + "/" + name }

// address returns the section that is asked for, and the name of the exercise in it, if there is one.
func address(p *page.Page) (section, name string) {
	if section = page.Message(p.Path).Field(1); len(p.Path) > 2 {
		name = strings.Join(p.Path[1:], "/")
	}
	return section, name
}

func newSeed(p *page.Page) int {
	var bytes [4]byte
	p.Random(bytes[:])
	return 1 + int(binary.LittleEndian.Uint32(bytes[:])%seeds)
}

func drillName(kind string, seed int) string { return drills + "/" + kind + "/" + strconv.Itoa(seed) }

// Advance implements [page.Route].
func (t *Trainer) Advance(p *page.Page) {
	if !t.loading {
		t.loading = true
		bank.Load(p.Fetch, func(b *bank.Bank, err error) { t.bank, t.failure = b, err })
	}
	switch section, name := address(p); {
	case t.bank == nil:
	case section == mockName:
		t.mock.advance(p, t.bank)
	case name == "":
		t.open = nil
	default:
		if t.open == nil || t.open.name != name {
			t.open = sit(p, t.bank, name)
		}
		if t.open != nil {
			t.open.studio.Advance(p)
		}
	}
}

// Render implements [page.Route].
func (t *Trainer) Render(p *page.Page) g.Node {
	section, name := address(p)
	switch kind := bank.Kind(section); {
	case t.failure != nil:
		return h.Div(h.Class("vacant"), h.H1(p.T("interview.unloaded")), h.P(g.Text(t.failure.Error())),
			p.Button("course.retry", func() { t.loading, t.failure = false, nil }))
	case t.bank == nil:
		return h.Div(h.Class("vacant"), h.Role("status"), p.T("course.loading"))
	case section == mockName:
		return t.mock.render(p, t.bank)
	case t.open != nil:
		return t.renderOpen(p)
	case name != "":
	case section == "":
		return t.renderHome(p)
	case section == review:
		return t.renderReview(p)
	case section == drills:
		return renderDrills(p)
	case kind == bank.Questions || kind == bank.Cards || kind == bank.Challenges:
		return t.renderList(p, kind)
	}
	return h.Div(h.Class("vacant"), h.H1(p.T("interview.unknown")), h.A(h.Href(home), p.T("interview.title")))
}

// Index is the [search.Source] of the questions, cards and challenges.
func Index(p *page.Page, add func(search.Entry)) {
	bank.Load(p.Fetch, func(b *bank.Bank, err error) {
		if err != nil {
			p.Warn("search.incomplete")
			return
		}
		for _, it := range b.Items {
			entry := search.Entry{Kind: "interview." + string(it.Kind), Link: link(it.Name())}
			if it.Kind == bank.Questions {
				entry.Kind = "search.questions"
			}
			for _, lang := range []text.Lang{text.English, text.Chinese} {
				entry.Title[lang] = markup.Plain(lang, it.Title)
				entry.Body[lang], entry.Keywords = it.Words(lang)
			}
			add(entry)
		}
	})
}
