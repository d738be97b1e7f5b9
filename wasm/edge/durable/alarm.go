package durable

import (
	"math"

	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/wasm/edge/wire"
)

// Never is a time that does not come.
const Never = math.MaxInt64

// Sweep answers an alarm. It removes every key that has expired, where the node's own cycle takes only samples.
func (n *Node) Sweep() {
	n.lastSweep, n.wakeAt = n.Now(), 0
	for id, db := range n.Space.DBs {
		if db.Soonest >= n.Now() {
			continue
		}
		var due [][]byte
		for timer := range db.Expires.All() {
			if timer.Value < n.Now() {
				due = append(due, timer.Key.Bytes())
			}
		}
		for _, key := range due {
			n.Expire(id, db.Keys.Peek(key), false)
			n.EndUnit()
		}
		db.Soonest = earliest(db)
	}
}

func earliest(db *keyspace.DB) int64 {
	deadline := int64(Never)
	for timer := range db.Expires.All() {
		deadline = min(deadline, timer.Value)
	}
	return deadline
}

// NextSweep returns when something will have expired, but no sooner than gap milliseconds after the last sweep.
// An object that is woken more often than every ten seconds never hibernates.
func (n *Node) NextSweep(gap int64) int64 {
	soonest := int64(Never)
	for _, db := range n.Space.DBs {
		if db.Keys.Len() == 0 {
			continue
		}
		if db.Expires.Len() == 0 {
			db.Soonest = Never
		} else {
			if db.Soonest == 0 { // the database is new, and has not been looked through
				db.Soonest = earliest(db)
			}
			soonest = min(soonest, db.Soonest)
		}
		if db.TimedHashes.Len() > 0 {
			_, deadline := db.TimedHashes.Earliest()
			soonest = min(soonest, deadline)
		}
	}
	const farthest = 365 * 24 * 3600 * 1000 // a deadline may lie beyond any date that an alarm takes
	if soonest == Never {
		return Never
	}
	return max(min(soonest, n.Now()+farthest)+1, n.lastSweep+gap)
}

// WakeBy asks for an alarm, unless one comes by then already. Setting one costs as much as writing a row.
func (n *Node) WakeBy(at int64) {
	if at != Never && (n.wakeAt == 0 || at < n.wakeAt) {
		n.wakeAt = at
		n.Out.Add(wire.Action{Kind: wire.Wake, Number: at})
	}
}
