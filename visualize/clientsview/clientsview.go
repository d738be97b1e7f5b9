// Package clientsview draws the event loop and its clients: what each has sent, who is blocked, the MULTI queues, the
// WATCH table, and the bytes on the wire.
package clientsview

import (
	"bytes"
	"math"
	"slices"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/trace"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/mechanism"
)

// Name is the view's name.
const Name = "clients"

const (
	// maxListed is how many commands of one read are listed, and maxWire how many of its bytes and its replies' are kept.
	maxListed = 256
	maxWire   = 1024
	// modelledTrip is the round trip, in milliseconds, by which a pipeline's saving is told.
	modelledTrip = 50
)

// A View follows the clients of one node.
type View struct {
	node mechanism.Source
	turn
}

// A turn is what the steps since the last [mechanism.TurnEnded] have told.
type turn struct {
	// reader is the client that was last read from. Of the commands in that input, ran have been taken up.
	reader        *server.Client
	input         []v.Datum
	ran, replies  int
	request, sent []byte
	call          call
}

// A call is the running command.
type call struct {
	client          *server.Client
	line            v.Datum
	backlog, inner  int
	retried, queued bool
	// victim is a client whose watch on the key broken has been tripped.
	victim *server.Client
	broken []byte
}

// New returns the view of a node.
func New(node mechanism.Source) *View { return &View{node: node} }

// Still implements [mechanism.View].
func (view *View) Still(f *v.Frame) {
	view.draw(f, picture{})
	f.Tell(v.Plain, "clients.still")
}

// Follow implements [mechanism.View].
func (view *View) Follow(step trace.Step, pinned bool) (scene v.Scene) {
	switch s := step.(type) {
	case server.Fed:
		if view.read(s); pinned {
			return view.readScene(len(s.Data))
		}
	case server.Received:
		view.call = call{client: s.Client, line: mechanism.Command(s.Args), backlog: s.Client.Backlog(), retried: s.Retried}
		if s.Client == view.reader && !s.Retried {
			view.ran++
		}
	case server.Started:
		if c := view.call.client; pinned && c == s.Call.Client && c.Transaction != nil && c.Transaction.Running {
			view.call.inner++
			return view.scene(v.Routine, picture{client: c, phase: running, tone: v.Visited},
				"clients.executing", view.call.inner, len(c.Transaction.Queued))
		}
	case server.Enqueued:
		view.call.queued = true
	case server.WatchBroke:
		view.call.victim, view.call.broken = s.Client, bytes.Clone(s.Key)
	case server.Resumed:
		return view.scene(v.Notable, picture{client: s.Client, phase: writing, tone: v.Changed}, "clients.resumed", view.node.Who(s.Client))
	case server.Finished:
		return view.finished(s.Client, pinned)
	case mechanism.TurnEnded:
		if pinned && view.replies > 0 {
			return view.writeScene()
		}
		view.turn = turn{}
	}
	return scene
}

func (view *View) scene(weight v.Weight, p picture, caption string, args ...any) v.Scene {
	if p.client.Role != server.Normal {
		return v.Scene{}
	}
	return mechanism.Scene(weight, func(f *v.Frame) { view.draw(f, p) }, p.tone, caption, args...)
}

func (view *View) read(s server.Fed) {
	view.turn = turn{reader: s.Client, request: bytes.Clone(s.Data[:min(len(s.Data), maxWire)])}
	if s.Client.QueryLen() > 0 {
		return // the bytes go on from earlier ones
	}
	var parser resp.RequestParser
	limits := resp.RequestLimits{Args: math.MaxInt32, BulkBytes: math.MaxInt}
	for rest := s.Data; len(rest) > 0 && len(view.input) < maxListed; {
		args, n, err := parser.Next(rest, &limits)
		if err != nil || n == 0 {
			break
		}
		if rest = rest[n:]; len(args) > 0 {
			view.input = append(view.input, mechanism.Command(args))
		}
	}
}

func (view *View) readScene(size int) v.Scene {
	p, who := picture{client: view.reader, phase: reading, tone: v.Visited, wire: view.request}, view.node.Who(view.reader)
	switch n := len(view.input); {
	case view.reader.Waiting() != nil:
		return view.scene(v.Notable, p, "clients.read-blocked", who, size)
	case n == 0:
		return view.scene(v.Notable, p, "clients.read-part", who, size)
	case n == 1:
		return view.scene(v.Notable, p, "clients.read", who, size)
	}
	return view.scene(v.Notable, p, "clients.read-many", who, size)
}

func (view *View) finished(c *server.Client, pinned bool) v.Scene {
	run, who := view.call, view.node.Who(c)
	reply := c.Pending()[min(run.backlog, c.Backlog()):]
	if c == view.reader && len(reply) > 0 {
		view.replies++
		view.sent = append(view.sent, reply[:min(len(reply), maxWire-len(view.sent))]...)
	}
	name := ""
	if c.LastCommand != nil {
		name = c.LastCommand.Name
	}
	failed := bytes.HasPrefix(reply, []byte("-"))
	tell := func(tone v.Tone, caption string, args ...any) v.Scene {
		return view.scene(v.Notable, picture{client: c, phase: running, tone: tone}, caption, args...)
	}
	switch wait := c.Waiting(); {
	case wait != nil && len(wait.Keys) > 0:
		return tell(v.Changed, "clients.blocks", who, v.Data(wait.Keys[0]))
	case wait != nil:
		return tell(v.Changed, "clients.waits", who, run.line)
	case run.retried:
		return view.scene(v.Notable, picture{client: c, phase: running, tone: v.Added, wire: reply, isReply: true}, "clients.woken", who, run.line)
	case run.queued:
		return tell(v.Added, "clients.queued", run.line)
	case run.victim != nil && len(run.victim.WatchedKeys()) > 0:
		p := picture{client: c, victim: run.victim, phase: running, tone: v.Removed}
		return view.scene(v.Notable, p, "clients.tripped", v.Data(run.broken), view.node.Who(run.victim))
	case failed && c.Transaction != nil && c.Transaction.Doomed:
		return tell(v.Removed, "clients.doomed", run.line)
	case name == "exec" && bytes.HasPrefix(reply, []byte("-EXECABORT")):
		return tell(v.Removed, "clients.exec-aborted")
	case name == "exec" && (bytes.HasPrefix(reply, []byte("*-1")) || bytes.HasPrefix(reply, []byte("_"))):
		return tell(v.Removed, "clients.exec-refused")
	case !failed && slices.Contains([]string{"multi", "watch", "unwatch", "discard"}, name):
		return tell(v.Changed, "clients.ran-"+name, who)
	case pinned && !failed && name == "exec":
		return tell(v.Added, "clients.ran-exec", who)
	case pinned:
		return view.scene(v.Routine, picture{client: c, phase: running, tone: v.Visited}, "clients.runs", run.line)
	}
	return v.Scene{}
}

func (view *View) writeScene() v.Scene {
	c, n := view.reader, view.replies
	p := picture{client: c, phase: writing, tone: v.Added, wire: view.sent, isReply: true}
	view.turn = turn{}
	switch who := view.node.Who(c); {
	case c.Backlog() > 0 && view.node.Store.Status().Unwritten > 0:
		return view.scene(v.Milestone, p, "clients.write-later", who, n)
	case n > 1:
		return view.scene(v.Milestone, p, "clients.write-many", n, modelledTrip, n*modelledTrip)
	default:
		return view.scene(v.Milestone, p, "clients.write", who)
	}
}
