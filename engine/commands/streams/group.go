package streams

import (
	"errors"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/stream"
)

const (
	errNoStream = resp.Error("ERR The XGROUP subcommand requires the key to exist. Note that for CREATE you may want to " +
		"use the MKSTREAM option to create an empty stream automatically.")
	errBusyGroup = resp.Error("BUSYGROUP Consumer Group name already exists")

	// The arguments of XGROUP CREATE and XGROUP SETID.
	startAt       = 4
	maxCreateArgs = 8
	maxSetIDArgs  = 7
)

// namedGroup looks up the stream and group that an XGROUP subcommand names. Its Group may be nil.
func namedGroup(c *server.Call) (groupRef, error) {
	s, err := writeStream(c, c.Args[2])
	if err != nil {
		return groupRef{}, err
	}
	if s == nil {
		return groupRef{}, errNoStream
	}
	return groupRef{s.Group(c.Args[3]), c.Args[2], s}, nil
}

func existingGroup(c *server.Call) (groupRef, error) {
	g, err := namedGroup(c)
	if err == nil && g.Group == nil {
		err = errNoGroup(c.Args[2], c.Args[3])
	}
	return g, err
}

func parseGroupOptions(c *server.Call, creating bool) (entriesRead int64, makeStream bool, err error) {
	entriesRead = stream.Unknown
	for i := startAt + 1; i < len(c.Args) && err == nil; i++ {
		switch {
		case creating && c.Is(i, "mkstream"):
			makeStream = true
		case c.Is(i, "entriesread") && i+1 < len(c.Args):
			i++
			if entriesRead, err = c.Int(i); entriesRead < stream.Unknown {
				err = errors.New("value for ENTRIESREAD must be positive or -1")
			}
		default:
			err = c.ErrSubcommand()
		}
	}
	return entriesRead, makeStream, err
}

func createGroup(c *server.Call) error {
	entriesRead, makeStream, err := parseGroupOptions(c, true)
	if err != nil {
		return err
	}
	key := c.Args[2]
	s, err := writeStream(c, key)
	var start stream.ID
	switch {
	case err != nil:
	case s == nil && !makeStream:
		err = errNoStream
	case len(c.Args) > maxCreateArgs:
		err = c.ErrSubcommand()
	case !c.Is(startAt, "$"):
		start, err = parseID(c.Args[startAt])
	case s != nil:
		start = s.LastID
	}
	if err != nil {
		return err
	}
	if s == nil {
		s = createStream(c, key)
		c.Touch(key)
	}
	if s.CreateGroup(c.Args[3], start, entriesRead) == nil {
		return errBusyGroup
	}
	announce(c, key, "xgroup-create")
	return c.ReplyOK()
}

func moveGroup(c *server.Call) error {
	entriesRead, _, err := parseGroupOptions(c, false)
	if err != nil {
		return err
	}
	g, err := existingGroup(c)
	var start stream.ID
	switch {
	case err != nil:
	case len(c.Args) > maxSetIDArgs:
		err = c.ErrSubcommand()
	case c.Is(startAt, "$"):
		start = g.stream.LastID
	default:
		start, err = parseBound(c.Args[startAt], 0)
	}
	if err != nil {
		return err
	}
	g.MoveTo(start, entriesRead)
	announce(c, g.key, "xgroup-setid")
	return c.ReplyOK()
}

func destroyGroup(c *server.Call) error {
	g, err := namedGroup(c)
	if g.Group == nil {
		return zeroOr(c, err)
	}
	g.stream.DestroyGroup(g.Group)
	announce(c, g.key, "xgroup-destroy")
	c.Server.Wake(c.Client.DB, g.key) // its blocked readers get an error
	return c.ReplyInt(1)
}

func createConsumer(c *server.Call) error {
	g, err := existingGroup(c)
	if err != nil {
		return err
	}
	return c.ReplyFlag(g.addConsumer(c, c.Args[4]) != nil)
}

func deleteConsumer(c *server.Call) error {
	g, err := existingGroup(c)
	if err != nil {
		return err
	}
	consumer := g.Consumer(c.Args[4])
	if consumer == nil {
		return c.ReplyInt(0)
	}
	held := consumer.Pending().Len()
	g.DeleteConsumer(consumer)
	announce(c, g.key, "xgroup-delconsumer")
	return c.ReplyInt(held)
}

func xack(c *server.Call) error {
	g, err := openGroup(c, c.Args[1], c.Args[2])
	if g.Group == nil {
		return zeroOr(c, err)
	}
	acknowledged, err := countIDs(c.Args[3:], g.Acknowledge)
	if err != nil {
		return err
	}
	c.Dirty(acknowledged)
	return c.ReplyInt(acknowledged)
}
