package page

import (
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/text"
)

// Button is a button whose label is a catalogue entry. The entry's id also names its handler.
func (p *Page) Button(label string, run func(), more ...g.Node) g.Node {
	return h.Button(h.Type("button"), p.OnClick(label, run), g.Group(more), p.T(label))
}

// FileButton opens the browser's file picker. More attributes, such as accept or multiple, go on the input.
func (p *Page) FileButton(label string, run func([]File), more ...g.Node) g.Node {
	return h.Label(h.Class("button"), p.T(label),
		h.Input(h.Type("file"), p.OnFiles(label, run), g.Group(more)))
}

// Primary makes a button the one that stands out.
func Primary() g.Node { return h.Class("primary") }

// Pressed makes a button a toggle.
func Pressed(on bool) g.Node { return h.Aria("pressed", strconv.FormatBool(on)) }

// Section is a titled part of a side panel.
func Section(title g.Node, content ...g.Node) g.Node {
	return h.Section(h.Class("section"), h.H2(title), g.Group(content))
}

// Facts is a list of Fact rows.
func Facts(rows ...g.Node) g.Node { return h.Dl(h.Class("facts"), g.Group(rows)) }

// Fact is a label with its value.
func Fact(label g.Node, value string) g.Node { return h.Div(h.Dt(label), h.Dd(g.Text(value))) }

// Open shows a modal dialog, in place of any other, until Close or Escape. Use Dialog to render it.
func (p *Page) Open(render func(*Page) g.Node) { p.dialog = render }

// Close ends the dialog.
func (p *Page) Close() { p.dialog = nil }

// DialogIsOpen reports whether a dialog is shown.
func (p *Page) DialogIsOpen() bool { return p.dialog != nil }

// Dialog lays out a dialog's title, body and buttons.
func Dialog(title, body g.Node, buttons ...g.Node) g.Node {
	return g.Group{h.H2(h.ID("dialog-title"), title), body, h.Div(h.Class("actions"), g.Group(buttons))}
}

// Confirm asks before something that cannot be undone. The action is the label of the button that goes ahead.
func (p *Page) Confirm(title string, question text.Phrase, action string, run func()) {
	p.Open(func(p *Page) g.Node {
		return Dialog(p.T(title), h.P(p.Say(question)),
			p.Button("page.cancel", p.Close),
			p.Button(action, func() { p.Close(); run() }, Primary()))
	})
}

// noticeLife is how long good news stays, in milliseconds.
const noticeLife = 6000

type notice struct {
	phrase text.Phrase
	until  int64 // zero for a problem, which stays until it is dismissed
}

// Notify shows good news for a few seconds.
func (p *Page) Notify(id string, args ...any) {
	p.addNotice(notice{text.Say(id, args...), p.Now + noticeLife})
}

// Warn shows a problem until the user dismisses it.
func (p *Page) Warn(id string, args ...any) { p.addNotice(notice{phrase: text.Say(id, args...)}) }

// Fault reports a bug that the page has survived: to the user, to the browser's console, and so to any test.
func (p *Page) Fault(cause string) {
	p.Warn("page.fault", cause)
	p.Tell("fault", cause)
}

func (p *Page) addNotice(n notice) {
	p.Dismiss(n.phrase.ID)
	p.notices = append(p.notices, n)
}

// Dismiss takes away a notice, if it is shown.
func (p *Page) Dismiss(id string) {
	p.notices = slices.DeleteFunc(p.notices, func(n notice) bool { return n.phrase.ID == id })
}

// Overlays renders the notices and the dialog.
func (p *Page) Overlays() g.Node {
	p.notices = slices.DeleteFunc(p.notices, func(n notice) bool { return n.until != 0 && n.until <= p.Now })
	return p.Region("overlays", func() g.Node {
		return g.Group{
			h.Div(h.ID("notices"), h.Aria("live", "polite"), g.Map(p.notices, p.renderNotice)),
			g.Iff(p.dialog != nil, func() g.Node {
				return h.Dialog(h.ID("dialog"), h.Aria("labelledby", "dialog-title"),
					p.on("close", "dialog", func(Event) { p.Close() }), p.dialog(p))
			}),
		}
	})
}

func (p *Page) renderNotice(n notice) g.Node {
	if n.until != 0 {
		p.WakeIn(n.until - p.Now)
	}
	return h.Div(h.Class("notice"), g.If(n.until == 0, h.Role("alert")), h.P(p.Say(n.phrase)),
		h.Button(h.Type("button"), h.Class("quiet"), h.Aria("label", p.Text("page.dismiss")),
			p.OnClick("dismiss:"+n.phrase.ID, func() { p.Dismiss(n.phrase.ID) }), Icon("close")))
}

// Icon is a small picture from static/icons.css. It is decoration: its button needs a label of its own.
func Icon(name string) g.Node { return h.Span(h.Class("icon icon-"+name), h.Aria("hidden", "true")) }
