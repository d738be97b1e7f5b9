package text

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func withEntries(t *testing.T, source string) {
	t.Helper()
	saved := entries
	t.Cleanup(func() { entries = saved })
	entries = map[string]*entry{}
	if line, err := parseFile(source, entries); err != nil {
		t.Fatalf("line %d: %v", line, err)
	}
}

func TestFillingIn(t *testing.T) {
	withEntries(t, "a.moved(key, n)\n en **Move.** `{key}` has {n} {n|entry|entries} \\{x} 2*3\n zh {n} 个：`{key}`\na.it\n en it\n zh 它")
	for _, c := range []struct{ got, want string }{
		{English.Text("a.moved", "k", 1), "Move. k has 1 entry {x} 2*3"},
		{English.Text("a.moved", []byte("k"), int64(0)), "Move. k has 0 entries {x} 2*3"},
		{Chinese.Text("a.moved", Say("a.it"), 2.5), "2.5 个：它"},
		{English.Text("a.moved", "k"), "⟦a.moved⟧"},
		{English.Text("a.gone"), "⟦a.gone⟧"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestArgumentsStayText(t *testing.T) {
	withEntries(t, "a.b(key)\n en **Hi** `{key}`\n zh {key}")
	var html strings.Builder
	if err := English.HTML("a.b", "<b>**`{key}`").Render(&html); err != nil {
		t.Fatal(err)
	}
	if want := "<strong>Hi</strong> <code>&lt;b&gt;**`{key}`</code>"; html.String() != want {
		t.Errorf("got %s, want %s", html.String(), want)
	}
}

func TestFaultyFilesNameTheLine(t *testing.T) {
	for source, want := range map[string]int{
		"a.b\n en only":                        2,
		"a.b\n en one\na.c\n en x\n zh y":      3,
		"a.b\n en {who}\n zh y":                2,
		"a.b(n)\n en {n|one}\n zh y":           2,
		"a.b\n en x\n zh **y":                  3,
		"a.b\n en x\n zh y\na.b\n en x\n zh y": 4,
	} {
		if line, err := parseFile(source, map[string]*entry{}); err == nil || line != want {
			t.Errorf("%q: line %d (%v), want line %d", source, line, err, want)
		}
	}
}

func TestBothLanguagesPrintTheSameArguments(t *testing.T) {
	for _, id := range slices.Sorted(maps.Keys(entries)) {
		e := entries[id]
		for arg, name := range e.params {
			prints := func(l Lang) bool {
				return slices.ContainsFunc(e.pieces[l], func(p piece) bool { return p.arg == arg && p.forms == nil })
			}
			if prints(English) != prints(Chinese) {
				t.Errorf("%s prints {%s} in one language only", id, name)
			}
		}
	}
}

// Any string in ui/ or visualize/ that looks like an id of a known area has to be one.
func TestEveryIDInTheSourceExists(t *testing.T) {
	areas := map[string]bool{}
	for id := range entries {
		area, _, _ := strings.Cut(id, ".")
		areas[area] = true
	}
	looksLikeID := regexp.MustCompile(`^"([a-z]+)(\.[a-zA-Z0-9-]*[a-zA-Z0-9])+"$`)
	isFileName := regexp.MustCompile(`\.(txt|md|svg|png|rdb|aof|conf|json|redis|css)"$`)
	for _, root := range []string{"..", "../../visualize"} {
		_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
			if !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return nil
			}
			for _, literal := range stringLiterals(t, path) {
				m := looksLikeID.FindStringSubmatch(literal)
				if m != nil && areas[m[1]] && !isFileName.MatchString(literal) && !Has(strings.Trim(literal, `"`)) {
					t.Errorf("%s: %s is not in the catalogue", path, literal)
				}
			}
			return nil
		})
	}
}

func stringLiterals(t *testing.T, path string) (literals []string) {
	t.Helper()
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile(path, -1, len(source)), source, nil, 0)
	for {
		switch _, kind, literal := s.Scan(); kind {
		case token.EOF:
			return literals
		case token.STRING:
			literals = append(literals, literal)
		}
	}
}

func TestAPhraseInsideAnotherKeepsItsMarkup(t *testing.T) {
	spans := English.Spans("drill.encoding-question", Say("drill.option", "DEL k"))
	if len(spans) != 3 || spans[1] != (Span{Text: "DEL k", Code: true}) {
		t.Errorf("got %v", spans)
	}
}
