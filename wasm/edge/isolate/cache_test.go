package isolate

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/redglass/redglass/wasm/edge/httpcache"
	"github.com/redglass/redglass/wasm/edge/wire"
)

// A cacheHost keeps what the cache last told each visit and the origin. Headers are written with | between them.
type cacheHost struct {
	*testHost
	lastID           uint32
	fetches, replies map[uint32]string
}

func startCache(t *testing.T) *cacheHost {
	h := start(t, "origin: http://origin.test/base", "prefix: /cache", "token: s3cret+")
	return &cacheHost{testHost: h, fetches: map[uint32]string{}, replies: map[uint32]string{}}
}

func (h *cacheHost) tell(e wire.Event) (collect bool) {
	e.Head = strings.ReplaceAll(e.Head, "|", "\n")
	var lastBody []byte
	for _, a := range h.send(CacheIndex, e) {
		switch a.Kind {
		case wire.Fetch:
			h.fetches[a.ID] = a.Head
		case wire.Collect:
			collect = true
		case wire.ReplyAlike:
			h.replies[a.ID] = fmt.Sprint(a.Number, " ", a.Head, string(lastBody))
		default:
			h.replies[a.ID], lastBody = fmt.Sprint(a.Number, " ", a.Head, string(a.Body)), a.Body
		}
	}
	return collect
}

func (h *cacheHost) visit(head string) uint32 {
	h.lastID++
	h.tell(wire.Event{Kind: wire.Lookup, ID: h.lastID, Head: head})
	return h.lastID
}

func (h *cacheHost) answer(id uint32, status int, headers, body string) {
	if h.tell(wire.Event{Kind: wire.OriginHead, ID: id, Number: status, Head: headers}) {
		h.tell(wire.Event{Kind: wire.OriginBody, ID: id, Body: []byte(body)})
	}
}

func (h *cacheHost) isHit(head string) bool {
	id := h.visit(head)
	_, fetched := h.fetches[id]
	h.tell(wire.Event{Kind: wire.OriginFailed, ID: id})
	return !fetched
}

const cacheable = "cache-control: max-age=100"

func TestWhatIsStoredAndForHowLong(t *testing.T) {
	for _, c := range []struct {
		request  string
		status   int
		response string
		seconds  int
	}{
		{"", 200, cacheable, 100},
		{"", 200, `cache-control: MAX-AGE=5, s-maxage="100"`, 100},
		{"", 200, "cache-control: max-age=1000|cache-control: max-age=100", 100},
		{"", 200, "date: Mon, 01 Jan 2001 00:00:00 GMT|expires: Mon, 01 Jan 2001 00:01:40 GMT", 100},
		{"", 404, "", 10},
		{"", 404, "cache-control: max-age=9999", 60},
		{"", 302, cacheable, 100},
		{"", 200, "", 0},
		{"", 200, "expires: 0", 0},
		{"", 200, "cache-control: max-age=-1", 0},
		{"", 200, cacheable + "|age: 100", 0},
		{"", 200, cacheable + ", no-cache|etag: 1", 0},
		{"", 200, cacheable + ", Private", 0},
		{"", 200, cacheable + `, private="x"`, 0},
		{"", 200, cacheable + ", no-store", 0},
		{"", 200, cacheable + ", public|set-cookie: a=1", 0},
		{"", 404, "set-cookie: a=1", 0},
		{"", 200, cacheable + "|vary: accept, *", 0},
		{"", 206, cacheable, 0},
		{"", 500, cacheable, 0},
		{"authorization: Basic x", 200, cacheable + ", public", 0},
		{"cookie: a=1", 200, cacheable + ", public", 0},
		{"x-api-key: 1", 200, cacheable, 0},
		{"cache-control: no-store", 200, cacheable, 0},
	} {
		h := startCache(t)
		h.answer(h.visit("GET /page|"+c.request), c.status, c.response, "body")
		h.hibernate()
		h.wait(time.Duration(c.seconds*890) * time.Millisecond)
		early := h.isHit("GET /page")
		h.wait(time.Duration(c.seconds*110) * time.Millisecond)
		if early != (c.seconds > 0) || h.isHit("GET /page") {
			t.Errorf("%+v: fresh near its end is %v", c, early)
		}
	}
}

func TestLifetimesAreSpreadOut(t *testing.T) {
	h, fresh := startCache(t), 0
	for n := range 100 {
		h.answer(h.visit(fmt.Sprint("GET /", n)), 200, cacheable, "")
	}
	h.wait(95 * time.Second)
	for n := range 100 {
		if h.isHit(fmt.Sprint("GET /", n)) {
			fresh++
		}
	}
	if fresh < 20 || fresh > 80 {
		t.Errorf("%d of 100 are fresh halfway through the jitter", fresh)
	}
}

func TestWaitersGetOnlyTheirOwnVariant(t *testing.T) {
	h := startCache(t)
	const english, chinese, varies = "GET /|accept-language: en", "GET /|accept-language: zh", cacheable + "|vary: Accept-Language"
	first, same, other, another := h.visit(english), h.visit(english), h.visit(chinese), h.visit(chinese)
	h.answer(first, 200, varies, "hello")
	h.answer(other, 200, varies, "你好")
	h.expect(h.replies[same], "collapsed\nhello")
	h.expect(h.replies[another], "collapsed\n你好")
	h.expect(h.replies[h.visit(english)], "hello")
	if len(h.fetches) != 2 || h.isHit("GET /") {
		t.Errorf("fetched %v", h.fetches)
	}
}

