// Package syntax turns Lua 5.1 source into a tree that gopher-lua compiles correctly.
//
// It has its own parser, because gopher-lua's accepts another dialect, words its errors differently and has no bound on
// nesting. [Lower] then rewrites whatever gopher-lua's compiler or machine would get wrong.
package syntax

import (
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/lua/numeral"
)

// An Error is a fault in the source. The functions of this package panic with one.
type Error struct {
	Line    int
	Message string
}

// A Meter is told what reading and compiling the source will cost, and may panic to stop it.
type Meter interface {
	Spend(steps int)
	Charge(bytes int)
}

// What the tree and the compiler allocate.
const (
	bytesPerToken    = 160
	bytesPerFunction = 20 << 10
)

// The kinds of token that are not spelt as themselves.
const (
	nameToken   = "<name>"
	numberToken = "<number>"
	stringToken = "<string>"
	endToken    = "<eof>"
)

type token struct {
	kind string
	// text is how an error quotes the token, and value is what a name or literal stands for.
	text, value string
	line        int
}

type lexer struct {
	source    string
	pos, line int
}

func isKeyword(word string) bool {
	switch word {
	case "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "if", "in", "local", "nil", "not",
		"or", "repeat", "return", "then", "true", "until", "while":
		return true
	}
	return false
}

func isDigit(c byte) bool    { return c-'0' <= 9 }
func isWordByte(c byte) bool { return isDigit(c) || c == '_' || c|0x20-'a' <= 'z'-'a' }
func isNewline(c byte) bool  { return c == '\n' || c == '\r' }

func (x *lexer) fail(message, near string) {
	near, _, _ = strings.Cut(near, "\x00")
	panic(&Error{x.line, message + " near '" + near + "'"})
}

func (x *lexer) atEnd() bool { return x.pos >= len(x.source) }

func (x *lexer) peek(ahead int) byte {
	if x.pos+ahead < len(x.source) {
		return x.source[x.pos+ahead]
	}
	return 0
}

func (x *lexer) skipWhile(accept func(byte) bool) {
	for !x.atEnd() && accept(x.source[x.pos]) {
		x.pos++
	}
}

// skipNewline takes CR LF and LF CR as one line break.
func (x *lexer) skipNewline() {
	if second := x.peek(1); isNewline(second) && second != x.peek(0) {
		x.pos++
	}
	x.pos++
	x.line++
}

func (x *lexer) skipBlanks() {
	for {
		switch c := x.peek(0); {
		case isNewline(c):
			x.skipNewline()
		case strings.IndexByte(numeral.Spaces, c) >= 0:
			x.pos++
		case c == '-' && x.peek(1) == '-':
			x.pos += 2
			if level, ok := x.bracket('['); ok {
				x.longText(level, "comment")
			} else {
				x.skipWhile(func(c byte) bool { return !isNewline(c) })
			}
		default:
			return
		}
	}
}

func (x *lexer) scan() token {
	x.skipBlanks()
	start, c := x.pos, x.peek(0)
	switch {
	case x.atEnd():
		return token{kind: endToken, text: endToken, line: x.line}
	case isDigit(c) || c == '.' && isDigit(x.peek(1)):
		return x.number()
	case isWordByte(c):
		x.skipWhile(isWordByte)
		word := x.source[start:x.pos]
		if isKeyword(word) {
			return token{word, word, word, x.line}
		}
		return token{nameToken, word, word, x.line}
	case c == '"' || c == '\'':
		value := x.quotedText(c)
		return token{stringToken, string(c) + value + string(c), value, x.line}
	case c == '[' && (x.peek(1) == '[' || x.peek(1) == '='):
		level, ok := x.bracket('[')
		if !ok {
			x.fail("invalid long string delimiter", x.source[start:start+1+level])
		}
		value := x.longText(level, "string")
		return token{stringToken, x.source[start:x.pos], value, x.line}
	case c == '.' && x.peek(1) == '.':
		if x.pos++; x.peek(1) == '.' {
			x.pos++
		}
	case x.peek(1) == '=' && strings.IndexByte("=<>~", c) >= 0:
		x.pos++
	}
	x.pos++
	symbol := x.source[start:x.pos]
	if c < ' ' || c == 0x7f {
		symbol = "char(" + strconv.Itoa(int(c)) + ")"
	}
	return token{kind: symbol, text: symbol, line: x.line}
}

func (x *lexer) number() token {
	start := x.pos
	x.skipWhile(func(c byte) bool { return isDigit(c) || c == '.' })
	if x.peek(0)|0x20 == 'e' && (x.peek(1) == '+' || x.peek(1) == '-') {
		x.pos += 2
	}
	x.skipWhile(isWordByte)
	text := x.source[start:x.pos]
	f, ok := numeral.Parse(text)
	if !ok {
		x.fail("malformed number", text)
	}
	// Spelt anew, since gopher-lua would read 010 as octal.
	return token{numberToken, text, strconv.FormatFloat(f, 'g', -1, 64), x.line}
}

// bracket reports whether a long bracket such as [==[ is next, and how many equals signs it has.
func (x *lexer) bracket(side byte) (level int, ok bool) {
	if x.peek(0) != side {
		return 0, false
	}
	for x.peek(1+level) == '=' {
		level++
	}
	return level, x.peek(1+level) == side
}

func (x *lexer) longText(level int, what string) string {
	if x.pos += level + 2; isNewline(x.peek(0)) {
		x.skipNewline()
	}
	var text []byte
	for !x.atEnd() {
		if closing, ok := x.bracket(']'); ok && closing == level {
			x.pos += level + 2
			return string(text)
		}
		text = append(text, x.takeByte())
	}
	x.fail("unfinished long "+what, endToken)
	return ""
}

// takeByte reads any line break as a line feed.
func (x *lexer) takeByte() byte {
	c := x.peek(0)
	if isNewline(c) {
		x.skipNewline()
		return '\n'
	}
	x.pos++
	return c
}

func (x *lexer) quotedText(quote byte) string {
	text := []byte{x.takeByte()}
	for {
		switch c := x.peek(0); {
		case x.atEnd():
			x.fail("unfinished string", endToken)
		case isNewline(c):
			x.fail("unfinished string", string(text))
		case c == quote:
			x.pos++
			return string(text[1:])
		case c == '\\':
			x.pos++
			text = append(text, x.escape(text))
		default:
			text = append(text, x.takeByte())
		}
	}
}

func (x *lexer) escape(soFar []byte) byte {
	if !isDigit(x.peek(0)) {
		c := x.takeByte()
		if i := strings.IndexByte("abfnrtv", c); i >= 0 {
			return "\a\b\f\n\r\t\v"[i]
		}
		return c
	}
	code := 0
	for digits := 0; digits < 3 && isDigit(x.peek(0)); digits++ {
		code = 10*code + int(x.takeByte()-'0')
	}
	if code > 255 {
		x.fail("escape sequence too large", string(soFar))
	}
	return byte(code)
}
