// Package world runs many real nodes on a simulated clock, network and disks.
//
// Nothing here knows of replication or elections: the world only carries bytes and time. A seed and a list of calls
// replay a run exactly, and [World.Hash] fingerprints it.
package world

import (
	"container/heap"
	"encoding/binary"
	"hash"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

// A World is a set of machines and the network between them.
type World struct {
	// Machines are in the order that they were added.
	Machines []*Machine
	// Delay is how long a packet takes on a link that has no delay of its own, and Jitter is the most that chance adds.
	Delay, Jitter time.Duration
	// Rand is the world's own source of chance, which scenarios may draw from too.
	Rand *rand.Rand
	// OnPacket, if set, is told when a packet is sent, delivered or lost.
	OnPacket func(*Packet, Fate)
	// OnStart, if set, is told each time that a machine has a new node, which is the moment to attach an observer.
	OnStart func(*Machine)

	now      int64 // Unix microseconds
	agenda   agenda
	sequence uint64
	added    int
	links    map[pair]*link
	streams  []*stream
	hash     hash.Hash32
}

// New returns an empty world.
func New(seed uint64, now time.Time) *World {
	return &World{
		Delay: time.Millisecond, Rand: rand.New(rand.NewPCG(seed, 0)),
		now: now.UnixMicro(), links: map[pair]*link{}, hash: crc32.NewIEEE(),
	}
}

// Now returns the simulated time.
func (w *World) Now() time.Time { return time.UnixMicro(w.now) }

// Hash returns a fingerprint of every packet delivered so far, and of when.
func (w *World) Hash() uint32 { return w.hash.Sum32() }

func (w *World) record(p *Packet) {
	w.hash.Write(binary.LittleEndian.AppendUint64(make([]byte, 0, 8), uint64(w.now)))
	w.hash.Write(p.Data)
}

// After has do called when d has passed.
func (w *World) After(d time.Duration, do func()) {
	w.schedule(event{at: w.now + d.Microseconds(), do: do})
}

// Run lets d pass.
func (w *World) Run(d time.Duration) { w.RunUntil(d, func() bool { return false }) }

// RunUntil lets time pass until done reports true, which it is asked after every event, but no longer than limit.
func (w *World) RunUntil(limit time.Duration, done func() bool) bool {
	end := w.now + limit.Microseconds()
	for !done() {
		if !w.step(end) {
			w.now = end
			return false
		}
	}
	return true
}

// step carries out the next event or machine's timer, if that is due by end.
func (w *World) step(end int64) bool {
	var sleeper *Machine
	wake := int64(math.MaxInt64)
	for _, m := range w.Machines {
		if m.wakeAt < wake && m.Power == On {
			sleeper, wake = m, m.wakeAt
		}
	}
	switch {
	case len(w.agenda) > 0 && w.agenda[0].at <= min(wake, end):
		e := w.agenda[0]
		heap.Pop(&w.agenda)
		if w.now = e.at; e.packet != nil {
			w.arrive(e.packet)
		} else {
			e.do()
		}
	case wake <= end:
		w.now = max(w.now, wake)
		sleeper.turn(func() {})
	default:
		return false
	}
	return true
}

// InFlight returns the packets that are on their way or held up, oldest first.
func (w *World) InFlight() (packets []*Packet) {
	for _, s := range w.streams {
		packets = append(packets, s.queue...)
	}
	slices.SortFunc(packets, func(a, b *Packet) int { return int(a.ID) - int(b.ID) })
	return packets
}

// An event is the arrival of a packet or a call of do.
type event struct {
	at       int64
	sequence uint64
	packet   *Packet
	do       func()
}

func (w *World) schedule(e event) {
	w.sequence++
	e.sequence = w.sequence
	heap.Push(&w.agenda, e)
}

// An agenda is a heap of events. Those due at one moment keep the order that they were scheduled in.
type agenda []event

func (a agenda) Len() int      { return len(a) }
func (a agenda) Swap(i, j int) { a[i], a[j] = a[j], a[i] }
func (a agenda) Less(i, j int) bool {
	return a[i].at < a[j].at || a[i].at == a[j].at && a[i].sequence < a[j].sequence
}

func (a *agenda) Push(e any) { *a = append(*a, e.(event)) }

// Pop returns nothing, which spares the boxing of an event that the caller has read already.
func (a *agenda) Pop() any {
	*a = slices.Delete(*a, len(*a)-1, len(*a))
	return nil
}
