package persist

import (
	"math"
	"slices"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

const (
	errShutdown   = resp.Error("ERR Errors trying to SHUTDOWN. Check logs.")
	errNoShutdown = resp.Error("ERR No shutdown in progress.")
)

// A shutdown holds writes back, waits for replicas and for a log that is being started, stores the data, and stops.
type shutdown struct {
	save, force bool
	// deadline ends the wait for replicas.
	deadline int64
	callers  []func(error)

	storing, stopped bool
}

// Stopped reports whether SHUTDOWN has stored everything, so that the host should end the node.
func (s *Store) Stopped() bool { return s.shutdown != nil && s.shutdown.stopped }

func (s *Store) shutDown(c *server.Call) error {
	has := func(word string) bool {
		return slices.ContainsFunc(c.Args[1:], func(arg []byte) bool { return server.Is(arg, word) })
	}
	for i := 1; i < len(c.Args); i++ {
		if !c.Is(i, "NOSAVE") && !c.Is(i, "SAVE") && !c.Is(i, "NOW") && !c.Is(i, "FORCE") && !c.Is(i, "ABORT") {
			return server.ErrSyntax
		}
	}
	switch {
	case has("SAVE") && has("NOSAVE"), has("ABORT") && (has("SAVE") || has("NOSAVE") || has("NOW") || has("FORCE")):
		return server.ErrSyntax
	case has("ABORT"):
		return s.abortShutdown(c)
	case c.Server.Refuse.Busy != nil && !has("NOSAVE"):
		return c.Server.Refuse.Busy
	case s.shutdown == nil:
		s.shutdown = &shutdown{deadline: c.Now() + s.Settings.ShutdownSeconds*second}
		c.Server.Pause(server.PausedByShutdown, math.MaxInt64, false)
	}
	stop := s.shutdown
	stop.save = s.loading == nil && (has("SAVE") || len(s.Settings.SavePoints) > 0 && !has("NOSAVE"))
	stop.force = has("FORCE") || c.Server.Refuse.Busy != nil
	if has("NOW") || c.Server.Refuse.Busy != nil {
		stop.deadline = 0
	}
	if c.CanBlock() {
		stop.callers = append(stop.callers, await(c))
	}
	return nil
}

func (s *Store) abortShutdown(c *server.Call) error {
	if s.shutdown == nil || s.shutdown.storing {
		return errNoShutdown
	}
	s.failShutdown()
	return c.ReplyOK()
}

func (s *Store) failShutdown() {
	for _, answer := range s.shutdown.callers {
		answer(errShutdown)
	}
	s.shutdown = nil
	s.server.Unpause(server.PausedByShutdown)
}

func (s *Store) stepShutdown() {
	stop := s.shutdown
	if stop == nil || stop.stopped {
		return
	}
	if !stop.storing {
		lagging := s.ReplicasLag != nil && s.server.Now() < stop.deadline && s.ReplicasLag()
		switch unstored := s.log.detached && !stop.force; {
		case unstored && (s.rewrites.err != nil && !s.Busy() || s.log.failure() != nil):
			s.server.Log("Cannot shut down, because the AOF lacks some of the data")
			s.failShutdown()
			return
		case unstored || lagging:
			return
		}
		s.storeForShutdown(stop)
	}
	if stop.stopped = s.fileLane.idle() && (s.logLane.idle() || s.log.failure() != nil); stop.stopped {
		for _, client := range slices.Clone(s.server.Clients()) {
			client.Close()
		}
	}
}

func (s *Store) storeForShutdown(stop *shutdown) {
	stop.storing = true
	if s.job != nil {
		s.abortJob()
	}
	s.writeLog(true)
	if !stop.save {
		return
	}
	s.saveNow(func(err error) {
		if err != nil && !stop.force {
			s.failShutdown()
		}
	})
}
