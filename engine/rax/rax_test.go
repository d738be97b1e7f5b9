package rax

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/redglass/redglass/engine/trace"
)

func TestTreeMatchesSortedMap(t *testing.T) {
	keys := rapid.StringOfN(rapid.RuneFrom([]rune("abc")), 0, 6, -1)
	rapid.Check(t, func(t *rapid.T) {
		tree, model := New[string](nil), map[string]bool{}
		t.Repeat(map[string]func(*rapid.T){
			"put": func(t *rapid.T) {
				key := keys.Draw(t, "key")
				if added := tree.Put([]byte(key), key); added == model[key] {
					t.Fatalf("Put(%q) = %v", key, added)
				}
				model[key] = true
			},
			"delete": func(t *rapid.T) {
				key := rapid.SampledFrom(append(slices.Sorted(maps.Keys(model)), keys.Draw(t, "other"))).Draw(t, "key")
				if value, found := tree.Delete([]byte(key)); found != model[key] || found && value != key {
					t.Fatalf("Delete(%q) = %q, %v", key, value, found)
				}
				delete(model, key)
			},
			"": func(t *rapid.T) {
				if err := tree.Check(); err != nil {
					t.Fatal(err)
				}
				key, sorted := keys.Draw(t, "from"), slices.Sorted(maps.Keys(model))
				if _, found := tree.Get([]byte(key)); found != model[key] {
					t.Fatalf("Get(%q) found = %v", key, found)
				}
				at, found := slices.BinarySearch(sorted, key)
				if got := slices.Collect(tree.Ascend([]byte(key))); !slices.Equal(got, sorted[at:]) {
					t.Fatalf("Ascend(%q) = %q of %q", key, got, sorted)
				}
				if found {
					at++
				}
				slices.Reverse(sorted[:at])
				if got := slices.Collect(tree.Descend([]byte(key))); !slices.Equal(got, sorted[:at]) {
					t.Fatalf("Descend(%q) = %q, want %q", key, got, sorted[:at])
				}
			},
		})
	})
}

func TestStepsSeeTheSplit(t *testing.T) {
	var hook trace.Hook
	tree := New[int](&hook)
	tree.Put([]byte("annibale"), 1)
	var splits []int
	hook.Attach(trace.ObserverFunc(func(step trace.Step) {
		if split, ok := step.(Split); ok {
			splits = append(splits, split.Depth)
		}
	}))
	tree.Put([]byte("annientare"), 2)
	_, branch := tree.Root().Child(0)
	if !slices.Equal(splits, []int{4}) || string(branch.Bytes()) != "be" || tree.Nodes() != 6 {
		t.Errorf("splits at %v gave branch %q and %d nodes", splits, branch.Bytes(), tree.Nodes())
	}
}

func TestDeepTree(t *testing.T) {
	const depth = 10 * usualDepth
	tree := New[int](nil)
	for i := range depth {
		tree.Put([]byte(strings.Repeat("a", i)), i)
	}
	if last, _ := tree.Floor([]byte("b")); last != depth-1 {
		t.Errorf("the last value is %d, want %d", last, depth-1)
	}
}
