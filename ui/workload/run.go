package workload

import (
	"strconv"
	"strings"
	"time"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/ui/chart"
	"github.com/redglass/redglass/ui/page"
	"github.com/redglass/redglass/ui/workbench"
)

const (
	// requestMillis is the simulated time between requests. LRU counts idle time in seconds and LFU decays by the
	// minute, so a run has to last for many of them.
	requestMillis = 10
	// samples is how many points a line has.
	samples = 50
	// workPerTurn is in requests, summed over the policies. Every bytesPerWork of a value counts as one more.
	workPerTurn  = 4000
	bytesPerWork = 4096
)

// A run is a workload under way, or over.
type run struct {
	*stream
	trials  []*trial
	start   int64
	filler  string
	sent    int
	sampled int // requests, at the last sample
	stopped bool
}

// A trial is one policy's node, and what has been measured of it.
type trial struct {
	policy string
	bench  *workbench.Bench
	client *engine.Session

	hits, recentHits, refused  int
	evicted, expired           int64
	memory, hitRate, evictions []chart.Point
}

func newRun(p *page.Page, s spec) *run {
	r := &run{stream: newStream(s), start: p.Now, filler: strings.Repeat("x", s.largest)}
	for _, policy := range s.policies {
		bench := workbench.Scratch(p, 1)
		t := &trial{policy: policy, bench: bench, client: bench.Node.Session()}
		t.client.Do("CONFIG", "SET", "maxmemory", strconv.Itoa(s.maxMemory), "maxmemory-policy", policy)
		t.sample(0, 0)
		r.trials = append(r.trials, t)
	}
	return r
}

func (r *run) over() bool { return r.stopped || r.sent == r.requests }

func (r *run) seconds(requests int) float64 { return float64(requests) * requestMillis / 1000 }

// advance sends one turn's worth of requests.
func (r *run) advance() {
	for work := 0; work < workPerTurn && !r.over(); {
		request := r.next()
		r.sent++
		for _, t := range r.trials {
			t.bench.Node.Advance(time.UnixMilli(r.start + int64(r.sent)*requestMillis))
			t.serve(request, r.filler[:request.size])
			work += 1 + request.size/bytesPerWork
		}
		if r.sent*samples/r.requests > r.sampled*samples/r.requests {
			r.sample()
		}
	}
}

func (r *run) sample() {
	for _, t := range r.trials {
		t.sample(r.seconds(r.sent), r.sent-r.sampled)
	}
	r.sampled = r.sent
}

// serve does what an application does with its cache.
func (t *trial) serve(r request, value string) {
	if t.client.Do("GET", r.key).Kind != resp.Null {
		t.hits, t.recentHits = t.hits+1, t.recentHits+1
	} else if t.client.Do(r.set(value)...).Err() != nil {
		t.refused++
	}
	t.evicted, t.expired = t.bench.Node.Stats.Evicted, t.bench.Node.Stats.Expired
}

func (t *trial) sample(seconds float64, requests int) {
	t.memory = append(t.memory, chart.Point{X: seconds, Y: float64(t.bench.Node.UsedMemory())})
	t.evictions = append(t.evictions, chart.Point{X: seconds, Y: float64(t.evicted)})
	if requests > 0 {
		t.hitRate = append(t.hitRate, chart.Point{X: seconds, Y: 100 * float64(t.recentHits) / float64(requests)})
	}
	t.recentHits = 0
}

// release hands over the trial's bench, whose journal has seen none of the requests.
func (t *trial) release() *workbench.Bench {
	if t.client != nil {
		t.client.Hangup()
		t.client = nil
		t.bench.Redo(workbench.Input{Kind: workbench.Tick, At: t.bench.Node.Now()})
		t.bench.Clear()
		t.bench.ShowKeyspace()
	}
	return t.bench
}
