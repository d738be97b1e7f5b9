package visualize

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	g "maragu.dev/gomponents"
)

// A Phrase is something to say, in no language yet. An argument is a [Datum], a Phrase, a string, an int (a count,
// whose digits are grouped), or an int64 or uint64 (a value, printed exactly).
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

// A Span is a stretch of translated text in one style. The type has no name, so that a catalogue need not import it.
type Span = struct {
	Text       string
	Bold, Code bool
}

// A Translator fills in an entry of the catalogue in one language. Its arguments are strings and numbers.
type Translator func(id string, args ...any) []Span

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

// firstToken is a private-use character. While a phrase is translated, firstToken+i stands for argument i, if that has
// markup of its own or can be shortened.
const firstToken = '\ue000'

func (t Translator) runs(runs []run, p Phrase, in face) []run {
	if p.ID == "" {
		for _, part := range p.Args {
			runs = t.argument(runs, part, in|codeFace)
		}
		return runs
	}
	isToken := func(r rune) bool { return r >= firstToken && int(r-firstToken) < len(p.Args) }
	for _, span := range t(p.ID, standIns(p.Args)...) {
		face, rest := in, span.Text
		if span.Code {
			face |= codeFace
		}
		if span.Bold {
			face |= strongFace
		}
		for at := strings.IndexFunc(rest, isToken); at >= 0; at = strings.IndexFunc(rest, isToken) {
			token, size := utf8.DecodeRuneInString(rest[at:])
			runs = t.argument(appendText(runs, rest[:at], face), p.Args[token-firstToken], face)
			rest = rest[at+size:]
		}
		runs = appendText(runs, rest, face)
	}
	return runs
}

func standIns(args []any) []any {
	plain := slices.Clone(args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case Datum, Phrase:
			plain[i] = string(firstToken + rune(i))
		case int:
			plain[i] = grouped(arg)
		}
	}
	return plain
}

func (t Translator) argument(runs []run, arg any, in face) []run {
	switch arg := arg.(type) {
	case Datum:
		return append(runs, run{arg.String(), in | codeFace, &arg})
	case Phrase:
		return t.runs(runs, arg, in&^codeFace)
	case string:
		return appendText(runs, arg, in)
	case int:
		return appendText(runs, strconv.Itoa(arg), in)
	case int64:
		return appendText(runs, strconv.FormatInt(arg, 10), in)
	case uint64:
		return appendText(runs, strconv.FormatUint(arg, 10), in)
	}
	return runs // Check reports it
}

func appendText(runs []run, text string, in face) []run {
	if text == "" {
		return runs
	}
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
