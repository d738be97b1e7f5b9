package durability

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/redglass/redglass/tests/servers"
)

// connect returns a client, once the server has loaded its data.
func connect(t *testing.T, p *servers.Process) *redis.Client {
	t.Helper()
	client := redis.NewClient(&redis.Options{Addr: p.Addr, MaxRetries: -1, Protocol: 2, ReadTimeout: time.Minute})
	t.Cleanup(func() { client.Close() })
	for {
		err := client.Ping(t.Context()).Err()
		if err == nil {
			return client
		}
		if !strings.HasPrefix(err.Error(), "LOADING") {
			t.Fatalf("%v\n%s", err, p.Log())
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// A writer counts in two keys at once, and remembers the last count that was acknowledged.
type writer struct {
	counter, list string
	acknowledged  int64
}

func (w *writer) writeUntilKilled(t *testing.T, client *redis.Client, begun chan<- struct{}) {
	for first := true; ; first = false {
		transaction := client.TxPipeline()
		count := transaction.Incr(t.Context(), w.counter)
		transaction.RPush(t.Context(), w.list, strings.Repeat("x", 200))
		_, err := transaction.Exec(t.Context())
		if first {
			begun <- struct{}{}
		}
		if err != nil {
			return
		}
		w.acknowledged = count.Val()
	}
}

func (w *writer) check(t *testing.T, client *redis.Client) {
	t.Helper()
	count, _ := strconv.ParseInt(client.Get(t.Context(), w.counter).Val(), 10, 64)
	if length := client.LLen(t.Context(), w.list).Val(); count < w.acknowledged || count != length {
		t.Fatalf("%d writes were acknowledged, but the counter has %d and the list %d", w.acknowledged, count, length)
	}
}

func TestNoAcknowledgedWriteIsLostToSIGKILL(t *testing.T) {
	const kills = 20
	dir, random, writers := t.TempDir(), rand.New(rand.NewPCG(1, 1)), make([]writer, 4)
	for i := range writers {
		writers[i] = writer{counter: fmt.Sprint("counter", i), list: fmt.Sprint("list", i)}
	}
	for round := range kills + 1 {
		server := servers.Redglass.Start(t, "--dir", dir, "--appendonly", "yes", "--appendfsync", "always",
			"--auto-aof-rewrite-min-size", "16kb", "--auto-aof-rewrite-percentage", "20")
		client := connect(t, server)
		for i := range writers {
			if writers[i].check(t, client); round > 0 && writers[i].acknowledged == 0 {
				t.Fatalf("no write was acknowledged:\n%s", server.Log())
			}
		}
		var writing sync.WaitGroup
		begun := make(chan struct{})
		for i := range writers {
			writing.Go(func() { writers[i].writeUntilKilled(t, client, begun) })
			<-begun
		}
		time.Sleep(time.Duration(random.IntN(60)) * time.Millisecond)
		server.Kill()
		writing.Wait()
	}
	t.Logf("%+v", writers)
}

func TestSignalsSaveAsTheirSettingsSay(t *testing.T) {
	for signal, want := range map[syscall.Signal]string{syscall.SIGTERM: "1", syscall.SIGINT: "0"} {
		server := servers.Redglass.Start(t, "--shutdown-on-sigterm", "save", "now")
		do(t, connect(t, server), "SET", "a", 1)
		if err := server.Cmd.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		<-server.Exited
		if got := do(t, connect(t, servers.Redglass.Start(t, "--dir", server.Dir)), "DBSIZE"); got != want {
			t.Errorf("%s keys came back after %v, want %s", got, signal, want)
		}
	}
}
