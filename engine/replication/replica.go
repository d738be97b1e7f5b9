package replication

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

// A Stage is how far a master has got with one replica.
type Stage uint8

// The stages.
const (
	// Waiting is before the replica's snapshot has begun.
	Waiting Stage = iota
	// Saving and Sending are while the snapshot is made and sent. New writes are held back meanwhile.
	Saving
	Sending
	Online
)

func (s Stage) String() string {
	return [...]string{"wait_bgsave", "wait_bgsave", "send_bulk", "online"}[s]
}

// A Replica is a master's record of one node that follows it.
type Replica struct {
	Client *server.Client
	// Host and Port are where the replica takes connections.
	Host  string
	Port  int
	Stage Stage
	// Acked is the offset that it last confirmed, at the Unix millisecond AckedAt. Synced is how much of that is on its disk.
	Acked, AckedAt, Synced int64

	// silent marks a client of the old SYNC, which never acknowledges.
	silent       bool
	takesEOF     bool
	snapshotOnly bool
	// awaitsAck holds the stream back after a snapshot that ends in a marker, which must be the last bytes of a read.
	awaitsAck bool
	payload   []byte
	held      []byte
}

// Held returns how many bytes of new writes wait behind the snapshot.
func (p *Replica) Held() int { return len(p.held) }

func (p *Replica) forward(data []byte) {
	switch {
	case p.Stage == Waiting || p.snapshotOnly:
	case p.Stage == Online && !p.awaitsAck:
		p.Client.Out().Raw(data)
	default:
		p.held = append(p.held, data...)
	}
}

func (p *Replica) releaseHeld() {
	p.Client.Out().Raw(p.held)
	p.held, p.awaitsAck = nil, false
}

// GoodReplicas counts those that have acknowledged within min-replicas-max-lag.
func (r *State) GoodReplicas() int {
	return r.countOnline(func(p *Replica) bool { return r.lag(p) <= r.Settings.MaxLag })
}

func (r *State) lag(p *Replica) (seconds int64) { return r.server.Now()/1000 - p.AckedAt/1000 }

func (r *State) countOnline(matches func(*Replica) bool) (n int) {
	for _, p := range r.Replicas {
		if p.Stage == Online && matches(p) {
			n++
		}
	}
	return n
}

// replicaOf returns the record of a client that is a replica or may become one.
func (r *State) replicaOf(client *server.Client) *Replica {
	if i := slices.IndexFunc(r.Replicas, func(p *Replica) bool { return p.Client == client }); i >= 0 {
		return r.Replicas[i]
	}
	if r.greeting[client] == nil {
		host, _ := server.SplitAddr(client.Addr)
		r.greeting[client] = &Replica{Client: client, Host: host}
	}
	return r.greeting[client]
}

func (r *State) replconf(c *server.Call) error {
	if len(c.Args)%2 == 0 {
		return server.ErrSyntax
	}
	for i := 1; i < len(c.Args); i += 2 {
		switch {
		case c.Is(i, "ACK"):
			r.acknowledged(c, i+1)
			return nil
		case c.Is(i, "GETACK"):
			if r.Master != nil && r.Master.Phase == Connected {
				r.Master.acknowledge()
			}
			return nil
		}
		if err := r.replicaOf(c.Client).configure(c, i); err != nil {
			return err
		}
	}
	return c.ReplyOK()
}

func (p *Replica) configure(c *server.Call, i int) error {
	switch value := string(c.Args[i+1]); {
	case c.Is(i, "listening-port"):
		port, err := c.IntBetween(i+1, 0, math.MaxUint16, server.ErrNotInteger)
		p.Port = int(port)
		return err
	case c.Is(i, "ip-address"):
		if strings.ContainsAny(value, ",\r\n") {
			return errors.New("REPLCONF ip-address is not an address") // it would forge lines of INFO
		}
		p.Host = value
	case c.Is(i, "capa"):
		p.takesEOF = p.takesEOF || c.Is(i+1, "eof")
	case c.Is(i, "rdb-only"):
		p.snapshotOnly = value == "1"
	default:
		return errors.New("Unrecognized REPLCONF option: " + server.CString(c.Args[i]))
	}
	return nil
}

func (r *State) acknowledged(c *server.Call, at int) {
	offset, err := c.Int(at)
	if c.Client.Role != server.Replica || err != nil {
		return
	}
	p := r.replicaOf(c.Client)
	p.Acked, p.AckedAt = max(p.Acked, offset), c.Now()
	if c.Is(at+1, "FACK") {
		synced, _ := c.Int(at + 2)
		p.Synced = max(p.Synced, synced)
	}
	if p.Stage == Online && p.awaitsAck {
		p.releaseHeld()
	}
}

// tendReplicas runs each second.
func (r *State) tendReplicas() {
	s, set := r.server, &r.Settings
	if len(r.Replicas) == 0 {
		r.lastPing = s.Now() // so that the first comes a whole period after a replica does
	}
	// A ping would move the offset that a replica is catching up with for a failover.
	if r.Master == nil && len(r.Replicas) > 0 && s.Now()-r.lastPing >= set.PingPeriod*1000 && !s.WritesPaused() {
		r.lastPing = s.Now()
		r.feed(resp.AppendCommand(nil, "ping"))
	}
	for _, p := range slices.Clone(r.Replicas) {
		if p.Stage <= Saving {
			p.Client.Out().Raw([]byte("\n")) // a sign of life that is no part of the stream
		} else if !p.silent && r.lag(p) > set.Timeout {
			s.Log("Dropping the replica at " + p.Client.Addr + ", which has gone quiet")
			p.Client.Abort()
		}
	}
	if r.Master == nil && r.Backlog != nil && len(r.Replicas) == 0 && set.BacklogTTL > 0 && s.Now()-r.lonelySince > set.BacklogTTL*1000 {
		r.beginHistory() // the offset stops counting, so the old ID would name different data
		r.Backlog = nil
	}
}
