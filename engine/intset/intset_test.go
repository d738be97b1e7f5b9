package intset

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/redglass/redglass/engine/trace"
)

func values(s *Set) (all []int64) {
	for i := range s.Len() {
		all = append(all, s.At(i))
	}
	return all
}

func TestAgainstSortedSlice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, width := New(), 2
		var model []int64
		for range 50 {
			value := rapid.OneOf(rapid.Int64Range(-9, 9), rapid.Int64Range(-1<<15-1, 1<<15), rapid.Int64()).Draw(t, "value")
			at, present := slices.BinarySearch(model, value)
			switch {
			case rapid.IntRange(0, 2).Draw(t, "change") == 2:
				if s.Remove(value, nil) != present {
					t.Fatalf("Remove(%d) of %v", value, model)
				}
				model = slices.DeleteFunc(model, func(v int64) bool { return v == value })
			case s.Add(value, nil) == present:
				t.Fatalf("Add(%d) to %v", value, model)
			case !present:
				model, width = slices.Insert(model, at, value), max(width, WidthFor(value))
			}
			loaded, err := Load(s.Bytes())
			if err != nil || !slices.Equal(values(&loaded), model) || s.Width() != width {
				t.Fatalf("holds %v in %d-byte slots (%v), want %v in %d", values(&s), s.Width(), err, model, width)
			}
		}
	})
}

func TestUpgradeWidensFromTheEnd(t *testing.T) {
	s, hook := New(), new(trace.Hook)
	s.Add(1, nil)
	s.Add(2, nil)
	var widened []int64
	hook.Attach(trace.ObserverFunc(func(step trace.Step) {
		if w, ok := step.(Widened); ok {
			if widened = append(widened, w.Set.At(w.Index)); w.OldIndex == 1 && w.Narrow(0) != 1 {
				t.Errorf("the slot that has yet to move holds %d", w.Narrow(0))
			}
		}
	}))
	s.Add(-40000, hook)
	if !slices.Equal(widened, []int64{2, 1}) {
		t.Errorf("widened %v", widened)
	}
	if want := "\x04\x00\x00\x00\x03\x00\x00\x00\xc0\x63\xff\xff\x01\x00\x00\x00\x02\x00\x00\x00"; string(s.Bytes()) != want {
		t.Errorf("bytes are %q, want %q", s.Bytes(), want)
	}
}

func TestLoadRefusesBadBytes(t *testing.T) {
	for name, data := range map[string]string{
		"short header": "\x02\x00\x00\x00",
		"odd width":    "\x03\x00\x00\x00\x01\x00\x00\x00abc",
		"huge width":   "\x02\x00\x00\x01\x01\x00\x00\x00ab",
		"huge count":   "\x02\x00\x00\x00\x01\x00\x00\x80ab",
		"repeated":     "\x02\x00\x00\x00\x02\x00\x00\x00abab",
		"out of order": "\x02\x00\x00\x00\x02\x00\x00\x00abaa",
	} {
		if _, err := Load([]byte(data)); err == nil {
			t.Errorf("%s: loaded", name)
		}
	}
}
