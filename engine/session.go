package engine

import (
	"bytes"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

// A Session is a client in the same process, for a node that has no other host.
type Session struct {
	*server.Client
	node *Node
}

// Session connects a new client.
func (n *Node) Session() *Session { return &Session{Client: n.Accept("", ""), node: n} }

// Do runs a command and returns its reply, or the zero Value if it has blocked.
func (s *Session) Do(args ...string) resp.Value {
	s.Feed(resp.AppendCommand(nil, args...))
	return s.Next()
}

// Next returns the next reply or message that has arrived, or the zero Value if there is none.
func (s *Session) Next() resp.Value {
	s.node.Drain()
	output := bytes.Clone(s.Unsent())
	reply, rest, err := resp.ReadValue(output)
	if err != nil {
		return resp.Value{}
	}
	s.Sent(len(output) - len(rest))
	return reply
}
