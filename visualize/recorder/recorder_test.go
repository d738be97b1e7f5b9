package recorder

import (
	"slices"
	"strings"
	"testing"

	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/trace"
	v "github.com/redglass/redglass/visualize"
)

// captions returns the English captions, each after the name of its view.
func captions(r Recording) string {
	var all strings.Builder
	for _, f := range r.Frames {
		all.WriteString(f.Window.View + ": " + say(f.Caption) + "\n")
	}
	return all.String()
}

func last(r Recording) *v.Frame { return r.Frames[len(r.Frames)-1] }

// Each case is commands, of which the last is watched, and what its captions say, in order.
func TestStories(t *testing.T) {
	long := strings.Repeat("x", 250)
	for commands, story := range map[string][]string{
		"SET k 12":                            {"sds: Store the value as int."},
		"HSET k f " + long:                    {"dict: Encoded as hashtable from the start."},
		"SET k v; GET k":                      {"sds: Read the value, which is embstr."},
		"SET k v; APPEND k w":                 {"sds: Grow with room to spare. 2 bytes do not fit in 1", "Append 1 byte."},
		"SET k v; GET missing":                {"keyspace: Pick the bucket.", "keyspace: Not there."},
		"SET k v; DEL k":                      {"keyspace: Unlink.", "k is gone"},
		"SET k v; EXPIRE k 9":                 {"This is the expiry table", "The key expires in 9 s."},
		"MSET a 1 b 1 c 1 d 1; SET e v":       {"keyspace: Start to grow. 4 entries in 4 buckets", "sds: Store"},
		"RPUSH k a; LPOP k":                   {"listpack: Remove 1 entry.", "keyspace: Unlink."},
		"RPUSH k a b; LPUSH k ccc":            {"listpack: Insert 1 entry. 6 bytes shift right to make room for 5."},
		"HSET k f v; HLEN k":                  {"listpack: Read the count."},
		"HSET k f v; HSET k g " + long:        {"It has 250 bytes and hash-max-listpack-value allows 64", "dict: Now a hash table."},
		"HSET k f " + long + "; HSET k f new": {"dict: Found.", `holds "new"`},
		"SADD k 1 2; SADD k 70000":            {"70000 does not fit in 2 bytes", "Widen 2. It was at byte 2 and is now at 4.", "takes slot 2"},
		"SADD k 1; SADD k a":                  {"intset: The new member is no integer.", "listpack: Now a listpack."},
		"CONFIG SET zset-max-listpack-entries 2; ZADD k 1 a 2 b; ZADD k 3 c": {
			"zset-max-listpack-entries allows 2, and this command needs room for 3.", "skiplist: Now a skiplist", "Draw a height.", "c goes in after b"},
		"ZADD k 1 a 2 b 3 " + long + "; ZSCORE k b": {"skiplist: The table finds b. One hash gives its score, 2,"},
		"ZADD k 1 a 2 b 3 " + long + "; ZRANK k b":  {"b is number 2", "1 from the lowest and 1 from the highest"},
		"GEOADD k 13.361389 38.115556 Palermo":      {"geo: Turn Palermo into a score.", "3479099956230698", "geo: 1 place in a sorted set."},
		"GEOADD k 13.361389 38.115556 Palermo 15.087269 37.502669 Catania; GEOSEARCH k FROMLONLAT 15 37 BYRADIUS 200 km": {
			"geo: Cover the area", "Keep Palermo. It is 190.4 km from the centre"},
		"SET k v; LPUSH k a":             {"sds: The command stops with an error. k holds a value of type string"},
		"GET missing":                    {"keyspace: The database is empty."},
		"SETBIT k 9 1":                   {"bitmap: Set bit 9 to 1. It was 0, and is in byte 1."},
		"XADD k 1-1 f v; XADD k 1-2 f w": {"stream: Append 1-2. It has the fields of"},
	} {
		b, lines := newBench(t, 1), strings.Split(commands, "; ")
		for _, line := range lines[:len(lines)-1] {
			b.quietly(1, line)
		}
		told := captions(b.record(lines[len(lines)-1]))
		for rest := told; len(story) > 0; story = story[1:] {
			var found bool
			if _, rest, found = strings.Cut(rest, story[0]); !found {
				t.Errorf("%.70s does not go on to %q in:\n%s", commands, story[0], told)
				break
			}
		}
	}
}

func TestEveryCommandOnAKeyHasAFrame(t *testing.T) {
	for _, w := range workloads(t) {
		b := newBench(t, 3)
		touched := false
		b.node.Trace.Attach(trace.ObserverFunc(func(step trace.Step) {
			if found, ok := step.(server.KeyFound); ok && found.Entry != nil {
				touched = true
			}
			b.Observe(step)
		}))
		for _, args := range w.commands(3, 80) {
			touched = false
			if b.session.Do(args...); len(b.Take().Frames) == 0 && touched {
				t.Errorf("%q has no frame", args)
			}
		}
	}
}

