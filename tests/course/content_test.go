package course

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/interview"
	"github.com/redglass/redglass/ui/lab"
	"github.com/redglass/redglass/ui/lesson"
	"github.com/redglass/redglass/ui/markup"
	"github.com/redglass/redglass/ui/text"
)

func TestTheIndexListsEachLessonAsItIs(t *testing.T) {
	all, listed := lessons(t), rows(t)
	if delete(all, "sample"); len(listed) < 40 || len(listed) != len(all) {
		t.Errorf("the index has %d lessons, and the folder %d", len(listed), len(all))
	}
	for _, row := range listed {
		l := all[row.ID]
		if delete(all, row.ID); l == nil || l.Title != row.Title || l.Minutes != row.Minutes || row.Minutes < 5 || row.Minutes > 10 {
			t.Errorf("the index says %v: its file needs the same title and minutes, from 5 to 10", row)
		}
	}
}

func TestTheSyllabusIsCovered(t *testing.T) {
	taught := map[string]bool{}
	for _, l := range lessons(t) {
		for _, topic := range l.Topics {
			taught[topic] = true
		}
	}
	for line := range strings.Lines(readFile(t, "tests/course/syllabus.txt")) {
		if topic, title, ok := strings.Cut(line, " "); ok && topic != "#" {
			if !taught[topic] {
				t.Errorf("no lesson teaches %s %s", topic, title)
			}
			delete(taught, topic)
		}
	}
	if len(taught) > 0 {
		t.Errorf("not in the syllabus: %v", taught)
	}
}

func TestEachLessonPredictsRunsSetsATaskAndAnswers(t *testing.T) {
	for id, l := range lessons(t) {
		var kinds []lesson.Kind
		for _, step := range l.Steps {
			for _, part := range step.Parts {
				kinds = append(kinds, part.Kind)
			}
		}
		stated := slices.ContainsFunc(lesson.Experiment(l.Steps), func(s experiment.Step) bool { return s.Want != "" })
		if !slices.Contains(kinds, lesson.Predict) || !slices.Contains(kinds, lesson.Try) || !stated || kinds[len(kinds)-1] != lesson.Answer {
			t.Errorf("%s is made of %q", id, kinds)
		}
	}
}

// A passage is a piece of a lesson that a reader of either language has to get something of.
type passage struct {
	line    int
	english string
	chinese string
}

func passages(l *lesson.Lesson) (all []passage) {
	addLine := func(line int, both string) {
		all = append(all, passage{line, markup.Pick(text.English, both), markup.Pick(text.Chinese, both)})
	}
	addBlocks := func(blocks []markup.Block) {
		var own [2][]string
		for _, b := range blocks {
			for _, piece := range b.Texts() {
				if b.Only == "" {
					addLine(b.Line, piece)
				} else {
					own[text.Match(b.Only)] = append(own[text.Match(b.Only)], piece)
				}
			}
		}
		for i := range max(len(own[0]), len(own[1])) {
			all = append(all, passage{blocks[0].Line, append(own[0], "")[min(i, len(own[0]))], append(own[1], "")[min(i, len(own[1]))]})
		}
	}
	addLine(1, l.Title)
	addBlocks(l.Intro)
	for _, step := range l.Steps {
		addLine(step.Parts[0].Line, step.Title)
		for _, part := range step.Parts {
			addBlocks(part.Text)
			addBlocks(part.After)
			for _, option := range part.Options {
				addLine(part.Line, option.Text)
			}
			for _, s := range part.Steps {
				if s.Kind == experiment.Comment {
					addLine(s.Line, s.Source)
				}
			}
		}
	}
	return all
}

var (
	code     = regexp.MustCompile("`[^`]*`")
	twoWords = regexp.MustCompile(`[A-Za-z]{2,} [a-z]{2,}`)
	link     = regexp.MustCompile(`\]\((#/[^)]*)\)`)
)

func hasChinese(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}

func TestNoTextIsMissingInEitherLanguage(t *testing.T) {
	for id, l := range lessons(t) {
		for _, p := range passages(l) {
			untranslated := !hasChinese(p.chinese) && twoWords.MatchString(code.ReplaceAllString(p.chinese, ""))
			if (p.english == "") != (p.chinese == "") || untranslated || p.english == p.chinese && hasChinese(p.english) {
				t.Errorf("%s, line %d: %q and %q", id, p.line, p.english, p.chinese)
			}
			if targets := func(s string) []string { return link.FindAllString(s, -1) }; !slices.Equal(targets(p.english), targets(p.chinese)) {
				t.Errorf("%s, line %d: the languages link to different places", id, p.line)
			}
		}
	}
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	labs := open(t, text.English, lab.New())
	labs.visit("#/lab")
	drills := open(t, text.English, interview.New())
	drills.visit("#/interview/drills")
	known, all := labs.HTML()+drills.HTML(), lessons(t)
	for id, l := range all {
		for _, p := range passages(l) {
			for _, found := range link.FindAllStringSubmatch(p.english, -1) {
				target, _, _ := strings.Cut(found[1], "?")
				if target != "#/" && all[strings.TrimPrefix(target, "#/lessons/")] == nil && !strings.Contains(known, `href="`+target+`"`) {
					t.Errorf("%s, line %d: there is no %s", id, p.line, target)
				}
			}
		}
	}
}
