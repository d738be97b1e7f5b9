package bench

import (
	"bytes"
	"flag"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/tests/servers"
)

var usualSize = flag.Int("size", keyspace, "the smaller of the two sizes in the Growth row")

// A trial takes one server through some phases, with so many elements.
type trial struct {
	*peer
	wire     *wire
	size     int
	longest  time.Duration
	outcomes []outcome
}

// An outcome is a phase's nanoseconds an element and longest wait in milliseconds, or else just its bytes an element.
type outcome struct {
	name            string
	each, longestMs float64
}

func (t *trial) phase(name string, work func()) {
	began := time.Now()
	t.longest = 0
	work()
	t.outcomes = append(t.outcomes, outcome{name, float64(time.Since(began)) / float64(t.size), t.longest.Seconds() * 1000})
}

func (t *trial) send(request []byte) {
	t.longest = max(t.longest, t.wire.time(request))
	if bytes.HasPrefix(t.wire.replies, []byte("-")) {
		t.b.Fatalf("%.100q: %.200s", request, t.wire.replies)
	}
}

func (t *trial) call(command string) { t.send(encode([][]string{strings.Fields(command)})) }

// pipelines returns a command for each element, in which a # at the end of a word is its number. They are short enough to show any stall.
func (t *trial) pipelines(template string) (requests [][]byte) {
	const length = 100
	requests, parts := make([][]byte, t.size/length), strings.Fields(template)
	command := make([][]byte, len(parts))
	for n := range len(requests) * length {
		for i, part := range parts {
			prefix, numbered := strings.CutSuffix(part, "#")
			if command[i] = append(command[i][:0], prefix...); numbered {
				command[i] = strconv.AppendInt(command[i], int64(n), 10)
			}
		}
		requests[n/length] = resp.AppendCommand(requests[n/length], command...)
	}
	return requests
}

func (t *trial) sendAll(requests [][]byte) {
	for _, request := range requests {
		t.send(request)
	}
}

// meanwhile starts a job, and sends one command after another until the reply to a query shows that it is done.
func (t *trial) meanwhile(name, job, command, query, done string) {
	t.phase(name, func() {
		t.call(job)
		for n := 0; !bytes.Contains(t.wire.replies, []byte(done)); t.call(query) {
			for range 20 {
				n = (n + 7919) % t.size
				t.call(strings.ReplaceAll(command, "#", strconv.Itoa(n)))
			}
		}
	})
}

func (t *trial) snapshots(command string) {
	t.meanwhile("BGSAVE", "BGSAVE", command, "INFO persistence", "rdb_bgsave_in_progress:0")
	t.meanwhile("BGREWRITEAOF", "BGREWRITEAOF", command, "INFO persistence", "aof_rewrite_in_progress:0")
}

func (t *trial) grow(requests [][]byte) {
	before := t.residentBytes()
	t.phase("filling and rehashing", func() { t.sendAll(requests) })
	t.outcomes = append(t.outcomes, outcome{name: "resident bytes", each: (t.residentBytes() - before) / float64(t.size)})
}

func (t *trial) residentBytes() float64 {
	kilobytes, err := strconv.Atoi(string(bytes.TrimSpace(output(t.b, "ps", "-o", "rss=", "-p", strconv.Itoa(t.Cmd.Process.Pid)))))
	if err != nil {
		t.b.Fatal(err)
	}
	return float64(kilobytes) * 1024
}

// churn makes a kilobyte of garbage an element, which takes several collections.
func (t *trial) churn() {
	t.phase("making garbage", func() {
		for range t.size / 100 {
			t.call("SETRANGE garbage 100000 x")
			t.call("DEL garbage")
		}
	})
}

func (t *trial) manyKeys() {
	const set = "SET key:# value:#"
	t.grow(t.pipelines(set))
	t.churn()
	t.snapshots(set)

	half := int(t.info("used_memory") / 2)
	t.call("CONFIG SET maxmemory-policy allkeys-lru")
	t.phase("evicting half", func() {
		t.call(fmt.Sprint("CONFIG SET maxmemory ", half))
		for t.info("used_memory") > 1.05*float64(half) {
			t.call("GET key:1")
		}
	})
	t.call("CONFIG SET maxmemory 0")
	t.meanwhile("FLUSHALL ASYNC of half", "FLUSHALL ASYNC", "GET other", "INFO memory", "lazyfree_pending_objects:0")

	t.call("DEBUG SET-ACTIVE-EXPIRE 0")
	t.sendAll(t.pipelines(set + " PX 1"))
	t.meanwhile("all expiring", "DEBUG SET-ACTIVE-EXPIRE 1", "GET other", "DBSIZE", ":0\r\n")
}

func oneKey(add string) func(*trial) {
	return func(t *trial) {
		t.grow(t.pipelines(add))
		t.snapshots(add)
		t.meanwhile("UNLINK", "UNLINK key", "GET other", "INFO memory", "lazyfree_pending_objects:0")
	}
}

func library() ([]string, error) {
	return []string{"node", filepath.Join(servers.Root(), "tests/bench/library-server.mjs")}, nil
}

func BenchmarkGrowth(b *testing.B) {
	sizes := []int{*usualSize, 10 * *usualSize}
	b.ReportMetric(0, "ns/op")
	fmt.Printf("\nGrowth: nanoseconds an element / the longest wait for a reply in milliseconds, with a client at work throughout\n"+
		"Target: level at ten times the size, and no stall\n%-24s %-31s %-31s %s\n%-24s%s\n", "", "Redis 7.2.11", "native", "npm library",
		"elements", strings.Repeat(fmt.Sprintf(" %-15d %-15d", sizes[0], sizes[1]), 3))
	for _, c := range []struct {
		name string
		run  func(*trial)
	}{
		{"Many keys", (*trial).manyKeys},
		{"One hash", oneKey("HSET key field:# value:#")},
		{"One sorted set", oneKey("ZADD key # member:#")},
		{"One list", oneKey("RPUSH key item:#")},
	} {
		if !wanted(c.name) {
			continue
		}
		var trials []*trial
		for _, program := range []servers.Program{servers.Redis7, servers.Redglass, library} {
			for _, size := range sizes {
				p := start(b, program)
				trials = append(trials, &trial{peer: p, wire: p.dial(), size: size})
				c.run(trials[len(trials)-1])
				p.Kill()
			}
		}
		printTrials(c.name, trials)
	}
}

func printTrials(title string, trials []*trial) {
	fmt.Println(title)
	for i, first := range trials[0].outcomes {
		fmt.Printf("  %-22s", first.name)
		for _, t := range trials {
			cell := fmt.Sprintf("%.0f", t.outcomes[i].each)
			if longest := t.outcomes[i].longestMs; longest > 0 {
				cell += fmt.Sprintf(" / %.1f", longest)
			}
			fmt.Printf(" %-15s", cell)
		}
		fmt.Println()
	}
}
