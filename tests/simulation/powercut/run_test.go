package powercut

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/digest"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/persist/disk"
)

// A run is the host of one node. It carries out the node's batches one operation at a time, mixed with requests, faults
// and restarts, and after each operation starts another node from what a power cut would have left.
type run struct {
	random   *rand.Rand
	settings []config.Pair
	// logs tells that appendonly is on, and syncs that appendfsync is always.
	logs, syncs bool
	// skipped is a kind of operation that the disk only pretends to do.
	skipped disk.Kind

	node  *engine.Node
	now   time.Time
	disk  *disk.Limited
	flaky bool
	// restarting tells that the log was turned off and on, and promises nothing until its rewrite is over.
	restarting bool
	batches    []*batch
	requests   []*request
	serial     int

	// history is each state that the data has been in. A restart must find one of them: after a crash none before
	// written, and after a power cut none before synced.
	history         []digest.Sum
	written, synced int

	recovered map[string]digest.Sum // by the disk's content
	cuts      int
	err       error
}

type batch struct {
	*disk.Batch
	next int
}

// A request is some commands on a connection of their own, and what it promises if none of them fails.
type request struct {
	session         *engine.Session
	replies, state  int
	written, synced bool
}

func newRun(seed uint64) *run {
	r := &run{random: rand.New(rand.NewPCG(seed, 0)), now: time.Unix(1_800_000_000, 0), recovered: map[string]digest.Sum{}}
	r.disk = &disk.Limited{Simulated: new(disk.Simulated), Capacity: math.MaxInt32}
	policy := r.pick("always", "always", "everysec", "no")
	r.logs, r.syncs = r.random.IntN(6) > 0, policy == "always"
	r.settings = []config.Pair{
		{Name: "appendonly", Value: config.YesNo(r.logs)},
		{Name: "appendfsync", Value: policy},
		{Name: "aof-use-rdb-preamble", Value: r.pick("yes", "yes", "no")},
		{Name: "auto-aof-rewrite-min-size", Value: r.pick("400", "64mb")},
		{Name: "rdb-key-save-delay", Value: r.pick("0", "0", "200000")},
		{Name: "save", Value: r.pick("", "1 2")},
		{Name: "databases", Value: "2"},
		{Name: "enable-debug-command", Value: "yes"},
	}
	return r
}

func (r *run) pick(choices ...string) string { return choices[r.random.IntN(len(choices))] }

func (r *run) failf(format string, args ...any) { r.err = cmp.Or(r.err, fmt.Errorf(format, args...)) }

func (r *run) play() error {
	r.history = []digest.Sum{{}}
	r.restart(r.disk.Simulated, 0)
	for range 40 {
		switch draw := r.random.IntN(40); {
		case r.err != nil:
		case draw < 16:
			r.write()
		case draw < 21:
			r.administer()
		case draw < 24:
			r.wait(time.Duration(r.random.IntN(1500)) * time.Millisecond)
		case draw < 27:
			r.changeFaults()
		case draw == 29 && r.logs:
			r.send(false, false, "CONFIG SET appendonly no", "CONFIG SET appendonly yes")
			r.restarting = true
		case draw == 27:
			r.restart(r.disk.Crash(), r.written)
		case draw == 28:
			r.restart(r.disk.CutPower(r.random), r.synced)
		}
		r.work(r.random.IntN(5))
	}
	r.heal()
	return r.err
}

// heal ends the faults, after which the node must take and store a write again.
func (r *run) heal() {
	r.disk.Capacity, r.flaky = math.MaxInt32, false
	for range 4 {
		r.wait(70 * time.Second)
		r.work(1000)
	}
	if r.logs {
		r.send(true, true, "SET healed 1", "WAITAOF 1 0 0")
	} else {
		r.send(true, true, "CONFIG SET save ", "SET healed 1", "SAVE")
	}
	r.work(1000)
	r.send(false, false, "CONFIG SET appendfsync always")
	r.work(1000)
	if r.synced != len(r.history)-1 {
		r.failf("a write after the faults ended was not acknowledged: %+v", r.node.Store.Status())
	}
	r.check(r.disk.CutPower(nil), r.synced)
}

func (r *run) restart(d *disk.Simulated, atLeast int) {
	state := r.check(d, atLeast)
	if r.written = min(r.written, state); r.synced > 0 {
		r.history = r.history[:state+1]
	} else { // the first manifest may yet be lost, and then a later state comes back from dump.rdb
		r.history = append(r.history, r.history[state])
	}
	r.disk.Simulated, r.batches, r.requests, r.restarting = d, nil, nil, false
	r.node, _ = engine.New(engine.Options{Now: r.now, Settings: r.settings, HostKeepsFiles: true})
	for r.drain(); r.node.Store.Loading(); {
		r.work(1)
	}
}

