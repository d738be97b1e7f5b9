// Package mechanism is what the views of a server as a whole have in common: eviction, expiry, disk, clients and pubsub.
//
// Such a view reads the live node. It remembers only what a step told it and the node does not keep, such as the samples
// of this round, and forgets that when the turn ends.
package mechanism

import (
	"bytes"
	"cmp"
	"strconv"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/persist/disk"
	v "github.com/redglass/redglass/visualize"
)

// A View draws one mechanism of a node.
type View interface {
	// Follow is given every step. Unless the view is pinned, it only draws those that are worth turning the stage for.
	Follow(step trace.Step, pinned bool) v.Scene
	// Still draws the mechanism at rest, in the frame's window.
	Still(f *v.Frame)
}

// TurnEnded is the last step of every recording. The node has then done all that it will do for now.
type TurnEnded struct{}

// A Source is a node, and what only its host knows of it.
type Source struct {
	*engine.Node
	// HostFiles, if set, returns the files of a node whose host keeps them, or nil if they are out of reach.
	HostFiles func() *disk.Simulated
	// ClientName, if set, says what the page calls a client. One with no name is left out.
	ClientName func(*server.Client) string
}

// Files returns the node's files, or nil if they cannot be read.
func (s Source) Files() *disk.Simulated {
	if files, ok := s.Disk().(*disk.Simulated); ok || s.HostFiles == nil {
		return files
	}
	return s.HostFiles()
}

// Shows reports whether a client belongs in a picture.
func (s Source) Shows(c *server.Client) bool { return s.name(c) != "" }

// Who names a client.
func (s Source) Who(c *server.Client) v.Phrase {
	return v.Say("clients.name", v.Data([]byte(cmp.Or(s.name(c), "0"))))
}

// InOrder compares clients by name.
func (s Source) InOrder(a, b *server.Client) int { return ByName([]byte(s.name(a)), []byte(s.name(b))) }

func (s Source) name(c *server.Client) string {
	if s.ClientName != nil {
		return s.ClientName(c)
	}
	return cmp.Or(c.Name, strconv.FormatInt(c.ID, 10))
}

// Survey visits up to limit entries of a table from a cursor on, changing nothing, and reports whether that was all.
// Its work is bounded in a sparse table too.
func Survey[V any](d *dict.Dict[V], cursor uint64, limit int, visit func(*dict.Entry[V])) (whole bool) {
	const bucketsPerEntry, leastBuckets = 12, 1024
	seen, start := 0, cursor
	for buckets := 0; seen < min(limit, d.Len()) && buckets < max(limit*bucketsPerEntry, leastBuckets); buckets++ {
		cursor = d.Scan(cursor, func(e *dict.Entry[V]) {
			if seen < limit {
				seen++
				visit(e)
			}
		})
		if cursor == start {
			break
		}
	}
	return seen >= d.Len()
}

// ByName orders names so that page:9 comes before page:10.
func ByName(a, b []byte) int {
	stem := func(name []byte) []byte { return bytes.TrimRight(name, "0123456789") }
	return cmp.Or(bytes.Compare(stem(a), stem(b)), cmp.Compare(len(a), len(b)), bytes.Compare(a, b))
}

// Command returns a command as one datum, as it would be typed.
func Command(args [][]byte) v.Datum {
	const shownArgs, shownBytes = 8, 60
	var line []byte
	for _, arg := range args[:min(len(args), shownArgs)] {
		line = append(append(line, arg[:v.CharacterStart(arg, min(len(arg), shownBytes))]...), ' ')
	}
	if len(args) > shownArgs {
		line = append(line, "…"...)
	}
	return v.Data(bytes.TrimSuffix(line, []byte(" ")))
}

// Span says a length of time in at most three digits.
func Span(ms int64) v.Phrase {
	const second, minute, hour, day, most = 1000, 60_000, 3_600_000, 86_400_000, 999
	switch {
	case ms > 0 && ms <= most:
		return v.Say("span.millis", ms)
	case ms/second <= most:
		return v.Say("span.seconds", ms/second)
	case ms/minute <= 120:
		return v.Say("span.minutes", ms/minute)
	case ms/hour <= 72:
		return v.Say("span.hours", ms/hour)
	case ms/day <= most:
		return v.Say("span.days", ms/day)
	}
	return v.Say("span.years")
}

// Size says a number of bytes.
func Size(n int) v.Phrase {
	switch {
	case n < 1<<20:
		return v.Say("span.bytes", n)
	case n < 1<<40:
		return v.Say("span.megabytes", strconv.FormatFloat(float64(n)/(1<<20), 'f', 2, 64))
	}
	return v.Literal("≥ 1 TB")
}
