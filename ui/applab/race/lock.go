package race

import (
	"slices"
	"time"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/ui/applab"
	"github.com/redglass/redglass/ui/page"
)

const (
	renewEvery = 3 * time.Second
	// noTTL is what PTTL answers for a key that never expires.
	noTTL = -1
)

// Lock is the lab in which a lock on one node is mended, one fault at a time.
func Lock() page.Route {
	return show(lab{name: "lock", lay: layLock, switches: applab.Switches{
		{Name: "acquire", Options: "setnx set"},
		{Name: "release", Options: "del check script"},
		{Name: "watchdog"},
		{Name: "fencing"},
	}})
}

type singleLock struct {
	*account
	redis *world.Machine
}

func layLock(t *table) {
	l, first := singleLock{newAccount(t), t.Boot("redis", "")}, t.actors[0]
	acquire := map[string][]step{
		"setnx": {{"setnx", l.setNX}, {"expire", func(a *actor) { a.ask(l.redis, "PEXPIRE lock", ttl) }}},
		"set":   {{"set", l.set}},
	}
	release := map[string][]step{
		"del":    {{"del", l.del}},
		"check":  {{"check", l.check}, {"del", l.del}},
		"script": {{"release", func(a *actor) { a.ask(l.redis, "EVAL release.lua 1 lock", a.name) }}},
	}
	work := l.steps(func(a *actor) int { return applab.Number(a.ask(l.redis, "INCR fence")) })
	for _, a := range t.actors {
		a.steps = slices.Concat(acquire[t.Option("acquire")], work, release[t.Option("release")])
	}
	t.events = []*event{
		{name: "wait", do: t.wait},
		{name: "pause", do: func() { first.frozen = true; t.wait(); first.frozen = false }},
		{name: "crash", do: func() { first.crashed = true }, once: true},
	}
	t.stories = []story{
		{"crash", "A crash wait B*"},
		{"late", "A:write wait B:read A* B*"},
		{"gap", "A:write A:check pause B:read A* B*"},
		{"slow", "A:read wait B* A* B*"},
		{"pause", "A:read pause B* A* B*"},
	}
	t.look = func() []card { return []card{inspect(l.redis, "lock"), row("balance", l.balance)} }
	t.judge = func() []applab.Finding {
		if lock := inspect(l.redis, "lock"); first.crashed && lock.value == first.name && lock.millis == noTTL {
			return append(l.verdict(), applab.Bad.Find("app.deadlock"))
		}
		return l.verdict()
	}
}

func (l singleLock) setNX(a *actor) { l.acquired(a, a.ask(l.redis, "SETNX lock", a.name).Int == 1) }

func (l singleLock) set(a *actor) {
	l.acquired(a, applab.IsOK(a.ask(l.redis, "SET lock", a.name, "NX PX", ttl)))
}

func (l singleLock) acquired(a *actor, ok bool) {
	if !ok {
		a.startAgain()
		return
	}
	if l.enter(a); l.On("watchdog") {
		l.watch(a)
	}
}

// watch renews the lock for as long as the client runs and the lock is its own. It is a thread of that client, and
// so it stands still when the client does.
func (l singleLock) watch(a *actor) {
	l.After(renewEvery, func() {
		switch {
		case a.isOver():
		case a.frozen:
			l.watch(a)
		default:
			a.conn(l.redis).Send("EVAL renew.lua 1 lock", a.name, ttl).Then(func(renewed resp.Value) {
				if renewed.Int == 1 {
					l.watch(a)
				}
			})
		}
	})
}

func (l singleLock) check(a *actor) {
	if string(a.ask(l.redis, "GET lock").Text) != a.name {
		a.finish()
	}
}

func (l singleLock) del(a *actor) {
	owner := inspect(l.redis, "lock").value
	if a.ask(l.redis, "DEL lock").Int == 1 && owner != a.name {
		l.incidents = append(l.incidents, applab.Bad.Find("app.wrong-lock", a.name, owner))
	}
}
