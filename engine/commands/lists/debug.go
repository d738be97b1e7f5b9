package lists

import (
	"errors"
	"fmt"

	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
)

const (
	maxPlainThreshold = 1<<32 - 1<<20
	// loggedBytes is how much of an element a description quotes.
	loggedBytes = 40
)

func debugCommands() []server.DebugCommand {
	return []server.DebugCommand{{
		Name: "quicklist-packed-threshold", Arity: 3, Syntax: "size", Run: setPlainThreshold,
		Summary: "Gives each list element of this size a plain node of its own. 0 restores the default of 1 GB.",
	}, {
		Name: "listpack", Arity: 3, Syntax: "key", Run: describeListpack,
		Summary: "Writes each entry of a key's listpack to the log.",
	}, {
		Name: "quicklist", Arity: -3, Syntax: "key [<0|1>]", Run: describeQuicklist,
		Summary: "Writes each node of a list to the log, and with 1 their entries too.",
	}}
}

func setPlainThreshold(c *server.Call) error {
	size, ok := config.ParseSize(string(c.Args[2]))
	if !ok || size > maxPlainThreshold {
		return errors.New("argument must be a memory value bigger than 1 and smaller than 4gb")
	}
	c.Server.Env.Quicklists.PlainThreshold = size
	return c.ReplyOK()
}

func findEncoded(c *server.Call, encoding string) (*object.Object, error) {
	e := c.Find(c.Args[2], server.ToInspect)
	switch {
	case e == nil:
		return nil, server.ErrNoSuchKey
	case e.Value.Encoding() != encoding:
		return nil, errors.New("Not a " + encoding + " encoded object.")
	}
	return &e.Value, nil
}

func describeListpack(c *server.Call) error {
	o, err := findEncoded(c, "listpack")
	if err != nil {
		return err
	}
	logListpack(c.Server, o.Collection().(interface{ Listpack() *listpack.Listpack }).Listpack())
	return c.ReplyStatus("Listpack structure printed on stdout")
}

func logListpack(s *server.Server, lp *listpack.Listpack) {
	s.Log(fmt.Sprintf("listpack of %d entries in %d bytes", lp.Len(), lp.Size()))
	for pos, v := range lp.All() {
		e := lp.Entry(pos)
		s.Log(fmt.Sprintf("  at %d: head %x, backlen %x, %d bytes: %.*q", pos, e.Head, e.Backlen, e.Size(), loggedBytes, v))
	}
}

func describeQuicklist(c *server.Call) error {
	if len(c.Args) > 4 {
		return c.ErrSubcommand()
	}
	o, err := findEncoded(c, "quicklist")
	if err != nil {
		return err
	}
	detail, _ := number.ParseInt(c.Args[len(c.Args)-1])
	q := o.List().Quicklist()
	c.Server.Log(fmt.Sprintf("quicklist of %d elements in %d nodes, fill %d, depth %d", q.Len(), q.NodeCount(), q.Fill(), q.Depth()))
	for n := range q.Nodes() {
		c.Server.Log(fmt.Sprintf("node of %d elements in %d bytes, stored in %d, plain: %t", n.Len(), n.Size(), len(n.Stored()), n.Plain()))
		if len(c.Args) == 4 && detail != 0 && !n.Plain() {
			logListpack(c.Server, n.Listpack())
		}
	}
	return c.ReplyStatus("Quicklist structure printed on stdout")
}
