package failover

import (
	"bytes"
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/redglass/redglass/engine/cluster"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/tests/servers"
)

var (
	seeds  = flag.Uint64("seeds", 1000, "how many seeds to simulate")
	from   = flag.Uint64("from", 0, "the first of those seeds")
	replay = flag.Int64("seed", -1, "simulate this seed alone, and print its faults and the nodes' logs")
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(600) // a world is small and short-lived
	os.Exit(m.Run())
}

func simulate(t *testing.T, r *run, seed uint64) {
	defer func() {
		if cause := recover(); cause != nil {
			r.violate("panic: %v\n%s", cause, debug.Stack())
		}
		if r.violations != nil {
			t.Errorf("%s\nreplay: go test ./tests/simulation/failover -run Storms -v -seed %d", strings.Join(r.violations, "\n"), seed)
		}
	}()
	r.play()
}

func TestStorms(t *testing.T) {
	if *replay >= 0 {
		r := newRun(uint64(*replay))
		r.logf = func(format string, args ...any) { fmt.Printf(format+"\n", args...) }
		simulate(t, r, uint64(*replay))
		r.describe()
		return
	}
	elections := map[string]int{}
	for seed := *from; seed < *from+*seeds; seed++ {
		r := newRun(seed)
		simulate(t, r, seed)
		elections[fmt.Sprintf("%T", r.mode)] += len(r.leaders)
	}
	bySentinels, inClusters := elections["*failover.sentinels"], elections["*failover.shards"]
	t.Logf("%d seeds, with %d elections won among Sentinels and %d in clusters", *seeds, bySentinels, inClusters)
	if least := int(*seeds / 20); min(bySentinels, inClusters) < least {
		t.Errorf("the storms are too mild to bring about %d elections of each kind", least)
	}
}

// describe prints how a replayed run ended.
func (r *run) describe() {
	for _, m := range r.stores {
		question := []string{"INFO", "replication"}
		if m.Node != nil && m.Node.Cluster != nil {
			question = []string{"CLUSTER", "NODES"}
		}
		r.note("%s:\n%s", m.Name, m.Do(question...).Text)
	}
	r.note("trace hash %08x", r.Hash())
}

// Any change to what nodes send changes the hash, so it is no constant: the native test runs itself again as wasm.
func TestASeedGivesOneTraceNativelyAndInWasm(t *testing.T) {
	all := crc32.NewIEEE()
	for seed := range uint64(30) {
		r := newRun(seed)
		simulate(t, r, seed)
		fmt.Fprintln(all, r.Hash())
	}
	line := fmt.Sprintf("trace hash %08x", all.Sum32())
	if t.Log(line); runtime.GOARCH == "wasm" {
		return
	}
	runner := filepath.Join(servers.Root(), "tests", "support", "wasi-exec.mjs")
	inWasm := exec.Command("go", "test", "-count=1", "-v", "-exec", runner, "-run", t.Name())
	inWasm.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if output, err := inWasm.CombinedOutput(); err != nil || !strings.Contains(string(output), line) {
		t.Errorf("want %s in wasm too (%v):\n%s", line, err, output)
	}
}

// The checks can fail: on a network that forges votes, both kinds of election break both rules.
func TestForgedVotesAreCaught(t *testing.T) {
	for name, mode := range map[string]struct {
		firstSeed uint64
		forge     func(*world.Packet)
	}{"Sentinel": {1, forgeSentinelVote}, "Cluster": {2, forgeClusterVote}} {
		uncaught := []string{"two leaders", "no majority"}
		for seed := mode.firstSeed; seed < 3000 && len(uncaught) > 0; seed += 3 {
			r := newRun(seed)
			r.OnPacket = func(p *world.Packet, fate world.Fate) {
				if fate == world.Delivered && p.To.Node != nil {
					mode.forge(p)
				}
			}
			r.play()
			for _, violation := range r.violations {
				if rule, _, _ := strings.Cut(violation, ":"); slices.Contains(uncaught, rule) {
					t.Logf("%s, seed %d: %s", name, seed, violation)
					uncaught = slices.DeleteFunc(uncaught, func(other string) bool { return other == rule })
				}
			}
		}
		if len(uncaught) > 0 {
			t.Errorf("%s: never caught %q", name, uncaught)
		}
	}
}

// forgeSentinelVote makes every answer name the Sentinel that asked.
func forgeSentinelVote(p *world.Packet) {
	const before = "*3\r\n:1\r\n$40\r\n"
	if i := bytes.Index(p.Data, []byte(before)); i >= 0 && p.To.Node.Sentinel != nil {
		copy(p.Data[i+len(before):], p.To.Node.Sentinel.ID)
	}
}

// forgeClusterVote adds a vote to every message that reaches a candidate.
func forgeClusterVote(p *world.Packet) {
	if m, _, err := cluster.ReadMessage(p.Data); err == nil && p.To.Node.Cluster.Election.Epoch != 0 {
		m.Kind, m.About.Epoch = cluster.Vote, p.To.Node.Cluster.Election.Epoch
		p.Data = m.Append(p.Data)
	}
}
