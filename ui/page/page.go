// Package page is what every component stands on: events come in from the host, and patches and effects go out.
//
// After each event the whole page is rendered again, and the regions whose HTML changed are sent. A component is
// a plain struct with a Render(*Page) method. It names its handlers while it renders, and if it moves by itself it
// also has an Advance(*Page) method that asks for the next turn with WakeIn. So nothing is subscribed to,
// and a component that is no longer shown needs no tidying up.
package page

import (
	"net/url"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"

	"github.com/redglass/redglass/ui/text"
)

// A Message is what crosses to or from the host: a kind, then its fields. wasm/playground/protocol.ts lists them.
type Message []string

// Field returns field i, or "" if there is none.
func (m Message) Field(i int) string {
	if i < len(m) {
		return m[i]
	}
	return ""
}

// Int returns field i as a number, or 0.
func (m Message) Int(i int) int {
	n, _ := strconv.Atoi(m.Field(i))
	return n
}

// A Route is one screen, such as the playground or a lab. It lives as long as the page does.
type Route interface {
	// Advance comes before each Render. It reads Page.Path and moves whatever moves by itself.
	Advance(*Page)
	Render(*Page) g.Node
}

// A Page is the browser tab as components see it.
type Page struct {
	Lang text.Lang
	// Now is the host's clock, in Unix milliseconds.
	Now int64
	// Path is the address after "#/", split at its slashes and unescaped. Query is what follows its "?".
	Path  []string
	Query url.Values
	// Base is the page's address up to the "#", for making links.
	Base string
	// Parcel is what one route leaves for the route that it sends the user to, which sets it to nil again.
	Parcel any
	// Calm is set if the user prefers reduced motion.
	Calm bool
	// Random fills a buffer from the host's cryptographic source.
	Random func([]byte)

	regions
	out     []Message
	wakeAt  int64
	records map[string]string
	sizes   map[string]Size
	owners  map[string]any
	waiting map[string]func(Message, error)
	asked   int
	notices []notice
	dialog  func(*Page) g.Node
}

// New makes a page that has shown nothing yet.
func New(random func([]byte)) *Page {
	return &Page{
		Random:  random,
		records: map[string]string{},
		sizes:   map[string]Size{},
		owners:  map[string]any{},
		waiting: map[string]func(Message, error){},
	}
}

// Text is a catalogue entry as plain text, for attributes.
func (p *Page) Text(id string, args ...any) string { return p.Lang.Text(id, args...) }

// T is a catalogue entry as HTML.
func (p *Page) T(id string, args ...any) g.Node { return p.Lang.HTML(id, args...) }

// Say is a phrase as HTML.
func (p *Page) Say(phrase text.Phrase) g.Node { return p.T(phrase.ID, phrase.Args...) }

// Plain is a phrase as plain text.
func (p *Page) Plain(phrase text.Phrase) string { return p.Text(phrase.ID, phrase.Args...) }

// WakeIn asks for another turn within ms milliseconds. The request holds for one turn: ask again in each Advance.
func (p *Page) WakeIn(ms int64) {
	if at := p.Now + max(ms, 0); p.wakeAt == 0 || at < p.wakeAt {
		p.wakeAt = at
	}
}

// Receive takes one message from the host.
func (p *Page) Receive(m Message) {
	switch m.Field(0) {
	case "event":
		p.dispatch(m[1:])
	case "answer":
		p.answer(m[1:])
	case "address":
		p.setAddress(m.Field(1))
	case "record":
		p.records[m.Field(1)] = m.Field(2)
	case "size":
		p.sizes[m.Field(1)] = Size{m.Int(2), m.Int(3)}
	case "calm":
		p.Calm = m.Field(1) == "true"
	}
}

// Flush renders the page and returns all that the host has to do: patches first, then effects.
func (p *Page) Flush(render func() g.Node) []Message {
	patches := p.paint(render)
	if p.wakeAt != 0 {
		p.Tell("wake", strconv.FormatInt(p.wakeAt-p.Now, 10))
	}
	out := slices.Concat(patches, p.out)
	p.out, p.wakeAt = nil, 0
	return out
}
