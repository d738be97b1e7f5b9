package expiry_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/expiry"
	"github.com/redglass/redglass/engine/trace"
)

var start = time.Unix(1_700_000_000, 0)

func nodeWith(t *testing.T, lasting, expiring int) *engine.Node {
	node, err := engine.New(engine.Options{Now: start})
	if err != nil {
		t.Fatal(err)
	}
	s := node.Session()
	for i := range lasting + expiring {
		ttl := "1"
		if i < lasting {
			ttl = "1000000"
		}
		s.Do("SET", fmt.Sprint(i), "v", "PX", ttl)
	}
	return node
}

func TestFewExpiredKeysGetOneRoundATickYetAllAreReached(t *testing.T) {
	node := nodeWith(t, 2000, 20)
	var rounds []expiry.RoundEnded
	node.Trace.Attach(trace.ObserverFunc(func(step trace.Step) {
		if round, ok := step.(expiry.RoundEnded); ok {
			rounds = append(rounds, round)
		}
	}))
	node.Advance(start.Add(time.Second))
	if len(rounds) != 1 || rounds[0].Checked < 20 || rounds[0].Checked > 30 {
		t.Fatalf("%+v", rounds)
	}
	for range 110 {
		node.Advance(node.NextWake())
	}
	if node.Space.Len() != 2000 {
		t.Fatalf("%d keys after a full sweep", node.Space.Len())
	}
}

func TestAMassExpiryIsSpreadOverTurns(t *testing.T) {
	node := nodeWith(t, 0, 30_000)
	node.Advance(start.Add(time.Second))
	afterSlow := node.Space.Len()
	node.Drain()
	if afterSlow < 4900 || afterSlow > 5000 || afterSlow-node.Space.Len() < 1000 || afterSlow-node.Space.Len() > 1100 {
		t.Fatalf("%d keys after the slow cycle, %d after the fast one", afterSlow, node.Space.Len())
	}
}
