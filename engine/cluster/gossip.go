package cluster

import (
	"cmp"
	"slices"

	"github.com/redglass/redglass/engine/pubsub"
	"github.com/redglass/redglass/engine/server"
)

// probe keeps a connection to a node open, pings it when that is due, and judges its silence.
func (c *State) probe(m *Member) {
	const second = 1000
	timeout := c.Settings.NodeTimeout
	switch l := m.outbound; {
	case m.Handshake && c.since(m.knownAt) > max(timeout, second):
		c.remove(m)
		return
	case l == nil:
		m.AwaitedSince = cmp.Or(m.AwaitedSince, c.now())
		if m.Host != "" && (c.since(m.dialledAt) >= min(timeout/4, second) || m.HeardAt > m.dialledAt) {
			c.dial(m)
		}
	case m.AwaitedSince == 0 && c.since(m.PongAt) > cmp.Or(c.Settings.PingInterval, timeout/2):
		c.ping(m)
	case m.AwaitedSince != 0 && c.since(m.AwaitedSince) > timeout/2 && c.since(l.openedAt) > timeout:
		l.close() // in case the fault is in the connection and not in the node
	}
	if m.Health == Healthy && !m.Handshake && c.Silence(m) > timeout {
		c.setHealth(m, Suspected, nil)
		c.failIfAgreed(m)
	}
}

// pingQuietest pings, of a few nodes picked by chance, the one that has gone the longest without.
func (c *State) pingQuietest() {
	const draws = 5
	var quietest *Member
	for range draws {
		m := c.Members[c.server.Env.Rand.IntN(len(c.Members))]
		if m.outbound != nil && m.AwaitedSince == 0 && (quietest == nil || m.PongAt < quietest.PongAt) {
			quietest = m
		}
	}
	if quietest != nil {
		c.ping(quietest)
	}
}

func (c *State) ping(m *Member) {
	kind := Ping
	if m.Handshake {
		kind = Meet
	}
	m.AwaitedSince = cmp.Or(m.AwaitedSince, c.now())
	c.beat(m.outbound, kind)
}

// announceToAll tells every node at once of a change to this one.
func (c *State) announceToAll() {
	for _, m := range c.Members {
		c.beat(m.outbound, Pong)
	}
}

// beat sends a heartbeat. Its gossip is about a tenth of the nodes, or three, and all that this one cannot reach.
func (c *State) beat(l *link, kind Kind) {
	if l == nil {
		return
	}
	var room [8]Rumour
	gossip, wanted := room[:0], max(len(c.Members)/10, 3)
	first := c.server.Env.Rand.IntN(len(c.Members))
	for i := range c.Members {
		m := c.Members[(first+i)%len(c.Members)]
		if m == c.Myself || m == l.member || m.Handshake || m.Health == Healthy && (wanted == 0 || m.Host == "") {
			continue
		}
		if gossip = append(gossip, Rumour{m.ID, m.Host, m.Port, m.Health}); m.Health == Healthy {
			wanted--
		}
	}
	c.send(l, &Message{Kind: kind, Gossip: gossip, Bans: c.bans})
}

func (c *State) receive(l *link, m *Message) {
	c.received[m.Kind]++
	sender := c.identify(l, m)
	if sender != nil {
		c.hear(l, sender, m)
	}
	if m.Kind == Ping || m.Kind == Meet {
		c.beat(l, Pong)
	}
}

// identify returns the sender, if it is or may become a member. Strangers are only believed when an administrator has
// introduced one side to the other, so that two clusters never merge by accident.
func (c *State) identify(l *link, m *Message) *Member {
	sender, dialled := c.byID[m.Sender], l.member
	switch {
	case !l.conn.Outbound:
		if c.Settings.AnnounceIP == "" && (m.Kind == Meet || c.Myself.Host == "") {
			c.Myself.Host, _ = server.SplitAddr(l.conn.LocalAddr)
			c.touch()
		}
		if sender == nil && m.Kind == Meet {
			sender = c.welcome(m.Sender, "", m.Port)
		}
	case dialled.Handshake:
		c.remove(dialled)
		if sender == nil {
			sender = c.welcome(m.Sender, dialled.Host, dialled.Port)
		}
	case dialled != sender: // another node has taken its address
		dialled.Host = ""
		l.close()
		c.touch()
		return nil
	}
	if sender == c.Myself {
		return nil
	}
	return sender
}

