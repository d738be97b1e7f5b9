package drill

import (
	"fmt"
	"strconv"

	"github.com/redglass/redglass/ui/text"
)

// nextEncoding asks what one more command does to a value near one of its limits.
func nextEncoding(b *builder) bool {
	family := pick(b, stringCase, hashCase, setCase, sortedSetCase, listCase)
	command, options := family(b)
	b.give("drill.encoding-now", string(b.setUp("OBJECT ENCODING k").Text))
	b.act("* %s", command.source)
	b.offer(options, string(b.act("OBJECT ENCODING k").Text), "")
	b.Question = text.Say("drill.encoding-question", command.words)
	return true
}

// A change is a command, and how the question puts it.
type change struct {
	source string
	words  text.Phrase
}

func plain(format string, args ...any) change {
	source := fmt.Sprintf(format, args...)
	return change{source, text.Say("drill.option", source)}
}

// sized is a command whose last argument is too long to count by eye.
func sized(prefix string, bytes int) change {
	return change{prefix + " ${x*" + strconv.Itoa(bytes) + "}", text.Say("drill.sized", prefix, bytes)}
}

// near returns a number that is at most two from n.
func (b *builder) near(n int) int { return n + pick(b, -2, -1, 0, 0, 1) }

// fill repeats a command about as often as a setting allows, which half of the time it has lowered first.
func (b *builder) fill(setting, command, fact string) {
	if b.IntN(2) == 0 {
		lowered := 4 + b.IntN(8)
		b.setUp("CONFIG SET %s %d", setting, lowered)
		b.give("drill.setting", setting, lowered)
	}
	limit, _ := strconv.Atoi(string(b.setUp("CONFIG GET %s | 2", setting).Text)) // these settings are numbers
	n := b.near(limit)
	b.setUp("pipe %dx %s", n, command)
	b.give(fact, n)
}

func stringCase(b *builder) (change, []string) {
	b.Why = text.Say("drill.why-string")
	value := strconv.Itoa(b.IntN(100_000))
	b.setUp("SET k %s", value)
	b.give("drill.string", value)
	return pick(b,
		sized("SET k", b.near(44)), sized("SET k", b.near(45)), plain("APPEND k %d", b.IntN(10)), plain("INCRBY k %d", b.IntN(99)),
		plain("SET k 0%s", value), plain("SET k -1%s", value), plain("INCRBYFLOAT k 0.5"), plain("SETRANGE k 0 7"),
		plain("SET k 922337203685477580%d", 6+b.IntN(4)),
	), []string{"int", "embstr", "raw"}
}

func hashCase(b *builder) (change, []string) {
	b.Why = text.Say("drill.why-hash")
	b.fill("hash-max-listpack-entries", "HSET k f$i 1", "drill.hash")
	return pick(b, plain("HSET k new 1"), plain("HSET k new 1 newer 2"), plain("HSET k f1 2"), plain("HDEL k f1 f2"),
		sized("HSET k f1", b.near(65))), []string{"listpack", "hashtable"}
}

func setCase(b *builder) (change, []string) {
	b.Why = text.Say("drill.why-set")
	options := []string{"intset", "listpack", "hashtable"}
	if b.IntN(2) == 0 {
		b.fill("set-max-listpack-entries", "SADD k m$i", "drill.word-set")
		return pick(b, plain("SADD k new"), plain("SADD k m1"), plain("SADD k 7"), plain("SREM k m1 m2")), options
	}
	n := pick(b, 3+b.IntN(20), b.near(128), b.near(512))
	b.setUp("pipe %dx SADD k $i", n)
	b.give("drill.number-set", n)
	return pick(b, plain("SADD k 5000000000"), plain("SADD k word"), plain("SADD k 1.5"), plain("SADD k -1"),
		sized("SADD k", b.near(65))), options
}

func sortedSetCase(b *builder) (change, []string) {
	b.Why = text.Say("drill.why-zset")
	b.fill("zset-max-listpack-entries", "ZADD k $i m$i", "drill.zset")
	return pick(b, plain("ZADD k 0 new"), plain("ZADD k 99 m1"), plain("ZADD k XX 0 new"), plain("ZREM k m1"),
		sized("ZADD k 0", b.near(65))), []string{"listpack", "skiplist"}
}

func listCase(b *builder) (change, []string) {
	b.Why = text.Say("drill.why-list")
	limit := 6 + 2*b.IntN(5)
	n := b.near(limit + 1)
	b.setUp("CONFIG SET list-max-listpack-size %d\n%dx RPUSH k item$i", limit, n)
	b.give("drill.setting", "list-max-listpack-size", limit)
	b.give("drill.list", n)
	return pick(b, plain("RPUSH k new"), plain("LPOP k 2"), plain("LTRIM k 0 %d", b.near(limit/2))), []string{"listpack", "quicklist"}
}
