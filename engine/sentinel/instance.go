package sentinel

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

// maxWaiting stops the piling up of requests for a node that answers none.
const maxWaiting = 100

// A Kind is what a Sentinel takes a node to be.
type Kind uint8

// The kinds.
const (
	MasterKind Kind = iota
	ReplicaKind
	PeerKind
)

func (k Kind) String() string { return [...]string{"master", "slave", "sentinel"}[k] }

// An Instance is what a Sentinel knows of one node. Times are in Unix milliseconds.
type Instance struct {
	Kind  Kind
	Host  string
	Port  int
	RunID string
	// DownSince is when it became subjectively down, or 0 if it is not.
	DownSince int64
	// AwaitedSince is when the oldest PING with no valid reply was sent, or 0. AliveAt is the last valid reply.
	AwaitedSince, AliveAt int64

	// Report is from the last INFO of a master or replica.
	Report Report
	// Reconfig is how far a replica is in following the promoted one.
	Reconfig Reconfig

	// SaysDown and Vote are another Sentinel's last answer, given at AnsweredAt.
	SaysDown   bool
	Vote       Vote
	AnsweredAt int64

	master                      *Master
	commands, hellos            *server.Link
	awaitsInfo                  bool
	dialledAt                   int64
	pingedAt, pongAt            int64
	greetedAt, heardHelloAt     int64
	recoveredAt, reconfiguredAt int64
}

func (m *Master) newInstance(kind Kind, host string, port int) *Instance {
	now := m.sentinel.now()
	return &Instance{
		Kind: kind, Host: host, Port: port, master: m, AwaitedSince: now, AliveAt: now, pongAt: now, heardHelloAt: now,
		Report: Report{Role: kind, RoleSince: now, FollowsSince: now, Priority: 100, Announced: true},
	}
}

// Addr returns host:port.
func (in *Instance) Addr() string { return server.JoinAddr(in.Host, in.Port) }

func (in *Instance) isAt(host string, port int) bool { return in.Host == host && in.Port == port }

// IsDown reports whether this Sentinel holds the node to be down.
func (in *Instance) IsDown() bool { return in.DownSince != 0 }

// IsConnected reports whether the Sentinel has its connections to the node, or is opening them.
func (in *Instance) IsConnected() bool {
	return in.commands.IsOpen() && (in.Kind == PeerKind || in.hellos.IsOpen())
}

func (in *Instance) name() string { return [...]string{in.master.Name, in.Addr(), in.RunID}[in.Kind] }

// announce publishes an event about the node, in the form that clients parse.
func (in *Instance) announce(event string, details ...any) {
	m := in.master
	words := []any{in.Kind, in.name(), in.Host, in.Port}
	if in.Kind != MasterKind {
		words = append(words, "@", m.Name, m.Host, m.Port)
	}
	text := fmt.Sprintln(append(words, details...)...)
	m.sentinel.announce(event, in, text[:len(text)-1])
}

func (in *Instance) disconnect() {
	in.commands.Close()
	in.hellos.Close()
}

// probe keeps the connections open, and sends what is due.
func (in *Instance) probe() {
	m, t := in.master, in.master.sentinel
	if !in.IsConnected() && t.since(in.dialledAt) >= PingPeriod {
		in.connect()
	}
	if !in.IsConnected() || in.commands.Waiting() >= maxWaiting {
		return
	}
	infoPeriod := int64(InfoPeriod)
	if in.Kind == ReplicaKind && (m.IsObjectivelyDown() || m.Failover.Phase != Idle || in.Report.LinkDownFor != 0) {
		infoPeriod = PingPeriod
	}
	if in.Kind != PeerKind && t.since(in.Report.At) > infoPeriod && !in.awaitsInfo {
		in.awaitsInfo = true
		in.commands.Send(in.readInfo, "INFO")
	}
	if period := min(m.DownAfter, PingPeriod); t.since(in.pongAt) > period && t.since(in.pingedAt) > period/2 {
		in.ping()
	}
	if t.since(in.greetedAt) > HelloPeriod {
		in.sayHello()
	}
}

