package debug

import (
	"errors"
	"fmt"

	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/server"
)

func describeDatabase(c *server.Call) error {
	id, err := c.Database(2)
	if errors.Is(err, server.ErrDBIndex) {
		return errors.New("Out of range database")
	}
	if err != nil {
		return err
	}
	db, full := c.Server.Space.DBs[id], c.Is(3, "FULL")
	return c.ReplyText("[Dictionary HT]\n" + tableStats(db.Keys, full) + "[Expires HT]\n" + tableStats(db.Expires, full))
}

func describeTable(c *server.Call) error {
	e := c.Find(c.Args[2], server.ToCheck)
	if e == nil {
		return server.ErrNoSuchKey
	}
	var table dict.View
	switch value := &e.Value; {
	case value.Encoding() == "skiplist":
		table = value.ZSet().Table()
	case value.Encoding() != "hashtable":
		return errors.New("The value stored at the specified key is not represented using an hash table")
	case value.Type() == object.TypeSet:
		table = value.Set().Table()
	default:
		table = value.Hash().Table()
	}
	return c.ReplyText(tableStats(table, c.Is(3, "FULL")))
}

func tableStats(table dict.View, full bool) string {
	text := sideStats(table, 0, "main hash table", full)
	if table.Rehashing() {
		text += sideStats(table, 1, "rehashing target", full)
	}
	return text
}

func sideStats(table dict.View, side int, role string, full bool) string {
	text := fmt.Sprintf("Hash table %d stats (%s):\n", side, role)
	buckets, used := table.Table(side)
	if used == 0 {
		return text + "No stats available for empty dictionaries\n"
	}
	text += fmt.Sprintf(" table size: %d\n number of elements: %d\n", buckets, used)
	if !full {
		return text
	}
	chains := chainsByLength(table, side, buckets)
	average := float64(used) / float64(buckets-chains[0])
	text += fmt.Sprintf(" different slots: %d\n max chain length: %d\n avg chain length (counted): %.2f\n"+
		" avg chain length (computed): %.2f\n Chain length distribution:\n", buckets-chains[0], len(chains)-1, average, average)
	for length, count := range chains {
		if count > 0 {
			text += fmt.Sprintf("   %d: %d (%.2f%%)\n", length, count, 100*float64(count)/float64(buckets))
		}
	}
	return text
}

func chainsByLength(table dict.View, side, buckets int) (chains []int) {
	for bucket := range buckets {
		length := 0
		for range table.Chain(side, bucket) {
			length++
		}
		for len(chains) <= length {
			chains = append(chains, 0)
		}
		chains[length]++
	}
	return chains
}
