package clientsview

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/redglass/redglass/engine/server"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/mechanism"
)

const (
	cardRows  = 3
	tableRows = 3
	rowPitch  = 24
)

// A phase is a part of one turn of the event loop.
type phase int

const (
	waiting phase = iota
	reading
	running
	writing
	phases
)

// A picture is what one frame points out.
type picture struct {
	client  *server.Client
	phase   phase
	tone    v.Tone
	wire    []byte
	isReply bool
	// victim, if set, takes the tone in place of the client.
	victim *server.Client
}

func (p picture) toneOf(c *server.Client) v.Tone {
	if c == cmp.Or(p.victim, p.client) {
		return p.tone
	}
	return v.ToneIf(c == p.client, v.Visited)
}

func (view *View) draw(f *v.Frame, p picture) {
	f.Subject, f.Title = v.Say("view.clients"), v.Say("clients.title")
	at := drawLoop(f, p)
	all := slices.DeleteFunc(slices.Clone(view.node.Clients()), func(c *server.Client) bool { return c != p.client && !view.node.Shows(c) })
	if len(all) == 0 {
		mechanism.Hint(f, "hint", f.Row(16, 0), v.Say("clients.hint"))
		return
	}
	slices.SortStableFunc(all, view.node.InOrder)
	row := f.Row(30, 40)
	count := min(mechanism.NewGrid(row, 150, 1, 12).Len(), len(all))
	first := v.Page(max(slices.Index(all, p.client), f.Window.At), count, len(all))
	grid := mechanism.Grid{Rect: row.Inset(max(row.W-count*max(row.W/2, 250), 0)/2, 0), Columns: count, Rows: 1, Gap: 12}
	shown := all[first:min(first+count, len(all))]
	for i, c := range shown {
		card := grid.At(i)
		view.drawCard(f, card, c, p.toneOf(c))
		bus := card.Y - 16
		course := []v.Point{card.North(), v.P(card.North().X, bus), v.P(at.South().X, bus), at.South()}
		if p.phase == writing {
			slices.Reverse(course)
		}
		if c == p.client {
			f.Arrow("served", course...).In(v.Visited)
		} else if p.client == nil {
			f.Line(v.ID("socket", int(c.ID)), course...).With(v.Muted)
		}
	}
	f.Pager(first, count, len(all), v.Range(first+1, first+len(shown), len(all)))
	view.drawTables(f, all, p)
	if len(p.wire) > 0 {
		drawWire(f, p)
	}
}

// drawLoop returns the place of the picture's phase.
func drawLoop(f *v.Frame, p picture) v.Rect {
	row := f.Row(0, 38)
	row.Y += 12
	grid := mechanism.Grid{Rect: row, Columns: int(phases), Rows: 1, Gap: row.W / 24}
	for i, name := range [phases]string{"wait", "read", "run", "write"} {
		r := grid.At(i)
		box := f.Box(name, r, v.Say("clients.phase-"+name)).Explained("clients.phase-" + name + "-detail")
		if !f.Narrow() {
			box.Over(v.Say("clients.phase-" + name + "-sub"))
		}
		if phase(i) == p.phase {
			box.With(v.Bold).In(v.Visited)
		}
		if i > 0 {
			f.Arrow("to-"+name, grid.At(i-1).East(), r.West())
		}
	}
	start, end := grid.At(int(waiting)).North(), grid.At(int(writing)).North()
	f.Arrow("again", end, v.P(end.X, end.Y-14), v.P(start.X, start.Y-14), start)
	return grid.At(int(p.phase))
}

func (view *View) state(c *server.Client) v.Phrase {
	switch wait := c.Waiting(); {
	case wait != nil && wait.Deadline != 0:
		return v.Say("clients.blocked-for", mechanism.Span(max(wait.Deadline-view.node.Now(), 0)))
	case wait != nil:
		return v.Say("clients.blocked")
	case c.Transaction != nil && !c.Transaction.Running && (c.Transaction.Doomed || c.WatchBroken()):
		return v.Say("clients.dirty")
	case c.Transaction != nil:
		return v.Say("clients.in-multi", len(c.Transaction.Queued))
	case c.IsSubscribed():
		return v.Say("clients.subscribed")
	case c.Role != server.Normal:
		return v.Say("clients.replication")
	case c.QueryLen() > 0 && c != view.reader:
		return v.Say("clients.half-sent", c.QueryLen())
	}
	return v.Say("clients.ready")
}

