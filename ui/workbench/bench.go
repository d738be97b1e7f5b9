// Package workbench is a node under glass: its consoles, its key list, the stage and the inspector.
//
// A bench works the same on the user's stored world and on a scratch one. Everything that reaches its node goes
// through [Bench.Apply], so the node's options and the list of those inputs replay it exactly.
package workbench

import (
	"strconv"
	"time"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/persist/disk"
	"github.com/redglass/redglass/ui/cli"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/player"
	"github.com/redglass/redglass/visualize/recorder"
)

// What a tab can bear: wasm has 4 GB at the very most, and a Go heap peaks at a few times its live data.
const (
	maxValueBytes = 64 << 20
	maxReplyBytes = 128 << 20
	maxMemory     = 512 << 20
)

// A Disk carries out a batch of file operations, and calls done in a later turn.
type Disk func(batch *disk.Batch, done func(*disk.Batch, error))

// An InputKind says what happens to a node.
type InputKind uint8

// The kinds of input.
const (
	// Tick only moves the clock.
	Tick InputKind = iota
	// Feed sends Data from a client, which connects first if it has to.
	Feed
	// Hangup ends a client's connection.
	Hangup
)

// An Input is one thing that happens to a node.
type Input struct {
	Kind InputKind
	// At is the node's time, in Unix milliseconds.
	At int64
	// Client is an index into Bench.Clients.
	Client int
	Data   []byte
}

// A Bench is one node and all that shows it.
type Bench struct {
	Node    *engine.Node
	Options engine.Options
	// Clients are the node's users. The first is for Setup and has no console.
	Clients []*Client
	Player  player.Player
	// Recorder watches the commands of the consoles.
	Recorder recorder.Recorder

	// Clock, if set, turns the host's time into the node's. Otherwise the node keeps the lead that it had at the start.
	Clock func(hostNow int64) int64
	// OnInput, if set, is told of each input once the node has taken it.
	OnInput func(Input)
	// Refuse, if set, may answer a console's command with an error in place of the node.
	Refuse func(args [][]byte) error
	// Hold, if set, is asked before replies are shown, and keeps them back for as long as it says so.
	Hold func() bool
	// Waiting keeps the consoles from sending: what is entered meanwhile waits.
	Waiting bool

	manual  cli.Manual
	now     int64
	lead    int64
	disk    Disk
	storing int
	stored  bool // a batch has been reported since the last drain
	exited  bool
	// observer watches the input being applied, if anybody does.
	observer trace.Observer
	fault    string // of a view, until it has been reported
	focus    focus
	keys     keyList
}

// New starts a node, with one console.
func New(p *page.Page, options engine.Options) (*Bench, error) {
	b := &Bench{Player: player.Player{ID: "stage"}, Clients: []*Client{{}}}
	b.Player.Pan, b.Recorder.Width = b.pan, b.Player.Width(p)
	if err := b.Restart(p, options, nil); err != nil {
		return nil, err
	}
	b.manual = ManualOf(b.Node)
	b.AddClient()
	return b, nil
}

// Scratch starts an empty node that nothing outlives. Equal seeds and inputs give equal pictures.
func Scratch(p *page.Page, seed byte) *Bench {
	b, err := New(p, engine.Options{Seed: [32]byte{seed}, Now: time.UnixMilli(p.Now)})
	if err != nil {
		panic(err) // only a setting can be at fault, and there are none
	}
	return b
}

// Restart replaces the node. The consoles keep their logs, and connect again with their next command.
// With a Disk the node's files are the host's, and it is still loading them when Restart returns.
func (b *Bench) Restart(p *page.Page, options engine.Options, d Disk) error {
	given := options
	options.HostKeepsFiles, options.Host.Entropy = d != nil, p.Random
	options.Host.MaxValueBytes, options.Host.MaxReplyBytes, options.Host.MaxMemory = maxValueBytes, maxReplyBytes, maxMemory
	options.Settings = append(defaults(), options.Settings...)
	node, err := engine.New(options)
	if err != nil {
		return err
	}
	for _, c := range b.Clients {
		c.closed()
	}
	b.Node, b.Options, b.disk, b.exited = node, given, d, false
	b.now, b.lead = node.Now(), node.Now()-p.Now
	b.keys.stale, b.focus.drawn = true, stamp{}
	b.drain()
	return nil
}

