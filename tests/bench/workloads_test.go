package bench

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/redglass/redglass/tests/servers"
)

// random stands for twelve digits, drawn below keyspace, as in redis-benchmark.
const (
	random   = "__rand_int__"
	keyspace = 100_000
)

// A workload is one command, sent many times after Fill has run with each number below Filled.
type workload struct {
	Name          string
	Command, Fill []string
	Filled        int
	// Cost divides the number of requests, for a command that is far slower than SET.
	Cost int
}

func words(text string) []string { return strings.Fields(strings.ReplaceAll(text, "#", random)) }

var (
	setString = words("SET key:# 0123456789abcdef")
	addScored = words("ZADD zset # member:#")
)

var workloads = []workload{
	{Name: "SET", Command: setString},
	{Name: "SET 1 KB", Command: words("SET key:# " + strings.Repeat("x", 1024)), Cost: 2},
	{Name: "GET", Command: words("GET key:#"), Fill: setString, Filled: keyspace},
	{Name: "INCR", Command: words("INCR counter:#")},
	{Name: "MSET 10", Command: words("MSET" + strings.Repeat(" key:# value", 10)), Cost: 4},
	{Name: "LPUSH", Command: words("LPUSH list item:#")},
	{Name: "LRANGE 100", Command: words("LRANGE list 0 99"), Fill: words("RPUSH list item:#"), Filled: 500, Cost: 8},
	{Name: "HSET", Command: words("HSET hash field:# value")},
	{Name: "HGETALL 20", Command: words("HGETALL hash"), Fill: words("HSET hash field:# value"), Filled: 20, Cost: 4},
	{Name: "SADD", Command: words("SADD set member:#")},
	{Name: "ZADD", Command: addScored, Cost: 2},
	{Name: "ZRANGE 10", Command: words("ZRANGE zset # +inf BYSCORE LIMIT 0 10 WITHSCORES"), Fill: addScored, Filled: keyspace, Cost: 4},
	{Name: "XADD", Command: words("XADD stream * field #")},
	{Name: "PFADD", Command: words("PFADD visitors #")},
	{Name: "EVAL", Command: []string{"EVAL", "return redis.call('INCR', KEYS[1])", "1", "counter:" + random}, Cost: 3},
}

func numbered(template []string, n int) []string {
	command := slices.Clone(template)
	for i, word := range command {
		command[i] = strings.ReplaceAll(word, random, fmt.Sprintf("%012d", n))
	}
	return command
}

// A peer is a running server and a client of it.
type peer struct {
	*servers.Process
	b      *testing.B
	client *redis.Client
}

func start(b *testing.B, program servers.Program, flags ...string) *peer {
	process := program.Start(b, flags...)
	client := redis.NewClient(&redis.Options{Addr: process.Addr, Protocol: 2, ReadTimeout: -1})
	b.Cleanup(func() { client.Close() })
	return &peer{process, b, client}
}

func arguments(command []string) (args []any) {
	for _, word := range command {
		args = append(args, word)
	}
	return args
}

func (p *peer) do(command ...string) any {
	reply, err := p.client.Do(context.Background(), arguments(command)...).Result()
	if err != nil {
		p.b.Fatalf("%s: %v", command, err)
	}
	return reply
}

// fill runs command for each number below count.
func (p *peer) fill(count int, command func(n int) []string) {
	const batch = 1000
	pipeline := p.client.Pipeline()
	for n := range count {
		pipeline.Do(context.Background(), arguments(command(n))...)
		if pipeline.Len() == batch || n == count-1 {
			if _, err := pipeline.Exec(context.Background()); err != nil {
				p.b.Fatal(err)
			}
		}
	}
}
