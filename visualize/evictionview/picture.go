package evictionview

import (
	"cmp"
	"slices"

	"github.com/redglass/redglass/engine/eviction"
	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/usage"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/mechanism"
)

const (
	poolWidth = 270
	poolPitch = 25
	// darkest keeps the text on a shaded key legible.
	darkest = 42
)

// A picture is what one frame points out.
type picture struct {
	subject key
	tone    v.Tone
	victim  *eviction.Candidate
	counted *usage.Counted
}

func (view *View) draw(f *v.Frame, p picture) verdict {
	f.Subject, f.Title = v.Say("view.eviction"), v.Literal(view.policy().String())
	view.drawGauge(f)
	row, rows, poolRows := f.Row(10, 36), 4, 3
	if !f.Narrow() {
		row.W, rows, poolRows = row.W-poolWidth-24, 6, 8
	}
	exact, grid := view.exact(), mechanism.NewGrid(row, 120, rows, 5)
	if max(len(view.seats), view.node.Space.Len()) > grid.Len() {
		grid = mechanism.NewGrid(row, 70, rows, 5)
	}
	if p.victim != nil {
		if score, _ := view.score(p.subject); view.ranks() && score >= exact.score {
			exact.key, exact.score = p.subject, score // of equals, the one that was taken
		}
	}
	view.seat(grid.Len(), append([]key{p.subject, exact.key}, view.samples...))
	view.drawKeys(f, grid, p, exact)
	side := v.R(grid.Right()+24, grid.Y, poolWidth, 16)
	if f.Narrow() {
		side = f.Row(12, 16)
	}
	if p.counted != nil {
		drawCounter(f, side, *p.counted)
	} else {
		view.drawPool(f, side, poolRows, p)
	}
	return exact
}

// drawGauge draws the keys' memory to scale. The server's own would dwarf it, and so has a fixed width.
func (view *View) drawGauge(f *v.Frame) {
	const ownWidth = 76
	used, data, limit := view.node.UsedMemory(), view.node.Space.Footprint(), view.node.MemoryLimit()
	own, name := used-data, "eviction.limit"
	if view.node.Settings.MaxMemory == 0 && !view.node.OutOfMemory() {
		limit = 0
	} else if limit != view.node.Settings.MaxMemory {
		name = "eviction.host-limit"
	}
	f.Heading("used", f.Row(0, 16), v.Say("eviction.used", mechanism.Size(used))).With(v.Small)
	row := f.Row(4, 20)
	f.Box("own", v.R(row.X, row.Y, ownWidth, row.H), v.Say("eviction.own")).With(v.Small|v.Muted).
		Explained("eviction.own-detail", mechanism.Size(own))
	track := v.R(row.X+ownWidth+4, row.Y, row.W-ownWidth-4, row.H)
	whole := float64(max(limit-own, data, view.usedPeak-own, 1)) * 1.12
	if limit == 0 {
		whole *= 4 // or it would look nearly full
	}
	at := func(bytes int) int { return int(float64(track.W) * float64(max(bytes, 0)) / whole) }
	f.Panel("memory", track)
	f.Bar("memory-fill", v.R(track.X, track.Y, at(data), track.H)).With(v.Muted)
	if limit == 0 {
		f.Label("limit-name", track.Below(19), v.Say("eviction.no-limit")).With(v.Small | v.Muted | v.End)
		return
	}
	mark := at(limit - own)
	if used > limit {
		f.Bar("memory-over", v.R(track.X+mark, track.Y, max(at(data)-mark, 3), track.H)).In(v.Removed)
	}
	mechanism.Threshold(f, "limit", track, track.X+mark, v.Say(name, mechanism.Size(limit)))
}

// seat fills the grid if it is empty, and finds a place for each wanted key, if need be that of another.
func (view *View) seat(places int, wanted []key) {
	if view.seats == nil {
		for id, db := range view.node.Space.DBs {
			mechanism.Survey(db.Keys, 0, places-len(view.seats), func(e *keyspace.Entry) {
				view.seats = append(view.seats, key{id, e.Key.Bytes()})
			})
		}
		slices.SortFunc(view.seats, func(a, b key) int { return cmp.Or(a.db-b.db, mechanism.ByName(a.name, b.name)) })
	}
	view.seats = view.seats[:min(len(view.seats), places)]
	for _, k := range wanted {
		if _, exists := view.score(k); k.name == nil || !exists || slices.ContainsFunc(view.seats, k.is) {
			continue
		}
		spare := func(other key) bool { return !slices.ContainsFunc(wanted, other.is) }
		i := slices.IndexFunc(view.seats, func(other key) bool { _, exists := view.score(other); return !exists })
		if i < 0 && len(view.seats) < places {
			i, view.seats = len(view.seats), append(view.seats, k)
		}
		for try := int(view.node.Env.Seed.Hash(k.name) % uint64(places)); i < 0; try++ {
			if spare(view.seats[try%places]) {
				i = try % places
			}
		}
		view.seats[i] = k
	}
}

func (k key) id(kind string) string { return v.IDOf(v.ID(kind, k.db), k.name) }

