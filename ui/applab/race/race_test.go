package race

import (
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/redglass/redglass/ui/applab"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/page/pagetest"
)

func settle(t testing.TB, open func() page.Route, settings string) (*lab, applab.Settings) {
	t.Helper()
	query, _ := url.ParseQuery(settings)
	l := open().(*route).lab
	s := l.switches.Read(query)
	if len(l.switches.Query(s)) != len(query) {
		t.Fatalf("%s has no such settings as %s", l.name, settings)
	}
	return l, s
}

func found(t *table) string {
	var ids []string
	for _, f := range t.findings {
		ids = append(ids, strings.TrimPrefix(f.ID, "app."))
	}
	return strings.Join(ids, " ")
}

func visit(t *testing.T, open func() page.Route, query string) *pagetest.Tab {
	return pagetest.Show(t, func(p *page.Page) page.Route { p.Query, _ = url.ParseQuery(query); return open() })
}

func TestEachFaultAppearsAndGoesAwayWithItsRemedy(t *testing.T) {
	for _, c := range []struct {
		lab                   func() page.Route
		settings, story, want string
	}{
		{Lock, "", "crash", "deadlock"},
		{Lock, "acquire=set", "crash", "exclusive"},
		{Lock, "acquire=set&watchdog=on", "crash", "exclusive"},
		{Lock, "", "late", "wrong-lock"},
		{Lock, "release=check", "late", "exclusive"},
		{Lock, "release=check", "gap", "wrong-lock"},
		{Lock, "release=script", "gap", "exclusive"},
		{Lock, "release=script", "slow", "update-lost"},
		{Lock, "release=script&watchdog=on", "slow", "exclusive"},
		{Lock, "release=script&watchdog=on", "pause", "update-lost"},
		{Lock, "release=script&fencing=on", "pause", "two-holders fenced"},
		{Redlock, "", "failover", "update-lost"},
		{Redlock, "fencing=on", "failover", "two-holders fenced"},
		{Redlock, "nodes=wait", "failover", "exclusive"},
		{Redlock, "nodes=five", "lose", "exclusive"},
		{Redlock, "nodes=five", "tie", "exclusive"},
		{Redlock, "nodes=five", "reboot", "update-lost"},
		{Redlock, "nodes=five&fsync=on", "reboot", "exclusive"},
		{Redlock, "nodes=five&fsync=on", "jump", "update-lost"},
		{Redlock, "nodes=five&fencing=on", "jump", "two-holders fenced"},
		{Redlock, "nodes=five", "slow", "update-lost"},
		{Consistency, "rival=writer", "between", "stale"},
		{Consistency, "rival=writer&policy=after", "between", "uncached"},
		{Consistency, "policy=first", "straddle", "stale"},
		{Consistency, "policy=double", "straddle", "uncached"},
		{Consistency, "policy=after", "straddle", "uncached"},
		{Consistency, "policy=after", "stall", "stale"},
		{Consistency, "policy=double", "stall", "stale"},
		{Consistency, "policy=double&expiry=on", "stall", "stale-for"},
		{Consistency, "policy=version&expiry=on", "stall", "consistent"},
	} {
		l, s := settle(t, c.lab, c.settings)
		table := l.begin(s)
		table.tell(table.stories[slices.IndexFunc(table.stories, func(s story) bool { return s.name == c.story })].script)
		if got := found(table); got != c.want || table.Fault != nil {
			t.Errorf("%s?%s, %s: %v ends in %q (%v), want %q", l.name, c.settings, c.story, table.moves, got, table.Fault, c.want)
		}
		tab := visit(t, c.lab, c.settings) // which fails on any word that the catalogue lacks
		tab.Click("app.story-" + c.story)
		tab.Wait(maxMoves * paceMillis)
	}
}

func TestALockThatReachedTheReplicaSurvivesTheFailover(t *testing.T) {
	for _, settings := range []string{"", "nodes=wait"} {
		l, s := settle(t, Redlock, settings)
		table := l.begin(s)
		if table.tell("A:read fail B* A* B*"); found(table) != "exclusive" || table.cards[2].value != "120" {
			t.Errorf("%s: %v ends in %q with %v", settings, table.moves, found(table), table.cards)
		}
	}
}

