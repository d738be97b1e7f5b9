package cjson

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/redglass/redglass/engine/lua"
	"github.com/redglass/redglass/engine/lua/numeral"
)

// The kinds of token, named as cjson's errors name them. A malformed token's kind says what is wrong with it.
const (
	objectBegin  = "T_OBJ_BEGIN"
	objectEnd    = "T_OBJ_END"
	arrayBegin   = "T_ARR_BEGIN"
	arrayEnd     = "T_ARR_END"
	stringToken  = "T_STRING"
	colon        = "T_COLON"
	comma        = "T_COMMA"
	end          = "T_END"
	invalidToken = "invalid token"
	invalidNum   = "invalid number"
)

type decoder struct {
	*codec
	lua.Call
	text string
	pos  int
	// The current token. Its scalar is nil unless it is a whole value.
	kind   string
	start  int
	scalar lua.Value
}

func (j *codec) decode(c lua.Call) int {
	c.Require(c.Count() == 1, 1, "expected 1 argument")
	text := c.Text(1)
	if len(text) >= 2 && (text[0] == 0 || text[1] == 0) {
		return c.Fail("JSON parser does not support UTF-16 or UTF-32")
	}
	c.Spend(len(text) / 4)
	d := decoder{codec: j, Call: c, text: lua.CString(text)}
	d.advance()
	value := d.value(1)
	d.advance()
	d.expect(end, "the end")
	return c.Return(value)
}

func (d *decoder) expect(kind, wanted string) {
	if d.kind != kind {
		d.Fail("Expected " + wanted + " but found " + d.kind + " at character " + strconv.Itoa(d.start+1))
	}
}

// value reads the value that starts at the current token, and stops on its last one.
func (d *decoder) value(depth int) lua.Value {
	if d.scalar != nil {
		return d.scalar
	}
	closer, wanted := objectEnd, "comma or object end"
	if d.kind != objectBegin {
		d.expect(arrayBegin, "value")
		closer, wanted = arrayEnd, "comma or array end"
	}
	if depth > min(d.decodeDepth, maxDepth) {
		d.Fail("Found too many nested data structures (" + strconv.Itoa(depth) + ") at character " + strconv.Itoa(d.pos))
	}
	t := d.NewTable(0, 1)
	d.Push(t) // where a census finds it
	if d.advance(); d.kind == closer {
		return d.Pop()
	}
	for i := 1; ; i++ {
		if closer == arrayEnd {
			d.SetItem(t, i, d.value(depth+1))
		} else {
			key := d.key()
			d.RawSet(t, key, d.value(depth+1))
		}
		if d.advance(); d.kind == closer {
			return d.Pop()
		}
		d.expect(comma, wanted)
		d.advance()
	}
}

