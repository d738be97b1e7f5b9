// Package cli is what redis-cli does around a connection: reading typed and pasted commands, hinting at their
// arguments and printing replies. It knows nothing of the page.
package cli

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/redglass/redglass/engine/resp"
)

// CutReply splits buf after its first reply, without decoding it. It fails if the reply is unfinished.
func CutReply(buf []byte) (reply, rest []byte, ok bool) {
	rest = buf
	for left := int64(1); left > 0; left-- {
		head, after, err := resp.ReadHead(rest)
		if err != nil {
			return nil, buf, false
		}
		if rest = after; head.IsAggregate() {
			left += head.Int
		}
		if head.Kind == resp.Attribute {
			left++
		}
	}
	return buf[:len(buf)-len(rest)], rest, true
}

// A Printout is a reply as redis-cli shows it on a terminal.
type Printout struct {
	Text string
	// Cut is set if the text stops short of the reply's end.
	Cut bool
	// Readable holds the first few strings that Text shows as \x escapes although they are printable UTF-8.
	Readable []string
}

const (
	maxReadable    = 12
	maxReadableLen = 240
)

// Print formats the reply to a command in about limit bytes at most. It reads no more of the reply than it shows.
func Print(command [][]byte, reply []byte, limit int) Printout {
	p := printer{rest: reply, limit: limit, unquoted: printsUnquoted(command)}
	p.value(0)
	text := strings.ReplaceAll(string(bytes.TrimRight(p.out, "\r\n")), "\r\n", "\n")
	return Printout{strings.ToValidUTF8(text, "\uFFFD"), p.cut, p.readable}
}

// printsUnquoted reports whether a command's reply is a report, which redis-cli prints as it is.
func printsUnquoted(command [][]byte) bool {
	words := make([]string, 2)
	for i, word := range command[:min(2, len(command))] {
		words[i] = strings.ToLower(string(word[:min(len(word), 32)]))
	}
	return words[0] == "info" || words[0] == "lolwut" || slices.Contains([]string{
		"client list", "client info", "cluster nodes", "cluster info", "memory doctor", "memory malloc-stats",
		"latency graph", "latency doctor", "debug htstats", "debug htstats-key", "debug client-eviction",
	}, words[0]+" "+words[1])
}

type printer struct {
	rest, out []byte
	limit     int
	unquoted  bool
	cut       bool
	readable  []string
}

func (p *printer) value(indent int) {
	v, rest, _ := resp.ReadHead(p.rest) // CutReply has vouched for it
	p.rest = rest
	if room := max(p.limit-len(p.out), 80); len(v.Text) > room {
		v.Text, p.cut = v.Text[:room], true
	}
	switch v.Kind {
	case resp.Attribute:
		for range v.Int {
			_, p.rest, _ = CutReply(p.rest)
		}
		p.value(indent)
	case resp.Array, resp.Push:
		p.aggregate(v, indent, ") ", "(empty array)")
	case resp.Set:
		p.aggregate(v, indent, "~ ", "(empty set)")
	case resp.Map:
		p.aggregate(v, indent, "# ", "(empty hash)")
	case resp.Bulk:
		p.bulk(v.Text)
	case resp.Verbatim:
		p.line("", v.Text[min(len("txt:"), len(v.Text)):])
	case resp.Failure:
		p.line("(error) ", v.Text)
	case resp.Integer:
		p.line("(integer) ", v.Text)
	case resp.Double:
		p.line("(double) ", v.Text)
	case resp.BigNumber:
		p.line("(big number) ", v.Text)
	case resp.Boolean:
		p.line("("+strconv.FormatBool(v.Int == 1)+")", nil)
	case resp.Null:
		p.line("(nil)", nil)
	default:
		p.line("", v.Text)
	}
}

func (p *printer) line(label string, text []byte) {
	p.out = append(append(append(p.out, label...), text...), '\n')
}

func (p *printer) bulk(text []byte) {
	if p.unquoted {
		p.line("", text)
		return
	}
	p.out = append(resp.AppendQuoted(p.out, text), '\n')
	if len(p.readable) < maxReadable && len(text) <= maxReadableLen && utf8.RuneCount(text) < len(text) && IsPrintable(text) {
		p.readable = append(p.readable, string(text))
	}
}

func (p *printer) aggregate(v resp.Value, indent int, mark, empty string) {
	count := v.Int
	if v.Kind == resp.Map {
		count /= 2
	}
	if count == 0 {
		p.line(empty, nil)
	}
	width := len(strconv.FormatInt(count, 10))
	inner := indent + width + len(mark)
	for i := range count {
		if p.cut = p.cut || len(p.out) >= p.limit; p.cut {
			return
		}
		number := strconv.FormatInt(i+1, 10)
		if i > 0 { // the first element shares its parent's line
			p.pad(indent)
		}
		p.pad(width - len(number))
		p.out = append(append(p.out, number...), mark...)
		p.value(inner)
		if v.Kind == resp.Map && !p.cut {
			p.out = append(p.out[:len(p.out)-1], " => "...)
			if spansLines(p.rest) {
				p.out = append(p.out, '\n')
				p.pad(inner)
			}
			p.value(inner)
		}
	}
}

func (p *printer) pad(n int) {
	for range n {
		p.out = append(p.out, ' ')
	}
}

// spansLines reports whether the reply at the start of buf prints as more than one line.
func spansLines(buf []byte) bool {
	v, rest, _ := resp.ReadHead(buf)
	switch {
	case !v.IsAggregate() || v.Int == 0:
		return false
	case v.Kind == resp.Map && v.Int == 2:
		_, value, _ := CutReply(rest)
		return spansLines(value)
	}
	return v.Int > 1 || spansLines(rest)
}

// IsPrintable reports whether b is UTF-8 with nothing invisible in it but plain spaces.
func IsPrintable(b []byte) bool {
	return utf8.Valid(b) && !bytes.ContainsFunc(b, func(r rune) bool { return !unicode.IsPrint(r) })
}
