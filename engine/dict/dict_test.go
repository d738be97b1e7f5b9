package dict

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func newDict(seed uint64) *Dict[int] {
	return New[int](&Env{Seed: Seed{seed, 1}, Rand: rand.New(rand.NewPCG(seed, 2))})
}

func key(i int) []byte { return []byte("key:" + strconv.Itoa(i)) }

func filled(n int) *Dict[int] {
	d := newDict(1)
	for i := range n {
		e, _ := d.Put(key(i))
		e.Value = i
	}
	return d
}

func TestMatchesAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d, model := newDict(rapid.Uint64().Draw(t, "seed")), map[int]bool{}
		run := func(t *rapid.T) (from, to int) {
			from = rapid.IntRange(0, 80).Draw(t, "from")
			return from, from + rapid.IntRange(1, 60).Draw(t, "count")
		}
		t.Repeat(map[string]func(*rapid.T){
			"put": func(t *rapid.T) {
				for i, end := run(t); i < end; i++ {
					e, added := d.Put(key(i))
					if added == model[i] {
						t.Fatalf("added %d = %v", i, added)
					}
					e.Value, model[i] = i, true
				}
			},
			"delete": func(t *rapid.T) {
				for i, end := run(t); i < end; i++ {
					if (d.Delete(key(i)) != nil) != model[i] {
						t.Fatalf("deleting %d disagrees", i)
					}
					delete(model, i)
					d.ShrinkIfSparse()
				}
			},
			"sample": func(t *rapid.T) {
				for _, e := range append(d.Sample(nil, 5), d.Random(), d.FairRandom()) {
					if e == nil && len(model) > 0 || e != nil && !model[e.Value] {
						t.Fatalf("drew %v", e)
					}
				}
			},
			"snapshot": func(*rapid.T) { d.env.AvoidResize = !d.env.AvoidResize },
			"": func(t *rapid.T) {
				seen := 0
				for e := range d.All() {
					if seen++; !model[e.Value] || d.Find(key(e.Value)) != e {
						t.Fatalf("%d is astray", e.Value)
					}
				}
				if err := d.Check(); err != nil || seen != len(model) || d.Len() != seen {
					t.Fatalf("%d keys, want %d: %v", seen, len(model), err)
				}
			},
		})
	})
}

func TestScanMissesNoKeyThroughResizes(t *testing.T) {
	const lasting = 20
	rapid.Check(t, func(t *rapid.T) {
		d, seen := filled(lasting), map[string]bool{}
		for cursor, more := uint64(0), true; more; more = cursor != 0 {
			cursor = d.Scan(cursor, func(e *Entry[int]) { seen[e.Key.String()] = true })
			extra := rapid.SampledFrom([]int{0, 0, 0, 30, 400}).Draw(t, "extra")
			for d.Len() < lasting+extra {
				d.Put(key(d.Len()))
			}
			for d.Len() > lasting+extra {
				d.Delete(key(d.Len() - 1))
			}
			d.ShrinkIfSparse()
		}
		for i := range lasting {
			if !seen[string(key(i))] {
				t.Fatalf("missed %s", key(i))
			}
		}
	})
}

func TestGrowsOneBucketAtATime(t *testing.T) {
	d := filled(65)
	if from, _ := d.Table(0); from != 64 || d.Buckets() != 64+128 {
		t.Fatalf("%d buckets", d.Buckets())
	}
	for d.Rehashing() {
		index := d.RehashIndex()
		if d.Peek(key(0)); d.RehashIndex() != index {
			t.Fatal("Peek moved a bucket")
		}
		if d.Find(key(0)); d.Rehashing() && (d.RehashIndex() <= index || d.RehashIndex() > index+EmptyVisits) {
			t.Fatalf("the index went from %d to %d", index, d.RehashIndex())
		}
	}
}

func TestHashDependsOnEveryByteAndOnTheSeed(t *testing.T) {
	seen := map[uint64]bool{}
	for _, seed := range []Seed{{0, 0}, {1, 0}, {0, 1}} {
		for length := range 20 {
			for flipped := range length + 1 {
				text := make([]byte, length+1)
				text[flipped] = 1
				hash := seed.Hash(text[:length])
				if seen[hash] {
					t.Fatalf("%v collides under %v", text[:length], seed)
				}
				seen[hash] = true
			}
		}
	}
}
