package httpcache

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redglass/redglass/wasm/edge/wire"
)

// Times are in milliseconds.
const (
	second = 1000
	// A page that is missing is remembered this long if the origin does not say, and never longer than the cap.
	missingLifetime, missingCap = 10 * second, 60 * second
	// maxJitter is the share of its lifetime that an entry may lose, so that entries made together do not expire together.
	maxJitter = 0.1
	// revalidationWindow is how long a stale entry that has a validator is kept.
	revalidationWindow = 24 * 3600 * second
	// longest is HTTP's own cap on a number of seconds.
	longest = 1 << 31
)

// A control is the directives of a Cache-Control header, in lower case.
type control []string

func controlOf(headers wire.Fields) (c control) {
	for _, item := range headers.Items("cache-control") {
		c = append(c, strings.ToLower(item))
	}
	return c
}

// has also finds a directive that has an argument, so that private="field" counts as private.
func (c control) has(name string) bool {
	_, found := c.duration(name)
	return found
}

// duration returns the least value of a directive. One that cannot be read counts as 0.
func (c control) duration(name string) (millis int64, found bool) {
	for _, directive := range c {
		if own, value, _ := strings.Cut(directive, "="); strings.TrimSpace(own) == name {
			if d := duration(strings.Trim(value, `"`)); !found || d < millis {
				millis, found = d, true
			}
		}
	}
	return millis, found
}

func duration(seconds string) int64 {
	n, _ := strconv.ParseUint(seconds, 10, 64) // 0 if malformed, and the largest value if too long
	return int64(min(n, longest)) * second
}

func date(text string) (millis int64, ok bool) {
	t, err := time.Parse("Mon, 02 Jan 2006 15:04:05 GMT", text)
	return t.UnixMilli(), err == nil
}

// isPrivate reports whether a response is for the one who asked, and nobody else.
func isPrivate(headers wire.Fields) bool {
	c := controlOf(headers)
	return c.has("private") || c.has("no-store") || headers.Has("set-cookie") || headers.Has("set-cookie2") ||
		slices.Contains(headers.Items("vary"), "*")
}

func hasValidator(headers wire.Fields) bool {
	return headers.Has("etag") || headers.Has("last-modified")
}

// lifetime returns how long the origin lets a shared cache use a response. It guesses nothing, except for a missing page.
func lifetime(status int, headers wire.Fields, now int64) (millis int64, stated bool) {
	c := controlOf(headers)
	if millis, stated = c.duration("s-maxage"); !stated {
		millis, stated = c.duration("max-age")
	}
	if !stated && headers.Has("expires") {
		sent, dated := date(headers.Get("date"))
		if !dated {
			sent = now
		}
		if expires, ok := date(headers.Get("expires")); ok {
			millis = max(expires-sent, 0)
		}
		stated = true
	}
	switch {
	case c.has("no-cache"):
		return 0, stated
	case status == wire.StatusNotFound && !stated:
		return missingLifetime, true
	case status == wire.StatusNotFound:
		return min(millis, missingCap), true
	}
	return millis, stated
}

// terms are the Unix milliseconds at which an entry was made at the origin, and up to which it may be used in each way.
type terms struct {
	born, fresh, whileRevalidating, ifError int64
}

// termsOf returns the terms of a response, and whether it is worth storing. chance is from 0 to 1.
func termsOf(status int, headers wire.Fields, now int64, chance float64) (t terms, storable bool) {
	life, stated := lifetime(status, headers, now)
	t.born = now - duration(headers.Get("age"))
	t.fresh = t.born + life - int64(float64(life)*maxJitter*chance)
	t.whileRevalidating, t.ifError = t.fresh, t.fresh
	if c := controlOf(headers); !c.has("must-revalidate") && !c.has("proxy-revalidate") && !c.has("no-cache") {
		revalidating, _ := c.duration("stale-while-revalidate")
		failing, _ := c.duration("stale-if-error")
		t.whileRevalidating, t.ifError = t.fresh+revalidating, t.fresh+failing
	}
	understood := slices.Contains([]int{200, 203, 204, 300, 301, 308, 404, 410}, status) ||
		stated && (status == 302 || status == 307)
	return t, understood && !isPrivate(headers) && (max(t.whileRevalidating, t.ifError) > now || hasValidator(headers))
}

// isUnchanged reports whether a visitor's own copy is the same as a response.
func isUnchanged(request, response wire.Fields) bool {
	if request.Has("if-none-match") {
		etag := strings.TrimPrefix(response.Get("etag"), "W/")
		return slices.ContainsFunc(request.Items("if-none-match"), func(theirs string) bool {
			return theirs == "*" || strings.TrimPrefix(theirs, "W/") == etag
		})
	}
	if !request.Has("if-modified-since") {
		return false
	}
	since, asked := date(request.Get("if-modified-since"))
	modified, known := date(response.Get("last-modified"))
	return asked && known && modified <= since
}
