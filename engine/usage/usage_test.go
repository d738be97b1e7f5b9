package usage

import (
	"math/rand/v2"
	"testing"
)

func TestTheCounterClimbsAsInRedisAndDecays(t *testing.T) {
	m := Meter{LFU: true, LogFactor: 10, DecayMinutes: 1, Rand: rand.New(rand.NewPCG(1, 1))}
	stamp, accesses := m.Fresh(), 0
	for _, c := range []struct{ accesses, low, high int }{{1, 6, 6}, {100, 7, 13}, {1000, 14, 25}, {100_000, 130, 165}} {
		for ; accesses < c.accesses; accesses++ {
			stamp = m.Touch(stamp)
		}
		if count := m.Count(stamp); count < c.low || count > c.high {
			t.Errorf("%d after %d accesses", count, accesses)
		}
	}
	before := m.Count(stamp)
	if m.SetTime(3 * 60_000); m.Count(stamp) != before-3 {
		t.Errorf("%d three minutes after %d", m.Count(stamp), before)
	}
}

func TestIdleTimeSurvivesTheClockWrapping(t *testing.T) {
	var m Meter
	m.SetTime((secondsMask - 1) * 1000)
	stamp := m.Fresh()
	if m.SetTime((secondsMask + 9) * 1000); m.IdleSeconds(stamp) != 10 {
		t.Fatal(m.IdleSeconds(stamp))
	}
}
