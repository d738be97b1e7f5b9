package rig

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/slot"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/netview"
)

const (
	// WritePeriod is the time between two writes, and patience how long a reply may take beyond its round trip.
	WritePeriod = 500 * time.Millisecond
	patience    = 2 * time.Second
	// valueBytes makes the smallest backlog go round in about 20 seconds, and a burst more than fill it.
	valueBytes, burstWrites = 380, 48
	maxWrites               = 4000
	maxRedirections         = 4
)

// shards is how many a cluster starts with.
const shards = 3

// tags gives each of them one busy slot.
func tags() [shards]string { return [...]string{"{shop}", "{item}", "{chat}"} }

// A Writer is a client that sets a new key twice a second, and finds the master as client libraries do.
type Writer struct {
	netview.Client
	Machine *world.Machine
	Resting bool

	rig         *Rig
	connections map[*world.Machine]*world.Client
	written     int
	receipts    []receipt
	// losing is set while each audit finds more writes lost, which is told only once.
	losing bool
	// servers holds the node that last acknowledged a write, for each tag.
	servers   [shards]*world.Machine
	asked     int
	searching bool
}

func newWriter(r *Rig) *Writer {
	w := &Writer{rig: r, Machine: r.World.AddMachine("client"), connections: map[*world.Machine]*world.Client{}}
	if r.Clients[w.Machine] = &w.Client; r.Scenario.Lab != Cluster {
		w.Target = r.Nodes()[0]
	}
	return w
}

func (w *Writer) start() {
	w.search()
	w.rig.World.After(2*WritePeriod, w.tick)
}

func (w *Writer) tick() {
	w.rig.World.After(WritePeriod, w.tick)
	if w.audit(); !w.Resting {
		w.write()
	}
}

func (w *Writer) burst() {
	for range burstWrites {
		w.write()
	}
}

func (w *Writer) write() {
	if w.written == maxWrites {
		return
	}
	w.written++
	key, tag, node := "key:"+strconv.Itoa(w.written), 0, w.Target
	if w.rig.Scenario.Lab == Cluster {
		tag = w.written % shards
		key = tags()[tag] + ":" + strconv.Itoa(w.written)
		node = w.guess(slot.Of([]byte(key)))
	}
	w.try(node, tag, netview.Detour{Key: key}, false)
}

// try sends a write to one node, and follows where that points it.
func (w *Writer) try(node *world.Machine, tag int, detour netview.Detour, asking bool) {
	if asking {
		w.send(node, func(resp.Value) {}, "ASKING")
	}
	w.send(node, func(reply resp.Value) {
		words := append(strings.Fields(string(reply.Text)), "", "", "")
		code, key := words[0], []byte(detour.Key)
		detour.Hops = append(detour.Hops, netview.Hop{Node: node, Reply: code})
		host, _ := server.SplitAddr(words[2])
		next := w.rig.World.Find(host)
		redirected := (code == "MOVED" || code == "ASK") && next != nil && len(detour.Hops) < maxRedirections
		if redirected || len(detour.Hops) > 1 {
			w.Detour = detour
		}
		switch {
		case redirected:
			if code == "MOVED" {
				w.learn(next, slot.Only(slot.Of(key)))
			}
			w.try(next, tag, detour, code == "ASK")
		case code == "OK":
			w.Acked++
			w.receipts = append(w.receipts, receipt{key: key, tag: tag})
			if last := w.servers[tag]; !asking && last != node {
				if w.servers[tag] = node; last != nil {
					w.rig.Tell(netview.About(node, visualize.Added, "rig.written", visualize.Data(key)))
				}
			}
		default:
			w.Failed++
			w.search()
		}
	}, "SET", detour.Key, strings.Repeat("x", valueBytes))
}

// send gives up on the connection if the reply is late.
func (w *Writer) send(node *world.Machine, replied func(resp.Value), args ...string) {
	c, waiting := w.connections[node], true
	if c == nil || c.IsClosed() {
		c = w.Machine.Connect(node.Addr())
		w.connections[node] = c
	}
	c.Send(func(reply resp.Value) { waiting = false; replied(reply) }, args...)
	w.rig.World.After(patience+2*w.rig.World.LinkDelay(w.Machine, node), func() {
		if waiting {
			c.Close()
		}
	})
}

// search asks one Sentinel where the master is, or one node of a cluster where the slots are. Each has its turn.
func (w *Writer) search() {
	lab := w.rig.Scenario.Lab
	guides := slices.DeleteFunc(w.rig.Nodes(), func(m *world.Machine) bool { return lab != Cluster && !strings.HasPrefix(m.Name, AsSentinel) })
	if w.searching || len(guides) == 0 {
		return
	}
	question, read := []string{"SENTINEL", "GET-MASTER-ADDR-BY-NAME", GroupName}, w.readMaster
	if lab == Cluster {
		question, read = []string{"CLUSTER", "SLOTS"}, w.readSlots
	}
	w.searching = true
	w.asked++
	w.send(guides[w.asked%len(guides)], func(reply resp.Value) {
		if w.searching = false; len(reply.Items) > 0 {
			read(reply.Items)
		}
	}, question...)
}

func (w *Writer) readMaster(address []resp.Value) {
	if m := w.rig.World.Find(string(address[0].Text)); m != nil {
		w.Target = m
	}
}

func (w *Writer) readSlots(ranges []resp.Value) {
	for _, r := range ranges {
		if m := w.rig.World.Find(string(r.Items[2].Items[0].Text)); m != nil {
			w.learn(m, slot.SetOf(slot.Range{First: int(r.Items[0].Int), Last: int(r.Items[1].Int)}))
		}
	}
}

func (w *Writer) learn(master *world.Machine, slots slot.Set) {
	if !slices.ContainsFunc(w.Slots, func(s netview.Shard) bool { return s.Master == master }) {
		w.Slots = append(w.Slots, netview.Shard{Master: master})
	}
	for i, s := range w.Slots {
		if w.Slots[i].Slots = s.Slots.Minus(slots); s.Master == master {
			w.Slots[i].Slots = s.Slots.Union(slots)
		}
	}
}

// guess returns the node that the writer takes to have a slot. Any node will say if it is wrong.
func (w *Writer) guess(n int) *world.Machine {
	for _, s := range w.Slots {
		if s.Slots.Has(n) {
			return s.Master
		}
	}
	return w.rig.Nodes()[0]
}
