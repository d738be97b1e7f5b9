package course

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/redglass/redglass/ui/course"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/page/pagetest"
	"github.com/redglass/redglass/ui/search"
	"github.com/redglass/redglass/ui/text"
)

// A reader is a tab that is served the site's files, and follows the page's own navigation.
type reader struct {
	*pagetest.Tab
	fetched []string
}

func open(t *testing.T, lang text.Lang, route page.Route) *reader {
	return &reader{Tab: pagetest.Show(t, func(p *page.Page) page.Route { p.Lang = lang; return route })}
}

func (r *reader) visit(fragment string) {
	r.Send(page.Message{"address", "http://localhost/" + fragment})
	r.serve()
}

func (r *reader) serve() {
	for len(r.Effects) > 0 {
		m := r.Effects[0]
		switch r.Effects = r.Effects[1:]; m[0] {
		case "fetch":
			r.fetched = append(r.fetched, m[2])
			if content, err := os.ReadFile(root + m[2]); err != nil {
				r.Send(page.Message{"answer", m[1], "not found"})
			} else {
				r.Send(page.Message{"answer", m[1], "", string(content)})
			}
		case "go":
			r.Send(page.Message{"address", "http://localhost/" + m[1]})
		}
	}
}

var onward = regexp.MustCompile(`data-on-click="(part-\d+-course\.(?:run|solution|uncover))"`)

// finishStep presses every button that leads on.
func (r *reader) finishStep() {
	for button := onward.FindStringSubmatch(r.HTML()); button != nil; button = onward.FindStringSubmatch(r.HTML()) {
		r.Click(button[1])
	}
}

// Watching must change no reply, and no view may fail on what a lesson shows it.
func TestEveryLessonPlaysInThePage(t *testing.T) {
	all := lessons(t)
	r := open(t, text.Chinese, course.New())
	for _, row := range rows(t) {
		for step := range all[row.ID].Steps {
			r.visit("#/lessons/" + row.ID + "/" + strconv.Itoa(step+1))
			r.finishStep()
			if html := r.HTML(); strings.Contains(html, `class="differs"`) || strings.Contains(html, `class="wrong"`) {
				t.Errorf("%s, step %d:\n%s", row.ID, step+1, r.Text())
			}
		}
	}
	r.visit("#/lessons")
	r.Expect("已完成 " + strconv.Itoa(len(rows(t))) + " / " + strconv.Itoa(len(rows(t))))
}

func TestOnlyTheLessonAskedForIsLoaded(t *testing.T) {
	r := open(t, text.English, course.New())
	r.visit("#/lessons")
	r.visit("#/lessons/no-such-lesson")
	r.Expect("There is no such lesson")
	r.visit("#/lessons/geo")
	if got := strings.Join(r.fetched, " "); got != "static/lessons/index.md static/lessons/geo.md" {
		t.Error(got)
	}
}

func TestAPredictionIsMarkedByTheRun(t *testing.T) {
	r := open(t, text.English, course.New())
	r.visit("#/lessons/first-set")
	r.Click("part-2-option-1")
	if got := r.Text(); strings.Contains(got, "Not quite") || strings.Contains(got, "A missing key") || r.Last("data-result") != "" {
		t.Fatalf("the answer is given away:\n%s", got)
	}
	r.Click("part-3-course.run")
	r.Click("part-2-option-2")
	r.Expect("Not quite")
	r.Expect("A missing key")
	if got := strings.Join(r.All("data-result"), " "); got != "OK Ada nil" {
		t.Error(got)
	}
}

func TestALearnerWhoStraysCanReset(t *testing.T) {
	r := open(t, text.English, course.New())
	r.visit("#/lessons/first-set/2")
	if got := r.Run("DEL name"); got != "(integer) 1" {
		t.Fatalf("the step before was not replayed: %s", got)
	}
	r.Click("part-2-course.run")
	r.Expect("Expected 4 here")
	r.Click("part-2-course.reset")
	r.Click("part-2-course.run")
	r.Click("part-4-course.check")
	r.Expect("Not yet. GET name gave Ada, not Grace.")
	r.Run("MSET name Grace other way\nUNLINK pet")
	r.Click("part-4-course.check")
	r.Expect("Done.")
	r.visit("#/lessons")
	r.Expect("Continue: Your first SET")
}

