package visualize

import "math"

// Type sizes and spacing, in CSS pixels. static/stage.css sets the same sizes.
const (
	normalSize  = 13
	smallSize   = 11
	noteSize    = 12
	noteLeading = 17
	notePadding = 12
	cardWidth   = 320
)

// NoteHeight returns the height of a note that holds so many lines.
func NoteHeight(lines int) int { return lines*noteLeading + 16 }

func (s Style) fontSize() float64 {
	if s&Small != 0 {
		return smallSize
	}
	return normalSize
}

// A line is text that has been fitted and placed.
type line struct {
	runs    []run
	size    float64
	class   string
	anchor  Point // on the baseline, at the start, middle or end as align says
	align   Style
	clipped bool
}

// ink returns the area that the line's glyphs cover.
func (l line) ink() Rect {
	width := int(math.Ceil(widthOf(l.runs, l.size)))
	r := Rect{l.anchor.X, l.anchor.Y - int(l.size*0.85), width, int(l.size)}
	switch l.align {
	case End:
		r.X -= width
	case 0:
		r.X -= width / 2
	}
	return r
}

func (t Translator) typeset(s *Shape) []line {
	switch {
	case s.Text.IsZero():
		return nil
	case s.Kind == KindNote:
		return t.paragraph(s.Text, s.Rect)
	}
	var weight face
	if s.has(Bold) {
		weight = strongFace
	}
	size, class := s.Style.fontSize(), ""
	if s.has(Small) {
		class = "small"
	}
	if s.Sub.IsZero() {
		return []line{s.place(t.runs(nil, s.Text, weight), size, class, 0)}
	}
	return []line{
		s.place(t.runs(nil, s.Text, weight), size, class, -7),
		s.place(t.runs(nil, s.Sub, 0), smallSize, "small sub", 8),
	}
}

// place fits one line into the shape, drop pixels below its middle.
func (s *Shape) place(runs []run, size float64, class string, drop int) line {
	room := s.Inset(s.padding(), 0)
	l := line{size: size, class: class, anchor: room.Centre(), align: s.Style & (Start | End)}
	l.runs, l.clipped = fit(runs, float64(room.W), size)
	l.anchor.Y += drop + int(math.Round(size*0.35))
	switch l.align {
	case Start:
		l.anchor.X = room.X
	case End:
		l.anchor.X = room.Right()
	}
	return l
}

func (s *Shape) padding() int {
	switch {
	case s.Kind == KindLabel:
		return 0
	case s.has(Start | End):
		return 8
	case s.Kind == KindCell:
		return 1
	}
	return 4
}

func (t Translator) paragraph(p Phrase, r Rect) []line {
	var lines []line
	for i, runs := range wrap(t.runs(nil, p, 0), float64(r.W-2*notePadding), noteSize) {
		lines = append(lines, line{
			runs: runs, size: noteSize, class: "prose", align: Start,
			anchor:  Point{r.X + notePadding, r.Y + 21 + i*noteLeading},
			clipped: NoteHeight(i+1) > r.H || widthOf(runs, noteSize) > float64(r.W-notePadding),
		})
	}
	return lines
}

// card returns the note that shows a shape's detail: below it if the frame has room, or else above.
func (t Translator) card(f *Frame, s *Shape) *Shape {
	const gap = 6
	lines, widest := wrap(t.runs(nil, s.Detail, 0), cardWidth-2*notePadding, noteSize), 0.0
	for _, runs := range lines {
		widest = max(widest, widthOf(runs, noteSize))
	}
	r := Rect{Y: s.Bottom() + gap, W: min(int(widest)+1+2*notePadding, cardWidth), H: NoteHeight(len(lines))}
	r.X = max(min(s.Centre().X-r.W/2, f.Width-r.W-1), 1)
	if r.Bottom() >= f.Height {
		r.Y = max(s.Y-gap-r.H, 1)
	}
	return &Shape{Kind: KindNote, Rect: r, Text: s.Detail}
}
