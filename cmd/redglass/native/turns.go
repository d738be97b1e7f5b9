package native

import (
	"time"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/server"
)

// turnMeter measures the event loop for INFO. A turn lasts from the first event that wakes it until it waits again.
type turnMeter struct {
	node *engine.Node
	turnTotals
	// The time spent on requests, on waiting for files such as the AOF, and on periodic work.
	commands, log, cron time.Duration
	longest             time.Duration
	mostCommands        int64

	// recent is what the last second or so added to the totals, which were sampled at sampledAt.
	recent, sampled turnTotals
	recentSpan      time.Duration
	sampledAt       time.Time

	began          time.Time // zero between turns
	commandsBefore int64
	cronRan        bool
}

type turnTotals struct {
	turns int64
	busy  time.Duration
}

func (m *turnMeter) install(node *engine.Node) {
	reset := func() { *m = turnMeter{node: node, sampledAt: time.Now()} }
	reset()
	node.Hooks.ResetStats = append(node.Hooks.ResetStats, reset)
	node.Hooks.Cron = append(node.Hooks.Cron, func() { m.cronRan = true })
	node.AddInfo("stats", func(info *server.Info) {
		info.Field("eventloop_cycles", m.turns)
		info.Field("eventloop_duration_sum", m.busy.Microseconds())
		info.Field("eventloop_duration_cmd_sum", m.commands.Microseconds())
		info.Field("instantaneous_eventloop_cycles_per_sec", m.recent.turns*1000/max(m.recentSpan.Milliseconds(), 1))
		info.Field("instantaneous_eventloop_duration_usec", m.recent.busy.Microseconds()/max(m.recent.turns, 1))
	})
	node.AddInfo("debug", func(info *server.Info) {
		info.Field("eventloop_duration_aof_sum", m.log.Microseconds())
		info.Field("eventloop_duration_cron_sum", m.cron.Microseconds())
		info.Field("eventloop_duration_max", m.longest.Microseconds())
		info.Field("eventloop_cmd_per_cycle_max", m.mostCommands)
	})
}

// advance tells the node the time, and returns the time after whatever that set off.
func (m *turnMeter) advance() time.Time {
	now := time.Now()
	if m.began.IsZero() {
		m.began, m.commandsBefore = now, m.node.Stats.Commands
	}
	if m.node.Advance(now); m.cronRan {
		m.cron, m.cronRan = m.cron+time.Since(now), false
		return time.Now()
	}
	return now
}

func (m *turnMeter) end(now time.Time) {
	if m.began.IsZero() {
		return
	}
	took := now.Sub(m.began)
	m.turns, m.busy, m.began = m.turns+1, m.busy+took, time.Time{}
	m.longest, m.mostCommands = max(m.longest, took), max(m.mostCommands, m.node.Stats.Commands-m.commandsBefore)
	if span := now.Sub(m.sampledAt); span >= time.Second {
		m.recent, m.recentSpan = turnTotals{m.turns - m.sampled.turns, m.busy - m.sampled.busy}, span
		m.sampled, m.sampledAt = m.turnTotals, now
	}
}
