package timed

import (
	"time"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/ui/applab"
	"github.com/redglass/redglass/ui/chart"
	"github.com/redglass/redglass/ui/page"
)

const (
	stock, buyers = 10, 100
	// thinkTime passes between reading the stock and writing it back.
	thinkTime = 3 * time.Millisecond
)

// Oversell is the lab in which buyers on two servers race for a few items.
func Oversell() page.Route {
	return show(lab{
		name: "oversell", length: 240 * time.Millisecond,
		switches: applab.Switches{{Name: "guard", Options: "none local lock watch script"}},
		start:    startSale,
	})
}

type sale struct {
	*run
	orders, retries int
	waits           *meter
}

// A shop is one application server. Its line holds the buyers at its own mutex, the holder first.
type shop struct {
	name string
	line []func()
}

func startSale(r *run) func() outcome {
	s, shops := &sale{run: r, waits: longest("app.wait")}, []*shop{{name: "A"}, {name: "B"}}
	r.plot(chart.Chart{Title: "app.plot-orders", Limit: stock, LimitName: "app.stock"}, level("app.orders", func() int { return s.orders }))
	r.plot(chart.Chart{Title: "app.plot-wait", Y: chart.Milliseconds}, s.waits)
	r.client("A").Send("SET stock", stock)
	for i := range buyers {
		r.After(time.Duration(1000+r.traffic.IntN(40_000))*time.Microsecond, func() { s.serve(shops[i%2]) })
	}
	return func() outcome {
		finding := applab.Good.Find("app.sold-out", s.orders, stock)
		if s.orders > stock {
			finding = applab.Bad.Find("app.oversold", s.orders, stock, applab.Number(r.redis.Do("GET", "stock")))
		}
		return outcome{[]applab.Finding{finding}, []figure{
			count("app.orders", s.orders), count("app.retries", s.retries), count("app.all-commands", len(r.Log)), s.waits.peak("app.wait", chart.Milliseconds),
		}}
	}
}

func (s *sale) serve(at *shop) {
	began, buyer := s.Age(), s.client(at.name)
	leave := func() { s.waits.note(s.Age() - began) }
	unlock := func() { at.unlock(); leave() }
	switch s.Option("guard") {
	case "none":
		s.buy(buyer, leave)
	case "local":
		at.lock(func() { s.buy(buyer, unlock) })
	case "lock":
		at.lock(func() { s.buyLocked(buyer, unlock) })
	case "watch":
		s.buyWatching(buyer, leave)
	default:
		buyer.Send("EVAL buy.lua 1 stock").Then(func(sold resp.Value) { s.orders += int(sold.Int); leave() })
	}
}

func (at *shop) lock(then func()) {
	if at.line = append(at.line, then); len(at.line) == 1 {
		then()
	}
}

func (at *shop) unlock() {
	if at.line = at.line[1:]; len(at.line) > 0 {
		at.line[0]()
	}
}

// check reads the stock and, if there is any, calls write with what is left after one more sale.
func check(buyer *applab.Client, soldOut func(), write func(left int)) {
	buyer.Send("GET stock").Then(func(v resp.Value) {
		if left := applab.Number(v) - 1; left >= 0 {
			buyer.Sleep(thinkTime, func() { write(left) })
		} else {
			soldOut()
		}
	})
}

func (s *sale) buy(buyer *applab.Client, done func()) {
	check(buyer, done, func(left int) { buyer.Send("SET stock", left).Next(func() { s.orders++; done() }) })
}

func (s *sale) buyLocked(buyer *applab.Client, done func()) {
	buyer.Send("SET lock", buyer.Name, "NX PX 3000").Then(func(v resp.Value) {
		if applab.IsOK(v) {
			s.buy(buyer, func() { buyer.Send("EVAL release.lua 1 lock", buyer.Name).Next(done) })
			return
		}
		s.retries++
		buyer.Sleep(time.Millisecond, func() { s.buyLocked(buyer, done) })
	})
}

func (s *sale) buyWatching(buyer *applab.Client, done func()) {
	buyer.Send("WATCH stock")
	check(buyer, func() { buyer.Send("UNWATCH").Next(done) }, func(left int) {
		buyer.Send("MULTI")
		buyer.Send("SET stock", left)
		buyer.Send("EXEC").Then(func(v resp.Value) {
			if v.Kind == resp.Null {
				s.retries++
				s.buyWatching(buyer, done)
				return
			}
			s.orders++
			done()
		})
	})
}
