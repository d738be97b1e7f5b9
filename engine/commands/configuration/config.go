// Package configuration is the CONFIG command.
package configuration

import (
	"errors"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/glob"
	"github.com/redglass/redglass/engine/server"
)

// Install adds CONFIG to a server, with the settings that nothing else has claimed. So it is installed last.
func Install(s *server.Server) {
	const (
		admin     = server.Admin | server.NoScript | server.Loading | server.Stale
		everyNode = "request_policy:all_nodes response_policy:all_succeeded"
	)
	s.AddCommands(server.Group{Name: "server"}, []server.Command{{
		Name: "config", Arity: -2, Since: "2.0.0",
		Summary: "Reads and changes settings.",
	}, {
		Name: "config|get", Arity: -3, Flags: admin, Run: get, Syntax: "parameter [parameter ...]", Since: "2.0.0", Cost: "O(N)",
		Summary: "Reads the settings whose names fit any of the patterns.",
	}, {
		Name: "config|set", Arity: -4, Flags: admin, Run: set,
		Syntax: "parameter value [parameter value ...]", Since: "2.0.0", Cost: "O(N)", Tips: everyNode,
		Summary: "Changes settings: all of them, or none if one is refused.",
	}, {
		Name: "config|resetstat", Arity: 2, Flags: admin, Run: resetStats, Since: "2.0.0", Cost: "O(1)", Tips: everyNode,
		Summary: "Puts the counters of INFO back to zero.",
	}, {
		Name: "config|rewrite", Arity: 2, Flags: admin, Run: rewrite, Since: "2.8.0", Cost: "O(1)", Tips: everyNode,
		Summary: "Saves the present settings in the file that the server started from.",
	}}...)
	addInertSettings(&s.Config)
}

func get(c *server.Call) error {
	var found []config.Pair
	add := func(name string, s *config.Setting) {
		if !slices.ContainsFunc(found, func(p config.Pair) bool { return strings.EqualFold(p.Name, name) }) {
			found = append(found, config.Pair{Name: name, Value: s.Get()})
		}
	}
	for _, arg := range c.Args[2:] {
		pattern := strings.ToLower(string(arg))
		if s := c.Server.Config.Lookup(pattern); s != nil {
			add(string(arg), s)
			continue
		}
		for _, s := range c.Server.Config.All() {
			for _, name := range [...]string{s.Name, s.Alias} {
				if name != "" && s.Traits&config.Hidden == 0 && glob.Match(pattern, name) {
					add(name, s)
				}
			}
		}
	}
	c.Reply.Map(len(found))
	for _, pair := range found {
		c.Reply.Field(pair.Name).BulkString(pair.Value)
	}
	return nil
}

func set(c *server.Call) error {
	if len(c.Args)%2 != 0 {
		return server.ErrSyntax
	}
	var pairs []config.Pair
	for i := 2; i < len(c.Args); i += 2 {
		pair := config.Pair{Name: string(c.Args[i]), Value: string(c.Args[i+1])}
		if s := c.Server.Config.Lookup(pair.Name); s != nil && s.Traits&config.Sensitive != 0 {
			c.Redact(i + 1)
		}
		pairs = append(pairs, pair)
	}
	if err := c.Server.Config.Change(pairs, c.Server.Settings.ProtectedConfigs.Allows(c.Client)); err != nil {
		return err
	}
	return c.ReplyOK()
}

func resetStats(c *server.Call) error {
	c.Server.ResetStats()
	return c.ReplyOK()
}

func rewrite(c *server.Call) error {
	if c.Server.Host.ConfigFile == "" {
		return errors.New("The server is running without a config file")
	}
	if err := c.Server.RewriteConfig(); err != nil {
		return errors.New("Rewriting config file: " + err.Error())
	}
	return c.ReplyOK()
}
