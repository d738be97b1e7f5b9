// Package native runs the binary as its users do.
package native

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/redglass/redglass/tests/servers"
)

func connect(t *testing.T, network, addr string) func(command ...any) any {
	client := redis.NewClient(&redis.Options{Network: network, Addr: addr, Protocol: 2})
	t.Cleanup(func() { client.Close() })
	return func(command ...any) any {
		t.Helper()
		reply, err := client.Do(t.Context(), command...).Result()
		if err != nil {
			t.Fatalf("%v: %v", command, err)
		}
		return reply
	}
}

func TestDefaultsAreSafe(t *testing.T) {
	port := servers.FreePort(t)
	server := servers.Redglass.Run(t, t.TempDir(), "--port", port)
	server.AwaitPort(t, port)
	do := connect(t, "tcp", server.Addr)
	for name, want := range map[string]string{"bind": "127.0.0.1 -::1", "enable-debug-command": "no", "protected-mode": "yes"} {
		if got := do("CONFIG", "GET", name).([]any)[1]; got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestDataOutlivesTheProcess(t *testing.T) {
	for name, c := range map[string]struct {
		flags  string
		signal os.Signal
	}{
		"a snapshot on SIGTERM":  {"--save 3600 1", syscall.SIGTERM},
		"a snapshot on SIGINT":   {"--save 3600 1", os.Interrupt},
		"the AOF after SIGKILL":  {"--appendonly yes --appendfsync always", os.Kill},
		"everysec after SIGKILL": {"--appendonly yes", os.Kill},
	} {
		t.Run(name, func(t *testing.T) {
			flags := append(strings.Fields(c.flags), "--dir", t.TempDir())
			first := servers.Redglass.Start(t, flags...)
			connect(t, "tcp", first.Addr)("RPUSH", "list", "a", "b")
			if err := first.Cmd.Process.Signal(c.signal); err != nil {
				t.Fatal(err)
			}
			if <-first.Exited; c.signal != os.Kill && !first.Cmd.ProcessState.Success() {
				t.Errorf("%v:\n%s", first.Cmd.ProcessState, first.Log())
			}
			if got := connect(t, "tcp", servers.Redglass.Start(t, flags...).Addr)("LLEN", "list"); got != int64(2) {
				t.Errorf("the list has %v elements", got)
			}
		})
	}
}

func TestRefusesToStart(t *testing.T) {
	damaged := t.TempDir()
	if err := os.WriteFile(filepath.Join(damaged, "dump.rdb"), []byte("REDIS0011\x00\x05ab"), 0o600); err != nil {
		t.Fatal(err)
	}
	for flags, want := range map[string]string{
		"--no-such-setting 1": "no-such-setting",
		"--port 70000":        "between 0 and 65535",
		"--port 0":            "nowhere to listen",
		"--port " + servers.Redglass.Start(t).Port:   "address already in use",
		"--dir " + filepath.Join(damaged, "nowhere"): "no such file or directory",
		"--dir " + damaged:                           "dump.rdb",
	} {
		server := servers.Redglass.Run(t, t.TempDir(), strings.Fields("--port "+servers.FreePort(t)+" "+flags)...)
		if <-server.Exited; server.Cmd.ProcessState.ExitCode() != 1 || !strings.Contains(server.Log(), want) {
			t.Errorf("%s: %v:\n%s", flags, server.Cmd.ProcessState, server.Log())
		}
	}
}

func TestHelpAndVersion(t *testing.T) {
	for flag, want := range map[string]string{"--help": "Usage:", "--version": "v=7.2.11"} {
		server := servers.Redglass.Run(t, t.TempDir(), flag)
		if <-server.Exited; !server.Cmd.ProcessState.Success() || !strings.Contains(server.Log(), want) {
			t.Errorf("%s: %v:\n%s", flag, server.Cmd.ProcessState, server.Log())
		}
	}
}

func TestConfigFileIsReadAndRewritten(t *testing.T) {
	dir, port, nextPort := t.TempDir(), servers.FreePort(t), servers.FreePort(t)
	conf := filepath.Join(dir, "redis.conf")
	if err := os.WriteFile(conf, []byte("# mine\nport "+port+"\nunixsocket r.sock\nunixsocketperm 700\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	server := servers.Redglass.Run(t, dir, "redis.conf")
	server.AwaitPort(t, port)
	connect(t, "tcp", server.Addr)("CONFIG", "SET", "port", nextPort, "maxmemory", "10mb")
	if conn, err := net.Dial("tcp", server.Addr); err == nil {
		conn.Close()
		t.Error("the old port is still open")
	}
	connect(t, "unix", filepath.Join(dir, "r.sock"))("CONFIG", "REWRITE")
	server.Kill()

	server = servers.Redglass.Run(t, dir, "redis.conf")
	server.AwaitPort(t, nextPort)
	if got := connect(t, "tcp", server.Addr)("CONFIG", "GET", "maxmemory").([]any)[1]; got != "10485760" {
		t.Errorf("maxmemory is %v after a restart", got)
	}
	text, _ := os.ReadFile(conf)
	if info, err := os.Stat(conf); err != nil || info.Mode() != 0o600 || !strings.HasPrefix(string(text), "# mine\n") {
		t.Errorf("the file became %v %v:\n%s", info, err, text)
	}
}

func TestRedisToolsWork(t *testing.T) {
	port := servers.Redglass.Start(t).Port
	for command, want := range map[string]string{
		"redis-cli --no-raw HSET h f v":  "(integer) 1",
		"redis-cli --bigkeys":            "Sampled",
		"redis-benchmark -q -n 200 -P 4": "MSET (10 keys): ",
	} {
		words := strings.Fields(command)
		output, err := exec.Command(servers.Tool(t, words[0]), append([]string{"-p", port}, words[1:]...)...).CombinedOutput()
		if err != nil || !strings.Contains(string(output), want) || strings.Contains(string(output), "WARNING") {
			t.Errorf("%s: %v\n%s", command, err, output)
		}
	}
}
