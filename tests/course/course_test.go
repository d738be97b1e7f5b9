package course

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/redglass/redglass/tests/course/proof"
	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/lesson"
)

const root = "../../"

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(root + path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// lessons reads every lesson in the folder, the teachers' sample too.
func lessons(t *testing.T) map[string]*lesson.Lesson {
	t.Helper()
	paths, _ := filepath.Glob(root + lesson.Folder + "*.md")
	all := map[string]*lesson.Lesson{}
	for _, path := range paths {
		id := strings.TrimSuffix(filepath.Base(path), ".md")
		if id == "index" {
			continue
		}
		if l, problems := lesson.Parse(readFile(t, lesson.Folder+id+".md")); l != nil {
			all[id] = l
		} else {
			t.Errorf("%s: %v", id, problems)
		}
	}
	return all
}

func rows(t *testing.T) (all []lesson.Row) {
	t.Helper()
	for _, chapter := range lesson.ParseIndex(readFile(t, lesson.Folder+"index.md")) {
		all = slices.Concat(all, chapter.Rows)
	}
	return all
}

func TestOnOurEngine(t *testing.T) {
	for id, l := range lessons(t) {
		t.Run(id, func(t *testing.T) {
			for _, problem := range l.Verify(func() experiment.Rig { return experiment.NewSim() }) {
				t.Error(problem)
			}
		})
	}
}

func TestOnRealRedis(t *testing.T) {
	experiments := map[string][]experiment.Step{}
	for id, l := range lessons(t) {
		experiments[id] = lesson.Experiment(l.Steps)
	}
	played, left := proof.OnRedis(t, experiments)
	t.Logf("%d runs played, and %d left to the simulation", played, left)
	if played <= left {
		t.Error("most runs should need no more than one ordinary server")
	}
}
