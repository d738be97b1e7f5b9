package markup

import (
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/text"
)

// maxLinkBytes keeps a line of open brackets from being searched again and again.
const maxLinkBytes = 400

type span struct {
	text               string
	code, bold, italic bool
	link               string
}

func isLocal(link string) bool { return strings.HasPrefix(link, "#/") }

// spans splits a line by its styles. A mark that is never closed stays text.
func spans(line string) (out []span) {
	var style span
	var plain strings.Builder
	flush := func() {
		if style.text = plain.String(); style.text != "" {
			out = append(out, style)
		}
		plain.Reset()
	}
	for line != "" {
		taken := 1
		switch rest := line[1:]; {
		case line[0] == '\\' && rest != "" && strings.ContainsAny(rest[:1], "\\`*[]|"):
			plain.WriteByte(rest[0])
			taken = 2
		case line[0] == '`' && strings.Contains(rest, "`"):
			flush()
			code, _, _ := strings.Cut(rest, "`")
			out, taken = append(out, span{text: code, code: true, bold: style.bold}), len(code)+2
		case strings.HasPrefix(line, "**") && (style.bold || strings.Contains(line[2:], "**")):
			flush()
			style.bold, taken = !style.bold, 2
		case line[0] == '*' && (style.italic || rest != "" && rest[0] != ' ' && rest[0] != '*' && strings.Contains(rest, "*")):
			flush()
			style.italic = !style.italic
		case line[0] == '[' && linkAt(line).link != "":
			flush()
			link := linkAt(line)
			out, taken = append(out, link), len(link.text)+len(link.link)+len("[]()")
		default:
			plain.WriteByte(line[0])
		}
		line = line[taken:]
	}
	flush()
	return out
}

func linkAt(line string) span {
	label, after, _ := strings.Cut(line[1:min(len(line), maxLinkBytes)], "]")
	if target, _, closed := strings.Cut(after, ")"); closed && strings.HasPrefix(target, "(") {
		return span{text: label, link: target[1:]}
	}
	return span{}
}

// Inline draws one language's half of a line.
func Inline(lang text.Lang, line string) g.Node {
	return g.Map(spans(Pick(lang, line)), func(s span) g.Node {
		node := g.Text(s.text)
		if s.code {
			node = h.Code(node)
		}
		if s.italic {
			node = h.Em(node)
		}
		if s.bold {
			node = h.Strong(node)
		}
		if isLocal(s.link) {
			node = h.A(h.Href(s.link), node)
		}
		return node
	})
}

// Plain is one language's half of a line, without its marks.
func Plain(lang text.Lang, line string) string {
	var plain strings.Builder
	for _, s := range spans(Pick(lang, line)) {
		plain.WriteString(s.text)
	}
	return plain.String()
}
