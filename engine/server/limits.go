package server

import (
	"cmp"
	"slices"

	"github.com/redglass/redglass/engine/sds"
)

// An OutputLimit is how much unsent output closes a client: Hard bytes at once, or Soft bytes for SoftSeconds.
// Zero means no limit.
type OutputLimit struct {
	Hard, Soft  int
	SoftSeconds int64
}

// The classes of client-output-buffer-limit.
const (
	NormalClass = iota
	ReplicaClass
	PubSubClass
)

// EnforceOutputLimit closes the client if it has fallen too far behind in reading. Call it after pushing output.
func (c *Client) EnforceOutputLimit() {
	s, class := c.server, NormalClass
	if c.Role == Replica {
		class = ReplicaClass
	} else if c.IsSubscribed() {
		class = PubSubClass
	}
	limit := &s.Settings.OutputLimits[class]
	if limit.Soft == 0 || c.Backlog() < limit.Soft {
		c.overSoftSince = 0
	} else if c.overSoftSince == 0 {
		c.overSoftSince = s.Now()
	}
	overSoft := c.overSoftSince != 0 && s.Now()-c.overSoftSince > limit.SoftSeconds*1000
	if (overSoft || limit.Hard > 0 && c.Backlog() >= limit.Hard) && c.ID != 0 && !c.closed && !c.running {
		s.Stats.OutputLimitDisconnections++
		s.Log("Closing " + c.Addr + ", which is over its output buffer limit")
		c.Abort()
	}
}

func (s *Server) tendClients() {
	for _, c := range slices.Clone(s.clients) {
		mayIdle := s.Settings.IdleSeconds == 0 || c.Role != Normal || c.wait != nil || c.IsSubscribed() ||
			c.Flags&Monitoring != 0
		if !mayIdle && s.Now()-c.LastActive > s.Settings.IdleSeconds*1000 {
			c.Abort()
		}
		c.EnforceOutputLimit()
		if s.Now()-c.LastActive > 1000 {
			c.query, c.out.Buf = shed(c.query), shed(c.out.Buf)
		}
	}
}

func shed(buf []byte) []byte {
	if len(buf) == 0 && cap(buf) > idleBuffer {
		return nil
	}
	return buf
}

// Fits reports whether a string of length + extra bytes is within proto-max-bulk-len.
func (c *Call) Fits(length, extra int) bool {
	limit := cmp.Or(c.Server.Host.MaxValueBytes, sds.MaxLen)
	if !c.Client.IsObeyed() {
		limit = min(limit, c.Server.Settings.MaxBulkBytes)
	}
	return length <= limit-extra
}
