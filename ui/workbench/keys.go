package workbench

import (
	"bytes"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/redglass/redglass/engine/glob"
	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/text"
	"github.com/redglass/redglass/visualize"
)

const (
	shownKeys = 100
	// bucketsPerTurn keeps a search through a million keys from holding up the console.
	bucketsPerTurn = 20_000
	// restFactor keeps a long search from being repeated without a break while keys keep changing.
	restFactor = 4
	// filterFrom is the number of keys from which the list has a filter.
	filterFrom = 12
)

// A stamp changes whenever the keys or their values may have.
type stamp struct {
	db      *keyspace.DB
	changes int64
	keys    int
}

func (b *Bench) dbIndex() int {
	if c := b.Clients[1]; c.Client != nil {
		return c.DB
	}
	return 0
}

// DB is the database that the first console has selected.
func (b *Bench) DB() *keyspace.DB { return b.Node.Space.DBs[b.dbIndex()] }

func (b *Bench) stamp() stamp { return stamp{b.DB(), b.Node.Changes, b.DB().Keys.Len()} }

// A keyList is the first keys that match a filter, found by a scan that leaves the table as it is.
type keyList struct {
	filter  string
	names   []string
	version int

	// stale tells that the names are not of this filter or node. Otherwise they stay up while a scan refreshes them.
	stale, searching, scanning bool
	of                         stamp
	cursor                     uint64
	found                      []string
	began, restUntil           int64
}

func (l *keyList) advance(p *page.Page, db *keyspace.DB, now stamp) {
	if fresh := l.stale || l.of.db != db; fresh || !l.scanning && l.of != now && p.Now >= l.restUntil {
		l.stale, l.searching, l.scanning, l.of, l.cursor, l.found, l.began = false, fresh, true, now, 0, nil, p.Now
		if name := []byte(l.filter); db.Keys.Peek(name) != nil {
			l.found = []string{l.filter} // or a hundred longer names could crowd it out
		}
	}
	if !l.scanning {
		return
	}
	l.found, l.cursor = findKeys(db, l.cursor, l.found, l.matches)
	slices.Sort(l.found)
	l.found = slices.Compact(l.found)
	l.scanning = l.cursor != 0 && len(l.found) < shownKeys
	if l.searching || !l.scanning {
		l.names, l.searching = slices.Clone(l.found), l.scanning
		l.version++
	}
	if l.scanning {
		p.WakeIn(0)
	}
	l.restUntil = p.Now + restFactor*(p.Now-l.began)
}

func (l *keyList) matches(key []byte) bool {
	if strings.ContainsAny(l.filter, "*?[") {
		return glob.Match(l.filter, key)
	}
	return bytes.Contains(key, []byte(l.filter))
}

// findKeys scans on from a cursor for one turn's worth of buckets, or until it has enough.
func findKeys(db *keyspace.DB, cursor uint64, found []string, wanted func([]byte) bool) ([]string, uint64) {
	for range bucketsPerTurn {
		cursor = db.Keys.Scan(cursor, func(e *keyspace.Entry) {
			if key := e.Key.Bytes(); len(found) < shownKeys && wanted(key) {
				found = append(found, string(key))
			}
		})
		if cursor == 0 || len(found) == shownKeys {
			break
		}
	}
	return found, cursor
}

func (b *Bench) keysWithPrefix(prefix string) []string {
	found, _ := findKeys(b.DB(), 0, nil, func(key []byte) bool { return bytes.HasPrefix(key, []byte(prefix)) })
	slices.Sort(found)
	return found
}

// ShowAnyKey puts one of the keys on the stage, if there are any.
func (b *Bench) ShowAnyKey() {
	if keys := b.keysWithPrefix(""); len(keys) > 0 {
		b.ShowKey(keys[0], visualize.Window{})
	}
}

// RenderKeys is the list of keys, for a sidebar.
func (b *Bench) RenderKeys(p *page.Page) g.Node {
	l := &b.keys
	current, hasCurrent := b.ShownKey()
	state := struct {
		bench           *Bench
		version         int
		second          int64
		filter, current string
	}{b, l.version, b.now / 1000, l.filter, current}
	return p.Cached("keys", state, func() g.Node {
		total := b.DB().Keys.Len()
		var note g.Node
		switch {
		case l.searching:
			note = p.T("bench.searching")
		case total == 0:
			note = p.T("bench.no-keys")
		case len(l.names) == 0:
			note = p.T("bench.no-match")
		case len(l.names) == shownKeys && total > shownKeys:
			note = p.T("bench.some-keys", shownKeys, total)
		}
		return h.Section(h.Class("section keys"), h.H2(p.T("bench.keys", b.dbIndex())),
			b.RenderKeyFilter(p, "key-filter"),
			g.If(len(l.names) > 0, h.Ul(h.Class("menu"), g.Map(l.names, func(name string) g.Node { return b.renderKey(p, name, hasCurrent && name == current) }))),
			g.If(note != nil, h.P(note)))
	})
}

// ListedKeys returns the keys that the list shows.
func (b *Bench) ListedKeys() []string { return b.keys.names }

// RenderKeyFilter is the field that narrows the list, if there are enough keys to need one.
func (b *Bench) RenderKeyFilter(p *page.Page, id string) g.Node {
	l := &b.keys
	return g.If(b.DB().Keys.Len() >= filterFrom || l.filter != "", h.Input(h.ID(id), h.Type("search"), h.Value(l.filter),
		h.Aria("label", p.Text("bench.filter")), h.Placeholder(p.Text("bench.filter")), g.Attr("spellcheck", "false"),
		p.OnInput(id, func(filter string) { l.filter, l.stale = filter, true })))
}

func (b *Bench) renderKey(p *page.Page, name string, current bool) g.Node {
	e := b.DB().Keys.Peek([]byte(name))
	if e == nil {
		return nil
	}
	about := e.Value.Encoding()
	if deadline, ok := b.DB().PeekDeadline(e); ok {
		about += " · " + p.Plain(b.timeLeft(deadline))
	}
	label := visualize.Data([]byte(name)).String()
	return h.Li(h.Button(h.Type("button"), h.Title(label), g.If(current, h.Aria("current", "true")),
		p.OnClick(visualize.IDOf("key", []byte(name)), func() { b.ShowKey(name, visualize.Window{}) }),
		h.Code(g.Text(label)), h.Small(g.Text(about))))
}

// timeLeft rounds a time to live up to its largest unit.
func (b *Bench) timeLeft(deadline int64) text.Phrase {
	const minute, hour, day = 60, 3600, 86400
	switch seconds := (deadline - b.now + 999) / 1000; {
	case deadline < b.now:
		return text.Say("bench.overdue")
	case seconds <= 2*minute:
		return text.Say("bench.seconds", seconds)
	case seconds <= 2*hour:
		return text.Say("bench.minutes", (seconds+minute-1)/minute)
	case seconds <= 2*day:
		return text.Say("bench.hours", (seconds+hour-1)/hour)
	default:
		return text.Say("bench.days", (seconds+day-1)/day)
	}
}
