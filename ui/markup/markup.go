// Package markup reads the part of Markdown that lessons and interview questions are written in, and draws it.
//
// It knows headings, paragraphs, lists, quotations, tables and fenced blocks, and within a line `code`, **bold**,
// *emphasis* and [links](#/lessons). HTML stays text, there are no images, and a link leads within the page, so a file
// can neither run script nor reach another origin.
//
// Both languages share a file. A line that starts with "en:" or "zh:" begins a passage in that language, which lasts
// until the next such line, an "all:", a heading or a fence. A short text holds both as "English // 中文".
package markup

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/text"
)

// A Kind is a kind of block.
type Kind uint8

// The kinds.
const (
	Paragraph Kind = iota
	Heading
	Bullets
	Numbers
	Quotation
	Table
	Fence
)

// A Block is one part of a file.
type Block struct {
	Kind Kind
	Line int
	// Only is the code of the block's language, or "" if it is for both.
	Only string
	// Text is that of a paragraph, heading or quotation, or the lines inside a fence, which start at Line+1.
	Text string
	// Level is the number of "#" before a heading, and Info is what follows a fence's opening.
	Level int
	Info  string
	// Items are a list's, or a table's rows with its head first.
	Items []string
}

// Shows reports whether the block is for readers of a language.
func (b Block) Shows(lang text.Lang) bool { return b.Only == "" || b.Only == lang.Code() }

// Pick returns one language's half of "English // 中文", or all of a text that has no halves.
func Pick(lang text.Lang, both string) string {
	halves := splitOutsideCode(both, " // ")
	return strings.TrimSpace(halves[min(int(lang), len(halves)-1)])
}

func splitOutsideCode(line, separator string) (parts []string) {
	start, inCode := 0, false
	for i := range len(line) {
		if line[i] == '`' {
			inCode = !inCode
		} else if !inCode && i >= start && strings.HasPrefix(line[i:], separator) {
			parts, start = append(parts, line[start:i]), i+len(separator)
		}
	}
	return append(parts, line[start:])
}

// Cells splits a table's row.
func Cells(row string) []string {
	return splitOutsideCode(strings.TrimSuffix(strings.TrimPrefix(row, "|"), "|"), "|")
}

type parser struct {
	blocks   []Block
	problems []experiment.Problem
	only     string
	// open is set while the last block may take more lines.
	open bool
}

// Parse reads a text whose first line has the given number, and returns every mistake in it.
func Parse(source string, firstLine int) ([]Block, []experiment.Problem) {
	lines := Lines(source)
	var p parser
	for i, line := range lines {
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return nil, []experiment.Problem{experiment.Fault(firstLine+i, "markup.encoding")}
		}
	}
	for i := 0; i < len(lines); i++ {
		if line := strings.TrimSpace(lines[i]); strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			i += p.fence(line, lines[i+1:], firstLine+i)
		} else {
			p.prose(lines[i], firstLine+i)
		}
	}
	return p.blocks, p.problems
}

// Lines splits a file, whichever system saved it.
func Lines(source string) []string {
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(source, "\uFEFF")), "\n")
}

// fence reads a fenced block, and returns the number of lines that it takes after its opening.
func (p *parser) fence(opening string, rest []string, number int) int {
	info := strings.TrimLeft(opening, opening[:1])
	mark := opening[:len(opening)-len(info)]
	info, p.only, p.open = plainSpaces(info), "", false
	for i, line := range rest {
		if line = strings.TrimSpace(line); line == mark {
			p.blocks = append(p.blocks, Block{Kind: Fence, Line: number, Info: info, Text: strings.Join(rest[:i], "\n")})
			return i + 1
		} else if strings.HasPrefix(line, mark) { // the next one opens
			p.problems = append(p.problems, experiment.Fault(number, "markup.open-fence"))
			return i
		}
	}
	p.problems = append(p.problems, experiment.Fault(number, "markup.open-fence"))
	return len(rest)
}

func (p *parser) prose(line string, number int) {
	indented := strings.TrimLeftFunc(line, unicode.IsSpace) != line
	line = p.takeLanguage(plainSpaces(line))
	if line == "" {
		p.open = false
		return
	}
	for _, span := range spans(line) {
		if span.link != "" && !isLocal(span.link) {
			p.problems = append(p.problems, experiment.Fault(number, "markup.link", span.link))
		}
	}
	b := classify(line)
	if b.Kind == Heading {
		p.only = ""
	}
	if b.Kind == Paragraph && !indented && p.open && p.blocks[len(p.blocks)-1].isOptions() {
		p.open = false // as part of the last option, an explanation would give the answer away
	}
	if b.Line, b.Only = number, p.only; !p.open || !p.blocks[len(p.blocks)-1].absorb(b) {
		p.blocks = append(p.blocks, b)
	}
	p.open = b.Kind != Heading
}

// plainSpaces replaces the no-break spaces of a web page, and the wide ones of a Chinese keyboard.
func plainSpaces(line string) string { return strings.Join(strings.Fields(line), " ") }

// takeLanguage also accepts the colon that a Chinese keyboard types.
func (p *parser) takeLanguage(line string) string {
	colon := strings.IndexAny(line, ":：")
	if colon < 0 || colon > len("all") {
		return line
	}
	switch code := strings.ToLower(line[:colon]); code {
	case text.English.Code(), text.Chinese.Code():
		p.only = code
	case "all":
		p.only = ""
	default:
		return line
	}
	_, size := utf8.DecodeRuneInString(line[colon:])
	p.open = false
	return strings.TrimSpace(line[colon+size:])
}

func classify(line string) Block {
	mark, rest, _ := strings.Cut(line, " ")
	switch {
	case strings.Trim(mark, "#") == "" && rest != "":
		return Block{Kind: Heading, Level: len(mark), Text: rest}
	case mark == "-" || mark == "*" || mark == "+":
		return Block{Kind: Bullets, Items: []string{rest}}
	case strings.HasSuffix(mark, ".") && experiment.Number(mark[:len(mark)-1]) >= 0 && rest != "":
		return Block{Kind: Numbers, Items: []string{rest}}
	case mark == ">":
		return Block{Kind: Quotation, Text: rest}
	case line[0] == '|' && strings.Trim(line, "|-: ") == "":
		return Block{Kind: Table}
	case line[0] == '|':
		return Block{Kind: Table, Items: []string{line}}
	}
	return Block{Text: line}
}

func (b *Block) isOptions() bool {
	return b.Kind == Bullets && slices.ContainsFunc(b.Items, func(item string) bool { return strings.HasPrefix(item, "[ ]") })
}

// absorb adds the next line to the block, if it belongs there.
func (b *Block) absorb(next Block) bool {
	isList := b.Kind == Bullets || b.Kind == Numbers
	switch {
	case next.Kind == b.Kind && (isList || b.Kind == Table):
		b.Items = append(b.Items, next.Items...)
	case next.Kind == Paragraph && isList:
		b.Items[len(b.Items)-1] = join(b.Items[len(b.Items)-1], next.Text)
	case (next.Kind == Paragraph || next.Kind == b.Kind) && (b.Kind == Paragraph || b.Kind == Quotation):
		b.Text = join(b.Text, next.Text)
	default:
		return false
	}
	return true
}

// join unwraps two lines. Chinese has no space where a line was broken.
func join(first, second string) string {
	const firstWide = 0x2E80
	last, _ := utf8.DecodeLastRuneInString(first)
	if next, _ := utf8.DecodeRuneInString(second); last >= firstWide && next >= firstWide {
		return first + second
	}
	return first + " " + second
}
