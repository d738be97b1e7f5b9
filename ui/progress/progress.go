// Package progress is what a learner has done, kept in the browser and carried to another as a small text file.
//
// The file opens with its version. Each further line is an item's name, a number, and when that was set:
//
//	redglass progress 1
//	lesson/skiplist 3 1700000000000
package progress

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"

	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/markup"
	"github.com/redglass/redglass/ui/page"
)

const (
	recordName = "progress"
	heading    = "redglass progress "
	version    = 1
	// maxFileBytes keeps an import well within what a browser gives to local storage.
	maxFileBytes = 256 << 10
)

// A Mark is how an item stands. What its Value means is up to the item's owner.
type Mark struct {
	Value int
	// At is in Unix milliseconds.
	At int64
}

// A Record holds marks by name. A name is an area and an id, such as "lesson/skiplist", and has no spaces.
type Record map[string]Mark

// Load returns the learner's record. It is parsed anew each time, as another tab may have added to it.
func Load(p *page.Page) Record {
	record, _ := Parse(p.Record(recordName))
	return record
}

// Set stores one mark.
func Set(p *page.Page, name string, value int) { merge(p, Record{name: {value, p.Now}}, true) }

// merge keeps the later of two marks, unless forced. It reports false, and leaves the stored record alone,
// if a newer version of the page has written that.
func merge(p *page.Page, marks Record, force bool) bool {
	record, problem := Parse(p.Record(recordName))
	if problem != nil && problem.What.ID == "progress.newer" {
		p.Warn("progress.newer")
		return false
	}
	for name, mark := range marks { // in any order
		if old, known := record[name]; force || !known || mark.At > old.At {
			record[name] = mark
		}
	}
	p.SetRecord(recordName, record.String())
	return true
}

// String is the record as a file.
func (r Record) String() string {
	var file strings.Builder
	file.WriteString(heading + strconv.Itoa(version) + "\n")
	for _, name := range slices.Sorted(maps.Keys(r)) {
		file.WriteString(name + " " + strconv.Itoa(r[name].Value) + " " + strconv.FormatInt(r[name].At, 10) + "\n")
	}
	return file.String()
}

// Parse reads a file. It returns the marks that are sound, and the first mistake if there is one.
func Parse(file string) (record Record, first *experiment.Problem) {
	record = Record{}
	fault := func(line int, id string) *experiment.Problem { problem := experiment.Fault(line, id); return &problem }
	opened := false
	for i, line := range markup.Lines(file) {
		words := strings.Fields(line)
		switch written, isHeading := strings.CutPrefix(strings.Join(words, " "), heading); {
		case len(words) == 0:
		case isHeading && experiment.Number(written) > version:
			return record, fault(i+1, "progress.newer")
		case isHeading:
			opened = true
		case !opened:
			return record, fault(i+1, "progress.foreign")
		case !record.add(words) && first == nil:
			first = fault(i+1, "progress.broken")
		}
	}
	if !opened {
		return record, fault(1, "progress.foreign")
	}
	return record, first
}

func (r Record) add(words []string) bool {
	if len(words) != 3 {
		return false
	}
	value, errValue := strconv.Atoi(words[1])
	at, errAt := strconv.ParseInt(words[2], 10, 64)
	if errValue == nil && errAt == nil {
		r[words[0]] = Mark{value, at}
	}
	return errValue == nil && errAt == nil
}

// Buttons are Export and Import. An import adds to what is there: of two marks for an item, the later stands.
func Buttons(p *page.Page) g.Node {
	return g.Group{
		p.Button("progress.export", func() { p.Download("redglass-progress.txt", []byte(Load(p).String())) }),
		p.FileButton("progress.import", func(files []page.File) {
			for _, file := range files {
				take(p, file)
			}
		}),
	}
}

func take(p *page.Page, file page.File) {
	if len(file.Data) > maxFileBytes {
		p.Warn("progress.refused", file.Name, experiment.Fault(1, "progress.foreign"))
		return
	}
	record, problem := Parse(string(file.Data))
	if problem != nil {
		p.Warn("progress.refused", file.Name, *problem)
	} else if merge(p, record, false) {
		p.Dismiss("progress.refused")
		p.Notify("progress.imported", len(record))
	}
}
