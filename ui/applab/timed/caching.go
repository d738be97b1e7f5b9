package timed

import (
	"math"
	"strconv"
	"time"

	"github.com/redglass/redglass/ui/applab"
	"github.com/redglass/redglass/ui/chart"
	"github.com/redglass/redglass/ui/page"
)

// aMinute is a TTL that outlasts any run.
func aMinute() int { return 60_000 }

// Avalanche is the lab in which a whole cache expires at once.
func Avalanche() page.Route {
	return show(lab{
		name: "avalanche", length: 20 * time.Second, focus: 5 * time.Second,
		switches: applab.Switches{{Name: "spread"}, {Name: "miss", Options: "direct lock queue"}},
		start: func(r *run) func() outcome {
			c := newCache(r, func() int {
				if r.On("spread") {
					return 5000 + r.Rand.IntN(15_000)
				}
				return 5000
			})
			r.plot(chart.Chart{Title: "app.plot-wait", Y: chart.Milliseconds}, c.waits)
			c.preload(1, items)
			r.arrivals(0, r.lab.length, 500, func() { c.read(1 + r.traffic.IntN(items)) })
			return c.judgeByWaits
		},
	})
}

// Breakdown is the lab in which one hot key expires.
func Breakdown() page.Route {
	return show(lab{
		name: "breakdown", length: 2 * time.Second, focus: 500 * time.Millisecond,
		switches: applab.Switches{{Name: "miss", Options: "direct lock queue stale"}},
		start: func(r *run) func() outcome {
			c := newCache(r, func() int { return 500 })
			r.plot(chart.Chart{Title: "app.plot-waiting"}, level("app.waiting", func() int { return c.waiting }))
			r.meters = append(r.meters, c.waits)
			c.preload(1, 1)
			c.ttl = aMinute
			r.arrivals(0, r.lab.length, 2000, func() { c.read(1) })
			return c.judgeByWaits
		},
	})
}

// Penetration is the lab in which requests ask for items that do not exist.
func Penetration() page.Route {
	return show(lab{
		name: "penetration", length: 10 * time.Second, focus: 2 * time.Second,
		switches: applab.Switches{
			{Name: "null"},
			{Name: "bloom"},
			{Name: "n", Options: "1000 500 200", Needs: "bloom=on"},
			{Name: "p", Options: "0.01 0.1 0.001", Needs: "bloom=on"},
			{Name: "ids", Options: "fresh few", Scene: true},
		},
		start: startPenetration,
	})
}

func startPenetration(r *run) func() outcome {
	c := newCache(r, aMinute)
	keys := level("app.keys", func() int { return applab.Number(r.redis.Do("DBSIZE")) })
	r.plot(chart.Chart{Title: "app.plot-keys"}, keys)
	c.preload(1, items)
	if r.On("bloom") {
		c.filter = newFilter(r, c.app, r.Amount("n"), r.Amount("p"))
	}
	absent := 1_000_000
	if r.Option("ids") == "few" {
		absent = 10
	}
	r.arrivals(0, r.lab.length, 100, func() { c.read(1 + r.traffic.IntN(items)) })
	r.arrivals(r.lab.focus, r.lab.length, 500, func() { c.read(items + 1 + r.traffic.IntN(absent)) })
	return func() outcome {
		o := c.judge(keys.peak("app.keys", chart.Count))
		if junk := int(keys.most) - items; junk > items {
			o.findings = append(o.findings, applab.Mixed.Find("app.junk", junk))
		}
		if c.filter != nil {
			o.findings = append(o.findings, c.filter.judge())
		}
		return o
	}
}

// WarmUp is the lab in which traffic meets an empty cache.
func WarmUp() page.Route {
	return show(lab{
		name: "warm-up", length: 8 * time.Second, focus: time.Second,
		switches: applab.Switches{{Name: "preload", Options: "none hot all"}},
		start:    startWarmUp,
	})
}

func startWarmUp(r *run) func() outcome {
	const batch = 100
	c := newCache(r, aMinute)
	var reads, hits int // at the last sample
	r.plot(chart.Chart{Title: "app.plot-hits", Y: chart.Percent, MaxY: 100}, &meter{name: "app.hit-rate", read: func() float64 {
		share := percent(c.hits-hits, c.reads-reads)
		reads, hits = c.reads, c.hits
		return share
	}})
	for i := range map[string]int{"hot": items / 5, "all": items}[r.Option("preload")] / batch {
		first, last := i*batch+1, (i+1)*batch
		c.db.query("app", itemKey(first)+".."+strconv.Itoa(last), func(bool) { c.preload(first, last) })
	}
	// An item's share of the requests falls with its ID, as in Zipf's law.
	r.arrivals(r.lab.focus, r.lab.length, 800, func() { c.read(int(math.Pow(items+1, r.traffic.Float64()))) })
	var early float64
	r.After(r.lab.focus+time.Second, func() { early = percent(c.hits, c.reads) })
	return func() outcome { return c.judge(figure{"app.early-hits", early, chart.Percent}) }
}
