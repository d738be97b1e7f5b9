package cluster_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/cluster"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/engine/world"
)

func TestTheReplicaWithTheMostDataTakesOver(t *testing.T) {
	for winner := range 2 {
		g := newGroup(t, 6, "cluster-allow-replica-migration no")
		heir, sibling := g.replicas[3*winner], g.replicas[3-3*winner]
		g.Cut(g.a, sibling)
		g.want(g.a, "SET b late", "OK")
		g.Run(10 * time.Millisecond)
		g.a.Crash()
		g.Run(5 * time.Second)
		g.wantOwner(3300, heir)
		g.want(heir, "GET b", "late")

		g.HealAll()
		g.restart(g.a)
		g.want(g.a, "SET b stale", "CLUSTERDOWN")
		g.Run(5 * time.Second)
		for _, m := range []*world.Machine{g.a, sibling} {
			g.want(m, "ROLE", "[slave "+heir.Host+" 6379 connected")
			g.want(m, "DBSIZE", "1")
		}
	}
}

func TestAMinorityStopsServingAndElectsNobody(t *testing.T) {
	g := newGroup(t, 3, "")
	g.b.Crash()
	g.c.Crash()
	g.Run(10 * time.Second)
	g.want(g.a, "SET b 1", "CLUSTERDOWN")
	g.want(g.replicas[1], "CLUSTER FAILOVER FORCE", "OK")
	g.Run(10 * time.Second)
	g.want(g.replicas[1], "ROLE", "[slave")
	g.want(g.replicas[1], "CLUSTER FAILOVER TAKEOVER", "OK")
	g.Run(10 * time.Second)
	g.wantOwner(7365, g.replicas[1])
	g.wantOwner(12182, g.replicas[2]) // elected, now that there is a majority
}

func TestAManualFailoverLosesNoWrite(t *testing.T) {
	g := newGroup(t, 3, "")
	heir, acknowledged, last := g.replicas[0], int64(0), ""
	client := g.b.Connect(g.a.Addr())
	var write func(resp.Value)
	write = func(reply resp.Value) {
		if acknowledged, last = max(acknowledged, reply.Int), show(reply); reply.Kind != resp.Failure {
			client.Send(write, "INCR", "b")
		}
	}
	write(resp.Value{})
	g.SetDelay(g.a, heir, 50*time.Millisecond)
	g.want(heir, "CLUSTER FAILOVER", "OK")
	g.Run(time.Second)
	g.wantOwner(3300, heir)
	if got := heir.Do("INCRBY", "b", "0").Int; got != acknowledged || got == 0 || last != "MOVED 3300 "+heir.Addr() {
		t.Errorf("the heir has %d of %d writes, and the last reply was %s", got, acknowledged, last)
	}
}

type fullDisk struct {
	server.Files
	full *bool
}

func (d fullDisk) WriteFile(path string, text []byte) error {
	if *d.full {
		return errors.New("no room")
	}
	return d.Files.WriteFile(path, text)
}

func TestAVoteIsSavedBeforeItIsSent(t *testing.T) {
	g, full := newGroup(t, 3, ""), false
	g.b.Prepare = func(o *engine.Options) { o.Host.Files = fullDisk{o.Host.Files, &full} }
	g.restart(g.b)
	g.Run(3 * time.Second)
	full = true
	g.a.Crash()
	g.Run(4 * time.Second)
	if g.want(g.replicas[0], "ROLE", "[slave"); !slices.Contains(g.verdicts(), cluster.Unsaved) {
		t.Fatal(g.verdicts())
	}
	full = false
	g.Run(6 * time.Second)
	g.wantOwner(3300, g.replicas[0])
	voted := g.b.Node.Cluster.VotedEpoch
	g.b.CutPower()
	if g.restart(g.b); voted == 0 || g.b.Node.Cluster.VotedEpoch != voted {
		t.Errorf("the vote of epoch %d came back as %d", voted, g.b.Node.Cluster.VotedEpoch)
	}
}

func TestASpareReplicaMovesToAnOrphanedMaster(t *testing.T) {
	g := newGroup(t, 4, "")
	g.replicas[1].Crash()
	g.Run(10 * time.Second)
	if info := show(g.b.Do("INFO", "replication")); !strings.Contains(info, "connected_slaves:1") {
		t.Error(info)
	}
}

func TestANewMasterDoesNotVoteInAnEpochThatItsPredecessorCouldHave(t *testing.T) {
	g := newGroup(t, 3, "")
	heir, candidate := g.replicas[0], g.replicas[1]
	g.SetDelay(heir, candidate, 300*time.Millisecond)
	g.want(candidate, "CLUSTER FAILOVER FORCE", "OK")
	g.want(heir, "CLUSTER FAILOVER FORCE", "OK")
	g.Run(time.Second)
	late := slices.IndexFunc(g.steps, func(step trace.Step) bool {
		voted, ok := step.(cluster.Voted)
		return ok && voted.State == heir.Node.Cluster
	})
	if late < 0 || g.steps[late].(cluster.Voted).Verdict != cluster.AlreadyVoted {
		t.Errorf("step %d of %v", late, g.verdicts())
	}
}
