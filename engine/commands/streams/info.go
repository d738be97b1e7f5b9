package streams

import (
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/stream"
)

// defaultFullCount is how many entries of each list XINFO STREAM FULL shows unless told.
const defaultFullCount = 10

// A report writes the named fields of XINFO's maps.
type report struct{ *resp.Writer }

func (r report) id(name string, id stream.ID) { writeID(r.Field(name), id) }

func (r report) intIfKnown(name string, n int64, known bool) {
	if known {
		r.Field(name).Int64(n)
	} else {
		r.Field(name).Null()
	}
}

func (r report) progress(g *stream.Group) {
	r.id("last-delivered-id", g.LastID)
	r.intIfKnown("entries-read", g.EntriesRead, g.EntriesRead != stream.Unknown)
	lag, known := g.Lag()
	r.intIfKnown("lag", lag, known)
}

func describedStream(c *server.Call) (*stream.Stream, error) {
	s, err := readStream(c, c.Args[2])
	if s == nil && err == nil {
		err = server.ErrNoSuchKey
	}
	return s, err
}

func describeStream(c *server.Call) error {
	s, err := describedStream(c)
	count := int64(defaultFullCount)
	switch {
	case err != nil:
		return err
	case len(c.Args) == 3:
		report{c.Reply}.streamInBrief(s)
		return nil
	case len(c.Args) == 6 && c.Is(3, "full") && c.Is(4, "count"):
		if count, err = c.Int(5); err != nil {
			return err
		}
	case len(c.Args) != 4 || !c.Is(3, "full"):
		return c.ErrSubcommand()
	}
	if count < 0 {
		count = defaultFullCount
	}
	report{c.Reply}.streamInFull(s, orUnlimited(count))
	return nil
}

func (r report) streamHeader(s *stream.Stream, moreFields int) {
	r.Map(7 + moreFields)
	r.Field("length").Int(s.Len())
	r.Field("radix-tree-keys").Int(s.Tree().Len())
	r.Field("radix-tree-nodes").Int(s.Tree().Nodes())
	r.id("last-generated-id", s.LastID)
	r.id("max-deleted-entry-id", s.MaxDeletedID)
	r.Field("entries-added").Int64(s.EntriesAdded)
	r.id("recorded-first-entry-id", s.FirstID())
}

func (r report) streamInBrief(s *stream.Stream) {
	r.streamHeader(s, 3)
	r.Field("groups").Int(s.GroupCount())
	r.entry("first-entry", s, s.FirstID())
	r.entry("last-entry", s, s.TopID())
}

func (r report) entry(name string, s *stream.Stream, id stream.ID) {
	if e, found := s.Get(id); found {
		writeEntry(r.Field(name), &e)
	} else {
		r.Field(name).Null()
	}
}

func (r report) streamInFull(s *stream.Stream, count int64) {
	r.streamHeader(s, 2)
	writeRange(r.Field("entries"), s, stream.Everything(), count)
	r.Field("groups").Array(s.GroupCount())
	for g := range s.Groups() {
		r.Map(7)
		r.Field("name").Bulk(g.Name)
		r.progress(g)
		r.pending(g.Pending(), count, true)
		r.Field("consumers").Array(g.ConsumerCount())
		for consumer := range g.Consumers() {
			r.Map(5)
			r.Field("name").Bulk(consumer.Name)
			r.Field("seen-time").Int64(consumer.SeenTime)
			r.Field("active-time").Int64(consumer.ActiveTime)
			r.pending(consumer.Pending(), count, false)
		}
	}
}

func (r report) pending(list stream.PendingList, count int64, withOwner bool) {
	r.Field("pel-count").Int(list.Len())
	left := int(min(count, int64(list.Len())))
	r.Field("pending").Array(left)
	for p := range list.All() {
		if withOwner {
			r.Array(4)
			writeID(r.Writer, p.ID)
			r.Bulk(p.Owner().Name)
		} else {
			r.Array(3)
			writeID(r.Writer, p.ID)
		}
		r.Int64(p.DeliveryTime)
		r.Int64(p.DeliveryCount)
		if left--; left == 0 {
			break
		}
	}
}

func describeGroups(c *server.Call) error {
	s, err := describedStream(c)
	if err != nil {
		return err
	}
	r := report{c.Reply}
	r.Array(s.GroupCount())
	for g := range s.Groups() {
		r.Map(6)
		r.Field("name").Bulk(g.Name)
		r.Field("consumers").Int(g.ConsumerCount())
		r.Field("pending").Int(g.Pending().Len())
		r.progress(g)
	}
	return nil
}

func describeConsumers(c *server.Call) error {
	s, err := describedStream(c)
	if err != nil {
		return err
	}
	g := s.Group(c.Args[3])
	if g == nil {
		return errNoGroup(c.Args[2], c.Args[3])
	}
	r := report{c.Reply}
	r.Array(g.ConsumerCount())
	for consumer := range g.Consumers() {
		inactive := int64(stream.Never)
		if consumer.ActiveTime != stream.Never {
			inactive = c.Now() - consumer.ActiveTime
		}
		r.Map(4)
		r.Field("name").Bulk(consumer.Name)
		r.Field("pending").Int(consumer.Pending().Len())
		r.Field("idle").Int64(max(c.Now()-consumer.SeenTime, 0))
		r.Field("inactive").Int64(inactive)
	}
	return nil
}
