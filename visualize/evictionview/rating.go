package evictionview

import (
	"math"

	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/eviction"
	"github.com/redglass/redglass/engine/keyspace"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/mechanism"
)

// immune is the score of a key that the policy never takes.
const immune = math.MinInt64

// A verdict is the key that an exact policy would take. It is partial if there were too many to compare them all.
type verdict struct {
	key
	score   int64
	partial bool
}

// ranks reports whether the policy prefers some keys to others.
func (view *View) ranks() bool {
	return view.policy() != eviction.NoEviction && !view.policy().Random()
}

// population counts the keys that the policy may take.
func (view *View) population() (keys int) {
	for _, db := range view.node.Space.DBs {
		if view.policy().Volatile() {
			keys += db.Expires.Len()
		} else {
			keys += db.Keys.Len()
		}
	}
	return keys
}

// score rates a key as the policy does, or by idle time if the policy rates none.
func (view *View) score(k key) (score int64, exists bool) {
	db := view.node.Space.DBs[k.db]
	if e := db.Keys.Peek(k.name); e != nil {
		return view.rate(db, e), true
	}
	return immune, false
}

func (view *View) rate(db *keyspace.DB, e *keyspace.Entry) int64 {
	switch policy := view.policy(); {
	case policy.Volatile() && !keyspace.IsVolatile(e):
		return immune
	case view.ranks():
		return policy.Score(view.node.Server, db, e)
	}
	return view.node.Usage.IdleSeconds(e.Value.Stamp)
}

func (view *View) exact() verdict {
	best, left := verdict{score: immune}, MaxCompared
	if !view.ranks() {
		return best
	}
	for id, db := range view.node.Space.DBs {
		compare := func(e *keyspace.Entry) {
			left--
			if score := view.rate(db, e); score > best.score {
				best.key, best.score = key{id, e.Key.Bytes()}, score
			}
		}
		var whole bool
		if view.policy().Volatile() {
			whole = mechanism.Survey(db.Expires, 0, left, func(timer *dict.Entry[int64]) { compare(db.Keys.Peek(timer.Key.Bytes())) })
		} else {
			whole = mechanism.Survey(db.Keys, 0, left, compare)
		}
		best.partial = best.partial || !whole
	}
	return best
}

// quantity turns a score back into what it measures: an LFU counter, or milliseconds idle or left to live.
func (view *View) quantity(score int64) int64 {
	switch policy := view.policy(); {
	case policy.LFU():
		return -score
	case policy == eviction.VolatileTTL:
		return max(-score-view.node.Now(), 0)
	}
	return score * 1000
}

func (view *View) brief(score int64) v.Phrase {
	switch {
	case score == immune:
		return v.Say("eviction.immune")
	case view.policy().LFU():
		return v.Literal(view.quantity(score))
	}
	return mechanism.Span(view.quantity(score))
}

// measure ends the ids of the phrases that depend on what the policy goes by.
func (view *View) measure() string {
	switch policy := view.policy(); {
	case policy.LFU():
		return "lfu"
	case policy == eviction.VolatileTTL:
		return "ttl"
	}
	return "lru"
}

func (view *View) describe(score int64) v.Phrase {
	return v.Say("eviction.score-"+view.measure(), view.brief(score))
}

func (view *View) exactName() v.Phrase { return v.Say("eviction.exact-" + view.measure()) }
