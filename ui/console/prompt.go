package console

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/ui/cli"
	"github.com/redglass/redglass/ui/page"
)

const (
	historyRecord = "history"
	// historySeparator cannot be typed, whereas a newline can.
	historySeparator = "\x1e"
	maxHistory       = 200
	maxHistoryLine   = 4000
	shownChoices     = 12
)

// prompt is the state of the line being typed.
type prompt struct {
	draft string
	// filled is set while the draft is our own, and so may be newer than the field's text.
	filled bool
	// choices are the lines that the arrows or Tab go through. The first is what the user had typed.
	choices    []string
	choice     int
	completing bool
}

// InputID is the id of the console's text field.
func (c *Console) InputID() string { return c.ID + "-input" }

// Suggest puts a line at the prompt, for the user to change or run.
func (c *Console) Suggest(p *page.Page, line string) {
	c.prompt = prompt{}
	c.fill(p, line)
	p.Focus(c.InputID())
}

func (c *Console) fill(p *page.Page, line string) {
	c.prompt.draft, c.prompt.filled = line, true
	p.Fill(c.InputID(), line)
}

func (c *Console) press(p *page.Page, e page.Event) {
	if !c.prompt.filled {
		c.prompt.draft = e.Value
	}
	switch e.Key {
	case "Enter":
		queued := len(c.queue)
		c.Enter(c.prompt.draft)
		remember(p, c.queue[queued:])
		c.prompt = prompt{}
	case "ArrowUp", "ArrowDown":
		if c.prompt.choices == nil || c.prompt.completing {
			earlier := history(p)
			slices.Reverse(earlier)
			c.offer(earlier, false)
		}
		step := 1
		if e.Key == "ArrowDown" {
			step = -1
		}
		c.choose(p, min(max(c.prompt.choice+step, 0), len(c.prompt.choices)-1))
	case "Tab":
		if !c.prompt.completing {
			c.offer(c.Manual.Complete(c.prompt.draft, c.keys), true)
		}
		c.choose(p, (c.prompt.choice+1)%len(c.prompt.choices))
	case "Ctrl+c":
		c.Cancel()
		fallthrough
	case "Escape":
		c.prompt = prompt{}
		c.fill(p, "")
	case "Ctrl+l":
		c.log.clear()
	}
}

func (c *Console) keys(prefix string) []string {
	if c.Keys == nil {
		return nil
	}
	return c.Keys(prefix)
}

func (c *Console) offer(lines []string, completing bool) {
	c.prompt.choices, c.prompt.choice, c.prompt.completing = append([]string{c.prompt.draft}, lines...), 0, completing
}

func (c *Console) choose(p *page.Page, choice int) {
	c.prompt.choice = choice
	c.fill(p, c.prompt.choices[choice])
}

func history(p *page.Page) []string {
	return strings.FieldsFunc(p.Record(historyRecord), func(r rune) bool { return string(r) == historySeparator })
}

func remember(p *page.Page, commands []cli.Command) {
	lines := history(p)
	for _, command := range commands[max(len(commands)-maxHistory, 0):] {
		if len(command.Source) <= maxHistoryLine && !command.HoldsSecret() {
			lines = append(lines, command.Source)
		}
	}
	lines = slices.Compact(lines)
	p.SetRecord(historyRecord, strings.Join(lines[max(len(lines)-maxHistory, 0):], historySeparator))
}

// Render draws the console. Its head holds the title and then the tools, if there are any.
func (c *Console) Render(p *page.Page, title g.Node, tools ...g.Node) g.Node {
	if p.TakeOver(c.InputID(), c) {
		c.fill(p, c.prompt.draft) // or a line meant for a scratch world would be one Enter from the user's data
	}
	return h.Section(h.ID(c.ID), h.Class("console"), h.Aria("labelledby", c.ID+"-title"),
		h.Div(h.Class("console-head"), h.H2(h.ID(c.ID+"-title"), title), g.Group(tools),
			h.Button(h.Type("button"), h.Class("enlarge"), page.Pressed(c.enlarged),
				p.OnClick(c.ID+"-enlarge", func() { c.enlarged = !c.enlarged }), p.T("console.enlarge"))),
		h.Div(h.Class("terminal"), g.Attr("data-follow"), h.Data("focus", c.InputID()),
			h.Div(h.Role("log"), h.Aria("label", p.Text("console.log")), c.log.render(p, c.ID+"-log")),
			p.Region(c.ID+"-prompt", func() g.Node { return c.renderPrompt(p) })))
}

func (c *Console) renderPrompt(p *page.Page) g.Node {
	placeholder := g.If(!c.used, h.Placeholder("SET greeting hello"))
	return g.Group{
		h.Div(h.Role("status"), c.renderWait(p)),
		h.Div(h.Class("entry-line"),
			h.Span(h.Class("prompt"), h.Aria("hidden", "true"), g.Text(c.promptText())),
			h.Div(h.Class("draft"),
				// The space at the end gives an empty last line its height.
				h.Pre(h.Aria("hidden", "true"), h.Span(g.Text(c.prompt.draft)), g.Text(c.Manual.Hint(c.prompt.draft)+" ")),
				h.Textarea(h.ID(c.InputID()), h.Rows("1"), g.Attr("data-prompt"), h.Aria("label", p.Text("console.input")),
					placeholder, h.AutoComplete("off"), g.Attr("autocapitalize", "off"), g.Attr("autocorrect", "off"),
					g.Attr("spellcheck", "false"), g.Attr("enterkeyhint", "send"),
					p.OnInput(c.ID, func(value string) { c.prompt = prompt{draft: value} }),
					p.OnKey(c.ID, "Enter ArrowUp ArrowDown Tab Escape Ctrl+c Ctrl+l", func(e page.Event) { c.press(p, e) })))),
		g.If(c.prompt.completing && len(c.prompt.choices) > 2, h.Pre(h.Class("muted"), c.renderChoices())),
	}
}

func (c *Console) renderWait(p *page.Page) g.Node {
	var why g.Node
	switch {
	case c.since != 0 && p.Now-c.since >= patience:
		why = p.T("console.waiting")
		if len(c.queue) > 0 {
			why = p.T("console.waiting-queued", len(c.queue))
		}
	case len(c.queue) > commandsPerTurn:
		why = p.T("console.running", len(c.queue))
	case c.subscribed || c.monitoring:
		why = p.T("console.subscribed")
	default:
		return nil
	}
	return h.P(h.Class("note"), why, h.Button(h.Type("button"), p.OnClick(c.ID+"-cancel", c.Cancel), p.T("console.cancel")))
}

func (c *Console) renderChoices() (words g.Group) {
	first := max(c.prompt.choice-1, 0)/shownChoices*shownChoices + 1
	for i := first; i < min(first+shownChoices, len(c.prompt.choices)); i++ {
		line := c.prompt.choices[i]
		word := g.Text(line[strings.LastIndexByte(c.prompt.choices[0], ' ')+1:])
		if i == c.prompt.choice {
			word = h.Strong(h.Class("reply"), word)
		}
		words = append(words, g.Text("  "), word)
	}
	return words
}
