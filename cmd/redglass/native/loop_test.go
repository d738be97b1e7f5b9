package native

import (
	"io"
	"net"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/tests/servers"
)

// onEachPoller runs test against a loop in this process, once for each way of polling.
func onEachPoller(t *testing.T, test func(t *testing.T, l *loop, client *redis.Client)) {
	own, err := newPoller()
	if err != nil {
		t.Fatal(err)
	}
	for name, p := range map[string]poller{"own": own, "portable": newPortablePoller()} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			port := servers.FreePort(t)
			l, err := newLoop(&configuration{pairs: []config.Pair{{Name: "port", Value: port}, {Name: "logfile", Value: os.DevNull}}}, p)
			if err != nil {
				t.Fatal(err)
			}
			ended, listening := make(chan error), make(chan bool)
			go func() { ended <- l.serve() }()
			l.post(func() { close(listening) })
			<-listening
			client := redis.NewClient(&redis.Options{Addr: "127.0.0.1:" + port, ReadTimeout: time.Minute, PoolSize: 20})
			defer func() {
				client.Close()
				l.post(func() { l.shutDown(os.Interrupt) })
				if err := <-ended; err != nil {
					t.Error(err)
				}
			}()
			test(t, l, client)
		})
	}
}

func dial(t *testing.T, client *redis.Client, request string) net.Conn {
	conn, err := net.Dial("tcp", client.Options().Addr)
	if err == nil {
		t.Cleanup(func() { conn.Close() })
		_, err = io.WriteString(conn, request)
	}
	if err != nil {
		t.Fatal(err)
	}
	return conn
}

func TestInfoMeasuresTheLoop(t *testing.T) {
	onEachPoller(t, func(t *testing.T, _ *loop, client *redis.Client) {
		read := func(section, field string) int {
			n, err := strconv.Atoi(client.InfoMap(t.Context(), section).Item(section, field))
			if err != nil {
				t.Fatal(field, err)
			}
			return n
		}
		client.ConfigResetStat(t.Context())
		for range 30 {
			client.Ping(t.Context())
		}
		client.Eval(t.Context(), "for i = 1, 500 do redis.call('PING') end", nil)
		inCommands, inTurns := read("Stats", "eventloop_duration_cmd_sum"), read("Stats", "eventloop_duration_sum")
		if turns := read("Stats", "eventloop_cycles"); turns < 30 || inCommands == 0 || inTurns == 0 {
			t.Errorf("%d turns took %d µs, and their commands %d µs", turns, inTurns, inCommands)
		}
		if most := read("Debug", "eventloop_cmd_per_cycle_max"); most < 501 || most > 510 {
			t.Errorf("the busiest turn had %d commands", most)
		}
		if all := client.Info(t.Context(), "everything").Val(); strings.Contains(all, "# Debug") {
			t.Error("the debug section came unasked")
		}
	})
}

func TestManyClients(t *testing.T) {
	onEachPoller(t, func(t *testing.T, _ *loop, client *redis.Client) {
		var clients sync.WaitGroup
		for range 20 {
			clients.Go(func() {
				for range 100 {
					client.Incr(t.Context(), "n")
				}
			})
		}
		clients.Wait()
		if n, err := client.Get(t.Context(), "n").Int(); n != 2000 {
			t.Errorf("n is %d: %v", n, err)
		}
	})
}

func TestSlowReaderGetsEverythingAndHoldsNobodyUp(t *testing.T) {
	onEachPoller(t, func(t *testing.T, _ *loop, client *redis.Client) {
		value := strings.Repeat("0123456789abcdef", 1<<20)
		client.Set(t.Context(), "big", value, 0)
		slow := dial(t, client, "GET big\r\nQUIT\r\n")
		if err := client.Ping(t.Context()).Err(); err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(slow); string(got) != "$16777216\r\n"+value+"\r\n+OK\r\n" {
			t.Errorf("got %d bytes: %v", len(got), err)
		}
	})
}

func TestBlockedClients(t *testing.T) {
	onEachPoller(t, func(t *testing.T, _ *loop, client *redis.Client) {
		awaitBlocked := func(count string) {
			for !strings.Contains(client.Info(t.Context(), "clients").Val(), "blocked_clients:"+count) {
				time.Sleep(time.Millisecond)
			}
		}
		if got, _ := io.ReadAll(dial(t, client, "BLPOP q 0.01\r\nQUIT\r\n")); string(got) != "*-1\r\n+OK\r\n" {
			t.Errorf("a timeout gave %q", got)
		}
		leaver := dial(t, client, "BLPOP q 0\r\n")
		awaitBlocked("1")
		stayer := dial(t, client, "BLPOP q 0\r\nQUIT\r\n")
		awaitBlocked("2")
		leaver.Close()
		awaitBlocked("1")
		client.RPush(t.Context(), "q", "job")
		if got, _ := io.ReadAll(stayer); !strings.Contains(string(got), "job") {
			t.Errorf("the client that stayed got %q", got)
		}
	})
}

// A recordingPeer passes on what its connection receives.
type recordingPeer chan string

func (p recordingPeer) Receive(data []byte) { p <- string(data) }
func (p recordingPeer) Closed()             { close(p) }

func TestDial(t *testing.T) {
	onEachPoller(t, func(t *testing.T, l *loop, client *redis.Client) {
		for addr, want := range map[string]string{client.Options().Addr: "+PONG\r\n+OK\r\n", "127.0.0.1:" + servers.FreePort(t): ""} {
			peer, got := make(recordingPeer, 2), ""
			l.post(func() { l.node.Dial(addr, peer).Out().Raw([]byte("PING\r\nQUIT\r\n")) })
			for data := range peer {
				got += data
			}
			if got != want {
				t.Errorf("%s answered %q, want %q", addr, got, want)
			}
		}
	})
}

func TestBusyScriptCanBeKilled(t *testing.T) {
	onEachPoller(t, func(t *testing.T, _ *loop, client *redis.Client) {
		if err := client.ConfigSet(t.Context(), "busy-reply-threshold", "10").Err(); err != nil {
			t.Fatal(err)
		}
		looping := dial(t, client, "EVAL 'while true do end' 0\r\nQUIT\r\n")
		for client.Ping(t.Context()).Err() == nil {
			time.Sleep(time.Millisecond)
		}
		if err := client.ScriptKill(t.Context()).Err(); err != nil {
			t.Fatal(err)
		}
		if got, _ := io.ReadAll(looping); !strings.HasPrefix(string(got), "-ERR Script killed by user") {
			t.Errorf("the script's caller got %q", got)
		}
	})
}
