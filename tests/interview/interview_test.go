package interview

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/redglass/redglass/tests/course/proof"
	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/interview/bank"
	"github.com/redglass/redglass/ui/lesson"
	"github.com/redglass/redglass/ui/markup"
	"github.com/redglass/redglass/ui/studio"
	"github.com/redglass/redglass/ui/text"
)

const root = "../../"

func load(t *testing.T) (loaded *bank.Bank) {
	t.Helper()
	bank.Load(func(path string, done func(string, error)) {
		content, err := os.ReadFile(root + path)
		done(string(content), err)
	}, func(b *bank.Bank, err error) {
		if loaded = b; err != nil {
			t.Fatal(err)
		}
	})
	return loaded
}

// attempt returns a challenge's setup followed by an answer, and the steps of its goals.
func attempt(t *testing.T, it *bank.Item, answer string) (given, goals []experiment.Step) {
	t.Helper()
	steps, problem := it.Attempt(answer)
	if problem != nil {
		t.Fatalf("%s: %v", it.Name(), problem)
	}
	for _, goal := range it.Trial(steps) {
		goals = append(goals, goal.Steps...)
	}
	return slices.Concat(it.Steps, steps), goals
}

// experiments returns all that must hold: each experiment once, and each challenge with each of its solutions.
func experiments(t *testing.T) map[string][]experiment.Step {
	t.Helper()
	all := map[string][]experiment.Step{}
	for _, it := range load(t).Items {
		for i, solution := range it.Solutions {
			given, goals := attempt(t, it, solution)
			all[it.Name()+"/"+strconv.Itoa(i+1)] = slices.Concat(given, goals)
		}
		if it.Kind != bank.Challenges && it.Borrowed == "" && it.Steps != nil {
			all[it.Name()] = it.Steps
		}
	}
	return all
}

func TestOnOurEngine(t *testing.T) {
	for name, steps := range experiments(t) {
		t.Run(name, func(t *testing.T) {
			if !slices.ContainsFunc(steps, func(s experiment.Step) bool { return s.Want != "" }) {
				t.Error("it states no result")
			}
			for _, s := range steps {
				if s.Is("show") && !slices.Contains(studio.Views(), s.Args[1]) {
					t.Errorf("line %d: there is no such view", s.Line)
				}
			}
			proof.OnEngine(t, steps)
		})
	}
}

func TestOnRealRedis(t *testing.T) {
	t.Parallel()
	played, left := proof.OnRedis(t, experiments(t))
	t.Logf("%d runs played, and %d left to the simulation", played, left)
	if played <= 2*left {
		t.Error("most runs should need no more than one ordinary server")
	}
}

func TestChallengesRejectPlausibleMistakes(t *testing.T) {
	t.Parallel()
	for _, it := range load(t).Of(bank.Challenges) {
		t.Run(it.ID, func(t *testing.T) {
			if len(it.Solutions) != 2 || it.Solutions[0] == it.Solutions[1] || it.Blunders == nil {
				t.Fatal("it needs two different right answers and a wrong one")
			}
			idle := map[bool]string{false: "PING", true: "return 1"}[it.Lua]
			for _, blunder := range append(it.Blunders, idle) {
				given, goals := attempt(t, it, blunder)
				if err := experiment.NewRunner(experiment.NewSim()).Play(given); err != nil {
					t.Errorf("a plausible answer at least runs: %v", err)
				}
				trial := slices.Concat(given, goals)
				if holds(trial, func() experiment.Rig { return experiment.NewSim() }) {
					t.Errorf("our engine accepts %s", blunder)
				}
				_, simulated := experiment.NeedsSim(trial)
				if !simulated && blunder != idle && holds(trial, func() experiment.Rig { return proof.NewRedis(t) }) {
					t.Errorf("real Redis accepts %s", blunder)
				}
			}
		})
	}
}

func holds(steps []experiment.Step, newRig func() experiment.Rig) bool {
	return !slices.ContainsFunc(experiment.Runs(steps), func(run []experiment.Step) bool {
		return experiment.NewRunner(newRig()).Play(run) != nil
	})
}

func TestLinksLeadSomewhere(t *testing.T) {
	files, _ := filepath.Glob(root + bank.Folder + "*/*.md")
	for _, file := range append(files, root+bank.Folder+bank.Index) {
		content, _ := os.ReadFile(file)
		for _, link := range regexp.MustCompile(`\(#/(\w+)/([^)]+)\)`).FindAllStringSubmatch(string(content), -1) {
			_, err := os.Stat(root + lesson.Folder + link[2] + ".md")
			if isLesson, isLab := link[1] == "lessons" && err == nil, link[1] == "lab" && text.Has("lab."+link[2]); !isLesson && !isLab {
				t.Errorf("%s: %s", file, link[0])
			}
		}
	}
}

func TestTheBankIsComplete(t *testing.T) {
	b := load(t)
	if questions, challenges := len(b.Of(bank.Questions)), len(b.Of(bank.Challenges)); questions < 120 || challenges < 20 {
		t.Errorf("%d questions and %d challenges", questions, challenges)
	}
	myths := map[string]int{"s": 9, "c": 19, "q": 8, "t": 9, "e": 10, "p": 8, "r": 14, "m": 4}
	for series, count := range myths {
		for i := range count {
			if card := b.Find("cards/" + series + strconv.Itoa(i+1)); card == nil || card.Tag == bank.Fact {
				t.Errorf("myth %s%d has no card", series, i+1)
			}
		}
	}
	listed := 0
	for _, topic := range b.Topics {
		listed += len(topic.Files)
		for _, level := range bank.Levels() {
			if !slices.ContainsFunc(b.Of(bank.Questions), func(it *bank.Item) bool { return it.Topic == topic && it.Tag == level }) {
				t.Errorf("%s has no %s question", topic.ID, level)
			}
		}
	}
	if files, _ := filepath.Glob(root + bank.Folder + "*/*.md"); len(files) != listed {
		t.Errorf("the index lists %d of %d files", listed, len(files))
	}
}

func TestNothingLacksALanguage(t *testing.T) {
	hasHan := func(s string) bool {
		return strings.ContainsFunc(s, func(r rune) bool { return unicode.Is(unicode.Han, r) })
	}
	for _, it := range load(t).Items {
		lines := append([]string{it.Title, it.Topic.Title, it.Topic.Lessons, it.FollowUp, it.Version}, it.Hints...)
		for _, goal := range it.Goals {
			lines = append(lines, goal.Title)
		}
		for _, s := range it.Steps {
			if s.Kind == experiment.Comment {
				lines = append(lines, s.Source)
			}
		}
		for _, line := range lines {
			if english, chinese := markup.Pick(text.English, line), markup.Pick(text.Chinese, line); line != "" && (english == chinese || !hasHan(chinese)) {
				t.Errorf("%s: %s", it.Name(), line)
			}
		}
		for _, blocks := range [][]markup.Block{it.Body, it.FollowUpAnswer} {
			if english, chinese := markup.Words(text.English, blocks), markup.Words(text.Chinese, blocks); blocks != nil && (english == chinese || !hasHan(chinese)) {
				t.Errorf("%s: %s", it.Name(), english)
			}
		}
	}
}
