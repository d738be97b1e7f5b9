package server

import "time"

// The clock stands still during a command, so a key cannot expire halfway through a transaction or script.
type clock struct {
	micros, millis int64
	started        int64
	nextCron       int64
	wakeSoon       bool
	crons          int64
	slept          int64 // microseconds that DEBUG SLEEP will add when the command ends
	stopwatch      int64 // its last reading
}

// Now returns the time in Unix milliseconds.
func (s *Server) Now() int64 { return s.clock.millis }

// NowMicros returns the time in Unix microseconds.
func (s *Server) NowMicros() int64 { return s.clock.micros }

// Uptime returns the milliseconds since the node was made.
func (s *Server) Uptime() int64 { return s.Now() - s.clock.started }

func (s *Server) setTime(micros int64) {
	micros = max(micros, 0) // Go's zero time lies before 1970, where a deadline of 0 would be in the future
	s.clock.micros, s.clock.millis = micros, micros/1000
	s.Usage.SetTime(s.clock.millis)
}

// Advance sets the time, and does what has come due: timeouts, and one run of the cron.
func (s *Server) Advance(now time.Time) {
	if s.depth > 0 {
		return // a busy script is polling
	}
	s.setTime(now.UnixMicro())
	s.endPauseIfDue()
	s.timeOutWaits()
	if wait := s.clock.nextCron - s.Now(); wait <= 0 || wait > 1000 { // the second case is a clock that was set back
		s.clock.nextCron = s.Now() + s.cronPeriod()
		s.cron()
	}
}

// NextWake returns when Advance will next have something to do.
func (s *Server) NextWake() time.Time {
	next := s.clock.nextCron
	if s.clock.wakeSoon {
		next = s.Now()
	}
	if waits := s.blocking.byDeadline; len(waits) > 0 {
		next = min(next, waits[0].Deadline)
	}
	return time.UnixMilli(next)
}

// WakeSoon asks, from a BeforeSleep hook, for another turn at once, to go on with background work.
func (s *Server) WakeSoon() { s.clock.wakeSoon = true }

// Every reports, inside a Cron hook, whether work with this period in milliseconds is due.
func (s *Server) Every(period int64) bool { return s.clock.crons%max(period/s.cronPeriod(), 1) == 0 }

func (s *Server) cronPeriod() int64 { return int64(1000 / s.Settings.Hz) }

func (s *Server) cron() {
	if s.Settings.CronPaused {
		return
	}
	if s.Every(1000) {
		s.tendClients()
	}
	for _, hook := range s.Hooks.Cron {
		hook()
	}
	s.EndUnit()
	s.tendTables()
	s.clock.crons++
}

// tendTables shrinks sparse keyspace tables and moves their rehashing along, so that an idle one does not stay double.
func (s *Server) tendTables() {
	// Redis rehashes for a millisecond, which is about this many buckets.
	const bucketsPerCron = 5000
	if s.Space.Snapshotting() {
		return
	}
	for _, db := range s.Space.DBs {
		db.Keys.ShrinkIfSparse()
		db.Expires.ShrinkIfSparse()
		if s.Settings.ActiveRehashing {
			db.Keys.Rehash(bucketsPerCron)
			db.Expires.Rehash(bucketsPerCron)
		}
	}
}

// Stopwatch returns a reading in microseconds, for measuring how long work takes.
func (s *Server) Stopwatch() int64 {
	if s.Host.Stopwatch != nil {
		s.clock.stopwatch = s.Host.Stopwatch()
	}
	return s.clock.stopwatch
}

// Spend moves a stopwatch that is counted in steps. A real one moves by itself.
func (s *Server) Spend(micros int64) {
	if s.Host.Stopwatch == nil {
		s.clock.stopwatch += micros
	}
}

// RecordLatency tells the latency monitor how long a piece of work took, such as "expire-cycle".
func (s *Server) RecordLatency(event string, micros int64) {
	if s.Latency != nil {
		s.Latency(event, micros)
	}
}

// Sleep stalls the node.
func (s *Server) Sleep(d time.Duration) {
	if s.Host.Sleep != nil {
		s.Host.Sleep(d)
	}
	s.Spend(d.Microseconds())
	s.clock.slept += d.Microseconds()
}
