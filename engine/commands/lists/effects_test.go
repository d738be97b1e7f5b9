package lists_test

import (
	"strings"
	"testing"
	"time"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

var start = time.Unix(1_700_000_000, 0)

func TestFollowersGetCommandsThatCannotBlock(t *testing.T) {
	for command, effect := range map[string]string{
		"BLPOP none l 0":              "LPOP l",
		"BRPOP l 0":                   "RPOP l",
		"BLMPOP 0 1 l RIGHT COUNT 9":  "RPOP l 2",
		"BLMOVE l other left right 0": "LMOVE l other left right",
		"BRPOPLPUSH l l 0":            "RPOPLPUSH l l",
	} {
		n, err := engine.New(engine.Options{Now: start})
		if err != nil {
			t.Fatal(err)
		}
		var stream []byte
		n.Follow(server.ToReplicas, func(_ int, command []byte) { stream = append(stream, command...) })
		n.Session().Do(strings.Fields(command)...)
		n.Session().Do("RPUSH", "l", "a", "b")
		if want := resp.AppendCommand(resp.AppendCommand(nil, "RPUSH", "l", "a", "b"), strings.Fields(effect)...); string(stream) != string(want) {
			t.Errorf("%s gave followers %q, want %q", command, stream, want)
		}
	}
}

func TestAnExpiredListWakesNobody(t *testing.T) {
	n, err := engine.New(engine.Options{Now: start})
	if err != nil {
		t.Fatal(err)
	}
	n.Expiry.Off = true
	waiter, other := n.Session(), n.Session()
	waiter.Do("BLPOP", "l", "0")
	other.Do("SELECT", "1")
	other.Do("RPUSH", "l", "stale")
	other.Do("PEXPIRE", "l", "1")
	n.Advance(start.Add(time.Second))
	if other.Do("SWAPDB", "0", "1"); waiter.Waiting() == nil || n.Stats.Expired != 0 {
		t.Fatal("the waiter ran again")
	}
}
