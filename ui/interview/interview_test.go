package interview_test

import (
	"errors"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/redglass/redglass/ui/interview"
	"github.com/redglass/redglass/ui/interview/bank"
	"github.com/redglass/redglass/ui/interview/drill"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/page/pagetest"
	"github.com/redglass/redglass/ui/search"
)

// A visitor is a tab whose host serves the site's files and follows links.
type visitor struct {
	*pagetest.Tab
	t       *testing.T
	offline bool
	served  int
}

func readFile(path string, done func(string, error)) {
	content, err := os.ReadFile("../../" + path)
	done(string(content), err)
}

func open(t *testing.T, route page.Route) *visitor {
	return &visitor{Tab: pagetest.Show(t, func(*page.Page) page.Route { return route }), t: t}
}

func visit(t *testing.T, path string) *visitor {
	v := open(t, interview.New())
	v.goTo(path)
	return v
}

func (v *visitor) serve() {
	v.t.Helper()
	for ; v.served < len(v.Effects); v.served++ {
		switch m := v.Effects[v.served]; {
		case m[0] == "go":
			v.Send(page.Message{"address", m[1]})
		case m[0] == "fetch" && v.offline:
			v.Send(page.Message{"answer", m[1], "offline"})
		case m[0] == "fetch":
			readFile(m[2], func(content string, err error) {
				if err != nil {
					v.t.Fatal(err)
				}
				v.Send(page.Message{"answer", m[1], "", content})
			})
		}
	}
}

func (v *visitor) goTo(path string) {
	v.t.Helper()
	v.Send(page.Message{"address", "#/interview/" + path})
	v.serve()
}

func (v *visitor) click(names ...string) {
	v.t.Helper()
	for _, name := range names {
		v.Click(name)
		v.serve()
	}
}

func (v *visitor) has(handler string) bool { return strings.Contains(v.HTML(), `click="`+handler+`"`) }

// reload opens a new tab with what this one has stored.
func (v *visitor) reload(path string) *visitor {
	next := open(v.t, interview.New())
	next.Now = v.Now
	for _, m := range v.Effects {
		if m[0] == "record" {
			next.Send(m)
		}
	}
	next.goTo(path)
	return next
}

func loadBank(t *testing.T) (loaded *bank.Bank) {
	bank.Load(readFile, func(b *bank.Bank, err error) {
		if loaded = b; err != nil {
			t.Fatal(err)
		}
	})
	return loaded
}

func TestAQuestionUnfolds(t *testing.T) {
	v := visit(t, "questions/hash-or-json?topic=types&level=easy")
	if strings.Contains(v.Text(), "A hash if") {
		t.Fatal("the answer is shown at once")
	}
	v.Event("input", "draft", "<b>mine</b>")
	v.click("interview.reveal", "interview.reveal-follow-up", "interview.prove")
	for _, want := range []string{"<b>mine</b>", "A hash if", "HEXPIRE", "also passes on Redis"} {
		v.Expect(want)
	}
	if got := v.Run("HGET user age"); got != `"31"` {
		t.Errorf("the console is not in the experiment's world: %s", got)
	}
	v.click("interview.had-it")
	v.Expect("How do you build a leaderboard?")
	v.reload("questions?topic=types&level=easy").Expect("1 of 7 done")
}

func TestEveryExperimentHoldsOnTheStage(t *testing.T) {
	v := visit(t, "")
	for _, it := range loadBank(t).Items {
		if it.Kind == bank.Challenges || it.Steps == nil || it.Borrowed != "" {
			continue
		}
		v.goTo(it.Name())
		v.click(map[bank.Kind]string{bank.Questions: "interview.reveal", bank.Cards: "choice-0"}[it.Kind], "interview.prove")
		if !strings.Contains(v.Text(), "have just come from the engine") {
			t.Errorf("%s: %v", it.Name(), v.All(`class="differs"`))
		}
	}
}

func TestAMissWaitsInTheReviewUntilItIsRight(t *testing.T) {
	v := visit(t, "cards/e5")
	v.click("choice-1")
	for _, want := range []string{"Not quite", "It was true once", "noeviction in 3.0"} {
		v.Expect(want)
	}
	v.Wait(1)
	kind, _ := drill.Find("bucket")
	right := kind.Make(7).Answer
	v.goTo("drills/bucket/7")
	v.click("choice-" + strconv.Itoa((right+1)%4))

	v = v.reload("review")
	v.Expect("Go through 2 exercises")
	v.goTo("cards/e5?review")
	v.click("choice-0", "interview.next")
	v.Expect("Which bucket moves, no. 7")
	v.Run("FLUSHALL")
	v.click("choice-" + strconv.Itoa(right))
	v.Expect("1 right in a row")
	if v.Last("data-result") == "nil" || v.Last("data-result") == "0" {
		t.Error("the drill went on from the learner's own changes")
	}
	v.click("interview.next")
	v.Expect("Nothing to review")
}

func TestEachKindOfDrillPlaysOnTheStage(t *testing.T) {
	v := visit(t, "drills")
	for _, kind := range drill.Kinds() {
		for seed := 1; seed <= 4; seed++ {
			v.goTo("drills/" + kind.Name + "/" + strconv.Itoa(seed))
			v.click("choice-" + strconv.Itoa(kind.Make(seed).Answer))
			v.Expect(strconv.Itoa(seed) + " right in a row")
			if differs := v.All(`class="differs"`); differs != nil {
				t.Errorf("%s %d: %v", kind.Name, seed, differs)
			}
		}
	}
}

