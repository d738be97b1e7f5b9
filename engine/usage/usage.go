// Package usage keeps the 24 bits in which an object records how it is used, for eviction to go by.
//
// Under LRU they are the second of the last access. Under LFU they are 16 bits for the minute of the last access and an
// 8-bit counter, which climbs ever more slowly with use and falls with idle time. Both clocks wrap around.
package usage

import (
	"math"
	"math/rand/v2"

	"github.com/redglass/redglass/engine/trace"
)

const (
	// InitialCount gives a new key time to gather accesses before it is evicted.
	InitialCount = 5

	secondsMask = 1<<24 - 1
	minutesMask = 1<<16 - 1
	counterBits = 8
)

// A Meter makes and reads stamps.
type Meter struct {
	// LFU selects counting over recency.
	LFU bool
	// LRU tells that eviction goes by recency, so that a snapshot should keep idle times.
	LRU bool
	// LogFactor is lfu-log-factor and DecayMinutes is lfu-decay-time.
	LogFactor, DecayMinutes int
	Rand                    *rand.Rand
	Trace                   *trace.Hook

	seconds int64
}

// Counted is the step in which an access under LFU had the given chance of raising the counter.
type Counted struct {
	Stored, Decayed, After int
	Chance                 float64
}

// SetTime tells the meter the time in Unix milliseconds.
func (m *Meter) SetTime(now int64) { m.seconds = now / 1000 }

// Clock returns the LRU clock.
func (m *Meter) Clock() uint32 { return uint32(m.seconds) & secondsMask }

// Fresh returns the stamp of a new object.
func (m *Meter) Fresh() uint32 {
	if m.LFU {
		return m.WithCount(InitialCount)
	}
	return m.Clock()
}

// Touch returns a stamp updated for one more access.
func (m *Meter) Touch(stamp uint32) uint32 {
	if m.LFU {
		return m.count(stamp)
	}
	return m.Clock()
}

func (m *Meter) count(stamp uint32) uint32 {
	before := m.Count(stamp)
	after, chance := before, 1/float64(max(before-InitialCount, 0)*m.LogFactor+1)
	if before < math.MaxUint8 && m.Rand.Float64() < chance {
		after++
	}
	if m.Trace.On() {
		m.Trace.Emit(Counted{int(uint8(stamp)), before, after, chance})
	}
	return m.WithCount(after)
}

// IdleSeconds reads an LRU stamp.
func (m *Meter) IdleSeconds(stamp uint32) int64 { return int64((m.Clock() - stamp) & secondsMask) }

// WithIdleSeconds returns the LRU stamp of an object that was last used that long ago.
func (m *Meter) WithIdleSeconds(idle int64) uint32 { return uint32(m.seconds-idle) & secondsMask }

// Count reads an LFU stamp, less one for each decay period since the last access.
func (m *Meter) Count(stamp uint32) int {
	count := int(uint8(stamp))
	if m.DecayMinutes == 0 {
		return count
	}
	idleMinutes := int((m.minutes() - stamp>>counterBits) & minutesMask)
	return max(count-idleMinutes/m.DecayMinutes, 0)
}

// WithCount returns the LFU stamp of an object that is being used now and has that count.
func (m *Meter) WithCount(count int) uint32 { return m.minutes()<<counterBits | uint32(count) }

func (m *Meter) minutes() uint32 { return uint32(m.seconds/60) & minutesMask }
