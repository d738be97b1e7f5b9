package visualize

// Row returns a strip across the frame that starts gap below everything in it.
func (f *Frame) Row(gap, height int) Rect {
	return Rect{Margin, max(f.Height-Margin+gap, Margin), f.Inner(), height}
}

// Reserve makes the frame reach down to y, so that what comes and goes above that does not resize it.
func (f *Frame) Reserve(y int) { f.Height = max(f.Height, y+Margin) }

// PanTo returns the frame's window moved to another position.
func (f *Frame) PanTo(at int) Window { return Window{f.Window.View, max(at, 0), f.Window.Open} }

// Pager adds a row that says which count of total positions are shown, with buttons to go to the others.
// It adds nothing if all are shown.
func (f *Frame) Pager(first, count, total int, shown Phrase) {
	const buttonWidth, pitch = 28, 32
	if count >= total {
		return
	}
	row := f.Row(10, 24)
	row = row.Inset(max(row.W-420, 0)/2, 0)
	button := func(id, sign, name string, x, to int, leads bool) {
		b := f.Box(id, Rect{x, row.Y, buttonWidth, row.H}, Literal(sign))
		if !leads {
			b.With(Muted)
			return
		}
		b.LeadsTo(f.PanTo(to)).Explained(name)
	}
	before, after := first > 0, first+count < total
	button("pan-start", "«", "frame.start", row.X, 0, before)
	button("pan-back", "‹", "frame.back", row.X+pitch, first-count, before)
	f.Label("pan-position", row.Inset(2*pitch, 0), shown).With(Small | Muted)
	button("pan-on", "›", "frame.on", row.Right()-buttonWidth-pitch, first+count, after)
	button("pan-end", "»", "frame.end", row.Right()-buttonWidth, total-1, after)
}

// Range says that positions first to last of total are shown.
func Range(first, last, total int) Phrase { return Say("frame.range", first, last, total) }

// Banner adds a pill, centred below everything else.
func (f *Frame) Banner(id string, width int, text Phrase) *Shape {
	row := f.Row(12, 28)
	return f.Pill(id, row.Inset(max(row.W-width, 0)/2, 0), text).With(Small)
}

// Gauge fills r, from the left, by part/whole.
func (f *Frame) Gauge(id string, r Rect, part, whole int) (fill *Shape) {
	f.Panel(id, r)
	r.W = int(float64(r.W) * min(float64(part)/float64(max(whole, 1)), 1))
	return f.Bar(id+"-fill", r)
}

// Page returns the start of the page of count positions that holds at, among total.
// Windows that start on a page stay put while the action moves inside them.
func Page(at, count, total int) int { return max(min(at, total-1), 0) / count * count }

// ElementID is the id of a user's element in every structure, so that it travels when its encoding changes.
func ElementID(element []byte) string { return IDOf("element", element) }

// ToneIf returns tone if the condition holds, and otherwise Plain.
func ToneIf(condition bool, tone Tone) Tone {
	if condition {
		return tone
	}
	return Plain
}
