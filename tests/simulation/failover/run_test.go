package failover

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redglass/redglass/engine/digest"
	"github.com/redglass/redglass/engine/replication"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/trace"
	"github.com/redglass/redglass/engine/world"
)

const (
	stormLength  = 12 * time.Second
	recoveryTime = 5 * time.Minute
)

// A mode is one way of running nodes together.
type mode interface {
	setUp()
	// observe is shown every step of every node.
	observe(m *world.Machine, step trace.Step)
	// administer does something that an operator might, in the middle of the storm.
	administer()
	// disorder says what still has to settle after the storm, or returns "".
	disorder() string
}

// A run is one seed's simulation.
type run struct {
	*world.World
	mode mode
	// nodes are all that faults strike, and stores those of them that hold data.
	nodes, stores []*world.Machine
	app           *world.Machine
	clients       map[*world.Machine]*world.Client
	storming      bool
	logf          func(format string, args ...any)

	ballots    map[ballot]string
	leaders    map[int64]string
	violations []string
}

type ballot struct {
	voter string
	epoch int64
}

func newRun(seed uint64) *run {
	r := &run{
		World:   world.New(seed, time.Unix(1_700_000_000, 0)),
		clients: map[*world.Machine]*world.Client{}, ballots: map[ballot]string{}, leaders: map[int64]string{},
	}
	r.mode = [...]mode{&replicas{run: r}, &sentinels{run: r}, &shards{run: r}}[seed%3]
	r.app = r.AddMachine("app")
	r.Jitter = pick(r, 0, time.Millisecond, 20*time.Millisecond)
	r.OnStart = func(m *world.Machine) {
		if r.logf != nil {
			m.Node.Host.Log = func(line string) { r.note("%s: %s", m.Name, line) }
		}
		m.Node.Trace.Attach(trace.ObserverFunc(func(step trace.Step) { r.mode.observe(m, step) }))
	}
	return r
}

func (r *run) play() {
	r.mode.setUp()
	if r.settle(); r.violations != nil {
		return
	}
	r.storming = true
	r.write()
	r.storm()
	r.Run(stormLength)
	r.storming = false
	r.heal()
	r.settle()
	for _, m := range r.stores {
		if err := m.Node.Space.Check(); err != nil {
			r.violate("%s is corrupt: %v", m.Name, err)
		}
	}
}

// settle waits for order, and for that to last, since what was held up in the storm may yet upset it.
func (r *run) settle() {
	const step, lasting = 250 * time.Millisecond, 6
	disorder, calm := "", 0
	for end := r.Now().Add(recoveryTime); calm < lasting && r.Now().Before(end); calm++ {
		r.Run(step)
		if now := r.mode.disorder(); now != "" {
			disorder, calm = now, -1
		}
	}
	if calm < lasting {
		r.violate("no recovery: %s", disorder)
	}
}

// lag says why a replica is not in step with a master. One that is, but for a ping on its way, must have the same data.
func (r *run) lag(replica, master *world.Machine) string {
	own, theirs := replica.Node.Replication, master.Node.Replication
	switch link, behind := own.Master, int(master.Node.Offset-replica.Node.Offset); {
	case link == nil || link.Phase != replication.Connected:
		return replica.Name + " is not connected to a master"
	case own.ID != theirs.ID || behind != 0 && behind != len("*1\r\n$4\r\nping\r\n"):
		return replica.Name + " has not caught up with " + master.Name
	case digest.Of(replica.Node.Space) != digest.Of(master.Node.Space):
		r.violate("different data: %s and %s, at one offset", replica.Name, master.Name)
	}
	return ""
}

// oneMaster says why the stores are not one master and its replicas.
func (r *run) oneMaster(master *world.Machine) string {
	if master.Node.IsReplica {
		return master.Name + " should be the master"
	}
	for _, m := range r.stores {
		if m != master {
			if lag := r.lag(m, master); lag != "" {
				return lag
			}
		}
	}
	return ""
}

