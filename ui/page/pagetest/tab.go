// Package pagetest stands in for the browser, so that components and routes are tested by go test.
package pagetest

import (
	"html"
	"regexp"
	"strconv"
	"strings"
	"testing"

	g "maragu.dev/gomponents"

	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/text"
)

// Start is when every Tab's clock starts, in Unix milliseconds.
const Start = 1_800_000_000_000

// A Turn takes the time and the host's messages, and returns what the host is to do.
type Turn func(now int64, messages []page.Message) []page.Message

// A Tab holds the page that a Turn has drawn, and acts on it as a user would.
type Tab struct {
	Now int64
	// Effects are the messages that were neither patches nor timers, oldest first.
	Effects []page.Message
	// Between, if set, does the host's own work after each turn, and reports whether that calls for another.
	Between func() bool

	t       testing.TB
	turn    Turn
	regions map[string]string
	wakeAt  int64
}

// New opens a tab. It shows nothing until the first Send.
func New(t testing.TB, turn Turn) *Tab {
	return &Tab{Now: Start, t: t, turn: turn, regions: map[string]string{}}
}

// Show opens a tab on one route, made with the tab's page.
func Show(t testing.TB, route func(*page.Page) page.Route) *Tab {
	p := page.New(func(b []byte) { clear(b) })
	p.Now = Start
	r := route(p)
	tab := New(t, func(now int64, messages []page.Message) []page.Message {
		p.Now = now
		for _, m := range messages {
			p.Receive(m)
		}
		r.Advance(p)
		return p.Flush(func() g.Node { return g.Group{r.Render(p), p.Overlays()} })
	})
	tab.Send()
	return tab
}

// Send gives the page messages, and then turns until nothing more is due at once.
// It fails the test if the page shows a gap in the catalogue, or reports a fault.
func (tab *Tab) Send(messages ...page.Message) {
	tab.t.Helper()
	for again := true; again; messages = nil {
		tab.wakeAt = 0
		for _, m := range tab.turn(tab.Now, messages) {
			switch m[0] {
			case "patch":
				tab.regions[m[1]] = m[2]
				if _, gap, found := strings.Cut(m[2], text.Missing); found {
					tab.t.Fatalf("the catalogue lacks %.60s", gap)
				}
			case "fault":
				tab.t.Fatal(m[1])
			case "wake":
				tab.wakeAt = tab.Now + int64(m.Int(1))
			default:
				tab.Effects = append(tab.Effects, m)
			}
		}
		again = tab.Between != nil && tab.Between() || tab.wakeAt == tab.Now
	}
}

// Wait lets milliseconds pass, with a turn whenever the page has asked for one.
func (tab *Tab) Wait(ms int64) {
	tab.t.Helper()
	end := tab.Now + ms
	for tab.wakeAt != 0 && tab.wakeAt <= end {
		tab.Now = tab.wakeAt
		tab.Send()
	}
	tab.Now = end
}

// Event acts on the element whose handler has a name. It fails the test if the page has none.
func (tab *Tab) Event(kind, name string, fields ...string) {
	tab.t.Helper()
	if !strings.Contains(tab.HTML(), "data-on-"+kind+`="`+html.EscapeString(name)+`"`) {
		tab.t.Fatalf("nothing called %s takes a %s event in:\n%s", name, kind, tab.Text())
	}
	tab.Send(append(page.Message{"event", kind, name}, fields...))
}

// Click clicks the element whose handler has a name, which for a [page.Page.Button] is its label's id.
func (tab *Tab) Click(name string) { tab.t.Helper(); tab.Event("click", name) }

// Pick gives files, each a name and then its content, to a file input or drop zone.
func (tab *Tab) Pick(name string, files ...string) {
	tab.t.Helper()
	tab.Event("files", name, append([]string{"", ""}, files...)...)
}

// Press presses a key in the first console, whose field holds value.
func (tab *Tab) Press(key, value string) { tab.t.Helper(); tab.Event("key", "console-1", value, key) }

// Run enters text in the first console, and returns the last reply in the page.
func (tab *Tab) Run(input string) string {
	tab.t.Helper()
	tab.Event("input", "console-1", input)
	tab.Press("Enter", input)
	return tab.Last("data-reply")
}

// LastEffect returns the fields of the latest effect of a kind, or nil.
func (tab *Tab) LastEffect(kind string) (fields page.Message) {
	for _, m := range tab.Effects {
		if m[0] == kind {
			fields = m[1:]
		}
	}
	return fields
}

var (
	placeholder = regexp.MustCompile(`<div id="([^"]+)" data-region></div>`)
	tags        = regexp.MustCompile(`<[^>]*>`)
)

// HTML returns the whole page.
func (tab *Tab) HTML() string { return tab.expand(page.Root) }

func (tab *Tab) expand(id string) string {
	return placeholder.ReplaceAllStringFunc(tab.regions[id], func(found string) string {
		return tab.expand(placeholder.FindStringSubmatch(found)[1])
	})
}

// Text returns the page without its markup.
func (tab *Tab) Text() string { return plain(tab.HTML()) }

func plain(markup string) string { return html.UnescapeString(tags.ReplaceAllString(markup, "")) }

// All returns the text of each element whose opening tag holds an attribute, such as `data-reply` or `role="alert"`.
// The text ends at the first closing tag of the element's own kind.
func (tab *Tab) All(attribute string) (texts []string) {
	markup := tab.HTML()
	for _, at := range regexp.MustCompile(`<(\w+)[^>]* `+regexp.QuoteMeta(attribute)+`[^>]*>`).FindAllStringSubmatchIndex(markup, -1) {
		content, _, _ := strings.Cut(markup[at[1]:], "</"+markup[at[2]:at[3]]+">")
		texts = append(texts, plain(content))
	}
	return texts
}

// Last returns the last of All, or "".
func (tab *Tab) Last(attribute string) string {
	all := append([]string{""}, tab.All(attribute)...)
	return all[len(all)-1]
}

// Expect fails the test unless the page's text holds want.
func (tab *Tab) Expect(want string) {
	tab.t.Helper()
	if !strings.Contains(tab.Text(), want) {
		tab.t.Fatalf("the page does not say %s:\n%s", strconv.Quote(want), tab.Text())
	}
}
