package timed

import (
	"strconv"
	"time"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/ui/applab"
	"github.com/redglass/redglass/ui/chart"
	"github.com/redglass/redglass/ui/page"
)

// limit is in requests a second.
const limit = 100

// RateLimit is the lab in which a burst straddles the edge of a window.
func RateLimit() page.Route {
	return show(lab{
		name: "rate-limit", length: 8 * time.Second, focus: 1900 * time.Millisecond,
		switches: applab.Switches{
			{Name: "limiter", Options: "fixed sliding bucket"},
			{Name: "size", Options: "20 5 100", Needs: "limiter=bucket"},
		},
		start: startLimiter,
	})
}

type limiter struct {
	*run
	app              *applab.Client
	offered, allowed *meter
	key              string
	// passedAt holds when each request of the last second was allowed. most is the longest that it has been.
	passedAt []int
	most     int
}

func startLimiter(r *run) func() outcome {
	l := &limiter{run: r, app: r.client("app"), offered: r.rate("app.offered"), allowed: r.rate("app.allowed")}
	memory := level("app.memory", func() int { return applab.Number(r.redis.Do("MEMORY", "USAGE", l.key, "SAMPLES", "0")) })
	r.plot(chart.Chart{Title: "app.plot-window", Limit: limit, LimitName: "app.limit"},
		level("app.allowed", func() int { return l.slide(millis(r.Age())) }))
	r.plot(chart.Chart{Title: "app.plot-requests"}, l.allowed, l.offered)
	r.meters = append(r.meters, memory)
	r.arrivals(0, r.lab.length, 10, l.request)
	r.arrivals(1800*time.Millisecond, 2200*time.Millisecond, 600, l.request)
	r.arrivals(4*time.Second, 7*time.Second, 200, l.request)
	return func() outcome {
		finding := applab.Good.Find("app.limit-held", l.most, limit)
		switch size := int(r.Amount("size")); {
		case l.most > limit && r.Option("limiter") == "bucket" && l.most <= limit+size:
			finding = applab.Mixed.Find("app.limit-burst", l.most, limit, size)
		case l.most > limit:
			finding = applab.Bad.Find("app.limit-broken", l.most, limit)
		}
		return outcome{[]applab.Finding{finding}, []figure{
			count("app.busiest", l.most), count("app.allowed", l.allowed.total), count("app.refused", l.offered.total-l.allowed.total),
			memory.peak("app.memory", chart.Bytes),
		}}
	}
}

func (l *limiter) request() {
	l.offered.tick()
	now, kind := millis(l.Age()), l.Option("limiter")
	l.key = "rate"
	args := []any{now, int(l.Amount("size"))}
	switch kind {
	case "fixed":
		l.key, args = "rate:"+strconv.Itoa(now/1000), nil
	case "sliding":
		args = []any{now, l.offered.total}
	}
	l.app.Send(append([]any{"EVAL", kind + ".lua", 1, l.key, limit}, args...)...).Then(func(allowed resp.Value) {
		if allowed.Int == 1 {
			l.allowed.tick()
			l.passedAt = append(l.passedAt, now)
			l.most = max(l.most, l.slide(now))
		}
	})
}

// slide returns how many requests were allowed in the second up to now.
func (l *limiter) slide(now int) int {
	for len(l.passedAt) > 0 && l.passedAt[0] <= now-1000 {
		l.passedAt = l.passedAt[1:]
	}
	return len(l.passedAt)
}
