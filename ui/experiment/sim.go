package experiment

import (
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/engine/world/topology"
)

// epoch is when every Sim starts, in Unix seconds, so that a whole class sees the same deadlines and stream IDs.
const epoch = 1_700_000_000

// A Sim is the rig of our own engine, in a simulated world whose clock only moves when it is waited on.
// A client shares its node's machine, and so its side of a partition, unless it is given a distance.
type Sim struct {
	*world.World
	// Prepare, if set, may change the options of each node.
	Prepare func(*engine.Options)

	nodes []*world.Machine
	names map[string]string
	lap   time.Time
}

// NewSim makes an empty world.
func NewSim() *Sim {
	start := time.Unix(epoch, 0)
	return &Sim{World: world.New(1, start), names: map[string]string{}, lap: start}
}

// Age is how much simulated time has passed.
func (s *Sim) Age() time.Duration { return s.Now().Sub(time.Unix(epoch, 0)) }

// Node returns the machine of a node, or nil.
func (s *Sim) Node(name string) *world.Machine {
	if i := slices.IndexFunc(s.nodes, func(m *world.Machine) bool { return m.Name == name }); i >= 0 {
		return s.nodes[i]
	}
	return nil
}

// ClientAt returns the name of the client that has an address, or "".
func (s *Sim) ClientAt(addr string) string { return s.names[addr] }

// Start implements [Rig].
func (s *Sim) Start(node, conf string) (string, error) {
	m := s.AddMachine(node)
	m.Prepare, s.nodes = s.Prepare, append(s.nodes, m)
	return m.Host, m.Boot(conf)
}

type simConn struct{ *world.Client }

func (c simConn) Write(data []byte) (int, error) { c.Client.Write(data); return len(data), nil }
func (c simConn) Close() error                   { c.Client.Close(); return nil }

// Dial implements [Rig].
func (s *Sim) Dial(client, node string, to world.Listener) io.WriteCloser {
	from := s.Find("client " + client)
	if from == nil {
		from = s.Node(node)
	}
	c := from.Connect(s.Node(node).Addr())
	c.Listener, s.names[c.Addr()] = to, client
	return simConn{c}
}

// Wait implements [Rig].
func (s *Sim) Wait(limit time.Duration, done func() bool) { s.RunUntil(limit, done) }

// Settle implements [Rig].
func (s *Sim) Settle() { s.Run(0) }

// Act implements [Rig].
func (s *Sim) Act(client, node string, event []string) (reply resp.Value, err error) {
	defer s.Settle()
	here, args := s.Node(node), event[1:]
	switch event[0] {
	case "seed":
		s.Rand = rand.New(rand.NewPCG(uint64(Number(args[0])), 0))
	case "elapsed":
		reply, s.lap = integer(s.Now().Sub(s.lap).Milliseconds()), s.Now()
	case "distance":
		s.SetDelay(s.AddMachine("client "+client), here, Duration(args[0]))
	case "heal":
		s.HealAll()
	case "files", "file", "truncate":
		return actOnFiles(here, event[0], args)
	case "cluster":
		err = s.withNodes(args[1:], func(nodes []*world.Machine) error { return s.formCluster(Number(args[0]), nodes) })
	case "cut", "reset", "delay":
		err = s.withNodes(args[:2], func(pair []*world.Machine) error { s.actOnLink(event, pair[0], pair[1]); return nil })
	case "isolate":
		err = s.withNodes(args, func(group []*world.Machine) error { s.Partition(group...); return nil })
	default:
		if len(args) == 0 {
			args = []string{node}
		}
		err = s.withNodes(args, func(nodes []*world.Machine) error { return actOnNodes(event[0], nodes) })
	}
	return reply, err
}

func (s *Sim) withNodes(names []string, act func([]*world.Machine) error) error {
	nodes := make([]*world.Machine, len(names))
	for i, name := range names {
		if nodes[i] = s.Node(name); nodes[i] == nil {
			return ErrNoNode(name)
		}
	}
	return act(nodes)
}

// formCluster boots the nodes again in cluster mode, with the settings that the first was started with.
func (s *Sim) formCluster(masters int, nodes []*world.Machine) error {
	if masters < 1 || masters > len(nodes) {
		return errors.New("a cluster has from one master to as many as it has nodes")
	}
	return topology.Cluster(s.World, nodes, masters, string(nodes[0].Disk.Content(confFile)))
}

func (s *Sim) actOnLink(event []string, a, b *world.Machine) {
	switch event[0] {
	case "cut":
		s.Cut(a, b)
	case "reset":
		s.Disconnect(a, b)
	default:
		s.SetDelay(a, b, Duration(event[3]))
	}
}

func actOnNodes(verb string, nodes []*world.Machine) (err error) {
	for _, m := range nodes {
		switch verb {
		case "crash":
			m.Crash()
		case "power-cut":
			m.Crash()
			m.Disk = m.Disk.CutPower(nil) // the worst case: all that was not synced is lost
		case "freeze":
			m.Freeze()
		case "thaw":
			m.Thaw()
		default:
			err = errors.Join(err, m.Restart())
		}
	}
	return err
}

// confFile holds a node's settings, and is not among its data files.
const confFile = "redis.conf"

func actOnFiles(m *world.Machine, verb string, args []string) (resp.Value, error) {
	names := slices.DeleteFunc(m.Disk.Names(), func(name string) bool { return name == confFile })
	if verb == "files" {
		var list []resp.Value
		for _, name := range names {
			list = append(list, Text(name))
		}
		return List(list), nil
	}
	if !slices.Contains(names, args[0]) {
		return resp.Value{}, errors.New("there is no file called " + args[0])
	}
	content := m.Disk.Content(args[0])
	if verb == "file" {
		return Text(string(content)), nil
	}
	m.Disk.Put(args[0], slices.Clone(content[:max(len(content)-Number(args[1]), 0)]))
	return resp.Value{}, nil
}
