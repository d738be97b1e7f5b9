package httpcache

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/redglass/redglass/wasm/edge/wire"
)

func isFailure(status int) bool { return status >= wire.StatusServerError }

// takeHead decides what becomes of a response before any of its body is read.
func (c *Cache) takeHead(v *visit, status int, headers wire.Fields) {
	headers = endToEnd(headers)
	v.response = &variant{status: status, headers: headers, number: c.Env.Rand.Int64() | 1}
	if v.forward == "method" && v.method != "OPTIONS" && status < wire.StatusBadRequest {
		c.forget(v.target)
	}
	switch {
	case v.passing:
		c.relay(v)
	case status == wire.StatusNotModified && v.stale != nil:
		c.renew(v, headers)
	case isFailure(status) && c.serveDespiteError(v):
		c.fail(v)
	case !c.judge(v) && (!isFailure(status) || isPrivate(headers) || len(v.waiters) == 0):
		c.relay(v)
	default:
		c.collect(v)
	}
}

// judge sets the terms of a visit's response, and reports whether it may be stored.
func (c *Cache) judge(v *visit) (storable bool) {
	r := v.response
	r.selector = selectorOf(r.headers, v.shared)
	r.terms, storable = termsOf(r.status, r.headers, c.Now(), c.Env.Rand.Float64())
	return storable
}

func (c *Cache) collect(v *visit) {
	size, err := strconv.Atoi(v.response.headers.Get("content-length"))
	if err != nil || size < 0 || v.response.headers.Has("content-encoding") {
		size = maxBody
	}
	if size > maxBody || c.collecting+size > maxCollecting {
		c.relay(v)
		return
	}
	v.reserved, c.collecting = size, c.collecting+size
	c.Out.Add(wire.Action{Kind: wire.Collect, ID: v.id, Number: int64(size)})
}

// takeBody gets a response that may be stored, or else an error page, which those who waited are shown too so that
// they do not all fall on an origin that is failing.
func (c *Cache) takeBody(v *visit, body []byte) {
	status := "fwd=" + v.forward + "; fwd-status=" + strconv.Itoa(v.response.status)
	if isFailure(v.response.status) || v.spoiled {
		c.share(v, body, status, "")
		return
	}
	c.store(v.target, v.shared, v.response, body)
	c.share(v, body, status, "; stored")
}

// renew takes a 304: the stored body holds, under the new headers.
func (c *Cache) renew(v *visit, update wire.Fields) {
	body, found := c.body(v.target, v.stale)
	if !found {
		v.stale, v.spoiled = nil, false
		c.fetch(v)
		return
	}
	body = bytes.Clone(body)
	update = update.Without("content-length", "content-encoding")
	headers := slices.DeleteFunc(v.stale.headers.Without("age"), func(old wire.Field) bool { return update.Has(old.Name) })
	v.response = &variant{status: v.stale.status, headers: append(headers, update...), number: v.stale.number}
	c.counts[revalidated]++
	const status = "fwd=stale; fwd-status=304"
	if c.judge(v) {
		c.store(v.target, v.shared, v.response)
		c.share(v, body, status, "; stored")
		return
	}
	c.do("DEL", c.key(v.target))
	if !v.answered {
		c.counts[miss]++
		c.reply(v, v.response, body, status)
	}
	c.land(v, c.fetch)
}

// share answers a visit, and those that waited for it if they would have been sent the same. The others start over.
func (c *Cache) share(v *visit, body []byte, status, stored string) {
	answer := func(to *visit, status string) {
		c.reply(to, v.response, body, status)
		c.counts[miss]++
	}
	if !v.answered {
		answer(v, status+stored)
	}
	var others []*visit
	c.land(v, func(waiter *visit) {
		if !v.response.matches(waiter.shared) {
			others = append(others, waiter)
			return
		}
		c.counts[collapsed]++
		answer(waiter, status+"; collapsed")
	})
	for _, other := range others {
		if stored == "" {
			c.fetch(other)
		} else {
			c.serve(other)
		}
	}
}

// relay streams the response to the one who asked. Those who waited must each ask for their own.
func (c *Cache) relay(v *visit) {
	if !v.passing && v.stale != nil && !isFailure(v.response.status) {
		c.do("DEL", c.key(v.target)) // the origin has moved on from what is stored
	}
	if !v.answered {
		if v.passing {
			c.counts[bypassed]++
		} else {
			c.counts[miss]++
		}
		status := name + "; fwd=" + v.forward + "; fwd-status=" + strconv.Itoa(v.response.status)
		c.Out.Add(wire.Action{Kind: wire.Relay, ID: v.id, Head: c.forVisitor(v.response.headers).With("cache-status", status).String()})
	}
	c.land(v, c.fetch)
}

// fail follows a fetch that brought no response.
func (c *Cache) fail(v *visit) {
	for _, each := range append([]*visit{v}, v.waiters...) {
		if !c.serveDespiteError(each) {
			c.counts[miss]++
			c.refuse(each, wire.StatusBadGateway, "The origin did not answer")
		}
	}
	c.land(v, func(*visit) {})
}

// serveDespiteError reports whether the visitor has a response, now or from before.
func (c *Cache) serveDespiteError(v *visit) bool {
	if v.answered || v.stale == nil || c.Now() >= v.stale.ifError {
		return v.answered
	}
	body, found := c.body(v.target, v.stale)
	if found {
		v.answered = true
		c.counts[hit]++
		c.counts[servedStale]++
		c.reply(v, v.stale, body, "fwd=stale; ttl="+c.ttl(v.stale)+"; detail=stale-if-error")
	}
	return found
}

// land ends a fetch, and hands each visit that waited for it to next.
func (c *Cache) land(v *visit, next func(*visit)) {
	delete(c.fetching, v.id)
	if c.leaders[v.flight] == v {
		delete(c.leaders, v.flight)
	}
	c.collecting -= v.reserved
	for _, waiter := range v.waiters {
		next(waiter)
	}
}

// spoil keeps the responses of fetches that began before a purge from being stored, or shared with later visitors.
func (c *Cache) spoil(affected func(*visit) bool) {
	for _, v := range c.fetching { // in any order
		if affected(v) {
			v.spoiled = true
			if c.leaders[v.flight] == v {
				delete(c.leaders, v.flight)
			}
		}
	}
}