func (in *Instance) connect() {
	t := in.master.sentinel
	in.dialledAt = t.now()
	if !in.commands.IsOpen() {
		in.commands, in.awaitsInfo = in.dial("cmd"), false
		in.ping()
	}
	if in.Kind != PeerKind && !in.hellos.IsOpen() {
		in.hellos = in.dial("pubsub")
		in.hellos.OnMessage = t.readHello
		in.hellos.Send(nil, "SUBSCRIBE", helloChannel)
	}
}

func (in *Instance) dial(purpose string) *server.Link {
	m, t := in.master, in.master.sentinel
	l := t.server.Link(in.Addr())
	user, password := m.user, m.password
	if in.Kind == PeerKind {
		user, password = t.peerCredentials()
	}
	if password != "" {
		l.Send(nil, "AUTH", cmp.Or(user, "default"), password)
	}
	l.Send(nil, "CLIENT", "SETNAME", "sentinel-"+t.ID[:8]+"-"+purpose)
	return l
}

// peerCredentials fall back on this Sentinel's own password, as a group usually shares one.
func (t *Sentinel) peerCredentials() (user, password string) {
	return t.user, cmp.Or(t.password, t.server.Config.Lookup("requirepass").Get())
}

func (in *Instance) ping() {
	t := in.master.sentinel
	in.pingedAt, in.AwaitedSince = t.now(), cmp.Or(in.AwaitedSince, t.now())
	in.commands.Send(func(reply resp.Value) {
		in.pongAt = t.now()
		// A node that is loading, or cut off from its own master, is still alive.
		if code, _, _ := bytes.Cut(reply.Text, []byte(" ")); slices.Contains([]string{"PONG", "LOADING", "MASTERDOWN"}, string(code)) {
			in.AliveAt, in.AwaitedSince = t.now(), 0
		} else if string(code) == "BUSY" && in.IsDown() {
			in.commands.Send(nil, "SCRIPT", "KILL")
		}
	}, "PING")
}

// Silence returns for how many milliseconds the node has owed a sign of life.
func (in *Instance) Silence() int64 {
	switch t := in.master.sentinel; {
	case in.AwaitedSince != 0:
		return t.since(in.AwaitedSince)
	case !in.IsConnected():
		return t.since(in.AliveAt)
	}
	return 0
}

// judge decides whether the node is subjectively down.
func (in *Instance) judge() {
	m, t := in.master, in.master.sentinel
	in.dropStaleLinks()
	turnedReplica := in.Kind == MasterKind && in.Report.Role == ReplicaKind && t.since(in.Report.RoleSince) > m.DownAfter+2*InfoPeriod
	switch down := in.Silence() > m.DownAfter || turnedReplica; {
	case down && !in.IsDown():
		in.DownSince = t.now()
		in.announce("+sdown")
	case !down && in.IsDown():
		in.DownSince, in.recoveredAt = 0, t.now()
		in.announce("-sdown")
	}
}

// dropStaleLinks closes a connection that has gone quiet, in case the fault is in it and not in the node.
func (in *Instance) dropStaleLinks() {
	const minAge = 15_000
	t, patience := in.master.sentinel, in.master.DownAfter/2
	if l := in.commands; l.IsOpen() && t.since(l.OpenedAt) > minAge && in.Silence() > patience && t.since(in.pongAt) > patience {
		l.Close()
	}
	if l := in.hellos; l.IsOpen() && t.since(l.OpenedAt) > minAge && t.since(l.HeardAt) > 3*HelloPeriod {
		l.Close()
	}
}

// follow tells the node whose replica to be, or with nil to be a master. Its clients are dropped, so that they ask again.
func (in *Instance) follow(master *Instance) {
	host, port := "NO", "ONE"
	if master != nil {
		host, port = master.Host, strconv.Itoa(master.Port)
	}
	for _, command := range [][]string{
		{"MULTI"}, {"SLAVEOF", host, port}, {"CONFIG", "REWRITE"},
		{"CLIENT", "KILL", "TYPE", "normal"}, {"CLIENT", "KILL", "TYPE", "pubsub"}, {"EXEC"},
	} {
		in.commands.Send(nil, command...)
	}
}