func (r *run) changeFaults() {
	r.disk.Capacity, r.flaky = math.MaxInt32, false
	switch r.random.IntN(4) {
	case 0:
		r.disk.Capacity = r.disk.Used() + r.random.Int64N(150)
	case 1:
		r.flaky = true
	}
}

func (r *run) wait(d time.Duration) {
	r.now = r.now.Add(d)
	r.node.Advance(r.now)
	r.drain()
}

// write makes a change that gives a state unlike any before, so that the state tells the place in the history.
func (r *run) write() {
	r.serial++
	change := func() string {
		return strings.ReplaceAll(r.pick("RPUSH list #", "SET text # EX 100000", "HSET hash f# #", "XADD stream * f #", "SADD set m#",
			"ZADD zset # m#"), "#", fmt.Sprint(r.serial))
	}
	commands := []string{r.pick("SELECT 0", "SELECT 1"), change()}
	if r.random.IntN(2) == 0 {
		extra := r.pick("SPOP set", "LPOP list", "INCRBYFLOAT n 0.1", "FLUSHDB", "SWAPDB 0 1", "INCR i", "BGREWRITEAOF", "DEBUG POPULATE 3")
		commands = []string{commands[0], "MULTI", change(), extra, change(), "EXEC"}
	}
	waits := r.logs && r.random.IntN(5) == 0
	if waits {
		commands = append(commands, "WAITAOF 1 0 0")
	}
	r.restarting = r.restarting && !r.node.Store.Status().Logging
	promises := r.logs && !r.restarting
	r.send(promises || waits, promises && r.syncs || waits, commands...)
}

func (r *run) administer() {
	command := r.pick("BGREWRITEAOF", "BGREWRITEAOF", "BGSAVE", "SAVE")
	saves := command == "SAVE" && !r.logs
	r.send(saves, saves, command)
}

func (r *run) send(written, synced bool, commands ...string) {
	session := r.node.Session()
	for _, command := range commands {
		session.Feed(resp.AppendCommand(nil, strings.Split(command, " ")...))
	}
	if state := digest.Of(r.node.Space); state != r.history[len(r.history)-1] {
		r.history = append(r.history, state)
	}
	r.requests = append(r.requests, &request{session, len(commands), len(r.history) - 1, written, synced})
	r.drain()
}

func (r *run) drain() {
	for _, b := range r.node.Drain().Batches {
		r.batches = append(r.batches, &batch{Batch: b})
	}
	r.requests = slices.DeleteFunc(r.requests, r.takeReplies)
}

func (r *run) takeReplies(q *request) (over bool) {
	for ; q.replies > 0; q.replies-- {
		output := q.session.Unsent()
		reply, rest, err := resp.ReadValue(output)
		if err != nil || reply.Err() != nil {
			return err == nil
		}
		q.session.Sent(len(output) - len(rest))
	}
	if q.written {
		r.written = max(r.written, q.state)
	}
	if q.synced {
		r.synced = max(r.synced, q.state)
	}
	return true
}

// work carries out up to n operations, each from any of the batches that are out.
func (r *run) work(n int) {
	for ; n > 0 && len(r.batches) > 0; n-- {
		i := r.random.IntN(len(r.batches))
		b := r.batches[i]
		var err error
		if b.next < len(b.Ops) {
			err = r.do(&b.Ops[b.next])
		}
		if b.next++; err != nil || b.next >= len(b.Ops) {
			r.batches = slices.Delete(r.batches, i, i+1)
			r.node.Stored(b.Batch, err)
			r.drain()
		}
		r.cuts++
		r.check(r.disk.CutPower(r.random), r.synced)
		r.check(r.disk.Simulated, r.written)
	}
}

var errFlaky = errors.New("Input/output error")

func (r *run) do(op *disk.Op) error {
	switch {
	case op.Kind == r.skipped:
		return nil
	case r.flaky && op.Kind != disk.Read && r.random.IntN(4) == 0:
		return errFlaky
	}
	return r.disk.Do(op)
}

// check starts a node from a copy of d, and returns the place in the history that it is at.
func (r *run) check(d *disk.Simulated, atLeast int) (state int) {
	var content strings.Builder
	for _, name := range d.Names() {
		if isRead := !strings.Contains(name, "temp-"); isRead {
			content.WriteString(name)
			content.Write(d.Content(name))
		}
	}
	sum, known := r.recovered[content.String()]
	if !known {
		node, err := engine.New(engine.Options{Now: r.now, Settings: r.settings, Disk: d.Crash()})
		if err != nil {
			r.failf("a restart failed: %w", err)
			return 0
		}
		sum = digest.Of(node.Space)
		r.recovered[content.String()] = sum
	}
	for state = len(r.history) - 1; state >= 0 && r.history[state] != sum; {
		state--
	}
	if state < atLeast {
		r.failf("a restart from %q found state %d of %d, but %d was acknowledged", d.Names(), state, len(r.history), atLeast)
	}
	return max(state, 0)
}
