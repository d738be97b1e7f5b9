// Package debug is the DEBUG command. Subsystems add subcommands of their own with server.AddDebug.
package debug

import (
	"cmp"
	"math"
	"strconv"
	"time"

	"github.com/redglass/redglass/engine/digest"
	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

// Install adds DEBUG to a server.
func Install(s *server.Server) {
	s.AddCommands(server.Group{Name: "server"}, server.Command{
		Name: "debug", Arity: -2, Flags: server.Admin | server.NoScript | server.Loading | server.Stale | server.Protected,
		Run: dispatch, Syntax: "subcommand [arg [arg ...]]", Since: "1.0.0", Cost: "O(N)",
		Summary: "Looks at the server's insides and tampers with them. DEBUG HELP lists the ways.",
	})
	s.AddDebug([]server.DebugCommand{
		{Name: "object", Arity: 3, Syntax: "key", Run: describeObject, Summary: "Describes a value's header and encoding."},
		{Name: "sdslen", Arity: 3, Syntax: "key", Run: describeSDS, Summary: "Shows the length and spare room of a key and its string."},
		{Name: "htstats", Arity: -3, Syntax: "dbid [FULL]", Run: describeDatabase, Summary: "Describes a database's two hash tables."},
		{Name: "htstats-key", Arity: -3, Syntax: "key [FULL]", Run: describeTable, Summary: "Describes the hash table inside a value."},
		{Name: "digest", Arity: 2, Run: digestAll, Summary: "Fingerprints all data."},
		{Name: "digest-value", Arity: -2, Syntax: "key [key ...]", Run: digestValues, Summary: "Fingerprints some values."},
		{Name: "populate", Arity: -3, Syntax: "count [prefix] [size]", Run: populate, Summary: "Adds the strings key:0, key:1 and so on."},
		{Name: "sleep", Arity: 3, Syntax: "seconds", Run: sleep, Summary: "Stalls the whole server."},
		{Name: "pause-cron", Arity: 3, Syntax: "<0|1>", Run: pauseCron, Summary: "Lets periodic work run, or stops it."},
		{Name: "protocol", Arity: 3, Syntax: "type", Run: sampleReply, Summary: "Sends a sample of a RESP3 type."},
		{Name: "error", Arity: 3, Syntax: "text", Run: raise, Summary: "Sends the text as an error."},
		{Name: "log", Arity: 3, Syntax: "message", Run: logMessage, Summary: "Writes a line in the server's log."},
		{Name: "help", Arity: 2, Run: help, Summary: "Lists the subcommands."},
	}...)
}

func dispatch(c *server.Call) error {
	for _, sub := range c.Server.DebugCommands() {
		if c.Is(1, sub.Name) && (&server.Command{Arity: sub.Arity}).Accepts(len(c.Args)) {
			return sub.Run(c)
		}
	}
	return c.ErrSubcommand()
}

func help(c *server.Call) error {
	all := c.Server.DebugCommands()
	c.HelpHeader("DEBUG", len(all))
	for _, sub := range all {
		c.HelpEntry(sub.Name, sub.Syntax, sub.Summary)
	}
	return nil
}

func digestAll(c *server.Call) error { return c.ReplyStatus(digest.Of(c.Server.Space).String()) }

func digestValues(c *server.Call) error {
	c.Reply.Array(len(c.Args) - 2)
	for _, key := range c.Args[2:] {
		var sum digest.Sum
		if e := c.DB().Keys.Find(key); e != nil {
			sum = digest.OfValue(e)
		}
		c.Reply.Status(sum.String())
	}
	return nil
}

// populate logs no effects, so it ends by telling the store that its log no longer covers the data.
func populate(c *server.Call) error {
	if len(c.Args) > 5 {
		return c.ErrSubcommand()
	}
	count, err := c.Count(2)
	prefix, size := []byte("key"), 0
	if len(c.Args) > 3 {
		prefix = c.Args[3]
	}
	if len(c.Args) > 4 && err == nil {
		size, err = c.Count(4)
	}
	const leastKeyBytes = 64
	switch s := c.Server; {
	case err != nil:
		return err
	case !c.Fits(size, 0):
		return server.ErrTooLong
	case count > cmp.Or(s.Host.MaxMemory, math.MaxInt32*leastKeyBytes)/(leastKeyBytes+len(prefix)+size):
		return server.ErrOutOfMemory
	}

	c.DB().Keys.Reserve(count)
	var key []byte
	value := make([]byte, max(size, len("value:")+number.MaxIntLen))
	for i := range int64(count) {
		key = strconv.AppendInt(append(append(key[:0], prefix...), ':'), i, 10)
		if c.Find(key, server.ToWrite) == nil {
			text := strconv.AppendInt(append(value[:0], "value:"...), i, 10)
			c.Store(key, object.NewText(text[:cmp.Or(size, len(text))]))
			c.Touch(key)
			c.Server.Space.Settle()
		}
	}
	c.Server.ChangedUnlogged()
	return c.ReplyOK()
}

func sleep(c *server.Call) error {
	const longest = 1e9
	if seconds, _ := c.Float(2); seconds > 0 {
		c.Server.Sleep(time.Duration(min(seconds, longest) * float64(time.Second)))
	}
	return c.ReplyOK()
}

func pauseCron(c *server.Call) error {
	c.Server.Settings.CronPaused = !c.Is(2, "0")
	return c.ReplyOK()
}

func raise(c *server.Call) error { return resp.Error(c.Args[2]) }

func logMessage(c *server.Call) error {
	c.Server.Log("DEBUG LOG: " + strconv.Quote(string(c.Args[2])))
	return c.ReplyOK()
}
