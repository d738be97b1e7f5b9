package introspection

import (
	"errors"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/glob"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

func commandCommands() []server.Command {
	const anyOrder = "nondeterministic_output_order"
	commands := []server.Command{{
		Name: "command", Arity: -1, Run: describeCommands, Since: "2.8.13", Cost: "O(N)", Tips: anyOrder,
		Summary: "Describes every command: its arity, flags and keys.",
	}, {
		Name: "command|info", Arity: -2, Run: describeCommands,
		Syntax: "[command-name [command-name ...]]", Since: "2.8.13", Cost: "O(N)", Tips: anyOrder,
		Summary: "Describes some commands: their arity, flags and keys.",
	}, {
		Name: "command|docs", Arity: -2, Run: documentCommands,
		Syntax: "[command-name [command-name ...]]", Since: "7.0.0", Cost: "O(N)", Tips: anyOrder,
		Summary: "Gives the summary and grammar of commands.",
	}, {
		Name: "command|count", Arity: 2, Run: countCommands, Since: "2.8.13", Cost: "O(1)",
		Summary: "Counts the commands.",
	}, {
		Name: "command|list", Arity: -2, Run: listCommands,
		Syntax: "[FILTERBY <MODULE module-name|ACLCAT category|PATTERN pattern>]", Since: "7.0.0", Cost: "O(N)", Tips: anyOrder,
		Summary: "Lists the names of commands.",
	}, {
		Name: "command|getkeys", Arity: -3, Run: findKeys, Syntax: "command [arg [arg ...]]", Since: "2.8.13", Cost: "O(N)",
		Summary: "Picks the keys out of a command line.",
	}, {
		Name: "command|getkeysandflags", Arity: -3, Run: findKeys, Syntax: "command [arg [arg ...]]", Since: "7.0.0", Cost: "O(N)",
		Summary: "Picks the keys out of a command line, with what it does to each.",
	}}
	for i := range commands {
		commands[i].Flags, commands[i].ACL = anyState, server.CatConnection
	}
	return commands
}

func topLevel(s *server.Server) []*server.Command {
	return slices.DeleteFunc(slices.Clone(s.Commands()), func(cmd *server.Command) bool { return cmd.Parent != nil })
}

// named returns the commands that the call names, with nil for unknown ones, or all if it names none.
func named(c *server.Call) (commands []*server.Command) {
	if len(c.Args) <= 2 {
		return topLevel(c.Server)
	}
	for _, name := range c.Args[2:] {
		commands = append(commands, c.Server.Command(string(name)))
	}
	return commands
}

func countCommands(c *server.Call) error { return c.ReplyInt(len(topLevel(c.Server))) }

func describeCommands(c *server.Call) error {
	describeEach(c.Reply, named(c))
	return nil
}

func describeEach(w *resp.Writer, commands []*server.Command) {
	w.Array(len(commands))
	for _, cmd := range commands {
		if cmd == nil {
			w.Null()
		} else {
			describe(w, cmd)
		}
	}
}

func describe(w *resp.Writer, cmd *server.Command) {
	first, last, step, _ := cmd.Keys.LegacyRange()
	w.Array(10)
	w.BulkString(cmd.Name)
	w.Int(cmd.Arity)
	writeFlags(w, "", cmd.Flags.Names())
	w.Int(first)
	w.Int(last)
	w.Int(step)
	writeFlags(w, "@", cmd.ACL.Names())
	tips := strings.Fields(cmd.Tips)
	w.Set(len(tips))
	for _, tip := range tips {
		w.BulkString(tip)
	}
	w.Set(len(cmd.Keys))
	for _, spec := range cmd.Keys {
		describeKeySpec(w, spec)
	}
	if len(cmd.Subcommands) == 0 {
		w.Set(0)
	} else {
		describeEach(w, cmd.Subcommands)
	}
}

func writeFlags(w *resp.Writer, prefix string, names []string) {
	w.Set(len(names))
	for _, name := range names {
		w.Status(prefix + name)
	}
}

func describeKeySpec(w *resp.Writer, spec server.KeySpec) {
	begin := func(part, kind string, fields int) {
		w.Field(part).Map(2)
		w.Field("type").BulkString(kind)
		w.Field("spec").Map(fields)
	}
	w.Map(3)
	writeFlags(w.Field("flags"), "", spec.Flags.Names())
	switch {
	case spec.Keyword != "":
		begin("begin_search", "keyword", 2)
		w.Field("keyword").BulkString(spec.Keyword)
		w.Field("startfrom").Int(spec.Index)
	case spec.Index != 0:
		begin("begin_search", "index", 1)
		w.Field("index").Int(spec.Index)
	default:
		begin("begin_search", "unknown", 0)
		begin("find_keys", "unknown", 0)
		return
	}
	if spec.Counted {
		begin("find_keys", "keynum", 3)
		w.Field("keynumidx").Int(0)
		w.Field("firstkey").Int(1)
		w.Field("keystep").Int(spec.Step)
	} else {
		begin("find_keys", "range", 3)
		w.Field("lastkey").Int(spec.Last)
		w.Field("keystep").Int(spec.Step)
		w.Field("limit").Int(spec.Limit)
	}
}

func listCommands(c *server.Call) error {
	filtered := len(c.Args) == 5 && c.Is(2, "FILTERBY") && (c.Is(3, "MODULE") || c.Is(3, "ACLCAT") || c.Is(3, "PATTERN"))
	if len(c.Args) > 2 && !filtered {
		return server.ErrSyntax
	}
	wanted := strings.ToLower(string(c.Args[len(c.Args)-1]))
	var names []string
	for _, cmd := range c.Server.Commands() {
		if !filtered || c.Is(3, "ACLCAT") && slices.Contains(cmd.ACL.Names(), wanted) || c.Is(3, "PATTERN") && glob.Match(wanted, cmd.Name) {
			names = append(names, cmd.Name)
		}
	}
	c.Reply.Strings(names...)
	return nil
}

func findKeys(c *server.Call) error {
	args := c.Args[2:]
	cmd, err := c.Server.Resolve(args)
	switch {
	case cmd == nil:
		return errors.New("Invalid command specified")
	case !slices.ContainsFunc(cmd.Keys, func(spec server.KeySpec) bool { return spec.Flags&server.NotKey == 0 }):
		return errors.New("The command has no key arguments")
	case err != nil:
		return errors.New("Invalid number of arguments specified for command")
	}
	refs := cmd.KeyRefs(nil, args)
	if len(refs) == 0 && cmd.Flags&server.NoMandatoryKeys == 0 {
		return errors.New("Invalid arguments specified for command")
	}
	c.Reply.Array(len(refs))
	for _, ref := range refs {
		if c.Is(1, "GETKEYS") {
			c.Reply.Bulk(args[ref.Index])
			continue
		}
		c.Reply.Array(2)
		c.Reply.Bulk(args[ref.Index])
		writeFlags(c.Reply, "", ref.Flags.Names())
	}
	return nil
}
