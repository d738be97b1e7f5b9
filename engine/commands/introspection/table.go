// Package introspection is the commands with which a server describes itself: INFO, COMMAND, MEMORY and a few small ones.
package introspection

import (
	"errors"

	"github.com/redglass/redglass/engine/server"
)

const anyState = server.Loading | server.Stale

// Install adds the commands to a server. It comes before the subsystems, so that its fields lead their INFO sections.
func Install(s *server.Server) {
	group, meter := server.Group{Name: "server"}, installInfo(s)
	s.AddCommands(group, []server.Command{{
		Name: "info", Arity: -1, Flags: anyState, ACL: server.CatDangerous, Run: info,
		Syntax: "[section [section ...]]", Since: "1.0.0", Cost: "O(1)", Tips: eachShardsOwn,
		Summary: "Reports the server's state and counters, by section.",
	}, {
		Name: "time", Arity: 1, Flags: anyState | server.Fast, Run: clock, Since: "2.6.0", Cost: "O(1)", Tips: "nondeterministic_output",
		Summary: "Reads the server's clock, in Unix seconds and microseconds.",
	}, {
		Name: "lolwut", Arity: -1, Flags: server.ReadOnly | server.Fast, Run: lolwut, Syntax: "[VERSION version]", Since: "5.0.0", Cost: "O(1)",
		Summary: "Names the version of Redis.",
	}}...)
	s.AddCommands(group, commandCommands()...)
	s.AddCommands(group, meter.memoryCommands()...)
	s.AddCommands(group, moduleCommands()...)
}

const eachShardsOwn = "nondeterministic_output request_policy:all_shards response_policy:special"

func clock(c *server.Call) error {
	now := c.Server.NowMicros()
	c.Reply.Array(2)
	c.Reply.BulkInt(now / 1e6)
	c.Reply.BulkInt(now % 1e6)
	return nil
}

func lolwut(c *server.Call) error {
	if len(c.Args) >= 3 && c.Is(1, "VERSION") {
		if _, err := c.Int(2); err != nil {
			return err
		}
	}
	return c.ReplyText("Redis ver. " + server.Version + "\n")
}

func moduleCommands() []server.Command {
	const (
		admin   = server.Admin | server.NoScript
		summary = "Is refused, as this server has no modules."
	)
	refuse := func(*server.Call) error { return errors.New("this server has no modules, and cannot load any") }
	return []server.Command{{
		Name: "module", Arity: -2, Since: "4.0.0",
		Summary: "Manages modules, of which this server has none.",
	}, {
		Name: "module|list", Arity: 2, Flags: admin, Run: (*server.Call).ReplyEmpty,
		Since: "4.0.0", Cost: "O(1)", Tips: "nondeterministic_output_order",
		Summary: "Lists the modules, which is always none.",
	}, {
		Name: "module|load", Arity: -3, Flags: admin | server.NoAsyncLoading, Run: refuse,
		Syntax: "path [arg [arg ...]]", Since: "4.0.0", Cost: "O(1)", Summary: summary,
	}, {
		Name: "module|loadex", Arity: -3, Flags: admin | server.NoAsyncLoading, Run: refuse,
		Syntax: "path [arg [arg ...]]", Since: "7.0.0", Cost: "O(1)", Summary: summary,
	}, {
		Name: "module|unload", Arity: 3, Flags: admin | server.NoAsyncLoading, Run: refuse,
		Syntax: "name", Since: "4.0.0", Cost: "O(1)", Summary: summary,
	}}
}
