// Package console is one client's terminal: a log, a prompt with history and completion, and the commands in flight.
package console

import (
	"slices"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/ui/cli"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/text"
)

const (
	// commandsPerTurn keeps the page alive during a long paste.
	commandsPerTurn = 200
	// maxRepeats bounds a line such as "1000 INCR n".
	maxRepeats = 100_000
	// patience is how long a reply may take, in milliseconds, before the console offers to stop waiting.
	patience = 400
)

// A Link carries a console's commands to a node. Its owner hands what comes back to Receive and Closed.
type Link interface {
	// Send sends one command. Behind is the number of commands that will follow it at once.
	Send(command cli.Command, behind int)
	// Reconnect replaces the connection, and does not call Closed for the old one.
	Reconnect()
}

// A Console is one client of a node.
type Console struct {
	// ID starts the ids of its elements and handlers.
	ID     string
	Manual cli.Manual
	// Keys, if set, lists some keys that start with a prefix, for completion.
	Keys func(prefix string) []string

	link     Link
	log      log
	prompt   prompt
	queue    []cli.Command
	awaiting []*entry // sent, in order, and not yet answered
	echoed   *entry   // shown, and to be sent in the next turn
	unread   []byte
	since    int64 // when the first of awaiting began to wait, or 0
	used     bool
	enlarged bool
	session
}

// A session is what the console has learnt of its connection from the replies.
type session struct {
	db                                        string
	inTransaction, subscribed, monitoring, up bool
}

// New makes a console whose link is connected.
func New(id string, manual cli.Manual, link Link) *Console {
	return &Console{ID: id, Manual: manual, link: link, session: session{up: true}}
}

// Enter queues the commands in a text, as if it had been pasted. They run in the next Advance.
func (c *Console) Enter(input string) {
	c.used = true
	c.queue = slices.AppendSeq(c.queue, cli.Read(input, c.Manual.Has))
}

// Echo shows a command that the link's owner is about to send by itself, and waits for its reply.
func (c *Console) Echo(command cli.Command) {
	e := &entry{prompt: c.promptText(), command: command}
	c.log.add(e)
	c.used, c.up, c.awaiting = true, true, append(c.awaiting, e)
}

// Reset tells the console that the link's owner has replaced its connection.
func (c *Console) Reset() {
	c.Closed()
	c.session = session{up: true}
}

// Note adds a remark to the log.
func (c *Console) Note(id string, args ...any) { c.log.add(&entry{note: text.Say(id, args...)}) }

// Idle reports whether every command entered so far has been answered.
func (c *Console) Idle() bool { return len(c.queue) == 0 && len(c.awaiting) == 0 && c.echoed == nil }

// Advance sends what is queued. Plain commands are pipelined, so that a paste shares its commits.
func (c *Console) Advance(p *page.Page) {
	if e := c.echoed; e != nil && len(c.awaiting) == 0 {
		c.echoed = nil
		c.send(e)
		p.WakeIn(0)
		return
	}
	for sent := 0; len(c.queue) > 0 && c.echoed == nil && c.mayFollow(c.queue[0]); sent++ {
		if sent == commandsPerTurn {
			p.WakeIn(0)
			break
		}
		command := c.queue[0]
		c.queue = c.queue[1:]
		if c.run(command); !c.up { // give the node a turn to come back
			p.WakeIn(0)
			break
		}
	}
	switch {
	case c.echoed != nil && len(c.awaiting) == 0:
		p.WakeIn(0)
	case len(c.awaiting) == 0:
		c.since = 0
	case c.since == 0:
		c.since = p.Now
		p.WakeIn(patience)
	}
}

func (c *Console) isPlain(args [][]byte) bool {
	doc, _ := c.Manual.Lookup(args)
	return doc != nil && doc.Plain
}

func (c *Console) mayFollow(next cli.Command) bool {
	n := len(c.awaiting)
	return n == 0 || n < commandsPerTurn && c.isPlain(next.Args) && c.isPlain(c.awaiting[n-1].command.Args)
}

func (c *Console) run(command cli.Command) {
	if c.repeat(command) {
		return
	}
	e := &entry{prompt: c.promptText(), command: command}
	c.log.add(e)
	if command.Fault != cli.NoFault {
		e.refuse(command)
		return
	}
	switch name := e.name(); {
	case name == "clear" && len(command.Args) == 1:
		c.log.clear()
	case name == "help" || name == "?":
		e.help = lookUp(c.Manual, command.Args[1:])
	case name == "quit" || name == "exit":
		c.session = session{up: true}
		c.link.Reconnect()
		e.note = text.Say("console.quit")
	case strings.HasPrefix(name, "eval") || strings.HasPrefix(name, "fcall"):
		c.echoed = e // a script may run for long, and the user should see which
	default:
		c.send(e)
	}
}

