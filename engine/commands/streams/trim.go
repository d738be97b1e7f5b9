package streams

import (
	"errors"

	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/stream"
)

// An approximate trim frees about defaultLimitNodes at most, so that one command never stalls the server for long.
const (
	defaultLimitNodes = 100
	fallbackLimit     = 10_000
	maxDefaultLimit   = 1_000_000
)

// trimOptions are what XADD and XTRIM share.
type trimOptions struct {
	stream.Trim
	thresholdAt int
	limitGiven  bool
}

func (t *trimOptions) given() bool { return t.thresholdAt > 0 }

// parseOption reads the option at argument i and returns how many arguments it took, which is 0 if it is none.
func (t *trimOptions) parseOption(c *server.Call, i int) (used int, err error) {
	switch {
	case i+1 == len(c.Args):
		return 0, nil
	case c.Is(i, "limit"):
		t.limitGiven = true
		t.Limit, err = nonNegative(c, i+1, "The LIMIT argument must be >= 0.")
		return 2, err
	case !c.Is(i, "maxlen") && !c.Is(i, "minid"):
		return 0, nil
	case t.given():
		return 0, errors.New("syntax error, MAXLEN and MINID options at the same time are not compatible")
	}
	t.ByID, t.thresholdAt = c.Is(i, "minid"), i+1
	if i+2 < len(c.Args) && (c.Is(i+1, "~") || c.Is(i+1, "=")) {
		t.Approximate, t.thresholdAt = c.Is(i+1, "~"), i+2
	}
	if t.ByID {
		t.MinID, err = parseID(c.Args[t.thresholdAt])
	} else {
		t.MaxLen, err = nonNegative(c, t.thresholdAt, "The MAXLEN argument must be >= 0.")
	}
	return t.thresholdAt + 1 - i, err
}

func (t *trimOptions) settleLimit(c *server.Call) error {
	switch nodeEntries := int64(c.Server.Env.Limits.StreamNodeEntries); {
	case t.Limit != 0 && !t.given():
		return errors.New("syntax error, LIMIT cannot be used without specifying a trimming strategy")
	case !t.given() && c.Command.Name == "xtrim":
		return errors.New("syntax error, XTRIM must be called with a trimming strategy")
	case c.Client.IsObeyed():
		t.Limit = 0 // a logged trim is exact, whatever limit is still written in it
	case t.limitGiven && !t.Approximate:
		return errors.New("syntax error, LIMIT cannot be used without the special ~ option")
	case t.limitGiven || !t.Approximate:
	case nodeEntries == 0:
		t.Limit = fallbackLimit
	default:
		t.Limit = defaultLimitNodes * min(nodeEntries, maxDefaultLimit/defaultLimitNodes)
	}
	return nil
}

// log begins the call's effect with its arguments before end. An approximate trim depends on how the nodes happen to be
// cut, so it is logged as the exact trim that it turned out to be.
func (t *trimOptions) log(c *server.Call, s *stream.Stream, end int) server.Effect {
	effect := c.Effect(c.Command.Name)
	if !t.Approximate || !effect.Wanted() {
		return effect.Args(c.Args[1:end]...)
	}
	effect.Args(c.Args[1 : t.thresholdAt-1]...).Word("=")
	if !t.ByID {
		effect.Int(int64(s.Len()))
	} else if head := s.Head(); head != nil {
		addID(effect, head.Master())
	} else {
		addID(effect, stream.MaxID())
	}
	return effect.Args(c.Args[t.thresholdAt+1 : end]...)
}

func xtrim(c *server.Call) error {
	var trim trimOptions
	for i := 2; i < len(c.Args); {
		used, err := trim.parseOption(c, i)
		if err != nil {
			return err
		}
		if used == 0 {
			return server.ErrSyntax
		}
		i += used
	}
	if err := trim.settleLimit(c); err != nil {
		return err
	}
	key := c.Args[1]
	s, err := writeStream(c, key)
	if s == nil {
		return zeroOr(c, err)
	}
	removed := s.Trim(trim.Trim)
	if removed > 0 {
		c.ChangedBy(int(removed), key, server.StreamEvents, "xtrim")
		trim.log(c, s, len(c.Args))
	}
	return c.ReplyInt64(removed)
}

func xdel(c *server.Call) error {
	key := c.Args[1]
	s, err := writeStream(c, key)
	if s == nil {
		return zeroOr(c, err)
	}
	removed, err := countIDs(c.Args[2:], s.Delete)
	if removed > 0 {
		c.ChangedBy(removed, key, server.StreamEvents, "xdel")
	}
	if err != nil {
		return err
	}
	return c.ReplyInt(removed)
}

// usualIDs is how many IDs a command can name without an allocation.
const usualIDs = 8

// countIDs applies a change to each ID, but only if all of them are well formed, and counts those that it took.
func countIDs(args [][]byte, change func(stream.ID) bool) (changed int, err error) {
	ids, err := parseIDs(make([]stream.ID, 0, usualIDs), args)
	if err != nil {
		return 0, err
	}
	for _, id := range ids {
		if change(id) {
			changed++
		}
	}
	return changed, nil
}

// zeroOr answers for a lookup that found nothing to work on.
func zeroOr(c *server.Call, err error) error {
	if err != nil {
		return err
	}
	return c.ReplyInt(0)
}
