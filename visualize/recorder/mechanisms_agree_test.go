package recorder

import (
	"strconv"
	"strings"
	"testing"

	"github.com/redglass/redglass/engine/eviction"
	"github.com/redglass/redglass/engine/expiry"
	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/trace"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/mechanism"
)

// A comparison sets a frame beside the node, and counts what it has compared.
type comparison struct {
	*room
	t     *testing.T
	frame *v.Frame
	count int
}

func (r *room) checkMechanism(t *testing.T, f *v.Frame, step trace.Step) int {
	t.Helper()
	c := &comparison{room: r, t: t, frame: f}
	map[string]func(trace.Step){"eviction": c.eviction, "expiry": c.expiry}[f.View](step)
	return c.count
}

func (c *comparison) expect(ok bool, what string) {
	c.t.Helper()
	if c.count++; !ok {
		c.t.Fatalf("%q is wrong about %s", english(c.frame.Caption), what)
	}
}

// says compares the text of a shape that has to be there.
func (c *comparison) says(id, want string) {
	c.t.Helper()
	s := c.frame.Find(id)
	c.expect(s != nil && strings.Contains(english(s.Text)+" "+english(s.Sub), want), id+", which should say "+want)
}

func (c *comparison) shapes(prefix string, keep func(*v.Shape) bool) (n int) {
	for _, s := range c.frame.Shapes {
		if strings.HasPrefix(s.ID, prefix) && s.Kind == v.KindBox && keep(s) {
			n++
		}
	}
	return n
}

func (c *comparison) eviction(step trace.Step) {
	node, policy := c.node, c.node.Eviction.Policy
	idOf := func(kind string, db int, key []byte) string { return v.IDOf(v.ID(kind, db), key) }
	c.says("used", english(mechanism.Size(node.UsedMemory())))
	c.expect(c.frame.Find("memory-over") != nil == node.OutOfMemory(), "being over the limit")
	live, best, starred := 0, int64(-1<<63), int64(-1<<63)
	for id, db := range node.Space.DBs {
		for e := range db.Keys.All() {
			score := policy.Score(node.Server, db, e)
			if keyspace.IsVolatile(e) || !policy.Volatile() {
				best = max(best, score)
			}
			s := c.frame.Find(idOf("key", id, e.Key.Bytes()))
			if s == nil {
				continue
			}
			if live++; strings.HasPrefix(english(s.Sub), "★") {
				starred = score
			}
			if policy == eviction.AllKeysLRU {
				c.says(s.ID, english(mechanism.Span(1000*node.Usage.IdleSeconds(e.Value.Stamp))))
			} else if policy == eviction.AllKeysLFU {
				c.says(s.ID, strconv.Itoa(node.Usage.Count(e.Value.Stamp)))
			}
		}
	}
	c.expect(live == c.shapes("key-", func(s *v.Shape) bool { return s.Style&v.Dashed == 0 }), "which keys exist")
	c.expect(starred == best || policy.Random() || policy == eviction.NoEviction, "the exact choice")
	switch s := step.(type) {
	case eviction.Sampled:
		for _, sample := range s.Samples[:min(len(s.Samples), 12)] {
			c.expect(c.frame.Find(idOf("key", sample.DB, sample.Key)).Tone == v.Visited, "a sample")
		}
		if pool := node.Eviction.Pool(); len(pool) > 0 {
			c.says("pool", strconv.Itoa(len(pool))+" of 16")
			c.says(idOf("pool", pool[len(pool)-1].DB, pool[len(pool)-1].Key), "")
		}
	case eviction.Evicting:
		c.expect(c.frame.Find(idOf("key", s.Victim.DB, s.Victim.Key)).Tone == v.Removed, "the victim")
	}
}

func (c *comparison) expiry(step trace.Step) {
	table := c.node.Space.DBs[c.frame.Title.Args[0].(int)].Expires
	dead, shown := 0, 0
	for e := range table.All() {
		left := e.Value - c.node.Now()
		if left < 0 {
			dead++
		}
		if s := c.frame.Find(v.IDOf("timer", e.Key.Bytes())); s != nil && s.Tone != v.Removed {
			if shown++; left < 0 {
				c.says(s.ID, "dead")
			} else {
				c.says(s.ID, english(mechanism.Span(left)))
			}
		}
	}
	c.says("deadlines", strconv.Itoa(table.Len())+" have")
	c.says("overdue", strconv.Itoa(dead)+" dead")
	c.says("deleted", strconv.FormatInt(c.node.Stats.Expired, 10))
	if round, ok := step.(expiry.RoundEnded); ok && c.shapes("timer-", func(*v.Shape) bool { return true }) == round.Checked {
		c.expect(c.shapes("timer-", func(s *v.Shape) bool { return s.Tone == v.Removed }) == round.Expired, "the keys deleted")
	} else if !ok {
		c.expect(shown == c.shapes("timer-", func(s *v.Shape) bool { return s.Tone != v.Removed }), "which keys have deadlines")
	}
}
