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
	hands := make([]rdb.Writer, e.ID)
	for i, file := range wire.Unpack(e.Body) {
		if err := r.deal(hands, file, i == 0); err != nil {
			rest.Refuse(r.out, wire.StatusBadRequest, err)
			return
		}
	}
	for i := range hands {
		hands[i].End(new(rdb.Sum))
		r.out.Reply(wire.StatusOK, hands[i].Buf)
		hands[i].Buf = nil
	}
}

// deal takes the header and the function libraries from the first file only: every shard has the same.
func (r *Router) deal(hands []rdb.Writer, file []byte, first bool) error {
	const keysPerYield = 256
	toAll := func(record []byte) {
		for i := range hands {
			hands[i].Buf = append(hands[i].Buf, record...)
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
			hand := &hands[Owner(slot.Of(record.Name), len(hands))]
			hand.Buf = append(hand.Buf, file[keyStart:record.End]...)
			if keys++; keys%keysPerYield == 0 {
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
