package rest

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/redglass/redglass/engine/resp"
)

// MaxItems is the most arguments of a command, and the most commands of a batch.
const MaxItems = 100_000

// A jsonReader writes arrays of JSON scalars as RESP. It nests no deeper than a batch does, and a number keeps its text.
// After its first error, it reads nothing more.
type jsonReader struct {
	text []byte
	at   int
	out  resp.Writer
	err  error
}

func (r *jsonReader) single(dst, text []byte) ([]byte, error) {
	r.begin(dst, text)
	r.command()
	return r.end()
}

func (r *jsonReader) batch(dst, text []byte) ([]byte, error) {
	r.begin(dst, text)
	r.expect('[', "an array of commands")
	for count, more := 0, true; more; more = r.another() {
		if count++; count > MaxItems {
			r.fail("at most " + strconv.Itoa(MaxItems) + " commands")
		}
		r.command()
	}
	return r.end()
}

func (r *jsonReader) begin(dst, text []byte) {
	dst = slices.Grow(dst, len(text)+len(text)/16) // so that a large value is not copied as the buffer grows
	*r = jsonReader{text: bytes.TrimPrefix(text, []byte("\ufeff")), out: resp.Writer{Buf: dst}}
}

func (r *jsonReader) end() ([]byte, error) {
	if r.peek(); r.at < len(r.text) {
		r.fail("the end of the body")
	}
	commands, err := r.out.Buf, r.err
	*r = jsonReader{}
	return commands, err
}

func (r *jsonReader) fail(wanted string) {
	if r.err == nil {
		r.err = errors.New("failed to parse the request: expected " + wanted + " at byte " + strconv.Itoa(r.at))
	}
	r.at = len(r.text)
}

