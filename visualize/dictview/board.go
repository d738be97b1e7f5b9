package dictview

import (
	"strconv"

	v "github.com/redglass/redglass/visualize"
)

// The buckets in a column, where a dict has the stage to itself and where it shares it.
const (
	FullRows = 8
	HalfRows = 4
)

const (
	headingHeight = 42
	rowHeight     = 24
	rowPitch      = 29
	gapHeight     = 16
	linkWidth     = 20
	moreWidth     = 30
	// sideBySide is the least width for two columns.
	sideBySide = 560
)

// A Board lays out the tables of one dict.
type Board struct {
	Moment
	Values Values
	// Prefix keeps ids apart when a frame has several dicts, and Name is then put before the headings.
	Prefix, Name string
	Rows         int

	first, count int // the buckets of table 0 that were drawn
}

// A column is a stretch of one table, and where it is drawn.
type column struct {
	v.Rect
	side    int
	buckets []int
}

// Draw adds the board within the width of area, from its top.
func (b *Board) Draw(f *v.Frame, area v.Rect) {
	if b.Dict.Rehashing() {
		b.drawBoth(f, area)
		return
	}
	size, columns := b.size(0), 1
	if area.W >= sideBySide && size > b.Rows {
		columns = 2
	}
	b.choose(f, columns*b.Rows)
	if columns == 1 {
		area = area.Inset(min(max(area.W-sideBySide, 0)/2, 72), 0)
	}
	b.heading(f, 0, area)
	if size == 0 {
		f.Box(b.Prefix+"unallocated", v.R(area.X, area.Y+headingHeight, 240, rowHeight), v.Say("dict.unallocated")).With(v.Small | v.Muted | v.Dashed)
	}
	for i := range columns {
		buckets := sequence(b.first+i*b.Rows, min(b.Rows, size))
		b.column(f, column{v.R(area.X+i*area.W/2, area.Y+headingHeight, area.W/columns-8, 0), 0, buckets})
	}
}

func (b *Board) drawBoth(f *v.Frame, area v.Rect) {
	wide, rows := area.W >= sideBySide, b.Rows
	marker, gutter := 16, 56
	if wide {
		marker = 88
	} else {
		rows = HalfRows
	}
	b.choose(f, rows)
	old := column{v.R(area.X+marker, area.Y+headingHeight, area.W-marker, 0), 0, sequence(b.first, b.count)}
	fresh := column{old.Rect, 1, b.destinations(rows)}
	if wide {
		old.W = (old.W - gutter) / 2
		fresh.X, fresh.W = old.Right()+gutter, old.W
	} else {
		fresh.Y += rows*rowPitch + 8 + headingHeight
	}
	var lit [2]v.Rect
	for side, c := range [...]column{old, fresh} {
		b.heading(f, side, c.Above(headingHeight))
		lit[side] = b.column(f, c)
	}
	if row := b.Dict.RehashIndex() - b.first; row >= 0 && row < b.count {
		tip := v.P(old.X-2, old.Y+row*rowPitch+rowHeight/2)
		f.Arrow(b.Prefix+"rehashidx", v.P(tip.X-14, tip.Y), tip).In(v.Changed)
		if wide {
			f.Label(b.Prefix+"rehashidx-name", v.R(area.X, tip.Y-8, marker-20, 16), v.Literal("rehashidx")).
				In(v.Changed).With(v.Small | v.End)
		}
	}
	if wide && b.Side == 1 && b.Buckets[0] >= 0 {
		turn := v.P(old.Right(), lit[0].East().Y)
		f.Line(b.Prefix+"crossing-start", lit[0].East(), turn).In(b.Tone).With(v.Dashed)
		f.Curve(b.Prefix+"crossing", turn, lit[1].West()).In(b.Tone).With(v.Dashed)
	}
}

// choose picks the page of table 0 on which the action is.
func (b *Board) choose(f *v.Frame, count int) {
	size, focus := b.size(0), f.Window.At
	switch {
	case b.Buckets[0] >= 0:
		focus = b.Buckets[0]
	case b.Buckets[1] >= 0:
		focus = b.Buckets[1] & (size - 1)
	case b.Dict.Rehashing() && (b.step != nil || focus == 0):
		focus = b.Dict.RehashIndex()
	}
	b.first, b.count = v.Page(focus, count, size), min(count, size)
}

// destinations returns the buckets of table 1 to show: those that the page of table 0 feeds. Growth splits a bucket
// into one with the same number and others further up, so a large table is shown as two stretches.
func (b *Board) destinations(rows int) []int {
	oldSize, size, focus := b.size(0), b.size(1), b.Buckets[1]
	if focus < 0 {
		focus = b.first
		if index := b.Dict.RehashIndex(); b.Buckets[0] < 0 && index >= b.first && index < b.first+b.count {
			focus = index
		}
		focus = max(focus, b.Buckets[0]) & (size - 1)
	}
	if size <= rows || size < oldSize {
		return sequence(v.Page(focus, rows, size), min(rows, size))
	}
	half := rows / 2
	low, high := focus&(oldSize-1)/half*half, focus/half*half
	if high == low {
		high += oldSize
	}
	return append(sequence(low, half), sequence(high, half)...)
}

func sequence(first, count int) []int {
	numbers := make([]int, count)
	for i := range numbers {
		numbers[i] = first + i
	}
	return numbers
}

