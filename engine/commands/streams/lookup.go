package streams

import (
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/stream"
)

func readStream(c *server.Call, key []byte) (*stream.Stream, error) {
	value, err := c.Read(key, object.TypeStream)
	return value.Stream(), err
}

func writeStream(c *server.Call, key []byte) (*stream.Stream, error) {
	value, err := c.Write(key, object.TypeStream)
	return value.Stream(), err
}

func createStream(c *server.Call, key []byte) *stream.Stream {
	return c.Store(key, object.FromStream(stream.New(c.Server.Trace))).Stream()
}

// A groupRef is a consumer group with the stream that it reads.
type groupRef struct {
	*stream.Group
	key    []byte
	stream *stream.Stream
}

// openGroup looks up a group that is about to change. Its Group is nil if the key or the group is missing.
func openGroup(c *server.Call, key, name []byte) (groupRef, error) {
	value, err := c.Revise(key, object.TypeStream)
	if value == nil {
		return groupRef{}, err
	}
	return groupRef{value.Stream().Group(name), key, value.Stream()}, nil
}

func errNoKeyOrGroup(key, group []byte, context string) error {
	return resp.Error("NOGROUP No such key '" + server.CString(key) + "' or consumer group '" + server.CString(group) + "'" + context)
}

func errNoGroup(key, group []byte) error {
	return resp.Error("NOGROUP No such consumer group '" + server.CString(group) + "' for key name '" + server.CString(key) + "'")
}

// addConsumer returns nil if the consumer exists.
func (g groupRef) addConsumer(c *server.Call, name []byte) *stream.Consumer {
	consumer := g.CreateConsumer(name, c.Now())
	if consumer != nil {
		announce(c, g.key, "xgroup-createconsumer")
	}
	return consumer
}

// meet returns a consumer that has just asked for entries, which is all it takes to join the group.
func (g groupRef) meet(c *server.Call, name []byte) *stream.Consumer {
	consumer := g.Consumer(name)
	if consumer == nil {
		consumer = g.addConsumer(c, name)
		c.Effect("XGROUP").Word("CREATECONSUMER").Args(g.key, g.Name, name)
	}
	consumer.SeenTime = c.Now()
	return consumer
}

// announce records a change that leaves the entries alone, and so does not disturb WATCH or client-side caches.
func announce(c *server.Call, key []byte, event string) {
	c.Dirty(1)
	c.Notify(server.StreamEvents, event, key)
}

// logClaim logs a pending entry as it now is. Replaying that for an entry that was deleted drops it from the list.
func (g groupRef) logClaim(c *server.Call, p *stream.Pending) {
	effect := addID(c.Effect("XCLAIM").Args(g.key, g.Name, p.Owner().Name).Word("0"), p.ID)
	effect.Word("TIME").Int(p.DeliveryTime).Word("RETRYCOUNT").Int(p.DeliveryCount)
	addID(effect.Word("FORCE").Word("JUSTID").Word("LASTID"), g.LastID)
}

func (g groupRef) logPosition(c *server.Call) {
	addID(c.Effect("XGROUP").Word("SETID").Args(g.key, g.Name), g.LastID).Word("ENTRIESREAD").Int(g.EntriesRead)
}
