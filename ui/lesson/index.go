package lesson

import (
	"strings"

	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/markup"
)

// Folder holds the course: index.md, and ID.md for each lesson.
const Folder = "static/lessons/"

// A Chapter is a group of lessons in the index.
type Chapter struct {
	Title string
	About []markup.Block
	Rows  []Row
}

// A Row is what the index says of a lesson, so that the list needs no other file.
type Row struct {
	ID, Title string
	Minutes   int
}

// ParseIndex reads headings, each with some prose and a list of "ID MINUTES Title".
func ParseIndex(source string) (chapters []Chapter) {
	blocks, _ := markup.Parse(source, 1) // it is our own, and tested
	for _, b := range blocks {
		if b.Kind == markup.Heading {
			chapters = append(chapters, Chapter{Title: b.Text})
		}
		if b.Kind == markup.Heading || len(chapters) == 0 {
			continue
		}
		chapter := &chapters[len(chapters)-1]
		if b.Kind != markup.Bullets {
			chapter.About = append(chapter.About, b)
		}
		for _, item := range b.Items {
			id, rest, _ := strings.Cut(item, " ")
			minutes, title, _ := strings.Cut(rest, " ")
			chapter.Rows = append(chapter.Rows, Row{id, title, experiment.Number(minutes)})
		}
	}
	return chapters
}
