package scripting

import (
	"errors"
	"strconv"

	"github.com/redglass/redglass/engine/lua"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/slot"
)

// A kind is the container command that manages what is running.
type kind string

const (
	scriptKind   kind = "SCRIPT"
	functionKind kind = "FUNCTION"
)

const (
	errNotBusy    = resp.Error("NOTBUSY No scripts in execution right now.")
	errUnkillable = resp.Error("UNKILLABLE Sorry the script already executed write commands against the dataset. " +
		"You can either wait the script termination or kill the server in a hard way using the SHUTDOWN NOSAVE command.")
)

// A run is one call of a script or function. Its call is nil when nothing is running.
type run struct {
	call     *server.Call
	kind     kind
	name     string
	function *lua.Function
	flags    flags
	keys     int

	// outOfMemory is how things stood at the start, so that a script is not cut off halfway by its own writes.
	outOfMemory bool
	wrote       bool
	killed      bool
	// slot is the hash slot of the keys so far, or noSlot.
	slot int
	// began is a reading of the stopwatch.
	began int64
}

// scratch is what runs reuse, so that they need not allocate it.
type scratch struct {
	watchRun func()
	reply    resp.Writer
	args     [][]byte
	argBytes []byte
	keyRefs  []server.KeyRef
}

// keptScratch is the largest buffer that is kept for the next run.
const keptScratch = 64 << 10

// showToMonitors is done first, so that a script appears before its commands.
func (e *Engine) showToMonitors(c *server.Call) {
	if e.server.Monitor != nil {
		e.server.Monitor(c)
	}
}

func keyCount(c *server.Call, notInteger error) (int, error) {
	switch n, err := c.Int(2); {
	case err != nil:
		return 0, notInteger
	case n > int64(len(c.Args)-3):
		return 0, errors.New("Number of keys can't be greater than number of args")
	case n < 0:
		return 0, errors.New("Number of keys can't be negative")
	default:
		return int(n), nil
	}
}

// admit makes the checks that the dispatcher has not made by the flags.
func (e *Engine) admit(r *run) error {
	readOnly := r.call.Command.Flags&server.ReadOnly != 0
	switch {
	case e.run.call != nil:
		return errNotFromScript
	case r.flags&undeclared != 0 && e.server.Refuse.Stale != nil && !r.call.Client.IsObeyed():
		return e.server.Refuse.Stale
	case r.flags&noCluster != 0 && e.inCluster():
		return errors.New("Can not run script on cluster, 'no-cluster' flag is set.")
	case readOnly && r.flags&(undeclared|noWrites) == 0:
		return errors.New("Can not execute a script with write flag using *_ro command.")
	case readOnly:
		r.flags |= noWrites
	}
	return nil
}

// perform runs a script or function and writes its reply.
func (e *Engine) perform(r run) error {
	if err := e.admit(&r); err != nil {
		return err
	}
	s, c := e.server, r.call
	r.outOfMemory, r.slot, r.began = !s.IsReplica && s.OutOfMemory(), noSlot, -1
	if e.inCluster() && r.keys > 0 {
		r.slot = slot.Of(c.Args[3])
	}
	e.run = r
	e.client.DB, e.client.User = c.Client.DB, c.Client.User
	e.client.Flags = server.Authenticated | c.Client.Flags&(server.AskingNext|server.ReplicaReads|server.NoTouch)
	e.client.SetRESP3(false)
	e.reply.Buf, e.reply.RESP3 = e.reply.Buf[:0], c.Reply.RESP3
	c.NoEffect()

	failure := e.execute(e.watchRun, e.callFunction)
	if s.Refuse.Busy != nil {
		c.Client.Out() // polling took the connection off the list of those with output
	}
	if failure != nil {
		e.reportFailure(failure)
	} else {
		c.Reply.Raw(e.reply.Buf)
	}
	s.Refuse.Busy, e.run = nil, run{}
	if cap(e.reply.Buf)+cap(e.argBytes) > keptScratch {
		e.reply.Buf, e.args, e.argBytes = nil, nil, nil
	}
	return nil
}

func (e *Engine) callFunction(c lua.Call) {
	list := func(args [][]byte) *lua.Table {
		return c.NewList(len(args), func(i int) lua.Value { return c.NewString(args[i]) })
	}
	args := e.run.call.Args[3:]
	keys, values := list(args[:e.run.keys]), list(args[e.run.keys:])
	if e.run.kind == functionKind {
		c.Globals = e.functionGlobals
		e.writeValue(c, c.Invoke(e.run.function, keys, values), 0)
		return
	}
	c.Globals = e.scriptGlobals
	lua.Define(c.Globals, "KEYS", keys)
	lua.Define(c.Globals, "ARGV", values)
	e.writeValue(c, c.Invoke(e.run.function), 0)
}

// errorText returns an error as a reply, without saying where it happened.
func errorText(err *lua.Error) string {
	if t, ok := err.Value.(*lua.Table); ok {
		if text, ok := lua.ToString(lua.Field(t, errorField)); ok {
			return lua.CString(text)
		}
		return "ERR unknown error"
	}
	text, ok := lua.ToString(err.Value)
	if _, isBool := err.Value.(lua.Bool); isBool {
		text = err.Value.String()
	} else if !ok {
		text = lua.TypeName(err.Value)
	}
	if err.Fatal {
		return text
	}
	return "ERR " + lua.CString(text)
}

func (e *Engine) reportFailure(failure *lua.Error) {
	text := errorText(failure)
	if failure.Source != "" {
		text += " script: " + e.run.name + ", on " + failure.Source + ":" + strconv.Itoa(failure.Line) + "."
	}
	if abandon := e.server.Host.Abandon; failure.Fatal && e.run.wrote && abandon != nil {
		abandon(text)
	}
	e.writeError(e.run.call.Reply, text, failure.Value)
}

// watch serves other clients once the script has run for too long.
func (e *Engine) watch() {
	s, r := e.server, &e.run
	if s.Host.Poll == nil || e.settings.busyMillis == 0 {
		return
	}
	if r.began < 0 { // most scripts end before they are first watched, and never read the stopwatch
		r.began = s.Stopwatch()
	}
	if s.Refuse.Busy == nil {
		if e.elapsedMillis() < e.settings.busyMillis {
			return
		}
		s.Refuse.Busy = r.kind.errBusy()
		s.Log("The script " + r.name + " is slow, so other clients are refused until it ends or " + string(r.kind) + " KILL")
	}
	if s.Host.Poll(); r.killed {
		e.vm.Stop("ERR Script killed by user with SCRIPT KILL...")
	}
}

func (e *Engine) elapsedMillis() int64 { return (e.server.Stopwatch() - e.run.began) / 1000 }

func (k kind) errBusy() error {
	return resp.Error("BUSY Redis is busy running a script. You can only call " + string(k) + " KILL or SHUTDOWN NOSAVE.")
}

func (e *Engine) kill(k kind) func(*server.Call) error {
	return func(c *server.Call) error {
		switch r := &e.run; {
		case r.call == nil:
			return errNotBusy
		case r.wrote:
			return errUnkillable
		case r.kind != k:
			return r.kind.errBusy()
		}
		e.run.killed = true
		return c.ReplyOK()
	}
}
