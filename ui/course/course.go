// Package course is the route "#/lessons": the list of lessons, and each of them beside a live stage.
package course

import (
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/lesson"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/studio"
	"github.com/redglass/redglass/ui/text"
)

// ownID is the address of a lesson that the user has opened from a file.
const ownID = "own-file"

// A Course is the route.
type Course struct {
	index    download
	chapters []lesson.Chapter
	rows     []lesson.Row

	// file is the lesson that was asked for last, and reading the one that is open.
	file    download
	reading *reading
	own     *lesson.Lesson
}

// A download is one file on its way. Asking for another path forgets the one before.
type download struct {
	path string
	err  error
}

func (d *download) want(p *page.Page, path string, arrived func(content string) error) {
	if d.path == path {
		return
	}
	*d = download{path: path}
	p.Fetch(path, func(content string, err error) {
		if d.path != path {
			return
		}
		if d.err = err; err == nil {
			d.err = arrived(content)
		}
	})
}

// New makes the route.
func New() *Course { return new(Course) }

func wantedID(p *page.Page) string { return page.Message(p.Path).Field(1) }

func (c *Course) position(id string) int {
	return slices.IndexFunc(c.rows, func(row lesson.Row) bool { return row.ID == id })
}

// Advance implements [page.Route].
func (c *Course) Advance(p *page.Page) {
	c.index.want(p, lesson.Folder+"index.md", func(content string) error {
		c.chapters = lesson.ParseIndex(content)
		for _, chapter := range c.chapters {
			c.rows = append(c.rows, chapter.Rows...)
		}
		return nil
	})
	id := wantedID(p)
	if id == ownID && c.own != nil && (c.reading == nil || c.reading.Lesson != c.own) {
		c.reading, c.file = read(p, id, c.own), download{}
	}
	if c.position(id) >= 0 {
		c.file.want(p, lesson.Folder+id+".md", func(content string) error {
			l, problems := lesson.Parse(content)
			if l == nil {
				return problems[0]
			}
			c.reading = read(p, id, l)
			return nil
		})
	}
	if r := c.open(p); r != nil {
		r.advance(p, experiment.Number(page.Message(p.Path).Field(2)))
	}
}

// open returns the reading that the address asks for, if it is there.
func (c *Course) open(p *page.Page) *reading {
	if c.reading != nil && c.reading.id == wantedID(p) {
		return c.reading
	}
	return nil
}

// Render implements [page.Route].
func (c *Course) Render(p *page.Page) g.Node {
	id := wantedID(p)
	switch r := c.open(p); {
	case r != nil:
		return r.render(p, c.after(id))
	case c.chapters == nil:
		return c.index.render(p)
	case id == "":
		return c.renderList(p)
	case id == ownID:
		return vacant(p, "course.reopen", c.renderOpen(p))
	case c.position(id) < 0:
		return vacant(p, "course.unknown")
	}
	return c.file.render(p)
}

// after returns the lesson that follows one, or the zero Row.
func (c *Course) after(id string) lesson.Row {
	if i := c.position(id); i >= 0 && i+1 < len(c.rows) {
		return c.rows[i+1]
	}
	return lesson.Row{}
}

func (d *download) render(p *page.Page) g.Node {
	if d.err != nil {
		return vacant(p, "course.unloaded", h.P(g.Text(d.err.Error())), p.Button("course.retry", func() { *d = download{} }))
	}
	return h.Div(h.Class("vacant"), h.Role("status"), p.T("course.loading"))
}

func vacant(p *page.Page, title string, more ...g.Node) g.Node {
	return h.Div(h.Class("vacant"), h.H1(p.T(title)), g.Group(more), h.A(h.Href("#/lessons"), p.T("course.all")))
}

func (c *Course) renderOpen(p *page.Page) g.Node {
	return p.FileButton("course.open", func(files []page.File) { c.openFile(p, files) }, h.Accept(".md,.markdown,.txt"))
}

// openFile refuses a lesson that cannot be read. One whose results are not as stated opens, and its author is told.
func (c *Course) openFile(p *page.Page, files []page.File) {
	if len(files) == 0 {
		return
	}
	l, problems := lesson.Parse(string(files[0].Data))
	title := text.Say("course.unreadable", files[0].Name)
	if l != nil {
		c.own, title = l, text.Say("course.untrue", files[0].Name)
		problems = l.Verify(func() experiment.Rig { return studio.NewSim(p) })
		if wantedID(p) != ownID {
			p.Go("#/lessons/" + ownID)
		}
	}
	if len(problems) > 0 {
		p.Open(func(p *page.Page) g.Node { return renderProblems(p, title, problems) })
	} else {
		p.Notify("course.verified", files[0].Name)
	}
}

func renderProblems(p *page.Page, title text.Phrase, problems []experiment.Problem) g.Node {
	const most = 20
	list := h.Ul(g.Map(problems[:min(len(problems), most)], func(problem experiment.Problem) g.Node {
		return h.Li(h.Strong(p.T("course.line", problem.Line)), g.Text(" "), p.Say(problem.What))
	}), g.If(len(problems) > most, h.Li(p.T("course.more-problems", len(problems)-most))))
	return page.Dialog(p.Say(title), h.Div(h.Class("prose"), list), p.Button("page.close", p.Close, page.Primary()))
}
