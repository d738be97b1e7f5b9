package persist_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/persist"
	"github.com/redglass/redglass/persist/disk"
)

// fillLarge makes one value of each type that takes a snapshot several steps.
func (n *node) fillLarge(random *rand.Rand) {
	for i := range 1500 {
		noise := make([]byte, 400)
		for j := range noise {
			noise[j] = byte('!' + random.IntN(90))
		}
		n.do(fmt.Sprintf("RPUSH list %s", noise), fmt.Sprintf("SADD set %s", noise), fmt.Sprintf("HSET hash %d %s", i, noise),
			fmt.Sprintf("ZADD zset %d %s", i, noise), fmt.Sprintf("XADD stream * f %s", noise), fmt.Sprintf("SET k%d %s EX 1000", i, noise))
	}
	n.do("SELECT 1", "SET other 1", "SELECT 0")
}

func TestASnapshotIsOfOneMomentAndComesInBoundedPieces(t *testing.T) {
	original := new(disk.Simulated)
	model := start(t, original)
	model.fillLarge(rand.New(rand.NewPCG(1, 1)))
	model.do("SAVE")
	want := model.digest()
	reads := []string{"HGET hash #", "SISMEMBER set #", "ZSCORE zset #", "LINDEX list #", "GET k#"}
	writes := slices.Concat(reads, []string{
		"LPOP list", "SPOP set", "HDEL hash #", "ZPOPMIN zset", "XTRIM stream MAXLEN #", "DEL k#", "SET k# new", "SET new# 1",
		"PERSIST k#", "RENAME k# moved#", "MOVE k# 1", "SWAPDB 0 1", "FLUSHDB", "SELECT 1", "SELECT 0", "UNLINK hash",
	})
	for seed := range uint64(12) {
		n, random, file := start(t, original.Crash()), rand.New(rand.NewPCG(seed, 0)), []byte{}
		for snapshot, last := n.Store.BeginSnapshot(), false; !last; {
			var piece []byte
			if piece, last, _ = snapshot.Step(); seed == 0 && len(piece) > 300<<10 {
				t.Fatalf("one step gave %d bytes", len(piece))
			}
			file = append(file, piece...)
			for range 1 + seed {
				choices := writes
				if seed == 0 {
					choices = reads
				}
				command := strings.ReplaceAll(choices[random.IntN(len(choices))], "#", fmt.Sprint(random.IntN(1500)))
				n.client.Do(strings.Fields(command)...)
			}
		}
		if n.digest(); start(t, diskWith(persist.File{Name: "dump.rdb", Data: file})).digest() != want {
			t.Fatalf("seed %d: the snapshot is not the data that it began with", seed)
		}
	}
}

func TestWritesToALargeValueNeitherWaitForItNorReachTheSnapshot(t *testing.T) {
	original := new(disk.Simulated)
	model := start(t, original)
	model.fillLarge(rand.New(rand.NewPCG(2, 2)))
	model.do("HEXPIRE hash 1000 FIELDS 3 1 2 3", "XGROUP CREATE stream group 0")
	for i := range 1500 { // members that commands can name, with tied scores
		model.do(fmt.Sprint("SADD set ", i), fmt.Sprint("ZADD zset ", i/2, " ", i))
	}
	model.do("SAVE")
	want := model.digest()
	writes := []string{
		"HSET hash # #", "HSET hash new# #", "HDEL hash #", "HEXPIRE hash 500 FIELDS 1 #", "HPERSIST hash FIELDS 1 2", "DUMP hash",
		"SADD set new#", "SADD set #", "SREM set #", "SPOP set",
		"ZADD zset # #", "ZADD zset # new#", "ZINCRBY zset 0.1 #", "ZREM zset #", "ZPOPMAX zset", "ZREMRANGEBYRANK zset -60 -58", "DUMP zset",
		"LPUSH list #", "RPOP list", "LSET list # #", "LSET list # " + strings.Repeat("x", 400), "LINSERT list BEFORE # #",
		"XADD stream * f #", "XTRIM stream MAXLEN 1400", "XREADGROUP GROUP group reader COUNT 2 STREAMS stream >", "SET k# new",
	}
	for seed := range uint64(8) {
		n := start(t, original.Crash(), "list-compress-depth", fmt.Sprint(seed%2))
		random, file := rand.New(rand.NewPCG(seed, 0)), []byte{}
		for snapshot, last := n.Store.BeginSnapshot(), false; !last; {
			for range 20 * seed {
				before, command := n.Store.Status().Copied, writes[random.IntN(len(writes))]
				for strings.Contains(command, "#") {
					command = strings.Replace(command, "#", fmt.Sprint(random.IntN(1500)), 1)
				}
				if n.client.Do(strings.Fields(command)...); n.Store.Status().Copied-before > 10<<10 {
					t.Fatalf("seed %d: %s waited for %d bytes", seed, command, n.Store.Status().Copied-before)
				}
			}
			var piece []byte
			piece, last, _ = snapshot.Step()
			file = append(file, piece...)
		}
		if n.digest(); start(t, diskWith(persist.File{Name: "dump.rdb", Data: file})).digest() != want {
			t.Fatalf("seed %d: the snapshot is not the data that it began with", seed)
		}
	}
}

