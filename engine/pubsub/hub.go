// Package pubsub is channels, patterns and shard channels, and the keyspace events that are published on them.
// A message goes to whoever is subscribed at that moment, and is stored nowhere.
package pubsub

import (
	"slices"

	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/glob"
	"github.com/redglass/redglass/engine/server"
)

// A Kind is one of the three namespaces of subscriptions. It indexes server.Client.Subscriptions.
type Kind int

// The kinds.
const (
	Channels Kind = iota
	Patterns
	Shards
	kinds
)

// prefix is what the kind's commands and messages start with.
func (k Kind) prefix() string { return [...]string{"", "p", "s"}[k] }

// A Hub is the subscriptions of one node.
type Hub struct {
	// Relay, if set, is given what clients publish, for a cluster to pass on.
	Relay func(kind Kind, channel, message []byte)

	server *server.Server
	// topics has each name's subscribers in the order that they came, and byClient each subscriber's names.
	topics   [kinds]*dict.Dict[[]*server.Client]
	byClient map[*server.Client]*[kinds]*dict.Dict[struct{}]
}

// Delivered is the step in which a message was written to one subscriber. Pattern is nil unless one matched.
type Delivered struct {
	To                        *server.Client
	Pattern, Channel, Message []byte
}

// Published is the step in which a message had gone to all of its receivers.
type Published struct {
	Channel, Message []byte
	Receivers        int
}

// Topics returns the names of a kind, each with its subscribers. It is for reading only.
func (h *Hub) Topics(kind Kind) *dict.Dict[[]*server.Client] { return h.topics[kind] }

// Names returns what a client is subscribed to.
func (h *Hub) Names(client *server.Client, kind Kind) (names [][]byte) {
	if own := h.byClient[client]; own != nil {
		for e := range own[kind].All() {
			names = append(names, e.Key.Bytes())
		}
	}
	return names
}

func (h *Hub) add(client *server.Client, kind Kind, name []byte) {
	own := h.byClient[client]
	if own == nil {
		own = new([kinds]*dict.Dict[struct{}])
		for kind := range own {
			own[kind] = server.NewIndex[struct{}](h.server)
		}
		h.byClient[client] = own
	}
	if _, added := own[kind].Put(name); added {
		topic, _ := h.topics[kind].Put(name)
		topic.Value = append(topic.Value, client)
		client.Subscriptions[kind]++
	}
}

func (h *Hub) remove(client *server.Client, kind Kind, name []byte) {
	if own := h.byClient[client]; own == nil || own[kind].Delete(name) == nil {
		return
	}
	topic := h.topics[kind].Find(name)
	topic.Value = slices.DeleteFunc(topic.Value, func(c *server.Client) bool { return c == client })
	if len(topic.Value) == 0 {
		h.topics[kind].Delete(name)
		h.topics[kind].ShrinkIfSparse()
	}
	if client.Subscriptions[kind]--; !client.IsSubscribed() {
		delete(h.byClient, client)
	}
}

func (h *Hub) removeAll(client *server.Client) {
	for kind := range kinds {
		for _, name := range h.Names(client, kind) {
			h.remove(client, kind, name)
		}
	}
}

// Drop unsubscribes everybody from one name and tells them, as when a shard channel's slot moves away.
func (h *Hub) Drop(kind Kind, name []byte) {
	if topic := h.topics[kind].Find(name); topic != nil {
		for _, client := range slices.Clone(topic.Value) {
			h.remove(client, kind, name)
			confirm(client.Push(), client, kind, "unsubscribe", name)
		}
	}
}

// Publish sends a message to a channel or a shard channel, and returns how many subscriptions received it.
func (h *Hub) Publish(kind Kind, channel, message []byte) int {
	var receivers []*server.Client
	if topic := h.topics[kind].Find(channel); topic != nil {
		receivers = append(receivers, topic.Value...)
		h.deliver(topic.Value, kind, nil, channel, message)
	}
	if kind == Channels && h.topics[Patterns].Len() > 0 {
		for topic := range h.topics[Patterns].All() {
			if pattern := topic.Key.Bytes(); glob.Match(pattern, channel) {
				receivers = append(receivers, topic.Value...)
				h.deliver(topic.Value, Patterns, pattern, channel, message)
			}
		}
	}
	if h.server.Trace.On() {
		h.server.Trace.Emit(Published{channel, message, len(receivers)})
	}
	for _, client := range receivers {
		client.EnforceOutputLimit() // only now, as closing a client changes the topics
	}
	return len(receivers)
}

func (h *Hub) deliver(clients []*server.Client, kind Kind, pattern, channel, message []byte) {
	for _, client := range clients {
		w := client.Push()
		if kind == Patterns {
			w.Push(4)
			w.BulkString("pmessage")
			w.Bulk(pattern)
		} else {
			w.Push(3)
			w.BulkString(kind.prefix() + "message")
		}
		w.Bulk(channel)
		w.Bulk(message)
		if h.server.Trace.On() {
			h.server.Trace.Emit(Delivered{client, pattern, channel, message})
		}
	}
}
