// Package eviction keeps a node within maxmemory.
//
// Exact LRU would need a list through every key. Instead each eviction samples a few keys, offers them to a small pool
// of the best candidates so far, and takes the pool's best. It runs before a command, so a write can overshoot the limit.
package eviction

import (
	"math"

	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/server"
)

// An Evictor is the eviction state of one node.
type Evictor struct {
	Policy Policy

	server          *server.Server
	samples         int
	tenacity        int
	unlink          bool
	replicaIgnores  bool
	pool            pool
	nextRandomDB    int
	unfinished      bool
	sampledKeys     []*keyspace.Entry
	sampledTimers   []*dict.Entry[int64]
	sampledForTrace []Candidate
}

// Install adds eviction to a server.
func Install(s *server.Server) *Evictor {
	e := &Evictor{Policy: NoEviction, server: s, samples: 5, tenacity: 10, replicaIgnores: true}
	s.Config.Add(
		config.Memory("maxmemory", &s.Settings.MaxMemory, 0, config.NoMax).Then(e.apply),
		config.Enum("maxmemory-policy", &e.Policy, PolicyNames()...).Then(e.apply),
		config.Int("maxmemory-samples", &e.samples, 1, math.MaxInt32),
		config.Int("maxmemory-eviction-tenacity", &e.tenacity, 0, 100),
		config.Int("lfu-log-factor", &s.Usage.LogFactor, 0, math.MaxInt32),
		config.Int("lfu-decay-time", &s.Usage.DecayMinutes, 0, math.MaxInt32),
		config.Bool("lazyfree-lazy-eviction", &e.unlink),
		config.Bool("replica-ignore-maxmemory", &e.replicaIgnores).Also("slave-ignore-maxmemory"),
	)
	s.Hooks.Start = append(s.Hooks.Start, e.apply)
	s.Hooks.BeforeSleep = append(s.Hooks.BeforeSleep, func() {
		if e.unfinished {
			e.makeRoom()
			s.WakeSoon()
		}
	})
	s.AddInfo("stats", func(info *server.Info) { info.Field("evicted_keys", s.Stats.Evicted) })
	s.AddInfo("memory", func(info *server.Info) { info.Field("maxmemory_policy", e.Policy) })
	installClientLimit(s)
	return e
}

// Pool returns the remembered candidates, worst first.
func (e *Evictor) Pool() []Candidate { return e.pool }

func (e *Evictor) apply() error {
	s := e.server
	limited := s.MemoryLimit() > 0
	s.Usage.LFU, s.Usage.LRU = e.Policy.LFU(), e.Policy.LRU()
	s.Env.UnshareIntegers = limited && (e.Policy.LRU() || e.Policy.LFU())
	e.pool, e.unfinished, s.MakeRoom = nil, limited, nil
	if limited {
		s.MakeRoom = e.makeRoom
	}
	return nil
}

// budget is how many keys one command may wait for. Redis allows 50 µs for each point of tenacity up to 10, and 15% more
// for each point beyond; an eviction takes it about a microsecond.
func (e *Evictor) budget() int {
	const leastKeys, keysPerPoint = 16, 50
	if e.tenacity <= 10 {
		return max(keysPerPoint*e.tenacity, leastKeys)
	}
	return int(10 * keysPerPoint * math.Pow(1.15, float64(e.tenacity-10)))
}

// makeRoom reports false only if memory is over the limit and nothing can be evicted.
// When its budget runs out it goes on in the following turns, and commands run meanwhile.
func (e *Evictor) makeRoom() bool {
	s := e.server
	e.unfinished = false
	if s.Loading || s.IsReplica && e.replicaIgnores || s.WritesPaused() || !s.OutOfMemory() {
		return true
	}
	if s.Trace.On() {
		s.Trace.Emit(OverLimit{e})
	}
	began, fits := s.Stopwatch(), false
	for left := e.budget(); !fits && e.evictOne(); left-- {
		e.unfinished = left <= 1
		fits = e.unfinished || !s.OutOfMemory()
	}
	s.RecordLatency("eviction-cycle", s.Stopwatch()-began)
	if s.Trace.On() {
		s.Trace.Emit(Ended{e, fits})
	}
	return fits
}

func (e *Evictor) evictOne() bool {
	var victim Candidate
	found := false
	switch {
	case e.Policy.Random():
		victim, found = e.pickAtRandom()
	case e.Policy != NoEviction:
		victim, found = e.pickFromPool()
	}
	if !found {
		return false
	}
	s := e.server
	if s.Trace.On() {
		s.Trace.Emit(Evicting{e, victim})
	}
	s.Stats.Evicted++
	s.Spend(1)
	s.Discard(victim.DB, victim.Key, server.EvictedEvents, "evicted", e.unlink)
	s.EndUnit()
	return true
}

func (e *Evictor) eligible(db *keyspace.DB) int {
	if e.Policy.Volatile() {
		return db.Expires.Len()
	}
	return db.Keys.Len()
}

func (e *Evictor) pickAtRandom() (Candidate, bool) {
	dbs := e.server.Space.DBs
	for range dbs {
		e.nextRandomDB = (e.nextRandomDB + 1) % len(dbs)
		switch db := dbs[e.nextRandomDB]; {
		case e.eligible(db) == 0:
		case e.Policy.Volatile():
			return Candidate{DB: e.nextRandomDB, Key: db.Expires.Random().Key.Bytes()}, true
		default:
			return Candidate{DB: e.nextRandomDB, Key: db.Keys.Random().Key.Bytes()}, true
		}
	}
	return Candidate{}, false
}

func (e *Evictor) pickFromPool() (Candidate, bool) {
	for {
		keys := 0
		for id, db := range e.server.Space.DBs {
			if n := e.eligible(db); n > 0 {
				keys += n
				e.sample(id, db)
			}
		}
		if keys == 0 {
			return Candidate{}, false
		}
		for len(e.pool) > 0 {
			best := e.pool.takeBest()
			entry := e.server.Space.DBs[best.DB].Keys.Peek(best.Key)
			if entry != nil && (!e.Policy.Volatile() || keyspace.IsVolatile(entry)) {
				return best, true
			}
		}
	}
}

func (e *Evictor) sample(id int, db *keyspace.DB) {
	entries := e.sampledKeys[:0]
	if e.Policy.Volatile() {
		e.sampledTimers = db.Expires.Sample(e.sampledTimers[:0], e.samples)
		for _, timer := range e.sampledTimers {
			entries = append(entries, db.Keys.Peek(timer.Key.Bytes()))
		}
	} else {
		entries = db.Keys.Sample(entries, e.samples)
	}
	s, sampled := e.server, e.sampledForTrace[:0]
	for _, entry := range entries {
		sampled = append(sampled, Candidate{id, entry.Key.Bytes(), e.Policy.Score(s, db, entry)})
	}
	for _, candidate := range sampled { // in a loop apart, so that the keys' cache misses overlap
		e.pool.offer(candidate)
	}
	if s.Trace.On() {
		s.Trace.Emit(Sampled{e, sampled})
	}
	clear(entries) // or they would keep evicted values alive
	e.sampledKeys, e.sampledForTrace = entries, sampled
}
