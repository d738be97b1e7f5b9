package visualize

import (
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
)

// A Phrase is something to say, in no language yet. An argument is a [Datum], a Phrase, a string, an int (a count,
// whose digits are grouped), or an int64, uint64 or float64 (a value, printed exactly).
type Phrase struct {
	ID   string
	Args []any
}

// Say returns the catalogue's phrase id.
func Say(id string, args ...any) Phrase { return Phrase{id, args} }

// Literal returns a phrase that is the same in every language: its parts, joined and set as code.
func Literal(parts ...any) Phrase { return Phrase{Args: parts} }

// IsZero reports whether p says nothing.
func (p Phrase) IsZero() bool { return p.ID == "" && len(p.Args) == 0 }

// A Translator returns the template of a phrase in one language. In a template, {0} is the first argument,
// {0|entry|entries} is a word that agrees with it in number, `this` is code and **this** is strong.
type Translator func(id string) (template string)

// Text returns p as plain text.
func (t Translator) Text(p Phrase) string {
	var text strings.Builder
	for _, r := range t.runs(nil, p, 0) {
		text.WriteString(r.text)
	}
	return text.String()
}

// HTML returns p as text with code and strong elements.
func (t Translator) HTML(p Phrase) g.Node {
	var nodes g.Group
	for _, r := range t.runs(nil, p, 0) {
		node := g.Text(r.text)
		if r.datum != nil {
			node = g.El("bdi", node) // right-to-left keys must not reorder the sentence
		}
		if r.face&codeFace != 0 {
			node = g.El("code", node)
		}
		if r.face&strongFace != 0 {
			node = g.El("strong", node)
		}
		nodes = append(nodes, node)
	}
	return nodes
}

// A run is a stretch of text in one face. It can be shortened if it shows a datum.
type run struct {
	text  string
	face  face
	datum *Datum
}

func (t Translator) runs(runs []run, p Phrase, in face) []run {
	if p.ID == "" {
		for _, part := range p.Args {
			if count, ok := part.(int); ok {
				part = int64(count)
			}
			runs = t.argument(runs, part, in|codeFace)
		}
		return runs
	}
	for rest := t(p.ID); rest != ""; {
		plain := strings.IndexAny(rest[1:], "{`*") + 1
		if plain == 0 {
			plain = len(rest)
		}
		switch arg, forms, after, ok := placeholder(rest, p.Args); {
		case ok && forms == "":
			runs, rest = t.argument(runs, arg, in), after
		case ok:
			runs, rest = appendText(runs, agreeing(arg, forms), in), after
		case rest[0] == '`':
			in, rest = in^codeFace, rest[1:]
		case strings.HasPrefix(rest, "**"):
			in, rest = in^strongFace, rest[2:]
		default:
			runs, rest = appendText(runs, rest[:plain], in), rest[plain:]
		}
	}
	return runs
}

// placeholder reads the {n} or {n|forms} that template starts with, if it does.
func placeholder(template string, args []any) (arg any, forms, rest string, ok bool) {
	if template[0] != '{' {
		return nil, "", "", false
	}
	inside, rest, closed := strings.Cut(template[1:], "}")
	digits, forms, _ := strings.Cut(inside, "|")
	n, err := strconv.Atoi(digits)
	if !closed || err != nil || n < 0 || n >= len(args) {
		return nil, "", "", false
	}
	return args[n], forms, rest, true
}

func agreeing(count any, forms string) string {
	one, many, _ := strings.Cut(forms, "|")
	if count == 1 || count == int64(1) || count == uint64(1) {
		return one
	}
	return many
}

func (t Translator) argument(runs []run, arg any, in face) []run {
	switch arg := arg.(type) {
	case Datum:
		return append(runs, run{arg.String(), in | codeFace, &arg})
	case Phrase:
		if arg.ID != "" {
			in &^= codeFace
		}
		return t.runs(runs, arg, in)
	case string:
		return appendText(runs, arg, in)
	case int:
		return appendText(runs, grouped(arg), in)
	case int64:
		return appendText(runs, strconv.FormatInt(arg, 10), in)
	case uint64:
		return appendText(runs, strconv.FormatUint(arg, 10), in)
	case float64:
		return appendText(runs, strconv.FormatFloat(arg, 'f', -1, 64), in)
	}
	return appendText(runs, unprintable, in)
}

// unprintable stands for an argument of a type that a phrase cannot take. [Check] reports it.
const unprintable = "{?}"

func appendText(runs []run, text string, in face) []run {
	if last := len(runs) - 1; last >= 0 && runs[last].face == in && runs[last].datum == nil {
		runs[last].text += text
		return runs
	}
	return append(runs, run{text: text, face: in})
}

func grouped(n int) string {
	text := strconv.Itoa(n)
	for i := len(text) - 3; i > 0 && n >= 10000; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}