func TestChallengesAreMarkedInThePage(t *testing.T) {
	v := visit(t, "")
	try := func(answer, want string) {
		t.Helper()
		v.Event("input", "answer", answer)
		v.click("interview.check")
		v.Expect(want)
	}
	for _, it := range loadBank(t).Of(bank.Challenges) {
		v.goTo(it.Name())
		try(it.Blunders[0], "Not quite")
		try(it.Solutions[0], "Right.")
	}
	v.goTo("challenges/leaderboard")
	try(" ", "Write your answer")
	try("PING\n! crash", "Line 2: An answer holds only Redis commands")
	try("30000x PING", "20000 commands")
	try("ZADD board", "wrong number of arguments")
	try("\uFEFFzadd board 70 ann 55 bo 45 cy\r\n", "2 of 2 goals met")
	for _, awkward := range []string{"SHUTDOWN NOSAVE", "QUIT", "BLPOP none 0", "SUBSCRIBE news", "MULTI", "ZADD board 1 “ann”"} {
		try(awkward, "")
		if strings.Contains(v.Text(), "Right.") {
			t.Errorf("%s is accepted", awkward)
		}
	}
	v.goTo("challenges/flash-sale")
	v.click("interview.setup")
	v.Expect("SET stock 10")
	try("while true do end", "lua-instruction-limit")
	v.goTo("challenges/unlock")
	try("return (", "Error compiling script")
	v.click("interview.hint", "interview.hint", "interview.hint")
	v.Expect("Two ways to do it")
	v.reload("challenges/unlock").Expect("return (")
}

func TestAMockInterviewIsScored(t *testing.T) {
	v := visit(t, "mock")
	v.click("interview.start")
	right := 0
	for i := 1; i <= 10; i++ {
		v.Expect(strconv.Itoa(i) + " of 10")
		v.Wait(3000)
		switch {
		case v.has("interview.reveal"):
			v.click("interview.reveal", "interview.had-it")
			right++
		case i == 2:
			v.click("interview.skip")
		default:
			v.click("choice-0")
			right += strings.Count(v.Text(), "Right.")
			v.click("interview.next")
		}
	}
	v.Expect("You got " + strconv.Itoa(right) + " of 10")
	v.Expect("Time taken: 0:30")
	v.goTo("")
	v.Expect("Last score: " + strconv.Itoa(10*right) + "%")
	v.Expect(strconv.Itoa(10-right) + " to review")
}

func TestTheClockOutlivesAReloadAndEndsTheInterview(t *testing.T) {
	v := visit(t, "mock")
	v.Event("input", "length", "20")
	v.Event("input", "topic", "eviction")
	v.click("interview.start", "interview.reveal", "interview.had-it")
	v.Wait(61_000)
	v = v.reload("mock")
	v.Expect("2 of 20")
	v.Expect("18:59")
	v.click("choice-0")
	right := 1 + strings.Count(v.Text(), "Right.")
	v = v.reload("mock")
	v.Expect("3 of 20")
	v.Now += 19 * 60_000
	v.Send()
	v.Expect("You got " + strconv.Itoa(right) + " of 20")
	v.Expect("Not reached: 18")
	if strays := regexp.MustCompile(`drills/(bucket|election)|cards/[^e]`).FindString(v.HTML()); strays != "" {
		t.Errorf("%s is not about eviction", strays)
	}
}

func TestBadAddressesAndFailedDownloads(t *testing.T) {
	v := open(t, interview.New())
	v.offline = true
	v.goTo("")
	v.Expect("could not be loaded")
	v.offline = false
	v.click("course.retry")
	v.Expect("Take a mock interview")
	for _, path := range []string{"nothing", "cards/none", "drills/bucket", "drills/bucket/-1", "drills/none/1", "review/x"} {
		v.goTo(path)
		v.Expect("There is no such exercise")
	}
	v.Send(page.Message{"record", "mock-interview", "1 2 0 cards/gone=0"})
	v.goTo("mock")
	v.Expect("Start")
}

func TestSearchFindsItemsInEitherLanguage(t *testing.T) {
	v := open(t, search.New(interview.Index))
	v.serve()
	for query, want := range map[string]string{"脑裂": "What is split brain", "SPENDING": "unacknowledged messages", "秒杀脚本": "Run a flash sale"} {
		v.Event("input", "search-field", query)
		v.Expect(want)
	}
}

func TestMistakesInAFileAreNamed(t *testing.T) {
	const sound = "## a easy: Q // 问\nen: A\n### F // 追\nen: B\n"
	for source, want := range map[string]string{
		"## a simple: Q\n":                             "Line 1: An item opens with",
		sound:                                          "a lacks its run part",
		sound + "```walk\n```":                         "Line 5: No block is called walk",
		sound + "```run\nPING\nGET =>\n```":            "Line 7:",
		sound + "```run cards/none\n```":               "cards/none has no experiment",
		strings.Repeat(sound+"```run\nPING\n```\n", 2): "there is another questions/a",
	} {
		files := map[string]string{bank.Folder + bank.Index: "## t: T\n- questions", bank.Folder + "questions/t.md": source}
		got := errors.New("no call")
		bank.Load(func(path string, done func(string, error)) { done(files[path], nil) }, func(_ *bank.Bank, err error) { got = err })
		if got == nil || !strings.Contains(got.Error(), want) {
			t.Errorf("%q: %v", source, got)
		}
	}
}
