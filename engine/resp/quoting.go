package resp

import (
	"encoding/hex"
	"strings"
)

// Each escape letter stands for the byte at the same position.
const (
	escapeLetters = "nrtab"
	escapedBytes  = "\n\r\t\a\b"
)

// SplitArgs splits a line into words as inline requests, redis-cli and redis.conf do. Double quotes allow C-style and
// \xHH escapes, single quotes only \'. It fails on an open quote, or a closing one with more of the word after it.
func SplitArgs(line []byte) (args [][]byte, ok bool) {
	for {
		for len(line) > 0 && isSpace(line[0]) {
			line = line[1:]
		}
		if len(line) == 0 {
			return args, true
		}
		var word []byte
		if word, line, ok = cutWord(line); !ok {
			return nil, false
		}
		args = append(args, word)
	}
}

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func cutWord(line []byte) (word, rest []byte, ok bool) {
	for i, c := range line {
		switch c {
		case ' ', '\t', '\r', '\n':
			return line[:i:i], line[i:], true
		case '"', '\'':
			return cutQuoted(append([]byte{}, line[:i]...), line[i+1:], c)
		}
	}
	return line, nil, true
}

func cutQuoted(word, line []byte, quote byte) (_, rest []byte, ok bool) {
	for len(line) > 0 {
		c, width := line[0], 1
		switch {
		case c == quote:
			return word, line[1:], len(line) == 1 || isSpace(line[1])
		case c == '\\' && len(line) > 1 && (quote == '"' || line[1] == quote):
			c, width = unescape(line)
		}
		word, line = append(word, c), line[width:]
	}
	return nil, nil, false
}

func unescape(escape []byte) (c byte, width int) {
	if escape[1] == 'x' && len(escape) >= 4 {
		var decoded [1]byte
		if _, err := hex.Decode(decoded[:], escape[2:4]); err == nil {
			return decoded[0], 4
		}
	}
	if i := strings.IndexByte(escapeLetters, escape[1]); i >= 0 {
		return escapedBytes[i], 2
	}
	return escape[1], 2
}

// AppendQuoted appends b in double quotes, in the form that Redis prints and SplitArgs reads.
func AppendQuoted(dst, b []byte) []byte {
	dst = append(dst, '"')
	for i, c := range b {
		switch letter := strings.IndexByte(escapedBytes, c); {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case letter >= 0:
			dst = append(dst, '\\', escapeLetters[letter])
		case c < ' ' || c > '~':
			dst = hex.AppendEncode(append(dst, '\\', 'x'), b[i:i+1])
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}