func TestALearnerWhoShutsDownCanStartAgain(t *testing.T) {
	r := open(t, text.English, course.New())
	r.visit("#/lessons/first-set/2")
	r.Run("SHUTDOWN SAVE")
	r.Click("studio-restart")
	if got := r.Run("GET name"); got != `"Ada"` {
		t.Error(got)
	}
}

func TestAPipelinePlaysItsLastCommand(t *testing.T) {
	r := open(t, text.English, course.New())
	r.visit("#/lessons")
	r.Pick("course.open", "mine.md", "# T\n## S\n```run\npipe 500x SADD s 1$i\n```")
	r.serve()
	r.finishStep()
	r.Wait(60_000)
	if got := r.Last("data-caption"); !strings.Contains(got, "1500 takes slot 499") {
		t.Error(got)
	}
}

func TestTheViewsOnOfferAreOfTheKeyOnTheStage(t *testing.T) {
	r := open(t, text.English, course.New())
	r.visit("#/lessons")
	r.Pick("course.open", "mine.md", "# T\n## S\n```run\n* SADD s 1\nSET k v\n```")
	r.serve()
	r.finishStep()
	r.Click("view.intset")
	r.Expect("set, encoded as intset")
}

func TestATeachersFile(t *testing.T) {
	sample := readFile(t, "static/lessons/sample.md")
	for _, c := range []struct{ file, want string }{
		{sample, "Every result in mine.md holds"},
		{"\uFEFF" + strings.ReplaceAll(sample, "\n", " \r\n"), "Every result in mine.md holds"},
		{strings.Replace(sample, "=> nil", "=> abc", 1), "Line 25: GET token gave nil, not abc."},
		{strings.Replace(sample, "visits => 42", "visits => 4*", 1), "Line 31: The check of this task passes before"},
		{strings.Replace(sample, "```predict", "```guess", 1), "Line 15: There is no block guess"},
		{strings.Replace(sample, "[x] `nil`", "[ ] `nil`", 1), "Line 15: Write the question"},
		{strings.Replace(sample, "show keyspace", "show all", 1), "Line 22: There is no view all"},
		{strings.Replace(sample, "1100ms", "soon", 1), "Line 24: Write this as ! wait DURATION"},
		{"# T\n## S\n[x](javascript:alert(1))", "Line 3: A link has to lead within this site"},
		{"# T\n## S\n<img src=x onerror=alert(1)>", "<img src=x onerror=alert(1)>"},
		{"\xff\xfe#\x00", "Line 1: This is not UTF-8"},
		{"", "Line 1: A lesson starts with its title"},
		{strings.Repeat("x", 1<<20), "256 KB at most"},
	} {
		r := open(t, text.English, course.New())
		r.visit("#/lessons")
		r.Pick("course.open", "mine.md", c.file)
		r.serve()
		if r.Expect(c.want); strings.Contains(r.HTML(), "<img") {
			t.Error("a file's markup reached the page")
		}
	}
}

func TestSearchFindsTheLessonOrCommand(t *testing.T) {
	for _, lang := range []text.Lang{text.English, text.Chinese} {
		r := open(t, lang, search.New(course.Index))
		r.serve()
		first := regexp.MustCompile(`<li>(?:<a href="#/lessons/([^"]+)"|<code>(\S+))`)
		for query, want := range map[string]string{
			"跳表": "skiplist", "Skiplist": "skiplist", "缓存雪崩怎么解决": "cache-failures", "渐进式rehash": "rehash", "哨兵": "sentinel",
			"why is redis fast?": "why-fast", "split brain": "split-brain", "ｚａｄｄ": "ZADD", "set": "SET", "redlock": "lock-limits",
			"lru lfu evictions": "lru-lfu", "expire": "EXPIRE",
		} {
			r.Event("input", "search-field", query)
			if got := first.FindStringSubmatch(r.HTML()); got == nil || got[1]+got[2] != want {
				t.Errorf("%s: got %q, want %s", query, got, want)
			}
		}
		if r.Event("input", "search-field", "<zzzz>"); first.MatchString(r.HTML()) {
			t.Error("nonsense was found")
		}
	}
}
