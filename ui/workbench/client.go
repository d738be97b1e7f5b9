package workbench

import (
	"slices"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/ui/cli"
	"github.com/redglass/redglass/ui/console"
)

// watchedTail is how many commands at the end of a paste are recorded for the stage.
const watchedTail = 30

// defaults are the settings in which every bench differs from Redis.
func defaults() []config.Pair { return []config.Pair{{Name: "enable-debug-command", Value: "yes"}} }

// A Client is a console and its connection.
type Client struct {
	// Client is nil while there is no connection.
	*server.Client
	Console *console.Console
	// Pipelines sends the commands of one turn in one write.
	Pipelines bool

	bench    *Bench
	index    int
	hidden   bool
	gathered Input
}

// AddClient opens another console.
func (b *Bench) AddClient() *Client {
	c := &Client{bench: b, index: len(b.Clients)}
	c.Console = console.New("console-"+strconv.Itoa(c.index), b.manual, c)
	c.Console.Keys = b.keysWithPrefix
	b.Clients = append(b.Clients, c)
	return c
}

// Console returns the first console.
func (b *Bench) Console() *console.Console { return b.Clients[1].Console }

// Setup runs commands, one a line, with no trace of them in a console or on the stage.
func (b *Bench) Setup(commands string) {
	var request []byte
	for command := range cli.Read(commands, b.manual.Has) {
		request = resp.AppendCommand(request, command.Args...)
	}
	b.Apply(Input{Kind: Feed, At: b.now, Data: request})
}

// Present runs one command like Setup, but plays it on the stage.
func (b *Bench) Present(line string) {
	for command := range cli.Read(line, b.manual.Has) {
		b.Apply(Input{Kind: Feed, At: b.now, Data: resp.AppendCommand(nil, command.Args...), Label: Label(command), Pin: b.Recorder.Pin})
	}
}

// Send implements [console.Link].
func (c *Client) Send(command cli.Command, behind int) {
	b := c.bench
	if b.Refuse != nil {
		if err := b.Refuse(command.Args); err != nil {
			c.fail(err.Error())
			return
		}
	}
	in := Input{Kind: Feed, At: b.now, Client: c.index, Data: resp.AppendCommand(nil, command.Args...)}
	if behind < watchedTail {
		in.Label, in.Pin = Label(command), b.Recorder.Pin
	}
	c.feed(in)
}

func (c *Client) fail(reply string) {
	var w resp.Writer
	w.Error(reply)
	c.Console.Receive(w.Buf)
}

// Reconnect implements [console.Link].
func (c *Client) Reconnect() {
	b := c.bench
	c.flush()
	b.background(HangupLabel, func() { b.Apply(Input{Kind: Hangup, At: b.now, Client: c.index}) })
}

func (c *Client) deliver() {
	if c.Client == nil {
		return
	}
	if output := c.Unsent(); len(output) > 0 {
		if c.Console != nil {
			c.Console.Receive(output)
		}
		c.Sent(len(output))
	}
	if c.Done() {
		c.closed()
	}
}

func (c *Client) closed() {
	if c.Client != nil && c.Console != nil {
		c.Console.Closed()
	}
	c.Client = nil
}

// ManualOf reads a node's command table, for a console's hints and help.
func ManualOf(node *engine.Node) (manual cli.Manual) {
	for _, cmd := range node.Commands() {
		manual = append(manual, cli.Doc{
			Name: cmd.Title(), Syntax: cmd.Syntax, Summary: cmd.Summary, Cost: cmd.Cost, Group: cmd.Group,
			Plain: cmd.Flags&(server.Write|server.ReadOnly) != 0 && cmd.Flags&server.Blocking == 0 && cmd.ACL&server.CatScripting == 0,
		})
	}
	slices.SortFunc(manual, func(a, b cli.Doc) int { return strings.Compare(a.Name, b.Name) })
	return manual
}
