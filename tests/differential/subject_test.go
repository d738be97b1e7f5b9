package differential

import (
	"bufio"
	"errors"
	"flag"
	"io"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/tests/servers"
)

var record = flag.Bool("record", false, "rewrite the expected replies from real Redis")

// A subject is a server under test. Its clients have names, and connect when they first send.
type subject interface {
	send(client string, data []byte)
	hangUp(client string)
	advance(time.Duration)
	// collect lets the server do all it can, and returns what each client has received since the last call.
	collect() map[string]received
	stop()
}

type received struct {
	data   []byte
	closed bool
}

// realRedis is a Redis process.
type realRedis struct {
	t       *testing.T
	process *servers.Process
	clients map[string]*net.TCPConn
	pacer   *bufio.ReadWriter
	unread  int // bytes that the server may not have read yet
}

func startRedis(t *testing.T, program servers.Program) subject {
	return &realRedis{t: t, process: program.Start(t), clients: map[string]*net.TCPConn{}}
}

func (r *realRedis) dial() *net.TCPConn {
	conn, err := net.Dial("tcp", r.process.Addr)
	if err != nil {
		r.t.Fatalf("%v\n%s", err, r.process.Log())
	}
	r.t.Cleanup(func() { conn.Close() })
	return conn.(*net.TCPConn)
}

func (r *realRedis) send(client string, data []byte) {
	if r.clients[client] == nil {
		r.clients[client] = r.dial()
	}
	if _, err := r.clients[client].Write(data); err != nil {
		r.t.Fatal(err)
	}
	r.unread += len(data)
}

func (r *realRedis) hangUp(client string) {
	r.clients[client].Close()
	delete(r.clients, client)
}

func (r *realRedis) advance(d time.Duration) { time.Sleep(d) }

func (r *realRedis) stop() { r.process.Kill() }

func (r *realRedis) collect() map[string]received {
	const (
		turnsToSettle = 4 // accept, read, serve the unblocked, write
		readPerTurn   = 4096
	)
	all := map[string]received{}
	for turns := turnsToSettle + r.unread/readPerTurn; turns > 0; turns-- {
		r.awaitTurn()
		for _, client := range slices.Sorted(maps.Keys(r.clients)) {
			data, closed := r.readWaiting(r.clients[client])
			if len(data) > 0 || closed {
				all[client] = received{append(all[client].data, data...), closed}
				turns = max(turns, turnsToSettle)
			}
			if closed {
				r.hangUp(client)
			}
		}
	}
	r.unread = 0
	return all
}

// awaitTurn returns after a turn of the server's event loop. An unknown command is answered even while clients
// are paused or need a password, and MONITOR does not show it.
func (r *realRedis) awaitTurn() {
	for {
		if r.pacer == nil {
			conn := r.dial()
			r.pacer = bufio.NewReadWriter(bufio.NewReader(conn), bufio.NewWriter(conn))
		}
		_, _ = r.pacer.WriteString("pace\r\n") // Flush reports the error
		if r.pacer.Flush() == nil {
			if _, err := r.pacer.ReadString('\n'); err == nil {
				return
			}
		}
		r.pacer = nil // CLIENT KILL took it
	}
}

func (r *realRedis) readWaiting(conn *net.TCPConn) (data []byte, closed bool) {
	raw, err := conn.SyscallConn()
	if err == nil {
		err = raw.Read(func(fd uintptr) bool {
			data, err = io.ReadAll(nonblocking(fd))
			closed = !errors.Is(err, syscall.EAGAIN)
			return true
		})
	}
	if err != nil {
		r.t.Fatal(err)
	}
	return data, closed
}

type nonblocking int

func (fd nonblocking) Read(buf []byte) (int, error) {
	n, err := syscall.Read(int(fd), buf)
	if n == 0 && err == nil {
		err = io.EOF
	}
	return max(n, 0), err
}

// eachFile runs test on every text file in a directory of testdata.
func eachFile(t *testing.T, directory string, test func(t *testing.T, path string)) {
	paths, err := filepath.Glob(filepath.Join("testdata", directory, "*.txt"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files in %s: %v", directory, err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(t *testing.T) { test(t, path) })
	}
}

func readLines(t *testing.T, path string) []string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimRight(string(text), "\n"), "\n")
}

func writeLines(t *testing.T, path string, lines []string) {
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
}

const wantsRedis8 = "redis 8"

// oracleFor returns the Redis that a file is compared with.
func oracleFor(lines []string) servers.Program {
	if slices.Contains(lines, wantsRedis8) {
		return servers.Redis8
	}
	return servers.Redis7
}

func isRemark(line string) bool {
	return line == "" || line[0] == '#' || line == wantsRedis8
}

func splitWords(t *testing.T, text string) []string {
	args, ok := resp.SplitArgs([]byte(text))
	if !ok {
		t.Fatalf("unbalanced quotes in %s", text)
	}
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = string(arg)
	}
	return words
}
