package netview

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/cluster"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/sentinel"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/visualize"
)

// A meaning is what the bytes of a packet say.
type meaning struct {
	Rank  Rank
	Tone  visualize.Tone
	Label Label
	// topic has the catalogue entry "net.msg-TOPIC", which takes the sender, the receiver and then args.
	topic string
	args  []any
	// refrain is the same for a signal and its repeats. It is empty if the signal is news each time.
	refrain string
}

// recurring marks a signal that is sent again and again until something changes.
func (m meaning) recurring(detail string) meaning {
	m.refrain = m.topic + " " + detail
	return m
}

// A Label is a few words beside a link, and the width that they need in any language.
type Label struct {
	Text  visualize.Phrase
	Width int
}

// Words makes a label of a phrase.
func Words(width int, id string, args ...any) Label { return Label{visualize.Say(id, args...), width} }

// Code makes a label of bytes from the wire.
func Code(text string) Label {
	const widest = 112
	d := visualize.Data([]byte(text))
	return Label{visualize.Literal(d), min(d.Width(visualize.Small), widest)}
}

// A connection is what it takes to understand the replies on it.
type connection struct {
	asked   Rank
	streams bool // it has carried a PSYNC
}

func heartbeat(topic, word string) meaning { return meaning{Label: Code(word), topic: topic} }

func routine(tone visualize.Tone, topic, word string) meaning {
	return meaning{Rank: Routine, Tone: tone, Label: Code(word), topic: topic}
}

func signal(tone visualize.Tone, topic string, label Label, args ...any) meaning {
	return meaning{Rank: Signal, Tone: tone, Label: label, topic: topic, args: args}
}

// interpret returns the meaning of the most telling thing in a packet, which may hold several.
func (w *Watcher) interpret(p *world.Packet) meaning {
	switch p.Kind {
	case world.Open:
		return heartbeat("open", "SYN")
	case world.Close:
		delete(w.connections, p.Connection)
		return heartbeat("close", "FIN")
	}
	c, best := w.connections[p.Connection], heartbeat("alive", "\n")
	for data, first := bytes.TrimLeft(p.Data, "\n"), true; len(data) > 0; first = false {
		var next meaning
		if next, data = w.readOne(p, &c, data); first || next.Rank > best.Rank {
			best = next
		}
	}
	if p.Outward {
		c.asked = best.Rank
		w.connections[p.Connection] = c
	}
	return best
}

func (w *Watcher) readOne(p *world.Packet, c *connection, data []byte) (m meaning, rest []byte) {
	if frame, rest, err := cluster.ReadMessage(data); err == nil {
		return w.onBus(&frame), rest
	}
	if c.streams && !p.Outward && data[0] == '$' {
		return signal(visualize.Changed, "snapshot", Code("RDB"), len(data)), nil
	}
	v, rest, err := resp.ReadValue(data)
	switch {
	case err != nil:
		return routine(visualize.Visited, "bytes", "…"), nil
	case p.Outward:
		return w.request(p, c, v), rest
	case c.streams && v.Kind == resp.Array && word(v, 0) == "PING":
		return heartbeat("alive", "PING"), rest
	case c.streams && v.Kind == resp.Array:
		return routine(visualize.Added, "stream", word(v, 0)), rest
	}
	return w.reply(p, c, v, rest), rest
}

// word returns an element of an array in upper case, or "".
func word(v resp.Value, i int) string {
	const longest = 32
	if i >= len(v.Items) {
		return ""
	}
	return strings.ToUpper(string(v.Items[i].Text[:min(len(v.Items[i].Text), longest)]))
}

func (w *Watcher) request(p *world.Packet, c *connection, v resp.Value) meaning {
	name := word(v, 0)
	switch {
	case name == "SENTINEL" && word(v, 1) == "IS-MASTER-DOWN-BY-ADDR" && word(v, 5) == "*":
		return signal(visualize.Visited, "ask-down", Words(54, "net.label-ask-down")).recurring("")
	case name == "SENTINEL" && word(v, 1) == "IS-MASTER-DOWN-BY-ADDR":
		return signal(visualize.Visited, "ask-vote", Words(54, "net.label-ask-vote"), word(v, 4)).recurring(word(v, 4))
	case p.From.Port == 0 && name == "ASKING":
		return signal(visualize.Visited, "asking", Code(name)).recurring("")
	case p.From.Port == 0:
		return routine(visualize.Visited, "command", name)
	case name == "SLAVEOF" && word(v, 1) == "NO":
		return signal(visualize.Added, "promote", Code("SLAVEOF NO ONE"))
	case name == "SLAVEOF":
		return signal(visualize.Changed, "follow", Code(name), w.NameOf(word(v, 1)))
	case strings.HasPrefix(name, "RESTORE"):
		return signal(visualize.Changed, "restore", Code("RESTORE"))
	case name == "PSYNC" && len(v.Items) > 2:
		c.streams = true
		if word(v, 1) == "?" {
			return signal(visualize.Visited, "psync-new", Code("PSYNC ? -1"))
		}
		return signal(visualize.Visited, "psync", Code("PSYNC "+word(v, 2)), ShortID(string(v.Items[1].Text)), word(v, 2))
	case name == "REPLCONF" && word(v, 1) == "ACK":
		return heartbeat("ack", "REPLCONF ACK")
	case name == "REPLCONF" && w.isGeneral():
		return signal(visualize.Visited, "replconf", Code(name)).recurring(word(v, 1))
	case name == "PING" && w.isGeneral():
		return signal(visualize.Visited, "greet", Code(name)).recurring("")
	case name == "PUBLISH":
		return heartbeat("hello", "hello")
	case name == "INFO":
		return heartbeat("info", name)
	case name == "PING":
		return heartbeat("ping", name)
	}
	return heartbeat("command", name)
}

