package server

import (
	"math"

	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/number"
)

// A TimeForm is one of the four ways in which commands spell a deadline.
type TimeForm uint8

// The forms, which are those of the options EX, PX, EXAT and PXAT.
const (
	InSeconds TimeForm = iota
	InMillis
	AtSecond
	AtMilli
)

// TimeOption reports which of EX, PX, EXAT and PXAT argument i is, if any.
func (c *Call) TimeOption(i int) (form TimeForm, ok bool) {
	for form, word := range [...]string{"EX", "PX", "EXAT", "PXAT"} {
		if c.Is(i, word) {
			return TimeForm(form), true
		}
	}
	return 0, false
}

// Deadline turns n into Unix milliseconds, unless that overflows.
func (form TimeForm) Deadline(n, now int64) (deadline int64, ok bool) {
	if form == InSeconds || form == AtSecond {
		if n > math.MaxInt64/1000 || n < math.MinInt64/1000 {
			return 0, false
		}
		n *= 1000
	}
	if form >= AtSecond {
		return n, true
	}
	return number.Add(n, now)
}

// HasPassed reports whether a key given this deadline should be deleted at once.
// A replica or a replay sets it all the same, because the DEL follows in the stream.
func (c *Call) HasPassed(deadline int64) bool {
	return deadline <= c.Now() && !c.Server.Loading && !c.Server.IsReplica && !c.Client.IsObeyed()
}

// SetDeadline gives a key a deadline as EXPIRE does, with its event and effect. One that has passed deletes the key.
func (c *Call) SetDeadline(e *keyspace.Entry, deadline int64) {
	key := e.Key.Bytes()
	if c.HasPassed(deadline) {
		c.Delete(key)
		c.Changed(key, GenericEvents, "del")
		c.Effect(DeleteCommand(c.Server.Settings.LazyExpire)).Arg(key)
		return
	}
	c.DB().SetDeadline(e, deadline)
	c.Changed(key, GenericEvents, "expire")
	c.Effect("PEXPIREAT").Arg(key).Int(deadline)
}
