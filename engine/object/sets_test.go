package object

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/redglass/redglass/engine/listpack"
)

func TestSetAndZSetAgreeWithAMapInEveryEncoding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		env, limit := NewEnv([32]byte{}), rapid.IntRange(0, 12).Draw(t, "limit")
		env.Limits.SetIntsetEntries, env.Limits.SetListpackEntries, env.Limits.ZSetListpackEntries = limit, limit, limit
		set, zset, model := NewSet(env, 0, true), NewZSet(env, 0, 0), map[string]float64{}
		for range 30 {
			name := rapid.SampledFrom([]string{"1", "2", "-70000", "3", "5000000000", "a", "", "007"}).Draw(t, "member")
			_, present := model[name]
			if score := rapid.SampledFrom([]float64{0, 1, 0.1, 1e300, -1}).Draw(t, "score"); score < 0 {
				if delete(model, name); set.Remove([]byte(name)) != present || zset.Remove([]byte(name)) != present {
					t.Fatalf("removing %q misreports it", name)
				}
			} else if model[name] = score; set.Add([]byte(name)) == present || zset.Add([]byte(name), score) == present {
				t.Fatalf("adding %q misreports it", name)
			}
		}
		for _, value := range []Collection{set, zset, set.Clone(), zset.Clone()} {
			if err := value.Check(); err != nil || value.Len() != len(model) {
				t.Fatalf("a %s has %d of %d members: %v", value.Encoding(), value.Len(), len(model), err)
			}
		}
		index := 0
		for e := range zset.All() {
			name := e.Member.AppendTo(nil)
			if e.Score != model[string(name)] || !set.Contains(name) || zset.Rank(zset.Find(name)) != index {
				t.Fatalf("%q is wrong at index %d", name, index)
			}
			index++
		}
	})
}

func TestZSetCheckRefusesBrokenListpacks(t *testing.T) {
	for _, entries := range [][]string{{"a"}, {"a", "nan"}, {"a", ""}, {"a", "2", "b", "1"}, {"a", "1", "a", "2"}} {
		packed := listpack.New(nil)
		for _, entry := range entries {
			packed.Append(listpack.ValueOf([]byte(entry)))
		}
		if ZSetOfListpack(NewEnv([32]byte{}), packed).Check() == nil {
			t.Errorf("%q passes", entries)
		}
	}
}
