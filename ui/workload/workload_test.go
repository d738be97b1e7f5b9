package workload

import (
	"math"
	"testing"

	g "maragu.dev/gomponents"

	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/page/pagetest"
	"github.com/redglass/redglass/ui/playground"
)

func small() spec {
	return spec{
		keys: 3000, requests: 20_000, smallest: 100, largest: 500, skew: 0.9, expiring: 50, ttl: 100, maxMemory: 1 << 20,
		policies: []string{"allkeys-lfu", "allkeys-random", "noeviction"},
	}
}

func TestKeysAreAsPopularAsTheSkewSays(t *testing.T) {
	for skew, want := range map[float64]float64{0: 1.0 / 4, 1: 12.0 / 25} {
		s := small()
		s.keys, s.skew = 4, skew
		requests, first := newStream(s), 0
		for range s.requests {
			r := requests.next()
			if r.size < s.smallest || r.size > s.largest || r.ttl != 0 && (r.ttl < 50 || r.ttl > 150) {
				t.Fatalf("%+v is outside the spec", r)
			}
			if r.key == "key:1" {
				first++
			}
		}
		if got := float64(first) / float64(s.requests); math.Abs(got-want) > 0.01 {
			t.Errorf("at skew %v the first key has %.3f of the requests, want %.3f", skew, got, want)
		}
	}
}

func TestPoliciesAreMeasuredOnTheirOwnNodes(t *testing.T) {
	r := newRun(page.New(nil), small())
	for !r.over() {
		r.advance()
	}
	for _, trial := range r.trials {
		stats := trial.bench.Node.Stats
		if int64(trial.hits) != stats.Hits || stats.Hits+stats.Misses != 20_000 || len(trial.hitRate) != samples || trial.expired == 0 {
			t.Errorf("%s: %d hits in %d samples, and the node says %+v", trial.policy, trial.hits, len(trial.hitRate), stats)
		}
		if used := trial.memory[samples].Y; math.Abs(used-(1<<20)) > 20_000 {
			t.Errorf("%s ends at %v bytes", trial.policy, used)
		}
	}
	lfu, random, none := r.trials[0], r.trials[1], r.trials[2]
	if lfu.hits <= random.hits || lfu.evicted == 0 || lfu.refused > 0 || none.evicted > 0 || none.refused == 0 {
		t.Errorf("hits %d and %d; evicted %d and %d; refused %d and %d", lfu.hits, random.hits, lfu.evicted, none.evicted, lfu.refused, none.refused)
	}
}

func TestTheFormCancelAndExplore(t *testing.T) {
	route, shown := New(), new(page.Page)
	route.form.requests.typed = "100"
	tab := pagetest.Show(t, func(p *page.Page) page.Route { shown = p; return route })
	for _, bad := range []string{"", "NaN", "0", "1e9", "ten"} {
		tab.Event("input", "workload.keys", bad)
		tab.Click("workload.run")
		tab.Expect("“Keys” takes a number from 1 to 1000000.")
	}
	tab.Event("input", "workload.keys", " 50 ")
	tab.Event("input", "workload.requests", "5000000")
	shown.Receive(page.Message{"event", "click", "workload.run"})
	route.Advance(shown)
	shown.Flush(func() g.Node { return route.Render(shown) })
	tab.Send(page.Message{"event", "click", "page.cancel"})
	if sent := route.run.sent; sent == 0 || sent > workPerTurn {
		t.Errorf("%d requests were sent", sent)
	}
	tab.Send(page.Message{"event", "click", "explore-allkeys-lfu"})
	if guest, _ := shown.Parcel.(playground.Guest); guest.Bench.DB().Keys.Len() != 50 || guest.Bench.Now() != guest.Bench.Node.Now() {
		t.Errorf("the guest has %d keys", guest.Bench.DB().Keys.Len())
	}
}
