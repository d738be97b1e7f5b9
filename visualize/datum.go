package visualize

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/redglass/redglass/engine/resp"
)

// How much of a long value a Datum keeps.
const (
	datumHead = 40
	datumTail = 16
)

const ellipsis = "…"

// A Datum is a copy of a user's bytes, or of both ends of many, for a phrase to show.
type Datum struct {
	head, tail string
	quoted     bool
}

// Data returns b as a phrase's argument. It is quoted if it is empty or has a space that might go unseen.
func Data(b []byte) Datum {
	d := Datum{head: string(b[:min(len(b), datumHead+datumTail)])}
	if len(b) > len(d.head) {
		d.head, d.tail = d.head[:CharacterStart(b, datumHead)], string(b[CharacterStart(b, len(b)-datumTail):])
	}
	d.quoted = len(b) == 0 || b[0] == ' ' || b[len(b)-1] == ' '
	return d
}

// Quoted is Data with quotes always.
func Quoted(b []byte) Datum {
	d := Data(b)
	d.quoted = true
	return d
}

// Digits returns a number as a Datum, for a place so tight that it may have to be shortened.
func Digits(n int64) Datum { return Datum{head: strconv.FormatInt(n, 10)} }

// CharacterStart backs up from i to the start of the character that it is in, if it is in one.
func CharacterStart(b []byte, i int) int {
	for start := i; start >= 0 && start < len(b) && start > i-utf8.UTFMax; start-- {
		if utf8.RuneStart(b[start]) {
			return start
		}
	}
	return i
}

// String returns d as it is shown where there is room.
func (d Datum) String() string { return d.within(1<<20, 1) }

// within returns d with as much of its middle left out as it takes to fit width at the font size.
func (d Datum) within(width, size float64) string {
	quote := ""
	if d.quoted {
		quote = `"`
	}
	whole := Escape(d.head)
	if d.tail != "" {
		whole += ellipsis + Escape(d.tail)
	}
	if whole = quote + whole + quote; codeFace.width(whole, size) <= width {
		return whole
	}
	front, back := glyphs(d.head), glyphs(d.tail)
	if d.tail == "" {
		back = front
	}
	room := width - codeFace.width(quote+ellipsis+quote, size)
	kept, keptBack := 0, 0
	for kept < len(front) && keptBack < len(back) {
		count, glyph := &kept, front[kept]
		if kept >= keptBack { // keys often differ only at the end
			count, glyph = &keptBack, back[len(back)-1-keptBack]
		}
		if room -= codeFace.width(glyph, size); room < 0 {
			break
		}
		*count++
	}
	return quote + strings.Join(front[:kept], "") + ellipsis + strings.Join(back[len(back)-keptBack:], "") + quote
}

// Escape returns s as redis-cli prints it between quotes, except that printable UTF-8 stays readable.
func Escape(s string) string {
	if !strings.ContainsFunc(s, needsEscape) {
		return s
	}
	return strings.Join(glyphs(s), "")
}

func needsEscape(r rune) bool {
	return r == '"' || r == '\\' || r == utf8.RuneError || !strconv.IsPrint(r)
}

// glyphs splits s into what is shown for each character or stray byte.
func glyphs(s string) []string {
	shown := make([]string, 0, len(s))
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		glyph := s[:size]
		if needsEscape(r) {
			quoted := resp.AppendQuoted(nil, []byte(s[:1]))
			glyph, size = string(quoted[1:len(quoted)-1]), 1
		}
		shown = append(shown, glyph)
		s = s[size:]
	}
	return shown
}

// Hex returns the bytes as pairs of digits with spaces between.
func Hex(bytes ...byte) string {
	const digits = "0123456789abcdef"
	text := make([]byte, 0, 3*len(bytes))
	for i, b := range bytes {
		if i > 0 {
			text = append(text, ' ')
		}
		text = append(text, digits[b>>4], digits[b&15])
	}
	return string(text)
}

// Bits returns the low count bits of n, highest first.
func Bits(n uint64, count int) string {
	text := make([]byte, count)
	for i := range text {
		text[i] = '0' + byte(n>>(count-1-i)&1)
	}
	return string(text)
}
