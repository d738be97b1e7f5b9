package interop

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"

	"github.com/redglass/redglass/tests/servers"
)

// patience is generous, as a wait ends as soon as its condition holds.
const patience = time.Minute

func TestMain(m *testing.M) {
	logging.Disable() // go-redis reports each server that a test kills
	os.Exit(m.Run())
}

// A node is a running server and a client of it.
type node struct {
	*servers.Process
	t       *testing.T
	client  *redis.Client
	program servers.Program
}

func start(t *testing.T, program servers.Program, flags ...string) *node {
	t.Helper()
	return connect(t, program, program.Start(t, append([]string{"--repl-diskless-sync-delay", "0"}, flags...)...))
}

func connect(t *testing.T, program servers.Program, p *servers.Process) *node {
	options := &redis.Options{Addr: p.Addr, Protocol: 2, ReadTimeout: patience, PoolSize: 1, MaxRetries: -1}
	n := &node{p, t, redis.NewClient(options), program}
	t.Cleanup(func() {
		if n.client.Close(); t.Failed() {
			t.Logf("%s:\n%s", p.Cmd, p.Log())
		}
	})
	return n
}

// restart starts a node that has ended again, on its port and in its directory.
func (n *node) restart() *node {
	<-n.Exited
	p := n.program.Run(n.t, n.Dir, n.Cmd.Args[len(n.program.Require(n.t)):]...)
	p.AwaitPort(n.t, n.Port)
	return connect(n.t, n.program, p)
}

// try returns the reply to a command as text, or the error.
func (n *node) try(command string) (string, error) {
	var args []any
	for word := range strings.FieldsSeq(command) {
		args = append(args, word)
	}
	reply, err := n.client.Do(n.t.Context(), args...).Result()
	return fmt.Sprint(reply), err
}

// reply is try with the error as text too.
func (n *node) reply(command string) string {
	text, err := n.try(command)
	if err != nil {
		return "error: " + err.Error()
	}
	return text
}

func (n *node) do(commands ...string) (last string) {
	n.t.Helper()
	for _, command := range commands {
		var err error
		if last, err = n.try(command); err != nil {
			n.t.Fatalf("%s: %v", command, err)
		}
	}
	return last
}

// await repeats a command until its reply contains want.
func (n *node) await(command, want string) {
	n.t.Helper()
	eventually(n.t, func() error {
		if got := n.reply(command); !strings.Contains(got, want) {
			return fmt.Errorf("%s on %s lacks %q: %s", command, n.Port, want, got)
		}
		return nil
	})
}

func eventually(t *testing.T, check func() error) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for err := check(); err != nil; err = check() {
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// awaitCopy waits until the node follows a master and has the same data.
func (n *node) awaitCopy(master *node) {
	n.t.Helper()
	n.await("ROLE", master.Port+" connected")
	n.await("DEBUG DIGEST", master.do("DEBUG DIGEST"))
}