// drawCard draws a client above its MULTI queue, or else above the commands that it has just sent.
func (view *View) drawCard(f *v.Frame, card v.Rect, c *server.Client, tone v.Tone) {
	id := v.ID("client", int(c.ID))
	box := f.Box(id, card, view.node.Who(c)).Over(view.state(c)).With(v.Bold).In(tone)
	if c.Waiting() != nil {
		box.With(v.Dashed)
	}
	f.Label(id+"-trips", card.Below(20), v.Say("clients.trips", c.Commands, c.Reads)).With(v.Small | v.Muted)
	list := v.R(card.X, card.Bottom()+20, card.W, cardRows*rowPitch+4)
	f.Panel(id+"-list", list)
	total, current, line := 0, 0, func(i int) v.Datum { return view.input[i] }
	kind, tx := "input", c.Transaction
	switch {
	case tx != nil && len(tx.Queued) > 0:
		kind, total, line = "queue", len(tx.Queued), func(i int) v.Datum { return mechanism.Command(tx.Queued[i].Args) }
		if c == view.call.client && view.call.queued {
			current = total
		} else if tx.Running {
			current = view.call.inner
		}
	case c.Waiting() != nil && len(c.Waiting().Keys) > 0:
		kind, total, current = "wait", 1, 1
		line = func(int) v.Datum {
			return mechanism.Command(append([][]byte{[]byte(c.LastCommand.Title())}, c.Waiting().Keys...))
		}
	case c == view.call.client && view.call.retried:
		kind, total, current, line = "wait", 1, 1, func(int) v.Datum { return view.call.line }
	case c == view.reader:
		total, current = len(view.input), view.ran
	}
	first := max(min(current-cardRows/2-1, total-cardRows), 0)
	for i := first; i < min(first+cardRows, total); i++ {
		r := v.R(list.X+4, list.Y+4+(i-first)*rowPitch, list.W-8, rowPitch-4)
		text := v.Literal(line(i))
		if total > 1 || kind == "queue" {
			text = v.Literal(i+1, " ", line(i))
		}
		row := f.Box(v.ID(id+"-"+kind, i), r, text).With(v.Small | v.Start).In(v.ToneIf(i == current-1, tone))
		if i < current-1 && (kind == "input" || tx.Running) {
			row.With(v.Muted)
		}
	}
	if total == 0 {
		f.Label(id+"-empty", list, v.Say("clients.no-input")).With(v.Small | v.Muted)
	}
}

// An entry is a key of one of the server's tables, with the clients that it lists.
type entry struct {
	db      int
	key     []byte
	clients []*server.Client
}

func (view *View) drawTables(f *v.Frame, clients []*server.Client, p picture) {
	var blocked, watched []entry
	find := func(table *[]entry, c *server.Client, key []byte) *entry {
		i := slices.IndexFunc(*table, func(e entry) bool { return e.db == c.DB && bytes.Equal(e.key, key) })
		if i < 0 && len(*table) > tableRows {
			return &entry{}
		} else if i < 0 {
			i, *table = len(*table), append(*table, entry{db: c.DB, key: key})
		}
		return &(*table)[i]
	}
	for _, c := range clients {
		if wait := c.Waiting(); wait != nil {
			for _, key := range wait.Keys[:min(len(wait.Keys), tableRows+1)] {
				find(&blocked, c, key).clients = view.node.Waiters(c.DB, key)
			}
		}
		for _, key := range c.WatchedKeys() {
			e := find(&watched, c, key)
			e.clients = append(e.clients, c)
		}
	}
	if f.Narrow() {
		if blocked != nil {
			view.drawTable(f, f.Row(10, 16), "blocking", blocked, p)
		}
		if watched != nil {
			view.drawTable(f, f.Row(10, 16), "watched", watched, p)
		}
		return
	}
	halves := mechanism.Grid{Rect: f.Row(12, 16), Columns: 2, Rows: 1, Gap: 12}
	view.drawTable(f, halves.At(0), "blocking", blocked, p)
	view.drawTable(f, halves.At(1), "watched", watched, p)
}

func (view *View) drawTable(f *v.Frame, head v.Rect, name string, entries []entry, p picture) {
	const keyWidth, clientWidth, arrow = 92, 88, 18
	title := v.Say("clients.table-" + name)
	if len(entries) > tableRows {
		entries, title = entries[:tableRows], v.Say("clients.table-part", title, tableRows)
	}
	f.Heading(name, head, title).With(v.Small)
	if len(entries) == 0 {
		mechanism.Aside(f, name+"-empty", v.R(head.X, head.Bottom()+4, head.W, rowPitch-4), v.Say("clients.table-empty"))
	}
	for i, e := range entries {
		id, r := v.IDOf(v.ID(name, e.db), e.key), v.R(head.X, head.Bottom()+4+i*rowPitch, keyWidth, rowPitch-4)
		f.Box(id, r, v.Literal(v.Data(e.key))).With(v.Small)
		fit := (head.W - keyWidth) / (arrow + clientWidth)
		for place, c := range e.clients[:min(len(e.clients), fit)] {
			from := r.East()
			r.X, r.W = from.X+arrow, clientWidth
			f.Arrow(v.ID(id+"-to", place), from, r.West())
			pill := f.Pill(v.ID(id, int(c.ID)), r, view.node.Who(c)).With(v.Small)
			switch {
			case place == fit-1 && len(e.clients) > fit:
				pill.With(v.Muted).Text = v.Literal("+", len(e.clients)-place)
			case name == "watched" && c.WatchBroken():
				pill.In(v.Removed).Explained("clients.watch-broken")
			case c == p.client && p.tone == v.Changed:
				pill.In(v.Added)
			}
		}
	}
}
