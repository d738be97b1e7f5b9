package switchboard

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

func start(t interface{ Fatal(...any) }) *Board {
	b := New()
	var err error
	if b.Node, err = engine.New(engine.Options{}); err != nil {
		t.Fatal(err)
	}
	return b
}

func request(command string) []byte { return resp.AppendCommand(nil, strings.Fields(command)...) }

func words(command string) (packed []byte) {
	for word := range strings.FieldsSeq(command) {
		packed = append(append(packed, byte(len(word))), word...)
	}
	return packed
}

func readFrames(frames []byte) (all []string) {
	for len(frames) > 0 {
		word := func(i int) uint32 { return binary.LittleEndian.Uint32(frames[4*i:]) }
		all = append(all, fmt.Sprintf("%d %d %q", word(0), word(1), frames[12:12+word(2)]))
		frames = frames[12+word(2):]
	}
	return all
}

func TestAQuietTurnTellsWhatAWholeOneWould(t *testing.T) {
	commands := rapid.SampledFrom([]string{
		"SET a 1", "SET a 1 PX 2", "GET a", "DEL a", "LPUSH a x", "LPUSH list x", "BLPOP list 0.002", "BLPOP list 0", "UNKNOWN a", "GET",
		"MULTI", "EXEC", "WATCH a", "HELLO 3", "PSUBSCRIBE *", "SSUBSCRIBE a", "SPUBLISH a x", "RESET", "QUIT", "POST a", "SHUTDOWN",
		"CONFIG SET requirepass secret", "AUTH secret", "DEL 1 2 3 4 5 6 7 8 9 10",
		"CLIENT TRACKING on BCAST", "CLIENT TRACKING on", "CLIENT REPLY SKIP", "CLIENT PAUSE 2 WRITE", "CLIENT UNPAUSE",
		"CONFIG SET notify-keyspace-events KA", "CONFIG SET appendonly yes", "WAITAOF 1 0 2", "EVAL return(redis.call('incr','a')) 0",
	})
	rapid.Check(t, func(t *rapid.T) {
		quick, whole, now := start(t), start(t), int64(0)
		for range 40 {
			now += max(rapid.Int64Range(-20, 2).Draw(t, "wait"), 0)
			id, command := rapid.Uint32Range(1, 3).Draw(t, "id"), commands.Draw(t, "command")
			take, sent := quick.Submit, request(command)
			if rapid.Bool().Draw(t, "in words") {
				take, sent = quick.Call, words(command)
			}
			got, bare := take(id, sent, now)
			if bare {
				got = appendFrame(nil, id, answer, got)
			}
			whole.Node.Advance(time.UnixMilli(now))
			whole.connection(id).submit(request(command))
			if got, want := readFrames(got), readFrames(whole.settle()); !slices.Equal(got, want) {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	})
}

func TestPlainCommandsGetBareAnswers(t *testing.T) {
	b := start(t)
	b.Advance(0)
	for _, c := range [][2]string{{"SET a 1", "+OK\r\n"}, {"INCR a", ":2\r\n"}, {"GET a", "$1\r\n2\r\n"}} {
		if got, bare := b.Call(1, words(c[0]), 0); !bare || string(got) != c[1] {
			t.Errorf("%s: got %q, bare: %v", c[0], got, bare)
		}
	}
}

// BenchmarkCall runs the Go of one call with no host, for profiling.
func BenchmarkCall(b *testing.B) {
	board := start(b)
	var requests [][]byte
	for i := range 1000 {
		key := strconv.Itoa(i)
		requests = append(requests, words("SET "+key+" value"), words("GET "+key), words("INCR n"+key))
	}
	for i := 0; b.Loop(); i++ {
		board.Call(1, requests[i%len(requests)], int64(i/2000))
	}
}

func TestAnAbandonedScriptEndsTheNodeAtOnce(t *testing.T) {
	b := New()
	var err error
	options := engine.Options{Host: server.Host{Abandon: b.Abandon}, Settings: []config.Pair{{Name: "lua-instruction-limit", Value: "10000"}}}
	if b.Node, err = engine.New(options); err != nil {
		t.Fatal(err)
	}
	b.Advance(0)
	output, bare := b.Submit(1, resp.AppendCommand(nil, "EVAL", "redis.call('SET', 'a', 1) while true do end", "0"), 0)
	if bare || !strings.HasPrefix(readFrames(output)[0], fmt.Sprint("0 ", abandoned)) {
		t.Errorf("got %q, bare: %v", output, bare)
	}
}
