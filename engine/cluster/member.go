package cluster

import (
	"slices"

	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/slot"
)

// Health is what one node thinks of another.
type Health uint8

// The states of health.
const (
	Healthy Health = iota
	// Suspected is PFAIL: this node alone has waited too long for a reply.
	Suspected
	// Failed is FAIL: a majority of masters has.
	Failed
)

func (h Health) String() string { return [...]string{"ok", "fail?", "fail"}[h] }

// A Member is what a node knows of one node of its cluster. Times are in Unix milliseconds.
type Member struct {
	ID string
	// Host is empty while it is unknown. Hostname is the name that the node announces, if any.
	Host, Hostname string
	Port           int
	// Shard is shared by a master and its replicas, and outlasts failovers.
	Shard string
	// MasterID is empty for a master.
	MasterID string
	// ConfigEpoch is the weight of its claim to Slots.
	ConfigEpoch int64
	Slots       slot.Set
	// Offset is how far its replication stream had got when it was last heard.
	Offset     int64
	NoFailover bool
	// Handshake marks a node that has been met and has not answered yet. Its ID is made up.
	Handshake bool

	Health   Health
	FailedAt int64
	// Reports are the masters that say that they cannot reach it either.
	Reports []Report
	// AwaitedSince is when it began to owe a PONG, or 0. PongAt is its last one, and HeardAt its last message of any kind.
	AwaitedSince, PongAt, HeardAt int64

	// disowned are those of Slots that it no longer claims, and that nobody else has been heard to claim yet.
	disowned           slot.Set
	outbound, inbound  *link
	run                string
	sequence           int64
	knownAt, dialledAt int64
	// votedAt is when this node last voted for a successor to it, and orphanedAt when it lost its last replica.
	votedAt, orphanedAt int64
	hadReplicas         bool
	refusal             string
}

// A Report is one master's word, at a Unix millisecond, that a node does not answer.
type Report struct {
	By *Member
	At int64
}

// Addr returns host:port.
func (m *Member) Addr() string { return server.JoinAddr(m.Host, m.Port) }

// IsReplica reports whether the node follows a master.
func (m *Member) IsReplica() bool { return m.MasterID != "" }

// Serves reports whether the node has slots, which is what gives it a vote.
func (m *Member) Serves() bool { return len(m.Slots) > 0 }

// IsConnected reports whether this node has a bus connection to it.
func (m *Member) IsConnected() bool { return m.outbound != nil && m.outbound.isReady() }

func (m *Member) claimed() slot.Set { return m.Slots.Minus(m.disowned) }

// Member returns the node with that ID, or nil.
func (c *State) Member(id string) *Member { return c.byID[id] }

// MasterOf returns the master of a replica, if that is known, and otherwise nil.
func (c *State) MasterOf(m *Member) *Member { return c.byID[m.MasterID] }

// lead returns the node whose slots a node stands for: its master, or else itself.
func (c *State) lead(m *Member) *Member {
	if master := c.MasterOf(m); master != nil {
		return master
	}
	return m
}

// ReplicasOf returns the nodes that follow a master.
func (c *State) ReplicasOf(master *Member) (replicas []*Member) {
	for _, m := range c.Members {
		if m.MasterID == master.ID {
			replicas = append(replicas, m)
		}
	}
	return replicas
}

// Owner returns the master of a slot, or nil.
func (c *State) Owner(n int) *Member {
	if c.Myself.Slots.Has(n) {
		return c.Myself
	}
	for _, m := range c.Members {
		if m.Slots.Has(n) {
			return m
		}
	}
	return nil
}

// Size counts the masters that have slots.
func (c *State) Size() int { return c.count((*Member).Serves) }

// Majority is more than half of them, reachable or not.
func (c *State) Majority() int { return c.Size()/2 + 1 }

// Offset returns how far a node's replication stream has got, as far as this one knows.
func (c *State) Offset(m *Member) int64 {
	if m == c.Myself {
		return c.server.Offset
	}
	return m.Offset
}

func (c *State) count(matches func(*Member) bool) (n int) {
	for _, m := range c.Members {
		if matches(m) {
			n++
		}
	}
	return n
}

func (c *State) slotsThatAre(health Health) (slots int) {
	for _, m := range c.Members {
		if m.Health == health {
			slots += m.Slots.Len()
		}
	}
	return slots
}

func (c *State) add(m *Member) *Member {
	if m.knownAt = c.now(); m.Shard == "" {
		m.Shard = m.ID
	}
	c.Members, c.byID[m.ID] = append(c.Members, m), m
	c.touch()
	return m
}

func (c *State) remove(m *Member) {
	m.outbound.close()
	m.inbound.close()
	c.Members = slices.DeleteFunc(c.Members, func(other *Member) bool { return other == m })
	c.Moves = slices.DeleteFunc(c.Moves, func(move Move) bool { return move.Peer == m })
	delete(c.byID, m.ID)
	for _, other := range c.Members {
		other.withdrawReport(m)
	}
	c.touch()
}

// A Ban keeps gossip from bringing back a node that was forgotten, until a Unix millisecond.
type Ban struct {
	ID    string
	Until int64
}

func (c *State) isBanned(id string) bool {
	return slices.ContainsFunc(c.bans, func(b Ban) bool { return b.ID == id })
}

// ban forgets a node, unless that is this one or its master.
func (c *State) ban(b Ban) {
	if m := c.byID[b.ID]; m != nil && m != c.Myself && m.ID != c.Myself.MasterID {
		c.remove(m)
		c.bans = append(c.bans, b)
	}
}
