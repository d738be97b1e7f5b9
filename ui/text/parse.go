package text

import (
	"embed"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

//go:embed catalogue/*.txt
var files embed.FS

var entries = mustLoad(files)

type entry struct {
	params []string
	pieces [languages][]piece
}

// A piece is fixed text, or the place of an argument.
type piece struct {
	Span
	arg   int      // index of the argument, or -1
	forms []string // the singular and the plural, if the argument only chooses between them
}

func (p piece) choose(value string) string {
	switch {
	case p.forms == nil:
		return value
	case value == "1":
		return p.forms[0]
	}
	return p.forms[1]
}

func mustLoad(dir fs.FS) map[string]*entry {
	all := map[string]*entry{}
	names, _ := fs.Glob(dir, "catalogue/*.txt") // the pattern is well formed
	for _, name := range names {
		source, _ := fs.ReadFile(dir, name) // it is embedded
		if line, err := parseFile(string(source), all); err != nil {
			panic(name + ":" + strconv.Itoa(line) + ": " + err.Error())
		}
	}
	return all
}

// parseFile adds a file's entries to all. On failure it returns the line at fault.
func parseFile(source string, all map[string]*entry) (int, error) {
	var current *entry
	next, number := languages, 0
	for line := range strings.Lines(source) {
		number++
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if next == languages {
			id, params, _ := strings.Cut(strings.TrimSuffix(line, ")"), "(")
			if all[id] != nil || strings.Contains(id, " ") {
				return number, errors.New("expected a new id, found " + id)
			}
			current = &entry{params: strings.Fields(strings.ReplaceAll(params, ",", " "))}
			all[id], next = current, English
			continue
		}
		body, ok := strings.CutPrefix(line, next.Code()+" ")
		if !ok {
			return number, errors.New("expected the text in " + next.Code())
		}
		var err error
		if current.pieces[next], err = parseBody(body, current.params); err != nil {
			return number, err
		}
		next++
	}
	if next != languages {
		return number, errors.New("expected the text in " + next.Code())
	}
	return 0, nil
}

func parseBody(body string, params []string) ([]piece, error) {
	var pieces []piece
	var style Span
	plain := func(s string) { pieces = append(pieces, piece{Span: Span{s, style.Bold, style.Code}, arg: -1}) }
	for body != "" {
		size := 1
		switch {
		case body[0] == '\\' && len(body) > 1:
			plain(body[1:2])
			size = 2
		case body[0] == '`':
			style.Code = !style.Code
		case !style.Code && strings.HasPrefix(body, "**"):
			style.Bold, size = !style.Bold, 2
		case body[0] == '{':
			inside, _, closed := strings.Cut(body[1:], "}")
			parts := strings.Split(inside, "|")
			p := piece{Span: style, arg: slices.Index(params, parts[0])}
			if len(parts) == 3 {
				p.forms = parts[1:]
			}
			if !closed || p.arg < 0 || len(parts) != 1+len(p.forms) {
				return nil, errors.New("{" + inside + "} is not {name} or {name|one|other} with a declared name")
			}
			pieces, size = append(pieces, p), len(inside)+2
		default:
			if size = 1 + strings.IndexAny(body[1:], "\\`*{"); size == 0 {
				size = len(body)
			}
			plain(body[:size])
		}
		body = body[size:]
	}
	if style.Bold || style.Code {
		return nil, errors.New("** or ` is not closed")
	}
	return pieces, nil
}
