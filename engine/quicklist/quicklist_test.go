package quicklist

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/trace"
)

var (
	element = rapid.SampledFrom([]string{"", "a", "b", "7", "-5000", strings.Repeat("c", 60), strings.Repeat("d", 200), strings.Repeat("e", 3000)})
	end     = rapid.SampledFrom([]listpack.End{listpack.Head, listpack.Tail})
)

func TestAgreesWithASlice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		env := &Env{PlainThreshold: rapid.SampledFrom([]int{0, 100}).Draw(t, "plain")}
		q := New(env, rapid.SampledFrom([]Fill{-1, 0, 2, 3, 5}).Draw(t, "fill"), rapid.IntRange(0, 2).Draw(t, "depth"))
		var model []string
		index := func(t *rapid.T) int {
			if len(model) == 0 {
				t.Skip()
			}
			return rapid.IntRange(0, len(model)-1).Draw(t, "index")
		}
		t.Repeat(map[string]func(*rapid.T){
			"push": func(t *rapid.T) {
				at := end.Draw(t, "end")
				for _, e := range rapid.SliceOfN(element, 1, 12).Draw(t, "elements") {
					q.Push(at, []byte(e))
					model = slices.Insert(model, int(at)*len(model), e)
				}
			},
			"insert": func(t *rapid.T) {
				i, side, e := index(t), end.Draw(t, "side"), element.Draw(t, "element")
				q.Insert(i, side, []byte(e))
				model = slices.Insert(model, i+int(side), e)
			},
			"replace": func(t *rapid.T) {
				i := index(t)
				model[i] = element.Draw(t, "element")
				q.Replace(i, []byte(model[i]))
			},
			"pop": func(t *rapid.T) {
				index(t)
				at := end.Draw(t, "end")
				i := int(at) * (len(model) - 1)
				if got := q.Peek(at).String(); got != model[i] {
					t.Fatalf("peeked %.9q", got)
				}
				q.Drop(at)
				model = slices.Delete(model, i, i+1)
			},
			"delete": func(t *rapid.T) {
				i := index(t)
				n := rapid.IntRange(0, len(model)-i).Draw(t, "n")
				q.DeleteRange(i, n)
				model = slices.Delete(model, i, i+n)
			},
			"remove": func(t *rapid.T) {
				e, from, limit := element.Draw(t, "element"), end.Draw(t, "from"), rapid.IntRange(1, 9).Draw(t, "limit")
				left := limit - q.Remove([]byte(e), from, limit)
				flip := func() {
					if from == listpack.Tail {
						slices.Reverse(model)
					}
				}
				flip()
				for i := slices.Index(model, e); i >= 0 && limit > 0; i = slices.Index(model, e) {
					model, limit = slices.Delete(model, i, i+1), limit-1
				}
				if flip(); left != limit {
					t.Fatal("miscounted what it removed")
				}
			},
			"walk back": func(t *rapid.T) {
				i := index(t)
				got := walk(q, i, listpack.Tail)
				if slices.Reverse(got); !slices.Equal(got, model[:i+1]) {
					t.Fatalf("walked %.9q", got)
				}
			},
			"clone": func(*rapid.T) { q = q.Clone() },
			"": func(t *rapid.T) {
				if err := q.Check(); err != nil {
					t.Fatal(err)
				}
				if q.Len() != len(model) || len(model) > 0 && !slices.Equal(walk(q, 0, listpack.Head), model) {
					t.Fatalf("differs from %.9q", model)
				}
			},
		})
	})
}

func walk(q *Quicklist, index int, from listpack.End) (elements []string) {
	q.Walk(index, from, func(v listpack.Value) bool { elements = append(elements, v.String()); return true })
	return elements
}

func TestInsertingIntoAFullNodeSplitsAndMerges(t *testing.T) {
	env := &Env{Trace: new(trace.Hook)}
	q := New(env, 4, 1)
	for range 9 {
		q.Push(listpack.Tail, []byte(strings.Repeat("x", 30)))
	}
	var steps []string
	env.Trace.Attach(trace.ObserverFunc(func(step trace.Step) {
		if name, ok := strings.CutPrefix(fmt.Sprintf("%T", step), "quicklist."); ok {
			steps = append(steps, name)
		}
	}))
	q.Insert(6, listpack.Tail, []byte("new"))
	for n := range q.Nodes() {
		steps = append(steps, fmt.Sprint(n.Len(), n.Compressed()))
	}
	want := "Hopped, Entered, Decompressed, Split, Entered, Changed, Merged, Compressed, 4 false, 3 true, 3 false"
	if got := strings.Join(steps, ", "); got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
}
