package powercut

import (
	"flag"
	"fmt"
	"runtime/debug"
	"testing"

	"github.com/redglass/redglass/persist/disk"
)

var (
	seeds = flag.Uint64("seeds", 1000, "how many seeds to run")
	first = flag.Uint64("first", 0, "the first seed")
)

func TestRecoveryGivesAPrefixWithEveryAcknowledgedWrite(t *testing.T) {
	debug.SetGCPercent(2000) // tens of thousands of nodes come and go in a tiny heap
	const shards = 4
	for shard := range uint64(shards) {
		t.Run(fmt.Sprint(shard), func(t *testing.T) {
			t.Parallel()
			cuts := 0
			for seed := *first + shard; seed < *first+*seeds; seed += shards {
				r := newRun(seed)
				if err := r.play(); err != nil {
					t.Fatalf("%v\nwith %v\nreplay: go test ./tests/simulation/powercut -first %d -seeds 1", err, r.settings, seed)
				}
				cuts += r.cuts
			}
			t.Logf("%d power cuts", cuts)
		})
	}
}

func TestADiskThatSkipsSyncsIsCaught(t *testing.T) {
	for _, skipped := range []disk.Kind{disk.Sync, disk.SyncDir} {
		caught := false
		for seed := uint64(0); seed < 20 && !caught; seed++ {
			r := newRun(seed)
			r.skipped = skipped
			caught = r.play() != nil
		}
		if !caught {
			t.Errorf("nothing was lost without %s", skipped)
		}
	}
}
