package cluster_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/resp"
)

// loneMaster returns a client of a cluster of one.
func loneMaster(t rapid.TB) *engine.Session {
	node, err := engine.New(engine.Options{Settings: []config.Pair{
		{Name: "cluster-enabled", Value: "yes"}, {Name: "enable-debug-command", Value: "yes"},
	}})
	if err != nil {
		t.Fatal(err)
	}
	s := node.Session()
	s.Do("CLUSTER", "ADDSLOTSRANGE", "0", "16383")
	for !node.Cluster.Up {
		node.Advance(node.NextWake())
	}
	return s
}

func sortedTexts(v resp.Value) (texts []string) {
	for _, item := range v.Items {
		texts = append(texts, string(item.Text))
	}
	slices.Sort(texts)
	return texts
}

func TestKeysInASlotAreThoseOfTheKeyspace(t *testing.T) {
	commands := rapid.SampledFrom([]string{
		"SET %1 v", "SET %1 v", "SADD %1 m", "SREM %1 m", "DEL %1", "RENAME %1 %2", "COPY %1 %2", "EXPIRE %1 0", "FLUSHALL", "DEBUG RELOAD",
	})
	keys := rapid.SampledFrom([]string{"{b}1", "{b}2", "{b}3", "{b}4", "foo"})
	rapid.Check(t, func(t *rapid.T) {
		s := loneMaster(t)
		for _, command := range rapid.SliceOfN(commands, 10, 30).Draw(t, "commands") {
			s.Do(strings.Fields(strings.NewReplacer("%1", keys.Draw(t, "key"), "%2", keys.Draw(t, "other")).Replace(command))...)
			got, want := sortedTexts(s.Do("CLUSTER", "GETKEYSINSLOT", "3300", "9")), sortedTexts(s.Do("KEYS", "{b}*"))
			if !slices.Equal(got, want) || s.Do("CLUSTER", "COUNTKEYSINSLOT", "3300").Int != int64(len(want)) {
				t.Fatalf("the slot lists %q, want %q", got, want)
			}
		}
	})
}

// One operation takes one key out of a slot that began with b.N of them, so its time must not grow with b.N.
func BenchmarkDrainASlot(b *testing.B) {
	s := loneMaster(b)
	s.Do("DEBUG", "POPULATE", strconv.Itoa(b.N), "{b}")
	b.ResetTimer()
	for range b.N {
		s.Do("DEL", string(s.Do("CLUSTER", "GETKEYSINSLOT", "3300", "1").Items[0].Text))
	}
}
