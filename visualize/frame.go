// Package visualize describes pictures of a running node and renders them as SVG.
//
// A view is a subpackage that reads a bounded window of a live structure and lays it out:
//
//	f := visualize.NewFrame("queue", width)
//	f.Box("head", visualize.R(16, 16, 80, 30), visualize.Literal(visualize.Data(key))).In(visualize.Added)
//	f.Tell(visualize.Added, "queue.pushed", visualize.Data(key))
//
// A frame keeps no pointer into the structure and holds no words, only phrases that a [Translator] puts into a
// language, so it can be kept and shown again. [Check] proves that a frame is legible.
package visualize

import (
	"strconv"
	"strings"
)

// The bounds of a frame, in CSS pixels.
const (
	// MinWidth fits a phone. A view lays itself out for any width from here to MaxWidth.
	MinWidth = 340
	MaxWidth = 1200
	// DefaultWidth is used when the width of the stage is unknown.
	DefaultWidth = 860
	// Margin is the space kept clear around a picture.
	Margin = 8
	// MaxShapes keeps a frame quick to draw.
	MaxShapes = 320
)

// A Frame is one picture and its caption.
type Frame struct {
	// View names the kind of picture, such as "dict".
	View string
	// Window is the picture and the part of it that was asked for.
	Window Window
	// Subject is what is pictured, usually a key, and Title says what kind of thing that is.
	Subject, Title Phrase
	Caption        Phrase
	// Tone is the kind of step that the frame shows.
	Tone Tone
	// Height grows as shapes are added.
	Width, Height int
	// Shapes are painted in order.
	Shapes []*Shape
}

// NewFrame returns an empty frame, as near to width as the bounds allow. A width of 0 means DefaultWidth.
func NewFrame(view string, width int) *Frame {
	if width == 0 {
		width = DefaultWidth
	}
	return &Frame{View: view, Window: Window{View: view}, Width: min(max(width, MinWidth), MaxWidth)}
}

// Narrow reports whether parts that would stand side by side should be stacked.
func (f *Frame) Narrow() bool { return f.Width < 620 }

// Inner returns the width between the margins.
func (f *Frame) Inner() int { return f.Width - 2*Margin }

// Tell sets the caption, and the tone of the step that it describes.
func (f *Frame) Tell(tone Tone, id string, args ...any) {
	f.Tone, f.Caption = tone, Say(id, args...)
}

// Find returns the shape with the given id, or nil.
func (f *Frame) Find(id string) *Shape {
	for _, s := range f.Shapes {
		if s.ID == id {
			return s
		}
	}
	return nil
}

// A Tone says what a step did to a shape. It means the same in every view.
type Tone uint8

// The tones: none, blue, green, amber and red.
const (
	Plain Tone = iota
	Visited
	Added
	Changed
	Removed
)

// String returns the tone's CSS class.
func (t Tone) String() string {
	return [...]string{"plain", "visited", "added", "changed", "removed"}[t]
}

// A Window says which picture of a subject to draw, and which part of it. The zero Window is the usual picture from
// its start.
type Window struct {
	// View is the name of a picture that suits the subject.
	View string
	// At is the position of the first thing shown, in the view's own unit.
	At int
	// Open counts from 1 the part whose inside is shown, if any.
	Open int
}

// String returns a form of w that fits in an attribute or a link.
func (w Window) String() string {
	return w.View + "." + strconv.Itoa(w.At) + "." + strconv.Itoa(w.Open)
}

// ParseWindow undoes [Window.String]. A part that it cannot read is zero.
func ParseWindow(s string) Window {
	view, rest, _ := strings.Cut(s, ".")
	at, open, _ := strings.Cut(rest, ".")
	position := func(digits string) int {
		n, _ := strconv.Atoi(digits)
		return max(n, 0)
	}
	return Window{view, position(at), position(open)}
}

// ID joins a name and numbers into a shape's id. Use it for things that are known by their position.
func ID(name string, numbers ...int) string {
	id := append(make([]byte, 0, 32), name...)
	for _, n := range numbers {
		id = strconv.AppendInt(append(id, '-'), int64(n), 10)
	}
	return string(id)
}

// IDOf makes a shape's id from a user's bytes. Use it for things that are known by their content, so that they travel
// when their position changes. Of a long value it reads only the ends and the length.
func IDOf(name string, content []byte) string {
	const (
		fnvBasis = 14695981039346656037
		fnvPrime = 1099511628211
		endBytes = 2048
	)
	hash := fnvBasis + uint64(len(content))
	head := content[:min(len(content), endBytes)]
	for _, part := range [...][]byte{head, content[max(len(head), len(content)-endBytes):]} {
		for _, b := range part {
			hash = (hash ^ uint64(b)) * fnvPrime
		}
	}
	return name + "-" + strconv.FormatUint(hash, 36)
}
