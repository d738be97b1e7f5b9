package page

import (
	"net/url"
	"strings"

	g "maragu.dev/gomponents"
)

// An Event is something that the user did to an element.
type Event struct {
	// Value is the element's value; for a checkbox, "true" or "false".
	Value string
	// Key names the key that was pressed, such as "Enter" or "Ctrl+c".
	Key   string
	Files []File
}

// The most that the host reads at once.
const (
	MaxFileBytes = 256 << 20
	MaxFiles     = 256
)

// A File is one that the user picked or dropped.
type File struct {
	Name string
	Data []byte
}

type handler struct {
	kind, name string
	run        func(Event)
}

// on returns the attribute that sends an element's events to run. The name is unique in the page and the same
// from one turn to the next, so that a click on something that has just gone does nothing.
func (p *Page) on(kind, name string, run func(Event)) g.Node {
	p.current.handlers = append(p.current.handlers, handler{kind, name, run})
	return g.Attr("data-on-"+kind, name)
}

// OnClick handles clicks on an element, SVG included, and Enter or Space if it has a tabindex.
func (p *Page) OnClick(name string, run func()) g.Node {
	return p.on("click", name, func(Event) { run() })
}

// OnInput handles each change to a field, slider, checkbox or select.
// A field keeps what the user typed while it has the focus; otherwise it shows the value that is rendered.
func (p *Page) OnInput(name string, run func(value string)) g.Node {
	return p.on("input", name, func(e Event) { run(e.Value) })
}

// OnKey takes the given keys, such as "Enter ArrowUp Ctrl+c", away from the browser.
func (p *Page) OnKey(name, keys string, run func(Event)) g.Node {
	return g.Group{p.on("key", name, run), g.Attr("data-keys", keys)}
}

// OnFiles handles the files picked with a file input, or dropped on any other element.
func (p *Page) OnFiles(name string, run func([]File)) g.Node {
	return p.on("files", name, func(e Event) {
		switch e.Value {
		case "too-large":
			p.Warn("page.files-too-large", MaxFileBytes>>20, MaxFiles)
		case "unreadable":
			p.Warn("page.files-unreadable")
		default:
			run(e.Files)
		}
	})
}

// dispatch takes an event's kind, name, value and key, and then each file's name and content.
func (p *Page) dispatch(m Message) {
	if p.root == nil {
		return
	}
	if run := p.root.find(m.Field(0), m.Field(1)); run != nil {
		e := Event{Value: m.Field(2), Key: m.Field(3)}
		for i := 4; i+1 < len(m); i += 2 {
			e.Files = append(e.Files, File{m[i], []byte(m[i+1])})
		}
		run(e)
	}
}

// A Size is in CSS pixels.
type Size struct{ Width, Height int }

// Measure is the attribute that has the host report an element's size.
func Measure(name string) g.Node { return g.Attr("data-measure", name) }

// Size is the last size reported under a name, or zero.
func (p *Page) Size(name string) Size { return p.sizes[name] }

func (p *Page) setAddress(address string) {
	base, fragment, _ := strings.Cut(address, "#")
	path, query, _ := strings.Cut(fragment, "?")
	p.Base, p.Path = base, nil
	p.Query, _ = url.ParseQuery(query) // the pairs that are well formed are kept
	for part := range strings.SplitSeq(path, "/") {
		if plain, err := url.PathUnescape(part); err == nil {
			part = plain
		}
		if part != "" {
			p.Path = append(p.Path, part)
		}
	}
}
