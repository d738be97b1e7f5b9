// Package workbench is a node under glass: its consoles, its key list, the stage and the inspector.
//
// A bench works the same on the user's stored world and on a scratch one. Everything that reaches its node goes
// through [Bench.Apply] and into a journal, so a [Script] replays it exactly.
package workbench

import (
	"slices"
	"time"

	"github.com/redglass/redglass/engine"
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
	storing int           // batches that are out, an earlier node's included
	pending []*disk.Batch // this node's
	// files stands in for the host's disk, in a replay of a node that had one.
	files *disk.Simulated
	// mirror is a copy of the files on the host's disk, while they are small.
	mirror  *disk.Simulated
	journal journal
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
	b := newBench(p)
	if err := b.Restart(p, options, nil); err != nil {
		return nil, err
	}
	b.openConsole()
	return b, nil
}

func newBench(p *page.Page) *Bench {
	b := &Bench{Player: player.Player{ID: "stage"}, Clients: []*Client{{}}}
	b.Player.Pan, b.Recorder.Width = b.pan, b.Player.Width(p)
	return b
}

func (b *Bench) openConsole() {
	b.manual = ManualOf(b.Node)
	b.AddClient()
}

// Scratch starts an empty node that nothing outlives. Equal seeds and inputs give equal pictures.
func Scratch(p *page.Page, seed byte) *Bench {
	b, err := New(p, engine.Options{Seed: [32]byte{seed}, Now: time.UnixMilli(p.Now)})
	if err != nil {
		panic(err) // only a setting can be at fault, and there are none
	}
	return b
}

// Confine holds a node to what a tab can bear, and gives it the tab's source of secrets.
func Confine(options *engine.Options, p *page.Page) {
	options.Host.Entropy = p.Random
	options.Host.MaxValueBytes, options.Host.MaxReplyBytes, options.Host.MaxMemory = maxValueBytes, maxReplyBytes, maxMemory
}

// Restart replaces the node. The consoles keep their logs, and connect again with their next command.
// With a Disk the node's files are the host's, and it is still loading them when Restart returns.
func (b *Bench) Restart(p *page.Page, options engine.Options, d Disk) error {
	given := options
	options.HostKeepsFiles = d != nil || b.files != nil
	Confine(&options, p)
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
	b.pending, b.mirror = nil, nil
	if b.Recorder.Use(b.Source()); d != nil {
		b.mirror = new(disk.Simulated)
	}
	b.journal.begin(Script{Seed: given.Seed, Start: b.now, Settings: given.Settings, Hosted: options.HostKeepsFiles})
	b.drain()
	return nil
}

// Now is the time that the next input will carry.
func (b *Bench) Now() int64 { return b.now }

// Storing reports whether the disk has yet to finish a batch.
func (b *Bench) Storing() bool { return b.storing > 0 }

// Exited reports whether the node has shut down or was abandoned.
func (b *Bench) Exited() bool { return b.exited }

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
		b.pending = append(b.pending, batch)
		if b.files == nil {
			b.storing++
			b.disk(batch, func(_ *disk.Batch, err error) {
				if b.storing--; node == b.Node {
					b.background(sleepLabel, func() { b.report(batch, err) })
				}
			})
		}
	}
	for _, conn := range ready.Conns {
		if conn.Outbound {
			conn.Hangup() // a bench has no network
		}
	}
	b.deliver()
}

func (b *Bench) report(batch *disk.Batch, err error) {
	i := slices.Index(b.pending, batch)
	b.pending, b.stored = slices.Delete(b.pending, i, i+1), true
	b.journal.noteFiles(batch)
	b.reflect(batch, err)
	if b.note(Input{Kind: Stored, Client: i}); err != nil {
		b.journal.close() // a replay's disk does not fail
	}
	b.Node.Stored(batch, err)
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
	b.tick()
	for b.files != nil && len(b.pending) > 0 && !b.exited {
		b.background(sleepLabel, func() { b.Apply(Input{Kind: Stored}) })
	}
	if b.stored {
		b.background(sleepLabel, func() { b.Apply(Input{Kind: Drain}) })
	}
	b.deliver()
	b.Recorder.Width = b.Player.Width(p)
	for _, c := range b.Clients[1:] {
		if !b.Waiting && !b.exited {
			c.Console.Advance(p)
			c.flush()
		}
	}
	if b.reopenJournal(); b.files != nil && len(b.pending) > 0 && !b.exited {
		p.WakeIn(0)
	}
	p.WakeIn(b.rest(p))
}

// rest is how many milliseconds may pass before the next turn.
func (b *Bench) rest(p *page.Page) int64 {
	const longest = 100
	wait := b.Node.NextWake().UnixMilli() - b.now
	if paused := b.Clock != nil && b.Clock(p.Now+longest) == b.now; b.exited || paused && wait > 0 {
		return longest
	}
	return min(max(wait, 1), longest)
}

// Animate moves the stage and the key list along.
func (b *Bench) Animate(p *page.Page) {
	b.keys.advance(p, b.DB(), b.stamp())
	b.refreshStill()
	b.refreshMechanism(p)
	b.Player.Advance(p)
	if b.fault != "" {
		p.Fault(b.fault)
		b.fault = ""
	}
}

// Advance is Run and Animate for a scratch bench, which only runs while it is shown, and starts again after a SHUTDOWN.
func (b *Bench) Advance(p *page.Page) {
	if b.Run(p); b.exited {
		b.reboot(p)
	}
	b.Animate(p)
}
