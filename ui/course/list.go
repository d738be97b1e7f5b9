package course

import (
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/lesson"
	"github.com/redglass/redglass/ui/markup"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/progress"
	"github.com/redglass/redglass/ui/search"
	"github.com/redglass/redglass/ui/text"
)

// finished is the mark of a lesson that has been gone through. Below it, a mark is the furthest step reached.
const finished = 100

func markName(id string) string { return "lesson/" + id }

func link(id string, step int) string {
	if step > 1 && step != finished {
		id += "/" + strconv.Itoa(step)
	}
	return "#/lessons/" + id
}

func (c *Course) renderList(p *page.Page) g.Node {
	record := progress.Load(p)
	return h.Div(h.Class("course"), p.OnFiles("course-drop", func(files []page.File) { c.openFile(p, files) }),
		h.Header(h.H1(p.T("course.title")), h.P(p.T("course.about", len(c.rows))), c.renderStanding(p, record)),
		h.Div(h.Class("chapters"), g.Map(c.chapters, func(chapter lesson.Chapter) g.Node {
			return h.Section(h.Class("panel"), h.H2(markup.Inline(p.Lang, chapter.Title)),
				h.Div(h.Class("muted"), markup.Render(p.Lang, chapter.About)),
				h.Ol(g.Map(chapter.Rows, func(row lesson.Row) g.Node { return c.renderRow(p, row, record[markName(row.ID)].Value) })))
		})),
		h.Footer(h.Class("panel"), h.P(p.T("course.teaching")),
			h.Div(h.Class("actions"), c.renderOpen(p), p.Button("course.sample", func() { downloadSample(p) }), progress.Buttons(p))))
}

// renderStanding leads to the unfinished lesson that was read last, or else to the first that is not finished.
func (c *Course) renderStanding(p *page.Page, record progress.Record) g.Node {
	var next lesson.Row
	var latest progress.Mark
	done := 0
	for _, row := range c.rows {
		if mark := record[markName(row.ID)]; mark.Value == finished {
			done++
		} else if next.ID == "" || mark.At > latest.At {
			next, latest = row, mark
		}
	}
	label := "course.continue"
	if done == 0 && latest.At == 0 {
		label = "course.start"
	}
	return h.Div(h.Class("actions"),
		g.If(next.ID != "", h.A(h.Class("button primary"), h.Href(link(next.ID, latest.Value)), p.T(label, markup.Plain(p.Lang, next.Title)))),
		h.Span(h.Class("muted"), p.T("course.done", done, len(c.rows))))
}

func (c *Course) renderRow(p *page.Page, row lesson.Row, mark int) g.Node {
	number, state := strconv.Itoa(c.position(row.ID)+1), text.Say("course.minutes", row.Minutes)
	if mark == finished {
		number, state = "✓", text.Say("course.finished")
	} else if mark > 1 {
		state = text.Say("course.at-step", mark)
	}
	return h.Li(h.A(h.Href(link(row.ID, mark)), g.If(mark == finished, h.Class("finished")),
		h.Span(h.Class("number"), h.Aria("hidden", "true"), g.Text(number)),
		h.Span(markup.Inline(p.Lang, row.Title)), h.Small(p.Say(state))))
}

func downloadSample(p *page.Page) {
	p.Fetch(lesson.Folder+"sample.md", func(content string, err error) {
		if err != nil {
			p.Warn("course.unloaded")
		} else {
			p.Download("my-lesson.md", []byte(content))
		}
	})
}

// Index is the [search.Source] of the lessons' whole text.
func Index(p *page.Page, add func(search.Entry)) {
	search.Fetch(p, lesson.Folder+"index.md", func(index string) {
		for _, chapter := range lesson.ParseIndex(index) {
			for _, row := range chapter.Rows {
				search.Fetch(p, lesson.Folder+row.ID+".md", func(content string) {
					if l, _ := lesson.Parse(content); l != nil {
						add(entryOf(row.ID, l))
					}
				})
			}
		}
	})
}

func entryOf(id string, l *lesson.Lesson) search.Entry {
	entry := search.Entry{Kind: "search.lessons", Link: link(id, 1)}
	for _, lang := range []text.Lang{text.English, text.Chinese} {
		entry.Title[lang] = markup.Plain(lang, l.Title)
		entry.Body[lang], entry.Keywords = l.Words(lang)
	}
	return entry
}
