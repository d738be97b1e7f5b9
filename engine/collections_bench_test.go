package engine_test

import (
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/resp"
)

// BenchmarkListsAndHashes times commands from request bytes to reply bytes, on values of each encoding.
// A case of two commands leaves its key as it found it.
func BenchmarkListsAndHashes(b *testing.B) {
	for _, size := range []int{10, 400, 100_000} {
		middle := strconv.Itoa(size / 2)
		for _, commands := range []string{
			"LPUSH l value;RPOP l", "RPUSH l value;LPOP l", "LMOVE l l LEFT RIGHT", "LRANGE l 0 99", "LINDEX l " + middle,
			"LPOS l item:" + middle, "LSET l " + middle + " value",
			"HGET h item:" + middle, "HSET h item:" + middle + " value", "HSET h new value;HDEL h new", "HINCRBY h n 1",
			"HINCRBYFLOAT h n 0.25", "HGETALL h", "HEXPIRE h 100 FIELDS 1 item:1;HPERSIST h FIELDS 1 item:1",
		} {
			b.Run(strconv.Itoa(size)+"/"+commands, func(b *testing.B) {
				n, session := filled(b, 1, size)
				repeat(b, n, session, commands)
			})
		}
	}
}

// repeat times commands that are separated by semicolons.
func repeat(b *testing.B, n *engine.Node, session *engine.Session, commands string) {
	var request []byte
	for command := range strings.SplitSeq(commands, ";") {
		request = resp.AppendCommand(request, strings.Fields(command)...)
	}
	b.ReportAllocs()
	for b.Loop() {
		session.Feed(request)
		n.Release()
		if reply := session.Unsent(); len(reply) == 0 || reply[0] == '-' {
			b.Fatalf("the reply is %q", reply)
		}
		session.Sent(len(session.Unsent()))
	}
}

// BenchmarkListAndHashHeap reports the live Go heap as a multiple of what Redis would allocate.
func BenchmarkListAndHashHeap(b *testing.B) {
	live := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	for _, size := range []int{1, 10, 400, 100_000} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			for b.Loop() {
				before := live()
				n, _ := filled(b, 100_000/size, size)
				b.ReportMetric((live()-before)/float64(n.Space.Footprint()), "heap/redis")
			}
		})
	}
}

// filled returns a node with that many lists and hashes of the given size. The first are l and h.
func filled(b *testing.B, keys, size int) (*engine.Node, *engine.Session) {
	n, err := engine.New(engine.Options{})
	if err != nil {
		b.Fatal(err)
	}
	session := n.Session()
	for key := range keys {
		suffix := strings.TrimLeft(strconv.Itoa(key), "0")
		for i := range size {
			item := "item:" + strconv.Itoa(i)
			session.Do("RPUSH", "l"+suffix, item)
			session.Do("HSET", "h"+suffix, item, "value")
		}
	}
	return n, session
}