func (c *State) welcome(id, host string, port int) *Member {
	m := c.add(&Member{ID: id, Host: host, Port: port})
	c.emit(Joined{c, m})
	return m
}

func (c *State) hear(l *link, sender *Member, m *Message) {
	sender.HeardAt = c.now()
	c.adoptEpoch(m.Epoch)
	if m.Run != sender.run || m.Sequence > sender.sequence {
		sender.run, sender.sequence = m.Run, m.Sequence
		c.learnAddress(l, sender, m)
		c.learnRole(l, sender, m)
		c.noteManualFailover(sender, m)
		for _, rumour := range m.Gossip {
			c.learnRumour(sender, rumour)
		}
		for _, ban := range m.Bans {
			c.ban(ban)
		}
	}
	switch m.Kind {
	case Pong:
		if l.conn.Outbound {
			c.answered(sender)
		}
	case Fail:
		if failed := c.byID[m.About.ID]; failed != nil && failed != c.Myself {
			c.setHealth(failed, Failed, sender)
		}
	case Update:
		c.learnHearsay(m.About)
	case VoteRequest:
		c.considerVote(l, sender, m)
	case Vote:
		c.countVote(sender, m.About.Epoch)
	case HandOver:
		c.pauseFor(sender)
	case Publish:
		c.hub.Publish(pubsub.Channels, []byte(m.Channel), []byte(m.Payload))
	case ShardPublish:
		c.hub.Publish(pubsub.Shards, []byte(m.Channel), []byte(m.Payload))
	}
}

func (c *State) adoptEpoch(epoch int64) {
	if epoch > c.Epoch {
		c.Epoch = epoch
		c.touch()
	}
}

func (c *State) learnAddress(l *link, sender *Member, m *Message) {
	if sender.Hostname != m.Hostname || sender.NoFailover != m.NoFailover || sender.Shard != m.Shard {
		sender.Hostname, sender.NoFailover, sender.Shard = m.Hostname, m.NoFailover, m.Shard
		if sender.ID == c.Myself.MasterID {
			c.Myself.Shard = m.Shard
		}
		c.touch()
	}
	if sender.Offset = m.Offset; l.conn.Outbound {
		return
	}
	if l.member == nil {
		sender.inbound.close()
		sender.inbound, l.member = l, sender
	}
	host, _ := server.SplitAddr(l.conn.Addr)
	c.relocate(sender, cmp.Or(m.Host, host), m.Port)
}

func (c *State) relocate(m *Member, host string, port int) {
	if m.Host != host || m.Port != port {
		m.Host, m.Port = host, port
		m.outbound.close()
		c.touch()
	}
}

func (c *State) learnRumour(sender *Member, rumour Rumour) {
	m := c.byID[rumour.ID]
	switch {
	case m == c.Myself:
	case m == nil:
		if rumour.Host != "" && isID(rumour.ID) && !c.isBanned(rumour.ID) {
			c.welcome(rumour.ID, rumour.Host, rumour.Port)
		}
	case rumour.Health == Healthy:
		m.withdrawReport(sender)
		if m.Health != Healthy && rumour.Host != "" {
			c.relocate(m, rumour.Host, rumour.Port) // it may only have moved
		}
	case sender.Serves():
		m.withdrawReport(sender)
		m.Reports = append(m.Reports, Report{sender, c.now()})
		c.failIfAgreed(m)
	}
}

// relay passes on what a client has published: to every node, or for a shard channel to those of this shard.
func (c *State) relay(kind pubsub.Kind, channel, payload []byte) {
	m := &Message{Kind: Publish, Channel: string(channel), Payload: string(payload)}
	if kind == pubsub.Channels {
		c.broadcast(m)
		return
	}
	m.Kind = ShardPublish
	for _, member := range c.Members {
		if c.lead(member) == c.lead(c.Myself) {
			c.send(member.outbound, m)
		}
	}
}

func (m *Member) withdrawReport(by *Member) {
	m.Reports = slices.DeleteFunc(m.Reports, func(r Report) bool { return r.By == by })
}
