package bench

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/tests/servers"
)

// A dataset is made by count commands, in which %[1]d is the command's number and %[2]d that of its key.
type dataset struct {
	name, format  string
	count, perKey int
}

var datasets = []dataset{
	{"strings of 16 bytes", "SET key:%07[2]d value:%010[1]d", 1_000_000, 1},
	{"strings with a TTL", "SET key:%07[2]d value:%010[1]d EX 100000", 300_000, 1},
	{"lists of 20", "RPUSH list:%[2]d item:%[1]d", 300_000, 20},
	{"one list", "RPUSH list:%[2]d item:%[1]d", 300_000, 300_000},
	{"hashes of 20", "HSET hash:%[2]d field:%[1]d value:%[1]d", 300_000, 20},
	{"one hash", "HSET hash:%[2]d field:%[1]d value:%[1]d", 300_000, 300_000},
	{"sets of 100 integers", "SADD integers:%[2]d %[1]d", 300_000, 100},
	{"one set", "SADD set:%[2]d member:%[1]d", 300_000, 300_000},
	{"sorted sets of 20", "ZADD zset:%[2]d %[1]d member:%[1]d", 300_000, 20},
	{"one sorted set", "ZADD zset:%[2]d %[1]d member:%[1]d", 300_000, 300_000},
	{"one stream", "XADD stream:%[2]d %[1]d-1 sensor %[1]d", 300_000, 300_000},
}

// tinyDatasets are mostly overhead, which only matters to memory.
var tinyDatasets = []dataset{
	{"lists of 1", "RPUSH list:%[2]d item:%[1]d", 200_000, 1},
	{"lists of 1 integer", "RPUSH list:%[2]d %[1]d", 200_000, 1},
	{"hashes of 1", "HSET hash:%[2]d name value:%[1]d", 200_000, 1},
	{"hashes of 1, 32 bytes", "HSET hash:%[2]d field value:%010[1]d", 200_000, 1},
	{"hashes of 1 integer", "HSET hash:%[2]d n %[1]d", 200_000, 1},
	{"sets of 1", "SADD set:%[2]d member:%[1]d", 200_000, 1},
	{"sets of 1 integer", "SADD integers:%[2]d %[1]d", 200_000, 1},
	{"sets of 3", "SADD set:%[2]d member:%[1]d", 300_000, 3},
	{"sorted sets of 1", "ZADD zset:%[2]d %[1]d member:%[1]d", 200_000, 1},
	{"streams of 1", "XADD stream:%[2]d %[1]d-1 sensor %[1]d", 30_000, 1},
	{"HyperLogLogs of 1", "PFADD visitors:%[2]d user:%[1]d", 200_000, 1},
}

func (d dataset) command(n int) []string { return strings.Fields(fmt.Sprintf(d.format, n, n/d.perKey)) }

func BenchmarkMemory(b *testing.B) {
	t := newTable(b, "Live heap beside used_memory (lower is better)", "bytes an element", "Redis 7.2.11",
		"at most 1x for strings, 1.3x elsewhere")
	for _, d := range slices.Concat(datasets, tinyDatasets) {
		if !wanted(d.name) {
			continue
		}
		theirs := start(b, servers.Redis7)
		theirs.fill(1000, func(int) []string { return []string{"PING"} })
		empty := theirs.info("used_memory")
		theirs.fill(d.count, d.command)
		time.Sleep(settling)
		t.add(d.name, heapFor(b, d)/float64(d.count), (theirs.info("used_memory")-empty)/float64(d.count))
		theirs.Kill()
	}
}

// settling is the idle time that both sides get to finish rehashing.
const settling = 2 * time.Second

func heapFor(b *testing.B, d dataset) float64 {
	now := time.Now()
	node := newNode(b, now)
	session, empty := node.Session(), liveHeap()
	for n := range d.count {
		if err := session.Do(d.command(n)...).Err(); err != nil {
			b.Fatal(err)
		}
	}
	for end := now.Add(settling); now.Before(end); now = node.NextWake() {
		node.Advance(now)
	}
	defer runtime.KeepAlive(node)
	return liveHeap() - empty
}

func newNode(b *testing.B, now time.Time) *engine.Node {
	node, err := engine.New(engine.Options{Now: now})
	if err != nil {
		b.Fatal(err)
	}
	return node
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func (p *peer) info(field string) float64 {
	_, rest, _ := strings.Cut(p.do("INFO").(string), "\n"+field+":")
	text, _, _ := strings.Cut(rest, "\r")
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		p.b.Fatalf("INFO %s: %v", field, err)
	}
	return value
}

func BenchmarkPersistence(b *testing.B) {
	flags := words("--appendonly yes --appendfsync no --auto-aof-rewrite-percentage 0")
	t := newTable(b, "Saving and loading, native", "thousand elements/s", "Redis 7.2.11", "at least 0.7x")
	for _, d := range datasets {
		if !wanted(d.name) {
			continue
		}
		ours, theirs := start(b, servers.Redglass, flags...), start(b, servers.Redis7, flags...)
		ours.fill(d.count, d.command)
		theirs.fill(d.count, d.command)
		compare := func(job, command string) {
			rate := func(p *peer) float64 {
				began := time.Now()
				p.do(words(command)...)
				return float64(d.count) / 1000 / time.Since(began).Seconds()
			}
			t.compare(job+" "+d.name, func() float64 { return rate(ours) }, func() float64 { return rate(theirs) })
		}
		compare("replay", "DEBUG LOADAOF")
		for _, p := range []*peer{ours, theirs} {
			if p.info("aof_base_size") > 1000 {
				b.Fatal("the log was rewritten, so the replay read a snapshot")
			}
			p.do("CONFIG", "SET", "appendonly", "no")
		}
		compare("save", "SAVE")
		compare("load", "DEBUG RELOAD NOSAVE")
		ours.Kill()
		theirs.Kill()
	}
}
