package strings

import (
	"slices"

	"github.com/redglass/redglass/engine/keyspace"
	"github.com/redglass/redglass/engine/server"
)

const expiryOptions = "EX seconds|PX milliseconds|EXAT unix-time-seconds|PXAT unix-time-milliseconds"

// setOptions are the options of SET and GETEX.
type setOptions struct {
	nx, xx, get bool
	// noDeadline is KEEPTTL for SET and PERSIST for GETEX.
	noDeadline bool
	timeArg    int // 0 if there is none
	timeForm   server.TimeForm
}

func (o *setOptions) read(c *server.Call, from int, noDeadlineWord string) error {
	isSet := noDeadlineWord == "KEEPTTL"
	for i := from; i < len(c.Args); i++ {
		switch form, isTime := c.TimeOption(i); {
		case isTime && i+1 < len(c.Args) && !o.noDeadline && (o.timeArg == 0 || o.timeForm == form):
			i++
			o.timeArg, o.timeForm = i, form
		case c.Is(i, noDeadlineWord) && o.timeArg == 0:
			o.noDeadline = true
		case isSet && c.Is(i, "NX") && !o.xx:
			o.nx = true
		case isSet && c.Is(i, "XX") && !o.nx:
			o.xx = true
		case isSet && c.Is(i, "GET"):
			o.get = true
		default:
			return server.ErrSyntax
		}
	}
	return nil
}

// deadline returns 0 if the options give none.
func (o *setOptions) deadline(c *server.Call) (int64, error) {
	if o.timeArg == 0 {
		return 0, nil
	}
	n, err := c.Int(o.timeArg)
	if err != nil {
		return 0, err
	}
	deadline, ok := o.timeForm.Deadline(n, c.Now())
	if !ok || n <= 0 {
		return 0, server.ErrExpireTime(c.Command)
	}
	return deadline, nil
}

func set(c *server.Call) error {
	var options setOptions
	if err := options.read(c, 3, "KEEPTTL"); err != nil {
		return err
	}
	return setWith(c, c.Args[1], c.Args[2], &options)
}

func setFor(form server.TimeForm) func(*server.Call) error {
	return func(c *server.Call) error {
		return setWith(c, c.Args[1], c.Args[3], &setOptions{timeArg: 2, timeForm: form})
	}
}

func setWith(c *server.Call, key, value []byte, options *setOptions) error {
	deadline, err := options.deadline(c)
	if err != nil {
		return err
	}
	if options.get {
		if _, err := replyWithString(c, key); err != nil {
			return err
		}
	}
	if (options.nx || options.xx) && (c.Find(key, server.ToWrite) != nil) != options.xx {
		if !options.get {
			c.Reply.Null()
		}
		return nil
	}

	e := store(c, key, value, options.noDeadline || deadline != 0)
	if deadline != 0 {
		c.DB().SetDeadline(e, deadline)
		c.Notify(server.GenericEvents, "expire", key)
	}
	if deadline != 0 && options.timeForm != server.AtMilli {
		c.Effect("SET").Arg(key).Arg(value).Word("PXAT").Int(deadline)
	} else if options.get {
		c.Effect("set").Arg(key).Arg(value).Args(slices.DeleteFunc(slices.Clone(c.Args[3:]), isGet)...)
	}
	if !options.get {
		c.Reply.OK()
	}
	return nil
}

func isGet(arg []byte) bool { return server.Is(arg, "GET") }

func findSetKey(args [][]byte) []server.KeyRef {
	if slices.ContainsFunc(args[3:], isGet) {
		return []server.KeyRef{{Index: 1, Flags: updateKey}}
	}
	return []server.KeyRef{{Index: 1, Flags: server.OW | server.Update}}
}

func store(c *server.Call, key, value []byte, keepDeadline bool) *keyspace.Entry {
	e := c.Claim(key)
	e.Value.SetString(c.Server.Env, value)
	if !keepDeadline {
		c.DB().Persist(e)
	}
	c.Stored(e)
	c.Changed(key, server.StringEvents, "set")
	return e
}

func setnx(c *server.Call) error {
	free := c.Find(c.Args[1], server.ToWrite) == nil
	if free {
		store(c, c.Args[1], c.Args[2], false)
	}
	return c.ReplyFlag(free)
}

func getset(c *server.Call) error {
	key, value := c.Args[1], c.Args[2]
	if _, err := replyWithString(c, key); err != nil {
		return err
	}
	store(c, key, value, false)
	c.Effect("SET").Arg(key).Arg(value)
	return nil
}

func mset(c *server.Call) error {
	if len(c.Args)%2 == 0 {
		return server.ErrArity(c.Command)
	}
	storePairs(c)
	return c.ReplyOK()
}

func msetnx(c *server.Call) error {
	if len(c.Args)%2 == 0 {
		return server.ErrArity(c.Command)
	}
	for i := 1; i < len(c.Args); i += 2 {
		if c.Find(c.Args[i], server.ToWrite) != nil {
			return c.ReplyInt(0)
		}
	}
	storePairs(c)
	return c.ReplyInt(1)
}

func storePairs(c *server.Call) {
	for i := 1; i < len(c.Args); i += 2 {
		store(c, c.Args[i], c.Args[i+1], false)
	}
}
