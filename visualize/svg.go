package visualize

import (
	"math"
	"strconv"

	g "maragu.dev/gomponents"
)

// A Renderer turns frames into SVG, for static/stage.css to style.
//
// Each shape is a group of class "shape" with a stable id, placed by its transform attribute alone. So a host that
// patches the document by id can move a shape from where it stood in the frame before.
type Renderer struct {
	Words Translator
	// Prefix keeps ids apart when a page shows several frames.
	Prefix string
	// Pan returns the attributes that make a button lead to a window. If it is nil, nothing is a button.
	Pan func(Window) g.Node
}

// SVG renders f at its natural size.
func (r Renderer) SVG(f *Frame) g.Node {
	shapes, spots := make(g.Group, len(f.Shapes)), g.Group{}
	for i, s := range f.Shapes {
		shapes[i] = g.El("g", g.Attr("id", r.Prefix+"shape-"+s.ID), class("shape "+s.classes()), r.body(s))
		if !s.Detail.IsZero() || s.Pan != nil && r.Pan != nil {
			spots = append(spots, r.spot(f, s))
		}
	}
	return g.El("svg", g.Attr("xmlns", "http://www.w3.org/2000/svg"), class("frame"), g.Attr("data-view", f.View),
		g.Attr("viewBox", "0 0 "+strconv.Itoa(f.Width)+" "+strconv.Itoa(f.Height)),
		number("width", f.Width), number("height", f.Height),
		g.Attr("role", "group"), g.Attr("aria-label", r.Words.Text(f.Title)),
		g.El("g", shapes), g.El("g", spots))
}

// Swatch returns a small sample of a tone, with its sign, for a legend.
func Swatch(tone Tone) g.Node {
	s := &Shape{Rect: Rect{1, 7, 20, 14}, Tone: tone}
	return g.El("svg", class("swatch"), g.Attr("viewBox", "0 0 28 24"), number("width", 28), number("height", 24),
		g.Attr("aria-hidden", "true"), g.El("g", class(s.classes()), Renderer{}.body(s)))
}

// spot covers a shape with what takes hover, focus and clicks. Spots come last, so that cards lie above every shape.
func (r Renderer) spot(f *Frame, s *Shape) g.Node {
	role, name := g.Attr("role", "img"), s.Detail
	if s.Pan != nil && r.Pan != nil {
		role = g.Group{g.Attr("role", "button"), r.Pan(*s.Pan)}
	}
	var card g.Node
	if name.IsZero() {
		name = s.Text
	} else {
		card = g.El("g", class("card"), g.Attr("aria-hidden", "true"), r.body(r.Words.card(f, s)))
	}
	return g.Group{
		g.El("rect", g.Attr("id", r.Prefix+"spot-"+s.ID), class("spot"), role, g.Attr("tabindex", "0"),
			g.Attr("aria-label", r.Words.Text(name)), number("x", s.X), number("y", s.Y), s.size()),
		card,
	}
}

func (r Renderer) body(s *Shape) g.Node {
	nodes := g.Group{g.Attr("transform", "translate("+pair(s.X, s.Y)+")")}
	switch s.Kind {
	case KindLine, KindArrow:
		return append(nodes, s.stroke())
	case KindLabel:
	default:
		nodes = append(nodes, g.El("rect", s.size()))
		if s.Shade > 0 {
			nodes = append(nodes, g.El("rect", class("shade"), s.size(), g.Attr("opacity", strconv.Itoa(int(s.Shade))+"%")))
		}
		if s.Tone != Plain && s.Kind != KindBar && !s.has(Unmarked) {
			nodes = append(nodes, s.sign())
		}
	}
	for _, l := range r.Words.typeset(s) {
		nodes = append(nodes, l.element(s))
	}
	return nodes
}

