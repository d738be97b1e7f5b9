package httpcache

import (
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/wasm/edge/wire"
)

// A URL is one hash in the cache's own node, so it is evicted and expires whole. The field "index" lists its variants,
// and each variant's body is the field of its number. Tags have no index of their own, which eviction could tear.

const (
	indexField  = "index"
	maxVariants = 16
)

// A variant is a stored response, less its body.
type variant struct {
	terms
	number  int64
	status  int
	headers wire.Fields
	// selector is what the request that fetched it had in the headers that it varies by.
	selector string
}

// selectorOf tells an absent header from an empty one.
func selectorOf(response, request wire.Fields) string {
	var selecting wire.Fields
	for _, name := range response.Items("vary") {
		if name = strings.ToLower(name); request.Has(name) {
			selecting = append(selecting, wire.Field{Name: name, Value: request.Get(name)})
		}
	}
	return selecting.String()
}

func (v *variant) matches(request wire.Fields) bool {
	return v.selector == selectorOf(v.headers, request)
}

func (v *variant) field() string { return strconv.FormatInt(v.number, 10) }

func (v *variant) hasTag(tag string) bool {
	return slices.Contains(v.headers.Items("cache-tag"), tag) ||
		slices.Contains(strings.Fields(v.headers.Get("surrogate-key")), tag)
}

func (v *variant) usefulUntil() int64 {
	if hasValidator(v.headers) {
		return max(v.whileRevalidating, v.ifError, v.fresh+revalidationWindow)
	}
	return max(v.whileRevalidating, v.ifError)
}

// do runs a command on the cache's node. The reply is good until the next.
func (c *Cache) do(words ...string) resp.Value {
	args := make([][]byte, len(words))
	for i, word := range words {
		args[i] = []byte(word)
	}
	return c.run(args...)
}

func (c *Cache) run(args ...[]byte) resp.Value {
	c.client.Run(args)
	reply, _, _ := resp.ReadValue(c.client.TakeOutput())
	return reply
}

// variants returns those of a URL, newest first.
func (c *Cache) variants(target string) (all []*variant) {
	for index := c.do("HGET", c.key(target), indexField).Text; len(index) > 0; {
		var record resp.Value
		record, index, _ = resp.ReadValue(index) // index wrote it
		f := record.Items
		all = append(all, &variant{
			terms{f[0].Int, f[1].Int, f[2].Int, f[3].Int}, f[4].Int, int(f[5].Int),
			wire.ParseFields(string(f[6].Text)), string(f[7].Text),
		})
	}
	return all
}

func index(variants []*variant) []byte {
	var w resp.Writer
	for _, v := range variants {
		w.Array(8)
		for _, n := range [...]int64{v.born, v.fresh, v.whileRevalidating, v.ifError, v.number, int64(v.status)} {
			w.Int64(n)
		}
		w.BulkString(v.headers.String())
		w.BulkString(v.selector)
	}
	return w.Buf
}

// key has the origin in it, so that nothing of an earlier one is served after ORIGIN has changed.
func (c *Cache) key(target string) string { return c.options.Origin + target }

// body returns a variant's body, which is good until the next command, unless that has been evicted.
func (c *Cache) body(target string, v *variant) (body []byte, found bool) {
	reply := c.do("HGET", c.key(target), v.field())
	return reply.Text, reply.Kind == resp.Bulk
}

// store puts a variant in the place of those that its request would have been served. Its body may be there already.
func (c *Cache) store(target string, request wire.Fields, v *variant, body ...[]byte) {
	kept, key := []*variant{v}, c.key(target)
	until := v.usefulUntil()
	for _, old := range c.variants(target) {
		if !old.matches(request) && old.usefulUntil() > c.Now() && len(kept) < maxVariants {
			kept, until = append(kept, old), max(until, old.usefulUntil())
		} else if old.number != v.number {
			c.do("HDEL", key, old.field())
		}
	}
	set := [][]byte{[]byte("HSET"), []byte(key), []byte(indexField), index(kept)}
	if len(body) > 0 {
		set = append(set, []byte(v.field()), body[0])
	}
	c.run(set...)
	c.do("PEXPIREAT", key, strconv.FormatInt(until, 10))
}

// forget removes a URL and reports whether it was stored. What is on its way from the origin may be out of date too.
func (c *Cache) forget(target string) bool {
	c.spoil(func(v *visit) bool { return v.target == target })
	return c.do("DEL", c.key(target)).Int == 1
}

// purge returns how many URLs it removed.
func (c *Cache) purge(orders wire.Fields) (purged int) {
	for _, target := range orders.All("url") {
		if target, ok := c.cleanTarget(target); ok && c.forget(target) {
			purged++
		}
	}
	tags, everything := orders.All("tag"), orders.Has("all")
	if len(tags) == 0 && !everything {
		return purged
	}
	c.spoil(func(*visit) bool { return true }) // their tags are not known yet
	var targets []string
	for _, key := range c.do("KEYS", "*").Items {
		if target, ours := strings.CutPrefix(string(key.Text), c.options.Origin); ours {
			targets = append(targets, target)
		}
	}
	isTagged := func(v *variant) bool { return slices.ContainsFunc(tags, v.hasTag) }
	c.client.Flags |= server.NoTouch
	for _, target := range targets {
		if everything || slices.ContainsFunc(c.variants(target), isTagged) {
			purged += int(c.do("DEL", c.key(target)).Int)
		}
		runtime.Gosched() // nothing else lets wasm's collector run
	}
	c.client.Flags &^= server.NoTouch
	return purged
}
