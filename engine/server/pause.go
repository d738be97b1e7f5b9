package server

import "github.com/redglass/redglass/engine/resp"

// A PauseCause is who asked for a pause. Each begins and ends its own.
type PauseCause int

// The causes.
const (
	PausedByClient PauseCause = iota
	PausedByFailover
	PausedByShutdown
	PausedByMigration
	pauseCauses
)

// A pause holds commands back without refusing them.
type pause struct {
	causes [pauseCauses]struct {
		until int64
		reads bool
	}
	writes, reads bool
	postponed     []*wait
}

func (p *pause) holds(flags Flags) bool {
	return p.writes && (p.reads || flags&(Write|MayReplicate) != 0)
}

// WritesPaused reports whether the data must stay as it is, which stops expiry and eviction too.
func (s *Server) WritesPaused() bool { return s.pause.writes }

// Pause holds back writes, or reads too, until a Unix millisecond. It can only tighten the cause's current pause.
func (s *Server) Pause(cause PauseCause, until int64, reads bool) {
	current := &s.pause.causes[cause]
	current.until, current.reads = max(current.until, until), current.reads || reads
	s.pause.writes, s.pause.reads = true, s.pause.reads || reads
}

// Unpause ends the cause's pause at the next turn of the event loop.
func (s *Server) Unpause(cause PauseCause) { s.pause.causes[cause].until = 0 }

func (c *Client) postpone(args [][]byte) {
	w := &wait{Wait: Wait{Firm: true}, args: resp.CloneArgs(args), postponed: true}
	c.startWaiting(w)
	c.server.pause.postponed = append(c.server.pause.postponed, w)
}

func (s *Server) endPauseIfDue() {
	p := &s.pause
	if !p.writes {
		return
	}
	hadReads := p.reads
	p.writes, p.reads = false, false
	for i := range p.causes {
		cause := &p.causes[i]
		active := cause.until > s.Now()
		cause.reads = cause.reads && active
		p.writes, p.reads = p.writes || active, p.reads || cause.reads
	}
	if p.writes && p.reads == hadReads {
		return
	}
	postponed := p.postponed
	p.postponed = nil
	for _, w := range postponed {
		if w.client.wait == w {
			w.client.stopWaiting()
			w.client.Run(w.args)
		}
	}
}
