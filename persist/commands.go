package persist

import (
	"errors"
	"slices"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

const (
	errSaving    = resp.Error("ERR Background save already in progress")
	errRewriting = resp.Error("ERR Background append only file rewriting already in progress")
	errBusy      = resp.Error("ERR Another child process is active (AOF?): can't BGSAVE right now. " +
		"Use BGSAVE SCHEDULE in order to schedule a BGSAVE whenever possible.")
	// errSave is all that Redis says when a save fails. The cause is in the server's log.
	errSave = resp.Error("ERR")
)

func (s *Store) addCommands() {
	const admin = server.Admin | server.NoScript
	const anyTime = server.Loading | server.Stale
	const restoreSyntax = "key ttl serialized-value [REPLACE] [ABSTTL] [IDLETIME seconds] [FREQ frequency]"
	restoreKey := server.KeyAt(1, server.OW|server.Update)
	s.server.AddCommands(server.Group{Name: "server"}, []server.Command{{
		Name: "save", Arity: 1, Flags: admin | server.NoAsyncLoading | server.NoMulti, Run: s.save,
		Since: "1.0.0", Cost: "O(N)",
		Summary: "Writes a snapshot of all data to disk while every other client waits.",
	}, {
		Name: "bgsave", Arity: -1, Flags: admin | server.NoAsyncLoading, Run: s.bgsave,
		Syntax: "[SCHEDULE]", Since: "1.0.0", Cost: "O(1)",
		Summary: "Starts writing a snapshot of this moment to disk, and goes on serving clients.",
	}, {
		Name: "bgrewriteaof", Arity: 1, Flags: admin | server.NoAsyncLoading, Run: s.bgrewriteaof,
		Since: "1.0.0", Cost: "O(1)",
		Summary: "Starts replacing the append-only file by a short one that gives the same data.",
	}, {
		Name: "lastsave", Arity: 1, Flags: anyTime | server.Fast, ACL: server.CatAdmin | server.CatDangerous,
		Run:   func(c *server.Call) error { return c.ReplyInt64(s.savedAt / second) },
		Since: "1.0.0", Cost: "O(1)", Tips: "nondeterministic_output",
		Summary: "Tells the Unix time at which a snapshot last reached the disk.",
	}, {
		Name: "shutdown", Arity: -1, Flags: admin | anyTime | server.NoMulti | server.AllowBusy, Run: s.shutDown,
		Syntax: "[NOSAVE|SAVE] [NOW] [FORCE] [ABORT]", Since: "1.0.0", Cost: "O(N)",
		Summary: "Stores what is still unsaved and stops the server.",
	}, {
		Name: "restore-asking", Arity: -4, Flags: server.Write | server.DenyOOM | server.Asking, Run: s.restore,
		ACL: server.CatKeyspace | server.CatDangerous, Keys: restoreKey,
		Syntax: restoreSyntax, Since: "3.0.0", Cost: "O(N)",
		Summary: "RESTORE for a key whose slot is moving to this cluster node.",
	}}...)
	s.server.AddCommands(server.Group{Name: "generic"}, []server.Command{{
		Name: "dump", Arity: 2, Flags: server.ReadOnly, ACL: server.CatKeyspace, Run: s.dump,
		Keys:   server.KeyAt(1, server.RO|server.Access),
		Syntax: "key", Since: "2.6.0", Cost: "O(N)", Tips: "nondeterministic_output",
		Summary: "Gives a key's value as the bytes that a snapshot would hold, for RESTORE.",
	}, {
		Name: "restore", Arity: -4, Flags: server.Write | server.DenyOOM, Run: s.restore,
		ACL: server.CatKeyspace | server.CatDangerous, Keys: restoreKey,
		Syntax: restoreSyntax, Since: "2.6.0", Cost: "O(N)",
		Summary: "Makes a key from the bytes that DUMP gave.",
	}, {
		Name: "waitaof", Arity: 4, Flags: server.NoScript, ACL: server.CatConnection, Run: s.waitaof,
		Syntax: "numlocal numreplicas timeout", Since: "7.2.0", Cost: "O(1)",
		Tips:    "request_policy:all_shards response_policy:agg_min",
		Summary: "Waits until this connection's writes are synced to disk, here or on replicas.",
	}}...)
	s.server.AddDebug([]server.DebugCommand{{
		Name: "reload", Arity: -2, Run: s.debugReload, Syntax: "[MERGE] [NOFLUSH] [NOSAVE]",
		Summary: "Saves a snapshot and loads the data back from it.",
	}, {
		Name: "loadaof", Arity: 2, Run: s.debugLoadAOF,
		Summary: "Empties the databases and replays the append-only file.",
	}}...)
}

// await blocks the caller until the function that it returns is given an outcome.
func await(c *server.Call) (answer func(error)) {
	client := c.Client
	if !c.CanBlock() {
		c.Reply.OK()
		return func(error) {}
	}
	_ = c.Block(server.Wait{Firm: true}) // it has no error to give
	return func(err error) {
		client.Resume(func(reply *resp.Writer) error {
			if err == nil {
				reply.OK()
			}
			return err
		})
	}
}

// either hides the cause of a failure behind the error that Redis gives for it.
func either(err, instead error) error {
	if err != nil {
		return instead
	}
	return nil
}

func (s *Store) isSaving() bool { return s.Busy() && !s.isDoing(Rewriting) }

func (s *Store) save(c *server.Call) error {
	if s.isSaving() {
		return errSaving
	}
	answer := await(c)
	s.saves.count++
	s.saveNow(func(err error) { answer(either(err, errSave)) })
	return nil
}

func (s *Store) bgsave(c *server.Call) error {
	schedule := len(c.Args) == 2 && c.Is(1, "SCHEDULE")
	switch {
	case len(c.Args) > 1 && !schedule:
		return server.ErrSyntax
	case s.isSaving():
		return errSaving
	case !c.CanBlock() || s.Busy() && schedule: // a snapshot cannot begin in the middle of a transaction
		s.saves.scheduled = true
		return c.ReplyStatus("Background saving scheduled")
	case s.Busy():
		return errBusy
	}
	s.beginSave()
	return c.ReplyStatus("Background saving started")
}

func (s *Store) bgrewriteaof(c *server.Call) error {
	switch {
	case s.isDoing(Rewriting):
		return errRewriting
	case !c.CanBlock() || s.Busy():
		s.rewrites.scheduled = true
		return c.ReplyStatus("Background append only file rewriting scheduled")
	}
	s.beginRewrite()
	return c.ReplyStatus("Background append only file rewriting started")
}

// A waiter is a client that is blocked in WAITAOF.
type waiter struct {
	client          *server.Client
	wait            *server.Wait
	local, replicas int
}

func (s *Store) waitaof(c *server.Call) error {
	local, err := c.IntBetween(1, 0, 1, nil)
	if err != nil {
		return err
	}
	replicas, err := c.Count(2)
	if err != nil {
		return err
	}
	deadline, err := c.DeadlineInMillis(3)
	switch {
	case err != nil:
		return err
	case c.Server.IsReplica:
		return errors.New("WAITAOF cannot be used with replica instances. Please also note that writes to replicas " +
			"are just local and are not propagated.")
	case local > 0 && !s.Settings.AppendOnly:
		return errNoLog
	}
	w := waiter{client: c.Client, local: int(local), replicas: replicas}
	reply := func(reply *resp.Writer) {
		local, replicas := s.copiesOf(w.client)
		reply.Array(2)
		reply.Int(local)
		reply.Int(replicas)
	}
	if s.satisfies(w) {
		reply(c.Reply)
		return nil
	}
	err = c.Block(server.Wait{Deadline: deadline, TimedOut: reply})
	if w.wait = c.Client.Waiting(); w.wait != nil {
		s.waiters = append(s.waiters, w)
	}
	return err
}

const errNoLog = resp.Error("ERR WAITAOF cannot be used when numlocal is set but appendonly is disabled.")

// copiesOf counts the logs that have synced all of a client's writes.
func (s *Store) copiesOf(client *server.Client) (local, replicas int) {
	if _, synced := s.Positions(); s.Settings.AppendOnly && !s.log.detached && synced >= client.LogPosition {
		local = 1
	}
	if s.ReplicasSynced != nil {
		replicas = s.ReplicasSynced(client.WriteOffset)
	}
	return local, replicas
}

func (s *Store) satisfies(w waiter) bool {
	local, replicas := s.copiesOf(w.client)
	return local >= w.local && replicas >= w.replicas
}

func (s *Store) answerWaiters() {
	s.waiters = slices.DeleteFunc(s.waiters, func(w waiter) bool {
		switch {
		case w.client.Waiting() != w.wait:
		case w.local > 0 && !s.Settings.AppendOnly:
			w.client.Resume(func(*resp.Writer) error { return errNoLog })
		case s.satisfies(w):
			w.client.TimeOut()
		}
		return w.client.Waiting() != w.wait
	})
}
