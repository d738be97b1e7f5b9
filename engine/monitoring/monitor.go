// Package monitoring is the three ways to see what a node has been doing: MONITOR, SLOWLOG and LATENCY.
package monitoring

import (
	"errors"
	"fmt"
	"slices"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

const admin = server.Admin | server.Loading | server.Stale

// Install adds the commands to a server.
func Install(s *server.Server) {
	group, m := server.Group{Name: "server"}, &monitors{server: s}
	s.AddCommands(group, server.Command{
		Name: "monitor", Arity: 1, Flags: admin | server.NoScript, Run: m.join, Since: "1.0.0", Cost: "O(1)",
		Summary: "Streams every command that the server runs to this connection.",
	})
	s.Hooks.Reset = append(s.Hooks.Reset, m.leave)
	installTimers(s, group)
}

type monitors struct {
	server  *server.Server
	clients []*server.Client
}

func (m *monitors) join(c *server.Call) error {
	if c.Client.Transaction != nil {
		return errors.New("MONITOR isn't allowed for DENY BLOCKING client")
	}
	if c.Client.Flags&server.Monitoring != 0 {
		return nil
	}
	c.Client.Flags |= server.Monitoring
	m.clients, m.server.Monitor = append(m.clients, c.Client), m.show
	return c.ReplyOK()
}

func (m *monitors) leave(client *server.Client) {
	if m.clients = slices.DeleteFunc(m.clients, func(c *server.Client) bool { return c == client }); len(m.clients) == 0 {
		m.server.Monitor = nil
	}
}

func (m *monitors) show(c *server.Call) {
	source, now := c.Client.Addr, m.server.NowMicros()
	if c.Client.Role == server.Script {
		source = "lua"
	}
	line := fmt.Appendf(nil, "%d.%06d [%d %s]", now/1e6, now%1e6, c.Client.DB, source)
	for _, arg := range c.Args {
		line = resp.AppendQuoted(append(line, ' '), arg)
	}
	for _, client := range slices.Clone(m.clients) {
		client.Push().Status(string(line))
		client.EnforceOutputLimit()
	}
}
