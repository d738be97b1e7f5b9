package visualize

import (
	"errors"
	"fmt"
	"strings"
)

// Check returns what would make f hard to read in one language: a phrase that is missing or clipped, shapes or labels
// that overlap, a line through a label, anything outside the frame, too many shapes, or an id used twice.
func Check(f *Frame, words Translator) error {
	c := checker{frame: f, words: words, ids: map[string]bool{}}
	if len(f.Shapes) > MaxShapes {
		c.fault("has %d shapes", len(f.Shapes))
	}
	if f.Caption.IsZero() || f.Title.IsZero() {
		c.fault("lacks a caption or a title")
	}
	c.phrases(f.Subject, f.Title, f.Caption)
	for _, s := range f.Shapes {
		c.shape(s)
	}
	for i, s := range f.Shapes {
		c.crowding(s, f.Shapes[:i])
	}
	return errors.Join(c.faults...)
}

type checker struct {
	frame  *Frame
	words  Translator
	ids    map[string]bool
	inks   []ink
	faults []error
}

// An ink is the area that a line of a shape's text covers.
type ink struct {
	Rect
	owner *Shape
}

func (c *checker) fault(format string, args ...any) {
	where := fmt.Sprintf("%s frame %q at width %d: ", c.frame.View, c.frame.Caption.ID, c.frame.Width)
	c.faults = append(c.faults, errors.New(where+fmt.Sprintf(format, args...)))
}

func (c *checker) phrases(phrases ...Phrase) {
	for _, p := range phrases {
		if p.ID != "" && strings.Contains(c.words.Text(p), p.ID) { // a catalogue echoes an id that it cannot fill in
			c.fault("%q is not in the catalogue, or needs more arguments", p.ID)
		}
		for _, arg := range p.Args {
			switch arg := arg.(type) {
			case Phrase:
				c.phrases(arg)
			case Datum, string, int, int64, uint64:
			default:
				c.fault("%q is given a %T", p.ID, arg)
			}
		}
	}
}

func (c *checker) shape(s *Shape) {
	if c.ids[s.ID] {
		c.fault("two shapes are %s", s.ID)
	}
	c.ids[s.ID] = true
	if s.X < 0 || s.Y < 0 || s.W < 0 || s.H < 0 || s.Right() > c.frame.Width || s.Bottom() > c.frame.Height {
		c.fault("%s at %v is outside", s.ID, s.Rect)
	}
	c.phrases(s.Text, s.Sub, s.Detail)
	for _, l := range c.words.typeset(s) {
		area := l.ink()
		if l.clipped || area.Y < s.Y || area.Bottom() > s.Bottom() {
			c.fault("%s clips %q %q", s.ID, c.words.Text(s.Text), c.words.Text(s.Sub))
		}
		c.inks = append(c.inks, ink{area, s})
	}
}

func (c *checker) crowding(s *Shape, earlier []*Shape) {
	for _, other := range earlier {
		if s.solid() && other.solid() && s.Overlaps(other.Rect) {
			c.fault("%s overlaps %s", s.ID, other.ID)
		}
	}
	trail := s.trail()
	for _, text := range c.inks {
		if text.owner != s && c.covers(s, trail, text.Rect) {
			c.fault("%s runs into the text of %s", s.ID, text.owner.ID)
		}
	}
}

func (c *checker) covers(s *Shape, trail []Point, area Rect) bool {
	if !s.Inset(-1, -1).Overlaps(area) {
		return false
	}
	for _, p := range trail {
		if area.Overlaps(Rect{p.X, p.Y, 1, 1}) {
			return true
		}
	}
	for _, text := range c.inks {
		if text.owner == s && text.Overlaps(area) {
			return true
		}
	}
	return s.solid() && s.Overlaps(area)
}

func (s *Shape) solid() bool { return s.Kind != KindLabel && s.Points == nil && !s.has(Overlay) }

// trail returns closely spaced points along a line.
func (s *Shape) trail() (trail []Point) {
	if s.has(Overlay) {
		return nil
	}
	steps := (s.W+s.H)/4 + 1
	between := func(a, b Point, step int) Point {
		return Point{a.X + (b.X-a.X)*step/steps, a.Y + (b.Y-a.Y)*step/steps}
	}
	for step := range steps + 1 {
		if p := s.Points; s.has(Curved) {
			a, b, c := between(p[0], p[1], step), between(p[1], p[2], step), between(p[2], p[3], step)
			trail = append(trail, between(between(a, b, step), between(b, c, step), step))
			continue
		}
		for i := 1; i < len(s.Points); i++ {
			trail = append(trail, between(s.Points[i-1], s.Points[i], step))
		}
	}
	return trail
}
