package pubsub

import (
	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/glob"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

// Install adds pub/sub to a server.
func Install(s *server.Server) *Hub {
	h := &Hub{server: s, byClient: map[*server.Client]*[kinds]*dict.Dict[struct{}]{}}
	for kind := range h.topics {
		h.topics[kind] = server.NewIndex[[]*server.Client](s)
	}
	s.AddCommands(server.Group{Name: "pubsub"}, h.commands()...)
	s.Config.Add(eventsSetting(s))
	s.Announce = h.announce
	s.Hooks.Reset = append(s.Hooks.Reset, h.removeAll)
	s.AddInfo("stats", func(info *server.Info) {
		info.Field("pubsub_channels", h.topics[Channels].Len())
		info.Field("pubsub_patterns", h.topics[Patterns].Len())
		info.Field("pubsubshard_channels", h.topics[Shards].Len())
	})
	return h
}

func (h *Hub) commands() []server.Command {
	const (
		asks    = server.PubSub | server.Loading | server.Stale
		listens = asks | server.NoScript | server.WhileSubscribed
		sends   = asks | server.Fast | server.MayReplicate
	)
	shardChannels := server.KeysFrom(1, server.NotKey)
	return []server.Command{{
		Name: "subscribe", Arity: -2, Flags: listens, Run: h.subscribe(Channels),
		Syntax: "channel [channel ...]", Since: "2.0.0", Cost: "O(N)",
		Summary: "Starts receiving what is published on some channels.",
	}, {
		Name: "psubscribe", Arity: -2, Flags: listens, Run: h.subscribe(Patterns),
		Syntax: "pattern [pattern ...]", Since: "2.0.0", Cost: "O(N)",
		Summary: "Starts receiving from every channel whose name fits a pattern.",
	}, {
		Name: "ssubscribe", Arity: -2, Flags: listens, Keys: shardChannels, Run: h.subscribe(Shards),
		Syntax: "shardchannel [shardchannel ...]", Since: "7.0.0", Cost: "O(N)",
		Summary: "Starts receiving from channels that live on one shard of a cluster.",
	}, {
		Name: "unsubscribe", Arity: -1, Flags: listens, Run: h.unsubscribe(Channels),
		Syntax: "[channel [channel ...]]", Since: "2.0.0", Cost: "O(N)",
		Summary: "Leaves some channels, or all of them.",
	}, {
		Name: "punsubscribe", Arity: -1, Flags: listens, Run: h.unsubscribe(Patterns),
		Syntax: "[pattern [pattern ...]]", Since: "2.0.0", Cost: "O(N)",
		Summary: "Drops some patterns, or all of them.",
	}, {
		Name: "sunsubscribe", Arity: -1, Flags: listens, Keys: shardChannels, Run: h.unsubscribe(Shards),
		Syntax: "[shardchannel [shardchannel ...]]", Since: "7.0.0", Cost: "O(N)",
		Summary: "Leaves some shard channels, or all of them.",
	}, {
		Name: "publish", Arity: 3, Flags: sends, Run: h.publish(Channels),
		Syntax: "channel message", Since: "2.0.0", Cost: "O(N+M)",
		Summary: "Sends a message to whoever is subscribed right now.",
	}, {
		Name: "spublish", Arity: 3, Flags: sends, Keys: server.KeyAt(1, server.NotKey), Run: h.publish(Shards),
		Syntax: "shardchannel message", Since: "7.0.0", Cost: "O(N)",
		Summary: "Sends a message to the subscribers of a shard channel.",
	}, {
		Name: "pubsub", Arity: -2, Since: "2.8.0",
		Summary: "Inspects subscriptions.",
	}, {
		Name: "pubsub|channels", Arity: -2, Flags: asks, Run: h.list(Channels), Syntax: "[pattern]", Since: "2.8.0", Cost: "O(N)",
		Summary: "Lists the channels that somebody is subscribed to.",
	}, {
		Name: "pubsub|shardchannels", Arity: -2, Flags: asks, Run: h.list(Shards), Syntax: "[pattern]", Since: "7.0.0", Cost: "O(N)",
		Summary: "Lists the shard channels that somebody is subscribed to.",
	}, {
		Name: "pubsub|numsub", Arity: -2, Flags: asks, Run: h.count(Channels),
		Syntax: "[channel [channel ...]]", Since: "2.8.0", Cost: "O(N)",
		Summary: "Counts each channel's subscribers.",
	}, {
		Name: "pubsub|shardnumsub", Arity: -2, Flags: asks, Run: h.count(Shards),
		Syntax: "[shardchannel [shardchannel ...]]", Since: "7.0.0", Cost: "O(N)",
		Summary: "Counts each shard channel's subscribers.",
	}, {
		Name: "pubsub|numpat", Arity: 2, Flags: asks, Run: h.numpat, Since: "2.8.0", Cost: "O(1)",
		Summary: "Counts the distinct patterns that are subscribed to.",
	}}
}

// The confirmations below go to Out rather than Reply, because they are sent even when replies are off.

func (h *Hub) subscribe(kind Kind) func(*server.Call) error {
	return func(c *server.Call) error {
		if kind == Shards && c.Client.Transaction != nil {
			return resp.Error("ERR SSUBSCRIBE isn't allowed for a DENY BLOCKING client")
		}
		for _, name := range c.Args[1:] {
			h.add(c.Client, kind, name)
			confirm(c.Client.Out(), c.Client, kind, "subscribe", name)
		}
		return nil
	}
}

func (h *Hub) unsubscribe(kind Kind) func(*server.Call) error {
	return func(c *server.Call) error {
		names := c.Args[1:]
		if len(names) == 0 {
			names = h.Names(c.Client, kind)
		}
		if len(names) == 0 {
			confirm(c.Client.Out(), c.Client, kind, "unsubscribe", nil)
		}
		for _, name := range names {
			h.remove(c.Client, kind, name)
			confirm(c.Client.Out(), c.Client, kind, "unsubscribe", name)
		}
		return nil
	}
}

func confirm(w *resp.Writer, client *server.Client, kind Kind, verb string, name []byte) {
	w.Push(3)
	w.BulkString(kind.prefix() + verb)
	if name == nil {
		w.Null()
	} else {
		w.Bulk(name)
	}
	if counts := client.Subscriptions; kind == Shards {
		w.Int(counts[Shards])
	} else {
		w.Int(counts[Channels] + counts[Patterns])
	}
}

func (h *Hub) publish(kind Kind) func(*server.Call) error {
	return func(c *server.Call) error {
		receivers := h.Publish(kind, c.Args[1], c.Args[2])
		if h.Relay != nil {
			h.Relay(kind, c.Args[1], c.Args[2])
		} else {
			c.Targets &= server.ToReplicas
			c.Replicate()
		}
		return c.ReplyInt(receivers)
	}
}

func (h *Hub) list(kind Kind) func(*server.Call) error {
	return func(c *server.Call) error {
		if len(c.Args) > 3 {
			return c.ErrSubcommand()
		}
		names, found := c.Reply.Begin(), 0
		for topic := range h.topics[kind].All() {
			if len(c.Args) == 2 || glob.Match(c.Args[2], topic.Key.Bytes()) {
				c.Reply.Bulk(topic.Key.Bytes())
				found++
			}
		}
		c.Reply.EndArray(names, found)
		return nil
	}
}

func (h *Hub) count(kind Kind) func(*server.Call) error {
	return func(c *server.Call) error {
		c.Reply.Array(2 * len(c.Args[2:]))
		for _, name := range c.Args[2:] {
			subscribers := 0
			if topic := h.topics[kind].Find(name); topic != nil {
				subscribers = len(topic.Value)
			}
			c.Reply.Bulk(name)
			c.Reply.Int(subscribers)
		}
		return nil
	}
}

func (h *Hub) numpat(c *server.Call) error { return c.ReplyInt(h.topics[Patterns].Len()) }
