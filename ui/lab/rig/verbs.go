package rig

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/netview"
)

// A Refusal is why an input was not carried out. Its text is an entry of the catalogue.
type Refusal string

// The refusals.
const (
	ErrInput    Refusal = "rig.bad-input"
	ErrFull     Refusal = "rig.full"
	ErrCrowded  Refusal = "rig.crowded"
	ErrLastNode Refusal = "rig.last-node"
	ErrNoMaster Refusal = "rig.no-master"
	ErrGone     Refusal = "rig.gone"
	ErrNoMove   Refusal = "rig.no-move"
)

func (r Refusal) Error() string { return string(r) }

// The verbs of a console, which make no step.
const (
	// Send's text is a node's name, and then a command in redis-cli's quoting.
	Send   = "send"
	Hangup = "hangup"
)

// maxDelay is the most that a link can be slowed to, in milliseconds.
const maxDelay = 10_000

// A verb has the catalogue entry "rig.did-NAME".
type verb struct {
	name string
	// machines is how many of the first words name one, or -1 for all.
	machines int
	tone     visualize.Tone
	run      func(a act) error
}

// An act is an input with its machines looked up.
type act struct {
	*Rig
	Input
	on []*world.Machine
}

// always makes a verb of something that cannot fail.
func always(do func(act)) func(act) error {
	return func(a act) error { do(a); return nil }
}

func verbs() []verb {
	const removed, added, changed = visualize.Removed, visualize.Added, visualize.Changed
	return []verb{
		{"crash", 1, removed, always(func(a act) { a.on[0].Crash() })},
		{"restart", 1, added, always(act.restart)},
		{"freeze", 1, removed, always(func(a act) { a.on[0].Freeze() })},
		{"thaw", 1, added, always(func(a act) { a.on[0].Thaw() })},
		{"add", 0, added, func(a act) error { return a.add(a.Text) }},
		{"remove", 1, removed, func(a act) error { return a.remove(a.on[0]) }},

		{"cut", 2, removed, always(func(a act) { a.World.Cut(a.on[0], a.on[1]) })},
		{"mend", 2, added, always(func(a act) { a.World.Heal(a.on[0], a.on[1]) })},
		{"delay", 2, changed, act.delay},
		{"partition", -1, removed, always(func(a act) { a.World.Partition(a.on...) })},
		{"heal", 0, added, always(func(a act) { a.World.HealAll() })},
		{"lag", -1, changed, act.delay},
		{"drop", 0, removed, act.drop},

		{"set", 0, changed, act.set},
		{"priority", 1, changed, always(func(a act) { Priority().set(a.on[0], a.N) })},
		{"promote", 1, changed, always(func(a act) { a.on[0].Do("REPLICAOF", "NO", "ONE") })},
		{"follow", 2, changed, always(func(a act) { a.on[0].Do("REPLICAOF", a.on[1].Host, strconv.Itoa(a.on[1].Port)) })},
		{"reshard", 1, changed, func(a act) error { return a.reshard(a.on[0]) }},

		{"stop-writing", 0, changed, always(func(a act) { a.Writer.Resting = true })},
		{"write", 0, added, always(func(a act) { a.Writer.Resting = false })},
		{"burst", 0, added, always(func(a act) { a.Writer.burst() })},
		{"aim", 1, changed, always(func(a act) { a.Writer.Target = a.on[0] })},
		{"forget", 0, removed, always(func(a act) { a.Writer.Slots = nil })},

		{Send, 1, visualize.Plain, act.send},
		{Hangup, 1, visualize.Plain, always(act.hangUp)},
	}
}

// Describe puts an input into words.
func Describe(in Input) visualize.Phrase {
	first, rest, _ := strings.Cut(in.Text, " ")
	return visualize.Say("rig.did-"+in.Verb, first, rest, strings.ReplaceAll(in.Text, " ", ", "), int64(in.N))
}

func (r *Rig) carryOut(in Input) error {
	all := verbs()
	i := slices.IndexFunc(all, func(v verb) bool { return v.name == in.Verb })
	if i < 0 {
		return ErrInput
	}
	v, a, names := all[i], act{Rig: r, Input: in}, strings.Fields(in.Text)
	if v.machines > len(names) {
		return ErrInput
	} else if v.machines >= 0 {
		names = names[:v.machines]
	}
	for _, name := range names {
		m := r.World.Find(name)
		if m == nil || m.Name != name || slices.Contains(a.on, m) || m.Port == 0 && v.machines == 1 {
			return ErrInput
		}
		a.on = append(a.on, m)
	}
	if r.OnInput != nil {
		r.OnInput(in)
	}
	story := netview.Story{Tone: v.tone, Caption: Describe(in)}
	if v.machines == 1 {
		story.Actor = a.on[0]
	}
	before := r.Steps
	if err := v.run(a); err != nil {
		return err
	}
	if v.tone != visualize.Plain && r.Steps == before { // otherwise the node has told what came of it
		r.Tell(story)
	}
	r.World.Run(0)
	return nil
}

// restart makes a step of the node's own error, such as a file that it cannot load.
func (a act) restart() {
	if err := a.on[0].Restart(); err != nil {
		a.Tell(netview.About(a.on[0], visualize.Removed, "rig.no-start", visualize.Data([]byte(err.Error()))))
	}
}

// delay slows every link among the machines.
func (a act) delay() error {
	if a.N > maxDelay {
		return ErrInput
	}
	for i, m := range a.on {
		for _, other := range a.on[:i] {
			a.World.SetDelay(m, other, time.Duration(a.N)*time.Millisecond)
		}
	}
	return nil
}

func (a act) drop() error {
	m := a.Message(a.N)
	if m == nil || m.Fate != world.Sent {
		return ErrGone
	}
	a.World.Drop(m.Packet)
	return nil
}

func (a act) set() error {
	setting, ok := findSetting(a.Scenario.Lab, a.Text)
	if !ok || !slices.Contains(setting.Values, a.N) {
		return ErrInput
	}
	a.settings = append(a.settings, a.Input)
	for _, m := range a.Nodes() {
		setting.set(m, a.N)
	}
	return nil
}

// Command returns the node and the command of a [Send].
func Command(in Input) (node string, args [][]byte) {
	node, line, _ := strings.Cut(in.Text, " ")
	if args, ok := resp.SplitArgs([]byte(line)); ok {
		return node, args
	}
	return node, nil
}

// send goes from the node's own machine, so a console answers while the clock is paused or the network is cut.
func (a act) send() error {
	_, args := Command(a.Input)
	if len(args) == 0 {
		return ErrInput
	}
	m := a.on[0]
	c := a.terminals[m]
	if c == nil || c.IsClosed() {
		c = m.Connect(m.Addr())
		if a.terminals[m] = c; a.Terminal != nil {
			c.Listener = a.Terminal(m.Name)
		}
	}
	c.Write(resp.AppendCommand(nil, args...))
	return nil
}

func (a act) hangUp() {
	if c := a.terminals[a.on[0]]; c != nil {
		c.Listener = nil
		c.Close()
	}
}