func TestTheSurveyCountsStaleOrders(t *testing.T) {
	for settings, want := range map[string][2]int{
		"":                            {1, 10},
		"rival=writer":                {2, 6},
		"policy=first":                {6, 10},
		"policy=after":                {1, 10},
		"policy=after&entry=warm":     {0, 3},
		"policy=version":              {0, 10},
		"policy=version&rival=writer": {0, 6},
	} {
		l, s := settle(t, Consistency, settings)
		if bad, all := l.survey(s); [2]int{bad, all} != want {
			t.Errorf("%s: %d of %d orders end stale, want %v", settings, bad, all, want)
		}
	}
}

func TestFencingLosesNoUpdateInAnyOrder(t *testing.T) {
	moves := strings.Fields("A A A B B B A:read A:read B:read B:read wait wait pause cut fail lose split reboot jump")
	random := rand.New(rand.NewPCG(1, 2))
	for settings, open := range map[string]func() page.Route{"watchdog=on": Lock, "": Redlock, "nodes=five": Redlock} {
		l, s := settle(t, open, settings+"&fencing=on")
		fenced := false
		for range 30 {
			table := l.begin(s)
			for range 30 {
				table.tell(moves[random.IntN(len(moves))])
			}
			if fenced = fenced || strings.Contains(found(table), "fenced"); strings.Contains(found(table), "update-lost") || table.Fault != nil {
				t.Fatalf("%s: %v ends in %s (%v)", settings, table.moves, found(table), table.Fault)
			}
		}
		if !fenced {
			t.Errorf("%s: no order put the fence to the test", settings)
		}
	}
}

func TestTheLearnerOrdersUndoesAndSwitches(t *testing.T) {
	tab := visit(t, Lock, "")
	for _, move := range []string{"A", "crash", "A", "B"} {
		tab.Click("move-" + move)
	}
	tab.Expect("SETNX lock B 0")
	tab.Expect("B did not get the lock")
	tab.Expect("Deadlock.")
	tab.Click("app.undo")
	tab.Click("app.undo")
	tab.Expect("Your move.")
	tab.Click("app.story-crash")
	tab.Wait(5000)
	tab.Expect("Deadlock.")
	tab.Event("input", "app.acquire-set", "on")
	tab.Expect("One at a time.")
}

func TestTheLearnersOwnOrderMeetsTheRemedy(t *testing.T) {
	tab := visit(t, Lock, "moves=A+A+A+A+wait+B+B+A+B+B+B")
	tab.Expect("A deleted B's lock.")
	tab.Event("input", "app.acquire-set", "on")
	tab.Expect("A deleted B's lock.")
	for _, release := range []string{"check", "script"} {
		tab.Event("input", "app.release-"+release, "on")
		tab.Expect("After 2 deposits the balance is 120")
	}
	tab.Expect("EVAL release.lua 1 lock A 0")
}

func TestAStoryCanBeSteppedThrough(t *testing.T) {
	tab := visit(t, Consistency, "")
	tab.Click("app.story-stall")
	tab.Click("app.undo")
	if tab.Wait(10 * paceMillis); strings.Contains(tab.Text(), "GET item") {
		t.Error("the story went on by itself")
	}
	for range 5 {
		tab.Click("app.redo")
	}
	tab.Expect("Stale.")
}

func TestComparingVersionsFailsOnceTheEntryHasExpired(t *testing.T) {
	visit(t, Consistency, "policy=version&expiry=on&moves=B+B+A+A+wait+B").Expect("Stale, for 10 s more.")
}

func TestALinkHoldsOnlyMovesThatCanBeMade(t *testing.T) {
	visit(t, Lock, "moves=A+nonsense+crash+crash&acquire=<b>").Expect("Deadlock.")
	visit(t, Consistency, "story=stall").Expect("Stale.")
	visit(t, Lock, "moves="+strings.Repeat("wait+", 10*maxMoves)).Expect("120 moves")
}
