package aof

import (
	"strconv"

	"github.com/redglass/redglass/engine/listpack"
	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/stream"
	"github.com/redglass/redglass/persist/rdb"
)

// itemsPerCommand keeps the commands that rebuild a large collection small.
const itemsPerCommand = 64

// AppendSelect appends the command that switches to a database.
func AppendSelect(dst []byte, db int) []byte {
	return resp.AppendCommand(dst, "SELECT", strconv.Itoa(db))
}

// AppendTimestamp appends the annotation by which redis-check-aof can cut a log back to a Unix second.
func AppendTimestamp(dst []byte, second int64) []byte {
	return append(strconv.AppendInt(append(dst, "#TS:"...), second, 10), "\r\n"...)
}

// AppendFunction appends the command that loads a function library.
func AppendFunction(dst, source []byte) []byte {
	return resp.AppendCommand(dst, []byte("FUNCTION"), []byte("LOAD"), source)
}

// AppendKey appends the commands that rebuild a key, for a base that is not an RDB.
func AppendKey(dst []byte, key *rdb.Key) []byte {
	w := rebuilder{Writer: resp.Writer{Buf: dst}, key: key.Name}
	w.value(&key.Value)
	if key.Deadline != rdb.Absent {
		w.command("PEXPIREAT", 1)
		w.BulkInt(key.Deadline)
	}
	return w.Buf
}

type rebuilder struct {
	resp.Writer
	key     []byte
	written int
	digits  listpack.Scratch
}

// command begins a command on the key, with n more arguments to come.
func (w *rebuilder) command(name string, n int) {
	w.Array(2 + n)
	w.BulkString(name)
	w.Bulk(w.key)
}

// item comes before each of a collection's items, which take width arguments each, and begins a command when one is due.
func (w *rebuilder) item(name string, total, width int) {
	if w.written%itemsPerCommand == 0 {
		w.command(name, min(total-w.written, itemsPerCommand)*width)
	}
	w.written++
}

func (w *rebuilder) element(v listpack.Value) { w.Bulk(v.Bytes(&w.digits)) }

func (w *rebuilder) words(words ...string) { w.Buf = resp.AppendCommand(w.Buf, words...) }

func (w *rebuilder) value(o *object.Object) {
	switch o.Type() {
	case object.TypeString:
		w.command("SET", 1)
		w.Bulk(o.Bytes((*object.Digits)(&w.digits)))
	case object.TypeList:
		for v := range o.List().All {
			w.item("RPUSH", o.List().Len(), 1)
			w.element(v)
		}
	case object.TypeSet:
		for v := range o.Set().All() {
			w.item("SADD", o.Set().Len(), 1)
			w.element(v)
		}
	case object.TypeZSet:
		var text [number.MaxFloatLen]byte
		for e := range o.ZSet().All() {
			w.item("ZADD", o.ZSet().Len(), 2)
			w.Bulk(number.AppendFloat(text[:0], e.Score))
			w.element(e.Member)
		}
	case object.TypeHash:
		w.hash(o.Hash())
	case object.TypeStream:
		w.stream(o.Stream())
	case object.TypeBloom:
		w.command("RESTORE", 2)
		w.BulkInt(0)
		w.Bulk(new(rdb.Writer).Dump(o))
	}
}

func (w *rebuilder) hash(h *object.Hash) {
	for f := range h.All {
		w.item("HMSET", h.Len(), 2)
		w.element(f.Name)
		w.element(f.Value)
	}
	if !h.HasDeadlines() {
		return
	}
	for f := range h.All {
		if f.Deadline != 0 {
			w.words("HPEXPIREAT", string(w.key), decimal(f.Deadline), "FIELDS", "1", f.Name.String())
		}
	}
}

func (w *rebuilder) stream(s *stream.Stream) {
	key := string(w.key)
	if s.Len() == 0 {
		w.words("XADD", key, "MAXLEN", "0", "0-1", "x", "y") // the only way to make an empty stream without a group
	}
	for e := range s.Range(stream.ID{}, stream.MaxID()) {
		w.command("XADD", 1+2*e.Len())
		w.BulkString(e.ID.String())
		for field, value := range e.Pairs() {
			w.element(field)
			w.element(value)
		}
	}
	w.words("XSETID", key, s.LastID.String(), "ENTRIESADDED", decimal(s.EntriesAdded), "MAXDELETEDID", s.MaxDeletedID.String())
	for g := range s.Groups() {
		group := string(g.Name)
		w.words("XGROUP", "CREATE", key, group, g.LastID.String(), "ENTRIESREAD", decimal(g.EntriesRead))
		for c := range g.Consumers() {
			w.words("XGROUP", "CREATECONSUMER", key, group, string(c.Name))
			for p := range c.Pending().All() {
				w.words("XCLAIM", key, group, string(c.Name), "0", p.ID.String(),
					"TIME", decimal(p.DeliveryTime), "RETRYCOUNT", decimal(p.DeliveryCount), "JUSTID", "FORCE")
			}
		}
	}
}

func decimal(n int64) string { return strconv.FormatInt(n, 10) }