// peek skips white space, and returns the next byte or 0.
func (r *jsonReader) peek() byte {
	for ; r.at < len(r.text); r.at++ {
		if c := r.text[r.at]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (r *jsonReader) expect(c byte, wanted string) {
	if r.peek() == c {
		r.at++
	} else {
		r.fail(wanted)
	}
}

// another reads what follows an element, and reports whether the array goes on.
func (r *jsonReader) another() bool {
	if r.peek() == ',' {
		r.at++
		return true
	}
	r.expect(']', "a comma or the end of the array")
	return false
}

func (r *jsonReader) command() {
	r.expect('[', `a command such as ["GET","key"]`)
	mark, count := r.out.Begin(), 0
	r.out.Array(0)
	for more := true; more; more = r.another() {
		if count++; count > MaxItems {
			r.fail("at most " + strconv.Itoa(MaxItems) + " arguments")
		}
		if r.peek() == '"' {
			r.string()
		} else {
			r.literal()
		}
	}
	// The header was written with one digit, which nearly always is enough.
	if r.out.Buf[mark+1] = '0' + byte(count%10); count >= 10 {
		r.out.Prepend(mark+1, strconv.AppendInt(nil, int64(count/10), 10))
	}
}

func (r *jsonReader) literal() {
	end := r.at
	for end < len(r.text) && r.text[end] > ' ' && r.text[end] != ',' && r.text[end] != ']' {
		end++
	}
	word := r.text[r.at:end]
	if !isNumber(word) && string(word) != "true" && string(word) != "false" {
		r.fail("a string, a number or a boolean")
		return
	}
	r.out.Bulk(word)
	r.at = end
}

func isNumber(word []byte) bool {
	at := 0
	skip := func(choices string) bool {
		found := at < len(word) && strings.IndexByte(choices, word[at]) >= 0
		if found {
			at++
		}
		return found
	}
	digits := func() bool {
		start := at
		for at < len(word) && word[at]-'0' <= 9 {
			at++
		}
		return at > start
	}
	skip("-")
	ok := (skip("0") || digits()) && (!skip(".") || digits())
	if ok && skip("eE") {
		skip("+-")
		ok = digits()
	}
	return ok && at == len(word)
}

func (r *jsonReader) string() {
	text, start, escaped := r.text, r.at+1, false
	end := start
	for end = skipPlain(text, end); end < len(text) && text[end] != '"'; end = skipPlain(text, end+1) {
		if text[end] == '\\' {
			escaped = true
			end++
		}
	}
	switch {
	case end >= len(text):
		r.fail("a string that ends")
	case escaped:
		r.unescape(text[start:end])
	default:
		r.out.Bulk(text[start:end])
	}
	r.at = min(max(r.at, end+1), len(text))
}

// unescape writes the string in place, and then puts its length before it.
func (r *jsonReader) unescape(text []byte) {
	const escapes, meanings = `"\/bfnrt`, "\"\\/\b\f\n\r\t"
	mark, out := r.out.Begin(), r.out.Buf
	for i := 0; i < len(text); i++ {
		if text[i] != '\\' {
			out = append(out, text[i])
			continue
		}
		if simple := strings.IndexByte(escapes, text[i+1]); simple >= 0 {
			out = append(out, meanings[simple])
			i++
			continue
		}
		char := codeUnit(text[i:])
		if char < 0 {
			r.fail("a string with valid escapes")
			return
		}
		if pair := utf16.DecodeRune(char, codeUnit(text[i+unitLength:])); pair != utf8.RuneError {
			char, i = pair, i+unitLength
		}
		out, i = utf8.AppendRune(out, char), i+unitLength-1
	}
	var room [16]byte
	header := append(strconv.AppendInt(append(room[:0], '$'), int64(len(out)-int(mark)), 10), '\r', '\n')
	out = append(out, '\r', '\n')
	r.out.Buf = out
	r.out.Prepend(mark, header)
}

const unitLength = len(`\u0000`)

// codeUnit reads the \u escape at the start of text, or returns -1.
func codeUnit(text []byte) rune {
	if len(text) < unitLength || text[0] != '\\' || text[1] != 'u' {
		return -1
	}
	unit, err := strconv.ParseUint(string(text[2:unitLength]), 16, 16)
	if err != nil {
		return -1
	}
	return rune(unit)
}

// skipPlain returns the place, from at on, of the first byte that is not ASCII or that JSON escapes.
func skipPlain(text []byte, at int) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	for ; at+8 <= len(text); at += 8 {
		// Subtracting sets the high bit of a byte that is less. It borrows only after such a byte, so the first is exact.
		word := binary.LittleEndian.Uint64(text[at:])
		if found := (word | (word - ' '*ones) | ((word ^ '"'*ones) - ones) | ((word ^ '\\'*ones) - ones)) & highBits; found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	for at < len(text) && text[at] >= ' ' && text[at] < utf8.RuneSelf && text[at] != '"' && text[at] != '\\' {
		at++
	}
	return at
}

// AppendString appends text as a JSON string. Bytes that are not UTF-8 become U+FFFD.
func AppendString(dst, text []byte) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	copied := 0
	for i := skipPlain(text, 0); i < len(text); i = skipPlain(text, i+1) {
		c := text[i]
		if _, size := utf8.DecodeRune(text[i:]); size > 1 {
			i += size - 1
			continue
		}
		dst, copied = append(dst, text[copied:i]...), i+1
		switch {
		case c >= utf8.RuneSelf:
			dst = utf8.AppendRune(dst, utf8.RuneError)
		case c == '\n':
			dst = append(dst, '\\', 'n')
		case c < ' ':
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			dst = append(dst, '\\', c)
		}
	}
	return append(append(dst, text[copied:]...), '"')
}

// An Object is the text of a JSON object. It starts out empty.
type Object []byte

// Int adds a field.
func (o Object) Int(name string, value int) Object {
	if len(o) == 0 {
		o = append(o, '{')
	} else {
		o[len(o)-1] = ','
	}
	return append(strconv.AppendInt(append(AppendString(o, []byte(name)), ':'), int64(value), 10), '}')
}
