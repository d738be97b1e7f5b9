package stored

import (
	"errors"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/persist"
	"github.com/redglass/redglass/ui/cli"
	"github.com/redglass/redglass/ui/console"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/text"
	"github.com/redglass/redglass/ui/workbench"
)

const commandsPerStep = 5000

// commandFiles runs text files of commands, in the order of their names, on an empty node.
type commandFiles struct {
	lang    text.Lang
	node    *engine.Node
	files   []persist.File
	reader  *cli.Reader
	session *engine.Session
	// multiLine is where the open transaction began.
	multiLine   int
	ran         int
	done, total int // in bytes
}

func newCommandFiles(p *page.Page, files []persist.File) *commandFiles {
	c := &commandFiles{lang: p.Lang, node: workbench.Scratch(p, 0).Node}
	c.files = slices.DeleteFunc(files, func(f persist.File) bool { return len(files) > 1 && strings.HasPrefix(f.Name, ".") })
	slices.SortFunc(c.files, func(a, b persist.File) int { return strings.Compare(a.Name, b.Name) })
	for _, file := range c.files {
		c.total += len(file.Data)
	}
	return c
}

func (c *commandFiles) progress() float64 {
	done := c.done
	if c.reader != nil {
		done += len(c.files[0].Data) - c.reader.Left()
	}
	return float64(done) / float64(max(c.total, 1))
}

// step runs some commands. After the last it returns the node's data as an RDB file.
func (c *commandFiles) step() (dump []byte, err error) {
	if len(c.files) == 0 {
		dump, _ = c.node.Store.Export(false)
		return dump, nil
	}
	file := c.files[0]
	if c.reader == nil {
		c.reader = cli.NewReader(string(file.Data), func(word string) bool { return c.node.Command(strings.ToLower(word)) != nil })
		c.session, c.ran = c.node.Session(), 0
	}
	for range commandsPerStep {
		command, ok := c.reader.Next()
		if !ok {
			return nil, c.endFile()
		}
		if cause := c.run(command); cause != nil {
			return nil, c.failure("store.line", file.Name, command.Line, cause)
		}
	}
	return nil, nil
}

// run returns why a command failed, or nil.
func (c *commandFiles) run(command cli.Command) any {
	if command.Fault != cli.NoFault {
		return console.Explain(command)
	}
	if c.ran++; c.session.Transaction == nil {
		c.multiLine = command.Line
	}
	if name := string(command.Args[0]); strings.EqualFold(name, "exit") || strings.EqualFold(name, "quit") {
		return nil
	}
	c.session.Feed(resp.AppendCommand(nil, command.Args...))
	reply := c.session.Next()
	if reply.Kind == 0 || c.session.IsSubscribed() {
		return text.Say("store.no-reply")
	}
	for _, part := range append(reply.Items, reply) { // the errors of a transaction are inside its reply
		if err := part.Err(); err != nil {
			return strings.ToValidUTF8(err.Error(), "\uFFFD")
		}
	}
	return nil
}

func (c *commandFiles) endFile() error {
	file := c.files[0]
	switch {
	case c.session.Transaction != nil:
		return c.failure("store.line", file.Name, c.multiLine, text.Say("store.open-transaction"))
	case c.ran == 0:
		return c.failure("store.no-commands", file.Name)
	}
	c.files, c.reader, c.done = c.files[1:], nil, c.done+len(file.Data)
	return nil
}

func (c *commandFiles) failure(id string, args ...any) error {
	return errors.New(c.lang.Text(id, args...))
}