func TestALongCommandIsCappedAndStillCounted(t *testing.T) {
	b := newBench(t, 1)
	b.quietly(500, "HSET k field%d v")
	search := b.record("HGET k field499")
	if len(search.Frames) != maxRun+1 || !strings.Contains(captions(search), "after 500 comparisons") {
		t.Errorf("the search is told as:\n%s", captions(search))
	}
	if i := slices.IndexFunc(search.Work, func(c Count) bool { return c.Label.ID == "work.comparisons" }); search.Work[i].N != 500 {
		t.Errorf("the work is %v", search.Work)
	}
	b.node.Trace.Attach(b.Recorder)
	b.session.Do("EVAL", "for i=1,600 do redis.call('HSET','h',i,i) end", "0")
	loop := b.Take()
	if len(loop.Frames) > MaxSteps+maxMilestones+1 || last(loop).Caption.ID != "value.omitted" {
		t.Errorf("the loop has %d frames, ending with %q", len(loop.Frames), last(loop).Caption.ID)
	}
	if !strings.Contains(captions(loop), "hash-max-listpack-entries allows 512") {
		t.Error("the conversion in the loop is not shown")
	}
}

func TestABulkLoadIsNotWatchedToItsEnd(t *testing.T) {
	b := newBench(t, 1)
	b.node.Trace.Attach(b.Recorder)
	b.session.Do("EVAL", "for i=1,10000 do redis.call('ZADD','k',i,i) end", "0")
	load := b.Take()
	if end := last(load); !load.CutShort || end.Caption.ID != "value.cut-short" || end.View != "skiplist" {
		t.Errorf("the load ends with %s", say(end.Caption))
	}
	if b.session.Do("ZCARD", "k"); !strings.Contains(captions(b.Take()), "10,000") {
		t.Error("the next command is not watched")
	}
}

func TestPins(t *testing.T) {
	b := newBench(t, 1)
	b.quietly(1, "MSET a 1 b 2")
	b.Pin = Pin{Key: []byte("a")}
	if other, own := b.record("INCR b"), b.record("MGET b a"); len(other.Frames) != 0 || len(own.Frames) != 1 || string(own.Key) != "a" {
		t.Errorf("pinned on a key, the recorder tells:\n%s%s", captions(other), captions(own))
	}
	b.Pin = Pin{View: Keyspace}
	if told := captions(b.record("HSET h f v")); strings.Contains(told, "listpack:") || !strings.Contains(told, "keyspace: Link at the head.") {
		t.Errorf("pinned on the keyspace, the recorder tells:\n%s", told)
	}
}

func TestAnEntryKeepsItsIDAsItMoves(t *testing.T) {
	b := newBench(t, 1)
	b.quietly(1, "CONFIG SET hash-max-listpack-entries 0")
	b.quietly(5, "HSET k f%d v")
	frames := b.record("HGET k f0").Frames
	picked, moved := frames[0], frames[1]
	id := v.ElementID([]byte(moved.Caption.Args[0].(v.Datum).String()))
	if from, to := picked.Find(id), moved.Find(id); from.Right() > picked.Width/2 || to.X < moved.Width/2 {
		t.Errorf("the entry goes from %v to %v", from.Rect, to.Rect)
	}
}

func TestTheCascadeRunsInTheZiplistOnly(t *testing.T) {
	b := newBench(t, 1)
	b.quietly(20, "RPUSH k "+strings.Repeat("x", 250))
	b.Pin.View = "ziplist"
	before := b.Still(0, []byte("k"), v.Window{View: "ziplist"})
	after := last(b.record("LPUSH k " + strings.Repeat("y", 300)))
	growth := func(id string) int { return after.Find(id).Text.Args[0].(int) - before.Find(id).Text.Args[0].(int) }
	// Redis 6.2 and 7.2 grow by these amounts.
	if growth("ziplist") != 383 || growth("listpack") != 304 || after.Caption.Args[0] != 20 {
		t.Errorf("the ziplist grew by %d and the listpack by %d: %s", growth("ziplist"), growth("listpack"), say(after.Caption))
	}
}

func TestTheTrueCountIsOnlyShownIfEveryAdditionWasSeen(t *testing.T) {
	b := newBench(t, 1)
	b.record("PFADD k a b c a")
	if got := say(last(b.record("PFCOUNT k")).Find("truth").Text); got != "3" {
		t.Errorf("the true count is %s", got)
	}
	b.quietly(1, "PFADD k d")
	if got := say(last(b.record("PFCOUNT k")).Find("truth").Text); got != "?" {
		t.Errorf("the true count is %s after an addition that nobody saw", got)
	}
}

func TestAFalsePositiveIsCalledOne(t *testing.T) {
	b := newBench(t, 1)
	b.record("BF.RESERVE k 0.5 8")
	b.record("BF.MADD k a b c d e f")
	if told := captions(b.record("BF.EXISTS k a")); !strings.Contains(told, "Probably there.") {
		t.Errorf("a member is told as %s", told)
	}
	const strangers = "BF.MEXISTS k 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30"
	yes := 0
	for _, answer := range b.session.Do(strings.Fields(strangers)...).Items {
		yes += int(answer.Int)
	}
	if got := strings.Count(captions(b.record(strangers)), "A false positive."); got != yes || yes == 0 {
		t.Errorf("%d of %d false positives are called so", got, yes)
	}
}
