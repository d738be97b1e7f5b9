// Package text is the one catalogue of everything that the page says, in English and Simplified Chinese.
//
// Each file in catalogue/ covers one area. An entry names its arguments in the order that callers pass them:
//
//	dict.moved(key, count)
//	  en **Move one bucket.** `{key}` leaves with {count} {count|neighbour|neighbours}.
//	  zh **迁移一个桶。** `{key}` 和另外 {count} 个节点一起搬走。
//
// {name} prints an argument, {name|one|other} picks a plural form by it, **this** is bold and `this` is code.
// A backslash makes the next character plain. Markup is read from the entry alone, so an argument is always text.
package text

import (
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// A Lang is a language of the page.
type Lang uint8

// The languages, in the order of an entry's lines.
const (
	English Lang = iota
	Chinese
	languages
)

// Match picks the language for a tag such as "zh-CN".
func Match(tag string) Lang {
	if strings.HasPrefix(strings.ToLower(tag), "zh") {
		return Chinese
	}
	return English
}

// Code is the language's name in the catalogue and in the page's address.
func (l Lang) Code() string { return [...]string{"en", "zh"}[l] }

// Tag is the language's name in HTML.
func (l Lang) Tag() string { return [...]string{"en", "zh-Hans"}[l] }

// A Phrase is an entry with its arguments, waiting for a language. It can itself be an argument.
type Phrase struct {
	ID   string
	Args []any
}

// Say makes a Phrase.
func Say(id string, args ...any) Phrase { return Phrase{id, args} }

// Parts returns the entry's id and arguments. Any argument with this method is translated in turn.
func (p Phrase) Parts() (string, []any) { return p.ID, p.Args }

// A Span is a stretch of text in one style. The type has no name, so that Lang.Spans is a visualize.Translator.
type Span = struct {
	Text       string
	Bold, Code bool
}

// Has reports whether the catalogue holds an entry.
func Has(id string) bool {
	_, ok := entries[id]
	return ok
}

// Missing opens whatever stands in for an unknown entry or an absent argument, so that tests can look for it.
const Missing = "⟦"

// Spans fills in an entry. Arguments are strings, bytes, numbers, or phrases, which keep their own markup.
func (l Lang) Spans(id string, args ...any) []Span {
	entry, ok := entries[id]
	if !ok || len(args) < len(entry.params) {
		return []Span{{Text: Missing + id + "⟧"}}
	}
	var spans []Span
	for _, p := range entry.pieces[l] {
		if p.arg < 0 {
			spans = appendSpan(spans, p.Span)
		} else if inner, ok := args[p.arg].(interface{ Parts() (string, []any) }); ok {
			id, args := inner.Parts()
			for _, span := range l.Spans(id, args...) {
				spans = appendSpan(spans, Span{span.Text, span.Bold || p.Bold, span.Code || p.Code})
			}
		} else {
			spans = appendSpan(spans, Span{p.choose(format(args[p.arg])), p.Bold, p.Code})
		}
	}
	return spans
}

func appendSpan(spans []Span, span Span) []Span {
	if last := len(spans) - 1; last >= 0 && spans[last].Bold == span.Bold && spans[last].Code == span.Code {
		spans[last].Text += span.Text
		return spans
	}
	return append(spans, span)
}

// Text fills in an entry and drops its markup.
func (l Lang) Text(id string, args ...any) string {
	var plain strings.Builder
	for _, span := range l.Spans(id, args...) {
		plain.WriteString(span.Text)
	}
	return plain.String()
}

// HTML fills in an entry as escaped HTML.
func (l Lang) HTML(id string, args ...any) g.Node {
	return g.Map(l.Spans(id, args...), func(span Span) g.Node {
		node := g.Text(span.Text)
		if span.Code {
			node = h.Code(node)
		}
		if span.Bold {
			node = h.Strong(node)
		}
		return node
	})
}

func format(arg any) string {
	switch v := arg.(type) {
	case string:
		return v
	case []byte:
		return string(v)
	case int:
		return strconv.Itoa(v)
	case int64:
		return strconv.FormatInt(v, 10)
	case uint64:
		return strconv.FormatUint(v, 10)
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case error:
		return v.Error()
	}
	return Missing + "?⟧"
}
