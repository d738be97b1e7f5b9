package rig

import (
	"slices"
	"strings"
	"testing"

	"github.com/redglass/redglass/engine/digest"
	"github.com/redglass/redglass/engine/slot"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/visualize/sentinelview"
)

// A run is a rig under test, with the ids of the captions that it has shown.
type run struct {
	*testing.T
	*Rig
	captions []string
}

func start(t *testing.T, lab, name string, width int) *run {
	t.Helper()
	s, _ := FindScenario(lab, name)
	r, err := New(s, 1, Stage{Width: width})
	if err != nil {
		t.Fatal(err)
	}
	return &run{T: t, Rig: r}
}

func (r *run) until(seconds int64) *run {
	r.Helper()
	if err := r.RunTo(seconds*1000, nil); err != nil {
		r.Fatal(err)
	}
	for _, step := range r.Take() {
		r.captions = append(r.captions, step.Frame.Caption.ID)
	}
	return r
}

func (r *run) do(verb string, n int, text string) {
	r.Helper()
	if err := r.Apply(Input{Verb: verb, N: n, Text: text}); err != nil {
		r.Fatalf("%s %s: %v", verb, text, err)
	}
}

func (r *run) node(name string) *world.Machine { return r.World.Find(name) }

func (r *run) wantTold(ids string) {
	r.Helper()
	rest := r.captions
	for id := range strings.FieldsSeq(ids) {
		i := slices.Index(rest, id)
		if i < 0 {
			r.Fatalf("%s is missing or out of order in %v", id, r.captions)
		}
		rest = rest[i+1:]
	}
}

// wantInfo looks for a line in the INFO of the first node.
func (r *run) wantInfo(line string) {
	r.Helper()
	if info := string(r.Nodes()[0].Do("INFO", "everything").Text); !strings.Contains(info, "\n"+line+"\r") {
		r.Fatalf("INFO lacks %s", line)
	}
}

func (r *run) masters() (names []string) {
	for _, m := range r.Nodes() {
		if m.Node != nil && m.Node.Sentinel == nil && m.Node.Replication.Master == nil {
			names = append(names, m.Name)
		}
	}
	return names
}

// wantConverged stops the writer, and checks the replicas and its count against the master's own data.
func (r *run) wantConverged() {
	r.Helper()
	r.do("stop-writing", 0, "")
	r.until(r.Now().At/1000 + 3)
	master := r.Master()
	for _, m := range r.Nodes() {
		if m.Node != nil && m.Node.Sentinel == nil && digest.Of(m.Node.Space) != digest.Of(master.Node.Space) {
			r.Errorf("%s differs from %s", m.Name, master.Name)
		}
	}
	missing := 0
	for _, receipt := range r.Writer.receipts {
		missing += 1 - int(master.Do("EXISTS", string(receipt.key)).Int)
	}
	if missing != r.Writer.Lost {
		r.Errorf("%d acknowledged writes are missing, and %d are counted as lost", missing, r.Writer.Lost)
	}
}

func TestNothingHappensByItself(t *testing.T) {
	for _, lab := range []string{Replication, Sentinel, Cluster} {
		if r := start(t, lab, Steady, 0).until(60); len(r.captions) != 1 || r.Writer.Acked < 120 || r.Writer.Failed+r.Writer.Lost > 0 {
			t.Errorf("%s: %v, %+v", lab, r.captions, r.Writer.Client)
		}
	}
}

func TestFirstSyncBuffersWritesBehindTheSnapshot(t *testing.T) {
	r := start(t, Replication, "first-sync", 0)
	master := r.node("redis-1").Node.Replication
	_ = r.RunTo(10_000, func() bool { return len(master.Replicas) > 0 && master.Replicas[0].Held() > 0 })
	if r.Now().At == 10_000 {
		t.Error("no write waited for the snapshot")
	}
	r.until(10).wantTold("net.msg-greet net.msg-replconf net.msg-psync-new replication.no-history replication.saving net.msg-snapshot replication.loaded")
	r.wantInfo("sync_full:1")
	r.wantConverged()
}

func TestAShortBreakNeedsNoSnapshot(t *testing.T) {
	r := start(t, Replication, "partial", 0).until(15)
	r.wantTold("replication.lost net.msg-psync replication.continues replication.resumed")
	r.wantInfo("sync_partial_ok:1")
	r.wantInfo("sync_full:2")
	r.wantConverged()
}

func TestAnOverflowNeedsASnapshot(t *testing.T) {
	r := start(t, Replication, "overflow", 0).until(15)
	r.wantTold("replication.lost replication.overflowed replication.loaded")
	r.wantInfo("sync_partial_err:1")
	r.wantInfo("sync_full:3")
	r.wantConverged()
}

