package drill

import (
	"slices"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/skiplist"
	"github.com/redglass/redglass/ui/experiment"
	"github.com/redglass/redglass/ui/text"
)

const optionCount = 4

func (b *builder) value(key string) *object.Object {
	return &b.sim.Node(experiment.DefaultNode).Node.Space.DBs[0].Keys.Peek([]byte(key)).Value
}

// movingBucket asks which bucket a command moves in the middle of a rehash. The field's own bucket is the lure.
func movingBucket(b *builder) bool {
	fields := pick(b, 9, 9, 17)
	b.setUp("CONFIG SET hash-max-listpack-entries 0\n%dx HSET h f$i 1", fields)
	for range b.IntN(fields / 3) {
		b.setUp("HGET h f1")
	}
	table := b.value("h").Hash().Table()
	if !table.Rehashing() {
		return false
	}
	field := "f" + strconv.Itoa(1+b.IntN(fields))
	size, _ := table.Table(0)
	own := int(table.Hash([]byte(field)) % uint64(size))
	var filled []string
	for bucket := range size {
		if len(slices.Collect(table.Chain(0, bucket))) > 0 {
			filled = append(filled, strconv.Itoa(bucket))
		}
	}
	grown, _ := table.Table(1)
	cursor := table.RehashIndex()
	b.give("drill.rehashing", size, grown, cursor)
	b.give("drill.filled", list(filled))
	b.give("drill.own-bucket", field, own)

	var moved []int
	watch(b, experiment.DefaultNode, func(s dict.BucketPicked) { moved = append(moved, s.Bucket) })
	command := pick(b, "HGET h ", "HEXISTS h ", "HSTRLEN h ") + field
	if b.act("* %s", command); len(moved) != 1 || len(filled) < 2 {
		return false
	}
	var buckets []int
	for _, bucket := range append([]int{moved[0], own, cursor}, b.Perm(size)...) {
		if !slices.Contains(buckets, bucket) && len(buckets) < optionCount {
			buckets = append(buckets, bucket)
		}
	}
	slices.Sort(buckets)
	for _, bucket := range buckets {
		b.Options = append(b.Options, text.Say("drill.bucket-option", bucket))
	}
	b.Answer = slices.Index(buckets, moved[0])
	b.Question, b.Why = text.Say("drill.bucket-question", command), text.Say("drill.why-bucket", cursor, moved[0])
	return true
}

// searchPath asks which nodes the search for a new member's place steps on.
func searchPath(b *builder) bool {
	members := strings.Split("abcdefghi"[:7+b.IntN(3)], "")
	b.setUp("CONFIG SET zset-max-listpack-entries 0")
	for i, member := range members {
		b.setUp("ZADD z %d %s", 10*(i+1), member)
	}
	towers := b.value("z").ZSet().Skiplist()
	if towers.Height() < 2 || towers.Height() > 4 {
		return false
	}
	b.give("drill.scores", members[len(members)-1], 10*len(members))
	for level := towers.Height() - 1; level >= 0; level-- {
		var row []string
		for n := towers.Head().Next(level); n != nil; n = n.Next(level) {
			row = append(row, string(n.Member().Bytes()))
		}
		b.give("drill.level", level+1, route(row))
	}

	var path []string
	watch(b, experiment.DefaultNode, func(s skiplist.Hopped) { path = append(path, string(s.Node.Member().Bytes())) })
	before := 4 + b.IntN(len(members)-4)
	score := 10*before + 5
	if b.act("* ZADD z %d new", score); len(path) == before || len(path) < 2 {
		return false
	}
	options := []string{route(path), route(members[:before])}
	for len(options) < optionCount {
		if lure := route(toggled(path, pick(b, members[:before+1]...))); !slices.Contains(options, lure) {
			options = append(options, lure)
		}
	}
	slices.Sort(options)
	b.offer(options, route(path), "")
	b.Question, b.Why = text.Say("drill.skiplist-question", score), text.Say("drill.why-skiplist", score, len(path), before)
	return true
}

func route(members []string) string { return "head → " + strings.Join(members, " → ") }

// toggled returns a path with one member more or less.
func toggled(path []string, member string) []string {
	at, found := slices.BinarySearch(path, member)
	if found {
		return slices.Delete(slices.Clone(path), at, at+1)
	}
	return slices.Insert(slices.Clone(path), at, member)
}
