package streams

import (
	"errors"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/stream"
)

const errStaleID = resp.Error("ERR The ID specified in XADD is equal or smaller than the target stream top item")

// An idRequest is what XADD was told of the new entry's ID: all of it, its time only ("ms-*") or nothing ("*").
type idRequest struct {
	stream.ID
	autoMs, autoSeq bool
}

func parseIDRequest(arg []byte) (r idRequest, err error) {
	if string(arg) == "*" {
		return idRequest{autoMs: true, autoSeq: true}, nil
	}
	if ms, seq := splitID(arg); string(seq) == "*" {
		arg, r.autoSeq = ms, true
	}
	r.ID, err = parseID(arg)
	return r, err
}

func (r idRequest) resolve(s *stream.Stream, now int64) stream.ID {
	switch {
	case r.autoMs:
		r.ID, _ = s.NextID(uint64(now))
	case r.autoSeq && r.Ms == s.LastID.Ms:
		r.Seq = s.LastID.Seq + 1 // wrapping round to 0 gives an ID that is refused
	}
	return r.ID
}

type addRequest struct {
	trim     trimOptions
	noCreate bool
	id       idRequest
	idAt     int
}

func parseAdd(c *server.Call) (r addRequest, err error) {
	for r.idAt = 2; r.idAt < len(c.Args); {
		used, err := r.trim.parseOption(c, r.idAt)
		if err != nil {
			return r, err
		}
		if c.Is(r.idAt, "nomkstream") {
			r.noCreate, used = true, 1
		}
		if used == 0 {
			if r.id, err = parseIDRequest(c.Args[r.idAt]); err != nil {
				return r, err
			}
			break
		}
		r.idAt += used
	}
	if err := r.trim.settleLimit(c); err != nil {
		return r, err
	}
	if elements := len(c.Args) - r.idAt - 1; elements < 2 || elements%2 != 0 {
		return r, server.ErrArity(c.Command)
	}
	if r.id == (idRequest{}) {
		return r, errors.New("The ID specified in XADD must be greater than 0-0")
	}
	return r, nil
}

func xadd(c *server.Call) error {
	r, err := parseAdd(c)
	if err != nil {
		return err
	}
	key, pairs := c.Args[1], c.Args[r.idAt+1:]
	s, err := writeStream(c, key)
	switch {
	case err != nil:
		return err
	case s == nil && r.noCreate:
		return c.ReplyNull()
	case !stream.Fits(pairs):
		return errors.New("Elements are too large to be stored")
	case s == nil:
		s = createStream(c, key)
	case s.LastID == stream.MaxID():
		return errors.New("The stream has exhausted the last possible ID, unable to add more items")
	}
	id, limits := r.id.resolve(s, c.Now()), &c.Server.Env.Limits
	if !s.Append(id, pairs, stream.Limits{NodeBytes: limits.StreamNodeBytes, NodeEntries: limits.StreamNodeEntries}) {
		return errStaleID
	}
	c.Changed(key, server.StreamEvents, "xadd")
	if r.trim.given() && s.Trim(r.trim.Trim) > 0 {
		c.Notify(server.StreamEvents, "xtrim", key)
	}

	idText := new(idText).of(id)
	effect := r.trim.log(c, s, r.idAt)
	if r.id.autoSeq {
		effect.Arg(idText).Args(pairs...)
	} else {
		effect.Args(c.Args[r.idAt:]...)
	}
	return c.ReplyBulk(idText)
}

func xsetid(c *server.Call) error {
	key := c.Args[1]
	wanted, err := parseHistory(c)
	if err != nil {
		return err
	}
	s, err := writeStream(c, key)
	switch {
	case err != nil:
		return err
	case s == nil:
		return server.ErrNoSuchKey
	case wanted.LastID.Less(s.MaxDeletedID):
		return errors.New("The ID specified in XSETID is smaller than current max_deleted_entry_id")
	case wanted.LastID.Less(s.TopID()):
		return errors.New("The ID specified in XSETID is smaller than the target stream top item")
	case wanted.EntriesAdded == stream.Unknown:
		wanted.EntriesAdded = s.EntriesAdded
	case wanted.EntriesAdded < int64(s.Len()):
		return errors.New("The entries_added specified in XSETID is smaller than the target stream length")
	}
	if wanted.MaxDeletedID.IsZero() {
		wanted.MaxDeletedID = s.MaxDeletedID
	}
	s.History = wanted
	announce(c, key, "xsetid")
	return c.ReplyOK()
}

func parseHistory(c *server.Call) (h stream.History, err error) {
	h.EntriesAdded = stream.Unknown
	h.LastID, err = parseID(c.Args[2])
	for i := 3; i < len(c.Args) && err == nil; i += 2 {
		switch hasValue := i+1 < len(c.Args); {
		case hasValue && c.Is(i, "entriesadded"):
			h.EntriesAdded, err = nonNegative(c, i+1, "entries_added must be positive")
		case hasValue && c.Is(i, "maxdeletedid"):
			if h.MaxDeletedID, err = parseID(c.Args[i+1]); err == nil && h.LastID.Less(h.MaxDeletedID) {
				err = errors.New("The ID specified in XSETID is smaller than the provided max_deleted_entry_id")
			}
		default:
			err = server.ErrSyntax
		}
	}
	return h, err
}

func nonNegative(c *server.Call, i int, refusal string) (int64, error) {
	n, err := c.Int(i)
	if n < 0 {
		err = errors.New(refusal)
	}
	return n, err
}
