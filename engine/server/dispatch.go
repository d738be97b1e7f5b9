package server

import (
	"errors"
	"strings"

	"github.com/redglass/redglass/engine/resp"
)

// Run takes one command from a client through every check, runs or queues it, and then serves whoever it woke.
func (c *Client) Run(args [][]byte) { c.run(args, nil) }

// run is given the wait that has just ended if this is a command's second try.
func (c *Client) run(args [][]byte, retried *wait) {
	s := c.server
	if s.depth == 0 {
		s.Current = c // otherwise a busy script is polling, and its caller stays current
	}
	c.running = true
	if s.Trace.On() {
		s.Trace.Emit(Received{c, args, retried != nil})
	}
	c.dispatch(args, retried)
	c.running = false
	if s.depth == 0 {
		s.endCommand(c)
	}
	if c.Flags&(skipThisReply|SkipNextReply|AskingNext|closeAfterReply) != 0 || c.closed {
		c.expireFlags()
	}
	if c.Backlog() >= s.Settings.lowestOutputLimit {
		c.EnforceOutputLimit()
	}
	if len(s.blocking.ready) > 0 && s.depth == 0 && retried == nil {
		s.serveReadyKeys()
	}
}

func (c *Client) dispatch(args [][]byte, retried *wait) {
	s := c.server
	cmd, err := s.Resolve(args)
	c.LastCommand = cmd
	if err != nil {
		c.reject(cmd, args, err)
		return
	}
	own := cmd.Flags
	if cmd.FlagsFor != nil {
		own = cmd.FlagsFor(args)
	}
	has, lacks := own, ^own
	if tx := c.Transaction; tx != nil && cmd.Name == "exec" {
		has, lacks = has|tx.Any, lacks|tx.Lacking
	}
	switch err := c.admit(cmd, args, has, lacks); {
	case err != nil:
		c.reject(cmd, args, err)
	case s.pause.holds(has) && c.Role == Normal:
		c.postpone(args)
	case c.Transaction != nil && own&Unqueued == 0:
		tx := c.Transaction
		tx.Queued = append(tx.Queued, Queued{cmd, resp.CloneArgs(args)})
		tx.Any, tx.Lacking = tx.Any|own, tx.Lacking|^own
		c.replyWriter().Status("QUEUED")
		if s.Trace.On() {
			s.Trace.Emit(Enqueued{c})
		}
	default:
		_ = s.execute(c, cmd, args, retried) // the client has been sent the error
	}
}

// admit makes Redis's checks in Redis's order, which decides the error when several apply.
// has and lacks are the flags that the command, or any command of its transaction, has and lacks.
func (c *Client) admit(cmd *Command, args [][]byte, has, lacks Flags) error {
	if c.IsObeyed() {
		return nil
	}
	s := c.server
	switch {
	case has&Protected != 0 && !s.Settings.DebugCommand.Allows(c):
		return errProtected
	case c.NeedsAuth() && cmd.Flags&NoAuth == 0:
		return errNoAuth
	case c.Transaction != nil && cmd.Flags&NoMulti != 0:
		return errNotInMulti
	}
	if err := c.Permit(cmd, args); err != nil {
		return err
	}
	if s.Route != nil {
		if err := s.Route(c, cmd, args); err != nil {
			return err
		}
	}
	// Redis evicts before any command. A host's limit alone only has to stop growth, so reads skip the weighing.
	if s.MakeRoom != nil && s.depth == 0 && (cmd.Flags&ReadOnly == 0 || s.Settings.MaxMemory > 0) && !s.MakeRoom() {
		if has&DenyOOM != 0 || c.Transaction != nil && cmd.Flags&Unqueued == 0 {
			return ErrOutOfMemory
		}
	}
	return c.refusal(cmd, has, lacks)
}

func (c *Client) refusal(cmd *Command, has, lacks Flags) error {
	refuse, writes := &c.server.Refuse, has&Write != 0
	switch {
	case refuse.Disk != nil && (writes || cmd.Name == "ping"):
		return refuse.Disk
	case refuse.TooFewReplicas != nil && writes:
		return refuse.TooFewReplicas
	case refuse.ReadOnly != nil && writes:
		return refuse.ReadOnly
	case c.IsSubscribed() && !c.RESP3() && cmd.Flags&WhileSubscribed == 0:
		return resp.Error("ERR Can't execute '" + cmd.Name +
			"': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context")
	case refuse.Stale != nil && lacks&Stale != 0:
		return refuse.Stale
	case refuse.Loading != nil && lacks&Loading != 0:
		return refuse.Loading
	case refuse.Busy != nil && cmd.Flags&AllowBusy == 0:
		return refuse.Busy
	case (c.Role == Replica || c.Flags&Monitoring != 0) && has&(Write|ReadOnly|MayReplicate) != 0:
		return resp.Error("ERR Replica can't interact with the keyspace")
	}
	return nil
}

// Permit says why the client's user may not run a command, and logs the refusal.
func (c *Client) Permit(cmd *Command, args [][]byte) error {
	if c.User == nil || c.User.Check == nil {
		return nil
	}
	err := c.User.Check(cmd, args)
	if err != nil {
		c.server.Denied(c, err)
	}
	return err
}

func (c *Client) reject(cmd *Command, args [][]byte, err error) {
	if Is(args[0], "post") || Is(args[0], "host:") {
		c.Abort() // a web page is sending HTTP to this port, with commands in its body
		return
	}
	if cmd != nil {
		cmd.Stats.Rejected++
	}
	if c.Transaction != nil {
		c.Transaction.Doomed = true
	}
	if cmd != nil && cmd.Name == "exec" {
		c.EndTransaction()
		if !errors.As(err, new(Misrouted)) {
			err = resp.Error("EXECABORT Transaction discarded because of: " + strings.TrimPrefix(ErrorText(err), "ERR "))
		}
	}
	c.server.writeError(c.replyWriter(), err)
}

// replyWriter returns where the client's replies go, which is nowhere if it wants none.
func (c *Client) replyWriter() *resp.Writer {
	if c.Flags&(RepliesOff|skipThisReply) == 0 && (c.Role == Normal || c.Role == Script) {
		return c.Out()
	}
	muted := &c.server.muted
	if c.server.depth == 0 {
		muted.Buf = dropFront(muted.Buf, len(muted.Buf))
	}
	return muted
}

func (s *Server) endCommand(c *Client) {
	if s.EndUnit() {
		c.WriteOffset = s.Offset
	}
	s.Current = nil
	if pushes := s.laterPushes.Buf; len(pushes) > 0 {
		c.Out().Raw(pushes)
		s.laterPushes.Buf = dropFront(pushes, len(pushes))
	}
	if s.clock.slept > 0 {
		s.setTime(s.clock.micros + s.clock.slept)
		s.clock.slept = 0
	}
	if s.Trace.On() {
		s.Trace.Emit(Finished{c})
	}
}

// expireFlags ends what was meant for one command only.
func (c *Client) expireFlags() {
	if c.wait == nil {
		c.Flags &^= skipThisReply
		if c.Flags&SkipNextReply != 0 {
			c.Flags ^= SkipNextReply | skipThisReply
		}
	}
	if postponed := c.wait != nil && c.wait.postponed; !postponed && c.Transaction == nil && (c.LastCommand == nil || c.LastCommand.Name != "asking") {
		c.Flags &^= AskingNext
	}
	if c.closed {
		c.forget()
	} else if c.Flags&closeAfterReply != 0 {
		c.Close()
	}
}
