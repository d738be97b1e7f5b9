package ziplist

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/trace"
)

func text(n int) string { return strings.Repeat("x", n) }

func insert(z *Ziplist, index int, element string) {
	z.Insert(index, listpack.ValueOf([]byte(element)))
}

func TestAgreesWithASlice(t *testing.T) {
	element := rapid.SampledFrom([]string{
		"", "0", "12", "13", "-128", "128", "-32769", "8388608", "-2147483649",
		text(63), text(64), text(247), text(250), text(250), text(251), text(16384),
	})
	rapid.Check(t, func(t *rapid.T) {
		z, model := New(nil), []string{}
		for range 40 {
			if i := rapid.IntRange(0, len(model)).Draw(t, "index"); i < len(model) && rapid.Bool().Draw(t, "delete") {
				z.Delete(i)
				model = slices.Delete(model, i, i+1)
			} else {
				model = slices.Insert(model, i, element.Draw(t, "element"))
				insert(z, i, model[i])
			}
			loaded, err := Load(z.Bytes(), nil)
			if err != nil {
				t.Fatal(err)
			}
			lp, got := loaded.Listpack(nil), []string{}
			for _, v := range lp.All() {
				got = append(got, v.String())
			}
			if !slices.Equal(got, model) {
				t.Fatalf("holds %.9q, want %.9q", got, model)
			}
		}
	})
}

func TestCascadeWidensEveryPrevlenButNarrowsOnlyOne(t *testing.T) {
	hook, resized := new(trace.Hook), 0
	z := New(hook)
	for i := range 5 {
		insert(z, i, text(250)) // 253 bytes with its prevlen and encoding
	}
	hook.Attach(trace.ObserverFunc(func(step trace.Step) {
		if s, ok := step.(PrevlenUpdated); ok && z.Entry(s.Pos).PrevlenWidth != s.OldWidth {
			resized++
		}
	}))
	if insert(z, 0, text(251)); resized != 5 {
		t.Fatalf("the insert resized %d prevlens, want 5", resized)
	}
	if z.Delete(0); resized != 6 {
		t.Fatalf("the delete resized %d prevlens, want 1", resized-5)
	}
}

func TestBytes(t *testing.T) {
	z := New(nil)
	for i, element := range []string{"2", "hi", "-2", "300"} {
		insert(z, i, element)
	}
	want := "\x18\x00\x00\x00\x13\x00\x00\x00\x04\x00" + "\x00\xf3" + "\x02\x02hi" + "\x04\xfe\xfe" + "\x03\xc0\x2c\x01" + "\xff"
	if string(z.Bytes()) != want {
		t.Fatalf("bytes are %x, want %x", z.Bytes(), want)
	}
	for offset := range len(want) {
		for b := range 256 {
			data := bytes.Clone(z.Bytes())
			data[offset] = byte(b)
			if loaded, err := Load(data, nil); err == nil && loaded.Len() != z.Len() {
				t.Fatalf("byte %d set to %#x gave %d entries", offset, b, loaded.Len())
			}
		}
		if _, err := Load(z.Bytes()[:offset], nil); err == nil {
			t.Fatalf("the first %d bytes were accepted", offset)
		}
	}
}