func (d *decoder) key() lua.Value {
	d.expect(stringToken, "object key string")
	key := d.scalar
	d.advance()
	d.expect(colon, "colon")
	d.advance()
	return key
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// trimLeft is strings.TrimLeft for short runs, which do not repay building a set of the bytes.
func trimLeft(text, set string) string {
	for text != "" && strings.IndexByte(set, text[0]) >= 0 {
		text = text[1:]
	}
	return text
}

func (d *decoder) advance() {
	rest := trimLeft(d.text[d.pos:], " \t\n\r")
	d.pos = len(d.text) - len(rest)
	d.start, d.scalar = d.pos, nil
	if rest == "" {
		d.kind = end
		return
	}
	switch mark := strings.IndexByte("{}[]:,", rest[0]); {
	case mark >= 0:
		d.kind = [...]string{objectBegin, objectEnd, arrayBegin, arrayEnd, colon, comma}[mark]
		d.pos++
	case rest[0] == '"':
		d.quoted()
	case rest[0] == '-' || rest[0]-'0' <= 9:
		d.number(rest)
	case strings.HasPrefix(rest, "true"):
		d.kind, d.scalar, d.pos = "T_BOOLEAN", lua.Bool(true), d.pos+len("true")
	case strings.HasPrefix(rest, "false"):
		d.kind, d.scalar, d.pos = "T_BOOLEAN", lua.Bool(false), d.pos+len("false")
	case strings.HasPrefix(rest, "null"):
		d.kind, d.scalar, d.pos = "T_NULL", d.null, d.pos+len("null")
	case d.decodeInvalid == on && (rest[0] == '+' || hasPrefixFold(rest, "inf") || hasPrefixFold(rest, "nan")):
		d.number(rest)
	default:
		d.kind = invalidToken
	}
}

// number takes the longest start of text that C's strtod would.
func (d *decoder) number(text string) {
	sign := 0
	if text[0] == '-' || text[0] == '+' {
		sign = 1
	}
	length, isJSON := numberLength(text[sign:])
	f, ok := numeral.Parse(text[:sign+length])
	if !ok || !isJSON && d.decodeInvalid == off {
		d.kind = invalidNum
		return
	}
	d.kind, d.scalar, d.pos = "T_NUMBER", lua.Number(f), d.pos+sign+length
}

func numberLength(text string) (length int, isJSON bool) {
	for _, word := range [...]string{"infinity", "inf", "nan"} {
		if text != "" && text[0] > '9' && hasPrefixFold(text, word) {
			return len(word), false
		}
	}
	const decimal = "0123456789"
	digits, exponentMark, rest := decimal, "e", text
	isJSON = len(text) < 2 || text[0] != '0' || text[1]-'0' > 9
	if hasPrefixFold(text, "0x") {
		digits, exponentMark, rest, isJSON = decimal+"abcdefABCDEF", "p", text[2:], false
		if first := strings.TrimPrefix(rest, "."); first == "" || !strings.Contains(digits, first[:1]) {
			return len("0"), false
		}
	}
	rest = trimLeft(strings.TrimPrefix(trimLeft(rest, digits), "."), digits)
	if hasPrefixFold(rest, exponentMark) {
		exponent := rest[1:]
		if strings.HasPrefix(exponent, "+") || strings.HasPrefix(exponent, "-") {
			exponent = exponent[1:]
		}
		if after := trimLeft(exponent, decimal); len(after) < len(exponent) {
			rest = after
		}
	}
	return len(text) - len(rest), isJSON
}

func (d *decoder) quoted() {
	text := make([]byte, 0, 64)
	for d.pos++; ; {
		stop := d.pos
		for stop < len(d.text) && d.text[stop] != '"' && d.text[stop] != '\\' {
			stop++
		}
		if stop == len(d.text) {
			d.kind, d.start = "unexpected end of string", len(d.text)
			return
		}
		text, d.pos = append(text, d.text[d.pos:stop]...), stop
		rest := d.text[d.pos:]
		switch {
		case rest[0] == '"':
			d.kind, d.scalar, d.pos = stringToken, d.NewString(text), d.pos+1
			return
		case strings.HasPrefix(rest, `\u`):
			r, length := unicodeEscape(rest)
			if length == 0 {
				d.kind, d.start = "invalid unicode escape code", d.pos
				return
			}
			text, d.pos = utf8.AppendRune(text, r), d.pos+length
		case len(rest) > 1 && strings.Contains(escapeLetters, rest[1:2]):
			text, d.pos = append(text, escapedBytes[strings.IndexByte(escapeLetters, rest[1])]), d.pos+2
		default:
			d.kind, d.start = "invalid escape code", d.pos
			return
		}
	}
}

// unicodeEscape reads \uXXXX, or a surrogate pair of them. The length is 0 if it is malformed.
func unicodeEscape(text string) (r rune, length int) {
	const unitLength = len(`\u0000`)
	unit := func(text string) rune {
		if len(text) >= unitLength && strings.HasPrefix(text, `\u`) {
			if code, err := strconv.ParseUint(text[2:unitLength], 16, 16); err == nil {
				return rune(code)
			}
		}
		return -1
	}
	if r = unit(text); r < 0 {
		return 0, 0
	}
	if !utf16.IsSurrogate(r) {
		return r, unitLength
	}
	if r = utf16.DecodeRune(r, unit(text[unitLength:])); r == utf8.RuneError {
		return 0, 0
	}
	return r, 2 * unitLength
}
