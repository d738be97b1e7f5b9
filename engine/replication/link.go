package replication

import (
	"strconv"

	"github.com/redglass/redglass/engine/server"
)

// A Phase is how far a replica has got with its master.
type Phase uint8

// The phases.
const (
	Disconnected Phase = iota
	Greeting
	Transferring
	Connected
)

func (p Phase) String() string { return [...]string{"connect", "handshake", "sync", "connected"}[p] }

// A Link is a replica's connection to its master.
type Link struct {
	Host  string
	Port  int
	Phase Phase
	// DownSince is the Unix millisecond at which the link broke, or 0 if it has never been up.
	DownSince int64

	state     *State
	handshake *handshake     // until Connected
	client    *server.Client // from then on
	// unapplied is the start of a transaction, which must not count towards the offset before its EXEC has come.
	unapplied []byte
	synced    int64
}

// LastHeard returns the Unix millisecond at which the master last sent anything, or the link broke.
func (l *Link) LastHeard() int64 {
	if l.Phase == Connected {
		return l.client.LastActive
	}
	return l.DownSince
}

// IsInStep reports whether the node is following its master, and has got as far as offset.
func (r *State) IsInStep(offset int64) bool {
	return r.Master != nil && r.Master.Phase == Connected && r.server.Offset >= offset
}

func (l *Link) dial() {
	l.handshake = beginHandshake(l)
	l.enter(Greeting)
}

func (l *Link) enter(phase Phase) {
	l.Phase = phase
	if r := l.state; r.Master == l {
		_ = r.refresh()
		if r.server.Trace.On() {
			r.server.Trace.Emit(PhaseReached{r})
		}
	}
}

func (l *Link) hangUp() {
	if l.client != nil {
		l.client.Kill()
	} else if l.handshake != nil {
		l.handshake.conn.Abort()
	}
}

// tend runs each second.
func (l *Link) tend() {
	r := l.state
	switch timedOut := r.server.Now() - r.Settings.Timeout*1000; {
	case l.Phase == Disconnected:
		if !r.server.Loading {
			l.dial()
		}
	case l.Phase == Connected && l.LastHeard() >= timedOut:
		l.acknowledge()
	case l.Phase == Connected || l.handshake.lastHeard < timedOut:
		r.server.Log("The master has gone quiet")
		l.hangUp()
	}
}

// stream turns the connection into the client whose commands this node obeys.
func (l *Link) stream(conn *server.Conn, received []byte) {
	r := l.state
	if r.Backlog == nil {
		r.Backlog = newBacklog(r.Settings.backlogSize(), r.server.Offset)
	}
	l.handshake, l.client, l.unapplied = nil, r.server.Adopt(conn, server.Master), nil
	l.client.DB, l.client.Consumed = max(r.streamDB, 0), l.applied
	l.enter(Connected)
	l.acknowledge()
	l.client.Receive(received)
}

func (l *Link) applied(command []byte) {
	r := l.state
	if r.Master != l || l.client == nil {
		return
	}
	if l.client.Transaction != nil {
		l.unapplied = append(l.unapplied, command...)
		return
	}
	if l.unapplied != nil {
		command, l.unapplied = append(l.unapplied, command...), nil
	}
	r.streamDB = l.client.DB
	r.feed(command)
}

func (l *Link) acknowledge() {
	offset := l.state.server.Offset
	if logged, synced := l.state.store.Positions(); synced == logged && l.state.store.Status().Logging {
		l.synced = offset
	}
	l.client.Out().Strings("REPLCONF", "ACK", strconv.FormatInt(offset, 10), "FACK", strconv.FormatInt(l.synced, 10))
}

// lost dials again at once. A failed handshake waits for the next second instead.
func (l *Link) lost() {
	l.client, l.DownSince = nil, l.state.server.Now()
	l.enter(Disconnected)
	l.dial()
}
