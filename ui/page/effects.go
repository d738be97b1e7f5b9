package page

import (
	"errors"
	"strconv"
)

// Tell asks the host to do something that has no answer.
func (p *Page) Tell(kind string, fields ...string) {
	p.out = append(p.out, append(Message{kind}, fields...))
}

// Ask asks the host to do something, and calls done with the answer in a later turn.
func (p *Page) Ask(done func(Message, error), kind string, fields ...string) {
	p.asked++
	ticket := strconv.Itoa(p.asked)
	p.waiting[ticket] = done
	p.out = append(p.out, append(Message{kind, ticket}, fields...))
}

// answer takes a ticket, an error or "", and the answer's fields.
func (p *Page) answer(m Message) {
	done := p.waiting[m.Field(0)]
	delete(p.waiting, m.Field(0))
	switch {
	case done == nil:
	case m.Field(1) != "":
		done(nil, errors.New(m[1]))
	default:
		done(m[2:], nil)
	}
}

// Fetch loads one of the site's files, such as "static/lessons/index.txt".
func (p *Page) Fetch(path string, done func(content string, err error)) {
	p.Ask(func(m Message, err error) { done(m.Field(0), err) }, "fetch", path)
}

// Download offers a file to the user.
func (p *Page) Download(name string, content []byte) { p.Tell("download", name, string(content)) }

// Copy puts text on the clipboard.
func (p *Page) Copy(text string) { p.Tell("copy", text) }

// Go follows a link within the page, such as "#/lessons".
func (p *Page) Go(fragment string) { p.Tell("go", fragment) }

// Focus moves the keyboard focus to the element with an id, once this turn's patches are in.
func (p *Page) Focus(id string) { p.Tell("focus", id) }

// Fill replaces the text of the field with an id, unless the user has typed more in the meantime.
func (p *Page) Fill(id, value string) { p.Tell("fill", id, value) }

// TakeOver notes who draws the text field with an id, and reports whether the field may still hold another's text.
func (p *Page) TakeOver(id string, owner any) bool {
	last := p.owners[id]
	p.owners[id] = owner
	return last != nil && last != owner
}

// Record returns a small value kept from an earlier visit, such as a preference or a learner's progress, or "".
func (p *Page) Record(name string) string { return p.records[name] }

// SetRecord keeps a small value of UTF-8 text, if the browser allows. An empty value removes it.
func (p *Page) SetRecord(name, value string) {
	if p.records[name] != value {
		p.records[name] = value
		p.Tell("record", name, value)
	}
}
