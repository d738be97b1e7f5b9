package world

import (
	"slices"
	"time"

	"github.com/redglass/redglass/engine/server"
)

// A Kind is what a packet does to its connection.
type Kind uint8

// The kinds.
const (
	Open Kind = iota
	Data
	Close
)

// A Fate is what has just happened to a packet.
type Fate uint8

// The fates.
const (
	Sent Fate = iota
	Delivered
	Lost
)

// A Packet is what one side of a connection wrote in one turn.
type Packet struct {
	ID       uint64
	Kind     Kind
	From, To *Machine
	Data     []byte
	// Connection is the same for all packets of one connection, and Outward tells that this one is from the side that dialled.
	Connection uint64
	Outward    bool
	// SentAt and DueAt are in Unix microseconds. A packet that is still in flight after DueAt is held up.
	SentAt, DueAt int64

	stream *stream
	due    bool
}

// An end is one side of a connection: a node's, a Client's, or not yet anybody's.
type end struct {
	machine *Machine
	addr    string
	conn    *server.Conn
	client  *Client
	out     *stream
	closed  bool
}

// A stream is one direction of a connection. As in TCP, its packets arrive in order or not at all.
type stream struct {
	from, to   *end
	connection uint64
	outward    bool
	queue      []*Packet
}

type pair [2]*Machine

type link struct {
	cut   bool
	delay time.Duration
}

func (w *World) link(a, b *Machine) *link {
	l := w.links[pair{a, b}]
	if l == nil {
		l = new(link)
		w.links[pair{a, b}], w.links[pair{b, a}] = l, l
	}
	return l
}

// Cut stops all packets between two machines. Neither side is told: packets are held up until the link is healed.
func (w *World) Cut(a, b *Machine) { w.link(a, b).cut = a != b }

// IsCut reports whether the link between two machines is cut.
func (w *World) IsCut(a, b *Machine) bool { return w.link(a, b).cut }

// Partition cuts every link between the group and the other machines.
func (w *World) Partition(group ...*Machine) {
	for _, other := range w.Machines {
		for _, member := range group {
			if !slices.Contains(group, other) {
				w.Cut(member, other)
			}
		}
	}
}

// Heal mends the link between two machines.
func (w *World) Heal(a, b *Machine) {
	w.link(a, b).cut = false
	w.release()
}

// HealAll mends every link and takes away its own delay.
func (w *World) HealAll() {
	clear(w.links)
	w.release()
}

// SetDelay gives a link a delay of its own, or with 0 the world's again.
func (w *World) SetDelay(a, b *Machine, delay time.Duration) { w.link(a, b).delay = delay }

// LinkDelay returns how long a packet takes between two machines, before jitter.
func (w *World) LinkDelay(a, b *Machine) time.Duration {
	if own := w.link(a, b).delay; own != 0 || a == b {
		return own
	}
	return w.Delay
}

// Disconnect resets every connection between two machines, and loses what was in flight. Both sides see a close.
func (w *World) Disconnect(a, b *Machine) {
	w.breakWhere(func(s *stream) bool { return pair{s.from.machine, s.to.machine} == pair{a, b} }, true)
}

// Drop loses a packet. TCP leaves no gaps in a stream, so its connection is reset and what followed is lost too.
func (w *World) Drop(p *Packet) { w.breakWhere(func(s *stream) bool { return s == p.stream }, true) }

// breakWhere closes the sending end of the streams that match. A reset also loses their packets, and tells that end.
func (w *World) breakWhere(matches func(*stream) bool, reset bool) {
	for _, s := range slices.Clone(w.streams) {
		if !matches(s) || s.from.closed && !reset {
			continue
		}
		if reset {
			w.discard(s)
			w.discard(s.to.out)
		}
		if reset || s.from.client != nil && s.from.client.Listener != nil {
			s.from.hangUp() // a listener stands for a user, who outlives the machine
		}
		s.from.close()
	}
}

