package timed

import (
	"math"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/page/pagetest"
	"github.com/redglass/redglass/ui/text"
)

func play(t *testing.T, open func() page.Route, settings string) *run {
	t.Helper()
	query, _ := url.ParseQuery(settings)
	route := open().(*route)
	s := route.Switches.Read(query)
	if got := route.Switches.Query(s); len(got) != len(query) {
		t.Fatalf("%s has no such settings as %s", route.Name, settings)
	}
	r := route.lab.begin(s)
	for !r.isOver() {
		r.advance()
	}
	if r.Fault != nil {
		t.Fatalf("%s?%s: %v", route.Name, settings, r.Fault)
	}
	return r
}

type bounds map[string][2]float64

func TestEachFaultAppearsAndGoesAwayWithItsRemedy(t *testing.T) {
	many := math.Inf(1)
	for _, c := range []struct {
		lab            func() page.Route
		settings, want string
		figures        bounds
	}{
		{Avalanche, "", "overloaded", bounds{"peak-load": {2 * capacity, many}, "timeouts": {1, many}}},
		{Avalanche, "miss=lock", "overloaded many-locks", nil},
		{Avalanche, "miss=queue", "slow", bounds{"peak-load": {1, capacity}, "timeouts": {0, 0}}},
		{Avalanche, "spread=on", "calm", bounds{"peak-load": {1, capacity}, "wait": {100, 200}}},
		{Breakdown, "", "overloaded", bounds{"all-queries": {150, 250}}},
		{Breakdown, "miss=lock", "calm", bounds{"all-queries": {1, 1}, "wait": {100, 160}}},
		{Breakdown, "miss=queue", "calm", bounds{"all-queries": {1, 1}, "wait": {100, 110}}},
		{Breakdown, "miss=stale", "calm outdated", bounds{"all-queries": {1, 1}, "wait": {0, 1}}},
		{Penetration, "", "overloaded", bounds{"keys": {items, items}}},
		{Penetration, "null=on", "overloaded junk", nil},
		{Penetration, "ids=few", "overloaded", nil},
		{Penetration, "ids=few&null=on", "calm", bounds{"keys": {items + 10, items + 10}}},
		{Penetration, "bloom=on", "calm filter", bounds{"all-queries": {1, 80}}},
		{Penetration, "bloom=on&n=200", "overloaded filter", nil},
		{WarmUp, "", "overloaded", bounds{"early-hits": {0, 55}}},
		{WarmUp, "preload=hot", "calm", bounds{"early-hits": {70, 90}}},
		{WarmUp, "preload=all", "calm", bounds{"early-hits": {100, 100}, "all-queries": {10, 10}}},
		{Queues, "", "jobs-lost", bounds{"lost": {1, 1}}},
		{Queues, "crash=after", "jobs-once", nil},
		{Queues, "queue=pubsub", "jobs-lost", bounds{"lost": {20, 21}}},
		{Queues, "queue=lmove", "jobs-once", nil},
		{Queues, "queue=durable", "jobs-once", nil},
		{Queues, "queue=stream", "jobs-once", bounds{"owed": {80, 80}}},
		{Queues, "queue=lmove&crash=after", "jobs-repeated", bounds{"repeats": {1, 1}}},
		{Queues, "queue=durable&crash=after", "jobs-repeated", bounds{"repeats": {1, 1}}},
		{Queues, "queue=stream&crash=after", "jobs-repeated", bounds{"repeats": {1, 1}}},
		{Queues, "queue=stream&crash=after&idempotent=on", "jobs-once jobs-skipped", nil},
		{DelayQueue, "", "jobs-repeated", bounds{"repeats": {30, 60}}},
		{DelayQueue, "claim=zrem", "jobs-once", bounds{"delay": {30, 250}}},
		{DelayQueue, "claim=zrem&poll=1000", "jobs-once", bounds{"delay": {700, 1300}}},
		{DelayQueue, "claim=zrem&crash=before", "jobs-lost", bounds{"lost": {1, 1}}},
		{DelayQueue, "claim=lease&crash=before", "jobs-once", bounds{"delay": {1000, 1400}}},
		{DelayQueue, "claim=lease&crash=after", "jobs-repeated", nil},
		{DelayQueue, "claim=lease&crash=after&idempotent=on", "jobs-once jobs-skipped", nil},
		{Oversell, "", "oversold", bounds{"orders": {50, buyers}}},
		{Oversell, "guard=local", "oversold", bounds{"orders": {stock + 1, 2 * stock}}},
		{Oversell, "guard=lock", "sold-out", bounds{"orders": {stock, stock}}},
		{Oversell, "guard=watch", "sold-out", bounds{"orders": {stock, stock}, "retries": {buyers, many}}},
		{Oversell, "guard=script", "sold-out", bounds{"orders": {stock, stock}, "retries": {0, 0}}},
		{RateLimit, "", "limit-broken", bounds{"busiest": {1.8 * limit, 2 * limit}}},
		{RateLimit, "limiter=sliding", "limit-held", bounds{"busiest": {limit, limit}, "memory": {600, many}}},
		{RateLimit, "limiter=bucket", "limit-burst", bounds{"busiest": {limit + 10, limit + 20}, "memory": {1, 200}}},
	} {
		r := play(t, c.lab, c.settings)
		var got []string
		for _, f := range r.findings {
			got = append(got, strings.TrimPrefix(f.ID, "app."))
			if words := text.Chinese.Text(f.ID, f.Args...); strings.Contains(words, text.Missing) {
				t.Error(words)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s?%s: found %v %v, want %s", r.lab.name, c.settings, got, r.figures, c.want)
		}
		for label, want := range c.figures {
			f := r.figures[slices.IndexFunc(r.figures, func(f figure) bool { return f.label == "app."+label })]
			if f.value < want[0] || f.value > want[1] {
				t.Errorf("%s?%s: %s is %v, want %v", r.lab.name, c.settings, label, f.value, want)
			}
		}
	}
}

func TestOnlyAJobThatLeavesRedisBeforeItIsDoneCanBeLost(t *testing.T) {
	for _, rest := range []string{"&crash=before", "&crash=after&idempotent=on", "&crash=before&poll=500", "&crash=after&poll=1000"} {
		for _, claim := range []string{"claim=zrem", "claim=lease"} {
			r := play(t, DelayQueue, claim+rest)
			if lost, want := r.findings[0].ID == "app.jobs-lost", claim == "claim=zrem" && strings.Contains(rest, "before"); lost != want {
				t.Errorf("%s%s: found %v", claim, rest, r.findings)
			}
			if left := r.redis.Do("ZCARD", "delayed").Int; left != 0 {
				t.Errorf("%s%s: the run ends with %d jobs still queued", claim, rest, left)
			}
		}
	}
}

func TestTheLostJobHasItsOwnTile(t *testing.T) {
	tab := pagetest.Show(t, func(*page.Page) page.Route { return Queues() })
	if tab.Wait(5000); !slices.Equal(tab.All(`data-fate="app.lost"`), []string{"30", "Lost"}) {
		t.Errorf("lost: %q", tab.All(`data-fate="app.lost"`))
	}
	tab.Expect("consumer crashes, holding job 30.")
}

func TestTheFilterErrsAsOftenAsPredicted(t *testing.T) {
	for settings, want := range map[string][2]int{"bloom=on": {9586, 7}, "bloom=on&p=0.1": {4793, 3}, "bloom=on&n=500": {4793, 7}} {
		args := play(t, Penetration, settings).findings[1].Args
		predicted, measured := args[3].(float64), args[4].(float64)
		if args[0] != want[0] || args[2] != want[1] || math.Abs(measured/predicted-1) > 0.3 {
			t.Errorf("%s: bits, bytes, hashes, predicted and measured are %v", settings, args)
		}
	}
}

func TestEveryLabHasItsWords(t *testing.T) {
	for settings, labs := range map[string][]func() page.Route{
		"":                            {Avalanche, Breakdown, WarmUp, Queues, DelayQueue, Oversell},
		"bloom=on&limiter=bucket&n=x": {Penetration, RateLimit},
	} {
		for _, open := range labs {
			tab := pagetest.Show(t, func(p *page.Page) page.Route { p.Query, _ = url.ParseQuery(settings); return open() })
			tab.Wait(5000)
			tab.Expect("Runs so far")
		}
	}
}

func TestASwitchRunsAgainAndTheCommandsCanBeRead(t *testing.T) {
	tab := pagetest.Show(t, func(*page.Page) page.Route { return Oversell() })
	tab.Event("input", "app.guard-script", "on") // before the first run is over
	tab.Wait(5000)
	tab.Expect("10 orders for 10 items")
	tab.Expect("redis.call('DECR', KEYS[1])")
	if rows := tab.All(`scope="row"`); !slices.Equal(rows, []string{"Read, then write", "Lua script"}) {
		t.Errorf("the runs are %q", rows)
	}
	tab.Event("input", "app.from", "60")
	tab.Click("only-SET")
	if lines := tab.All("data-who"); len(lines) != 1 || !strings.Contains(lines[0], "SET stock 10 OK") {
		t.Errorf("the log shows %q", lines)
	}
}
