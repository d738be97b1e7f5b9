package cluster_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/redglass/redglass/engine/cluster"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/engine/world/topology"
)

// Of three masters, a has the slot of "b" (3300), b that of "c" (7365), and c those of "a" (15495) and "foo" (12182).
type group struct {
	t testing.TB
	*world.World
	a, b, c  *world.Machine
	replicas []*world.Machine
	steps    []trace.Step
}

func newGroup(t testing.TB, replicas int, conf string) *group {
	g := &group{t: t, World: world.New(3, time.Unix(1_700_000_000, 0))}
	g.OnStart = func(m *world.Machine) {
		m.Node.Trace.Attach(trace.ObserverFunc(func(step trace.Step) { g.steps = append(g.steps, step) }))
	}
	for i := range 3 + replicas {
		g.AddMachine(fmt.Sprint("node", i))
	}
	if err := topology.Cluster(g.World, g.Machines, 3, "cluster-node-timeout 1000\nrepl-diskless-sync-delay 0\n"+conf); err != nil {
		t.Fatal(err)
	}
	g.a, g.b, g.c, g.replicas = g.Machines[0], g.Machines[1], g.Machines[2], g.Machines[3:]
	g.Run(3 * time.Second)
	return g
}

func id(m *world.Machine) string { return m.Node.Cluster.Myself.ID }

func show(v resp.Value) string {
	if v.Kind == resp.Null {
		return "nil"
	}
	if !v.IsAggregate() {
		return strings.TrimPrefix(string(v.Text), "txt:")
	}
	var items []string
	for _, item := range v.Items {
		items = append(items, show(item))
	}
	return "[" + strings.Join(items, " ") + "]"
}

// want runs a command on a machine's console, which is one connection throughout.
func (g *group) want(m *world.Machine, command, prefix string) {
	g.t.Helper()
	if got := show(m.Do(strings.Split(command, " ")...)); !strings.HasPrefix(got, prefix) {
		g.t.Fatalf("%s on %s: %q, want %q", command, m.Name, got, prefix)
	}
}

// listen sends a command on a new connection, and collects the reply and whatever follows it.
func (g *group) listen(m *world.Machine, command string) *[]string {
	var heard []string
	client := m.Connect(m.Addr())
	client.OnMessage = func(v resp.Value) { heard = append(heard, show(v)) }
	client.Send(client.OnMessage, strings.Fields(command)...)
	g.Run(time.Millisecond)
	return &heard
}

func (g *group) wantOwner(slot int, owner *world.Machine) {
	g.t.Helper()
	for _, m := range g.Machines {
		if m.Power == world.On && m.Node.Cluster.Owner(slot).ID != id(owner) {
			g.t.Fatalf("%s does not give slot %d to %s:\n%s", m.Name, slot, owner.Name, show(m.Do("CLUSTER", "NODES")))
		}
	}
}

func (g *group) restart(m *world.Machine) {
	g.t.Helper()
	if err := m.Restart(); err != nil {
		g.t.Fatal(err)
	}
}

func (g *group) verdicts() (verdicts []cluster.Verdict) {
	for _, step := range g.steps {
		if voted, ok := step.(cluster.Voted); ok {
			verdicts = append(verdicts, voted.Verdict)
		}
	}
	return verdicts
}

func BenchmarkSixIdleNodes(b *testing.B) {
	g := newGroup(b, 3, "cluster-node-timeout 15000")
	for _, m := range g.Machines {
		m.Node.Trace.Attach(nil)
	}
	for b.Loop() {
		g.Run(10 * time.Second)
	}
	b.ReportMetric(10*float64(b.N)/b.Elapsed().Seconds(), "x-real-time")
}
