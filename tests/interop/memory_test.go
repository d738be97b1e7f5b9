package interop

import (
	"strconv"
	"testing"

	"github.com/redglass/redglass/tests/servers"
)

func (n *node) usedMemory() float64 {
	n.t.Helper()
	used, err := strconv.ParseFloat(n.client.InfoMap(n.t.Context(), "memory").Item("Memory", "used_memory"), 64)
	if err != nil {
		n.t.Fatal(err)
	}
	return used
}

// growth returns what used_memory gains from running a line of Lua for i up to 50,000.
func (n *node) growth(lua string) float64 {
	run := func(times int) {
		n.client.FlushAll(n.t.Context())
		if err := n.client.Eval(n.t.Context(), "for i=1,ARGV[1] do "+lua+" end return 1", nil, times).Err(); err != nil {
			n.t.Fatal(err)
		}
	}
	run(1) // so that the script and its commands' statistics are allocated already
	before := n.usedMemory()
	run(50_000)
	return n.usedMemory() - before
}

func TestUsedMemoryIsWithinATenthOfRedis(t *testing.T) {
	t.Parallel()
	// Without this, the time between two commands would decide whether the old table is still there.
	flags := []string{"--activerehashing", "no"}
	ours, theirs := start(t, servers.Redglass, flags...), start(t, servers.Redis7, flags...)
	for _, lua := range []string{
		"redis.call('SET','key:'..i,'value-'..i)",
		"redis.call('SET','key:'..i,i%5000,'EX',999)",
		"redis.call('RPUSH','list'..i%3,'item'..i)",
		"redis.call('HSET','hash'..i%1000,'field'..i,i)",
		"redis.call('HSET','hash','field'..i,i)",
		"redis.call('SADD','set'..i%200,i)",
		"redis.call('SADD','set'..i%1000,'member'..i)",
		"redis.call('SADD','set'..i%50,'member'..i)",
		"redis.call('SADD','set','member'..i)",
		"redis.call('ZADD','zset'..i%1000,i,'member'..i)",
		"redis.call('ZADD','zset',i,'member'..i)",
		"redis.call('XADD','stream',1700000000000+i*7,'field',i)",
		"redis.call('XADD','s',i,'f',i) if i==1 then redis.call('XGROUP','CREATE','s','g',0) end " +
			"redis.call('XREADGROUP','GROUP','g','c','STREAMS','s','>')",
	} {
		if got, want := ours.growth(lua), theirs.growth(lua); got < 0.9*want || got > 1.1*want {
			t.Errorf("%s: %.0f bytes, and %.0f in Redis", lua, got, want)
		}
	}
}
