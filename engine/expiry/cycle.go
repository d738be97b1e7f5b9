// Package expiry is the active cycle, which deletes expired keys that no command comes upon.
//
// No key has a timer. A cursor sweeps each expiry table some 20 keys a round, and the cycle stays on a database while
// more than a tenth of a round had expired. Redis bounds a cycle by time; here the bound is the number of keys that
// real Redis checks in about that time, so that a run replays exactly. A real stopwatch ends a cycle that overruns.
package expiry

import (
	"cmp"

	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/server"
)

const (
	baseRoundKeys    = 20
	baseStalePercent = 10
	// baseCPUPercent is the share of time that the slow cycle may take, and keysPerSecond what a whole second would do.
	baseCPUPercent = 25
	keysPerSecond  = 1_000_000
	// bucketsPerKey bounds a round in a sparse table.
	bucketsPerKey = 20
)

// A Cycle is the active expiry of one node.
type Cycle struct {
	// Off is set by DEBUG SET-ACTIVE-EXPIRE 0.
	Off bool

	server       *server.Server
	effort       int
	nextDB       int
	outOfBudget  bool
	lastFast     int64
	stalePercent float64
	timesCapped  int
	micros       int64
}

// Checked is the step in which the cycle looked at one key's deadline. server.KeyExpiring follows if it has passed.
type Checked struct {
	DB       int
	Key      []byte
	Deadline int64
	Due      bool
}

// RoundEnded is the step in which a round was over. Again tells that so much had expired that another one follows.
type RoundEnded struct {
	DB, Checked, Expired int
	// StalePercent is the share of expired keys above which the cycle repeats.
	StalePercent int
	Again        bool
}

// Install adds the cycle to a server.
func Install(s *server.Server) *Cycle {
	c := &Cycle{server: s, effort: 1}
	s.Config.Add(config.Int("active-expire-effort", &c.effort, 1, 10))
	s.Hooks.Cron = append(s.Hooks.Cron, c.slow)
	s.Hooks.BeforeSleep = append(s.Hooks.BeforeSleep, c.fast)
	s.Hooks.ResetStats = append(s.Hooks.ResetStats, func() { c.stalePercent, c.timesCapped, c.micros = 0, 0, 0 })
	s.AddInfo("stats", func(info *server.Info) {
		info.Field("expired_keys", s.Stats.Expired)
		info.Field("expired_stale_perc", c.stalePercent)
		info.Field("expired_time_cap_reached_count", c.timesCapped)
		info.Field("expire_cycle_cpu_milliseconds", c.micros/1000)
	})
	s.AddDebug(server.DebugCommand{
		Name: "set-active-expire", Arity: 3, Syntax: "<0|1>", Summary: "Turns the active expiry cycle off or on.",
		Run: func(call *server.Call) error { c.Off = call.Is(2, "0"); return call.ReplyOK() },
	})
	return c
}

func (c *Cycle) extraEffort() int { return c.effort - 1 }

func (c *Cycle) staleLimit() int { return baseStalePercent - c.extraEffort() }

func (c *Cycle) slow() {
	c.run(keysPerSecond * (baseCPUPercent + 2*c.extraEffort()) / 100 / c.server.Settings.Hz)
}

// fast takes one millisecond in two, between turns of the event loop, while there is a backlog.
func (c *Cycle) fast() {
	if now := c.server.Now(); (c.outOfBudget || c.stalePercent >= float64(c.staleLimit())) && now >= c.lastFast+2 {
		c.lastFast = now
		c.run(keysPerSecond / 1000 * (4 + c.extraEffort()) / 4)
	}
}

func (c *Cycle) run(budget int) {
	s := c.server
	if c.Off || s.IsReplica || s.Loading || s.WritesPaused() {
		return
	}
	began, checked, expired := s.Stopwatch(), 0, 0
	isSpent := func() bool { return checked >= budget || s.Stopwatch()-began >= int64(budget)*1e6/keysPerSecond }
	for range s.Space.DBs {
		db := c.nextDB
		c.nextDB = (c.nextDB + 1) % len(s.Space.DBs)
		for again := true; again && !isSpent(); {
			round := c.round(db)
			checked, expired, again = checked+round.Checked, expired+round.Expired, round.Again
		}
		if c.outOfBudget = isSpent(); c.outOfBudget {
			c.timesCapped++
			break
		}
	}
	s.Spend(int64(checked))
	elapsed := s.Stopwatch() - began
	c.micros += elapsed
	s.RecordLatency("expire-cycle", elapsed)
	c.stalePercent = (100*float64(expired)/float64(max(checked, 1)) + 19*c.stalePercent) / 20
}

func (c *Cycle) round(id int) RoundEnded {
	s := c.server
	db, round := s.Space.DBs[id], RoundEnded{DB: id, StalePercent: c.staleLimit()}
	if db.Expires.Len() == 0 {
		db.AverageTTL = 0
		return round
	}
	if db.Expires.Len()*100 < db.Expires.Buckets() {
		return round // nearly all buckets are empty: wait for the table to shrink
	}
	wanted, ttlSum := min(db.Expires.Len(), baseRoundKeys+baseRoundKeys/4*c.extraEffort()), 0.0
	for buckets := 0; round.Checked < wanted && buckets < wanted*bucketsPerKey; buckets++ {
		db.ExpiryCursor = db.Expires.Scan(db.ExpiryCursor, func(timer *dict.Entry[int64]) {
			round.Checked++
			if c.expireIfDue(id, timer) {
				round.Expired++
			} else {
				ttlSum += float64(timer.Value - s.Now())
			}
		})
	}
	if alive := round.Checked - round.Expired; alive > 0 {
		average := int64(min(ttlSum/float64(alive), 1<<62))
		db.AverageTTL = cmp.Or(db.AverageTTL, average)/50*49 + average/50
	}
	round.Again = round.Checked == 0 || round.Expired*100/round.Checked > round.StalePercent
	if s.Trace.On() {
		s.Trace.Emit(round)
	}
	return round
}

func (c *Cycle) expireIfDue(db int, timer *dict.Entry[int64]) bool {
	s, key := c.server, timer.Key.Bytes()
	due := timer.Value < s.Now()
	if s.Trace.On() {
		s.Trace.Emit(Checked{db, key, timer.Value, due})
	}
	if due {
		s.Expire(db, s.Space.DBs[db].Keys.Peek(key), false)
		s.EndUnit()
	}
	return due
}
