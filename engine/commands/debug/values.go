package debug

import (
	"errors"
	"fmt"
	"math"

	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/quicklist"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist/rdb"
)

// These look a key up without expiring it, so that they can show one that is past its deadline.

func describeObject(c *server.Call) error {
	e := c.DB().Keys.Find(c.Args[2])
	if e == nil {
		return server.ErrNoSuchKey
	}
	value, references := &e.Value, 1
	if value.IsShared() {
		references = math.MaxInt32
	}
	const dumpEnvelope = 1 + 2 + 8 // type, version and checksum
	dump := (&rdb.Writer{Compress: true}).Dump(value)
	// A real address would differ between replays.
	text := fmt.Sprintf("Value at:0x0 refcount:%d encoding:%s serializedlength:%d lru:%d lru_seconds_idle:%d",
		references, value.Encoding(), len(dump)-dumpEnvelope,
		value.Stamp, c.Server.Usage.IdleSeconds(value.Stamp))
	if value.Encoding() == "quicklist" {
		text += describeQuicklist(value.List().Quicklist())
	}
	return c.ReplyStatus(text)
}

func describeQuicklist(q *quicklist.Quicklist) string {
	size := 0
	for node := range q.Nodes() {
		size += node.Size()
	}
	return fmt.Sprintf(" ql_nodes:%d ql_avg_node:%.2f ql_listpack_max:%d ql_compressed:%d ql_uncompressed_size:%d",
		q.NodeCount(), float64(q.Len())/float64(q.NodeCount()), q.Fill(), min(q.Depth(), 1), size)
}

func describeSDS(c *server.Call) error {
	e := c.DB().Keys.Find(c.Args[2])
	if e == nil {
		return server.ErrNoSuchKey
	}
	if e.Value.Type() != object.TypeString || e.Value.IsInt() {
		return errors.New("Not an sds encoded string.")
	}
	key, value := e.Key, e.Value.SDS()
	return c.ReplyStatus(fmt.Sprintf("key_sds_len:%d, key_sds_avail:%d, key_zmalloc: %d, val_sds_len:%d, val_sds_avail:%d, val_zmalloc: %d",
		key.Len(), key.Cap()-key.Len(), key.Footprint(), value.Len(), value.Cap()-value.Len(), e.Value.Footprint()-object.HeaderFootprint))
}
