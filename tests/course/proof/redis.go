package proof

import (
	"bytes"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/tests/servers"
	"github.com/redglass/redglass/ui/experiment"
)

// settleTime is how long silence has to last to count as silence.
const settleTime = 100 * time.Millisecond

// Redis is the rig of one real server.
type Redis struct {
	t         *testing.T
	dir, conf string
	process   *servers.Process
	conns     []*realConn
	// arrivals carries what the connections' readers hear to the runner's goroutine.
	arrivals chan func()
	// onTime is what the clock would say if nothing but waiting had taken any time since the server started.
	onTime time.Time
}

// NewRedis makes a rig that ends with the test.
func NewRedis(t *testing.T) *Redis {
	r := &Redis{t: t, dir: t.TempDir(), conf: filepath.Join(t.TempDir(), "redis.conf"), arrivals: make(chan func(), 1024)}
	t.Cleanup(r.crash)
	return r
}

// Start implements [experiment.Rig].
func (r *Redis) Start(_, conf string) (string, error) {
	if err := os.WriteFile(r.conf, []byte(conf+"\n"), 0o600); err != nil {
		return "", err
	}
	r.restart()
	r.onTime = time.Now()
	return "127.0.0.1", nil
}

func (r *Redis) lateness() time.Duration { return time.Since(r.onTime) }

func (r *Redis) restart() {
	r.crash()
	port := servers.FreePort(r.t)
	r.process = servers.Redis7.Run(r.t, r.dir, r.conf, "--bind", "127.0.0.1", "--port", port)
	r.process.AwaitPort(r.t, port)
	for start := time.Now(); !strings.Contains(r.process.Log(), "Ready to accept"); time.Sleep(time.Millisecond) {
		if time.Since(start) > time.Minute {
			r.t.Fatalf("Redis has not loaded its data:\n%s", r.process.Log())
		}
	}
}

// crash also ends a child that is saving, which the simulated crash takes with it too.
func (r *Redis) crash() {
	if r.process == nil {
		return
	}
	pid := strconv.Itoa(r.process.Cmd.Process.Pid)
	children, _ := os.ReadFile("/proc/" + pid + "/task/" + pid + "/children") // elsewhere a child ends in its own time
	r.process.Kill()
	for _, child := range bytes.Fields(children) {
		id, _ := strconv.Atoi(string(child)) // the kernel wrote it
		if process, err := os.FindProcess(id); err == nil && id > 0 {
			_ = process.Kill() // it may have finished
		}
	}
	for _, c := range r.conns {
		c.Close()
	}
	r.process, r.conns = nil, nil
}

type realConn struct {
	net.Conn
	listener world.Listener
}

func (c *realConn) Write(data []byte) (int, error) {
	if c.Conn == nil {
		return 0, net.ErrClosed
	}
	return c.Conn.Write(data)
}

func (c *realConn) Close() error {
	if c.listener.Closed(); c.Conn != nil {
		c.Conn.Close()
	}
	return nil
}

// Dial implements [experiment.Rig].
func (r *Redis) Dial(_, _ string, to world.Listener) io.WriteCloser {
	c := &realConn{listener: to}
	if r.process == nil {
		return c
	}
	conn, err := net.Dial("tcp", r.process.Addr)
	if err != nil {
		return c
	}
	c.Conn, r.conns = conn, append(r.conns, c)
	go r.read(conn, to)
	return c
}

func (r *Redis) read(conn net.Conn, to world.Listener) {
	buf := make([]byte, 1<<20)
	for open := true; open; {
		n, err := conn.Read(buf)
		data, arrival := bytes.Clone(buf[:n]), to.Closed
		if open = err == nil; open {
			arrival = func() { to.Receive(data) }
		}
		select {
		case r.arrivals <- arrival:
		case <-r.t.Context().Done():
			return
		}
	}
}

// Wait implements [experiment.Rig].
func (r *Redis) Wait(limit time.Duration, done func() bool) {
	for timeout := time.After(limit); !done(); {
		select {
		case arrival := <-r.arrivals:
			arrival()
		case <-timeout:
			r.onTime = r.onTime.Add(limit)
			return
		}
	}
}

// Settle implements [experiment.Rig].
func (r *Redis) Settle() { r.Wait(settleTime, func() bool { return false }) }

// Act implements [experiment.Rig].
func (r *Redis) Act(_, _ string, event []string) (reply resp.Value, err error) {
	switch event[0] {
	case "crash":
		r.crash()
	case "restart":
		r.restart()
	case "files":
		var names []resp.Value
		err = fs.WalkDir(os.DirFS(r.dir), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				names = append(names, experiment.Text(name))
			}
			return err
		})
		reply = experiment.List(names)
	case "file", "truncate":
		path := filepath.Join(r.dir, event[1])
		content, err := os.ReadFile(path)
		if err != nil || event[0] == "file" {
			return experiment.Text(string(content)), err
		}
		return reply, os.Truncate(path, int64(max(len(content)-experiment.Number(event[2]), 0)))
	}
	return reply, err
}
