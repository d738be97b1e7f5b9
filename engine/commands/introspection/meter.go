package introspection

import "github.com/redglass/redglass/engine/server"

// A meter samples what cannot be worked out when INFO is called: rates, and the peak of memory.
type meter struct {
	peakMemory int
	sampledAt  int64
	totals     traffic
	perSecond  traffic
}

type traffic struct {
	commands, bytesIn, bytesOut float64
}

func installMeter(s *server.Server) *meter {
	m := &meter{sampledAt: s.Now()}
	s.Hooks.Cron = append(s.Hooks.Cron, func() { m.sample(s) })
	s.Hooks.ResetStats = append(s.Hooks.ResetStats, func() { *m = meter{sampledAt: s.Now()} })
	return m
}

func (m *meter) sample(s *server.Server) {
	seconds := float64(s.Now()-m.sampledAt) / 1000
	if seconds < 1 {
		return
	}
	m.usedMemory(s)
	old, now := m.totals, traffic{float64(s.Stats.Commands), float64(s.Stats.BytesIn), float64(s.Stats.BytesOut)}
	m.perSecond = traffic{(now.commands - old.commands) / seconds, (now.bytesIn - old.bytesIn) / seconds, (now.bytesOut - old.bytesOut) / seconds}
	m.sampledAt, m.totals = s.Now(), now
}

func (m *meter) usedMemory(s *server.Server) int {
	used := s.UsedMemory()
	m.peakMemory = max(m.peakMemory, used)
	return used
}
