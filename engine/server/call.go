package server

import (
	"errors"
	"math"
	"strconv"

	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/resp"
)

// A Call is one run of a command. It and its Args are good only until Run returns.
type Call struct {
	Server  *Server
	Client  *Client
	Command *Command
	// Args start with the command's name.
	Args  [][]byte
	Reply *resp.Writer
	// Targets are who gets this call's effects, and those of the calls inside it.
	Targets Targets

	retried    *wait
	ownEffects bool
	failed     bool
}

const caseBit = 'a' - 'A'

// Is reports whether arg is word, ignoring the case of ASCII letters.
func Is(arg []byte, word string) bool {
	if len(arg) != len(word) {
		return false
	}
	for i, c := range arg {
		if c != word[i] && (c^word[i] != caseBit || c|caseBit-'a' > 'z'-'a') {
			return false
		}
	}
	return true
}

// Is reports whether argument i exists and is word, in any case.
func (c *Call) Is(i int, word string) bool { return i < len(c.Args) && Is(c.Args[i], word) }

// Int reads argument i as an integer.
func (c *Call) Int(i int) (int64, error) {
	if n, ok := number.ParseInt(c.Args[i]); ok {
		return n, nil
	}
	return 0, ErrNotInteger
}

// IntBetween reads argument i as an integer from low to high. refusal, unless it is nil, replaces both usual errors.
func (c *Call) IntBetween(i int, low, high int64, refusal error) (int64, error) {
	n, err := c.Int(i)
	switch {
	case err == nil && low <= n && n <= high:
		return n, nil
	case refusal != nil:
		return 0, refusal
	case err != nil:
		return 0, err
	}
	return 0, errors.New("value is out of range, value must between " + strconv.FormatInt(low, 10) + " and " +
		strconv.FormatInt(high, 10))
}

// Count reads argument i as an integer that is not negative.
func (c *Call) Count(i int) (int, error) {
	n, err := c.IntBetween(i, 0, math.MaxInt64, ErrNotPositive)
	return int(n), err
}

// Database reads argument i as the number of a database.
func (c *Call) Database(i int) (int, error) {
	n, err := c.IntBetween(i, math.MinInt32, math.MaxInt32, nil)
	if err == nil && (n < 0 || n >= int64(len(c.Server.Space.DBs))) {
		err = ErrDBIndex
	}
	return int(n), err
}

// Float reads argument i as a floating-point number.
func (c *Call) Float(i int) (float64, error) {
	if f, ok := number.ParseFloat(c.Args[i]); ok {
		return f, nil
	}
	return 0, ErrNotFloat
}

// Redact hides argument i from the slow log and from monitors.
func (c *Call) Redact(i int) { c.Args[i] = []byte("(redacted)") }

// MarkFailed counts the call as failed, for a command that wrote its own error reply.
func (c *Call) MarkFailed() { c.failed = true }

// Now returns the time in Unix milliseconds, which stands still throughout a command.
func (c *Call) Now() int64 { return c.Server.Now() }

// The Reply methods write a whole reply and return nil, so that a command can end in one line.

// ReplyOK replies OK.
func (c *Call) ReplyOK() error { c.Reply.OK(); return nil }

// ReplyStatus replies with a simple string.
func (c *Call) ReplyStatus(text string) error { c.Reply.Status(text); return nil }

// ReplyInt replies with an integer.
func (c *Call) ReplyInt(n int) error { c.Reply.Int(n); return nil }

// ReplyInt64 replies with an integer.
func (c *Call) ReplyInt64(n int64) error { c.Reply.Int64(n); return nil }

// ReplyFlag replies 1 or 0, in both protocols.
func (c *Call) ReplyFlag(yes bool) error {
	if yes {
		return c.ReplyInt(1)
	}
	return c.ReplyInt(0)
}

// ReplyBulk replies with a string.
func (c *Call) ReplyBulk(b []byte) error { c.Reply.Bulk(b); return nil }

// ReplyText replies with text for people to read.
func (c *Call) ReplyText(text string) error { c.Reply.Verbatim("txt", []byte(text)); return nil }

// ReplyDouble replies with a floating-point number.
func (c *Call) ReplyDouble(f float64) error { c.Reply.Double(f); return nil }

// ReplyNull replies with a missing string.
func (c *Call) ReplyNull() error { c.Reply.Null(); return nil }

// ReplyNullArray replies with a missing array.
func (c *Call) ReplyNullArray() error { c.Reply.NullArray(); return nil }

// ReplyEmpty replies with an empty array.
func (c *Call) ReplyEmpty() error { c.Reply.Array(0); return nil }
