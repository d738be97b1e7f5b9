package differential

import (
	"bytes"
	"strconv"
	"testing"
	"time"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/server"
)

// ourEngine is a node in this process, on a simulated clock.
type ourEngine struct {
	node    *engine.Node
	now     time.Time
	clients map[string]*server.Client
}

func startEngine(t *testing.T) subject {
	e := &ourEngine{now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC), clients: map[string]*server.Client{}}
	var err error
	e.node, err = engine.New(engine.Options{
		Now:      e.now,
		Settings: []config.Pair{{Name: "enable-debug-command", Value: "yes"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func (e *ourEngine) send(client string, data []byte) {
	if e.clients[client] == nil {
		e.clients[client] = e.node.Accept("127.0.0.1:"+strconv.Itoa(50000+len(e.clients)), "127.0.0.1:6379")
	}
	e.clients[client].Feed(data)
}

func (e *ourEngine) hangUp(client string) {
	e.clients[client].Hangup()
	delete(e.clients, client)
}

func (e *ourEngine) advance(d time.Duration) {
	for end := e.now.Add(d); e.now.Before(end); {
		e.now = e.now.Add(time.Millisecond)
		e.node.Advance(e.now)
		e.drain()
	}
}

func (e *ourEngine) drain() { e.node.Drain() }

func (e *ourEngine) collect() map[string]received {
	e.drain()
	all := map[string]received{}
	for name, client := range e.clients {
		data := bytes.Clone(client.Unsent())
		client.Sent(len(data))
		all[name] = received{data, client.Done()}
		if client.Done() {
			delete(e.clients, name)
		}
	}
	return all
}

func (e *ourEngine) stop() {}