func TestFailoverPromotesByPriorityAndDemotesTheOldMaster(t *testing.T) {
	r := start(t, Sentinel, "failover", 0).until(35)
	r.wantTold("sentinel.sdown sentinel.odown sentinel.stands sentinel.votes-for sentinel.elected sentinel.selected " +
		"sentinel.promoted sentinel.switched rig.written rig.did-restart sentinel.demotes")
	if g := sentinelview.BestInformed(r.World); !slices.Equal(r.masters(), []string{"redis-3"}) || g.ConfigEpoch != 1 || r.Writer.Lost != 0 {
		t.Errorf("the masters are %v in epoch %d, with %d writes lost", r.masters(), g.ConfigEpoch, r.Writer.Lost)
	}
	r.wantConverged()
}

func TestASplitVoteSplits(t *testing.T) {
	r := start(t, Sentinel, "split-vote", 0).until(16)
	for _, name := range []string{"sentinel-1", "sentinel-2", "sentinel-3"} {
		if g := sentinelview.Group(r.node(name)); g.OwnVote.Epoch != 1 || g.OwnVote.Leader != r.node(name).Node.Sentinel.ID {
			t.Errorf("%s voted %+v", name, g.OwnVote)
		}
	}
	if len(r.masters()) > 0 {
		t.Errorf("%v was promoted with no leader", r.masters())
	}
	r.until(45).wantTold("net.msg-no-vote sentinel.split sentinel.stands sentinel.elected rig.written")
	if g := sentinelview.BestInformed(r.World); len(r.masters()) != 1 || g.ConfigEpoch < 2 {
		t.Errorf("the masters are %v in epoch %d", r.masters(), g.ConfigEpoch)
	}
}

func TestAMinorityDoesNotElect(t *testing.T) {
	r := start(t, Sentinel, "minority", 0).until(14)
	if !sentinelview.Group(r.node("sentinel-3")).IsObjectivelyDown() {
		t.Error("the lone Sentinel has not reached its quorum")
	}
	r.until(40).wantTold("sentinel.odown sentinel.stands sentinel.not-elected sentinel.recovered")
	if slices.Contains(r.captions, "sentinel.elected") || !slices.Equal(r.masters(), []string{"redis-1"}) {
		t.Errorf("the masters are %v after %v", r.masters(), r.captions)
	}
	r.wantConverged()
}

func TestSplitBrainLosesWritesAndTheGuardBoundsTheLoss(t *testing.T) {
	const partitionWrites, lagWrites = 15 * 2, (2 + 2) * 2 // the lag is counted in whole seconds, once a second
	for name, want := range map[string][2]int{"split-brain": {partitionWrites, 100}, "guarded": {1, lagWrites}} {
		r := start(t, Sentinel, name, 0).until(15)
		if len(r.masters()) != 2 {
			t.Errorf("%s: the masters are %v", name, r.masters())
		}
		r.until(40).wantTold("sentinel.promoted rig.lost sentinel.demotes replication.past-branch")
		if r.wantConverged(); r.Writer.Lost < want[0] || r.Writer.Lost > want[1] {
			t.Errorf("%s: %d writes were lost, want %v", name, r.Writer.Lost, want)
		}
	}
}

func TestAClientLearnsFromMoved(t *testing.T) {
	r := start(t, Cluster, "moved", 0).until(10)
	r.wantTold("net.msg-moved net.msg-moved")
	r.wantInfo("errorstat_MOVED:count=2")
}

func TestReshardingRedirectsWithAskAndLosesNothing(t *testing.T) {
	r := start(t, Cluster, "reshard", 0).until(5)
	n := slot.Of([]byte(tags()[0]))
	source, target := r.node("redis-1").Node, r.node("redis-2").Node
	if source.Space.DBs[0].CountInSlot(n) == 0 || target.Space.DBs[0].CountInSlot(n) == 0 || r.Writer.guess(n).Name != "redis-1" {
		t.Error("half way, both nodes should hold keys, and ASK should not have changed the client's map")
	}
	r.until(20).wantTold("cluster.importing cluster.migrating net.msg-ask net.msg-asking cluster.took net.msg-moved")
	r.wantTold("net.msg-restore")
	if !target.Cluster.Myself.Slots.Has(n) || source.Space.DBs[0].CountInSlot(n) > 0 || r.Writer.Lost+r.Writer.Failed > 0 {
		t.Errorf("the target has %v, and the client counts %+v", target.Cluster.Myself.Slots, r.Writer.Client)
	}
}

func TestAReplicaTakesOverItsShard(t *testing.T) {
	r := start(t, Cluster, "failover", 0).until(25)
	r.wantTold("cluster.suspects cluster.failed cluster.planned cluster.stands cluster.votes-for cluster.promoted rig.written cluster.followed")
	if !slices.Equal(r.masters(), []string{"redis-1", "redis-3", "redis-5"}) || r.Writer.Failed == 0 {
		t.Errorf("the masters are %v, and %d writes failed", r.masters(), r.Writer.Failed)
	}
}

func TestGossipIntroducesANewNodeToAll(t *testing.T) {
	r := start(t, Cluster, "gossip", 0).until(15)
	r.wantTold("net.msg-meet cluster.joined")
	for _, m := range r.Nodes() {
		if known := len(m.Node.Cluster.Members); known != 7 {
			t.Errorf("%s knows %d nodes", m.Name, known)
		}
	}
}
