// Package search finds lessons, interview questions and commands by words of either language.
package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/text"
)

// An Entry is one thing that can be found. Its texts are plain, and indexed by [text.Lang].
type Entry struct {
	// Kind is the catalogue entry that names its group of results, such as "search.lessons".
	Kind        string
	Title, Body [2]string
	// Keywords find the thing as its Body does, but are not shown.
	Keywords []string
	// Link leads to the thing. If there is none, Usage is shown as code in its place.
	Link, Usage string
}

// A Source hands over its entries, at once or as its files arrive.
type Source func(p *page.Page, add func(Entry))

// An Index holds entries, each with its texts folded for comparison.
type Index struct{ entries []*indexed }

type indexed struct {
	Entry
	title, body string
}

// Add indexes an entry.
func (x *Index) Add(e Entry) {
	body := strings.Join(slices.Concat(e.Body[:], e.Keywords), "\n")
	x.entries = append(x.entries, &indexed{e, fold(strings.Join(e.Title[:], "\n")), fold(body)})
}

// fold ignores case, and the full-width forms that a Chinese keyboard types.
func fold(s string) string {
	return strings.Map(func(r rune) rune {
		if r >= '！' && r <= '～' {
			r -= '！' - '!'
		}
		return unicode.ToLower(r)
	}, s)
}

func isHan(r rune) bool { return r >= 0x3400 && r <= 0x9FFF }

// stem drops an English ending. A term matches inside a word, so "evict" finds "evicted" and "eviction" alike.
func stem(word string) string {
	const shortest = 5
	for _, ending := range []string{"ions", "ion", "ing", "ies", "ed", "es", "s", "e", "y"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= shortest {
			return rest
		}
	}
	return word
}

const maxTerms = 24

// Terms splits a query into words. Chinese has no spaces, so a run of it is taken two characters at a time.
func Terms(query string) (terms []string) {
	var han, word []rune
	flush := func() {
		if len(word) > 0 {
			terms = append(terms, stem(strings.Trim(string(word), ".-")))
		}
		for i := 0; i < len(han) && (i == 0 || i+1 < len(han)); i++ {
			terms = append(terms, string(han[i:min(i+2, len(han))]))
		}
		han, word = nil, nil
	}
	for _, r := range fold(query) {
		isWord := !isHan(r) && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_' || r == '.')
		if isHan(r) != (len(han) > 0) || isWord != (len(word) > 0) {
			flush()
		}
		if isHan(r) {
			han = append(han, r)
		} else if isWord {
			word = append(word, r)
		}
	}
	flush()
	terms = slices.DeleteFunc(terms, func(term string) bool { return term == "" })
	return terms[:min(len(terms), maxTerms)]
}

// Find returns the entries that hold most of the query's terms, best first. A rare term weighs more than a common
// one, so that a whole question finds what its one telling word would.
func (x *Index) Find(query string) (found []Entry) {
	type hit struct {
		*indexed
		covered, score float64
	}
	hits := make([]hit, len(x.entries))
	for _, term := range Terms(query) {
		counts, holders := make([]int, len(hits)), 0
		for i, e := range x.entries {
			if counts[i] = 12*min(strings.Count(e.title, term), 1) + min(strings.Count(e.body, term), 8); counts[i] > 0 {
				holders++
			}
		}
		weight := float64(len(hits)) / float64(holders+len(hits)/20+1)
		for i, count := range counts {
			hits[i].covered += weight * float64(min(count, 1))
			hits[i].score += weight * float64(count)
		}
	}
	var best float64
	for i, e := range x.entries {
		if hits[i].indexed = e; strings.EqualFold(e.Title[text.English], strings.TrimSpace(query)) {
			hits[i].score *= 4
		}
		best = max(best, hits[i].covered)
	}
	hits = slices.DeleteFunc(hits, func(h hit) bool { return h.covered == 0 || h.covered < best*0.6 })
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Or(cmp.Compare(b.score, a.score), strings.Compare(a.Link, b.Link)) })
	for _, h := range hits {
		found = append(found, h.Entry)
	}
	return found
}

// excerpt returns the part of a body around the first of the longest term that it holds.
func excerpt(body string, terms []string) string {
	const before, length = 45, 220
	folded, at, longest := fold(body), 0, 0
	for _, term := range terms {
		if i := strings.Index(folded, term); i >= 0 && len(term) > longest {
			at, longest = utf8.RuneCountInString(folded[:i]), len(term)
		}
	}
	start := max(len(string([]rune(body)[:at]))-before, 0)
	end := min(start+length, len(body))
	inWord := func(i int) bool { return i > 0 && i < len(body) && isSpelling(body[i-1]) && isSpelling(body[i]) }
	for inWord(start) {
		start--
	}
	for inWord(end) {
		end++
	}
	cut := strings.TrimSpace(strings.ToValidUTF8(body[start:end], ""))
	if start > 0 {
		cut = "…" + cut
	}
	if end < len(body) {
		cut += "…"
	}
	return cut
}

// isSpelling reports whether a byte is part of a word that spaces set apart, as Chinese ones are not.
func isSpelling(b byte) bool { return b > ' ' && b < utf8.RuneSelf }
