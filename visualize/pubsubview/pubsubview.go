// Package pubsubview draws channels and patterns with their subscribers, and a message fanning out to them.
package pubsubview

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/pubsub"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/trace"
	v "github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/mechanism"
)

// Name is the view's name.
const Name = "pubsub"

const (
	rows = 6
	// maxPaged is how many names of each kind can be paged through.
	maxPaged = 600
)

// A View follows the subscriptions of one node.
type View struct {
	node mechanism.Source
	turn
}

// A turn is what the steps since the last [mechanism.TurnEnded] have told.
type turn struct {
	// caller is running a command of the pubsub family, with so many subscriptions before it.
	caller   *server.Client
	command  string
	before   int
	named    [][]byte
	delivery []link
}

// A topic is a channel, a pattern or a shard channel.
type topic struct {
	kind pubsub.Kind
	name []byte
}

func (t topic) is(other topic) bool { return t.kind == other.kind && bytes.Equal(t.name, other.name) }

func (t topic) id() string { return v.IDOf(v.ID("topic", int(t.kind)), t.name) }

// A link is one subscription.
type link struct {
	topic
	client *server.Client
}

// A picture is what one frame points out: links in a tone, and the message that is on its way.
type picture struct {
	links   []link
	tone    v.Tone
	channel *topic
	message v.Phrase
	// reached is the subscriber that the message is at, if it has left the publisher.
	reached *server.Client
}

// New returns the view of a node.
func New(node mechanism.Source) *View { return &View{node: node} }

// Still implements [mechanism.View].
func (view *View) Still(f *v.Frame) {
	view.draw(f, picture{})
	f.Tell(v.Plain, "pubsub.still")
}

func subscriptions(c *server.Client) int {
	return c.Subscriptions[pubsub.Channels] + c.Subscriptions[pubsub.Patterns] + c.Subscriptions[pubsub.Shards]
}

// Follow implements [mechanism.View].
func (view *View) Follow(step trace.Step, pinned bool) (scene v.Scene) {
	switch s := step.(type) {
	case server.Started:
		if view.turn = (turn{}); s.Call.Command.Group == "pubsub" {
			return view.started(s.Call)
		}
	case pubsub.Delivered:
		to := link{*view.channel(s.Channel), s.To}
		caption, args := "pubsub.delivered", []any{view.node.Who(s.To)}
		if s.Pattern != nil {
			to.topic, caption, args = topic{pubsub.Patterns, s.Pattern}, "pubsub.matched", append(args, v.Data(s.Pattern))
		}
		view.delivery = append(view.delivery[max(len(view.delivery)+1-rows, 0):], to)
		if pinned || view.caller != nil {
			scene = view.scene(v.Routine, view.sending(s.Channel, s.Message, s.To), caption, args...)
			scene.Work = "work.deliveries"
		}
	case pubsub.Published:
		p := view.sending(s.Channel, s.Message, nil)
		if view.delivery = nil; !pinned && view.caller == nil {
			break
		}
		if p.message = (v.Phrase{}); s.Receivers > 0 {
			return view.scene(v.Notable, p, "pubsub.published", s.Receivers)
		}
		p.tone = v.Removed
		return view.scene(v.Notable, p, "pubsub.lost", v.Data(s.Channel))
	case server.Finished:
		return view.finished()
	case mechanism.TurnEnded:
		view.turn = turn{}
	}
	return scene
}

func (view *View) scene(weight v.Weight, p picture, caption string, args ...any) v.Scene {
	return mechanism.Scene(weight, func(f *v.Frame) { view.draw(f, p) }, p.tone, caption, args...)
}

func (view *View) kind() pubsub.Kind {
	switch view.command {
	case "psubscribe", "punsubscribe":
		return pubsub.Patterns
	case "spublish", "ssubscribe", "sunsubscribe":
		return pubsub.Shards
	}
	return pubsub.Channels
}

func (view *View) channel(name []byte) *topic { return &topic{view.kind(), name} }

func (view *View) sending(channel, message []byte, reached *server.Client) picture {
	return picture{view.delivery, v.Added, view.channel(channel), v.Literal(v.Data(message)), reached}
}

func (view *View) started(c *server.Call) v.Scene {
	view.caller, view.command, view.before = c.Client, c.Command.Name, subscriptions(c.Client)
	view.named = slices.Clone(c.Args[1:min(len(c.Args), rows+1)])
	if view.command != "publish" && view.command != "spublish" {
		return v.Scene{}
	}
	p := view.sending(c.Args[1], c.Args[2], nil)
	p.tone = v.Visited
	return view.scene(v.Notable, p, "pubsub.publishing", v.Data(c.Args[1]))
}

func (view *View) finished() (scene v.Scene) {
	c := view.caller
	if view.caller = nil; c == nil {
		return scene
	}
	switch change := subscriptions(c) - view.before; {
	case change > 0:
		p := picture{tone: v.Added}
		for _, name := range view.named {
			p.links = append(p.links, link{*view.channel(name), c})
		}
		return view.scene(v.Notable, p, "pubsub.subscribed", view.node.Who(c), change)
	case change < 0:
		return view.scene(v.Notable, picture{tone: v.Removed}, "pubsub.unsubscribed", view.node.Who(c), -change)
	}
	return scene
}

func (view *View) subscribers(t topic) []*server.Client {
	if e := view.node.PubSub.Topics(t.kind).Peek(t.name); e != nil {
		return e.Value
	}
	return nil
}

func byKindAndName(a, b topic) int {
	return cmp.Or(int(a.kind-b.kind), mechanism.ByName(a.name, b.name))
}

// topics returns the page of topics at a position, with those of the picture among them, and how many there are in all.
func (view *View) topics(at int, p picture) (page []topic, first, total int) {
	var all []topic
	for _, kind := range []pubsub.Kind{pubsub.Channels, pubsub.Patterns, pubsub.Shards} {
		mechanism.Survey(view.node.PubSub.Topics(kind), 0, maxPaged, func(e *dict.Entry[[]*server.Client]) {
			all = append(all, topic{kind, e.Key.Bytes()})
		})
	}
	slices.SortFunc(all, byKindAndName)
	first = v.Page(at, rows, len(all))
	add := func(t topic) {
		if len(page) < rows && !slices.ContainsFunc(page, t.is) {
			page = append(page, t)
		}
	}
	if p.channel != nil {
		add(*p.channel)
	}
	for _, l := range slices.Backward(p.links) {
		add(l.topic)
	}
	for _, t := range all[first:min(first+rows, len(all))] {
		add(t)
	}
	slices.SortFunc(page, byKindAndName)
	return page, first, len(all)
}

// audience returns the subscribers to draw: those of the picture, and then those of the topics.
func (view *View) audience(topics []topic, p picture) (clients []*server.Client) {
	add := func(c *server.Client) {
		if len(clients) < rows && !slices.Contains(clients, c) {
			clients = append(clients, c)
		}
	}
	for _, l := range slices.Backward(p.links) {
		add(l.client)
	}
	for _, t := range topics {
		subscribers := view.subscribers(t)
		for _, c := range subscribers[:min(len(subscribers), rows)] {
			add(c)
		}
	}
	slices.SortStableFunc(clients, view.node.InOrder)
	return clients
}
