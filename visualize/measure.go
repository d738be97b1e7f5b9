package visualize

import (
	"math"
	"strings"
	"unicode/utf8"
)

// A face is a variation of the font.
type face uint8

const (
	codeFace face = 1 << iota
	strongFace
)

// firstWide is where the scripts with square glyphs begin.
const firstWide = 0x2e80

// width estimates the advance of text. A Worker cannot ask the font, so the figures are upper bounds for the usual
// interface and monospaced fonts.
func (f face) width(text string, size float64) float64 {
	hundredths := 0
	for _, r := range text {
		hundredths += f.advance(r)
	}
	if f == strongFace {
		hundredths += hundredths / 16
	}
	return float64(hundredths) * size / 100
}

func (f face) advance(r rune) int {
	switch {
	case r > 0xffff || r >= 0x2600 && r < 0x27c0: // emoji
		return 130
	case r >= '‐' && r <= '›' && f&codeFace != 0: // punctuation, which every monospaced font has
		return 61
	case r >= 0x530:
		return 100
	case f&codeFace != 0:
		return 61
	case strings.ContainsRune(" ijlI.,:;!'|·", r):
		return 29
	case strings.ContainsRune("frt()[]/", r):
		return 39
	case strings.ContainsRune("mwMW%@", r):
		return 93
	case r >= 'a' && r <= 'z':
		return 59
	case r >= '0' && r <= '9':
		return 64
	}
	return 72
}

// CodeWidth returns the width of so many ASCII characters of a [Literal] in a shape of the given style.
func CodeWidth(chars int, style Style) int {
	return int(math.Ceil(float64(chars) * codeFace.width("0", style.fontSize())))
}

// Width returns the width of d, unshortened, in a shape of the given style.
func (d Datum) Width(style Style) int {
	return int(math.Ceil(codeFace.width(d.String(), style.fontSize())))
}

func widthOf(runs []run, size float64) (width float64) {
	for _, r := range runs {
		width += r.face.width(r.text, size)
	}
	return width
}

// fit shortens the data in runs until they fit width. If that is not enough it cuts off the end, and says so.
func fit(runs []run, width, size float64) (fitted []run, clipped bool) {
	if widthOf(runs, size) <= width {
		return runs, false
	}
	room, data := width, 0
	for _, r := range runs {
		if r.datum == nil {
			room -= r.face.width(r.text, size)
		} else {
			data++
		}
	}
	for i, r := range runs {
		if r.datum != nil {
			runs[i].text = r.datum.within(room/float64(data), size)
			room, data = room-r.face.width(runs[i].text, size), data-1
		}
	}
	if room >= 0 {
		return runs, false
	}
	room = width - face(0).width(ellipsis, size)
	for i, r := range runs {
		for at, char := range r.text {
			if room -= r.face.width(string(char), size); room < 0 {
				return append(runs[:i], run{text: r.text[:at] + ellipsis, face: r.face}), true
			}
		}
	}
	return runs, true
}

// wrap breaks runs into lines of at most width.
func wrap(runs []run, width, size float64) (lines [][]run) {
	var line []run
	used := 0.0
	for _, r := range runs {
		if r.datum != nil {
			r.text = r.datum.within(width*0.9, size)
		}
		for rest := r.text; rest != ""; {
			word := rest
			if r.datum == nil {
				word = firstWord(rest)
			}
			rest = rest[len(word):]
			if word == "\n" || used > 0 && used+r.face.width(strings.TrimRight(word, " "), size) > width && !clings(word) {
				lines, line, used = append(lines, line), nil, 0
			}
			if word != "\n" && (word != " " || used > 0) {
				line, used = appendText(line, word, r.face), used+r.face.width(word, size)
			}
		}
	}
	return append(lines, line)
}

// firstWord returns the start of text, up to the first place where a line may break.
func firstWord(text string) string {
	var previous rune
	for at, r := range text {
		breaks := previous == ' ' || previous >= firstWide || r >= firstWide
		if at > 0 && (r == '\n' || previous == '\n' || breaks && !clings(text[at:]) && previous != '（') {
			return text[:at]
		}
		previous = r
	}
	return text
}

// clings reports whether text starts with punctuation that must not begin a line. It may hang in the padding.
func clings(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return strings.ContainsRune(".,:;)，。：；、）！？", r)
}
