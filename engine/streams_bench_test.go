package engine_test

import (
	"strconv"
	"testing"

	"github.com/redglass/redglass/engine"
)

// BenchmarkStreamsAndSketches times stream, HyperLogLog, bitmap and Bloom filter commands on small and large values.
func BenchmarkStreamsAndSketches(b *testing.B) {
	for _, size := range []int{100, 100_000} {
		middle := strconv.Itoa(size/2 + 30)
		for _, commands := range []string{
			"XADD s * temp 21", "XADD s MAXLEN " + strconv.Itoa(size) + " * temp 21", "XRANGE s - + COUNT 100",
			"XREVRANGE s + - COUNT 10", "XRANGE s " + middle + " " + middle, "XCLAIM s g c 0 " + middle + " FORCE;XACK s g " + middle,
			"XADD s MAXLEN ~ 1000 * temp 21;XREADGROUP GROUP g c NOACK STREAMS s >",
			"XADD s MAXLEN ~ 1000 * temp 21;XREADGROUP GROUP g c STREAMS s >",
			"PFADD h item", "PFCOUNT h h", "PFMERGE h2 h", "SETBIT b 77 1", "BITCOUNT b", "BITPOS b 1",
			"BITOP XOR b2 b b", "BITOP AND b2 b b", "BITFIELD b INCRBY u16 3 1", "BF.ADD f item", "BF.EXISTS f stranger",
		} {
			b.Run(strconv.Itoa(size)+"/"+commands, func(b *testing.B) {
				n, err := engine.New(engine.Options{})
				if err != nil {
					b.Fatal(err)
				}
				session := n.Session()
				for i := 1; i <= size; i++ {
					item := strconv.Itoa(i)
					session.Do("XADD", "s", item, "temp", "21")
					session.Do("PFADD", "h", item)
					session.Do("BF.ADD", "f", item)
				}
				session.Do("XGROUP", "CREATE", "s", "g", "$")
				session.Do("SETBIT", "b", strconv.Itoa(8*size), "1")
				repeat(b, n, session, commands)
			})
		}
	}
}
