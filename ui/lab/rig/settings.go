package rig

import (
	"slices"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/visualize/sentinelview"
)

// DownAfter is the setting that each Sentinel has a [stagger] on top of.
const DownAfter = "down-after-milliseconds"

// stagger is how many milliseconds longer than the first a Sentinel waits. On a real network the Sentinels' uneven
// ticks keep them from standing together. Here a vote travels for longer than a tick, so nearly every one would split.
func stagger(sentinel *world.Machine) int {
	number, _ := strconv.Atoi(strings.TrimPrefix(sentinel.Name, AsSentinel+"-"))
	return 500 * (number - 1)
}

// A Setting is one of Redis's that a lab offers, with the values to choose from.
type Setting struct {
	Name   string
	Values []int
	// OfSentinels tells that SENTINEL SET changes it, and not CONFIG SET.
	OfSentinels bool
}

// Settings returns those that a lab changes on all nodes at once.
func Settings(lab string) []Setting {
	guard := Setting{Name: "min-replicas-to-write", Values: []int{0, 1, 2}}
	timeouts := []int{1000, 2000, 4000, 8000, 15000, 30000}
	switch lab {
	case Sentinel:
		return []Setting{
			{"quorum", []int{1, 2, 3, 4, 5}, true}, {DownAfter, timeouts, true},
			{"failover-timeout", []int{4000, 6000, 15000, 60000}, true}, guard,
		}
	case Cluster:
		return []Setting{{Name: "cluster-node-timeout", Values: timeouts[1:]}, guard}
	}
	return []Setting{
		{Name: "repl-backlog-size", Values: []int{16 << 10, 32 << 10, 64 << 10, 1 << 20}},
		{Name: "repl-timeout", Values: []int{3, 5, 10, 60}}, guard,
	}
}

// Priority is set on one node at a time.
func Priority() Setting { return Setting{Name: "replica-priority", Values: []int{0, 10, 50, 100, 200}} }

func findSetting(lab, name string) (Setting, bool) {
	all := Settings(lab)
	if i := slices.IndexFunc(all, func(s Setting) bool { return s.Name == name }); i >= 0 {
		return all[i], true
	}
	return Setting{}, false
}

// On returns the value on the first of some machines that has the setting and is running, or "".
func (s Setting) On(machines ...*world.Machine) string {
	for _, m := range machines {
		switch g := sentinelview.Group(m); {
		case m.Power != world.On || !s.suits(m):
		case g == nil:
			return m.Node.Config.Lookup(s.Name).Get()
		case s.Name == "quorum":
			return strconv.Itoa(g.Quorum)
		case s.Name == "failover-timeout":
			return strconv.FormatInt(g.FailoverTimeout, 10)
		default:
			return strconv.Itoa(int(g.DownAfter) - stagger(m))
		}
	}
	return ""
}

func (s Setting) suits(m *world.Machine) bool {
	if s.OfSentinels {
		return sentinelview.Group(m) != nil
	}
	return m.Node != nil && m.Node.Sentinel == nil
}

// set changes the setting for good. A node that is off misses it.
func (s Setting) set(m *world.Machine, value int) {
	switch {
	case !s.suits(m):
	case s.OfSentinels:
		if s.Name == DownAfter {
			value += stagger(m)
		}
		m.Do("SENTINEL", "SET", GroupName, s.Name, strconv.Itoa(value))
	default:
		m.Do("CONFIG", "SET", s.Name, strconv.Itoa(value))
		m.Do("CONFIG", "REWRITE")
	}
}
