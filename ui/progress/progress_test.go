package progress

import (
	"maps"
	"strings"
	"testing"

	"github.com/redglass/redglass/ui/page"
)

func TestAnImportKeepsTheLaterMarks(t *testing.T) {
	here, there := page.New(nil), page.New(nil)
	here.Now, there.Now = 5, 9
	Set(here, "lesson/a", 1)
	Set(there, "lesson/a", 2)
	Set(there, "lesson/b", 3)
	here.Now = 12
	Set(here, "lesson/b", 4)
	take(here, page.File{Data: []byte("\uFEFF" + strings.ReplaceAll(Load(there).String(), "\n", " \r\n"))})
	if got, want := Load(here), (Record{"lesson/a": {2, 9}, "lesson/b": {4, 12}}); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestABadFileChangesNothing(t *testing.T) {
	for file, line := range map[string]int{
		"": 1, "SET k v": 1, "redglass progress 2\nx 1 1": 1, "redglass progress 1\nx 1 1\ny one 1": 3,
	} {
		p := page.New(nil)
		take(p, page.File{Data: []byte(file)})
		if _, problem := Parse(file); problem == nil || problem.Line != line || len(Load(p)) > 0 {
			t.Errorf("%q: %v, leaving %v", file, problem, Load(p))
		}
	}
}

func TestANewerRecordIsNotOverwritten(t *testing.T) {
	const newer = "redglass progress 2\nsomething else"
	p := page.New(nil)
	p.SetRecord(recordName, newer)
	if Set(p, "lesson/a", 1); p.Record(recordName) != newer {
		t.Error(p.Record(recordName))
	}
}