// repeat expands a line that starts with a count, and reports whether it was one.
func (c *Console) repeat(command cli.Command) bool {
	if len(command.Args) < 2 {
		return false
	}
	count, err := strconv.Atoi(string(command.Args[0]))
	if err != nil {
		return false
	}
	if count < 1 || count > maxRepeats || !c.Manual.Has(string(command.Args[1])) {
		c.log.add(&entry{prompt: c.promptText(), command: command, problem: text.Say("console.repeat", maxRepeats)})
		return true
	}
	_, source, _ := strings.Cut(command.Source, " ")
	command.Args, command.Source = command.Args[1:], strings.TrimSpace(source)
	c.queue = append(slices.Repeat([]cli.Command{command}, count), c.queue...)
	return true
}

func (c *Console) send(e *entry) {
	if !c.up {
		c.reconnect()
	}
	c.awaiting = append(c.awaiting, e)
	c.link.Send(e.command, len(c.queue))
}

// reconnect starts afresh in the same database, as redis-cli does.
func (c *Console) reconnect() {
	db := c.db
	c.session, c.awaiting, c.unread = session{up: true}, nil, nil
	c.link.Reconnect()
	if db != "" {
		c.send(&entry{command: cli.Command{Args: [][]byte{[]byte("SELECT"), []byte(db)}}})
	}
}

// Cancel gives up on the commands that wait, and on any subscription or MONITOR.
func (c *Console) Cancel() {
	if !c.Idle() || c.subscribed || c.monitoring {
		c.Closed()
		c.queue, c.echoed = nil, nil
		c.Note("console.cancelled")
		c.reconnect()
	}
}

// Closed tells the console that its connection has ended. The next command opens another.
func (c *Console) Closed() {
	for _, e := range c.awaiting {
		e.problem = text.Say("console.closed")
		c.log.changed(e)
	}
	c.awaiting, c.session = nil, session{db: c.db}
}

// Receive takes bytes that the node sent. It keeps no reference to them.
func (c *Console) Receive(data []byte) {
	c.unread = append(c.unread, data...)
	for {
		reply, rest, ok := cli.CutReply(c.unread)
		if !ok {
			break
		}
		c.unread = rest
		c.take(reply)
	}
	if len(c.unread) == 0 {
		c.unread = nil
	}
}

func (c *Console) take(reply []byte) {
	head, items, _ := resp.ReadHead(reply)
	first, _, _ := resp.ReadHead(items)
	kind := ""
	if head.Kind == resp.Push || head.Kind == resp.Array && head.Int > 0 && len(first.Text) < 16 {
		kind = string(first.Text)
	}
	e := &entry{}
	isMessage := (head.Kind == resp.Push || c.subscribed) && strings.HasSuffix(kind, "message") ||
		head.Kind == resp.Push && !strings.HasSuffix(kind, "subscribe")
	if isMessage || len(c.awaiting) == 0 {
		c.log.add(e)
	} else {
		e, c.awaiting, c.since = c.awaiting[0], c.awaiting[1:], 0
	}
	if strings.HasSuffix(kind, "subscribe") && (c.subscribed || strings.HasSuffix(e.name(), "subscribe")) {
		ack, _, _ := resp.ReadValue(reply)
		c.subscribed = ack.Items[len(ack.Items)-1].Int > 0
	}
	c.learn(e, head)
	c.log.answer(e, reply)
}

func (c *Console) learn(e *entry, reply resp.Value) {
	ok := reply.Kind == resp.Status && string(reply.Text) != "QUEUED"
	switch name := e.name(); {
	case name == "select" && ok:
		c.db = strings.TrimLeft(string(e.command.Args[1]), "0")
	case name == "multi" && ok:
		c.inTransaction = true
	case name == "monitor" && ok:
		c.monitoring = true
	case name == "exec" || name == "discard":
		c.inTransaction = false
	case name == "reset" && ok:
		c.session = session{up: true}
	}
}

func (c *Console) promptText() string {
	prompt := ""
	if c.db != "" {
		prompt = "[" + c.db + "]"
	}
	if c.inTransaction {
		prompt += "(TX)"
	}
	if c.subscribed {
		prompt += "(subscribed mode)"
	}
	return prompt + "> "
}
