package netlab

import (
	"regexp"
	"strings"
	"testing"

	"github.com/redglass/redglass/ui/lab/rig"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/page/pagetest"
	"github.com/redglass/redglass/ui/share"

	g "maragu.dev/gomponents"
)

// A tab shows a lab with its header's tools.
type tab struct {
	*pagetest.Tab
	*Lab
	t *testing.T
}

type withTools struct{ *Lab }

func (l withTools) Render(p *page.Page) g.Node { return g.Group{l.Tools(p), l.Lab.Render(p)} }

func visit(t *testing.T, name, query string) tab {
	l := New(name)
	shown := pagetest.Show(t, func(*page.Page) page.Route { return withTools{l} })
	shown.Send(page.Message{"address", "http://site/#/lab/" + name + query}, page.Message{"size", "lab", "890", "600"})
	return tab{shown, l, t}
}

func (tab tab) caption() string { return tab.Last("data-caption") }

func (tab tab) picture() string {
	return regexp.MustCompile(`(?s)<svg xmlns.*?</svg>`).FindString(tab.HTML())
}

func (tab tab) stepTo(caption string) {
	tab.t.Helper()
	for range 60 {
		if tab.Click("lab-forward"); strings.Contains(tab.caption(), caption) {
			return
		}
	}
	tab.t.Fatalf("no step says %q", caption)
}

func (tab tab) choose(node string) {
	tab.t.Helper()
	for i, name := range namesOf(tab.rig.World.Machines) {
		if name == node {
			tab.Click("lab-pan-machine." + string(rune('0'+i)) + ".0")
		}
	}
}

func TestKillTheMasterAndWriteToTheNewOne(t *testing.T) {
	tab := visit(t, rig.Sentinel, "")
	tab.Click("netlab.kill")
	tab.stepTo("A write succeeds on another master")
	tab.choose(tab.rig.Master().Name)
	if reply := tab.Run("SET greeting hello"); reply != "OK" || tab.rig.Master().Name == "redis-1" {
		t.Errorf("%s replies %s", tab.rig.Master().Name, reply)
	}
	tab.choose("sentinel-1")
	tab.Expect("config-epoch1")
	tab.choose("redis-1")
	if reply := tab.Run("PING"); !strings.Contains(reply, "closed") {
		t.Errorf("a crashed node replies %s", reply)
	}
}

func TestEventsHoldTheClockUnlessItRunsInRealTime(t *testing.T) {
	tab := visit(t, rig.Sentinel, "?scenario=failover")
	tab.Wait(storyTime + 1500)
	if age := tab.rig.Now().At; age != 1000 || !strings.HasPrefix(tab.caption(), "Crash.") {
		t.Errorf("at %d ms the caption is %s", age, tab.caption())
	}
	tab.Click("netlab.linger")
	tab.Wait(6000)
	if age := tab.rig.Now().At; age < 6900 || age > 7100 {
		t.Errorf("six seconds later the age is %d ms", age)
	}
	tab.Click("lab-pause")
	before := tab.rig.Now()
	if tab.Wait(5000); tab.rig.Now() != before {
		t.Error("the clock ran while it was paused")
	}
}

func TestRewindingReplaysOrBranches(t *testing.T) {
	tab := visit(t, rig.Sentinel, "")
	tab.Click("netlab.kill")
	tab.stepTo("A leader is elected")
	hash, steps := tab.rig.World.Hash(), len(tab.history)

	tab.Event("input", "lab-timeline", "0")
	if tab.Wait(settleTime); tab.rig.World.Find("redis-1").Node == nil {
		t.Fatal("the master is still dead at the first step")
	}
	if tab.stepTo("A leader is elected"); tab.rig.World.Hash() != hash || len(tab.history) != steps {
		t.Error("the same steps led to another world")
	}

	tab.Click("lab-first")
	tab.Click("netlab.add-replica")
	tab.Click("lab-play")
	tab.Wait(15_000)
	if len(tab.rig.Log) != 1 || tab.rig.World.Find("redis-1").Node == nil {
		t.Errorf("the crash has outlived the branch: %v", tab.rig.Log)
	}
}

