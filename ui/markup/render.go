package markup

import (
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/text"
)

// For returns the blocks that a reader of a language sees. Where only the other language was written, that is shown.
func For(lang text.Lang, blocks []Block) []Block {
	if !slices.ContainsFunc(blocks, func(b Block) bool { return b.Only == lang.Code() }) {
		return blocks
	}
	return slices.DeleteFunc(slices.Clone(blocks), func(b Block) bool { return !b.Shows(lang) })
}

// Render draws blocks in a language, with fences as plain code. Put the result in an element of class "prose".
func Render(lang text.Lang, blocks []Block) g.Node {
	return g.Map(For(lang, blocks), func(b Block) g.Node { return b.render(lang) })
}

func (b Block) render(lang text.Lang) g.Node {
	items := g.Map(b.Items, func(item string) g.Node { return h.Li(Inline(lang, item)) })
	switch b.Kind {
	case Heading:
		return g.El("h"+strconv.Itoa(min(max(b.Level, 3), 6)), Inline(lang, b.Text))
	case Bullets:
		return h.Ul(items)
	case Numbers:
		return h.Ol(items)
	case Quotation:
		return h.BlockQuote(h.P(Inline(lang, b.Text)))
	case Table:
		return renderTable(lang, b.Items)
	case Fence:
		return h.Pre(h.TabIndex("0"), g.Text(b.Text))
	}
	return h.P(Inline(lang, b.Text))
}

func renderTable(lang text.Lang, rows []string) g.Node {
	if len(rows) == 0 {
		return nil
	}
	row := func(cell func(...g.Node) g.Node) func(string) g.Node {
		return func(line string) g.Node {
			return h.Tr(g.Map(Cells(line), func(both string) g.Node { return cell(Inline(lang, both)) }))
		}
	}
	return h.Table(h.THead(row(h.Th)(rows[0])), h.TBody(g.Map(rows[1:], row(h.Td))))
}

// Words returns the prose of blocks in a language as one plain text, for searching and summaries.
func Words(lang text.Lang, blocks []Block) string {
	var parts []string
	for _, b := range For(lang, blocks) {
		for _, line := range b.Texts() {
			parts = append(parts, Plain(lang, line))
		}
	}
	return strings.Join(parts, " ")
}

// Texts returns each piece of prose in the block: its text, its items or its cells.
func (b Block) Texts() (texts []string) {
	switch b.Kind {
	case Fence:
		return nil
	case Bullets, Numbers:
		return b.Items
	case Table:
		for _, row := range b.Items {
			texts = append(texts, Cells(row)...)
		}
		return texts
	}
	return []string{b.Text}
}
