package persist_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/persist/disk"
)

const (
	firstIncrement = "appendonlydir/appendonly.aof.1.incr.aof"
	diskFull       = "MISCONF Errors writing to the AOF file: No space left on device"
)

var always = []string{"appendonly", "yes", "appendfsync", "always"}

func commands(lines ...string) (data []byte) {
	for _, line := range lines {
		data = resp.AppendCommand(data, strings.Fields(line)...)
	}
	return data
}

func TestTheLogHoldsEffects(t *testing.T) {
	d := new(disk.Simulated)
	n := start(t, d, always...)
	n.do("SET t v EX 100", "DEL none", "SADD s a", "SPOP s", "SELECT 2", "GET t", "MULTI", "INCR a", "INCR b", "EXEC")
	want := commands("SELECT 0", "SET t v PXAT 1798761700000", "SADD s a", "SREM s a", "MULTI", "SELECT 2", "INCR a", "INCR b", "EXEC")
	if got := d.Content(firstIncrement); string(got) != string(want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRepliesWaitForTheirOwnBatchOnly(t *testing.T) {
	n, d := start(t, nil, always...), new(disk.Simulated)
	store := func(batch *disk.Batch) { n.Stored(batch, batch.Apply(d)) }
	for ready := n.Drain(); len(ready.Batches) > 0; ready = n.Drain() {
		for _, batch := range ready.Batches {
			store(batch)
		}
	}
	first, second, reader := n.Session(), n.Session(), n.Session()
	expectSent := func(want string) {
		t.Helper()
		if got := string(first.Unsent()) + "|" + string(second.Unsent()) + "|" + string(reader.Unsent()); got != want {
			t.Fatalf("the clients may be sent %q, want %q", got, want)
		}
	}
	first.Feed(commands("INCR n"))
	batch := n.Drain().Batches[0]
	second.Feed(commands("INCR n", "INCR n"))
	reader.Feed(commands("GET n"))
	if len(n.Drain().Batches) > 0 {
		t.Fatal("a second batch overtook the first")
	}
	expectSent("||")
	store(batch)
	batch = n.Drain().Batches[0]
	expectSent(":1\r\n||")
	store(batch)
	n.Drain()
	expectSent(":1\r\n|:2\r\n:3\r\n|$1\r\n3\r\n")
}

func TestWhatEachPolicyLosesToAPowerCut(t *testing.T) {
	for policy, want := range map[string]string{"always": "3", "everysec": "2", "no": "(nil)"} {
		d := new(disk.Simulated)
		n := start(t, d, "appendonly", "yes", "appendfsync", policy)
		n.do("INCR n", "INCR n")
		n.wait(time.Second)
		n.do("INCR n")
		start(t, d.Crash(), always...).expect("GET n", "3")
		start(t, d.CutPower(nil), always...).expect("GET n", want)
	}
}

func TestWaitAOF(t *testing.T) {
	n := start(t, new(disk.Simulated))
	n.expect("WAITAOF 1 0 0", "ERR WAITAOF cannot be used when numlocal is set but appendonly is disabled.")
	n.do("CONFIG SET appendonly yes", "INCR n", "INCR n")
	n.expect("WAITAOF 0 0 0", "[0 0]")
	for _, c := range []struct {
		command string
		wait    time.Duration
		want    string
	}{
		{"WAITAOF 1 0 100", 100 * time.Millisecond, "[0 0]"},
		{"WAITAOF 1 0 0", time.Second, "[1 0]"},
		{"WAITAOF 1 1 50", time.Second, "[1 0]"},
	} {
		n.expect(c.command, "(blocked)")
		if n.wait(c.wait); show(n.client.Next()) != c.want {
			t.Fatalf("%s did not give %s", c.command, c.want)
		}
	}
}

func TestAFullDiskRefusesWritesUntilThereIsRoom(t *testing.T) {
	for _, policy := range []string{"always", "everysec"} {
		d := &disk.Limited{Simulated: new(disk.Simulated), Capacity: 1 << 20}
		n := start(t, d, "appendonly", "yes", "appendfsync", policy)
		n.do("SET a 1")
		d.Capacity = d.Used() + 10
		n.expect("SET b 2", diskFull)
		n.wait(time.Second)
		n.expect("SET c 3", diskFull)
		n.expect("GET a", "1")
		n.expectInfo("aof_last_write_status:err")
		if status := n.Store.Status(); !errors.Is(status.Err, disk.ErrFull) || status.Unwritten == 0 {
			t.Fatalf("the status is %+v", status)
		}
		start(t, d.Crash(), always...).expect("MGET a b c", "[1 (nil) (nil)]")

		d.Capacity = 1 << 20
		n.wait(time.Second)
		n.do("SET d 4")
		start(t, d.Crash(), always...).expect("MGET a b c d", "[1 2 (nil) 4]")
	}
}

func TestAFailedSyncRefusesWrites(t *testing.T) {
	d, broken := new(disk.Simulated), false
	n := start(t, disk.Func(func(op *disk.Op) error {
		if broken && op.Kind == disk.Sync {
			return errors.New("Input/output error")
		}
		return d.Do(op)
	}), "appendonly", "yes")
	broken = true
	n.do("SET a 1")
	n.expect("SET b 2", "MISCONF Errors writing to the AOF file: Input/output error")
	broken = false
	n.wait(time.Second)
	n.do("SET b 2")
}

func TestTurningTheLogOffEndsItsErrorAndOnStartsAgain(t *testing.T) {
	d := &disk.Limited{Simulated: new(disk.Simulated), Capacity: 1 << 20}
	n := start(t, d, always...)
	d.Capacity = 0
	n.expect("SET a 1", diskFull)
	n.do("CONFIG SET appendonly no", "SET b 2")
	d.Capacity = 1 << 20
	n.do("CONFIG SET rdb-key-save-delay 1000000 appendonly yes", "SET c 3")
	if n.Store.Status().Logging {
		t.Fatal("the log claims to be whole before its base is written")
	}
	start(t, d.Crash(), always...).expect("DBSIZE", "0")
	n.wait(time.Minute)
	n.expectInfo("aof_rewrite_in_progress:0", "aof_last_write_status:ok")
	start(t, d.CutPower(nil), always...).expect("MGET a b c", "[1 2 3]")
}

func TestWhatBypassesTheLogIsStoredBeforeItsReply(t *testing.T) {
	d := &disk.Limited{Simulated: new(disk.Simulated), Capacity: 1 << 20}
	n := start(t, d, always...)
	n.do("MULTI", "INCR n", "DEBUG POPULATE 20000", "INCR n", "EXEC")
	start(t, d.CutPower(nil), always...).expect("MGET n key:19999", "[2 value:19999]")

	n.expect("DEBUG POPULATE 100000", diskFull)
	n.expect("INCR n", diskFull)
	start(t, d.CutPower(nil), always...).expect("DBSIZE", "20001")
	d.Capacity = 1 << 30
	n.wait(time.Minute)
	n.do("INCR n")
	start(t, d.CutPower(nil), always...).expect("MGET n key:99999", "[3 value:99999]")
}

func TestTheLogCompactsItselfAcrossShortRuns(t *testing.T) {
	d, settings := new(disk.Simulated), []string{"appendonly", "yes", "auto-aof-rewrite-min-size", "2kb"}
	for range 40 {
		n := start(t, d, settings...)
		for range 20 {
			n.do("INCR n")
		}
		d = d.Crash()
	}
	if d.Used() > 3000 || len(d.Names()) != 3 {
		t.Errorf("%q take %d bytes", d.Names(), d.Used())
	}
	start(t, d, settings...).expect("GET n", "800")
}

func TestWhichFilesLoadAtTheStart(t *testing.T) {
	d := new(disk.Simulated)
	start(t, d).do("SET from dump", "SAVE")
	n := start(t, d, always...)
	n.expect("GET from", "dump")
	n.do("SET from log")
	start(t, d.Crash(), always...).expect("GET from", "log")
	start(t, d.Crash()).expect("GET from", "dump")
}

func TestDamagedFilesStopTheStartAndAreLeftAlone(t *testing.T) {
	good := new(disk.Simulated)
	start(t, good, always...).do("SET a 1")
	log := string(good.Content(firstIncrement))
	for _, c := range []struct{ file, content, want string }{
		{firstIncrement, log + "junk", "1.incr.aof: expected '*' but found 'j' at offset 50"},
		{firstIncrement, log + "*1\r\n$2", "1.incr.aof: the file ends in the middle of a command at offset 50"},
		{firstIncrement, log + string(commands("JSON.SET a b")), `1.incr.aof: unknown command "JSON.SET" at offset 50`},
		{firstIncrement, log + string(commands("SELECT 16")), "1.incr.aof: the command SELECT failed at offset 50"},
		{"appendonlydir/appendonly.aof.1.base.rdb", "REDIS0011\xff12345678", "1.base.rdb: the file is damaged"},
		{"appendonlydir/appendonly.aof.1.base.rdb", "REDIS0099", `cannot read the RDB version "REDIS0099" at offset 0`},
		{"appendonlydir/appendonly.aof.manifest", "file gone seq 1 type i\n", "appendonlydir/gone: file does not exist"},
		{"appendonlydir/appendonly.aof.manifest", "", "appendonly.aof.manifest: the manifest lists no files"},
	} {
		d := good.Crash()
		d.Put(c.file, []byte(c.content))
		n, err := engine.New(optionsFor(disk.Func(func(op *disk.Op) error {
			if op.Kind != disk.Read {
				t.Errorf("%s %s after a failed load", op.Kind, op.Name)
			}
			return d.Do(op)
		}), "appendonly", "yes", "aof-load-truncated", "no", "save", "1 1"))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Fatalf("got %v, want %s", err, c.want)
		}
		if client := n.Session(); client.Do("SET", "a", "2").Err() == nil || client.Do("SHUTDOWN").Err() != nil {
			t.Error("a node that failed to load took a write, or would not stop")
		}
	}
}

func TestClientsAreToldOfALongLoad(t *testing.T) {
	d := new(disk.Simulated)
	start(t, d).do("DEBUG POPULATE 100000", "SAVE")
	n, refusals := start(t, nil), 0
	for n.Store.Loading() {
		n.client.Feed(commands("GET a"))
		for _, batch := range n.Drain().Batches {
			n.Stored(batch, batch.Apply(d))
		}
		if reply := n.client.Unsent(); strings.HasPrefix(string(reply), "-LOADING") {
			n.client.Sent(len(reply))
			refusals++
		}
	}
	if n.expectInfo("loading:0", "rdb_last_load_keys_loaded:100000"); refusals < 5 {
		t.Errorf("the load took only %d turns", refusals)
	}
}
