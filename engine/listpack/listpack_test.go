package listpack

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/redglass/redglass/engine/trace"
)

// element draws strings and integers from both sides of every encoding's limit.
var element = rapid.OneOf(
	rapid.StringMatching(`[ab0-]{0,3}`),
	rapid.Custom(func(t *rapid.T) string {
		n := int64(1)<<rapid.SampledFrom([]int{0, 7, 12, 15, 23, 31, 63}).Draw(t, "bits") + rapid.Int64Range(-1, 1).Draw(t, "off")
		return strconv.FormatInt(n*rapid.SampledFrom([]int64{1, -1}).Draw(t, "sign"), 10)
	}),
	rapid.Map(rapid.SampledFrom([]int{63, 64, 125, 126, 4095, 4096, 16377, 16378}), func(n int) string { return strings.Repeat("x", n) }),
)

func of(elements ...string) Listpack {
	lp := New(nil)
	for _, e := range elements {
		lp.Append(ValueOf([]byte(e)))
	}
	return lp
}

func TestAgreesWithASlice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		hook := new(trace.Hook)
		lp, model := New(hook), []string{}
		if rapid.Bool().Draw(t, "watched") {
			hook.Attach(trace.ObserverFunc(func(step trace.Step) {
				if err := lp.Check(); err != nil {
					t.Fatalf("at %T: %v", step, err)
				}
			}))
		}
		index := func(t *rapid.T) int {
			if len(model) == 0 {
				t.Skip()
			}
			return rapid.IntRange(0, len(model)-1).Draw(t, "index")
		}
		t.Repeat(map[string]func(*rapid.T){
			"insert": func(t *rapid.T) {
				i, a, b := rapid.IntRange(0, len(model)).Draw(t, "index"), element.Draw(t, "a"), element.Draw(t, "b")
				lp.Insert(lp.Seek(i), ValueOf([]byte(a)), ValueOf([]byte(b)))
				model = slices.Insert(model, i, a, b)
			},
			"replace": func(t *rapid.T) {
				i := index(t)
				model[i] = element.Draw(t, "element")
				lp.Replace(lp.Seek(i-len(model)), ValueOf([]byte(model[i])))
			},
			"delete": func(t *rapid.T) {
				i, n := index(t), rapid.IntRange(0, 3).Draw(t, "n")
				lp.DeleteRange(i, n)
				model = slices.Delete(model, i, min(i+n, len(model)))
			},
			"split and merge": func(t *rapid.T) {
				rest := lp.Split(lp.Seek(index(t)))
				lp.Merge(&rest)
			},
			"find": func(t *rapid.T) {
				key, skip, want := model[index(t)], rapid.IntRange(0, 2).Draw(t, "skip"), 0
				for want < len(model) && model[want] != key {
					want += skip + 1
				}
				if got := lp.Find(lp.First(), []byte(key), skip); got != lp.Locate(want) {
					t.Fatalf("found position %d, want index %d", got, want)
				}
			},
			"": func(t *rapid.T) {
				backwards := []string{}
				lp.Walk(lp.Last(), Tail, func(v Value) bool { backwards = append(backwards, v.String()); return true })
				slices.Reverse(backwards)
				if fresh := of(model...); !slices.Equal(backwards, model) || !bytes.Equal(lp.Bytes(), fresh.Bytes()) {
					t.Fatalf("holds %.20q, want %.20q", backwards, model)
				}
				if spare := lp.room(); spare < lp.Size() || spare > 2*lp.Size()+keptSlack {
					t.Fatalf("%d bytes sit in %d", lp.Size(), spare)
				}
			},
		})
	})
}

func TestCountBeyondTheHeader(t *testing.T) {
	lp := Of(nil, make([]Value, UnknownCount+1)...)
	for _, want := range []int{UnknownCount + 1, UnknownCount, UnknownCount - 1} {
		if lp.Len() != want || lp.headerCount() != min(want, UnknownCount) {
			t.Fatalf("Len is %d and the header says %d, want %d", lp.Len(), lp.headerCount(), want)
		}
		lp.Delete(lp.Last(), 1)
	}
}

func TestLoadedBytesAreRefusedOrWalkable(t *testing.T) {
	sound := of("a", "7", "-300", "70000", "9000000000", strings.Repeat("x", 130), "")
	refused := 0
	for offset := range sound.Size() {
		for b := range 256 {
			data := bytes.Clone(sound.Bytes())
			data[offset] = byte(b)
			lp, err := Load(data, nil)
			if err != nil {
				refused++
				continue
			}
			for _, end := range []End{Head, Tail} {
				walked := 0
				if lp.Walk(lp.At(end), end, func(Value) bool { walked++; return true }); walked != lp.Len() {
					t.Fatalf("byte %d set to %#x: walked %d of %d", offset, b, walked, lp.Len())
				}
			}
		}
		if _, err := Load(sound.Bytes()[:offset], nil); err == nil {
			t.Fatalf("the first %d bytes were accepted", offset)
		}
	}
	if refused < EmptySize*255 {
		t.Fatalf("only %d corruptions were refused", refused)
	}
}

func TestRoles(t *testing.T) {
	lp, got := of("hi", "5", "1000", strings.Repeat("x", 64)), ""
	for offset := range lp.Size() {
		role, _ := lp.RoleAt(offset)
		got += string("SCELITB$"[role])
	}
	if want := "SSSSCC" + "ETTB" + "EB" + "EIB" + "EL" + strings.Repeat("T", 64) + "B$"; got != want {
		t.Fatalf("roles are %s, want %s", got, want)
	}
}

func TestStepsTellWhatShifted(t *testing.T) {
	hook, steps := new(trace.Hook), []trace.Step{}
	lp := Of(hook, Int(1), Int(2))
	hook.Attach(trace.ObserverFunc(func(step trace.Step) { steps = append(steps, step) }))
	lp.Prepend(ValueOf([]byte("abc")))
	lp.Replace(11, Int(1000))
	lp.Delete(6, 1)
	first := Span{Place{&lp, 6}, 1, 5}
	want := []trace.Step{Inserted{first, 4}, Replaced{Span{Place{&lp, 11}, 1, 3}, 2, 2}, Deleting{first}, Deleted{first, 5}}
	if !slices.Equal(steps, want) {
		t.Fatalf("steps are %+v, want %+v", steps, want)
	}
}
