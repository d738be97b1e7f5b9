package race

import (
	"strconv"
	"time"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/ui/applab"
	"github.com/redglass/redglass/ui/page"
)

const secondDeleteDelay = 500 * time.Millisecond

// Consistency is the lab in which a writer races a reader, or another writer, to the cache.
func Consistency() page.Route {
	return show(lab{name: "consistency", lay: layConsistency, surveyed: true, switches: applab.Switches{
		{Name: "policy", Options: "both first after double version"},
		{Name: "expiry"},
		{Name: "rival", Options: "reader writer", Scene: true},
		{Name: "entry", Options: "cold warm", Scene: true},
	}})
}

// A cachedRow is a row of the modelled database and its copy in Redis. Its value is its version.
type cachedRow struct {
	*table
	redis   *world.Machine
	version int
}

func layConsistency(t *table) {
	r := &cachedRow{t, t.Boot("redis", ""), 1}
	update := step{"update", func(a *actor) { r.version++; a.seen = a.query(r.version, "UPDATE item = item + 1") }}
	evict := step{"evict", func(a *actor) { a.ask(r.redis, "DEL item") }}
	fill := step{"fill", r.fill}
	writer := map[string][]step{
		"both":    {update, fill},
		"first":   {evict, update},
		"after":   {update, evict},
		"double":  {evict, update, {"again", func(a *actor) { t.Run(secondDeleteDelay); evict.do(a) }}},
		"version": {update, fill},
	}[t.Option("policy")]
	for _, a := range t.actors {
		a.role, a.steps = "app.role-writer", writer
	}
	t.stories = []story{{"between", "A B* A*"}}
	if rival := t.actors[1]; t.Option("rival") == "reader" {
		rival.role, rival.steps = "app.role-reader", []step{
			{"get", r.get}, {"load", func(a *actor) { a.seen = a.query(r.version, "SELECT item") }}, fill,
		}
		t.stories = append(t.stories, story{"straddle", "A B:load A:update B* A*"}, story{"stall", "B:load A* B*"})
	}
	if t.Option("entry") == "warm" {
		r.fill(&actor{table: t, name: "admin", seen: r.version})
	}
	t.events = []*event{{name: "wait", do: t.wait}}
	t.look = func() []card { return []card{inspect(r.redis, "item"), row("item", r.version)} }
	t.judge = r.verdict
}

func (r *cachedRow) get(a *actor) {
	if a.ask(r.redis, "GET item").Kind != resp.Null {
		a.finish()
	}
}

func (r *cachedRow) fill(a *actor) {
	command := []any{"SET item", a.seen}
	if r.Option("policy") == "version" {
		command[0] = "EVAL newer.lua 1 item"
	}
	if r.On("expiry") {
		command = append(command, "PX", ttl)
	}
	a.ask(r.redis, command...)
}

func (r *cachedRow) verdict() []applab.Finding {
	switch cached := inspect(r.redis, "item"); {
	case !r.isOver():
		return nil
	case cached.value == "":
		return []applab.Finding{applab.Good.Find("app.uncached", r.version)}
	case cached.value == strconv.Itoa(r.version):
		return []applab.Finding{applab.Good.Find("app.consistent", r.version)}
	case cached.millis == noTTL:
		return []applab.Finding{applab.Bad.Find("app.stale", cached.value, r.version)}
	default:
		return []applab.Finding{applab.Mixed.Find("app.stale-for", cached.value, r.version, cached.life())}
	}
}
