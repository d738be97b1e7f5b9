package persist_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redglass/redglass/persist"
	"github.com/redglass/redglass/persist/disk"
)

func (n *node) read(files ...persist.File) (*persist.Import, error) {
	n.t.Helper()
	i, err := n.Store.BeginImport(files)
	for done := false; err == nil && !done; {
		done, err = i.Step()
	}
	return i, err
}

func named(name string, files []persist.File) []persist.File {
	return slices.DeleteFunc(files, func(f persist.File) bool { return !strings.HasPrefix(f.Name, name) })
}

func TestImportReplacesAndIsStored(t *testing.T) {
	for name, files := range map[string][]persist.File{
		"an RDB":                 named("dump", recorded(t, "redis-8.8")),
		"an AOF folder":          named("appendonlydir", recorded(t, "redis-7.4")),
		"a data folder":          append(recorded(t, "valkey-9.1"), persist.File{Name: ".DS_Store"}),
		"an AOF with a preamble": named("appendonly", recorded(t, "redis-6.2")),
	} {
		t.Run(name, func(t *testing.T) {
			model, d := start(t, new(disk.Simulated)), new(disk.Simulated)
			model.fill(name == "an AOF with a preamble")
			n := start(t, d, always...)
			n.do("SET mine 1")
			i, err := n.read(files...)
			if err != nil {
				t.Fatal(err)
			}
			if keys, _, _ := i.Counts(); keys != model.Space.Len() || i.Progress() != 1 || n.Space.Len() != 1 {
				t.Fatalf("read %d keys, and the node has %d", keys, n.Space.Len())
			}
			if err := i.Replace(); err != nil || i.Replace() == nil {
				t.Fatalf("replacing gave %v, or worked twice", err)
			}
			n.Drain()
			if got, want := start(t, d.CutPower(nil), always...).describe(), model.describe(); got != want {
				t.Errorf("stored\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func TestImportMerges(t *testing.T) {
	d := new(disk.Simulated)
	n := start(t, d, always...)
	n.do("SET mine 1", "SET both old EX 100", "WATCH both")
	i, err := n.read(persist.File{Name: "a.aof", Data: commands("SET both new", "RPUSH theirs a", "CONFIG SET maxmemory 1")})
	if err != nil || i.Merge() != nil {
		t.Fatal(err)
	}
	if got := n.do("MULTI", "GET both", "EXEC") + n.do("CONFIG GET maxmemory"); got != "(nil)[maxmemory 0]" {
		t.Errorf("the watch and the setting gave %s", got)
	}
	n = start(t, d.CutPower(nil), always...)
	if got := n.do("MGET mine both") + n.do("TTL both") + n.do("LPOP theirs"); got != "[1 new]-1a" {
		t.Errorf("stored %s", got)
	}
}

func TestBadImportsSayWhyAndChangeNothing(t *testing.T) {
	dump := readFile(t, "testdata/redis-7.2/dump.rdb")
	one := func(data string) []persist.File { return []persist.File{{Name: "f", Data: []byte(data)}} }
	n := start(t, new(disk.Simulated))
	n.do("SET mine 1")
	for want, files := range map[string][]persist.File{
		"found neither an RDB file nor an AOF":                                   one("SET a 1"),
		"f: the data ends too soon: wanted 8 more bytes but found 5 at offset ":  one(string(dump[:len(dump)-3])),
		"f: the file is damaged":                                                 one(strings.Replace(string(dump), "hello", "jello", 1)),
		"f: this server has 16 databases, but the file uses number 16 at offset": one("REDIS0004\xfe\x10\xff"),
		`f: the key "a" is repeated at offset 14`:                                one("REDIS0004\x00\x01a\x01b\x00\x01a\x01c\xff"),
		`f: key "a": cannot load an array`:                                       one("REDIS0014\x1c\x01a\x00"),
		`f: key "a": cannot load data of the module type "ReJSON-RL" at offset`:  one("REDIS0009\x07\x01a\x81\x45\xe2\x52\x38\xdf\x91\x2c\x00"),
		"f: the command LPUSH failed at offset 27":                               one(string(commands("SET a 1", "LPUSH a b"))),
		"f: the file ends in the middle of a transaction at offset 27":           one(string(commands("SET a 1", "MULTI", "DEL a"))),
		"lists appendonly.aof.2.base.rdb, which is missing":                      named("appendonlydir/appendonly.aof.m", recorded(t, "redis-7.2")),
		"there are several data files":                                           recorded(t, "redis-6.2"),
	} {
		if i, err := n.read(files...); err == nil || !strings.Contains(err.Error(), want) || i != nil && i.Replace() == nil {
			t.Errorf("got %v, want %s", err, want)
		}
		n.expect("KEYS *", "[mine]")
	}
	n.Host.MaxMemory = 1024
	if i, err := n.read(one(string(dump))...); err != nil || !strings.HasSuffix(fmt.Sprint(i.Merge()), "that this host allows") {
		t.Errorf("data past the host's limit gave %v", err)
	}
}

func TestExportNamesWhatRedisCannotLoad(t *testing.T) {
	n := start(t, new(disk.Simulated))
	n.do("HSET was a 1", "HEXPIRE was 100 FIELDS 1 a", "HPERSIST was FIELDS 1 a", "BF.ADD filter a")
	n.do("SELECT 1", "HSET timed a 1", "HEXPIRE timed 100 FIELDS 1 a")
	for portable, keys := range map[bool]int{false: 3, true: 1} {
		file, unportable := n.Store.Export(portable)
		got := start(t, diskWith(persist.File{Name: "dump.rdb", Data: file})).Space.Len()
		if got != keys || !slices.Equal(unportable, []persist.KeyName{{DB: 0, Name: "filter"}, {DB: 1, Name: "timed"}}) {
			t.Errorf("portable %v: %d keys, naming %v", portable, got, unportable)
		}
	}
}

// damage makes a few changes of the kinds that most often get past a careless reader.
func damage(random *rand.Rand, data []byte) []byte {
	data = slices.Clone(data)
	for range 1 + random.IntN(3) {
		i := random.IntN(len(data))
		switch random.IntN(6) {
		case 0:
			data = slices.Delete(data, i, min(i+random.IntN(8), len(data)-1))
		case 1:
			data = slices.Insert(data, i, []byte{0x80, 0x7f, 0xff, 0xff, 0xff, 0x81, 0xff, 0xc3}[random.IntN(8):]...)
		case 2:
			data[i] += byte(random.IntN(3) - 1)
		case 3:
			data[i] = byte(random.IntN(30))
		default:
			data[i] = byte(random.Uint32())
		}
	}
	return data
}

func TestDamagedFilesGiveAnErrorOrSoundData(t *testing.T) {
	source := start(t, new(disk.Simulated))
	source.fill(false)
	source.do("BF.ADD filter a")
	ours, _ := source.Store.Export(false)
	samples := [][]byte{ours, readFile(t, "testdata/redis-6.2/appendonly.aof"), readFile(t, "testdata/redis-8.8/dump.rdb"),
		readFile(t, "testdata/valkey-9.1/dump.rdb"), readFile(t, "testdata/redis-6.2/dump.rdb")}
	n, loaded := start(t, new(disk.Simulated), "rdbchecksum", "no"), 0
	for seed := range uint64(2500) {
		data := damage(rand.New(rand.NewPCG(seed, 0)), samples[seed%uint64(len(samples))])
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if i, err := n.read(persist.File{Name: "f", Data: data}); err == nil && i.Replace() == nil {
			n.digest()
			loaded++
		}
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 8<<20 {
			t.Fatalf("seed %d: a file of %d bytes took %d", seed, len(data), after.TotalAlloc-before.TotalAlloc)
		}
	}
	if loaded == 0 {
		t.Error("no damaged file loaded, so none was checked")
	}
}

func TestAnImportInterruptsSnapshotsOfTheOldData(t *testing.T) {
	d := new(disk.Simulated)
	n := start(t, d, "rdb-key-save-delay", "1000000")
	replace := func(command string) {
		if i, err := n.read(persist.File{Name: "f", Data: commands(command)}); err != nil || i.Replace() != nil {
			t.Fatal(err)
		}
	}
	n.do("MSET a 1 b 2 c 3", "BGSAVE")
	replace("SET d 4")
	n.Drain()
	n.wait(time.Minute)
	start(t, d.Crash()).expect("KEYS *", "[d]")

	snapshot := n.Store.BeginSnapshot()
	replace("SET e 5")
	if _, _, err := snapshot.Step(); !errors.Is(err, persist.ErrAborted) || n.Store.Busy() {
		t.Errorf("a replica's snapshot went on, with %v", err)
	}
}

func TestRestoredKeysAreLoggedWithTheirDeadlines(t *testing.T) {
	source, d := start(t, new(disk.Simulated)), new(disk.Simulated)
	source.fill(false)
	n := start(t, d, always...)
	for _, key := range source.client.Do("KEYS", "*").Items {
		payload := source.client.Do("DUMP", string(key.Text)).Text
		if err := n.client.Do("RESTORE", string(key.Text), "5000", string(payload), "IDLETIME", "7").Err(); err != nil {
			t.Fatalf("%s: %v", key.Text, err)
		}
		source.client.Do("PEXPIRE", string(key.Text), "5000")
	}
	source.do("SELECT 3", "FLUSHDB")
	n.expect("OBJECT IDLETIME text", "7")
	n.wait(time.Second)
	if n.do("DEBUG LOADAOF"); n.digest() != source.digest() {
		t.Error("the restored keys differ")
	}
	n.expect("PTTL text", "4000")
}