// isGeneral reports whether no protocol on top of replication has the stage, so that a handshake is worth following.
func (w *Watcher) isGeneral() bool { return w.view == len(w.views)-1 }

func (w *Watcher) reply(p *world.Packet, c *connection, v resp.Value, rest []byte) meaning {
	code := ""
	if v.Kind == resp.Status || v.Kind == resp.Failure {
		code, _, _ = strings.Cut(string(v.Text), " ")
	}
	switch {
	case code == "FULLRESYNC" && len(rest) > 0:
		return signal(visualize.Changed, "snapshot", Code("FULLRESYNC + RDB"), len(rest))
	case code == "FULLRESYNC":
		return signal(visualize.Changed, "fullresync", Code(code))
	case code == "CONTINUE":
		return signal(visualize.Added, "continue", Code(code), len(rest))
	case code == "MOVED" || code == "ASK":
		number, to := w.redirection(string(v.Text))
		return signal(visualize.Changed, strings.ToLower(code), Code(code), number, to).recurring(number)
	case v.Kind == resp.Failure && c.asked != Heartbeat:
		return signal(visualize.Removed, "refusal", Code(code), visualize.Data(v.Text)).recurring(code)
	case word(v, 0) == "MESSAGE":
		return heartbeat("hello-relayed", "hello")
	case len(v.Items) == 3 && v.Items[0].Kind == resp.Integer && w.record(p.From).isSentinel:
		return w.opinion(p, v.Items[0].Int == 1, string(v.Items[1].Text), v.Items[2].Int)
	}
	m := routine(visualize.Visited, "reply", code)
	if c.asked == Heartbeat {
		m = heartbeat("reply", code)
	}
	if code == "" {
		m.Label = Words(40, "net.label-reply")
	}
	return m
}

// redirection reads the slot and the node out of a MOVED or ASK reply.
func (w *Watcher) redirection(reply string) (number string, to visualize.Datum) {
	_, rest, _ := strings.Cut(reply, " ")
	number, addr, _ := strings.Cut(rest, " ")
	host, _, _ := strings.Cut(addr, ":")
	return number, w.NameOf(host)
}

// opinion is one Sentinel's answer to another.
func (w *Watcher) opinion(p *world.Packet, down bool, leader string, epoch int64) meaning {
	switch round := strconv.FormatInt(epoch, 10); {
	case leader != "*" && w.Find(leader) == p.To:
		return signal(visualize.Added, "vote", Words(88, "net.label-vote", epoch), epoch).recurring(round)
	case leader != "*":
		return signal(visualize.Removed, "no-vote", Words(54, "net.label-no-vote"), w.NameOf(leader), epoch).recurring(round)
	case down:
		return signal(visualize.Changed, "says-down", Words(54, "net.label-says-down")).recurring("")
	}
	return signal(visualize.Visited, "says-up", Words(54, "net.label-says-up")).recurring("")
}

// isStale reports whether a signal changes nothing: an opinion once some Sentinel stands, or a broadcast to a node
// of a cluster that has no vote.
func (w *Watcher) isStale(m *Message) bool {
	switch to := m.To.Node; m.topic {
	case "ask-down", "says-down", "says-up":
		return slices.ContainsFunc(w.World.Machines, isInFailover)
	case "ask-vote", "fail":
		return !w.record(m.From).isSentinel && (to == nil || to.Cluster == nil || !to.Cluster.Myself.Serves())
	}
	return false
}

func isInFailover(m *world.Machine) bool {
	return m.Node != nil && m.Node.Sentinel != nil &&
		slices.ContainsFunc(m.Node.Sentinel.Masters, func(g *sentinel.Master) bool { return g.Failover.Phase != sentinel.Idle })
}

func (w *Watcher) onBus(m *cluster.Message) meaning {
	name := strings.ToUpper(m.Kind.String())
	switch m.Kind {
	case cluster.Ping, cluster.Pong:
		return heartbeat("gossip", name)
	case cluster.Meet:
		return signal(visualize.Added, "meet", Code(name))
	case cluster.Fail:
		return signal(visualize.Removed, "fail", Code(name), w.NameOf(m.About.ID))
	case cluster.VoteRequest:
		return signal(visualize.Visited, "ask-vote", Words(54, "net.label-ask-vote"), m.Epoch)
	case cluster.Vote:
		return signal(visualize.Added, "vote", Words(88, "net.label-vote", m.About.Epoch), m.About.Epoch)
	case cluster.Update:
		return signal(visualize.Changed, "update", Code(name), w.NameOf(m.About.ID))
	}
	return routine(visualize.Visited, "bus", name)
}
