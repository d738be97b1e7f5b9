package visualize

// A Point is in CSS pixels from the top left of a frame.
type Point struct{ X, Y int }

// P is short for a Point.
func P(x, y int) Point { return Point{x, y} }

// A Rect is an area of a frame.
type Rect struct{ X, Y, W, H int }

// R is short for a Rect.
func R(x, y, w, h int) Rect { return Rect{x, y, w, h} }

// Right returns where r ends.
func (r Rect) Right() int { return r.X + r.W }

// Bottom returns where r ends.
func (r Rect) Bottom() int { return r.Y + r.H }

// Centre returns the middle of r.
func (r Rect) Centre() Point { return Point{r.X + r.W/2, r.Y + r.H/2} }

// North returns the middle of the top edge.
func (r Rect) North() Point { return Point{r.Centre().X, r.Y} }

// South returns the middle of the bottom edge.
func (r Rect) South() Point { return Point{r.Centre().X, r.Bottom()} }

// West returns the middle of the left edge.
func (r Rect) West() Point { return Point{r.X, r.Centre().Y} }

// East returns the middle of the right edge.
func (r Rect) East() Point { return Point{r.Right(), r.Centre().Y} }

// Above returns a strip of height h that rests on r.
func (r Rect) Above(h int) Rect { return Rect{r.X, r.Y - h, r.W, h} }

// Below returns a strip of height h that hangs from r.
func (r Rect) Below(h int) Rect { return Rect{r.X, r.Bottom(), r.W, h} }

// Inset returns r made smaller by dx on the left and right, and by dy at the top and bottom.
func (r Rect) Inset(dx, dy int) Rect { return Rect{r.X + dx, r.Y + dy, r.W - 2*dx, r.H - 2*dy} }

// Overlaps reports whether r and o share any area.
func (r Rect) Overlaps(o Rect) bool {
	return r.X < o.Right() && o.X < r.Right() && r.Y < o.Bottom() && o.Y < r.Bottom()
}

// A Kind is how a shape is drawn.
type Kind uint8

// The kinds, each described at the method of [Frame] that adds it.
const (
	KindBox Kind = iota
	KindPill
	KindCell
	KindBar
	KindPanel
	KindLabel
	KindNote
	KindLine
	KindArrow
)

// A Style is a set of variations on a kind.
type Style uint16

// The styles.
const (
	// Small and Bold apply to Text.
	Small Style = 1 << iota
	Bold
	// Muted greys a shape that is only context.
	Muted
	// Dashed outlines something that is not there yet, not there any more, or only implied.
	Dashed
	// Start and End align text, which is otherwise centred.
	Start
	End
	// Curved joins the four points of a line as a cubic Bézier curve.
	Curved
	// Unmarked leaves off the sign that tells a tone without colour, for all but the first of a run.
	Unmarked
	// Overlay lets a shape lie across others.
	Overlay
)

// A Shape is one thing in a frame. Shapes with the same ID in two frames are the same thing, and move between them.
type Shape struct {
	ID string
	Rect
	Kind  Kind
	Tone  Tone
	Style Style
	// Shade darkens the fill, from 0 to 100.
	Shade uint8
	// Text is fitted to the shape by shortening the user's bytes in it. Sub is a second, smaller line.
	Text, Sub Phrase
	// Detail is shown on hover or keyboard focus.
	Detail Phrase
	// Pan, if set, makes the shape a button that leads to another window.
	Pan *Window
	// Points is the course of a line or an arrow.
	Points []Point
}

// In sets the tone.
func (s *Shape) In(tone Tone) *Shape { s.Tone = tone; return s }

// With adds styles.
func (s *Shape) With(style Style) *Shape { s.Style |= style; return s }

// Over sets the second line.
func (s *Shape) Over(sub Phrase) *Shape { s.Sub = sub; return s }

// Shaded sets the shade to part/whole.
func (s *Shape) Shaded(part, whole int) *Shape {
	s.Shade = uint8(min(max(100*part/max(whole, 1), 0), 100))
	return s
}

// Explained sets the detail.
func (s *Shape) Explained(id string, args ...any) *Shape { s.Detail = Say(id, args...); return s }

// LeadsTo makes the shape a button. Its detail, or else its text, should say where it leads.
func (s *Shape) LeadsTo(w Window) *Shape { s.Pan = &w; return s }

func (s *Shape) has(style Style) bool { return s.Style&style != 0 }

func (f *Frame) add(id string, kind Kind, r Rect, text Phrase) *Shape {
	s := &Shape{ID: id, Kind: kind, Rect: r, Text: text}
	f.Shapes = append(f.Shapes, s)
	f.Height = max(f.Height, r.Bottom()+Margin)
	return s
}

// Box adds a rounded box. One line of text needs a height of 20, and two need 36.
func (f *Frame) Box(id string, r Rect, text Phrase) *Shape { return f.add(id, KindBox, r, text) }

// Pill adds a box with round ends, or a circle if r is square.
func (f *Frame) Pill(id string, r Rect, text Phrase) *Shape { return f.add(id, KindPill, r, text) }

// Cell adds a tight, square-cornered box, to be set edge to edge with others.
func (f *Frame) Cell(id string, r Rect, text Phrase) *Shape { return f.add(id, KindCell, r, text) }

// Bar adds a solid block, for gauges and charts. It may lie on another shape.
func (f *Frame) Bar(id string, r Rect) *Shape { return f.add(id, KindBar, r, Phrase{}).With(Overlay) }

// Panel adds a backdrop for the shapes that are added after it.
func (f *Frame) Panel(id string, r Rect) *Shape {
	return f.add(id, KindPanel, r, Phrase{}).With(Overlay)
}

// Label adds bare text. It needs a height of 16, or 14 if small.
func (f *Frame) Label(id string, r Rect, text Phrase) *Shape { return f.add(id, KindLabel, r, text) }

// Heading adds a bold label at the start of r.
func (f *Frame) Heading(id string, r Rect, text Phrase) *Shape {
	return f.Label(id, r, text).With(Bold | Start)
}

// Note adds a card of text that wraps. See [NoteHeight].
func (f *Frame) Note(id string, r Rect, text Phrase) *Shape { return f.add(id, KindNote, r, text) }

// Line adds a line through two or more points.
func (f *Frame) Line(id string, points ...Point) *Shape { return f.course(id, KindLine, points) }

// Arrow adds a line with a head at its last point.
func (f *Frame) Arrow(id string, points ...Point) *Shape { return f.course(id, KindArrow, points) }

// Curve adds an arrow that leaves and arrives horizontally.
func (f *Frame) Curve(id string, from, to Point) *Shape {
	middle := (from.X + to.X) / 2
	return f.Arrow(id, from, Point{middle, from.Y}, Point{middle, to.Y}, to).With(Curved)
}

func (f *Frame) course(id string, kind Kind, points []Point) *Shape {
	low, high := points[0], points[0]
	for _, p := range points {
		low, high = Point{min(low.X, p.X), min(low.Y, p.Y)}, Point{max(high.X, p.X), max(high.Y, p.Y)}
	}
	s := f.add(id, kind, Rect{low.X, low.Y, high.X - low.X, high.Y - low.Y}, Phrase{})
	s.Points = points
	return s
}
