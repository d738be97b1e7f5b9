package config

import (
	"errors"
	"testing"
)

type fixture struct {
	Registry
	size int
	name string
	flag bool
}

func newFixture() *fixture {
	f := &fixture{size: 10}
	f.Add(
		Memory("size", &f.size, 0, NoMax).Also("old-size"),
		String("name", &f.name),
		Bool("flag", &f.flag).Then(func() error { return errors.New("no room") }),
	)
	return f
}

func TestChangeIsAllOrNothing(t *testing.T) {
	for _, bad := range []Pair{{"size", "1xb"}, {"size", "99999999999gb"}, {"flag", "yes"}, {"NAME", "twice"}, {"nope", ""}} {
		f := newFixture()
		if err := f.Change([]Pair{{"name", "new"}, bad}, true); err == nil || f.name != "" || f.size != 10 || f.flag {
			t.Errorf("%v: %v left %+v", bad, err, f)
		}
	}
}

func TestRewriteKeepsCommentsAndQuotesValues(t *testing.T) {
	f := newFixture()
	f.AddLines(Lines{Name: "user", Args: func() [][]string { return [][]string{{"ana", "on"}, {"bo", "off"}} }})
	if err := f.Load([]Pair{{"OLD-SIZE", "2kb"}, {"name", "a\nport 1"}}); err != nil {
		t.Fatal(err)
	}
	got := string(f.Rewrite([]byte("# mine\nold-size 1\n\"USER\" gone on\nsize 2\ninclude other.conf")))
	if want := "# mine\nsize 2048\nuser ana on\nuser bo off\ninclude other.conf\nname \"a\\nport 1\"\n"; got != want {
		t.Fatalf("got\n%s", got)
	}
}
