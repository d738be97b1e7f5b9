package httpcache

import (
	"slices"
	"strconv"
	"strings"

	"github.com/redglass/redglass/wasm/edge/wire"
)

// name is what the cache calls itself in Cache-Status and CDN-Loop.
const name = "Redglass"

// A visit is one request.
type visit struct {
	id             uint32
	method, target string
	// headers are those that the origin may see, and shared those that it does see if the response may be shared.
	headers, shared wire.Fields
	// forward is why the origin is asked, in the words of Cache-Status.
	forward string
	// passing tells that the response is not to be stored or shared, and answered that the visitor has a stale one.
	passing, answered bool
	// spoiled tells that the URL may have been purged since the origin was asked.
	spoiled bool

	// stale is the stored variant that the origin is asked about, if there is one.
	stale *variant
	// flight is the key under which others wait for this visit's response.
	flight  string
	waiters []*visit
	// response is the origin's, of whose body up to reserved bytes are on their way.
	response *variant
	reserved int
}

func (c *Cache) lookup(id uint32, head string) {
	line, fields, _ := strings.Cut(head, "\n")
	method, target, _ := strings.Cut(line, " ")
	v := &visit{id: id, method: method, headers: c.forOrigin(wire.ParseFields(fields))}
	var ok bool
	if v.target, ok = c.cleanTarget(target); !ok {
		c.refuse(v, wire.StatusBadRequest, "This path could lead out of the origin")
		return
	}
	if slices.Contains(v.headers.Items("cdn-loop"), name) {
		c.refuse(v, wire.StatusLoop, "The origin leads back to this cache")
		return
	}
	v.shared = slices.DeleteFunc(v.headers.Without(
		"if-none-match", "if-modified-since", "accept-encoding", "cache-control", "pragma", "content-length", "cdn-loop",
	), func(field wire.Field) bool { return namesVisitor(field.Name) })

	switch {
	case method != "GET" && method != "HEAD":
		c.pass(v, "method")
	case slices.ContainsFunc(v.headers, isCredential) || controlOf(v.headers).has("no-store") ||
		v.headers.Has("range") || v.headers.Has("if-match") || v.headers.Has("if-unmodified-since"):
		c.pass(v, "bypass")
	case v.headers.Has("cookie"):
		if !c.servePublic(v) {
			c.pass(v, "bypass")
		}
	default:
		c.serve(v)
	}
}

func find(variants []*variant, request wire.Fields) *variant {
	if i := slices.IndexFunc(variants, func(v *variant) bool { return v.matches(request) }); i >= 0 {
		return variants[i]
	}
	return nil
}

// servePublic serves a visitor who has cookies, which an origin may well read without saying so in Vary.
// They get a stored response only if it is fresh and marked public.
func (c *Cache) servePublic(v *visit) bool {
	stored := find(c.variants(v.target), v.shared)
	return stored != nil && c.Now() < stored.fresh && controlOf(stored.headers).has("public") && c.serveHit(v, stored)
}

func (c *Cache) serveHit(v *visit, stored *variant) bool {
	body, found := c.body(v.target, stored)
	if found {
		c.counts[hit]++
		c.reply(v, stored, body, "hit; ttl="+c.ttl(stored))
	}
	return found
}

// ttl is negative for a response that is stale.
func (c *Cache) ttl(v *variant) string {
	left := v.fresh - c.Now()
	if left <= 0 {
		left -= second
	}
	return strconv.FormatInt(left/second, 10)
}

func (c *Cache) serve(v *visit) {
	variants := c.variants(v.target)
	stored := find(variants, v.shared)
	v.flight, v.forward, v.stale = v.target, "uri-miss", stored
	if len(variants) > 0 {
		v.flight, v.forward = v.target+"\n"+selectorOf(variants[0].headers, v.shared), "vary-miss"
	}
	if stored != nil {
		v.forward = "stale"
		if v.answered = c.Now() < stored.whileRevalidating && c.serveHit(v, stored); v.answered && c.Now() < stored.fresh {
			return
		}
	}
	if v.answered {
		c.counts[servedStale]++
	}
	switch leader := c.leaders[v.flight]; {
	case leader == nil:
		c.leaders[v.flight] = v
		c.fetch(v)
	case !v.answered:
		leader.waiters = append(leader.waiters, v)
	}
}

// fetch asks the origin for a response that all could share, or whether the stale one still holds.
func (c *Cache) fetch(v *visit) {
	headers := v.shared.With("accept-encoding", "identity")
	if v.stale != nil && v.stale.headers.Has("etag") {
		headers = headers.With("if-none-match", v.stale.headers.Get("etag"))
	} else if v.stale != nil && v.stale.headers.Has("last-modified") {
		headers = headers.With("if-modified-since", v.stale.headers.Get("last-modified"))
	}
	c.ask(v, "GET", headers, 0)
}

func (c *Cache) pass(v *visit, reason string) {
	v.passing, v.forward = true, reason
	c.ask(v, v.method, v.headers, 1)
}

// ask is the only place where a URL is made. The target starts with a slash, so it cannot change the host.
func (c *Cache) ask(v *visit, method string, headers wire.Fields, withBody int64) {
	c.fetching[v.id] = v
	head := method + " " + c.options.Origin + v.target + "\n" + headers.With("cdn-loop", name).String()
	c.Out.Add(wire.Action{Kind: wire.Fetch, ID: v.id, Number: withBody, Head: head})
}

// reply sends a response whose body is at hand.
// A body that many visitors get in a row crosses to the host only once.
func (c *Cache) reply(v *visit, response *variant, body []byte, status string) {
	headers := c.forVisitor(response.headers).Without("age", "content-length").
		With("age", strconv.FormatInt(max(c.Now()-response.born, 0)/second, 10)).With("cache-status", name+"; "+status)
	reply := wire.Action{Kind: wire.Reply, ID: v.id, Number: int64(response.status)}
	switch {
	case response.status == wire.StatusOK && isUnchanged(v.headers, response.headers):
		reply.Number = wire.StatusNotModified
	case v.method == "HEAD":
		headers = headers.With("content-length", strconv.Itoa(len(body)))
	case len(body) == 0:
	case response.number == c.lastBody:
		reply.Kind = wire.ReplyAlike
	default:
		reply.Body, c.lastBody = body, response.number
	}
	reply.Head = headers.String()
	c.Out.Add(reply)
}

func (c *Cache) refuse(v *visit, status int, reason string) {
	headers := wire.Fields{}.With("content-type", "text/plain").With("cache-control", "no-store").With("cache-status", name+"; detail=error")
	c.lastBody = 0
	c.Out.Add(wire.Action{Kind: wire.Reply, ID: v.id, Number: int64(status), Head: headers.String(), Body: []byte(reason + "\n")})
}
