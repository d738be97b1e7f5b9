package sentinel_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redglass/redglass/engine/digest"
	"github.com/redglass/redglass/engine/sentinel"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/engine/world"
)

type group struct {
	t *testing.T
	*world.World
	master              *world.Machine
	replicas, sentinels []*world.Machine
	events              []string
}

// newGroup returns a master, a replica for each priority, and three Sentinels that have found them all.
func newGroup(t *testing.T, quorum int, priorities ...int) *group {
	g := &group{t: t, World: world.New(7, time.Unix(1_700_000_000, 0))}
	g.OnStart = func(m *world.Machine) {
		m.Node.Trace.Attach(trace.ObserverFunc(func(step trace.Step) {
			if event, ok := step.(sentinel.Event); ok {
				g.events = append(g.events, event.Name)
			}
		}))
	}
	add := func(conf string, args ...any) *world.Machine {
		m, err := g.AddNode(fmt.Sprint("node", len(g.Machines)), fmt.Sprintf(conf, args...))
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	g.master = add("")
	for _, priority := range priorities {
		g.replicas = append(g.replicas, add("replicaof %s 6379\nreplica-priority %d", g.master.Host, priority))
	}
	for range 3 {
		g.sentinels = append(g.sentinels, add("sentinel down-after-milliseconds m 1000\nsentinel failover-timeout m 4000\n"+
			"sentinel monitor m %s 6379 %d", g.master.Host, quorum))
	}
	g.master.Do("SET", "k", "v")
	g.Run(15 * time.Second)
	g.events = nil
	return g
}

func (g *group) wantMaster(want *world.Machine, sentinels ...*world.Machine) {
	g.t.Helper()
	for _, s := range sentinels {
		if got := s.Do("SENTINEL", "GET-MASTER-ADDR-BY-NAME", "m"); string(got.Items[0].Text) != want.Host {
			g.t.Fatalf("%s names %s, want %s: %v", s.Name, got.Items[0].Text, want.Host, g.events)
		}
	}
}

func (g *group) wantInOrder(names string) {
	g.t.Helper()
	rest := g.events
	for name := range strings.FieldsSeq(names) {
		i := slices.Index(rest, name)
		if i < 0 {
			g.t.Fatalf("%s is missing or out of order in %v", name, g.events)
		}
		rest = rest[i+1:]
	}
}

func TestTheLowestPriorityAboveZeroIsPromotedAndTheOldMasterFollowsIt(t *testing.T) {
	g := newGroup(t, 2, 0, 100, 10)
	g.master.Crash()
	g.Run(20 * time.Second)
	g.wantInOrder("+sdown +odown +new-epoch +try-failover +vote-for-leader +elected-leader +selected-slave +promoted-slave " +
		"+slave-reconf-sent +slave-reconf-done +failover-end +switch-master")
	heir := g.replicas[2]
	g.wantMaster(heir, g.sentinels...)

	heir.Do("SET", "after", "v")
	for _, m := range append(g.sentinels, g.master) {
		if err := m.Restart(); err != nil {
			t.Fatal(err)
		}
	}
	g.wantMaster(heir, g.sentinels...)
	g.Run(30 * time.Second)
	g.wantInOrder("+convert-to-slave")
	for _, m := range append(g.replicas, g.master) {
		if digest.Of(m.Node.Space) != digest.Of(heir.Node.Space) {
			t.Errorf("%s differs from the new master", m.Name)
		}
	}
}

func TestTheHighestOffsetBreaksATie(t *testing.T) {
	g := newGroup(t, 2, 100, 100, 100)
	g.Cut(g.master, g.replicas[0])
	g.Cut(g.master, g.replicas[2])
	g.master.Do("SET", "late", "v")
	g.Run(10 * time.Millisecond)
	g.master.Crash()
	g.Run(20 * time.Second)
	g.wantMaster(g.replicas[1], g.sentinels...)
}

func TestAQuorumWithoutAMajorityCannotElect(t *testing.T) {
	g := newGroup(t, 1, 100)
	g.sentinels[1].Crash()
	g.sentinels[2].Crash()
	g.master.Crash()
	g.Run(20 * time.Second)
	g.wantInOrder("+odown +try-failover -failover-abort-not-elected +try-failover")
	g.wantMaster(g.master, g.sentinels[0])
	if got := string(g.sentinels[0].Do("SENTINEL", "CKQUORUM", "m").Text); !strings.HasPrefix(got, "NOQUORUM 1 usable") {
		t.Error(got)
	}
}

func TestAMajorityWithoutTheQuorumDoesNotTry(t *testing.T) {
	g := newGroup(t, 3, 100)
	g.sentinels[2].Crash()
	g.master.Crash()
	g.Run(20 * time.Second)
	if g.wantInOrder("+sdown"); slices.Contains(g.events, "+odown") {
		t.Error(g.events)
	}
}

func TestAVoteIsGivenOnceAnEpochEvenAcrossARestart(t *testing.T) {
	g := newGroup(t, 2, 100)
	voter := g.sentinels[0]
	ask := func(epoch, candidate string) string {
		return string(voter.Do("SENTINEL", "IS-MASTER-DOWN-BY-ADDR", g.master.Host, "6379", epoch, candidate).Items[1].Text)
	}
	first, second := ask("5", "ana"), ask("5", "bo")
	voter.CutPower()
	if err := voter.Restart(); err != nil {
		t.Fatal(err)
	}
	if got := []string{first, second, ask("5", "bo"), ask("4", "bo"), ask("6", "bo")}; !slices.Equal(got, []string{"ana", "ana", "*", "*", "bo"}) {
		t.Fatal(got)
	}
}

func TestAStalledSentinelDistrustsItsTimers(t *testing.T) {
	g := newGroup(t, 1, 100)
	g.sentinels[0].Freeze()
	g.Run(5 * time.Second)
	g.sentinels[0].Thaw()
	g.Run(35 * time.Second)
	if g.wantInOrder("+tilt -tilt"); slices.Contains(g.events, "+odown") {
		t.Error(g.events)
	}
}

func TestASentinelHoldsNoData(t *testing.T) {
	if got := string(newGroup(t, 2).sentinels[0].Do("SET", "k", "v").Text); !strings.HasPrefix(got, "ERR unknown command") {
		t.Error(got)
	}
}

func BenchmarkSixIdleNodes(b *testing.B) {
	g := newGroup(nil, 2, 100, 100)
	for _, m := range g.Machines {
		m.Node.Trace.Attach(nil)
	}
	for b.Loop() {
		g.Run(10 * time.Second)
	}
	b.ReportMetric(10*float64(b.N)/b.Elapsed().Seconds(), "x-real-time")
}

func TestANewerConfigurationEndsAFailoverEvenIfItNamesTheSameMaster(t *testing.T) {
	g := newGroup(t, 2, 10, 100)
	leader, rival := g.sentinels[0], g.sentinels[1]
	g.Cut(g.replicas[0], g.replicas[1]) // so that reconfiguring lasts
	leader.Do("SENTINEL", "FAILOVER", "m")
	g.RunUntil(time.Minute, func() bool { return leader.Node.Sentinel.Master("m").Failover.Phase == sentinel.Reconfiguring })
	hello := sentinel.Hello{
		Host: rival.Host, Port: rival.Port, ID: rival.Node.Sentinel.ID, Epoch: 2,
		Master: "m", MasterHost: g.master.Host, MasterPort: g.master.Port, ConfigEpoch: 2,
	}
	leader.Do("PUBLISH", "__sentinel__:hello", hello.String())
	g.Run(time.Minute)
	g.wantMaster(g.master, g.sentinels...)
}
