package world

import (
	"bytes"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist/disk"
)

// configFile is where a machine keeps its settings, so that a restart finds what CONFIG REWRITE left.
const configFile = "redis.conf"

// Power is whether a machine's process runs.
type Power uint8

// The states of a process.
const (
	On Power = iota
	// Frozen is a process that is stopped, as by SIGSTOP: connections stay open and nothing is answered.
	Frozen
	Off
)

// A Machine is a host with a disk and at most one node.
type Machine struct {
	Name string
	// Host is its address in the world, and Port is where its node listens.
	Host  string
	Port  int
	Power Power
	// Node is nil while the machine is off, and on a machine that only runs clients. Read it freely, but change it
	// through a Client, so that its output is carried.
	Node *engine.Node
	Disk *disk.Simulated
	// Prepare, if set, may change the options of each node that the machine starts.
	Prepare func(*engine.Options)
	// Skew is how far the machine's clock is ahead of the world's.
	Skew time.Duration

	world    *World
	wakeAt   int64
	lastPort int
	console  *Client
}

// AddMachine adds a machine with no node, from which clients can connect.
func (w *World) AddMachine(name string) *Machine {
	w.added++
	m := &Machine{Name: name, Host: "10.0.0." + strconv.Itoa(w.added), world: w, wakeAt: math.MaxInt64, Disk: new(disk.Simulated)}
	w.Machines = append(w.Machines, m)
	return m
}

// AddNode adds a machine and starts a node on it, with the given text as its redis.conf.
func (w *World) AddNode(name, conf string) (*Machine, error) {
	m := w.AddMachine(name)
	return m, m.Boot(conf)
}

// Boot starts a node with the given text as its redis.conf. Protected mode is off, as every client is on another machine.
func (m *Machine) Boot(conf string) error {
	m.Disk.Put(configFile, []byte("protected-mode no\n"+conf))
	return m.Restart()
}

// Remove takes a machine out of the world.
func (w *World) Remove(m *Machine) {
	m.Crash()
	w.Machines = slices.DeleteFunc(w.Machines, func(other *Machine) bool { return other == m })
}

// Find returns the machine with that name or host, or nil.
func (w *World) Find(nameOrHost string) *Machine {
	for _, m := range w.Machines {
		if m.Host == nameOrHost || m.Name == nameOrHost {
			return m
		}
	}
	return nil
}

// Addr returns where the machine's node listens.
func (m *Machine) Addr() string { return server.JoinAddr(m.Host, m.Port) }

// Restart starts the node from the machine's disk, after crashing it if it is running.
func (m *Machine) Restart() error {
	m.Crash()
	settings, err := config.Parse(m.Disk.Content(configFile))
	if err != nil {
		return fmt.Errorf("%s: %w", m.Name, err)
	}
	options := engine.Options{
		Now: m.world.Now().Add(m.Skew), Settings: settings, Disk: m.Disk,
		Host: server.Host{ConfigFile: configFile, Files: textFiles{m.Disk}},
	}
	for i := range options.Seed {
		options.Seed[i] = byte(m.world.Rand.Uint32())
	}
	if m.Prepare != nil {
		m.Prepare(&options)
	}
	node, err := engine.New(options)
	if err != nil {
		return fmt.Errorf("%s: %w", m.Name, err)
	}
	m.Node, m.Port, m.Power = node, node.Settings.Port, On
	if m.world.OnStart != nil {
		m.world.OnStart(m)
	}
	m.turn(func() {})
	return nil
}

// Crash kills the process. What it wrote survives in the page cache, and its peers see their connections close.
func (m *Machine) Crash() {
	m.Node, m.Power, m.console = nil, Off, nil
	m.world.breakWhere(func(s *stream) bool { return s.from.machine == m }, false)
	m.world.release()
}

// CutPower is Crash, and also loses whatever had not been synced to the disk.
func (m *Machine) CutPower() {
	m.Crash()
	m.Disk = m.Disk.CutPower(m.world.Rand)
}

// Freeze stops the process without ending it.
func (m *Machine) Freeze() {
	if m.Power == On {
		m.Power = Frozen
	}
}

// Thaw lets a frozen process go on.
func (m *Machine) Thaw() {
	if m.Power == Frozen {
		m.Power = On
		m.world.release()
	}
}

// turn is one turn of the node's event loop: it reads the clock, takes its input, and sends its output.
func (m *Machine) turn(input func()) {
	w, node := m.world, m.Node
	node.Advance(w.Now().Add(m.Skew))
	input()
	ready := node.Drain()
	for _, conn := range ready.Conns {
		m.carry(conn)
	}
	m.wakeAt = max(node.NextWake().Add(-m.Skew).UnixMicro(), w.now+1000)
	if ready.Exit {
		m.Crash()
	}
}

func (m *Machine) carry(conn *server.Conn) {
	if conn.Tag == nil && conn.Outbound && !conn.IsClosed() {
		e := m.dial(conn.Addr)
		e.conn, conn.Tag, conn.LocalAddr = conn, e, e.addr
	}
	e, _ := conn.Tag.(*end)
	if e == nil {
		return
	}
	if data := conn.Unsent(); len(data) > 0 {
		e.send(Data, bytes.Clone(data))
		conn.Sent(len(data))
	}
	if conn.Done() {
		e.close()
	}
}

// textFiles are always synced, as Redis syncs its configuration before it goes on.
type textFiles struct {
	disk *disk.Simulated
}

func (f textFiles) ReadFile(path string) ([]byte, error) {
	if !slices.Contains(f.disk.Names(), path) {
		return nil, fs.ErrNotExist
	}
	return f.disk.Content(path), nil
}

func (f textFiles) WriteFile(path string, text []byte) error {
	f.disk.Put(path, text)
	return nil
}
