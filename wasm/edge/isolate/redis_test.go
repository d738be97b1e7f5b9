package isolate

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/redglass/redglass/wasm/edge/wire"
)

func TestARequestIsOneRow(t *testing.T) {
	h := start(t)
	h.do("PING")
	before := h.rows
	h.do("SET a 1", "RPUSH b 1 2", "INCR a")
	h.hibernate()
	h.expect(h.do("GET a", "LLEN b"), `[{"result":"2"},{"result":2}]`)
	if h.rows != before+1 {
		t.Errorf("wrote %d rows", h.rows-before)
	}
}

func TestTheLogStaysShortInRows(t *testing.T) {
	h := start(t)
	for range 20_000 {
		h.do("INCR n")
	}
	rows := 0
	for _, file := range h.tables[0] {
		rows += len(file)
	}
	h.hibernate()
	if h.expect(h.do("GET n"), `"20000"`); rows > 17_000 {
		t.Errorf("%d rows are stored", rows)
	}
}

func TestALongLogIsLoadedOnlyOnce(t *testing.T) {
	h := start(t)
	for range 5 {
		h.do("SET k " + strings.Repeat("x", 1<<20))
	}
	h.expect(h.do("INFO persistence"), "aof_current_size:524")
	h.hibernate()
	h.expect(h.do("INFO persistence"), "aof_rewrites:1")
}

func TestWhatWouldBeLostOrUnsafeIsOff(t *testing.T) {
	h := start(t)
	for _, command := range []string{
		"DEBUG SLEEP 1", "REPLICAOF host 1", "SLAVEOF host 1", "MIGRATE host 1 k 0 1", "SHUTDOWN", "SYNC", "SAVE",
		"CONFIG SET appendonly no", "CLIENT PAUSE 1000", "CLIENT TRACKING on",
	} {
		h.expect(h.do(command), "is off at the edge")
		h.expect(h.request("/multi-exec", 0, command), "EXECABORT")
	}
	h.expect(h.do("ACL SETUSER default off"), "no users or passwords")
	for _, command := range []string{"MULTI", "WATCH k", "SUBSCRIBE news", "HELLO 3", "CLIENT REPLY OFF", "QUIT", "BLPOP k 0"} {
		h.expect(h.do(command, "PING"), `needs a WebSocket"},{"result":"PONG"}]`)
	}
	h.expect(h.request("/multi-exec", 0, "SET k 1", "EXEC", "GET k"), "EXECABORT")
	h.do("SELECT 1", "SET k 1")
	h.expect(h.do("GET k"), "null")
}

func TestTheReadOnlyTokenReadsOnlyWhatItCanName(t *testing.T) {
	h := start(t)
	load := func(source string) string { return h.do("SCRIPT LOAD " + source)[len(`[{"result":"`):][:40] }
	getter, lister := load("return(redis.call('GET','k'))"), load("return(redis.call('KEYS','*'))")
	h.do("SET k v")
	before := h.rows
	h.expect(h.request("/pipeline", wire.ReadOnly, "GET k", "EVALSHA_RO "+getter+" 0"), `[{"result":"v"},{"result":"v"}]`)
	for _, command := range []string{
		"SET k 1", "GETEX k", "KEYS *", "SCAN 0", "RANDOMKEY", "SORT_RO k BY *", "PUBLISH news 1", "PUBSUB CHANNELS",
		"EVAL return 0", "EVAL_RO return 0", "EVALSHA " + getter + " 0", "EVALSHA_RO " + lister + " 0", "SCRIPT FLUSH",
		"FUNCTION LIST", "CONFIG GET *", "INFO", "SLOWLOG GET", "CLIENT LIST", "CLIENT KILL ID 1", "MEMORY STATS",
	} {
		h.expect(h.request("/pipeline", wire.ReadOnly, command), "the read-only token cannot")
	}
	if h.rows != before {
		t.Errorf("wrote %d rows", h.rows-before)
	}

	h.send(0, wire.Event{Kind: wire.Connect, ID: 1, Number: int(wire.ReadOnly)})
	receive := func(text string) (all string) {
		for _, a := range h.send(0, wire.Event{Kind: wire.Receive, ID: 1, Body: []byte(text + "\r\n")}) {
			if a.Kind != wire.Save {
				all += a.Head + string(a.Body)
			}
		}
		return all
	}
	receive("RESET\r\nHELLO 2 AUTH default x\r\nAUTH default x")
	for _, command := range []string{"SET k 1", "MONITOR", "PSUBSCRIBE *", "SUBSCRIBE __keyevent@0__:set"} {
		h.expect(receive(command), "-NOPERM")
	}
	h.expect(receive("SUBSCRIBE news"), ":1")
	h.expect(receive("SUBSCRIBE "+strings.Repeat("x", 20_000)), "too many subscriptions")
}

