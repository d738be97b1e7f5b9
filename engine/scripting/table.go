package scripting

import "github.com/redglass/redglass/engine/server"

const (
	own       = server.NoScript
	writes    = server.Write | own
	everyNode = "request_policy:all_nodes response_policy:all_succeeded"
	allShards = "request_policy:all_shards response_policy:all_succeeded"
	oneShard  = "request_policy:all_shards response_policy:one_succeeded"
)

// runners returns a command that runs Lua code, and its _RO form.
func runners(cmd server.Command, declared func(args [][]byte) flags) []server.Command {
	const common = own | server.Stale | server.SkipMonitor | server.NoMandatoryKeys
	cmd.Arity, cmd.Cost = -3, "Depends on the code"
	cmd.Syntax += " numkeys [key [key ...]] [arg [arg ...]]"
	readOnly := cmd
	cmd.Flags, cmd.Keys = common|server.MayReplicate, server.KeysCounted(2, server.RW|server.Access|server.Update)
	readOnly.Flags, readOnly.Keys = common|server.ReadOnly, server.KeysCounted(2, server.RO|server.Access)
	readOnly.Name, readOnly.Since = cmd.Name+"_ro", "7.0.0"
	readOnly.Summary = "Is " + cmd.Title() + " for code that only reads, so a replica can serve it."
	both := []server.Command{cmd, readOnly}
	for i := range both {
		usual := both[i].Flags
		both[i].FlagsFor = func(args [][]byte) server.Flags { return declared(args).admission(usual) }
	}
	return both
}

func (e *Engine) addCommands() {
	s, group := e.server, server.Group{Name: "scripting", ACL: server.CatScripting}
	s.AddCommands(group, runners(server.Command{
		Name: "eval", Run: e.eval, Syntax: "script", Since: "2.6.0",
		Summary: "Runs a Lua script as one atomic step.",
	}, e.evalFlags)...)
	s.AddCommands(group, runners(server.Command{
		Name: "evalsha", Run: e.evalSHA, Syntax: "sha1", Since: "2.6.0",
		Summary: "Runs the cached script that has this SHA-1 digest.",
	}, e.evalSHAFlags)...)
	s.AddCommands(group, runners(server.Command{
		Name: "fcall", Run: e.fcall, Syntax: "function", Since: "7.0.0",
		Summary: "Calls a function of a loaded library as one atomic step.",
	}, e.fcallFlags)...)

	s.AddCommands(group, []server.Command{{
		Name: "script", Arity: -2, Since: "2.6.0", Summary: "Manages the cache of Lua scripts.",
	}, {
		Name: "script|debug", Arity: 3, Flags: own, Run: scriptDebug,
		Syntax: "<YES|SYNC|NO>", Since: "3.2.0", Cost: "O(1)",
		Summary: "Turns the Lua debugger off. This server has none to turn on.",
	}, {
		Name: "script|exists", Arity: -3, Flags: own, Run: e.scriptExists,
		Tips:   "request_policy:all_shards response_policy:agg_logical_and",
		Syntax: "sha1 [sha1 ...]", Since: "2.6.0", Cost: "O(N)",
		Summary: "Tells which of the digests belong to cached scripts.",
	}, {
		Name: "script|flush", Arity: -2, Flags: own, Tips: everyNode, Run: e.scriptFlush,
		Syntax: "[ASYNC|SYNC]", Since: "2.6.0", Cost: "O(N)",
		Summary: "Forgets every cached script.",
	}, {
		Name: "script|kill", Arity: 2, Flags: own | server.AllowBusy, Tips: oneShard, Run: e.kill(scriptKind),
		Since: "2.6.0", Cost: "O(1)",
		Summary: "Stops the running script, if it has not written yet.",
	}, {
		Name: "script|load", Arity: 3, Flags: own | server.Stale, Tips: everyNode, Run: e.scriptLoad,
		Syntax: "script", Since: "2.6.0", Cost: "O(N)",
		Summary: "Caches a script without running it, and returns its digest.",
	}, {
		Name: "function", Arity: -2, Since: "7.0.0", Summary: "Manages libraries of Lua functions.",
	}, {
		Name: "function|delete", Arity: 3, Flags: writes, Tips: allShards, Run: e.functionDelete,
		Syntax: "library-name", Since: "7.0.0", Cost: "O(1)",
		Summary: "Removes a library with its functions.",
	}, {
		Name: "function|dump", Arity: 2, Flags: own, Run: e.functionDump, Since: "7.0.0", Cost: "O(N)",
		Summary: "Packs every library into a payload for FUNCTION RESTORE.",
	}, {
		Name: "function|flush", Arity: -2, Flags: writes, Tips: allShards, Run: e.functionFlush,
		Syntax: "[ASYNC|SYNC]", Since: "7.0.0", Cost: "O(N)",
		Summary: "Removes every library.",
	}, {
		Name: "function|kill", Arity: 2, Flags: own | server.AllowBusy, Tips: oneShard, Run: e.kill(functionKind),
		Since: "7.0.0", Cost: "O(1)",
		Summary: "Stops the running function, if it has not written yet.",
	}, {
		Name: "function|list", Arity: -2, Flags: own, Tips: "nondeterministic_output_order", Run: e.functionList,
		Syntax: "[LIBRARYNAME library-name-pattern] [WITHCODE]", Since: "7.0.0", Cost: "O(N)",
		Summary: "Lists the libraries and their functions.",
	}, {
		Name: "function|load", Arity: -3, Flags: writes | server.DenyOOM, Tips: allShards, Run: e.functionLoad,
		Syntax: "[REPLACE] function-code", Since: "7.0.0", Cost: "O(N)",
		Summary: "Adds a library, which is then saved and replicated with the data.",
	}, {
		Name: "function|restore", Arity: -3, Flags: writes | server.DenyOOM, Tips: allShards, Run: e.functionRestore,
		Syntax: "serialized-value [FLUSH|APPEND|REPLACE]", Since: "7.0.0", Cost: "O(N)",
		Summary: "Loads the libraries in a payload from FUNCTION DUMP.",
	}, {
		Name: "function|stats", Arity: 2, Flags: own | server.AllowBusy, Run: e.functionStats,
		Tips: "nondeterministic_output request_policy:all_shards response_policy:special", Since: "7.0.0", Cost: "O(1)",
		Summary: "Tells which function is running, and how many are loaded.",
	}}...)

	s.AddDebug(server.DebugCommand{
		Name: "set-disable-deny-scripts", Arity: 3, Syntax: "<0|1>",
		Summary: "Lets scripts call the commands that they are usually refused.",
		Run: func(c *server.Call) error {
			e.settings.allowAnyCommand = !c.Is(2, "0")
			return c.ReplyOK()
		},
	})
}
