package server

import (
	"math/bits"
	"strings"

	"github.com/redglass/redglass/engine/object"
)

// maxErrorCodes bounds the error statistics, since scripts can make up codes.
const maxErrorCodes = 128

// Stats are the counters that CONFIG RESETSTAT clears.
type Stats struct {
	Commands, Connections, RejectedConnections          int64
	BytesIn, BytesOut                                   int64
	Hits, Misses, Expired, ExpiredFields, Evicted       int64
	QueryLimitDisconnections, OutputLimitDisconnections int64
	// LazyFreed counts the values that Redis would have left to its thread for freeing.
	LazyFreed    int64
	Errors       int64
	ErrorsByCode map[string]int64
}

// CountUnlinked records a value that was deleted in the manner of UNLINK.
func (s *Stats) CountUnlinked(value *object.Object) {
	const worthAThread = 64
	if value.Pieces() > worthAThread {
		s.LazyFreed++
	}
}

// CountError records an error reply. The dispatcher does so for the errors that commands return.
func (s *Stats) CountError(text string) {
	const longestCode = 32
	code, _, found := strings.Cut(text, " ")
	if !found || len(code) > longestCode {
		code = "ERR"
	}
	if s.ErrorsByCode == nil {
		s.ErrorsByCode = map[string]int64{}
	}
	if len(s.ErrorsByCode) < maxErrorCodes || s.ErrorsByCode[code] > 0 {
		s.ErrorsByCode[code]++
	}
	s.Errors++
}

// CommandStats are one command's counters.
type CommandStats struct {
	Calls, Micros, Rejected, Failed int64
	// Histogram counts in bucket i the calls that took up to 2^i microseconds. It is nil until the first.
	Histogram *[32]int64
}

func (s *CommandStats) record(micros int64, failed bool) {
	s.Calls++
	s.Micros += micros
	if failed {
		s.Failed++
	}
	if s.Histogram == nil {
		s.Histogram = new([32]int64)
	}
	s.Histogram[min(bits.Len64(uint64(max(micros, 1)-1)), len(s.Histogram)-1)]++
}

// ResetStats clears the server's counters and those of its subsystems.
func (s *Server) ResetStats() {
	s.Stats = Stats{}
	for _, cmd := range s.commands.all {
		cmd.Stats = CommandStats{}
	}
	for _, hook := range s.Hooks.ResetStats {
		hook()
	}
}
