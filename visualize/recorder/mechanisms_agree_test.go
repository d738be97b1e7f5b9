package recorder

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/redglass/redglass/engine/eviction"
	"github.com/redglass/redglass/engine/expiry"
	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/pubsub"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/persist/aof"
	"github.com/redglass/redglass/persist/disk"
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
	map[string]func(trace.Step){"eviction": c.eviction, "expiry": c.expiry, "disk": c.disk, "clients": c.clients, "pubsub": c.pubsub}[f.View](step)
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
			switch policy {
			case eviction.AllKeysLRU:
				c.says(s.ID, english(mechanism.Span(1000*node.Usage.IdleSeconds(e.Value.Stamp))))
			case eviction.AllKeysLFU:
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

func (c *comparison) disk(trace.Step) {
	files, status := c.node.Disk().(*disk.Simulated), c.node.Store.Status()
	if open := c.frame.Window.Open; open > 0 {
		content := files.Content(files.Names()[open-1])
		for _, s := range c.frame.Shapes {
			if s.Kind == v.KindCell {
				offset, _ := strconv.Atoi(english(c.frame.Find(s.ID + "-offset").Text))
				shown := english(s.Text)
				c.expect(strings.HasPrefix(shown, v.Hex(content[offset])) || shown[0] == content[offset], "the bytes at "+s.ID)
			}
		}
		return
	}
	for _, name := range files.Names()[max(len(files.Names())-8, 0):] {
		c.says(v.IDOf("file", []byte(name)), english(mechanism.Size(len(files.Content(name)))))
	}
	if c.frame.Find("progress") != nil {
		c.says("saved", strconv.Itoa(status.KeysSaved)+" of "+strconv.Itoa(status.Keys))
	}
	if c.frame.Find("cache") == nil {
		return
	}
	written, kept := files.Content(status.File), files.CutPower(nil).Content(status.File)
	if _, linked := files.Synced(status.File); !linked {
		return
	}
	c.says("cache-size", english(mechanism.Size(len(written)-len(kept))))
	prefix := v.IDOf("write", []byte(status.File)) + "-"
	c.shapes(prefix, func(s *v.Shape) bool {
		offset, _ := strconv.Atoi(s.ID[len(prefix):])
		args, _ := aof.NewReader(slices.Concat(written, status.Buffer), offset).Next()
		c.says(s.ID, string(args[0]))
		c.expect(s.Overlaps(c.frame.Find("disk").Rect) == (offset < len(kept)), "what a power cut keeps")
		c.expect(s.Overlaps(c.frame.Find("buffer").Rect) == (offset >= len(written)), "what a crash loses")
		return true
	})
}

func (c *comparison) clients(trace.Step) {
	for _, client := range c.node.Clients() {
		id := v.ID("client", int(client.ID))
		card := c.frame.Find(id)
		if card == nil {
			c.expect(c.frame.Find("pan-position") != nil, "a client that is left out")
			continue
		}
		c.expect(strings.HasPrefix(english(card.Sub), "blocked") == (client.Waiting() != nil), "who is blocked")
		queued := 0
		if tx := client.Transaction; tx != nil {
			queued = len(tx.Queued)
			for i, command := range tx.Queued {
				if row := v.ID(id+"-queue", i); c.frame.Find(row) != nil {
					c.says(row, string(command.Args[0]))
				}
			}
		}
		c.expect(c.shapes(id+"-queue", func(*v.Shape) bool { return true }) == min(queued, 3), "the MULTI queue")
		for _, key := range client.WatchedKeys() {
			if pill := c.frame.Find(v.ID(v.IDOf("watched-0", key), int(client.ID))); pill != nil && pill.Style&v.Muted == 0 {
				c.expect(pill.Tone == v.Removed == client.WatchBroken(), "a watch")
			}
		}
		if wait := client.Waiting(); wait != nil && c.frame.Find(v.IDOf("blocking-0", wait.Keys[0])) != nil {
			c.says(v.ID(v.IDOf("blocking-0", wait.Keys[0]), int(c.node.Waiters(0, wait.Keys[0])[0].ID)), "")
		}
	}
}

func (c *comparison) pubsub(step trace.Step) {
	for kind := range pubsub.Shards + 1 {
		for topic := range c.node.PubSub.Topics(kind).All() {
			id := v.IDOf(v.ID("topic", int(kind)), topic.Key.Bytes())
			if c.frame.Find(id) == nil {
				continue
			}
			c.says(id, "· "+strconv.Itoa(len(topic.Value)))
			for _, client := range c.node.Clients() {
				c.expect(c.frame.Find(v.ID(id, int(client.ID))) != nil == slices.Contains(topic.Value, client), "a subscription")
			}
		}
	}
	if s, ok := step.(pubsub.Delivered); ok {
		c.expect(c.frame.Find(v.ID("client", int(s.To.ID))).Tone == v.Added, "who got the message")
	}
}
