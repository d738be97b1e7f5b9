package console

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/ui/cli"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/text"
)

// The log is kept in sheets, so that a new entry touches one sheet and the oldest goes as a whole.
const (
	sheetEntries = 50
	maxSheets    = 40
	maxLogBytes  = 1 << 20
	// maxReplyBytes and maxEchoBytes are how much is shown of one reply and of one command.
	maxReplyBytes = 64 << 10
	maxEchoBytes  = 8 << 10
)

// An entry is a command with what came of it, a message that nobody asked for, or a note.
type entry struct {
	prompt  string
	command cli.Command
	reply   *cli.Printout
	failed  bool
	// whole is the reply that was cut short, while it is the latest such.
	whole   []byte
	problem text.Phrase // stands in for a reply
	advice  text.Phrase
	note    text.Phrase
	help    *help

	sheet   *sheet
	version int
}

type sheet struct {
	number, version, bytes int
	entries                []*entry
}

type log struct {
	sheets          []*sheet
	opened, version int
	lastCut         *entry
}

// name is the command's first word in lower case.
func (e *entry) name() string {
	if len(e.command.Args) == 0 || len(e.command.Args[0]) > 32 {
		return ""
	}
	return strings.ToLower(string(e.command.Args[0]))
}

func (e *entry) refuse(command cli.Command) {
	if command.Fault == cli.BadQuoting {
		e.reply, e.failed, e.advice = &cli.Printout{Text: "Invalid argument(s)"}, true, Explain(command)
	} else {
		e.problem = Explain(command)
	}
}

// Explain says what is wrong with a command that could not be read.
func Explain(command cli.Command) text.Phrase {
	switch command.Fault {
	case cli.CurlyQuote:
		return text.Say("console.curly-quote", string(command.Culprit))
	case cli.WideSpace:
		return text.Say("console.wide-space")
	case cli.HiddenSpace:
		return text.Say("console.hidden-space", fmt.Sprintf("%U", command.Culprit))
	}
	return text.Say("console.quoting")
}

func (l *log) add(e *entry) {
	if n := len(l.sheets); n == 0 || len(l.sheets[n-1].entries) == sheetEntries || l.sheets[n-1].bytes > maxReplyBytes {
		l.opened++
		l.sheets = append(l.sheets, &sheet{number: l.opened})
	}
	e.sheet = l.sheets[len(l.sheets)-1]
	e.sheet.entries = append(e.sheet.entries, e)
	if source := e.command.Source; len(source) > maxEchoBytes {
		e.command.Source = strings.ToValidUTF8(source[:maxEchoBytes], "") + "…"
	}
	e.sheet.bytes += len(e.command.Source)
	l.changed(e)

	total := 0
	for _, s := range l.sheets {
		total += s.bytes
	}
	for len(l.sheets) > maxSheets || len(l.sheets) > 1 && total > maxLogBytes {
		total -= l.sheets[0].bytes
		l.sheets[0], l.sheets = nil, l.sheets[1:]
	}
}

func (l *log) changed(e *entry) {
	if e.sheet != nil {
		l.version++
		e.version, e.sheet.version = l.version, l.version
	}
}

func (l *log) clear() {
	l.sheets, l.lastCut = nil, nil
	l.version++
}

func (l *log) answer(e *entry, reply []byte) {
	if e.sheet == nil {
		return
	}
	printout := cli.Print(e.command.Args, reply, maxReplyBytes)
	e.reply, e.failed = &printout, resp.Kind(reply[0]) == resp.Failure
	e.sheet.bytes += len(printout.Text)
	if bytes.HasPrefix(reply, []byte("-ERR unknown command")) {
		if module, version := cli.Elsewhere(e.name()); module != "" {
			e.advice = text.Say("console.module", strings.ToUpper(e.name()), module)
		} else if version != "" {
			e.advice = text.Say("console.later", strings.ToUpper(e.name()), version)
		}
	}
	if printout.Cut {
		if l.lastCut != nil {
			l.lastCut.whole = nil
			l.changed(l.lastCut)
		}
		e.whole, l.lastCut = reply, e
	} else {
		e.command.Args = nil // they may be large
	}
	l.changed(e)
}

// Versions repeat from one log to another, so a cache key holds the thing itself too.
type versioned struct {
	of      any
	version int
}

func (l *log) render(p *page.Page, id string) g.Node {
	return p.Cached(id, versioned{l, l.version}, func() g.Node {
		return g.Map(l.sheets, func(s *sheet) g.Node {
			id := id + "-" + strconv.Itoa(s.number)
			return p.Cached(id, versioned{s, s.version}, func() g.Node {
				nodes := make(g.Group, len(s.entries))
				for i, e := range s.entries {
					id := id + "-" + strconv.Itoa(i)
					nodes[i] = p.Cached(id, versioned{e, e.version}, func() g.Node { return e.render(p, id) })
				}
				return h.Div(nodes)
			})
		})
	})
}

func (e *entry) render(p *page.Page, id string) g.Node {
	var nodes g.Group
	if e.prompt != "" {
		nodes = append(nodes, h.Pre(h.Span(h.Class("prompt"), g.Text(e.prompt)), g.Text(e.command.Source)))
	}
	switch {
	case e.help != nil:
		nodes = append(nodes, h.Div(h.Class("help"), g.Attr("data-reply"), e.help.render(p)))
	case e.problem.ID != "":
		nodes = append(nodes, h.P(h.Class("note failed"), g.Attr("data-reply"), p.Say(e.problem)))
	case e.reply != nil:
		nodes = append(nodes, e.renderReply(p, id))
	}
	if e.advice.ID != "" {
		nodes = append(nodes, h.P(h.Class("note advice"), p.Say(e.advice)))
	}
	if e.note.ID != "" {
		nodes = append(nodes, h.P(h.Class("note"), p.Say(e.note)))
	}
	return nodes
}

func (e *entry) renderReply(p *page.Page, id string) g.Node {
	class := "reply"
	if e.failed {
		class = "failed"
	}
	save := func() { p.Download("reply.txt", []byte(cli.Print(e.command.Args, e.whole, math.MaxInt).Text+"\n")) }
	return g.Group{
		h.Pre(h.Class(class), g.Attr("data-reply"), g.Text(e.reply.Text)),
		g.If(len(e.reply.Readable) > 0, h.P(h.Class("note"), p.T("console.readable"), g.Map(e.reply.Readable,
			func(s string) g.Node { return g.Group{g.Text(" "), h.Code(g.El("bdi", g.Text(`"`+s+`"`)))} }))),
		g.If(e.reply.Cut, h.P(h.Class("note advice"), p.T("console.cut"), g.Iff(e.whole != nil, func() g.Node {
			return h.Button(h.Type("button"), p.OnClick(id+"-save", save), p.T("console.save"))
		}))),
	}
}
