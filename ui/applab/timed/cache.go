package timed

import (
	"strconv"
	"time"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/ui/applab"
	"github.com/redglass/redglass/ui/chart"
)

const (
	// items is how many rows the database has, with the IDs from 1 up.
	items = 1000
	// loaders is how many workers serve the queue, which is fewer than the database has connections.
	loaders = 16
	// rebuildLock outlasts the slowest query, so its holder may delete it without a check.
	rebuildLock = "1 NX PX 3000"
	retryPause  = 50 * time.Millisecond
	noSuchItem  = "none"
)

// A cache is an application that reads through Redis and goes to the database on a miss.
type cache struct {
	*run
	db  *database
	app *applab.Client
	// ttl gives each entry its life, in milliseconds.
	ttl func() int
	// filter, if set, is asked before the database.
	filter *filter
	// parked holds the readers of each item that is in the queue.
	parked map[int][]func()

	waits          *meter
	waiting        int
	reads, hits    int
	servedOutdated int
	// locked holds each item whose rebuild lock has been taken.
	locked map[int]bool
}

func newCache(r *run, ttl func() int) *cache {
	c := &cache{run: r, db: &database{run: r, queries: r.rate("app.queries")}, app: r.client("app"), ttl: ttl, waits: longest("app.wait")}
	c.locked = map[int]bool{}
	r.plot(chart.Chart{Title: "app.plot-load", Limit: capacity, LimitName: "app.capacity"}, c.db.queries)
	if r.Option("miss") == "queue" {
		c.startQueue()
	}
	return c
}

func itemKey(id int) string { return "item:" + strconv.Itoa(id) }

// store caches what the database has said of an item.
func (c *cache) store(by *applab.Client, id int) {
	switch {
	case id > items:
		by.Send("SET", itemKey(id), noSuchItem, "PX", c.ttl())
	case c.Option("miss") == "stale": // the value is its own deadline, and the key has none
		by.Send("SET", itemKey(id), millis(c.Age())+c.ttl())
	default:
		by.Send("SET", itemKey(id), "row PX", c.ttl())
	}
}

// preload caches the items from first to last.
func (c *cache) preload(first, last int) {
	for id := first; id <= last; id++ {
		c.store(c.app, id)
	}
}

// read serves one request.
func (c *cache) read(id int) {
	began := c.Age()
	c.waiting++
	done := func() { c.waiting--; c.waits.note(c.Age() - began) }
	c.app.Send("GET", itemKey(id)).Then(func(v resp.Value) {
		c.reads++
		switch {
		case v.Kind != resp.Null:
			c.hits++
			c.refreshIfOutdated(id, v)
			done()
		case c.filter != nil:
			c.filter.test(id, func() { c.miss(id, done) }, done)
		default:
			c.miss(id, done)
		}
	})
}

func (c *cache) miss(id int, done func()) {
	switch c.Option("miss") {
	case "lock":
		c.loadAlone(id, done, func() { c.app.Sleep(retryPause, func() { c.lookAgain(id, done, func() { c.miss(id, done) }) }) })
	case "queue":
		if c.parked[id] = append(c.parked[id], done); len(c.parked[id]) == 1 {
			c.app.Send("LPUSH misses", id)
		}
	default:
		c.load(c.app, id, done)
	}
}

func (c *cache) lookAgain(id int, hit, miss func()) {
	c.app.Send("GET", itemKey(id)).Then(func(v resp.Value) {
		if v.Kind == resp.Null || c.isOutdated(v) {
			miss()
		} else {
			hit()
		}
	})
}

func (c *cache) load(by *applab.Client, id int, done func()) {
	c.db.query(by.Name, itemKey(id), func(answered bool) {
		if answered && (id <= items || c.On("null")) {
			c.store(by, id)
		}
		done()
	})
}

// loadAlone loads an item under its rebuild lock, or calls taken. It looks once more after locking, as the last
// holder may have just finished.
func (c *cache) loadAlone(id int, done, taken func()) {
	lock := "lock:" + strconv.Itoa(id)
	unlock := func() { c.app.Send("DEL", lock); done() }
	c.app.Send("SET", lock, rebuildLock).Then(func(v resp.Value) {
		if applab.IsOK(v) {
			c.locked[id] = true
			c.lookAgain(id, unlock, func() { c.load(c.app, id, unlock) })
		} else {
			taken()
		}
	})
}

func (c *cache) isOutdated(v resp.Value) bool {
	return c.Option("miss") == "stale" && applab.Number(v) < millis(c.Age())
}

func (c *cache) refreshIfOutdated(id int, v resp.Value) {
	if c.isOutdated(v) {
		c.servedOutdated++
		c.loadAlone(id, func() {}, func() {})
	}
}

// startQueue starts the workers that load what is in the list, and announce each item to its parked readers.
func (c *cache) startQueue() {
	c.parked = map[int][]func(){}
	listener := c.client("app")
	listener.Send("SUBSCRIBE loaded")
	listener.OnMessage = func(message resp.Value) {
		id := applab.Number(message.Items[2])
		for _, done := range c.parked[id] {
			c.app.Send("GET", itemKey(id)).Next(done)
		}
		delete(c.parked, id)
	}
	for range loaders {
		c.serveQueue(c.client("worker"))
	}
}

func (c *cache) serveQueue(worker *applab.Client) {
	worker.Send("BRPOP misses 0").Then(func(v resp.Value) {
		id := applab.Number(v.Items[1])
		c.load(worker, id, func() {
			worker.Send("PUBLISH loaded", id)
			c.serveQueue(worker)
		})
	})
}

// judge says how the database fared, and what that cost the readers.
func (c *cache) judge(last figure) outcome {
	db, peak := c.db, int(c.db.queries.most)
	finding := applab.Good.Find("app.calm", db.queries.total, c.reads)
	switch {
	case db.longestLine > strain:
		finding = applab.Bad.Find("app.overloaded", peak, int(capacity), millis(db.longestLine), db.timeouts)
	case c.waits.most > float64(millis(patience)):
		finding = applab.Mixed.Find("app.slow", peak, chart.Milliseconds.Format(c.waits.most))
	}
	findings := []applab.Finding{finding}
	if finding.Tone == applab.Bad && len(c.locked) > 1 {
		findings = append(findings, applab.Plain.Find("app.many-locks", len(c.locked)))
	}
	if c.servedOutdated > 0 {
		findings = append(findings, applab.Mixed.Find("app.outdated", c.servedOutdated))
	}
	return outcome{findings, []figure{
		db.queries.peak("app.peak-load", chart.Count), count("app.all-queries", db.queries.total), count("app.timeouts", db.timeouts), last,
	}}
}

func (c *cache) judgeByWaits() outcome { return c.judge(c.waits.peak("app.wait", chart.Milliseconds)) }
