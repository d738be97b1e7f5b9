package workbench

import (
	"strings"
	"testing"

	g "maragu.dev/gomponents"

	"github.com/redglass/redglass/engine/digest"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/page/pagetest"
	"github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/mechanism"
	"github.com/redglass/redglass/visualize/recorder"
)

type route struct{ *Bench }

func (r route) Render(p *page.Page) g.Node { return r.Bench.Render(p, Parts{}) }

func open(t *testing.T) (tab *pagetest.Tab, b *Bench) {
	tab = pagetest.Show(t, func(p *page.Page) page.Route {
		b = Scratch(p, 7)
		return route{b}
	})
	return tab, b
}

func clickKey(tab *pagetest.Tab, name string) { tab.Click(visualize.IDOf("key", []byte(name))) }

func TestTheInputsReplayTheNode(t *testing.T) {
	tab, b := open(t)
	var inputs []Input
	b.OnInput = func(in Input) { inputs = append(inputs, in) }
	tab.Run("DEBUG POPULATE 50\nSADD s a b c d e f g\nSPOP s 3\nSET brief 1 PX 300\nSET lasting 1 EX 99\nQUIT")
	tab.Wait(1000)
	tab.Run("XADD x * f v\nSPOP s")

	_, again := open(t)
	for _, in := range inputs {
		again.Apply(in)
	}
	if digest.Of(again.Node.Space) != digest.Of(b.Node.Space) || again.Node.RandomID() != b.Node.RandomID() {
		t.Error("the replay ended elsewhere")
	}
}

func TestTheInspectorExplainsEachEncoding(t *testing.T) {
	long := strings.Repeat("x", 70)
	for commands, want := range map[string]string{
		"SET k 1":           "64-bit integer",
		"SET k text":        "44 bytes at most",
		"SET k " + long:     "allocation of its own",
		"RPUSH k a":         "fits in one node",
		"SADD k 1 2":        "set-max-intset-entries 512",
		"HSET k a 1":        "few and short",
		"HSET k a " + long:  "once crossed a limit",
		"XADD k * f v":      "only one encoding",
		"SADD k 1 2 3":      "entry 24 + name 8 + header 16 + value 16 (5.3 each)",
		"SET k 1 EX 7200":   "expires in120 min",
		"SET k 1\nUNLINK k": "k does not exist",
		"CONFIG SET list-max-listpack-size 1\nRPUSH k a b":       "outgrew one node",
		"CONFIG SET zset-max-listpack-entries 1\nZADD k 1 a 2 b": "may hold.zset-max-listpack-entries 1(default 128)",
	} {
		tab, _ := open(t)
		tab.Run(commands)
		tab.Expect(want)
	}
}

func TestAPinnedStageIgnoresOtherKeys(t *testing.T) {
	tab, b := open(t)
	tab.Run("HSET one a 1\nHSET two a 1")
	clickKey(tab, "one")
	tab.Click("bench.pin")
	if tab.Run("HSET two b 2"); string(b.shown().key) != "one" {
		t.Errorf("the stage went to %s", b.shown().key)
	}
	if tab.Run("HSET one b 2"); b.Player.Scene() == nil {
		t.Error("a command on the pinned key was not played")
	}
	tab.Click("bench.pin")
	if tab.Run("HSET two c 3"); string(b.shown().key) != "two" {
		t.Errorf("the stage stayed on %s", b.shown().key)
	}
}

func TestTheKeyListFindsOneKeyAmongManyAndMovesNoBucket(t *testing.T) {
	tab, b := open(t)
	tab.Run("CONFIG SET activerehashing no\n" + "DEBUG POPULATE 32768\nSET needle 1")
	tab.Expect("100 of 32769 keys")
	tab.Event("input", "key-filter", "key:1")
	clickKey(tab, "key:1")
	before := b.DB().Keys.RehashIndex()
	tab.Event("input", "key-filter", "need")
	clickKey(tab, "needle")
	if after := b.DB().Keys.RehashIndex(); before < 0 || after != before {
		t.Errorf("rehashidx went from %d to %d", before, after)
	}
}

func TestABugInAViewDoesNotCostTheCommand(t *testing.T) {
	p := page.New(nil)
	b := Scratch(p, 0)
	b.Recorder.Mechanisms = []recorder.Mechanism{{Name: "broken", View: brokenView{}}}
	b.Present("SET k v")
	if b.DB().Keys.Len() != 1 || b.fault != "oops" {
		t.Errorf("%d keys, and the fault is %q", b.DB().Keys.Len(), b.fault)
	}
}

type brokenView struct{ mechanism.View }

func (brokenView) Follow(trace.Step, bool) visualize.Scene { panic("oops") }
