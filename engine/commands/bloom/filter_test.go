package bloom_test

import (
	"strings"
	"testing"

	"github.com/redglass/redglass/engine"
)

// Redis 7.2 has no Bloom filter to record from, so these replies follow the documentation of its module.
func TestReplies(t *testing.T) {
	const wrongType = "-WRONGTYPE Operation against a key holding the wrong kind of value"
	const tooLarge = "-ERR filter exceeds maximum allowed size (proto-max-bulk-len)"
	n, err := engine.New(engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	session := n.Session()
	for _, step := range []struct {
		command, reply string
		resp3          bool
	}{
		{command: "BF.ADD f a", reply: ":1"},
		{command: "BF.ADD f a", reply: ":0"},
		{command: "BF.INFO f", reply: "*10 +Capacity :100 +Size :240 +Number of filters :1 +Number of items inserted :1 +Expansion rate :2"},
		{command: "BF.MADD f a b", reply: "*2 :0 :1"},
		{command: "BF.MEXISTS f b c", reply: "*2 :1 :0"},
		{command: "BF.CARD f", reply: ":2"},
		{command: "TYPE f", reply: "+MBbloom--"},
		{command: "BF.INFO f bogus", reply: "-ERR Invalid information value"},
		{command: "BF.RESERVE f 0.01 10", reply: "-ERR item exists"},

		{command: "BF.EXISTS none a", reply: ":0"},
		{command: "BF.CARD none", reply: ":0"},
		{command: "BF.INFO none", reply: "-ERR not found"},
		{command: "SET text x", reply: "+OK"},
		{command: "BF.EXISTS text a", reply: ":0"},
		{command: "BF.ADD text a", reply: wrongType},
		{command: "BF.CARD text", reply: wrongType},

		{command: "BF.RESERVE fixed 0.001 2 NONSCALING", reply: "+OK"},
		{command: "BF.MADD fixed a b c d", reply: "*3 :1 :1 -ERR non scaling filter is full"},
		{command: "BF.ADD fixed c", reply: "-ERR non scaling filter is full"},
		{command: "BF.INFO fixed EXPANSION", reply: "*1 $-1"},
		{command: "BF.RESERVE growing 0.001 1 EXPANSION 3", reply: "+OK"},
		{command: "BF.MADD growing a b", reply: "*2 :1 :1"},
		{command: "BF.INFO growing CAPACITY", reply: "*1 :4"},

		{command: "BF.RESERVE x abc 10", reply: "-ERR bad error rate"},
		{command: "BF.RESERVE x 1 10", reply: "-ERR error rate must be in the range (0.000000, 1.000000)"},
		{command: "BF.RESERVE x 0.1 9999999999999", reply: "-ERR capacity must be in the range [1, 1073741824]"},
		{command: "BF.RESERVE x 0.1 10 EXPANSION 2 NONSCALING", reply: "-ERR Nonscaling filters cannot expand"},
		{command: "BF.RESERVE x 1e-9 1000000000", reply: tooLarge},
		{command: "EXISTS x", reply: ":0"},

		{command: "BF.MEXISTS f b c", reply: "*2 #t #f", resp3: true},
		{command: "BF.INFO f ITEMS", reply: "%1 +Number of items inserted :2", resp3: true},
	} {
		if step.resp3 {
			session.Do("HELLO", "3")
		}
		session.Feed([]byte(step.command + "\r\n"))
		n.Drain()
		got := strings.TrimSpace(strings.ReplaceAll(string(session.Unsent()), "\r\n", " "))
		if session.Sent(len(session.Unsent())); got != step.reply {
			t.Errorf("%s\ngot  %s\nwant %s", step.command, got, step.reply)
		}
	}
}
