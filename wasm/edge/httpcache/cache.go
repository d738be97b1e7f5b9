// Package httpcache is a shared HTTP cache in front of one origin, as a Durable Object of its own.
//
// It is a state machine: the host reports each request and each step of the origin's answer, and is told what to fetch
// and what to reply. A response is shared only if the origin said that it may be, and was fetched for a request that
// had nothing personal in it. When in doubt, a request goes past the cache.
package httpcache

import (
	"encoding/binary"
	"net/url"

	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/wasm/edge/durable"
	"github.com/redglass/redglass/wasm/edge/rest"
	"github.com/redglass/redglass/wasm/edge/wire"
)

const (
	// Capacity is the cache's part of the isolate's memory.
	Capacity = 12 << 20
	// maxBody is the largest body that is stored, and maxCollecting how much of bodies may be on its way at once.
	maxBody, maxCollecting = 1 << 20, 16 << 20

	// countsDelay lets many hits share one row, and is over before the object can hibernate.
	countsDelay = 8 * second
	sweepGap    = 600 * second
)

// Options are the operator's settings.
type Options struct {
	// Origin is a URL with no slash at its end, and Prefix is the path at which visitors find it.
	Origin, Prefix string
	// Tokens are never passed on.
	Tokens []string
}

// An outcome is how a request was served.
type outcome int

const (
	hit outcome = iota
	miss
	bypassed
	// These are also counted as one of the three above.
	servedStale
	collapsed
	revalidated
	outcomes
)

// A Cache is the object's node, and the requests that are under way.
type Cache struct {
	*durable.Node
	options  Options
	basePath string
	client   *server.Client

	// fetching has the visits that wait for the origin, and leaders those of them that others may wait for.
	fetching   map[uint32]*visit
	leaders    map[string]*visit
	collecting int
	// lastBody is the number of the variant whose body was last sent during this event, or 0.
	lastBody int64

	counts, storedCounts [outcomes]int64
}

// Open loads the cache.
func Open(in durable.Surroundings, options Options) (*Cache, error) {
	origin, err := url.Parse(options.Origin)
	if err != nil {
		return nil, err
	}
	node, err := durable.Open(in, server.Host{MaxMemory: Capacity}, []config.Pair{
		{Name: "maxmemory-policy", Value: "allkeys-lfu"}, {Name: "databases", Value: "1"},
	})
	if err != nil {
		return nil, err
	}
	c := &Cache{
		Node: node, options: options, basePath: origin.EscapedPath(), client: node.Internal(server.Normal),
		fetching: map[uint32]*visit{}, leaders: map[string]*visit{},
	}
	c.Limit(Capacity - maxBody) // eviction comes before a write, which may then overshoot
	for i, stored := 0, c.ReadFile(durable.CountsFile); i < min(len(c.counts), len(stored)/8); i++ {
		c.counts[i] = int64(binary.LittleEndian.Uint64(stored[8*i:]))
	}
	c.storedCounts = c.counts
	return c, c.settle()
}

// Handle acts on an event. After an error the cache must not be used again.
func (c *Cache) Handle(e wire.Event) error {
	c.Advance(e.Now)
	c.lastBody = 0
	switch v := c.fetching[e.ID]; {
	case e.Kind == wire.Lookup:
		c.lookup(e.ID, e.Head)
	case e.Kind == wire.Purge:
		c.Out.Reply(wire.StatusOK, rest.Object{}.Int("purged", c.purge(wire.ParseFields(e.Head))))
	case e.Kind == wire.Stats:
		c.Out.Reply(wire.StatusOK, c.stats())
	case e.Kind == wire.Alarm:
		c.Sweep()
		c.storeCounts()
	case v == nil: // Continue, or news of a fetch that began before the cache was opened again
	case e.Kind == wire.OriginHead:
		c.takeHead(v, e.Number, wire.ParseFields(e.Head))
	case e.Kind == wire.OriginBody:
		c.takeBody(v, e.Body)
	case e.Kind == wire.OriginTooBig:
		c.relay(v)
	case e.Kind == wire.OriginFailed:
		c.fail(v)
	}
	return c.settle()
}

func (c *Cache) settle() error {
	if c.counts != c.storedCounts {
		c.WakeBy(c.Now() + countsDelay)
	}
	c.WakeBy(c.NextSweep(sweepGap))
	return c.Settle(func(*server.Conn) {})
}

func (c *Cache) storeCounts() {
	if c.counts == c.storedCounts {
		return
	}
	var row []byte
	for _, count := range c.counts {
		row = binary.LittleEndian.AppendUint64(row, uint64(count))
	}
	c.Put(durable.CountsFile, 0, row)
	c.storedCounts = c.counts
}

func (c *Cache) stats() (o rest.Object) {
	for i, name := range [outcomes]string{"hits", "misses", "bypassed", "stale", "collapsed", "revalidated"} {
		o = o.Int(name, int(c.counts[i]))
	}
	return o.Int("urls", c.Space.Len()).Int("usedBytes", c.Used())
}
