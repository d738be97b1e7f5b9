// Package transactions is MULTI, EXEC and WATCH. The dispatcher does the queueing.
//
// A transaction is isolated but has no rollback: a command that fails while EXEC runs does not stop the others.
package transactions

import (
	"errors"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

// Install adds the commands to a server.
func Install(s *server.Server) {
	const (
		anyState = server.NoScript | server.Loading | server.Stale
		control  = anyState | server.Fast | server.AllowBusy
	)
	s.AddCommands(server.Group{Name: "transactions", ACL: server.CatTransaction}, []server.Command{{
		Name: "multi", Arity: 1, Flags: control | server.Unqueued, Run: multi, Since: "1.2.0", Cost: "O(1)",
		Summary: "Starts queueing commands instead of running them.",
	}, {
		Name: "exec", Arity: 1, Flags: anyState | server.SkipSlowlog | server.Unqueued, Run: exec, Since: "1.2.0", Cost: "O(N)",
		Summary: "Runs the queued commands with nothing in between, unless a watched key has changed.",
	}, {
		Name: "discard", Arity: 1, Flags: control | server.Unqueued, Run: discard, Since: "2.0.0", Cost: "O(N)",
		Summary: "Throws the queued commands away.",
	}, {
		Name: "watch", Arity: -2, Flags: control | server.Unqueued, Keys: server.KeysFrom(1, server.RO), Run: watch,
		Syntax: "key [key ...]", Since: "2.2.0", Cost: "O(1)",
		Summary: "Makes the next EXEC fail if any of these keys changes first.",
	}, {
		Name: "unwatch", Arity: 1, Flags: control, Run: unwatch, Since: "2.2.0", Cost: "O(1)",
		Summary: "Stops watching every key.",
	}}...)
}

func multi(c *server.Call) error {
	if c.Client.Transaction != nil {
		return errors.New("MULTI calls can not be nested")
	}
	c.Client.Transaction = new(server.Transaction)
	return c.ReplyOK()
}

func discard(c *server.Call) error {
	if c.Client.Transaction == nil {
		return errors.New("DISCARD without MULTI")
	}
	c.Client.EndTransaction()
	return c.ReplyOK()
}

func exec(c *server.Call) error {
	client, tx := c.Client, c.Client.Transaction
	if tx == nil {
		return errors.New("EXEC without MULTI")
	}
	defer client.EndTransaction()
	if tx.Doomed {
		return resp.Error("EXECABORT Transaction discarded because of previous errors.")
	}
	if client.WatchBroken() {
		return c.ReplyNullArray()
	}
	client.Unwatch()
	tx.Running = true
	c.NoEffect()
	c.Reply.Array(len(tx.Queued))
	for _, queued := range tx.Queued {
		if err := recheck(c, queued); err != nil {
			c.Reply.Error(server.ErrorText(err))
			c.Server.Stats.CountError(server.ErrorText(err))
			continue
		}
		_ = c.Execute(client, queued.Command, queued.Args) // its error is an element of the reply
	}
	return nil
}

// recheck finds what has come to stand in a command's way since it was queued.
func recheck(c *server.Call, queued server.Queued) error {
	if err := c.Client.Permit(queued.Command, queued.Args); err != nil {
		return revoked(err)
	}
	if s := c.Server; queued.Command.Flags&server.DenyOOM != 0 && !c.Client.IsObeyed() && s.Endangers(0) {
		if s.Host.Abandon != nil {
			s.Host.Abandon(string(server.ErrOutOfMemory))
		}
		return server.ErrOutOfMemory
	}
	return nil
}

func revoked(denial error) error {
	reason := "no permission"
	if explained, ok := denial.(interface{ Reason() string }); ok {
		reason = explained.Reason()
	}
	return resp.Error("NOPERM ACLs rules changed between the moment the transaction was accumulated and the EXEC call. " +
		"This command is no longer allowed for the following reason: " + reason)
}

func watch(c *server.Call) error {
	if c.Client.Transaction != nil {
		return errors.New("WATCH inside MULTI is not allowed")
	}
	for _, key := range c.Args[1:] {
		c.Client.Watch(key)
	}
	return c.ReplyOK()
}

func unwatch(c *server.Call) error {
	c.Client.Unwatch()
	return c.ReplyOK()
}
