// Package applab is what the application labs share: simulated clients that send real commands to real nodes and
// keep a log of them, a switch for each remedy, and the page around a lab.
//
// A lab has one of two shapes. Package timed runs traffic and charts it; package race lets the learner order the
// steps of two clients. Both draw their verdicts from what happened in the run.
package applab

import (
	"embed"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/text"
)

//go:embed scripts/*.lua
var scripts embed.FS

func script(name string) string {
	source, _ := scripts.ReadFile("scripts/" + name) // EVAL of nothing answers nil, which fails the lab's test
	return string(source)
}

// Database is the target of the lines that go to the modelled database and not to a node.
const Database = "db"

// A Rig is a scratch world, and the log of what its clients have done.
type Rig struct {
	*experiment.Sim
	Settings
	Log []*Line
	// Fault is the first error that a node answered. No lab expects one.
	Fault error

	scripts []string
}

// NewRig makes a world with no nodes, in which a packet takes delay to arrive.
func NewRig(s Settings, delay time.Duration) *Rig {
	r := &Rig{Sim: experiment.NewSim(), Settings: s}
	r.Delay = delay
	return r
}

// Boot starts a node with the given text as its redis.conf.
func (r *Rig) Boot(name, conf string) *world.Machine {
	_, err := r.Start(name, "save \"\"\n"+conf)
	r.Check(err)
	return r.Node(name)
}

// Check notes an error that no lab expects.
func (r *Rig) Check(err error) {
	if r.Fault == nil {
		r.Fault = err
	}
}

// A Line is one entry of the log: a command with its reply, or else a Note.
type Line struct {
	At          time.Duration
	Who, Target string
	Words       []string
	// Reply is the zero Value until it has come.
	Reply resp.Value
	Note  text.Phrase

	then func(resp.Value)
}

// Then has do called with the reply, unless the client dies first.
func (l *Line) Then(do func(resp.Value)) { l.then = do }

// Next is Then for a reply that does not matter.
func (l *Line) Next(do func()) { l.then = func(resp.Value) { do() } }

// Record logs a command without sending it. Each part is a whole number, or a string of one or more words.
func (r *Rig) Record(who, target string, parts ...any) *Line {
	line := &Line{At: r.Age(), Who: who, Target: target}
	for _, part := range parts {
		if n, ok := part.(int); ok {
			line.Words = append(line.Words, strconv.Itoa(n))
		} else {
			line.Words = append(line.Words, strings.Fields(part.(string))...)
		}
	}
	r.Log = append(r.Log, line)
	return line
}

// Remark logs something that happened, in words of the catalogue.
func (r *Rig) Remark(id string, args ...any) {
	r.Log = append(r.Log, &Line{At: r.Age(), Note: text.Say(id, args...)})
}

// A Client is a simulated program's connection to a node.
type Client struct {
	*world.Client
	Name string

	rig  *Rig
	node string
}

// Connect dials a node from the machine that has the client's name, which is added if it is new.
func (r *Rig) Connect(name string, node *world.Machine) *Client {
	from := r.Find(name)
	if from == nil {
		from = r.AddMachine(name)
	}
	return &Client{from.Connect(node.Addr()), name, r, node.Name}
}

// Send sends a command, given as to Record. The name of a file in scripts/ stands for its content.
func (c *Client) Send(parts ...any) *Line {
	r := c.rig
	line := r.Record(c.Name, c.node, parts...)
	args := line.Words
	if args[0] == "EVAL" {
		if !slices.Contains(r.scripts, args[1]) {
			r.scripts = append(r.scripts, args[1])
		}
		args = slices.Concat([]string{"EVAL", script(args[1])}, args[2:])
	}
	c.Client.Send(func(reply resp.Value) {
		if c.IsClosed() {
			return
		}
		r.Check(reply.Err())
		if line.Reply = reply; line.then != nil {
			line.then(reply)
			line.then = nil
		}
	}, args...)
	return line
}

// Sleep has do called when d has passed, unless the client dies first.
func (c *Client) Sleep(d time.Duration, do func()) {
	c.rig.After(d, func() {
		if !c.IsClosed() {
			do()
		}
	})
}

// Number reads a reply that is a whole number, or a string that spells one. Anything else is 0.
func Number(v resp.Value) int {
	if v.Kind == resp.Integer {
		return int(v.Int)
	}
	n, _ := strconv.Atoi(string(v.Text))
	return n
}

// IsOK reports whether a SET with NX took place.
func IsOK(v resp.Value) bool { return v.Kind == resp.Status }

// Integer is a number as a reply, for a line of the modelled database.
func Integer(n int) resp.Value { return resp.Value{Kind: resp.Integer, Int: int64(n)} }
