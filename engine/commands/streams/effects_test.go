package streams_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

// logged returns a node that appends its effects to log.
func logged(t rapid.TB, log *[][]string, nodeEntries string) *engine.Node {
	settings := []config.Pair{{Name: "stream-node-max-entries", Value: nodeEntries}}
	n, err := engine.New(engine.Options{Now: time.UnixMilli(1000), Settings: settings})
	if err != nil {
		t.Fatal(err)
	}
	n.Follow(server.ToReplicas, func(_ int, command []byte) {
		value, _, _ := resp.ReadValue(command)
		var args []string
		for _, arg := range value.Items {
			args = append(args, string(arg.Text))
		}
		if args[0] != "MULTI" && args[0] != "EXEC" {
			*log = append(*log, args)
		}
	})
	return n
}

func TestEffectsLeaveNothingToTimeOrLayout(t *testing.T) {
	var log [][]string
	session := logged(t, &log, "2").Session()
	for _, step := range [][2]string{
		{"XADD s * f v", "[[xadd s 1000-0 f v]]"},
		{"XADD s 1000-* f v", "[[xadd s 1000-1 f v]]"},
		{"XADD s MAXLEN ~ 2 LIMIT 5 2000 f v", "[[xadd s MAXLEN = 3 LIMIT 5 2000 f v]]"},
		{"XTRIM s MINID ~ 1500", "[[xtrim s MINID = 2000-0]]"},
		{"XGROUP CREATE s g 0", "[[XGROUP CREATE s g 0]]"},
		{"XREADGROUP GROUP g a STREAMS s 0", "[[XGROUP CREATECONSUMER s g a]]"},
		{
			"XREADGROUP GROUP g a STREAMS s >",
			"[[XCLAIM s g a 0 2000-0 TIME 1000 RETRYCOUNT 1 FORCE JUSTID LASTID 2000-0] [XGROUP SETID s g 2000-0 ENTRIESREAD 3]]",
		},
		{"XREADGROUP GROUP g a STREAMS s >", "[]"},
		{"XCLAIM s g a 0 2000 IDLE 300", "[[XCLAIM s g a 0 2000-0 TIME 700 RETRYCOUNT 2 FORCE JUSTID LASTID 2000-0]]"},
		{"XCLAIM s g a 5000 2000 LASTID 3000", "[[XGROUP SETID s g 3000-0 ENTRIESREAD 3]]"},
	} {
		log = nil
		session.Do(strings.Fields(step[0])...)
		if got := fmt.Sprint(log); got != step[1] {
			t.Errorf("%s\ngot  %s\nwant %s", step[0], got, step[1])
		}
	}
}

func TestReplayGivesTheSameStream(t *testing.T) {
	commands := rapid.StringMatching(strings.Join([]string{
		`XADD s (MAXLEN ~ [2-6] |MINID ~ 1000-\d )?\* f \d`, `XADD s \* f \d`, `XDEL s 1000-\d`, `XTRIM s MAXLEN ~ \d`,
		`XREADGROUP GROUP g [ab] COUNT [12] (NOACK )?STREAMS s [>>0]`, `XACK s g 1000-\d`, `XGROUP SETID s g 1000-\d`,
		`XCLAIM s g [bc] 0 1000-\d( FORCE)?( JUSTID)?( LASTID 1000-\d)?`, `XAUTOCLAIM s g [ac] 0 0 COUNT 2`,
	}, "|"))
	// How the nodes are cut may differ, and so may when a consumer was last active.
	incidental := regexp.MustCompile(`(radix-tree-\w+|active-time) \S+`)
	describe := func(s *engine.Session) string {
		return incidental.ReplaceAllString(flatten(s.Do("XINFO", "STREAM", "s", "FULL", "COUNT", "0")), "")
	}
	rapid.Check(t, func(t *rapid.T) {
		var log [][]string
		master, replica := logged(t, &log, "2").Session(), logged(t, new([][]string), "3").Session()
		master.Do("XGROUP", "CREATE", "s", "g", "0", "MKSTREAM")
		for _, command := range rapid.SliceOfN(commands, 20, 60).Draw(t, "commands") {
			master.Do(strings.Fields(command)...)
		}
		for _, effect := range log {
			if err := replica.Do(effect...).Err(); err != nil {
				t.Fatalf("%s: %v", effect, err)
			}
		}
		if got, want := describe(replica), describe(master); got != want {
			t.Fatalf("replica: %s\nmaster:  %s", got, want)
		}
	})
}

func flatten(v resp.Value) string {
	if !v.IsAggregate() {
		return string(v.Text)
	}
	var items []string
	for _, item := range v.Items {
		items = append(items, flatten(item))
	}
	return fmt.Sprint(items)
}

// The figures are what MEMORY USAGE with SAMPLES 0 gave on Redis 7.2.11 after the same commands.
func TestMemoryUsageIsRedis(t *testing.T) {
	session := logged(t, new([][]string), "100").Session()
	for i := range 5000 {
		session.Do("XADD", "s5000", fmt.Sprint(1700000000000+7*i), "f", fmt.Sprint("v", i))
	}
	session.Do("XGROUP", "CREATE", "s5000", "g", "0")
	for _, step := range []struct {
		command string
		bytes   int64
	}{{"XLEN s5000", 115160}, {"XREADGROUP GROUP g alice COUNT 1000 STREAMS s5000 >", 1161877}, {"XTRIM s5000 MAXLEN 20", 1051445}} {
		session.Do(strings.Fields(step.command)...)
		if got := session.Do("MEMORY", "USAGE", "s5000").Int; got < step.bytes*99/100 || got > step.bytes*101/100 {
			t.Errorf("after %s: %d bytes, want %d", step.command, got, step.bytes)
		}
	}
}
