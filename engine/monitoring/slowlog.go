package monitoring

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/redglass/redglass/engine/server"
)

// An entry keeps only this much of a command.
const (
	maxArgs     = 32
	maxArgBytes = 128
)

type slowEntry struct {
	id, time, micros int64
	args             []string
	addr, name       string
}

type slowLog struct {
	threshold int64 // microseconds, or -1 for off
	maxLen    int
	entries   []slowEntry // oldest first
	nextID    int64
}

func (l *slowLog) commands() []server.Command {
	const everyNode = "request_policy:all_nodes "
	return []server.Command{{
		Name: "slowlog", Arity: -2, Since: "2.2.12",
		Summary: "Looks at the commands that took longest.",
	}, {
		Name: "slowlog|get", Arity: -2, Flags: admin, Run: l.get,
		Syntax: "[count]", Since: "2.2.12", Cost: "O(N)", Tips: everyNode + "nondeterministic_output",
		Summary: "Shows the latest slow commands.",
	}, {
		Name: "slowlog|len", Arity: 2, Flags: admin, Run: l.len,
		Since: "2.2.12", Cost: "O(1)", Tips: everyNode + "response_policy:agg_sum nondeterministic_output",
		Summary: "Counts the slow commands that are remembered.",
	}, {
		Name: "slowlog|reset", Arity: 2, Flags: admin, Run: l.reset,
		Since: "2.2.12", Cost: "O(N)", Tips: everyNode + "response_policy:all_succeeded",
		Summary: "Forgets the slow commands.",
	}}
}

func (l *slowLog) record(c *server.Call, micros int64) {
	if l.threshold < 0 || micros < l.threshold || c.Command.Flags&server.SkipSlowlog != 0 || c.Client.Role == server.Script {
		return
	}
	l.entries = append(l.entries, slowEntry{l.nextID, c.Now() / 1000, micros, abridge(c.Args), c.Client.Addr, c.Client.Name})
	l.entries = l.entries[max(len(l.entries)-l.maxLen, 0):]
	l.nextID++
}

func abridge(args [][]byte) (short []string) {
	for i, arg := range args {
		switch {
		case i == maxArgs-1 && len(args) > maxArgs:
			return append(short, fmt.Sprintf("... (%d more arguments)", len(args)-i))
		case len(arg) > maxArgBytes:
			short = append(short, fmt.Sprintf("%s... (%d more bytes)", arg[:maxArgBytes], len(arg)-maxArgBytes))
		default:
			short = append(short, string(arg))
		}
	}
	return short
}

func (l *slowLog) get(c *server.Call) (err error) {
	count := int64(10)
	if len(c.Args) > 3 {
		return c.ErrSubcommand()
	}
	if len(c.Args) == 3 {
		if count, err = c.IntBetween(2, -1, math.MaxInt64, errors.New("count should be greater than or equal to -1")); err != nil {
			return err
		}
	}
	shown, w := l.entries, c.Reply
	if count >= 0 {
		shown = shown[max(len(shown)-int(count), 0):]
	}
	w.Array(len(shown))
	for _, e := range slices.Backward(shown) {
		w.Array(6)
		w.Int64(e.id)
		w.Int64(e.time)
		w.Int64(e.micros)
		w.Strings(e.args...)
		w.BulkString(e.addr)
		w.BulkString(e.name)
	}
	return nil
}

func (l *slowLog) len(c *server.Call) error { return c.ReplyInt(len(l.entries)) }

func (l *slowLog) reset(c *server.Call) error {
	l.entries = nil
	return c.ReplyOK()
}
