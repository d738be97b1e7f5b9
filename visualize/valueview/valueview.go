// Package valueview picks the view that suits a key's value, and hands it the steps of that value's structures.
package valueview

import (
	"slices"

	"github.com/redglass/redglass/engine/hll"
	"github.com/redglass/redglass/engine/intset"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/skiplist"
	"github.com/redglass/redglass/engine/trace"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/bitmapview"
	"github.com/redglass/redglass/visualize/bloomview"
	"github.com/redglass/redglass/visualize/dictview"
	"github.com/redglass/redglass/visualize/geoview"
	"github.com/redglass/redglass/visualize/hllview"
	"github.com/redglass/redglass/visualize/intsetview"
	"github.com/redglass/redglass/visualize/listpackview"
	"github.com/redglass/redglass/visualize/quicklistview"
	"github.com/redglass/redglass/visualize/sdsview"
	"github.com/redglass/redglass/visualize/skiplistview"
	"github.com/redglass/redglass/visualize/streamview"
	"github.com/redglass/redglass/visualize/tally"
	"github.com/redglass/redglass/visualize/ziplistview"
)

// Views returns the names of the pictures that suit a value, the usual one first.
func Views(o *object.Object) []string {
	if o.Type() == object.TypeZSet && geoview.Suits(o.ZSet()) {
		return append(structures(o), geoview.Name)
	}
	return structures(o)
}

func structures(o *object.Object) []string {
	switch p := partsOf(o); {
	case o.Type() == object.TypeString && !o.IsInt() && hll.Valid(o.SDS().Bytes()):
		return []string{hllview.Name, sdsview.Name, bitmapview.Name}
	case o.Type() == object.TypeString:
		return []string{sdsview.Name, bitmapview.Name}
	case o.Type() == object.TypeStream:
		return []string{streamview.Name}
	case o.Type() == object.TypeBloom:
		return []string{bloomview.Name}
	case o.Type() == object.TypeList && p.pack != nil:
		return []string{listpackview.Name, ziplistview.Name}
	case p.ints != nil:
		return []string{intsetview.Name}
	case p.quick != nil:
		return []string{quicklistview.Name}
	case p.list != nil:
		return []string{skiplistview.Name, dictview.Name}
	case p.table != nil:
		return []string{dictview.Name}
	}
	return []string{listpackview.Name}
}

// A Story follows what one command does to the value of one key.
type Story struct {
	Key   []byte
	Value *object.Object
	// Wanted are the pictures to use if they suit the value, best first.
	Wanted []string
	// Truth is what a sketch or a filter is known to have been given, or nil.
	Truth *tally.Tally

	pack   listpackview.Story
	quick  quicklistview.Story
	list   skiplistview.Story
	search geoview.Story
	// found is the key of the table entry that the latest step found.
	found []byte
	// outcome tells apart the last thing that was shown in a sorted set's table.
	outcome string
}

// View returns the name of the picture that the story uses for the value as it is now.
func (s *Story) View() string {
	views := structures(s.Value)
	for _, wanted := range s.Wanted {
		if slices.Contains(views, wanted) || wanted == geoview.Name && slices.Contains(Views(s.Value), wanted) {
			return wanted
		}
	}
	return views[0]
}

// Frame returns an empty frame for the value.
func (s *Story) Frame(width int) *v.Frame {
	f := v.NewFrame(s.View(), width)
	f.Subject, f.Title = v.Literal(v.Data(s.Key)), title(s.Value)
	return f
}

// Still draws the value at rest. Where the view can show that, all its content has the given tone.
func (s *Story) Still(f *v.Frame, tone v.Tone) {
	switch p := partsOf(s.Value); f.View {
	case sdsview.Name:
		sdsview.Still(f, s.Value, tone)
	case bitmapview.Name:
		bitmapview.Still(f, s.Value.Bytes(new(object.Digits)), tone)
	case hllview.Name:
		hllview.Still(f, hll.Sketch{String: s.Value.SDS()}, s.Truth)
	case bloomview.Name:
		bloomview.Still(f, s.Value.Bloom())
	case streamview.Name:
		streamview.Still(f, s.Value.Stream())
	case geoview.Name:
		geoview.Still(f, s.Value.ZSet())
	case ziplistview.Name:
		ziplistview.Still(f, p.pack)
	case listpackview.Name:
		s.pack.Extra = p.extra
		s.pack.Still(f, p.pack, f.Window.At, tone)
	case intsetview.Name:
		intsetview.Still(f, p.ints, tone)
	case quicklistview.Name:
		s.quick.Still(f, p.quick)
	case dictview.Name:
		dictview.Draw(f, dictview.Whole(p.table, tone), p.values)
	case skiplistview.Name:
		s.list.Still(f, p.list)
		drawTable(f, p, dictview.AtRest(p.table))
	}
}

// Follow passes the scenes of a step to show, and reports whether the step was in this value.
func (s *Story) Follow(step trace.Step, show func(v.Scene)) bool {
	if in, ok := step.(interface{ In() *listpack.Listpack }); ok && s.View() == ziplistview.Name {
		return in.In() == partsOf(s.Value).pack && ziplistview.Follow(step, show)
	}
	scene := s.scene(step)
	if s.Value.Type() == object.TypeZSet && s.View() == geoview.Name {
		if scene.Draw = nil; scene.Work == "" { // the sorted set's own steps are only counted
			scene = s.search.Follow(step)
		}
	}
	if scene.Draw == nil && scene.Work == "" {
		return false
	}
	show(scene)
	return true
}

func (s *Story) scene(step trace.Step) v.Scene {
	switch s.Value.Type() {
	case object.TypeString:
		return s.inString(step)
	case object.TypeStream:
		return streamview.Follow(step, s.Value.Stream())
	case object.TypeBloom:
		return bloomview.Follow(step, s.Truth)
	}
	p := partsOf(s.Value)
	if m, ok := dictview.Read(step); ok && m.Dict == p.table {
		return s.inTable(m, p)
	}
	switch step := step.(type) {
	case object.Converting:
		return s.conversion(object.Conversion(step), false)
	case object.Converted:
		return s.conversion(object.Conversion(step), true)
	case interface{ In() *listpack.Listpack }:
		if step.In() == p.pack {
			s.pack.Extra = p.extra
			return s.pack.Follow(step)
		}
	case interface{ In() *intset.Set }:
		if step.In() == p.ints {
			return intsetview.Follow(step)
		}
	case interface{ In() *skiplist.List }:
		if step.In() == p.list {
			return s.inSkiplist(step, p)
		}
	}
	if p.quick != nil {
		return s.quick.Follow(step, p.quick)
	}
	return v.Scene{}
}

func (s *Story) inString(step trace.Step) v.Scene {
	sketch := hllview.Follow(step, s.Truth) // which keeps the tally, whatever the view
	switch s.View() {
	case hllview.Name:
		return sketch
	case bitmapview.Name:
		return bitmapview.Follow(step)
	}
	return sdsview.Follow(step, s.Value)
}

// Overwritten draws the value after a change that had no step, such as a field's new value, if it knows of one.
func (s *Story) Overwritten() v.Scene {
	if s.found == nil || s.Value.Type() != object.TypeHash || partsOf(s.Value).table == nil {
		return v.Scene{}
	}
	return v.Scene{Weight: v.Notable, Draw: func(f *v.Frame) {
		p := partsOf(s.Value)
		dictview.Draw(f, dictview.Holding(p.table, s.found, v.Changed), p.values)
		f.Tell(v.Changed, "value.overwritten", v.Data(s.found), p.values(s.found))
	}}
}
