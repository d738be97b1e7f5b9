package streams

import (
	"errors"

	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/stream"
)

// A readRequest is a call of XREAD or XREADGROUP.
type readRequest struct {
	grouped         bool
	group, consumer []byte
	noAck           bool
	count           int64
	blocks          bool
	deadline        int64
	keys, ids       [][]byte
}

// A source is one of the streams of a read. Its Group is nil for XREAD, and its stream is nil if the key is missing.
type source struct {
	groupRef
	// after is the last ID that the reader already has. MaxID stands for ">", whatever the group has not yet seen.
	after stream.ID
}

func xread(c *server.Call) error      { return read(c, readRequest{count: unlimited}) }
func xreadgroup(c *server.Call) error { return read(c, readRequest{count: unlimited, grouped: true}) }

func read(c *server.Call, r readRequest) error {
	if err := r.parse(c); err != nil {
		return err
	}
	sources := make([]source, 0, usualIDs)
	for i, key := range r.keys {
		from, err := r.open(c, key, r.ids[i])
		if err != nil {
			return err
		}
		sources = append(sources, from)
	}

	c.NoEffect()
	mark, served := c.Reply.Begin(), 0
	for _, from := range sources {
		if r.serve(c, from) {
			served++
		}
	}
	switch {
	case served > 0 && c.Reply.RESP3:
		c.Reply.EndMap(mark, served)
	case served > 0:
		c.Reply.EndArray(mark, served)
	case r.blocks:
		return r.block(c, sources)
	default:
		c.Reply.NullArray()
	}
	return nil
}

func (r *readRequest) parse(c *server.Call) (err error) {
	for i := 1; i < len(c.Args) && err == nil; i++ {
		switch left := len(c.Args) - i - 1; {
		case left > 0 && c.Is(i, "streams"):
			return r.parseStreams(c, c.Args[i+1:])
		case left > 0 && c.Is(i, "block") && c.Client.Role == server.Script:
			err = errors.New(string(c.Args[0]) + " command is not allowed with BLOCK option from scripts")
		case left > 0 && c.Is(i, "block"):
			i, r.blocks = i+1, true
			r.deadline, err = c.DeadlineInMillis(i)
		case left > 0 && c.Is(i, "count"):
			i++
			r.count, err = c.Int(i)
			r.count = orUnlimited(r.count)
		case left > 1 && c.Is(i, "group"):
			r.group, r.consumer, err = c.Args[i+1], c.Args[i+2], r.needGrouped("GROUP")
			i += 2
		case c.Is(i, "noack"):
			r.noAck, err = true, r.needGrouped("NOACK")
		default:
			err = server.ErrSyntax
		}
	}
	if err == nil {
		err = server.ErrSyntax
	}
	return err
}

func (r *readRequest) needGrouped(option string) error {
	if r.grouped {
		return nil
	}
	return errors.New("The " + option + " option is only supported by XREADGROUP. You called XREAD instead.")
}

func (r *readRequest) parseStreams(c *server.Call, args [][]byte) error {
	if len(args)%2 != 0 {
		symbol := "$"
		if r.grouped {
			symbol = ">"
		}
		return errors.New("Unbalanced '" + c.Command.Name + "' list of streams: for each stream key an ID or '" + symbol +
			"' must be specified.")
	}
	if r.grouped && r.group == nil {
		return errors.New("Missing GROUP option for XREADGROUP")
	}
	r.keys, r.ids = args[:len(args)/2], args[len(args)/2:]
	return nil
}

// findReadKeys walks the options, because a group or a consumer may itself be called STREAMS.
func findReadKeys(args [][]byte) (refs []server.KeyRef) {
	i := 1
	for ; i < len(args) && !server.Is(args[i], "streams"); i++ {
		switch {
		case server.Is(args[i], "group"):
			i += 2
		case server.Is(args[i], "block"), server.Is(args[i], "count"):
			i++
		}
	}
	for k := range (len(args) - i - 1) / 2 {
		refs = append(refs, server.KeyRef{Index: i + 1 + k, Flags: readKey})
	}
	return refs
}

