package experiment

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/ui/cli"
)

const (
	// DefaultNode is started by the first command, unless the experiment has started one itself.
	DefaultNode   = "main"
	defaultClient = "A"
	// patience is how long a reply may take, and pollEvery the pause between the tries of "within".
	patience  = 20 * time.Second
	pollEvery = 50 * time.Millisecond
)

// A Rig is where an experiment runs. It only acts while one of its methods runs.
type Rig interface {
	// Start boots a node with the given redis.conf, and returns its host.
	Start(node, conf string) (host string, err error)
	// Dial connects a client to a node. A node that is down closes the connection.
	Dial(client, node string, to world.Listener) io.WriteCloser
	// Wait lets time pass until done reports true, but no longer than limit.
	Wait(limit time.Duration, done func() bool)
	// Settle lets a node answer what it can answer at once.
	Settle()
	// Act carries out an event that the Runner does not. The client and node are those of the step's prompt.
	Act(client, node string, event []string) (resp.Value, error)
}

// A Result is what came of a step.
type Result struct {
	// Reply has been through the step's filters. It is the zero Value for a step that has none.
	Reply resp.Value
	// Want is the step's expectation with its variables filled in.
	Want string
	OK   bool
}

// A Runner plays the steps of one run on a rig.
type Runner struct {
	// OnLast, if set, is called just before the last repetition of a command, which is the one worth watching.
	// A pipeline is sent whole, so the repetitions that are ahead of it in there have yet to run.
	OnLast func(node string, ahead int)

	rig     Rig
	nodes   []string
	clients map[string]*connection
	values  map[string]string
}

// NewRunner makes a runner for a rig that has no nodes yet.
func NewRunner(rig Rig) *Runner {
	return &Runner{rig: rig, clients: map[string]*connection{}, values: map[string]string{}}
}

// Started returns the names of the nodes in the order that they were started.
func (r *Runner) Started() []string { return r.nodes }

// Nodes is Started, after starting the default node if there is none.
func (r *Runner) Nodes() []string {
	if len(r.nodes) == 0 {
		_ = r.start(DefaultNode, nil) // should it fail, its clients are told that the connection is closed
	}
	return r.nodes
}

// Where returns the client and the node that a step's prompt names.
func (r *Runner) Where(s Step) (client, node string) {
	client, node, _ = strings.Cut(s.Prompt, "@")
	if node == "" && slices.Contains(r.Nodes(), client) {
		return defaultClient, client
	}
	return cmp.Or(client, defaultClient), cmp.Or(node, r.Nodes()[0])
}

// Play does steps until one fails, and returns that failure as a [Problem].
func (r *Runner) Play(steps []Step) error {
	for _, s := range steps {
		if result := r.Do(s); !result.OK {
			return result.Problem(s)
		}
	}
	return nil
}

// Problem says how a step failed.
func (result Result) Problem(s Step) Problem {
	got := Brief(result.Reply)
	got = strings.ToValidUTF8(got[:min(len(got), 600)], "")
	if result.Want == "" {
		return Fault(s.Line, "experiment.failed", s.Source, got)
	}
	return Fault(s.Line, "experiment.differs", s.Source, got, result.Want)
}

// Do carries out one step.
func (r *Runner) Do(s Step) Result {
	result := Result{Want: expand(s.Want, r.values)}
	for left := s.Within; ; left -= pollEvery {
		result.Reply = r.perform(s)
		for _, filter := range s.Filters {
			result.Reply = r.filter(filter, result.Reply)
		}
		if result.OK = Matches(result.Want, result.Reply); result.OK || left <= 0 {
			return result
		}
		r.rig.Wait(pollEvery, never)
	}
}

func never() bool { return false }

func (r *Runner) perform(s Step) resp.Value {
	if s.Kind == Comment {
		return resp.Value{}
	}
	if _, node, ok := strings.Cut(s.Prompt, "@"); ok && !slices.Contains(r.Nodes(), node) {
		return failure("EVENT " + ErrNoNode(node).Error())
	}
	switch s.Kind {
	case Command:
		return r.command(s)
	case Listen:
		return r.receive(r.connection(s, false), s.Want == Nothing, Nothing)
	}
	reply, err := r.event(s)
	if err != nil {
		return failure("EVENT " + err.Error())
	}
	return reply
}

// ErrNoNode is the error of a name that no node has.
func ErrNoNode(name string) error { return errors.New("there is no node called " + name) }

func (r *Runner) expand(words []string) []string {
	expanded := make([]string, len(words))
	for i, word := range words {
		expanded[i] = expand(word, r.values)
	}
	return expanded
}