// discard loses a stream's data. Its close still arrives, as the other side would find out in the end.
func (w *World) discard(s *stream) {
	s.queue = slices.DeleteFunc(s.queue, func(p *Packet) bool {
		if p.Kind != Close {
			w.report(p, Lost)
		}
		return p.Kind != Close
	})
}

func (w *World) report(p *Packet, fate Fate) {
	if w.OnPacket != nil {
		w.OnPacket(p, fate)
	}
}

// dial opens a connection. An address that no machine has is refused, as if by the dialler's own.
func (m *Machine) dial(addr string) *end {
	const firstPort, ports = 40000, 20000
	w := m.world
	m.lastPort = (m.lastPort + 1) % ports
	host, _ := server.SplitAddr(addr)
	near, far := &end{machine: m, addr: server.JoinAddr(m.Host, firstPort+m.lastPort)}, &end{machine: w.Find(host), addr: addr}
	if far.machine == nil {
		far.machine, far.addr = m, ""
	}
	w.sequence++
	near.out = &stream{from: near, to: far, connection: w.sequence, outward: true}
	far.out = &stream{from: far, to: near, connection: w.sequence}
	w.streams = append(slices.DeleteFunc(w.streams, (*stream).isOver), near.out, far.out)
	near.send(Open, nil)
	return near
}

func (s *stream) isOver() bool { return s.from.closed && len(s.queue) == 0 }

func (e *end) send(kind Kind, data []byte) {
	if e.closed {
		return
	}
	w, s := e.machine.world, e.out
	w.sequence++
	p := &Packet{
		ID: w.sequence, Kind: kind, From: e.machine, To: s.to.machine, Data: data,
		Connection: s.connection, Outward: s.outward, SentAt: w.now, stream: s,
	}
	s.queue = append(s.queue, p)
	w.launch(p)
	w.report(p, Sent)
}

func (w *World) launch(p *Packet) {
	p.due, p.DueAt = false, w.now+w.LinkDelay(p.From, p.To).Microseconds()
	if w.Jitter > 0 && p.From != p.To {
		p.DueAt += w.Rand.Int64N(w.Jitter.Microseconds())
	}
	w.schedule(event{at: p.DueAt, packet: p})
}

// close gives up on what a cut link is holding, as TCP stops retransmitting for a socket that is gone.
func (e *end) close() {
	if w := e.machine.world; !e.closed && w.IsCut(e.machine, e.out.to.machine) {
		w.discard(e.out)
	}
	e.send(Close, nil)
	e.closed = true
}

func (w *World) arrive(p *Packet) {
	p.due = true
	for s := p.stream; len(s.queue) > 0 && s.queue[0].due && !w.IsCut(p.From, p.To) && p.To.Power != Frozen; {
		next := s.queue[0]
		s.queue = s.queue[1:]
		w.record(next)
		w.report(next, Delivered)
		s.to.receive(next)
	}
}

// release sends again the first packet of each stream that was held up. Those behind it follow it in.
func (w *World) release() {
	for _, s := range w.streams {
		if len(s.queue) > 0 && s.queue[0].due {
			w.launch(s.queue[0])
		}
	}
}

func (e *end) receive(p *Packet) {
	m := e.machine
	switch {
	case e.closed:
	case p.Kind == Close:
		e.hangUp()
		e.close()
	case e.client != nil:
		e.client.receive(p.Data)
	case p.Kind == Open && m.Node != nil && e.addr == m.Addr():
		m.turn(func() {
			e.conn = m.Node.Accept(p.stream.from.addr, e.addr).Conn
			e.conn.Tag = e
		})
	case e.conn != nil:
		m.turn(func() { e.conn.Feed(p.Data) })
	default:
		e.close() // nobody listens here
	}
}

func (e *end) hangUp() {
	switch m := e.machine; {
	case e.closed:
	case e.client != nil:
		e.client.hungUp()
	case e.conn != nil && m.Power == On:
		m.turn(e.conn.Hangup)
	case e.conn != nil:
		e.conn.Hangup() // a frozen node acts on it when it thaws
	}
}
