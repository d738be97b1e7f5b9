package persist_test

import (
	"fmt"
	"testing"

	"github.com/redglass/redglass/persist/disk"
)

// BenchmarkFiles is for profiling. tests/bench has the same work beside real Redis.
func BenchmarkFiles(b *testing.B) {
	const elements = 200_000
	for _, d := range []struct {
		name, format string
		perKey       int
	}{
		{"strings", "SET key:%07[2]d value:%010[1]d", 1},
		{"list", "RPUSH list:%[2]d item:%[1]d", elements},
		{"hashes", "HSET hash:%[2]d field:%[1]d value:%[1]d", 20},
		{"hash", "HSET hash:%[2]d field:%[1]d value:%[1]d", elements},
		{"sets", "SADD set:%[2]d member:%[1]d", 20},
		{"intsets", "SADD set:%[2]d %[1]d", 100},
		{"zsets", "ZADD zset:%[2]d %[1]d member:%[1]d", 20},
		{"zset", "ZADD zset:%[2]d %[1]d member:%[1]d", elements},
		{"stream", "XADD stream:%[2]d %[1]d-1 sensor %[1]d", elements},
	} {
		b.Run(d.name, func(b *testing.B) {
			n := start(b, new(disk.Simulated), "appendonly", "yes")
			for i := range elements {
				n.do(fmt.Sprintf(d.format, i, i/d.perKey))
			}
			for _, job := range [][2]string{{"replay", "DEBUG LOADAOF"}, {"save", "SAVE"}, {"load", "DEBUG RELOAD NOSAVE"}} {
				if job[0] == "save" {
					n.do("CONFIG SET appendonly no", "SAVE")
				}
				b.Run(job[0], func(b *testing.B) {
					for b.Loop() {
						n.do(job[1])
					}
				})
			}
		})
	}
}