// Spell returns a command as one could type it: the last repetition, with its variables filled in.
func (r *Runner) Spell(s Step) string {
	if !strings.Contains(s.Source, "$") {
		return s.Source
	}
	r.values["i"] = strconv.Itoa(s.Last)
	return cli.Spell(r.expand(s.Args))
}

func (r *Runner) command(s Step) (reply resp.Value) {
	c := r.connection(s, true)
	request := func(dst []byte, i int) []byte {
		r.values["i"] = strconv.Itoa(i)
		return resp.AppendCommand(dst, r.expand(s.Args)...)
	}
	announce := func(ahead int) {
		if _, node := r.Where(s); r.OnLast != nil {
			r.OnLast(node, ahead)
		}
	}
	if s.Piped {
		announce(s.Last - s.First)
		var batch []byte
		for i := s.First; i <= s.Last; i++ {
			batch = request(batch, i)
		}
		c.write(batch)
	}
	var all []resp.Value
	for i := s.First; i <= s.Last; i++ {
		if !s.Piped {
			if i == s.Last {
				announce(0)
			}
			c.write(request(nil, i))
		}
		next := r.receive(c, s.Want == Blocks, Blocks)
		if isAbsent(next) {
			return next
		}
		if s.readsAll() {
			all = append(all, next)
		} else if reply.Kind != resp.Failure { // the first error stands
			reply = next
		}
	}
	if s.readsAll() {
		return List(all)
	}
	return reply
}

// receive returns a client's next reply. Where silence is expected, no time is spent on waiting for one.
func (r *Runner) receive(c *connection, expectSilence bool, silence string) resp.Value {
	if expectSilence {
		r.rig.Settle()
	} else {
		r.rig.Wait(patience, func() bool { return len(c.replies) > 0 || c.closed })
	}
	switch {
	case len(c.replies) > 0:
		reply := c.replies[0]
		c.replies = c.replies[1:]
		return reply
	case c.closed:
		return status(Closed)
	}
	return status(silence)
}

func (r *Runner) event(s Step) (reply resp.Value, err error) {
	switch args := r.expand(s.Args); args[0] {
	case "new", "show", "simulated":
	case "seed":
		return r.rig.Act("", "", args)
	case "start":
		err = r.start(args[1], args[2:])
	case "wait":
		r.rig.Wait(Duration(args[1]), never)
	case "send":
		r.connection(s, true).write([]byte(args[1]))
		r.rig.Settle()
	case "close":
		err = r.connection(s, false).Close()
		r.rig.Settle()
	default:
		client, node := r.Where(s)
		return r.rig.Act(client, node, args)
	}
	return reply, err
}

// start takes settings as words, with a ";" at the end of each.
func (r *Runner) start(node string, settings []string) error {
	if slices.Contains(r.nodes, node) || len(r.nodes) == maxNodes {
		return errors.New("each node needs its own name, and there can be " + strconv.Itoa(maxNodes))
	}
	conf := []byte("enable-debug-command yes\n")
	for _, word := range settings {
		word, ends := strings.CutSuffix(word, ";")
		if conf = append(conf, cli.Quote([]byte(word))+" "...); ends {
			conf = append(conf, '\n')
		}
	}
	r.nodes = append(r.nodes, node)
	host, err := r.rig.Start(node, string(conf))
	r.values[node] = host
	return err
}

// A connection is one client's, with the replies that no step has taken yet.
type connection struct {
	io.WriteCloser
	unread  []byte
	replies []resp.Value
	closed  bool
}

// connection returns that of a step's prompt. As in redis-cli, one that has closed is opened again for a command.
func (r *Runner) connection(s Step, reopen bool) *connection {
	client, node := r.Where(s)
	c := r.clients[client+"@"+node]
	if c == nil || c.closed && reopen {
		c = new(connection)
		c.WriteCloser = r.rig.Dial(client, node, c)
		r.clients[client+"@"+node] = c
	}
	return c
}

func (c *connection) write(data []byte) {
	if _, err := c.Write(data); err != nil {
		c.Closed()
	}
}

func (c *connection) Closed() { c.closed = true }

func (c *connection) Receive(data []byte) {
	for c.unread = append(c.unread, data...); len(c.unread) > 0; {
		reply, rest, err := resp.ReadValue(c.unread)
		if err != nil {
			return
		}
		if reply.Kind == resp.Verbatim {
			reply.Text = reply.Text[min(len("txt:"), len(reply.Text)):]
		}
		c.replies, c.unread = append(c.replies, reply), rest
	}
}
