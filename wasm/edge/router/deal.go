package router

import (
	"errors"
	"runtime"
	"strconv"

	"github.com/redglass/redglass/engine/slot"
	"github.com/redglass/redglass/persist/rdb"
	"github.com/redglass/redglass/wasm/edge/rest"
	"github.com/redglass/redglass/wasm/edge/wire"
)

// Deal makes a file for each shard out of one RDB file, or one file out of each shard's. Records are checked and then
// copied as they are, so nothing is imported anywhere from a file that is damaged.
func (r *Router) Deal(e wire.Event) {
	files, hands := [][]byte{e.Body}, make([]hand, e.ID)
	if len(hands) == 1 {
		files = wire.Unpack(e.Body)
	}
	for i, file := range files {
		if err := r.deal(hands, file, i == 0); err != nil {
			rest.Refuse(r.out, wire.StatusBadRequest, err)
			return
		}
	}
	const framing = 64
	size := 0
	for i := range hands {
		var end rdb.Writer
		end.End(&hands[i].sum)
		hands[i].add(end.Buf)
		size += hands[i].size + framing
	}
	r.out.Grow(size)
	for _, h := range hands {
		r.out.ReplyJoined(wire.StatusOK, h.records)
	}
}

// A hand is a file in the making. It points into the others, as there is room for only one more copy.
type hand struct {
	records [][]byte
	size    int
	sum     rdb.Sum
}

func (h *hand) add(record []byte) {
	h.records, h.size = append(h.records, record), h.size+len(record)
	h.sum.Add(record)
}

// deal takes the header and the function libraries from the first file only: every shard has the same.
func (r *Router) deal(hands []hand, file []byte, first bool) error {
	const keysPerYield, bytesPerYield = 64, 16 << 10
	toAll := func(record []byte) {
		for i := range hands {
			hands[i].add(record)
		}
	}
	decoder := rdb.NewDecoder(file, r.node.Env)
	keyStart := decoder.Offset() // a key's deadline and age are records before it
	if first {
		toAll(file[:keyStart])
	}
	for keys := 1; ; {
		record, err := decoder.Next()
		switch {
		case err != nil:
			return err
		case record.Tag == rdb.TagEnd && record.End < len(file):
			return errors.New("the file goes on after its snapshot: several shards take only a plain RDB file")
		case record.Tag == rdb.TagEnd:
			return nil
		case record.Tag.HasValue() && record.DB != 0 && len(hands) > 1:
			return errors.New("the file has keys in database " + strconv.Itoa(record.DB) + ", and shards have only 0")
		case record.Tag.HasValue():
			hands[Owner(slot.Of(record.Name), len(hands))].add(file[keyStart:record.End])
			if keys++; keys%keysPerYield == 0 || record.End-keyStart > bytesPerYield {
				runtime.Gosched()
			}
		case record.Tag == rdb.TagSelect || record.Tag == rdb.TagFunction && first:
			toAll(file[record.Start:record.End])
		case record.Tag == rdb.TagExpireMillis || record.Tag == rdb.TagExpireSeconds ||
			record.Tag == rdb.TagIdle || record.Tag == rdb.TagFreq:
			continue
		}
		keyStart = record.End
	}
}
