package monitoring

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/server"
)

// historyLen is how many spikes are kept for each event, at most one a second.
const historyLen = 160

type spike struct {
	time, millis int64
}

type history struct {
	spikes []spike
	worst  int64
}

// A latencyMonitor remembers when each kind of work took threshold milliseconds or more.
type latencyMonitor struct {
	server    *server.Server
	threshold int64 // 0 is off
	events    map[string]*history
}

func newLatencyMonitor(s *server.Server) *latencyMonitor {
	return &latencyMonitor{server: s, events: map[string]*history{}}
}

func (m *latencyMonitor) commands() []server.Command {
	const (
		flags = admin | server.NoScript
		tips  = "nondeterministic_output request_policy:all_nodes response_policy:special"
	)
	return []server.Command{{
		Name: "latency", Arity: -2, Since: "2.8.13",
		Summary: "Looks at the moments when the server stalled.",
	}, {
		Name: "latency|latest", Arity: 2, Flags: flags, Run: m.latest, Since: "2.8.13", Cost: "O(1)", Tips: tips,
		Summary: "Shows the last and the worst spike of each kind.",
	}, {
		Name: "latency|history", Arity: 3, Flags: flags, Run: m.history, Syntax: "event", Since: "2.8.13", Cost: "O(1)", Tips: tips,
		Summary: "Lists the spikes of one kind.",
	}, {
		Name: "latency|graph", Arity: 3, Flags: flags, Run: m.graph, Syntax: "event", Since: "2.8.13", Cost: "O(1)", Tips: tips,
		Summary: "Draws the spikes of one kind in text.",
	}, {
		Name: "latency|doctor", Arity: 2, Flags: flags, Run: m.doctor, Since: "2.8.13", Cost: "O(1)", Tips: tips,
		Summary: "Sums up the spikes in words.",
	}, {
		Name: "latency|histogram", Arity: -2, Flags: flags, Run: histograms,
		Syntax: "[command [command ...]]", Since: "7.0.0", Cost: "O(N)", Tips: tips,
		Summary: "Shows how the running times of commands are spread.",
	}, {
		Name: "latency|reset", Arity: -2, Flags: flags, Run: m.reset,
		Syntax: "[event [event ...]]", Since: "2.8.13", Cost: "O(1)", Tips: "request_policy:all_nodes response_policy:agg_sum",
		Summary: "Forgets the spikes of some kinds, or of all.",
	}}
}

func (m *latencyMonitor) recordCommand(c *server.Call, micros int64) {
	if c.Command.Flags&server.Fast != 0 {
		m.record("fast-command", micros)
	} else {
		m.record("command", micros)
	}
}

func (m *latencyMonitor) record(event string, micros int64) {
	latest := spike{m.server.Now() / 1000, micros / 1000}
	if m.threshold == 0 || latest.millis < m.threshold {
		return
	}
	h := m.events[event]
	if h == nil {
		h = new(history)
		m.events[event] = h
	}
	h.worst = max(h.worst, latest.millis)
	if n := len(h.spikes); n > 0 && h.spikes[n-1].time == latest.time {
		h.spikes[n-1].millis = max(h.spikes[n-1].millis, latest.millis)
	} else {
		h.spikes = append(h.spikes[max(n+1-historyLen, 0):], latest)
	}
}

func (m *latencyMonitor) names() []string { return slices.Sorted(maps.Keys(m.events)) }

func (m *latencyMonitor) latest(c *server.Call) error {
	c.Reply.Array(len(m.events))
	for _, name := range m.names() {
		h := m.events[name]
		last := h.spikes[len(h.spikes)-1]
		c.Reply.Array(4)
		c.Reply.BulkString(name)
		c.Reply.Int64(last.time)
		c.Reply.Int64(last.millis)
		c.Reply.Int64(h.worst)
	}
	return nil
}

func (m *latencyMonitor) history(c *server.Call) error {
	h := m.events[string(c.Args[2])]
	if h == nil {
		return c.ReplyEmpty()
	}
	c.Reply.Array(len(h.spikes))
	for _, s := range h.spikes {
		c.Reply.Array(2)
		c.Reply.Int64(s.time)
		c.Reply.Int64(s.millis)
	}
	return nil
}

func (m *latencyMonitor) graph(c *server.Call) error {
	const width = 50
	name := server.CString(c.Args[2])
	h := m.events[name]
	if h == nil {
		return errors.New("No samples available for event '" + name + "'")
	}
	low, high := h.worst, int64(0)
	var bars []byte
	for _, s := range h.spikes {
		low, high = min(low, s.millis), max(high, s.millis)
		bars = fmt.Appendf(bars, "%6d s ago %s %d ms\n", c.Now()/1000-s.time, strings.Repeat("#", int(1+s.millis*width/h.worst)), s.millis)
	}
	return c.ReplyText(fmt.Sprintf("%s - high %d ms, low %d ms (all time high %d ms)\n%s", name, high, low, h.worst, bars))
}

func (m *latencyMonitor) doctor(c *server.Call) error {
	switch {
	case len(m.events) > 0:
	case m.threshold == 0:
		return c.ReplyText("Latency monitoring is off. Turn it on with CONFIG SET latency-monitor-threshold <milliseconds>.\n")
	default:
		return c.ReplyText("Nothing has taken as long as latency-monitor-threshold.\n")
	}
	var report []byte
	for _, name := range m.names() {
		h, total := m.events[name], int64(0)
		for _, s := range h.spikes {
			total += s.millis
		}
		report = fmt.Appendf(report, "%s: %d spikes, %d ms on average, %d ms at worst.\n",
			name, len(h.spikes), total/int64(len(h.spikes)), h.worst)
	}
	return c.ReplyText(string(report) + "One thread runs every command, so all clients wait out each spike. SLOWLOG GET names the slow commands.\n")
}

func (m *latencyMonitor) reset(c *server.Call) error {
	before := len(m.events)
	if len(c.Args) == 2 {
		clear(m.events)
	}
	for _, name := range c.Args[2:] {
		delete(m.events, string(name))
	}
	return c.ReplyInt(before - len(m.events))
}
