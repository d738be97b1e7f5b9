package eviction_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/eviction"
)

var start = time.Unix(1_700_000_000, 0)

func newNode(t *testing.T) (*engine.Node, *engine.Session) {
	node, err := engine.New(engine.Options{Now: start})
	if err != nil {
		t.Fatal(err)
	}
	return node, node.Session()
}

func survivors(s *engine.Session, group string) int { return len(s.Do("KEYS", group+"*").Items) }

// Of three groups of 500 keys, "cold" is the oldest, least used and soonest to expire, and "kept" has no deadline.
func TestEachPolicyEvictsWhatItShould(t *testing.T) {
	for _, name := range eviction.PolicyNames() {
		node, s := newNode(t)
		s.Do("CONFIG", "SET", "maxmemory-policy", name)
		for i, group := range []string{"cold", "kept", "warm"} {
			node.Advance(start.Add(time.Duration(i) * 5 * time.Second))
			for n := range 500 {
				key := fmt.Sprint(group, n)
				s.Do("SET", key, strings.Repeat("x", 1000))
				if group != "kept" {
					s.Do("EXPIRE", key, fmt.Sprint(1000+1000*i))
				}
				s.Do(append([]string{"TOUCH"}, slices.Repeat([]string{key}, 100*i)...)...)
			}
		}
		limit := node.UsedMemory() - 300_000
		s.Do("CONFIG", "SET", "maxmemory", fmt.Sprint(limit))
		cold, kept, warm := survivors(s, "cold"), survivors(s, "kept"), survivors(s, "warm")

		policy, ok := node.Eviction.Policy, false
		switch {
		case policy == eviction.NoEviction:
			ok = cold+kept+warm == 1500 && strings.HasPrefix(string(s.Do("SET", "k", "v").Text), "OOM") && s.Do("DEL", "cold0").Int == 1
		case node.UsedMemory() > limit || node.UsedMemory() < limit-2000 || policy.Volatile() && kept != 500:
		case policy.Random():
			ok = cold < 450 && warm < 450
		default:
			ok = cold < 300 && warm > 470
		}
		if err := node.Space.Check(); !ok || err != nil {
			t.Errorf("%s left %d cold, %d kept and %d warm keys: %v", name, cold, kept, warm, err)
		}
	}
}

func TestAVolatilePolicyWithNoDeadlinesRefusesWrites(t *testing.T) {
	_, s := newNode(t)
	s.Do("SET", "a", "1")
	s.Do("CONFIG", "SET", "maxmemory-policy", "volatile-lru", "maxmemory", "1")
	if got := string(s.Do("SET", "b", "1").Text); !strings.HasPrefix(got, "OOM") || s.Do("EXISTS", "a").Int != 1 {
		t.Fatal(got)
	}
}

func TestOnlyTheClientWithTheLargestBuffersIsClosed(t *testing.T) {
	node, s := newNode(t)
	s.Do("CONFIG", "SET", "maxmemory-clients", "1mb")
	hoarder := node.Session()
	hoarder.Do("MULTI")
	hoarder.Do("SET", "k", strings.Repeat("x", 2<<20))
	if node.Advance(start.Add(time.Second)); !hoarder.IsClosed() || s.IsClosed() {
		t.Fatalf("closed: hoarder %v, other %v", hoarder.IsClosed(), s.IsClosed())
	}
}