func (view *View) toneOf(k key, p picture) v.Tone {
	if p.subject.name != nil && k.is(p.subject) {
		return p.tone
	}
	return v.ToneIf(slices.ContainsFunc(view.samples, k.is), v.Visited)
}

func (view *View) drawKeys(f *v.Frame, grid mechanism.Grid, p picture, exact verdict) {
	var scores []int64
	for _, k := range view.seats {
		if score, exists := view.score(k); exists {
			scores = append(scores, score)
		}
	}
	shown := len(scores)
	slices.Sort(scores)
	scores = slices.Compact(scores)
	for i, k := range view.seats {
		box := f.Box(k.id("key"), grid.At(i), v.Literal(v.Data(k.name))).With(v.Small)
		score, exists := view.score(k)
		if !exists {
			box.With(v.Dashed | v.Muted).Over(v.Say("eviction.gone"))
			continue
		}
		if box.Over(view.brief(score)).In(view.toneOf(k, p)); box.Tone == v.Plain {
			box.Shaded(darkest*slices.Index(scores, score), 100*(len(scores)-1))
		}
		if exact.name != nil && k.is(exact.key) {
			box.Over(v.Say("eviction.starred", box.Sub)).With(v.Bold)
		}
	}
	if len(view.seats) == 0 {
		mechanism.Hint(f, "no-keys", grid.Rect, v.Say("eviction.no-keys"))
		return
	}
	last := grid.At(len(view.seats) - 1)
	legend := v.R(grid.X, last.Bottom()+6, grid.W, 14)
	mechanism.Aside(f, "shading", legend, v.Say("eviction.shading-"+view.measure(), shown, view.node.Space.Len()))
	if exact.partial {
		mechanism.Aside(f, "star", legend.Below(16), v.Say("eviction.star-partial", MaxCompared))
	} else if exact.name != nil {
		mechanism.Aside(f, "star", legend.Below(16), v.Say("eviction.star", view.exactName()))
	}
}

// drawPool lists the candidates, best first, with the scores that they had when they were sampled.
func (view *View) drawPool(f *v.Frame, head v.Rect, rows int, p picture) {
	pool := slices.Clone(view.node.Eviction.Pool())
	if p.victim != nil && view.ranks() {
		pool = append(pool, *p.victim)
	}
	slices.Reverse(pool)
	f.Heading("pool", head, v.Say("eviction.pool", len(pool), eviction.PoolSize))
	row := v.R(head.X, head.Bottom()+6, head.W, poolPitch-4)
	switch {
	case !view.ranks():
		mechanism.Hint(f, "pool-hint", row, v.Say("eviction.pool-unused", view.policy().String()))
		return
	case len(pool) == 0:
		mechanism.Hint(f, "pool-hint", row, v.Say("eviction.pool-empty"))
		return
	}
	shown := pool[:min(len(pool), rows)]
	longest := max(view.quantity(shown[0].Score), view.quantity(shown[len(shown)-1].Score), 1)
	for _, c := range shown {
		k := keyOf(c)
		name := drawBar(f, k.id("pool"), row, v.Literal(v.Data(c.Key)), float64(view.quantity(c.Score))/float64(longest), view.brief(c.Score), view.toneOf(k, p))
		if _, exists := view.score(k); !exists {
			name.With(v.Dashed | v.Muted)
		}
		row.Y += poolPitch
	}
	if len(pool) > rows {
		mechanism.Aside(f, "pool-rest", v.R(row.X, row.Y, row.W, 14), v.Say("eviction.pool-rest", len(pool)-rows))
	}
}

func drawCounter(f *v.Frame, head v.Rect, c usage.Counted) {
	f.Heading("pool", head, v.Say("eviction.counter"))
	row := v.R(head.X, head.Bottom()+6, head.W, poolPitch-4)
	bar := func(name string, count int, tone v.Tone) {
		drawBar(f, name, row, v.Say("eviction.counter-"+name), float64(count)/float64(max(c.Stored, c.After, 1)), v.Literal(count), tone)
		row.Y += poolPitch
	}
	bar("stored", c.Stored, v.Plain)
	bar("decayed", c.Decayed, v.ToneIf(c.Decayed < c.Stored, v.Removed))
	bar("after", c.After, v.ToneIf(c.After > c.Decayed, v.Changed))
	row.Y += 6
	mechanism.Hint(f, "pool-hint", row, v.Say("eviction.counter-hint"))
}

func drawBar(f *v.Frame, id string, row v.Rect, name v.Phrase, share float64, value v.Phrase, tone v.Tone) *v.Shape {
	const nameWidth, valueWidth = 104, 56
	bar := v.R(row.X+nameWidth+8, row.Y+6, max(int(share*float64(row.W-nameWidth-valueWidth-14)), 2), row.H-12)
	f.Bar(id+"-bar", bar).In(tone)
	mechanism.Aside(f, id+"-value", v.R(bar.Right()+6, row.Y, valueWidth, row.H), value)
	return f.Box(id, v.R(row.X, row.Y, nameWidth, row.H), name).With(v.Small).In(tone)
}