// Pager adds the buttons that lead to the other buckets. It adds nothing unless the board has been drawn.
func (b *Board) Pager(f *v.Frame) {
	if b.count > 0 {
		f.Pager(b.first, b.count, b.size(0), v.Say("dict.page", b.first, b.first+b.count-1))
	}
}

func (b *Board) heading(f *v.Frame, side int, r v.Rect) {
	size, used := b.Dict.Table(side)
	id, name := v.ID(b.Prefix+"table", size), b.Name+"ht["+strconv.Itoa(side)+"]"
	load := strconv.FormatFloat(float64(used)/float64(max(size, 1)), 'f', 2, 64)
	state := v.Say("dict.load", used, load)
	if side == 0 && b.Dict.Rehashing() {
		state = v.Say("dict.draining", used, b.Dict.RehashIndex())
	}
	f.Heading(id, v.R(r.X, r.Y, r.W, 18), v.Say("dict.table", name, size)).In(v.ToneIf(b.BeginsResize() && side == 1, v.Added))
	f.Label(id+"-state", v.R(r.X, r.Y+19, r.W, 14), state).With(v.Start | v.Small | v.Muted)
}

// column draws buckets and their chains, and returns the extent of the row that the moment is in.
func (b *Board) column(f *v.Frame, c column) (lit v.Rect) {
	size := b.size(c.side)
	box := v.R(c.X, c.Y, max(v.CodeWidth(len(strconv.Itoa(size-1)), 0)+12, 36), rowHeight)
	for i, bucket := range c.buckets {
		if i > 0 && bucket != c.buckets[i-1]+1 {
			f.Label(b.Prefix+"skipped", v.R(c.X+4, box.Y-2, c.W-4, 14), v.Say("dict.skipped", bucket-c.buckets[i-1]-1)).
				With(v.Small | v.Muted | v.Start)
			box.Y += gapHeight
		}
		// The size names the table, so that the new one slides over when it becomes table 0.
		s := f.Box(v.ID(b.Prefix+"bucket", size, bucket), box, v.Literal(bucket))
		switch {
		case bucket == b.Buckets[c.side] && b.Tone == v.Visited:
			s.In(v.Visited)
		case bucket == b.Buckets[c.side]:
			s.In(v.Changed)
		case b.BeginsResize() && c.side == 1:
			s.In(v.Added)
		case b.scanned(c.side, bucket):
			s.Shaded(30, 100).Explained("dict.passed")
		case c.side == 0 && bucket < b.Dict.RehashIndex():
			s.With(v.Muted)
		}
		if end := b.chain(f, c, bucket, box); bucket == b.Buckets[c.side] {
			lit = v.R(box.X, box.Y, end-box.X, box.H)
		}
		box.Y += rowPitch
	}
	return lit
}

// chain draws as much of a bucket's chain as fits, always with the entry that the moment is at, and returns its end.
func (b *Board) chain(f *v.Frame, c column, bucket int, last v.Rect) (end int) {
	const narrowest, widest = 60, 200
	length, room := b.length(c.side, bucket), c.Right()-last.Right()
	shown := min(length, max(room/(linkWidth+narrowest), 1))
	if shown < length {
		room -= 2 * moreWidth
		shown = max(room/(linkWidth+narrowest), 1)
	}
	first := b.firstShown(c.side, bucket, shown, length)
	more := func(id string, count int) {
		if count > 0 {
			last = v.R(last.Right()+2, last.Y, moreWidth-2, last.H)
			f.Label(v.ID(b.Prefix+id, c.side, bucket), last, v.Literal("+", count)).With(v.Small | v.Muted)
		}
	}
	more("earlier", first)
	depth := -1
	for key := range b.Dict.Chain(c.side, bucket) {
		if depth++; depth < first || depth >= first+shown {
			continue
		}
		box := v.R(last.Right()+linkWidth, last.Y, min(room/shown-linkWidth, widest), last.H)
		entry := b.entry(f, key, box, 0).In(b.entryTone(c.side, bucket, depth))
		f.Arrow(entry.ID+"-link", last.East(), box.West()).In(entry.Tone)
		last = entry.Rect
	}
	more("later", length-first-shown)
	return last.Right()
}

// firstShown returns the depth from which to show part of a chain, so as to include the entry that the moment is at.
func (m Moment) firstShown(side, bucket, shown, length int) int {
	if side != m.Side || bucket != m.Buckets[side] {
		return 0
	}
	return max(min(m.depth, length-1)-shown+1, 0)
}

// entry adds a box no wider than r for key, with its value if there is room for both.
func (b *Board) entry(f *v.Frame, key []byte, r v.Rect, style v.Style) *v.Shape {
	const usual = 84
	name, value := v.Data(key), v.Phrase{}
	if b.Values != nil {
		value = b.Values(key)
	}
	text, width := v.Literal(name), name.Width(style)+16
	if len(value.Args) == 1 && value.ID == "" {
		if datum, ok := value.Args[0].(v.Datum); ok && width+v.CodeWidth(2, style)+datum.Width(style) <= r.W {
			text, width = v.Literal(name, ": ", datum), width+v.CodeWidth(2, style)+datum.Width(style)
		}
	}
	shortened := width-8 > r.W
	r.W = min(r.W, max(width, usual))
	s := f.Box(b.Prefix+v.ElementID(key), r, text).With(style)
	if !value.IsZero() && len(text.Args) == 1 {
		s.Explained("dict.entry", name, value)
	} else if shortened {
		s.Detail = text
	}
	return s
}
