package timed

import (
	"slices"
	"time"

	"github.com/redglass/redglass/ui/applab"
	"github.com/redglass/redglass/ui/experiment"
)

// The model of the backing database: a pool of connections with a line in front of it.
const (
	connections = 20
	queryTime   = 100 * time.Millisecond
	// capacity is in queries a second.
	capacity = float64(connections * time.Second / queryTime)
	// A query gives up when it has stood in line for patience. A line longer than strain counts as an overload.
	patience, strain = time.Second, 250 * time.Millisecond
)

type database struct {
	*run
	freeAt      [connections]time.Duration
	queries     *meter
	longestLine time.Duration
	timeouts    int
}

// query reads rows, and tells done whether it got a connection in time.
func (db *database) query(who, rows string, done func(answered bool)) {
	db.queries.tick()
	line := db.Record(who, applab.Database, "SELECT", rows)
	first := slices.Index(db.freeAt[:], slices.Min(db.freeAt[:]))
	wait := max(db.freeAt[first]-db.Age(), 0)
	db.longestLine = max(db.longestLine, min(wait, patience))
	if wait > patience {
		db.After(patience, func() { db.timeouts++; done(false) })
		return
	}
	db.freeAt[first] = db.Age() + wait + queryTime
	db.After(wait+queryTime, func() {
		line.Reply = experiment.Text((wait + queryTime).Round(time.Millisecond).String())
		done(true)
	})
}
