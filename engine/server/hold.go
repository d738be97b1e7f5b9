package server

import (
	"bytes"

	"github.com/redglass/redglass/engine/resp"
)

// ReleaseEarlier is [Server.Release] for only the output that had been written by the time of its previous call.
// It lets replies go as soon as their own writes are stored, though later ones are not.
func (s *Server) ReleaseEarlier() []*Conn {
	clear(s.released)
	s.released = s.released[:0]
	for _, c := range s.unsent {
		if c.sealed > c.released {
			c.released, s.released = c.sealed, append(s.released, c)
		}
		c.sealed = len(c.out.Buf)
	}
	return s.released
}

// Retract puts an error in the place of each reply that is held for a client whose writes go past a position in the
// log, because those could not be stored.
func (s *Server) Retract(position int64, err error) {
	for _, conn := range s.unsent {
		switch c, ok := conn.Peer.(*Client); {
		case !ok || c.Role != Normal || c.LogPosition <= position:
		case !c.running:
			c.retract(err)
		case s.Refuse.Busy != nil: // its script is polling, and holds offsets into the buffer
			c.Abort()
		}
	}
}

func (c *Client) retract(err error) {
	held := bytes.Clone(c.out.Buf[c.released:])
	c.out.Buf, c.sealed = c.out.Buf[:c.released], 0
	for len(held) > 0 {
		reply, rest, malformed := resp.ReadValue(held)
		if malformed == nil && reply.Kind == resp.Push {
			c.out.Raw(held[:len(held)-len(rest)])
		} else {
			c.server.writeError(&c.out, err)
		}
		if held = rest; malformed != nil {
			break
		}
	}
}
