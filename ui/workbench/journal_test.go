package workbench

import (
	"testing"

	"github.com/redglass/redglass/ui/page"
)

func TestAnIdleStretchIsOneInputHoweverTheTurnsFall(t *testing.T) {
	p := page.New(nil)
	b := Scratch(p, 0)
	b.Setup("PING")
	for turn := range int64(500) {
		p.Now += turn * turn % 700
		b.Run(p)
	}
	script, _ := b.ScriptTo(b.Mark())
	if len(script.Inputs) != 2 || int64(script.Inputs[1].Wakes) != p.Now/100 {
		t.Errorf("%d ms left %+v", p.Now, script.Inputs)
	}
}

func TestAFullJournalStartsAgainFromASnapshot(t *testing.T) {
	p := page.New(nil)
	b := Scratch(p, 0)
	first := b.Mark()
	for range MaxInputs + 1 {
		b.Setup("INCR n")
	}
	b.Run(p)
	b.Setup("INCR n")
	if _, ok := b.ScriptTo(first); ok {
		t.Error("the start is still kept")
	}
	script, _ := b.ScriptTo(b.Mark())
	again, err := Begin(p, script)
	if err != nil || !script.FromSnapshot || len(script.Inputs) != 1 {
		t.Fatalf("%v, with %d inputs", err, len(script.Inputs))
	}
	again.Redo(script.Inputs[0])
	if n := again.Node.Session().Do("INCRBY", "n", "0").Int; n != MaxInputs+2 {
		t.Errorf("n is %d", n)
	}
}

func TestAPausedBenchRests(t *testing.T) {
	p := page.New(nil)
	b := Scratch(p, 0)
	b.Clock = func(int64) int64 { return 99 }
	if b.Run(p); b.rest(p) != 100 {
		t.Errorf("it asks for a turn in %d ms", b.rest(p))
	}
}