// Now is the time that the next input will carry.
func (b *Bench) Now() int64 { return b.now }

// Storing reports whether the disk has yet to finish a batch.
func (b *Bench) Storing() bool { return b.storing > 0 }

// Exited reports whether the node has shut down or was abandoned.
func (b *Bench) Exited() bool { return b.exited }

// Apply gives the node one input, and hands on what comes out.
func (b *Bench) Apply(in Input) {
	if b.exited {
		if c := b.Clients[in.Client]; c.Console != nil && in.Kind == Feed {
			c.Console.Closed()
		}
		return
	}
	b.Node.Advance(time.UnixMilli(in.At))
	c := b.Clients[in.Client]
	switch {
	case in.Kind == Feed:
		if c.Client == nil {
			c.Client = b.Node.Accept("127.0.0.1:"+strconv.Itoa(50000+in.Client), "127.0.0.1:6379")
			if c.Console == nil { // Setup needs no password
				c.User, c.Flags = nil, c.Flags|server.Authenticated
			}
		}
		b.Node.Trace.Attach(b.observer)
		c.Feed(in.Data)
	case in.Kind == Hangup && c.Client != nil:
		c.Hangup()
		c.Client = nil
	}
	if b.exited {
		return
	}
	if b.OnInput != nil {
		b.OnInput(in)
	}
	b.drain()
	b.Node.Trace.Attach(nil)
}

// Abandon answers the running command with an error, and gives up the node with all that it has yet to hand over.
func (b *Bench) Abandon(reply string) {
	for _, c := range b.Clients[1:] {
		if c.Client == b.Node.Current {
			c.fail(reply)
		}
	}
	b.exited = true
}

func (b *Bench) drain() {
	node := b.Node
	ready := node.Drain()
	b.stored, b.exited = false, ready.Exit
	for _, batch := range ready.Batches {
		b.storing++
		b.disk(batch, func(batch *disk.Batch, err error) {
			node.Stored(batch, err)
			b.storing, b.stored = b.storing-1, true
		})
	}
	for _, conn := range ready.Conns {
		if conn.Outbound {
			conn.Hangup() // a bench has no network
		}
	}
	b.deliver()
}

func (b *Bench) deliver() {
	if b.Hold == nil || !b.Hold() {
		for _, c := range b.Clients {
			c.deliver()
		}
	}
}

// Run lets the node and its consoles catch up with the time, whether or not the bench is shown.
func (b *Bench) Run(p *page.Page) {
	b.now = p.Now + b.lead
	if b.Clock != nil {
		b.now = b.Clock(p.Now)
	}
	if !b.exited && b.now >= b.Node.NextWake().UnixMilli() {
		b.Apply(Input{Kind: Tick, At: b.now})
	}
	if b.stored && !b.exited {
		b.drain()
	}
	b.deliver()
	b.Recorder.Width = b.Player.Width(p)
	for _, c := range b.Clients[1:] {
		if !b.Waiting {
			c.Console.Advance(p)
		}
	}
	p.WakeIn(min(max(b.Node.NextWake().UnixMilli()-b.now, 1), 100))
}

// Animate moves the stage and the key list along.
func (b *Bench) Animate(p *page.Page) {
	b.keys.advance(p, b.db(), b.stamp())
	b.refreshStill()
	b.Player.Advance(p)
	if b.fault != "" {
		p.Fault(b.fault)
		b.fault = ""
	}
}

// Advance is Run and Animate, for a bench that only runs while it is shown.
func (b *Bench) Advance(p *page.Page) {
	b.Run(p)
	b.Animate(p)
}
