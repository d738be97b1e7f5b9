package object

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/trace"
)

func TestListAndHashConversionsNameTheirCause(t *testing.T) {
	env, causes := NewEnv([32]byte{}), []string{}
	env.Limits.ListListpackSize, env.Limits.HashListpackEntries = 2, 1
	env.Trace.Attach(trace.ObserverFunc(func(step trace.Step) {
		if c, ok := step.(Converted); ok {
			causes = append(causes, fmt.Sprintf("%s: %s %d/%d", c.Value.Encoding(), c.Setting, c.Reached, c.Limit))
		}
	}))
	a, b := []byte("a"), []byte("b")
	list := NewList(env)
	list.Push(listpack.Tail, a, a, a)
	list.Drop(listpack.Head, 2)
	list.Shrink()
	list.Push(listpack.Tail, make([]byte, 9000))
	hash := NewHash(env)
	hash.Set(a, a)
	hash.Set(b, b)
	NewHash(env).Set(a, make([]byte, 65))
	want := []string{
		"quicklist: list-max-listpack-size 3/2", "listpack: list-max-listpack-size 1/2", "quicklist: list-max-listpack-size 9010/8192",
		"hashtable: hash-max-listpack-entries 2/1", "hashtable: hash-max-listpack-value 65/64",
	}
	if !slices.Equal(causes, want) {
		t.Fatalf("got %q, want %q", causes, want)
	}
}

func TestAdoptHashRefusesBrokenPairs(t *testing.T) {
	one, oneAsText := listpack.Int(1), listpack.Value{Text: []byte("1")}
	for _, values := range [][]listpack.Value{{one}, {one, one, one, one}, {one, one, oneAsText, one}} {
		if _, err := AdoptHash(NewEnv([32]byte{}), listpack.Of(nil, values...)); err == nil {
			t.Errorf("%q was accepted", values)
		}
	}
}

func TestHashAgreesWithAMap(t *testing.T) {
	type field struct {
		value    string
		deadline int64
	}
	word := rapid.SampledFrom([]string{"", "a", "b", "c", "1", "-70000", strings.Repeat("x", 65)})
	rapid.Check(t, func(t *rapid.T) {
		env := NewEnv([32]byte{})
		env.Limits.HashListpackValue = rapid.SampledFrom([]int{64, 100}).Draw(t, "limit")
		h, model := NewHash(env), map[string]field{}
		for range 50 {
			name := word.Draw(t, "name")
			f, existed := model[name]
			switch rapid.SampledFrom([]string{"set", "update", "expire", "delete", "clone"}).Draw(t, "action") {
			case "set":
				model[name] = field{value: word.Draw(t, "value")}
				h.Set([]byte(name), []byte(model[name].value))
			case "update":
				model[name] = field{word.Draw(t, "value"), f.deadline}
				h.Update([]byte(name), []byte(model[name].value))
			case "expire":
				if existed {
					model[name] = field{f.value, rapid.Int64Range(0, 5).Draw(t, "deadline")}
					h.SetDeadline([]byte(name), model[name].deadline)
				}
			case "delete":
				delete(model, name)
				h.Delete([]byte(name))
			case "clone":
				h = h.Clone()
			}
			var next int64
			for name, want := range model {
				if got, _ := h.Get([]byte(name)); (field{got.Value.String(), got.Deadline}) != want {
					t.Fatalf("%q is %v, want %v", name, got, want)
				}
				if expiresBefore(want.deadline, next) {
					next = want.deadline
				}
			}
			if err := h.Check(); err != nil || h.Len() != len(model) || h.NextDeadline() != next {
				t.Fatalf("%d fields, next deadline %d, want %d and %d: %v", h.Len(), h.NextDeadline(), len(model), next, err)
			}
		}
	})
}
