package recorder

import (
	"github.com/redglass/redglass/engine/object"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/keyspaceview"
	"github.com/redglass/redglass/visualize/valueview"
)

// Keyspace names the picture of a database's own tables.
const Keyspace = keyspaceview.Name

// Views returns the names of the pictures that suit a value, the usual one first. Each has the phrase "view." + name.
func Views(value *object.Object) []string { return append(valueview.Views(value), Keyspace) }

// Still draws a key at rest, in the window's view if that suits it. If key is nil or missing it draws the database.
// A window on a mechanism needs no key.
func (r *Recorder) Still(db int, key []byte, window v.Window) *v.Frame {
	s, width := r.Server, r.Width
	defer s.Trace.Attach(s.Trace.Attach(nil))
	if m := r.mechanism(window.View); m != nil {
		f := v.NewFrame(m.Name, width)
		f.Window = window
		m.Still(f)
		return f
	}
	e := s.Space.DBs[db].Keys.Peek(key)
	if key == nil || e == nil || window.View == Keyspace {
		f := v.NewFrame(Keyspace, width)
		if f.Window.At = window.At; window.At > 0 {
			key = nil // the user has panned away from it
		}
		keyspaceview.Database{Server: s, ID: db}.Still(f, key, v.Visited)
		return f
	}
	story := r.story(db, e, window.View)
	f := story.Frame(width)
	if window.View == "" || window.View == f.Window.View {
		f.Window.At, f.Window.Open = window.At, window.Open
	}
	story.Still(f, v.Plain)
	return f
}
