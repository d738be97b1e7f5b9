package monitoring

import (
	"math"

	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/server"
)

// installTimers has the dispatcher report only commands that are slow enough for the slow log or the latency monitor.
func installTimers(s *server.Server, group server.Group) {
	log, latency := &slowLog{threshold: 10_000, maxLen: 128}, newLatencyMonitor(s)
	watchFrom := func() error {
		s.SlowMicros = math.MaxInt64
		if log.threshold >= 0 {
			s.SlowMicros = log.threshold
		}
		if latency.threshold > 0 {
			s.SlowMicros = min(s.SlowMicros, min(latency.threshold, math.MaxInt64/1000)*1000)
		}
		return nil
	}
	s.Slow = func(c *server.Call, micros int64) {
		log.record(c, micros)
		latency.recordCommand(c, micros)
	}
	s.Latency = latency.record
	s.Hooks.Start = append(s.Hooks.Start, watchFrom)
	s.Config.Add(
		config.Int("slowlog-log-slower-than", &log.threshold, -1, config.NoMax).Then(watchFrom),
		config.Int("slowlog-max-len", &log.maxLen, 0, config.NoMax),
		config.Int("latency-monitor-threshold", &latency.threshold, 0, config.NoMax).Then(watchFrom),
	)
	s.AddCommands(group, log.commands()...)
	s.AddCommands(group, latency.commands()...)
	installPercentiles(s)
}
