package workbench

import (
	"iter"
	"strconv"
	"time"

	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/ui/cli"
	"github.com/redglass/redglass/visualize/recorder"
)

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
	// Stored reports a batch of the host's disk, and Drain is the turn that follows.
	Stored
	Drain
)

// An Input is one thing that happens to a node.
type Input struct {
	Kind InputKind
	// At is the node's time, in Unix milliseconds.
	At int64
	// Wakes, unless it is 0, has a Tick go to the node's own next timer that many times, in place of going to At.
	// So an idle hour is one input.
	Wakes int
	// Client is an index into Bench.Clients. For Stored it is one into the batches that are out.
	Client int
	Data   []byte
	// Label, unless it is empty, has the input played on the stage under that name, as Pin directs.
	Label string
	Pin   recorder.Pin
}

// Commands yields the commands in Data, each spelled as a user would type it.
func (in Input) Commands() iter.Seq[cli.Command] { return cli.Requests(in.Data) }

// Apply gives the node one input, and hands on what comes out.
func (b *Bench) Apply(in Input) {
	switch {
	case b.exited:
		if in.Kind == Feed && b.Clients[in.Client].Console != nil {
			b.Clients[in.Client].Console.Closed()
		}
	case in.Kind == Stored:
		if in.Client < len(b.pending) {
			batch := b.pending[in.Client]
			b.report(batch, batch.Apply(b.files))
		}
	case in.Kind == Drain:
		b.note(in)
		b.drain()
	case in.Wakes > 1:
		wakes := in.Wakes
		for in.Wakes = 1; wakes > 0; wakes-- {
			b.Apply(in)
		}
	case in.Label != "":
		b.watch(in)
	default:
		b.apply(in)
	}
}

func (b *Bench) apply(in Input) {
	if in.Wakes > 0 {
		in.At = b.Node.NextWake().UnixMilli()
	}
	if in.Kind != Feed {
		b.Node.Trace.Attach(b.observer)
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
	b.note(in)
	if b.OnInput != nil {
		b.OnInput(in)
	}
	b.drain()
	b.Node.Trace.Attach(nil)
}

// Redo applies an input that another bench took, and shows it in the console that sent it.
func (b *Bench) Redo(in Input) {
	if in.Kind == Feed || in.Kind == Hangup {
		for len(b.Clients) <= in.Client {
			b.AddClient()
		}
		if console := b.Clients[in.Client].Console; console != nil {
			if in.Kind == Hangup {
				console.Reset()
			}
			for command := range in.Commands() {
				console.Echo(command)
			}
		}
	}
	b.Apply(in)
	b.now = b.Node.Now()
}

const (
	// catchUp is how much of a jump in time, in milliseconds, the node lives through timer by timer. It skips the rest.
	catchUp = 60_000
	// wakesPerTurn covers catchUp at the usual hz.
	wakesPerTurn = 640
)

// tick fires the timers that are due, each at its own time, so that a replay does not depend on when turns came.
func (b *Bench) tick() {
	tick := func(in Input) { b.background(CronLabel, func() { b.Apply(in) }) }
	if b.now-b.Node.NextWake().UnixMilli() > catchUp {
		tick(Input{Kind: Tick, At: b.now - catchUp})
	}
	for wakes := 0; !b.exited; wakes++ {
		switch due := b.Node.NextWake().UnixMilli(); {
		case due > b.now:
			return
		case due <= b.Node.Now() || wakes == wakesPerTurn: // background work gets one step a turn
			tick(Input{Kind: Tick, At: b.now})
			return
		}
		tick(Input{Kind: Tick, Wakes: 1})
	}
}
