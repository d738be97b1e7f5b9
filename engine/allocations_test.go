package engine_test

import (
	"strings"
	"testing"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/resp"
)

func TestReadsAndOverwritesAllocateNothing(t *testing.T) {
	node, err := engine.New(engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	client := node.Session()
	for _, command := range [][]string{
		{"SET", "short", "value"}, {"SET", "long", strings.Repeat("x", 1000), "EX", "100"}, {"INCR", "counter"},
		{"GET", "short"}, {"GET", "long"}, {"GET", "counter"}, {"GET", "missing"},
	} {
		request := resp.AppendCommand(nil, command...)
		if allocations := testing.AllocsPerRun(100, func() {
			client.Feed(request)
			node.Drain()
			client.Sent(len(client.Unsent()))
		}); allocations != 0 {
			t.Errorf("%s %s makes %v allocations", command[0], command[1], allocations)
		}
	}
}
