package persist_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/digest"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/persist/disk"
)

// epoch is later than the deadlines that the public sample files count as passed.
var epoch = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

// A node is an engine with one client.
type node struct {
	*engine.Node
	t      testing.TB
	client *engine.Session
}

func optionsFor(d disk.Disk, settings ...string) engine.Options {
	options := engine.Options{Now: epoch, Disk: d, HostKeepsFiles: d == nil}
	for pair := range slices.Chunk(append([]string{"save", "", "enable-debug-command", "yes"}, settings...), 2) {
		options.Settings = append(options.Settings, config.Pair{Name: pair[0], Value: pair[1]})
	}
	return options
}

func start(t testing.TB, d disk.Disk, settings ...string) *node {
	t.Helper()
	n, err := engine.New(optionsFor(d, settings...))
	if err != nil {
		t.Fatal(err)
	}
	return &node{n, t, n.Session()}
}

func show(v resp.Value) string {
	switch {
	case v.Kind == 0:
		return "(blocked)"
	case v.Kind == resp.Null:
		return "(nil)"
	case v.Kind == resp.Integer:
		return fmt.Sprint(v.Int)
	case !v.IsAggregate():
		return string(v.Text)
	}
	var items []string
	for _, item := range v.Items {
		items = append(items, show(item))
	}
	return "[" + strings.Join(items, " ") + "]"
}

// do runs commands that must not fail, and returns the last reply.
func (n *node) do(commands ...string) (reply string) {
	n.t.Helper()
	for _, command := range commands {
		v := n.client.Do(strings.Fields(command)...)
		if v.Err() != nil || v.Kind == 0 {
			n.t.Fatalf("%s: %s", command, show(v))
		}
		reply = show(v)
	}
	return reply
}

func (n *node) expect(command, want string) {
	n.t.Helper()
	if got := show(n.client.Do(strings.Fields(command)...)); got != want {
		n.t.Fatalf("%s gave %q, want %q", command, got, want)
	}
}

func (n *node) expectInfo(fields ...string) {
	n.t.Helper()
	info, _ := n.Info("persistence")
	for _, field := range fields {
		if !strings.Contains("\n"+string(info), "\n"+field+"\r") {
			n.t.Fatalf("INFO lacks %s:\n%s", field, info)
		}
	}
}

func (n *node) wait(d time.Duration) {
	n.Advance(time.UnixMicro(n.NowMicros()).Add(d))
	n.Drain()
}

func (n *node) finishJobs() {
	for n.Drain(); n.Store.Busy(); {
		n.Drain()
	}
}

func (n *node) digest() string {
	n.t.Helper()
	if err := n.Space.Check(); err != nil {
		n.t.Fatal(err)
	}
	return digest.Of(n.Space).String()
}
