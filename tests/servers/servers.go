// Package servers starts real Redis, and our own binary, on free loopback ports for tests and benchmarks.
package servers

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// A Program finds, installs or builds a server, and returns the command line that starts it.
type Program func() ([]string, error)

// The programs. Redis7 is the oracle; Redis8 answers for the commands that 7.2 lacks.
var (
	Redis7   Program = sync.OnceValues(func() ([]string, error) { return tool("redis7") })
	Redis8   Program = sync.OnceValues(func() ([]string, error) { return tool("redis8") })
	Redglass Program = sync.OnceValues(buildRedglass)
)

// Root returns the top directory of the repository.
func Root() string {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "."
	}
	return filepath.Dir(strings.TrimSpace(string(goMod)))
}

func tool(name string) ([]string, error) {
	path, err := output(filepath.Join(Root(), ".ci", "tool"), name)
	return []string{path}, err
}

func buildRedglass() ([]string, error) {
	binary := filepath.Join(Root(), ".cache", "redglass")
	_, err := output("go", "build", "-o", binary, "./cmd/redglass")
	return []string{binary, "server"}, err
}

func output(name string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stderr = Root(), &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s%w", &stderr, err)
	}
	return strings.TrimSpace(string(stdout)), nil
}

// Require returns the program's command line. Where real Redis cannot be installed it skips the test, which
// `make test` announces, unless REQUIRE_REDIS is set.
func (p Program) Require(t testing.TB) []string {
	t.Helper()
	if runtime.GOARCH == "wasm" {
		t.Skip("wasm cannot start a process; the native run covers this test")
	}
	command, err := p()
	if err != nil && command[0] == "" && os.Getenv("REQUIRE_REDIS") == "" {
		t.Skipf("real Redis is not available: %v", err)
	} else if err != nil {
		t.Fatal(err)
	}
	return command
}

// Tool returns the path of a program that comes with Redis 7, such as redis-cli or redis-check-rdb.
func Tool(t testing.TB, name string) string {
	t.Helper()
	return filepath.Join(filepath.Dir(Redis7.Require(t)[0]), name)
}

// A Process is a running server.
type Process struct {
	Addr, Port, Dir string
	Cmd             *exec.Cmd
	// Exited is closed when the process has ended.
	Exited <-chan struct{}

	log string
}

// Start runs the program until the test ends, in an empty directory, without snapshots and with DEBUG enabled.
// The flags come last, so they can override any of that. It returns once the server takes connections.
func (p Program) Start(t testing.TB, flags ...string) *Process {
	t.Helper()
	port, dir := FreePort(t), t.TempDir()
	defaults := []string{"--bind", "127.0.0.1", "--port", port, "--dir", dir, "--save", "", "--enable-debug-command", "yes"}
	process := p.Run(t, dir, append(defaults, flags...)...)
	process.AwaitPort(t, port)
	return process
}

// Run is Start with no flags of its own and no waiting.
func (p Program) Run(t testing.TB, dir string, args ...string) *Process {
	t.Helper()
	command := p.Require(t)
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd := exec.Command(command[0], append(command[1:len(command):len(command)], args...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, log, log
	forking.Lock()
	err = cmd.Start()
	forking.Unlock()
	if err != nil {
		t.Fatal(err)
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // the outcome stays in cmd.ProcessState
		close(exited)
	}()
	process := &Process{Dir: dir, Cmd: cmd, Exited: exited, log: log.Name()}
	t.Cleanup(process.Kill)
	return process
}

// AwaitPort waits until the process takes connections on port, and records that as its address.
func (p *Process) AwaitPort(t testing.TB, port string) {
	t.Helper()
	p.Port, p.Addr = port, net.JoinHostPort("127.0.0.1", port)
	timeout := time.After(30 * time.Second)
	for {
		if conn, err := net.Dial("tcp", p.Addr); err == nil {
			conn.Close()
			return
		}
		select {
		case <-p.Exited:
			t.Fatalf("%s ended at once:\n%s", p.Cmd, p.Log())
		case <-timeout:
			t.Fatalf("%s does not listen:\n%s", p.Cmd, p.Log())
		case <-time.After(time.Millisecond):
		}
	}
}

// Kill ends the process as a crash would, and waits for that.
func (p *Process) Kill() {
	_ = p.Cmd.Process.Kill() // it may have ended by itself
	<-p.Exited
}

// Log returns what the process has printed.
func (p *Process) Log() string {
	text, err := os.ReadFile(p.log)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

// forking keeps FreePort apart from the start of a process, which holds a copy of every open listener until it execs.
var forking sync.Mutex

// FreePort returns a loopback port that nothing listens on.
func FreePort(t testing.TB) string {
	t.Helper()
	forking.Lock()
	defer forking.Unlock()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}
