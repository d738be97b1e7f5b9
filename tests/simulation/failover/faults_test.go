package failover

import (
	"slices"
	"time"

	"github.com/redglass/redglass/engine/world"
)

// A fault strikes one machine, or its link to another, and returns how to undo that if it lasts.
type fault struct {
	name   string
	strike func(r *run, m, other *world.Machine) (undo func())
}

var faults = []fault{
	{"crash", func(r *run, m, _ *world.Machine) func() { m.Crash(); return func() { r.revive(m) } }},
	{"power cut", func(r *run, m, _ *world.Machine) func() { m.CutPower(); return func() { r.revive(m) } }},
	{"shutdown", func(r *run, m, _ *world.Machine) func() { r.send(m, "SHUTDOWN", "NOW"); return func() { r.revive(m) } }},
	{"freeze", func(_ *run, m, _ *world.Machine) func() { m.Freeze(); return m.Thaw }},
	{"cut", func(r *run, m, other *world.Machine) func() { r.Cut(m, other); return func() { r.Heal(m, other) } }},
	{"partition", (*run).partition},
	{"delay", func(r *run, m, other *world.Machine) func() {
		r.SetDelay(m, other, r.upTo(2*time.Second))
		return func() { r.SetDelay(m, other, 0) }
	}},
	{"reset", func(r *run, m, other *world.Machine) func() { r.Disconnect(m, other); return nil }},
	{"drop", func(r *run, _, _ *world.Machine) func() {
		if packets := r.InFlight(); len(packets) > 0 {
			r.Drop(pick(r, packets...))
		}
		return nil
	}},
	{"administer", func(r *run, _, _ *world.Machine) func() { r.mode.administer(); return nil }},
}

// partition cuts off a machine and some others. The application still reaches both sides.
func (r *run) partition(m, _ *world.Machine) func() {
	side := slices.DeleteFunc(slices.Clone(r.nodes), func(other *world.Machine) bool { return other != m && r.Rand.IntN(3) > 0 })
	across := func(do func(a, b *world.Machine)) {
		for _, a := range side {
			for _, b := range r.nodes {
				if !slices.Contains(side, b) {
					do(a, b)
				}
			}
		}
	}
	across(r.Cut)
	return func() { across(r.Heal) }
}

// storm leaves out about half of the kinds of fault, since a few kinds that strike often reach states that all together do not.
func (r *run) storm() {
	mix := []fault{pick(r, faults...)}
	for _, f := range faults {
		if r.Rand.IntN(2) == 0 {
			mix = append(mix, f)
		}
	}
	for range 2 + r.Rand.IntN(20) {
		r.After(r.upTo(stormLength-time.Millisecond), func() { r.strike(pick(r, mix...)) })
	}
}

func (r *run) strike(f fault) {
	m, other := pick(r, r.nodes...), pick(r, r.nodes...)
	if store := pick(r, r.stores...); store.Node != nil && !store.Node.IsReplica {
		m = store // masters are where it hurts
	}
	r.note("%s: %s (%s)", f.name, m.Name, other.Name)
	if undo := f.strike(r, m, other); undo != nil {
		r.After(r.upTo(pick(r, time.Second, stormLength)), func() {
			r.note("end of %s: %s (%s)", f.name, m.Name, other.Name)
			undo()
		})
	}
}

func (r *run) revive(m *world.Machine) {
	if m.Power == world.Off {
		r.must(m.Restart())
	}
}

// heal also ends the application's connections, so that nothing that it has sent strikes later.
func (r *run) heal() {
	r.note("healed")
	for _, m := range r.nodes {
		r.Disconnect(r.app, m)
	}
	r.HealAll()
	for _, m := range r.nodes {
		m.Thaw()
	}
	r.Run(100 * time.Millisecond)
	for _, m := range r.nodes {
		r.revive(m)
	}
}
