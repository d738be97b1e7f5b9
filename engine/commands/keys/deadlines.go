package keys

import (
	"errors"

	"github.com/redglass/redglass/engine/server"
)

// A condition is the options of EXPIRE. For GT and LT, no deadline counts as the latest one.
type condition struct {
	nx, xx, gt, lt bool
}

func readCondition(c *server.Call) (when condition, err error) {
	for i := 3; i < len(c.Args); i++ {
		switch {
		case c.Is(i, "NX"):
			when.nx = true
		case c.Is(i, "XX"):
			when.xx = true
		case c.Is(i, "GT"):
			when.gt = true
		case c.Is(i, "LT"):
			when.lt = true
		default:
			return when, errors.New("Unsupported option " + server.CString(c.Args[i]))
		}
	}
	if when.nx && (when.xx || when.gt || when.lt) {
		return when, errors.New("NX and XX, GT or LT options at the same time are not compatible")
	}
	if when.gt && when.lt {
		return when, errors.New("GT and LT options at the same time are not compatible")
	}
	return when, nil
}

func (when condition) allows(deadline, current int64, volatile bool) bool {
	if !volatile {
		return !when.xx && !when.gt
	}
	return !when.nx && (!when.gt || deadline > current) && (!when.lt || deadline < current)
}

func expire(form server.TimeForm) func(*server.Call) error {
	return func(c *server.Call) error {
		when, err := readCondition(c)
		if err != nil {
			return err
		}
		n, err := c.Int(2)
		if err != nil {
			return err
		}
		deadline, ok := form.Deadline(n, c.Now())
		if !ok {
			return server.ErrExpireTime(c.Command)
		}
		e := c.Find(c.Args[1], server.ToWrite)
		if e == nil {
			return c.ReplyInt(0)
		}
		if current, volatile := c.DB().Deadline(e); !when.allows(deadline, current, volatile) {
			return c.ReplyInt(0)
		}
		c.SetDeadline(e, deadline)
		return c.ReplyInt(1)
	}
}

func persist(c *server.Call) error {
	e := c.Find(c.Args[1], server.ToWrite)
	if e == nil || !c.DB().Persist(e) {
		return c.ReplyInt(0)
	}
	c.Changed(c.Args[1], server.GenericEvents, "persist")
	return c.ReplyInt(1)
}

func readDeadline(form server.TimeForm) func(*server.Call) error {
	const noDeadline, noKey = -1, -2
	return func(c *server.Call) error {
		e := c.Find(c.Args[1], server.ToInspect)
		if e == nil {
			return c.ReplyInt(noKey)
		}
		millis, volatile := c.DB().Deadline(e)
		if !volatile {
			return c.ReplyInt(noDeadline)
		}
		if form == server.InSeconds || form == server.InMillis {
			millis = max(millis-c.Now(), 0)
		}
		if form == server.InSeconds || form == server.AtSecond {
			return c.ReplyInt64(millis/1000 + millis%1000/500) // rounded, without overflow
		}
		return c.ReplyInt64(millis)
	}
}
