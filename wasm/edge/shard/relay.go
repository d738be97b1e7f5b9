package shard

import (
	"github.com/redglass/redglass/engine/pubsub"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/wasm/edge/router"
	"github.com/redglass/redglass/wasm/edge/wire"
)

// A relay holds the commands that an event leaves for other shards.
type relay struct {
	outgoing [router.MaxShards][]byte
	// listener hears this shard's keyspace events, or is nil.
	listener *server.Client
}

// relayMessages passes what scripts, transactions and keyspace events publish here to where the subscribers are.
func (s *Shard) relayMessages() {
	if s.index == router.Home {
		return
	}
	s.PubSub.Relay = func(kind pubsub.Kind, channel, message []byte) {
		if kind == pubsub.Shards {
			s.publishAtHome("SPUBLISH", channel, message)
		} else if s.listener == nil || !isKeyspaceChannel(channel) {
			s.publishAtHome("PUBLISH", channel, message)
		}
	}
	if s.Events != 0 {
		s.listener = s.Internal(server.Normal)
		s.listener.Feed(resp.AppendCommand(nil, "PSUBSCRIBE", "__keyspace@*", "__keyevent@*"))
		s.listener.TakeOutput()
	}
}

func (s *Shard) publishAtHome(command string, channel, message []byte) {
	s.outgoing[router.Home] = resp.AppendCommand(s.outgoing[router.Home], []byte(command), channel, message)
}

func (s *Shard) forward() {
	if s.listener != nil {
		for heard := s.listener.TakeOutput(); len(heard) > 0; {
			var event resp.Value
			event, heard, _ = resp.ReadValue(heard)
			s.publishAtHome("PUBLISH", event.Items[2].Text, event.Items[3].Text)
		}
	}
	for peer, commands := range s.outgoing[:s.shards] {
		if len(commands) > 0 {
			s.Out.Add(wire.Action{Kind: wire.Forward, ID: uint32(peer), Body: commands})
			s.outgoing[peer] = nil
		}
	}
}
