package streams

import (
	"errors"
	"math"

	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/stream"
)

const (
	minIdleAt = 4

	defaultAutoClaimCount = 100
	maxAutoClaimCount     = math.MaxInt64 / stream.KeySize
	// attemptsPerClaim bounds how far XAUTOCLAIM looks, so that it stays quick when few entries are idle.
	attemptsPerClaim = 10
)

// A claim is a call of XCLAIM or XAUTOCLAIM.
type claim struct {
	groupRef
	consumer      *stream.Consumer
	minIdle       int64
	deliveryTime  int64
	deliveryCount int64 // negative to count on from the entry's own
	force, justID bool
	lastID        stream.ID
}

// An outcome is what became of an entry that was asked for.
type outcome int

const (
	skipped outcome = iota
	claimed
	dropped // from the pending list, because it is no longer in the stream
)

func (cl *claim) open(c *server.Call) (err error) {
	if cl.groupRef, err = openGroup(c, c.Args[1], c.Args[2]); err == nil && cl.Group == nil {
		err = errNoKeyOrGroup(c.Args[1], c.Args[2], "")
	}
	c.NoEffect()
	return err
}

func claimInt(c *server.Call, i int, what string) (int64, error) {
	n, ok := number.ParseInt(c.Args[i])
	if !ok {
		return 0, errors.New("Invalid " + what + " argument for " + c.Command.Title())
	}
	return n, nil
}

func isIdle(p *stream.Pending, minIdle, now int64) bool {
	return minIdle <= 0 || now-p.DeliveryTime >= minIdle
}

// take claims id, which is pending as p or else not at all, and writes it to the reply.
func (cl *claim) take(c *server.Call, id stream.ID, p *stream.Pending) outcome {
	if p == nil && !cl.force {
		return skipped
	}
	e, found := cl.stream.Get(id)
	deliveries := int64(1)
	switch {
	case p != nil && !found:
		cl.logClaim(c, p)
		cl.Acknowledge(id)
		c.Dirty(1)
		return dropped
	case !found, p != nil && !isIdle(p, cl.minIdle, c.Now()):
		return skipped
	case p != nil:
		deliveries = p.DeliveryCount
	}
	if cl.justID {
		writeID(c.Reply, id)
	} else {
		writeEntry(c.Reply, &e)
		deliveries++
	}
	if cl.deliveryCount >= 0 {
		deliveries = cl.deliveryCount
	}
	cl.consumer.ActiveTime = c.Now()
	cl.logClaim(c, cl.Claim(id, cl.consumer, cl.deliveryTime, deliveries))
	c.Dirty(1)
	return claimed
}

func xclaim(c *server.Call) (err error) {
	cl := claim{deliveryTime: c.Now(), deliveryCount: -1}
	if err := cl.open(c); err != nil {
		return err
	}
	if cl.minIdle, err = claimInt(c, minIdleAt, "min-idle-time"); err != nil {
		return err
	}
	ids, _ := parseIDs(make([]stream.ID, 0, usualIDs), c.Args[minIdleAt+1:]) // the options start where the IDs end
	if err := cl.parseOptions(c, minIdleAt+1+len(ids)); err != nil {
		return err
	}

	moveUnlogged := cl.LastID.Less(cl.lastID)
	if moveUnlogged {
		cl.MoveTo(cl.lastID, cl.EntriesRead)
	}
	cl.consumer = cl.meet(c, c.Args[3])
	mark, count := c.Reply.Begin(), 0
	for _, id := range ids {
		result := cl.take(c, id, cl.Pending().Get(id))
		if result == claimed {
			count++
		}
		moveUnlogged = moveUnlogged && result == skipped
	}
	if moveUnlogged {
		cl.logPosition(c)
		c.Dirty(1)
	}
	c.Reply.EndArray(mark, count)
	return nil
}

func (cl *claim) parseOptions(c *server.Call, from int) (err error) {
	for i := from; i < len(c.Args) && err == nil; i++ {
		switch hasValue := i+1 < len(c.Args); {
		case c.Is(i, "force"):
			cl.force = true
		case c.Is(i, "justid"):
			cl.justID = true
		case hasValue && c.Is(i, "idle"):
			i++
			var idle int64
			idle, err = claimInt(c, i, "IDLE option")
			cl.deliveryTime = c.Now() - idle
		case hasValue && c.Is(i, "time"):
			i++
			cl.deliveryTime, err = claimInt(c, i, "TIME option")
		case hasValue && c.Is(i, "retrycount"):
			i++
			cl.deliveryCount, err = claimInt(c, i, "RETRYCOUNT option")
		case hasValue && c.Is(i, "lastid"):
			i++
			cl.lastID, err = parseID(c.Args[i])
		default:
			err = errors.New("Unrecognized XCLAIM option '" + server.CString(c.Args[i]) + "'")
		}
	}
	// The client's clock may be ahead of ours, which is no reason to fail.
	if cl.deliveryTime < 0 || cl.deliveryTime > c.Now() {
		cl.deliveryTime = c.Now()
	}
	return err
}

func xautoclaim(c *server.Call) error {
	cl := claim{deliveryTime: c.Now(), deliveryCount: -1}
	start, count, err := cl.parseScan(c)
	if err != nil {
		return err
	}
	if err := cl.open(c); err != nil {
		return err
	}
	cl.consumer = cl.meet(c, c.Args[3])

	c.Reply.Array(3)
	var deleted []stream.ID
	mark, taken, next := c.Reply.Begin(), 0, cl.Pending().Ceiling(start)
	for attempts := count * attemptsPerClaim; next != nil && attempts > 0 && int64(taken+len(deleted)) < count; attempts-- {
		p := next
		next = cl.Pending().After(p.ID)
		switch cl.take(c, p.ID, p) {
		case claimed:
			taken++
		case dropped:
			deleted = append(deleted, p.ID)
		case skipped:
		}
	}
	c.Reply.EndArray(mark, taken)

	var cursor stream.ID
	if next != nil {
		cursor = next.ID
	}
	c.Reply.Prepend(mark, resp.AppendBulk(nil, new(idText).of(cursor)))
	c.Reply.Array(len(deleted))
	for _, id := range deleted {
		writeID(c.Reply, id)
	}
	return nil
}

func (cl *claim) parseScan(c *server.Call) (start stream.ID, count int64, err error) {
	count = defaultAutoClaimCount
	if cl.minIdle, err = claimInt(c, minIdleAt, "min-idle-time"); err == nil {
		start, err = parseStart(c.Args[minIdleAt+1])
	}
	for i := minIdleAt + 2; i < len(c.Args) && err == nil; i++ {
		switch {
		case c.Is(i, "count") && i+1 < len(c.Args):
			i++
			count, err = c.IntBetween(i, 1, maxAutoClaimCount, resp.Error("ERR COUNT must be > 0"))
		case c.Is(i, "justid"):
			cl.justID = true
		default:
			err = server.ErrSyntax
		}
	}
	return start, count, err
}