func (s *Shape) classes() string {
	names := [...]string{"box", "box", "box", "bar", "panel", "label", "note", "line", "line"}
	classes := "is-" + names[s.Kind]
	if s.Tone != Plain {
		classes += " is-" + s.Tone.String()
	}
	if s.has(Muted) {
		classes += " is-muted"
	}
	if s.has(Dashed) {
		classes += " is-dashed"
	}
	if s.Shade > 55 {
		classes += " is-dark"
	}
	return classes
}

func (s *Shape) size() g.Node {
	radius := min(6, s.H/4)
	switch s.Kind {
	case KindPill:
		radius = s.H / 2
	case KindCell, KindBar:
		radius = 2
	}
	return g.Group{number("width", s.W), number("height", s.H), number("rx", radius)}
}

// sign tells the tone without colour: a dot, a plus, a wave or a cross on the top right corner.
func (s *Shape) sign() g.Node {
	signs := [...]string{
		Visited: "M-.8 0a.8.8 0 1 0 1.6 0a.8.8 0 1 0-1.6 0",
		Added:   "M-2.5 0h5M0-2.5v5",
		Changed: "M-3 .8q1.5-3 3-.8t3-.8",
		Removed: "M-2-2l4 4M2-2l-4 4",
	}
	x := s.W - 2
	switch s.Kind {
	case KindPill:
		x -= s.H / 5
	case KindCell:
		x -= 4 // clear of the next cell
	}
	return g.El("g", class("sign"), g.Attr("transform", "translate("+pair(x, 0)+")"),
		g.El("circle", number("r", 5)), g.El("path", g.Attr("d", signs[s.Tone])))
}

func (s *Shape) stroke() g.Node {
	const headLength, headHalfWidth = 7, 3.5
	at := func(x, y float64) string {
		return strconv.FormatFloat(x-float64(s.X), 'f', 1, 64) + " " + strconv.FormatFloat(y-float64(s.Y), 'f', 1, 64)
	}
	last := len(s.Points) - 1
	course := "M" + pair(s.Points[0].X-s.X, s.Points[0].Y-s.Y) + "L"
	if s.has(Curved) {
		course = course[:len(course)-1] + "C"
	}
	for _, p := range s.Points[1:last] {
		course += pair(p.X-s.X, p.Y-s.Y) + " "
	}
	x, y := float64(s.Points[last].X), float64(s.Points[last].Y)
	if s.Kind == KindLine {
		return g.El("path", g.Attr("d", course+at(x, y)))
	}
	sin, cos := math.Sincos(math.Atan2(y-float64(s.Points[last-1].Y), x-float64(s.Points[last-1].X)))
	neckX, neckY := x-headLength*cos, y-headLength*sin
	head := "M" + at(x, y) + "L" + at(neckX-headHalfWidth*sin, neckY+headHalfWidth*cos) +
		"L" + at(neckX+headHalfWidth*sin, neckY-headHalfWidth*cos) + "Z"
	return g.Group{g.El("path", g.Attr("d", course+at(neckX, neckY))), g.El("path", class("head"), g.Attr("d", head))}
}

func (l line) element(s *Shape) g.Node {
	classes := l.class
	switch l.align {
	case Start:
		classes += " start"
	case End:
		classes += " end"
	}
	nodes := g.Group{number("x", l.anchor.X-s.X), number("y", l.anchor.Y-s.Y)}
	if len(l.runs) == 1 {
		return g.El("text", class(classes+l.runs[0].face.classes()), nodes, g.Text(l.runs[0].text))
	}
	for _, r := range l.runs {
		nodes = append(nodes, g.El("tspan", class(r.face.classes()), g.Text(r.text)))
	}
	return g.El("text", class(classes), nodes)
}

func (f face) classes() string { return [...]string{"", " code", " strong", " code strong"}[f] }

func class(names string) g.Node {
	if names == "" {
		return nil
	}
	if names[0] == ' ' {
		names = names[1:]
	}
	return g.Attr("class", names)
}

func number(name string, n int) g.Node { return g.Attr(name, strconv.Itoa(n)) }

func pair(x, y int) string { return strconv.Itoa(x) + " " + strconv.Itoa(y) }
