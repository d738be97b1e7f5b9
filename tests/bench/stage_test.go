package bench

import (
	"fmt"
	"slices"
	"testing"
)

type stageResult struct{ Frame, Step, Memory, Nodes []float64 }

func driveStage(b *testing.B, setup, commands []string, checkpoints ...int) stageResult {
	return runScript[stageResult](b, "stage.mjs", map[string]any{"setup": setup, "commands": commands, "checkpoints": checkpoints})
}

// filled returns the commands that make a key of n elements, where add is a Lua call that adds element i.
func filled(n int, add string) []string {
	const perScript = 100_000
	setup := []string{"CONFIG SET zset-max-listpack-entries 0 hash-max-listpack-entries 0"}
	for first := 1; first <= n; first += perScript {
		setup = append(setup, fmt.Sprintf(`EVAL "for i=%d,%d do redis.call(%s) end" 0`, first, min(first+perScript-1, n), add))
	}
	return setup
}

func BenchmarkStage(b *testing.B) {
	newTable(b, "The stage in Chromium, on the stored world: medians of 40 commands and 20 steps", "ms", "limit", "under each limit")
	for _, n := range []int{10, 1_000_000} {
		for _, c := range []struct {
			name    string
			setup   []string
			command string
		}{
			{"skiplist", filled(n, "'ZADD','z',i,'m'..i"), "ZADD z # m#"},
			{"dict", filled(n, "'HSET','h','f'..i,i"), "HSET h f# v"},
			{"keyspace", []string{fmt.Sprint("DEBUG POPULATE ", n)}, "EXPIRE key:1 9999#"},
		} {
			if name := fmt.Sprint(c.name, " ", n); wanted(name) {
				result := driveStage(b, c.setup, []string{c.command}, 40)
				new(table).add(name+", to frame", median(result.Frame), 50)
				new(table).add(name+", a step", median(result.Step), 16)
			}
		}
	}
}

func BenchmarkLongRun(b *testing.B) {
	newTable(b, "The page after 7,200 commands: two hours at one a second", "", "after 3,600", "flat")
	commands := []string{"ZADD sample:board # m#", "HSET sample:user f# #", "SET k# v EX 30", "LSET sample:queue 1 #"}
	result := driveStage(b, []string{}, slices.Repeat(commands, 3), 300, 600)
	new(table).add("wasm memory + JS heap, MB", result.Memory[1]/1e6, result.Memory[0]/1e6)
	new(table).add("DOM nodes", result.Nodes[1], result.Nodes[0])
}