func TestALinkShowsTheSamePicture(t *testing.T) {
	tab := visit(t, rig.Cluster, "?scenario=reshard")
	tab.stepTo("Move some keys")
	tab.Run(`SET {shop}:note "两个 words"`)
	tab.choose("redis-3")
	tab.Click("lab-cut-redis-6")
	tab.Event("input", "lab-delay-redis-1", "600")
	tab.Click("lab-unpick")
	tab.Click("share.share")
	tab.Expect(`redis-1> SET {shop}:note "两个 words"`)
	tab.Click("share.copy")

	_, query, _ := strings.Cut(tab.LastEffect("copy")[0], "#/lab/cluster")
	reader := visit(t, rig.Cluster, query)
	if reader.rig.World.Hash() != tab.rig.World.Hash() || reader.picture() != tab.picture() || reader.caption() != tab.caption() {
		t.Errorf("the reader sees %q, and the author %q", reader.caption(), tab.caption())
	}
	reader.Expect("ASK 3808 10.0.0.2:6379")
}

func TestBadLinksAreRefused(t *testing.T) {
	opening := rig.Input{Verb: scenarioParam, Text: rig.Steady}
	for _, w := range []share.World{
		{},
		{Inputs: []rig.Input{{Verb: scenarioParam, Text: "reshard"}}},
		{Inputs: []rig.Input{opening, {Verb: "crash", Text: "nobody"}}},
		{Inputs: []rig.Input{opening}, Step: share.Step{Scene: rig.MaxAge + 1}},
	} {
		w.Kind = "lab/sentinel"
		token, _ := share.Encode(w)
		if tab := visit(t, rig.Sentinel, "?world="+token); len(tab.All(`role="alert"`)) != 1 || len(tab.rig.Log) > 0 {
			t.Errorf("%+v was not refused", w)
		}
	}
}

func TestReadingAndDroppingAMessage(t *testing.T) {
	tab := visit(t, rig.Replication, "?scenario=first-sync")
	tab.Click("netlab.heartbeats")
	for i := 0; i < 60 && !strings.Contains(tab.Text(), `"PSYNC"`); i++ {
		tab.Click("netlab.next-message")
	}
	tab.Expect("1) \"PSYNC\"\n2) \"?\"")
	tab.Click("netlab.do-drop")
	tab.Expect("statelost")
	tab.stepTo("Ask for everything") // the replica has to begin again
	tab.stepTo("Wipe and load")
}

func TestHidingHeartbeatsReachesEarlierSteps(t *testing.T) {
	tab := visit(t, rig.Sentinel, "?scenario=failover")
	tab.stepTo("Ask around")
	tab.Click("lab-back")
	dots := func() int { return strings.Count(tab.picture(), `id="lab-shape-message-`) }
	before, caption := dots(), tab.caption()
	if tab.Click("netlab.heartbeats"); dots() >= before || tab.caption() != caption {
		t.Errorf("%d of %d messages are left, under %q", dots(), before, tab.caption())
	}
}

func TestSettingsAndPartitionsReachTheNodes(t *testing.T) {
	tab := visit(t, rig.Sentinel, "")
	tab.Event("input", "lab-quorum", "3")
	tab.Click("netlab.add-sentinel")
	tab.choose("sentinel-4")
	tab.Expect("quorum3")
	tab.Click("netlab.partition")
	tab.Event("input", "lab-side-redis-1", "true")
	tab.Event("input", "lab-side-client", "true")
	tab.Click("netlab.partition-do")
	w := tab.rig.World
	if w.IsCut(w.Find("client"), w.Find("redis-1")) || !w.IsCut(w.Find("client"), w.Find("redis-2")) {
		t.Error("the partition runs elsewhere")
	}
}