func TestVisitorsWithCookiesGetOnlyWhatIsPublic(t *testing.T) {
	for response, want := range map[string]bool{"": false, ", public": true, ", public|vary: cookie": false} {
		h := startCache(t)
		h.answer(h.visit("GET /"), 200, cacheable+response, "")
		if h.isHit("GET /|cookie: id=1") != want {
			t.Errorf("%q: want a hit to be %v", response, want)
		}
	}
}

func TestStaleResponses(t *testing.T) {
	h := startCache(t)
	h.answer(h.visit("GET /"), 200, cacheable+", stale-while-revalidate=50, stale-if-error=200|etag: 1", "old")
	h.wait(120 * time.Second)
	first, second := h.visit("GET /"), h.visit("GET /")
	h.expect(h.replies[second], "hit; ttl=-")
	h.expect(h.fetches[first], "if-none-match: 1")
	if h.answer(first, 503, "", "down"); len(h.fetches) != 2 {
		t.Errorf("fetched %v", h.fetches)
	}
	h.wait(100 * time.Second)
	first, second = h.visit("GET /"), h.visit("GET /")
	h.answer(first, 503, "", "down")
	h.expect(h.replies[second], "stale-if-error\nold")
	h.wait(100 * time.Second)
	first, second = h.visit("GET /"), h.visit("GET /")
	h.answer(first, 503, "", "down")
	h.expect(h.replies[second], "collapsed\ndown")

	first, second = h.visit("GET /"), h.visit("GET /")
	h.answer(first, 304, "set-cookie: id=1", "")
	h.expect(h.replies[first], "set-cookie")
	if h.replies[second] != "" || h.fetches[second] == "" {
		t.Errorf("a waiter got %q", h.replies[second])
	}
}

func TestAPurgeOutrunsAFetchAndAWritePurges(t *testing.T) {
	for _, order := range []string{"url: /page", "tag: news", "all: yes"} {
		h := startCache(t)
		id := h.visit("GET /page")
		h.tell(wire.Event{Kind: wire.Purge, Head: order})
		if h.answer(id, 200, cacheable+"|surrogate-key: news", "old"); h.isHit("GET /page") {
			t.Errorf("%s: stored a response from before", order)
		}
		h.answer(h.visit("GET /page"), 200, cacheable, "")
		if h.answer(h.visit("PUT /page"), 204, "", ""); h.isHit("GET /page") {
			t.Error("kept a page that was written to")
		}
	}
}

func TestTheOriginSeesNothingThatCouldLeakOrPoison(t *testing.T) {
	h := startCache(t)
	id := h.visit("GET /?t=s3cret%2B&a=1|authorization: Bearer s3cret+|referer: /?_token=s3cret+|x-forwarded-host: evil|" +
		"x_original_url: /admin|cf-ipcountry: NZ|connection: hop|hop: 1|host: evil|accept: */*")
	if want := "GET http://origin.test/base/?a=1\naccept: */*\naccept-encoding: identity\ncdn-loop: Redglass\n"; h.fetches[id] != want {
		t.Errorf("fetched %q", h.fetches[id])
	}
	for _, target := range []string{"/..", "/a/%2E./b", "/..%2fb", "/%252e%252e/b", `/..\b`, "/..;/b", "@evil/", ".evil/"} {
		h.expect(h.replies[h.visit("GET "+target)], "400 ")
	}
	h.expect(h.replies[h.visit("GET /|cdn-loop: other, Redglass")], "508 ")
	for from, to := range map[string]string{"/base/a": "/cache/a", "/base//evil": "/base//evil", "//evil": "//evil"} {
		id := h.visit("POST /")
		h.answer(id, 303, "location: "+from, "")
		h.expect(h.replies[id], "location: "+to+"\n")
	}
}

func TestPopularEntriesOutliveAScan(t *testing.T) {
	h, body := startCache(t), strings.Repeat("x", 200_000)
	h.answer(h.visit("GET /popular"), 200, cacheable, body)
	for range 300 {
		h.visit("HEAD /popular")
	}
	for n := range 150 {
		h.answer(h.visit(fmt.Sprint("GET /", n)), 200, cacheable, body)
	}
	if !h.isHit("GET /popular") || h.used() > httpcache.Capacity {
		t.Errorf("%d bytes are in use, or the popular entry is gone", h.used())
	}
}

func TestCountsAreStoredByAlarm(t *testing.T) {
	h := startCache(t)
	h.answer(h.visit("GET /"), 200, cacheable, "")
	before := h.rows
	if !h.isHit("GET /") || !h.isHit("HEAD /") || h.rows != before {
		t.Error("a hit wrote a row")
	}
	h.tell(wire.Event{Kind: wire.Alarm})
	h.hibernate()
	h.tell(wire.Event{Kind: wire.Stats})
	h.expect(h.replies[0], `{"hits":2,"misses":1,`)
}
