package playground

import (
	"slices"
	"strings"
	"testing"

	"github.com/redglass/redglass/engine/digest"
	"github.com/redglass/redglass/ui/page/pagetest"
	"github.com/redglass/redglass/ui/text"
	"github.com/redglass/redglass/visualize"
)

func finish(t *testing.T, name string) (*pagetest.Tab, *Playground) {
	t.Helper()
	tab, pg := start(t, name)
	for waited := 0; len(pg.scratch.demo.beats) > 0; waited++ {
		if tab.Wait(1000); waited > 120 {
			t.Fatalf("%s is stuck at %q", name, pg.scratch.demo.beats[0])
		}
	}
	return tab, pg
}

func TestEachMechanismDemoShowsWhatItPromises(t *testing.T) {
	for name, promised := range map[string][]string{
		"evict":    {"eviction.touched", "eviction.over", "eviction.sampled", "eviction.missed", "eviction.fits"},
		"power":    {"disk.logged", "disk.written", "disk.synced"},
		"expire":   {"expiry.set", "expiry.overdue", "expiry.deleted", "expiry.round-repeats", "expiry.round-stops"},
		"lfu":      {"eviction.count-rises", "eviction.count-stays", "eviction.count-decayed", "eviction.fits"},
		"rewrite":  {"disk.forked", "disk.opened", "disk.copied", "disk.renamed", "disk.switched"},
		"block":    {"clients.blocks", "clients.woken", "clients.resumed"},
		"watch":    {"clients.ran-watch", "clients.queued", "clients.tripped", "clients.exec-refused"},
		"pipeline": {"clients.write", "clients.read-many", "clients.write-many"},
		"fan-out":  {"pubsub.lost", "pubsub.subscribed", "pubsub.delivered", "pubsub.matched"},
	} {
		tab, pg := finish(t, name)
		if strings.Contains(tab.Text(), "(error)") {
			t.Errorf("%s:\n%s", name, tab.Text())
		}
		expectCaptions(t, pg, name, promised)
	}
}

func TestAFailureShowsWhichWritesSurviveAndSparesTheOriginal(t *testing.T) {
	tab, pg := finish(t, "power")
	original := pg.bench()
	before := digest.Of(original.Node.Space)
	for failure, want := range map[string][2]string{
		"disk.crash":     {"Every write survived. The files gave back 4 keys", `"2"`},
		"disk.power-cut": {"Keys lost: 1. Back at an older state: 1. Just as before: 2.", `"1"`},
	} {
		tab.Click(failure)
		for _, frame := range pg.bench().Player.Scene().Frames {
			for _, lang := range []text.Lang{text.English, text.Chinese} {
				if err := visualize.Check(frame, lang.Spans); err != nil {
					t.Error(err)
				}
			}
		}
		tab.Wait(2000)
		tab.Expect(want[0])
		if sold := tab.Run("GET sold"); sold != want[1] {
			t.Errorf("after %s, sold is %s", failure, sold)
		}
		tab.Click("rewind.back")
	}
	if pg.bench() != original || digest.Of(original.Node.Space) != before {
		t.Error("the original has changed")
	}
}

func expectCaptions(t *testing.T, pg *Playground, name string, promised []string) {
	t.Helper()
	var captions []string
	for _, scene := range pg.bench().Player.Scenes() {
		for _, frame := range scene.Frames {
			captions = append(captions, frame.Caption.ID)
		}
	}
	for _, id := range promised {
		if !slices.Contains(captions, id) {
			t.Errorf("%s never shows %s, only %s", name, id, captions)
		}
	}
}