func TestAlarmsComeAtDeadlinesButLetTheObjectSleep(t *testing.T) {
	h := start(t)
	began := h.now
	expectWake := func(after time.Duration) {
		t.Helper()
		if got := time.UnixMilli(h.wakeAt).Sub(began); got != after {
			t.Errorf("the alarm is set for %v, want %v", got, after)
		}
		h.now, h.wakeAt = time.UnixMilli(h.wakeAt), 0
		h.hibernate()
		h.send(0, wire.Event{Kind: wire.Alarm})
	}
	if h.do("SET forever 1"); h.wakeAt != 0 {
		t.Error("an alarm is set with nothing to expire")
	}
	h.do("SET c 1 EX 3600")
	h.do("SET a 1 EX 5", "SET b 1 EX 6")
	expectWake(5*time.Second + time.Millisecond)
	expectWake(35*time.Second + time.Millisecond)
	expectWake(time.Hour + time.Millisecond)
	h.expect(h.do("DBSIZE"), `{"result":1}`)
}

func TestShardsAnswerAsOneDoes(t *testing.T) {
	key := rapid.SampledFrom(strings.Fields("a b c d e {a}x"))
	templates := rapid.SampledFrom([]string{
		"SET K 1", "INCR K", "RPUSH K 1", "MGET K K K K", "DEL K K", "EXISTS K K K", "UNLINK K", "DBSIZE", "FLUSHALL",
		"KEYS K", "MGET", "NOPE K", "PUBLISH K 1", "FLUSHALL nonsense", "SCAN x",
	})
	one, many := start(t), start(t, "shards: 3")
	rapid.Check(t, func(t *rapid.T) {
		commands := rapid.SliceOfN(templates, 1, 8).Draw(t, "templates")
		for i := range commands {
			for strings.Contains(commands[i], " K") {
				commands[i] = strings.Replace(commands[i], " K", " "+key.Draw(t, "key"), 1)
			}
		}
		if got, want := many.do(commands...), one.do(commands...); got != want {
			t.Fatalf("%q gave %s, want %s", commands, got, want)
		}
	})
}

func TestNoShardAnswersForAnother(t *testing.T) {
	h := start(t, "shards: 4")
	for _, command := range []string{
		"MSET a 1 b 1", "SUNION a b", "EVAL return(redis.call('GET','b')) 1 a", "EVAL return(redis.call('GET','a')) 0",
		"EVAL return(redis.call('DBSIZE')) 0",
	} {
		h.expect(h.do(command), "CROSSSLOT")
	}
	h.expect(h.request("/multi-exec", 0, "FLUSHALL"), "CROSSSLOT")
	h.expect(h.do("SORT a GET *"), "denied")
	h.expect(h.do("SELECT 1"), "only database 0")
}

// fill returns how many mebibytes were taken before the first error.
func (h *testHost) fill() int {
	for n := range 64 {
		if strings.Contains(h.do(fmt.Sprint("SETRANGE ", n, " 1000000 x")), "OOM") {
			return n
		}
	}
	return 64
}

func TestTheBudgetIsOfRealMemoryAndForAllObjects(t *testing.T) {
	for _, c := range []struct {
		settings      []string
		garbage, want int
	}{
		{nil, 0, 32},
		{[]string{"shards: 4"}, 0, 32},
		{nil, 12 << 20, 20},
		{[]string{"origin: http://origin.test"}, 0, 20},
	} {
		h := start(t, c.settings...)
		h.garbage = c.garbage
		if got := h.fill(); got < c.want-3 || got > c.want+1 {
			t.Errorf("%v with %d other bytes took %d MiB, want about %d", c.settings, c.garbage, got, c.want)
		}
	}
}

func TestShardsThatGrewApartTakeTurns(t *testing.T) {
	h := start(t, "shards: 2")
	for _, tag := range []string{"{a}", "{b}"} {
		h.hibernate()
		for n := range 24 {
			h.expect(h.do(fmt.Sprint("SETRANGE ", tag, n, " 1000000 x")), "1000001")
		}
	}
	if h.expect(h.do("DBSIZE"), "48"); h.used() > Budget {
		t.Errorf("%d bytes are in memory", h.used())
	}
}

func TestOneCommandCannotDoubleTheData(t *testing.T) {
	h := start(t)
	for range 8 {
		h.do("RPUSH list " + strings.Repeat("x", 3<<20))
	}
	h.expect(h.do("COPY list copy"), "OOM")
	h.expect(h.do("KEYS *"), `["list"]`)
}