func TestASlowedSaveShowsEachKey(t *testing.T) {
	d := new(disk.Simulated)
	n, steps := start(t, d, "rdb-key-save-delay", "300000"), []string{}
	n.do("MSET a old b old c old")
	n.Trace.Attach(trace.ObserverFunc(func(step trace.Step) {
		switch step := step.(type) {
		case persist.SnapshotBegun:
			steps = append(steps, fmt.Sprint(step.Purpose, " of ", step.Keys))
		case persist.KeySaved:
			steps = append(steps, fmt.Sprint(step.BeforeWrite))
		case persist.JobEnded:
			steps = append(steps, step.File)
		}
	}))
	n.expect("BGSAVE", "Background saving started")
	n.expect("SAVE", "ERR Background save already in progress")
	n.expect("BGREWRITEAOF", "Background append only file rewriting scheduled")
	n.do("MSET a new b new c new")
	n.expectInfo("rdb_bgsave_in_progress:1", "aof_rewrite_scheduled:1", "current_save_keys_processed:3")
	n.wait(time.Second)
	n.expectInfo("rdb_bgsave_in_progress:0", "rdb_changes_since_last_save:3", "aof_rewrite_in_progress:1")
	n.expect("LASTSAVE", fmt.Sprint(epoch.Unix()+1))
	if want := []string{"save of 3", "false", "true", "true", "dump.rdb"}; !slices.Equal(steps[:len(want)], want) {
		t.Errorf("the steps were %q, want %q", steps, want)
	}
	if stats := n.do("INFO stats"); !strings.Contains(stats, "total_forks:2\r") {
		t.Errorf("a save and a rewrite are not two forks:\n%s", stats)
	}
	start(t, d.CutPower(nil)).expect("MGET a b c", "[old old old]")
}

func TestSavePointsAndTheirFailure(t *testing.T) {
	d := &disk.Limited{Simulated: new(disk.Simulated), Capacity: 1 << 20}
	n := start(t, d, "save", "10 2")
	n.do("SET a 1")
	n.wait(time.Minute)
	n.expectInfo("rdb_saves:0")
	n.do("SET b 2")
	n.expectInfo("rdb_saves:1", "rdb_changes_since_last_save:0")

	d.Capacity = d.Used() + 20
	n.do("MSET c 3 d 4")
	n.wait(11 * time.Second)
	n.expect("SAVE", "ERR")
	if err := n.client.Do("SET", "e", "5").Err(); err == nil || !strings.HasPrefix(err.Error(), "MISCONF Redis is configured") {
		t.Fatalf("a write after a failed save gave %v", err)
	}
	if start(t, d.Crash()).expect("DBSIZE", "2"); len(d.Names()) != 1 {
		t.Fatalf("the files are %q", d.Names())
	}
	n.do("CONFIG SET stop-writes-on-bgsave-error no", "SET e 5", "CONFIG SET stop-writes-on-bgsave-error yes")
	d.Capacity = 1 << 20
	n.wait(time.Minute)
	n.do("FLUSHALL")
	start(t, d.CutPower(nil)).expect("DBSIZE", "0")
}

func TestShutdown(t *testing.T) {
	for _, c := range []struct {
		command  string
		settings []string
		want     string
	}{
		{"SHUTDOWN", []string{"save", "100 100"}, "2"},
		{"SHUTDOWN NOSAVE", []string{"save", "100 100"}, "(nil)"},
		{"SHUTDOWN", nil, "(nil)"},
		{"SHUTDOWN SAVE", nil, "2"},
		{"SHUTDOWN NOSAVE", []string{"appendonly", "yes", "appendfsync", "no"}, "2"},
	} {
		d := new(disk.Simulated)
		n := start(t, d, c.settings...)
		n.client.Feed(commands("INCR n", "BGSAVE x", "INCR n", c.command, "INCR n"))
		if !n.Drain().Exit || !strings.HasSuffix(string(n.client.Unsent()), ":2\r\n") || !n.client.IsClosed() {
			t.Fatalf("%s with %q did not stop, and sent %q", c.command, c.settings, n.client.Unsent())
		}
		start(t, d.CutPower(nil), c.settings...).expect("GET n", c.want)
	}
}

func TestAShutdownThatCannotSaveGoesOnServing(t *testing.T) {
	n := start(t, &disk.Limited{Simulated: new(disk.Simulated)}, "save", "100 100")
	n.expect("SHUTDOWN", "ERR Errors trying to SHUTDOWN. Check logs.")
	n.expect("SET a 1", "OK")
	if n.expect("SHUTDOWN FORCE", "(blocked)"); !n.Drain().Exit {
		t.Fatal("FORCE did not stop the node")
	}
}

func TestAShutdownWaitsForReplicasAndCanBeAborted(t *testing.T) {
	n := start(t, new(disk.Simulated))
	n.Store.ReplicasLag = func() bool { return true }
	n.expect("SHUTDOWN", "(blocked)")
	if reply := show(n.Session().Do("SHUTDOWN", "ABORT")) + show(n.client.Next()); reply != "OKERR Errors trying to SHUTDOWN. Check logs." {
		t.Fatalf("aborting gave %q", reply)
	}
	n.expect("SHUTDOWN", "(blocked)")
	if n.wait(9 * time.Second); n.Store.Stopped() {
		t.Fatal("stopped before shutdown-timeout")
	}
	if n.wait(time.Second); !n.Store.Stopped() {
		t.Fatal("did not stop at shutdown-timeout")
	}
}