// voted and elected keep a tally of their own, from what each voter did and not from what the candidate heard.
func (r *run) voted(voter, candidate string, epoch int64) {
	if earlier, ok := r.ballots[ballot{voter, epoch}]; ok {
		r.violate("two votes: %.8s chose %.8s and %.8s in epoch %d", voter, earlier, candidate, epoch)
	}
	r.ballots[ballot{voter, epoch}] = candidate
}

func (r *run) elected(leader string, epoch int64, needed int) {
	if rival, ok := r.leaders[epoch]; ok {
		r.violate("two leaders: %.8s and %.8s in epoch %d", rival, leader, epoch)
	}
	r.leaders[epoch] = leader
	votes := 0
	for b, candidate := range r.ballots {
		if b.epoch == epoch && candidate == leader {
			votes++
		}
	}
	if votes < needed {
		r.violate("no majority: %.8s leads epoch %d with %d of the %d votes needed", leader, epoch, votes, needed)
	}
}

func (r *run) violate(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.violations, text) {
		r.violations = append(r.violations, text)
		r.note("%s", text)
	}
}

func (r *run) note(format string, args ...any) {
	if r.logf != nil {
		r.logf(r.Now().UTC().Format("04:05.000 ")+format, args...)
	}
}

func pick[T any](r *run, choices ...T) T { return choices[r.Rand.IntN(len(choices))] }

func (r *run) upTo(limit time.Duration) time.Duration {
	return time.Duration(1+r.Rand.Int64N(limit.Milliseconds())) * time.Millisecond
}

func (r *run) addMachines(prefix string, n int) (added []*world.Machine) {
	for range n {
		added = append(added, r.AddMachine(prefix+strconv.Itoa(len(r.Machines)+1))) // named by the end of its address
	}
	r.nodes = append(r.nodes, added...)
	return added
}

func (r *run) must(err error) {
	if err != nil {
		panic(err)
	}
}

func (r *run) storeSettings() string {
	return "repl-backlog-size 16kb\nrepl-ping-replica-period 1\nrepl-diskless-sync-delay 0\ndatabases 2\n" +
		pick(r, "repl-timeout 3\n", "repl-timeout 60\n") +
		pick(r, "repl-diskless-sync yes\n", "repl-diskless-sync no\n") +
		pick(r, "save \"\"\n", "save 2 1\n", "appendonly yes\n") +
		pick(r, "", "", "rdb-key-save-delay 20000\n")
}

// send has the application send a command to a node, and ignores the reply.
func (r *run) send(m *world.Machine, args ...string) { r.ask(m, func(resp.Value) {}, args...) }

func (r *run) ask(m *world.Machine, replied func(resp.Value), args ...string) {
	if c := r.clients[m]; c == nil || c.IsClosed() {
		r.clients[m] = r.app.Connect(m.Addr())
	}
	r.clients[m].Send(replied, args...)
}

func (r *run) key() string { return "k" + strconv.Itoa(r.Rand.IntN(8)) }

// write keeps writing to every node that takes itself for a master, in ways whose effects hang on time and chance too.
func (r *run) write() {
	if !r.storming {
		return
	}
	key, n := r.key(), strconv.Itoa(r.Rand.IntN(1000))
	commands := pick(r,
		"INCR {K}n", "RPUSH {K}l N", "SET {K}t N PX 1N", "SADD {K}s a b N;SPOP {K}s", "XADD {K}x * f N", "DEL {K}l {K}s {K}big",
		"MULTI;INCR {K}n;HSET {K}h N N;EXEC", "SELECT 0", "SELECT 1", "SETRANGE {K}big 0 BIG",
	)
	for _, m := range r.stores {
		if m.Node == nil || m.Node.IsReplica {
			continue
		}
		for command := range strings.SplitSeq(commands, ";") {
			args := strings.Fields(command)
			for i, arg := range args[1:] {
				if args[i+1] = strings.Replace(strings.Replace(arg, "K", key, 1), "N", n, 1); arg == "BIG" {
					args[i+1] = strings.Repeat(n, 2000) // a few of these overflow the backlog
				}
			}
			r.send(m, args...)
		}
	}
	r.After(r.upTo(500*time.Millisecond), r.write)
}
