package sds

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"
)

func TestEditsMatchAByteSlice(t *testing.T) {
	sizes := rapid.OneOf(rapid.IntRange(0, 40), rapid.IntRange(240, 270), rapid.IntRange(65500, 65560))
	rapid.Check(t, func(t *rapid.T) {
		model := bytes.Repeat([]byte("a"), sizes.Draw(t, "initial"))
		s := New(model)
		t.Repeat(map[string]func(*rapid.T){
			"write": func(t *rapid.T) {
				offset, patch := sizes.Draw(t, "offset"), rapid.SliceOf(rapid.Byte()).Draw(t, "patch")
				model = append(model, make([]byte, max(offset+len(patch)-len(model), 0))...)
				copy(model[offset:], patch)
				s = s.WriteAt(offset, patch, nil)
			},
			"truncate": func(t *rapid.T) {
				model = model[:rapid.IntRange(0, len(model)).Draw(t, "length")]
				s = s.Truncate(len(model))
			},
			"": func(t *rapid.T) {
				if !s.Equal(model) || s.Cap() < s.Len() || *s.before(-s.Len()) != 0 {
					t.Fatalf("len %d, cap %d, want %d bytes and a NUL", s.Len(), s.Cap(), len(model))
				}
			},
		})
	})
}

func TestSpareRoomIsRedis(t *testing.T) {
	for _, c := range []struct {
		name     string
		s        String
		capacity int
	}{
		{"short", New([]byte("hello")), 5},
		{"rounded", Zeroed(100), 108},
		{"doubled", Zeroed(100).Append(make([]byte, 10), nil), 220},
		{"a mebibyte more", Zeroed(1).Extend(2*MaxPrealloc, nil), 3<<20 + 512<<10 - 10},
	} {
		if c.s.Cap() != c.capacity {
			t.Errorf("%s: capacity %d, want %d", c.name, c.s.Cap(), c.capacity)
		}
	}
}
