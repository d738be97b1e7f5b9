package server

// bytesPerMicro prices a command's input and output when elapsed time is counted in steps.
const bytesPerMicro = 128

// Execute runs a command that has passed its checks, inside another one. EXEC and scripts use it.
// The reply goes to the client's output, and an error that was sent is also returned.
func (c *Call) Execute(client *Client, cmd *Command, args [][]byte) error {
	return c.Server.execute(client, cmd, args, nil)
}

func (s *Server) execute(client *Client, cmd *Command, args [][]byte, retried *wait) error {
	reply := client.replyWriter()
	if s.depth == len(s.calls) {
		s.calls = append(s.calls, &Call{Server: s})
	}
	c := s.calls[s.depth]
	c.Client, c.Command, c.Args, c.Reply, c.retried = client, cmd, args, reply, retried
	c.ownEffects, c.failed, c.Targets = false, false, AllTargets
	if s.depth > 0 {
		c.Targets = s.calls[s.depth-1].Targets
	}
	if s.Trace.On() {
		s.Trace.Emit(Started{c})
	}

	began, changes, mark := s.clock.stopwatch, s.Changes, reply.Begin()
	if cmd.replyIsExpendable {
		reply.Limit = s.Host.MaxReplyBytes
	}
	if len(cmd.Keys) == 0 {
		s.stirred = true
	}
	s.depth++
	err := cmd.Run(c)
	s.depth--
	if reply.Limit = 0; reply.Overflowed {
		reply.Overflowed, err = false, ErrReplyTooLarge
	}
	if err != nil {
		reply.Cancel(mark)
		s.writeError(reply, err)
	}
	if s.Changes > changes && !c.ownEffects {
		c.Replicate()
	}

	s.Spend(1 + int64(len(reply.Buf)-int(mark)+8*len(args))/bytesPerMicro)
	s.account(c, s.Stopwatch()-began, err != nil || c.failed)
	c.Args = nil // they point into the host's buffer
	return err
}

// account records a command that has run. One that blocked is counted when it ends, and shown to monitors now.
func (s *Server) account(c *Call, micros int64, failed bool) {
	if c.Client.Role == Loader {
		return
	}
	if s.Monitor != nil && c.Command.Flags&(SkipMonitor|Admin) == 0 && c.retried == nil {
		s.Monitor(c)
	}
	if c.retried != nil {
		micros += c.retried.micros
	}
	if wait := c.Client.wait; wait != nil {
		wait.micros = micros
		return
	}
	s.count(c, micros, failed)
	if s.Tracker != nil {
		s.Tracker.Called(c)
	}
}

func (s *Server) count(c *Call, micros int64, failed bool) {
	s.Stats.Commands++
	c.Command.Stats.record(micros, failed)
	if s.Slow != nil && micros >= s.SlowMicros {
		s.Slow(c, micros)
	}
}
