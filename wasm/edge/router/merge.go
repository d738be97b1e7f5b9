package router

import (
	"encoding/binary"
	"strconv"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/wasm/edge/rest"
	"github.com/redglass/redglass/wasm/edge/wire"
)

// A merging takes replies from the front of what each shard sent.
type merging struct {
	*Router
	pending [MaxShards][]byte
	merged  resp.Writer
}

// Merge answers a request. It is given the plan, and then for each Forward in order its shard and its replies.
func (r *Router) Merge(e wire.Event) {
	parts, m := wire.Unpack(e.Body), merging{Router: r}
	for i := 1; i < len(parts); i += 2 {
		shard := parts[i][0]
		m.pending[shard] = append(m.pending[shard], parts[i+1]...)
	}
	shape, flags := rest.Shape(parts[0][0]), wire.Flags(parts[0][1])
	for steps := parts[0][2:]; len(steps) > 0; {
		count, size := binary.Uvarint(steps[1:])
		end := 1 + size + int(count)
		m.step(Span(steps[0]), steps[1+size:end])
		steps = steps[end:]
	}
	r.encoder.Respond(r.out, m.merged.Buf, shape, flags)
}

// cutReply splits the first reply off some.
func cutReply(replies []byte) (first, rest []byte) {
	rest = replies
	for left := int64(1); left > 0; left-- {
		var head resp.Value
		if head, rest, _ = resp.ReadHead(rest); head.IsAggregate() { // a node writes only whole replies
			left += head.Int
		}
	}
	return replies[:len(replies)-len(rest)], rest
}

func (m *merging) step(span Span, shards []byte) {
	var replies [MaxShards][]byte
	var failure []byte
	for _, shard := range shards {
		if replies[shard] == nil {
			replies[shard], m.pending[shard] = cutReply(m.pending[shard])
			if resp.Kind(replies[shard][0]) == resp.Failure {
				failure = replies[shard]
			}
		}
	}
	switch {
	case failure != nil:
		m.merged.Raw(failure)
	case span == Gather:
		m.gather(replies[:], shards)
	case span == Sum || span == Total:
		m.merged.Int64(takeHeads(replies[:]))
	case span == Concatenate:
		m.merged.Array(int(takeHeads(replies[:])))
		for _, items := range replies {
			m.merged.Raw(items)
		}
	case span == AnyOne:
		m.anyOne(replies[:m.shards])
	case span == Cursor:
		m.page(replies[shards[0]], uint64(shards[0]))
	default:
		m.merged.Raw(replies[shards[0]])
	}
}

// takeHeads leaves only the elements of each reply, and returns the sum of their integers or lengths.
func takeHeads(replies [][]byte) (sum int64) {
	for i, reply := range replies {
		if reply != nil {
			var head resp.Value
			head, replies[i], _ = resp.ReadHead(reply)
			sum += head.Int
		}
	}
	return sum
}

func (m *merging) gather(replies [][]byte, owners []byte) {
	m.merged.Array(int(takeHeads(replies)))
	for _, owner := range owners {
		var value []byte
		value, replies[owner] = cutReply(replies[owner])
		m.merged.Raw(value)
	}
}

func (m *merging) anyOne(replies [][]byte) {
	for _, i := range m.node.Env.Rand.Perm(len(replies)) {
		if key, _, _ := resp.ReadHead(replies[i]); key.Kind != resp.Null {
			m.merged.Raw(replies[i])
			return
		}
	}
	m.merged.Null()
}

func (m *merging) page(reply []byte, shard uint64) {
	_, reply, _ = resp.ReadHead(reply)
	own, keys, _ := resp.ReadHead(reply)
	cursor, _ := strconv.ParseUint(string(own.Text), 10, 64)
	if shards := uint64(m.shards); cursor == 0 {
		cursor = (shard + 1) % shards
	} else {
		cursor = cursor*shards + shard
	}
	m.merged.Array(2)
	m.merged.BulkString(strconv.FormatUint(cursor, 10))
	m.merged.Raw(keys)
}
