package durability

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/tests/servers"
)

func do(t *testing.T, client *redis.Client, args ...any) string {
	t.Helper()
	reply, err := client.Do(t.Context(), args...).Result()
	if err != nil {
		t.Fatalf("%q: %v", args, err)
	}
	return fmt.Sprint(reply)
}

func runFile(t *testing.T, client *redis.Client, name string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(servers.Root(), "persist", "testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	pipeline := client.Pipeline()
	for line := range strings.Lines(string(text)) {
		words, _ := resp.SplitArgs([]byte(line))
		var args []any
		for _, word := range words {
			args = append(args, word)
		}
		pipeline.Do(t.Context(), args...)
	}
	if _, err := pipeline.Exec(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func describe(t *testing.T, client *redis.Client) string {
	t.Helper()
	return do(t, client, "DEBUG", "DIGEST") + do(t, client, "FUNCTION", "LIST", "WITHCODE") + do(t, client, "PEXPIRETIME", "timed") +
		do(t, client, "XINFO", "GROUPS", "stream") + do(t, client, "XPENDING", "stream", "readers")
}

func expectTool(t *testing.T, tool, file, want string) {
	t.Helper()
	if output, err := exec.Command(servers.Tool(t, tool), file).CombinedOutput(); err != nil || !strings.Contains(string(output), want) {
		t.Errorf("%s: %v\n%s", tool, err, output)
	}
}

func TestRedisAcceptsOurFiles(t *testing.T) {
	for _, preamble := range []string{"yes", "no"} {
		ours := servers.Redglass.Start(t, "--appendonly", "yes", "--aof-use-rdb-preamble", preamble, "--aof-timestamp-enabled", "yes",
			"--list-max-listpack-size", "4", "--list-compress-depth", "1", "--maxmemory-policy", "allkeys-lru")
		client := connect(t, ours)
		runFile(t, client, "dataset.txt")
		do(t, client, "FUNCTION", "LOAD", "#!lua name=lib\nredis.register_function('one', function() return 1 end)")
		do(t, client, "SWAPDB", 0, 5)
		do(t, client, "BGREWRITEAOF")
		runFile(t, client, "dataset.txt")
		do(t, client, "EVAL", "redis.call('SET', 'now', redis.call('TIME')[2]) return redis.call('SPOP', 'words')", 0)
		for strings.Contains(do(t, client, "INFO", "persistence"), "aof_rewrite_in_progress:1") {
			time.Sleep(5 * time.Millisecond)
		}
		do(t, client, "SAVE")
		want := describe(t, client)
		ours.Kill()

		expectTool(t, "redis-check-rdb", filepath.Join(ours.Dir, "dump.rdb"), "RDB looks OK")
		expectTool(t, "redis-check-aof", filepath.Join(ours.Dir, "appendonlydir", "appendonly.aof.manifest"), "All AOF files and manifest are valid")
		for _, appendOnly := range []string{"no", "yes"} {
			theirs := servers.Redis7.Start(t, "--dir", ours.Dir, "--appendonly", appendOnly, "--sanitize-dump-payload", "yes")
			if got := describe(t, connect(t, theirs)); got != want {
				t.Errorf("preamble %s, appendonly %s: Redis loaded\n%s\nwant\n%s", preamble, appendOnly, got, want)
			}
			theirs.Kill()
		}
	}
}

func TestRedis8ReadsOurFieldDeadlines(t *testing.T) {
	ours := servers.Redglass.Start(t)
	client := connect(t, ours)
	runFile(t, client, "field-ttls.txt")
	do(t, client, "SAVE")
	theirs := connect(t, servers.Redis8.Start(t, "--dir", ours.Dir))
	for _, key := range []string{"session", "cache"} {
		do(t, theirs, "RESTORE", "copy", 0, do(t, client, "DUMP", key), "REPLACE")
		deadlines := func(client *redis.Client, key string) string {
			return do(t, client, "HPEXPIRETIME", key, "FIELDS", 6, "token", "user", "theme", "page", "kept", "other")
		}
		if want := deadlines(client, key); deadlines(theirs, key) != want || deadlines(theirs, "copy") != want {
			t.Errorf("%s: loaded %s and restored %s, want %s", key, deadlines(theirs, key), deadlines(theirs, "copy"), want)
		}
	}
}

func TestStreamsOfRedis8Restore(t *testing.T) {
	ours, theirs := connect(t, servers.Redglass.Start(t)), connect(t, servers.Redis8.Start(t))
	do(t, theirs, "XADD", "s", "1-1", "a", "b")
	do(t, theirs, "XADD", "s", "IDMP", "producer", "message", "*", "a", "c")
	do(t, theirs, "XGROUP", "CREATE", "s", "g", 0)
	do(t, theirs, "XREADGROUP", "GROUP", "g", "ann", "STREAMS", "s", ">")
	do(t, theirs, "XNACK", "s", "g", "FAIL", "IDS", 1, "1-1")
	do(t, ours, "RESTORE", "s", 0, do(t, theirs, "DUMP", "s"))
	for _, command := range [][]any{{"XRANGE", "s", "-", "+"}, {"XAUTOCLAIM", "s", "g", "bob", 0, 0}} {
		if got, want := do(t, ours, command...), do(t, theirs, command...); got != want {
			t.Errorf("%v gave %s, want %s", command, got, want)
		}
	}
}