func (r *readRequest) open(c *server.Call, key, id []byte) (from source, err error) {
	if !r.grouped {
		from.key = key
		from.stream, err = readStream(c, key)
	} else if from.groupRef, err = openGroup(c, key, r.group); err == nil && from.Group == nil {
		err = errNoKeyOrGroup(key, r.group, " in XREADGROUP with GROUP option")
	}
	switch {
	case err != nil:
	case string(id) == "$" && r.grouped:
		err = errors.New("The $ ID is meaningless in the context of XREADGROUP: you want to read the history of this " +
			"consumer by specifying a proper ID, or use the > ID to get new messages. The $ ID would just return an " +
			"empty result set.")
	case string(id) == ">" && !r.grouped:
		err = errors.New("The > ID can be specified only when calling XREADGROUP using the GROUP <group> <consumer> option.")
	case string(id) == ">":
		from.after = stream.MaxID()
	case string(id) != "$":
		from.after, err = parseID(id)
	case from.stream != nil:
		from.after = from.stream.LastID
	}
	return from, err
}

// serve writes one stream's part of the reply, and reports whether it has one.
func (r *readRequest) serve(c *server.Call, from source) (served bool) {
	var consumer *stream.Consumer
	if r.grouped {
		consumer = from.meet(c, r.consumer)
	}
	mark := c.Reply.Begin()
	if !c.Reply.RESP3 {
		c.Reply.Array(2)
	}
	c.Reply.Bulk(from.key)
	switch {
	case !r.grouped:
		served = from.stream != nil && from.after.Less(from.stream.LastID) &&
			writeRange(c.Reply, from.stream, stream.After(from.after), r.count) > 0
	case from.after == stream.MaxID():
		served = from.LastID.Less(from.stream.LastID) && r.deliverNew(c, from.groupRef, consumer)
	default:
		served = true
		r.deliverAgain(c, from, consumer)
	}
	if !served {
		c.Reply.Cancel(mark)
	} else if r.grouped {
		c.Dirty(1)
	}
	return served
}

func (r *readRequest) deliverNew(c *server.Call, g groupRef, consumer *stream.Consumer) bool {
	mark, delivered := c.Reply.Begin(), 0
	for e := range g.stream.Scan(stream.After(g.LastID)) {
		writeEntry(c.Reply, &e)
		if p := g.Deliver(e.ID, consumer, c.Now(), r.noAck); p != nil {
			g.logClaim(c, p)
		}
		if delivered++; int64(delivered) == r.count {
			break
		}
	}
	c.Reply.EndArray(mark, delivered)
	if delivered > 0 {
		g.logPosition(c)
	}
	return delivered > 0
}

// deliverAgain goes through the consumer's own pending entries. One that has been deleted comes without its fields.
func (r *readRequest) deliverAgain(c *server.Call, from source, consumer *stream.Consumer) {
	mark, delivered := c.Reply.Begin(), 0
	for p := range consumer.Pending().From(stream.After(from.after).First) {
		if e, found := from.stream.Get(p.ID); found {
			writeEntry(c.Reply, &e)
			from.logClaim(c, from.Claim(p.ID, consumer, c.Now(), p.DeliveryCount+1))
		} else {
			c.Reply.Array(2)
			writeID(c.Reply, p.ID)
			c.Reply.NullArray()
		}
		if delivered++; int64(delivered) == r.count {
			break
		}
	}
	c.Reply.EndArray(mark, delivered)
}

// block pins each "$" to the ID that it means now, or else the second run would skip the very entry that woke it.
func (r *readRequest) block(c *server.Call, sources []source) error {
	for i, id := range r.ids {
		if string(id) == "$" {
			r.ids[i] = sources[i].after.AppendTo(nil)
		}
	}
	return c.Block(server.Wait{Keys: r.keys, Type: object.TypeStream, EvenIfGone: r.grouped, Deadline: r.deadline})
}
