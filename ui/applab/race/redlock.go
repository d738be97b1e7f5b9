package race

import (
	"slices"
	"strconv"
	"time"

	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/ui/applab"
	"github.com/redglass/redglass/ui/page"
)

const (
	redlockNodes = 5
	// drift is the part of the TTL that Redlock gives up for clocks that do not quite agree.
	drift = 100 * time.Millisecond
)

// Redlock is the lab in which a lock is lost in a failover, and is then taken on five nodes.
func Redlock() page.Route {
	return show(lab{name: "redlock", lay: layRedlock, switches: applab.Switches{
		{Name: "nodes", Options: "replica wait five"},
		{Name: "fsync", Needs: "nodes=five"},
		{Name: "fencing"},
	}})
}

// A sharedLock is a lock that more than one node has a part in.
type sharedLock struct {
	*account
	nodes []*world.Machine
	// asked are the nodes that a client sends its commands to.
	asked []*world.Machine
	// grants holds the nodes that have said yes to each client since it began to ask.
	grants map[*actor][]*world.Machine
	began  map[*actor]time.Duration
}

func layRedlock(t *table) {
	l := &sharedLock{account: newAccount(t), grants: map[*actor][]*world.Machine{}, began: map[*actor]time.Duration{}}
	t.stories = []story{{"failover", "cut A:read fail B* A* B*"}}
	if t.Option("nodes") == "five" {
		l.layFive()
	} else {
		l.layReplica()
	}
	t.events = append(t.events, &event{name: "wait", do: t.wait})
	// A counter in Redis could be lost along with the lock, so here the database hands out the tokens.
	issued := 0
	work := l.steps(func(a *actor) int { issued++; return a.query(issued, "SELECT nextval(fence)") })
	for _, a := range t.actors {
		a.steps = slices.Concat(a.steps, work, []step{{"release", l.release}})
	}
	t.look, t.judge = l.cards, l.verdict
}

func (l *sharedLock) layReplica() {
	master := l.Boot("master", "repl-diskless-sync-delay 0")
	replica := l.Boot("replica", "replicaof "+master.Host+" "+strconv.Itoa(master.Port))
	l.nodes, l.asked = []*world.Machine{master, replica}, []*world.Machine{master}
	l.Run(2 * time.Second) // the first full sync
	waits := l.Option("nodes") == "wait"
	acquire := []step{{"set", func(a *actor) {
		switch granted := l.set(a, l.asked[0]); {
		case !granted:
			a.startAgain()
		case !waits:
			l.enter(a)
		}
	}}}
	if waits {
		// WAIT vouches for the writes of its own connection, and a promoted replica has none to wait for.
		acquire = append(acquire, step{"confirm", func(a *actor) {
			node := l.grants[a][0]
			l.settle(a, node == replica || a.ask(node, "WAIT 1 100").Int == 1)
		}})
	}
	l.actors[0].steps, l.actors[1].steps = acquire, acquire
	l.events = []*event{
		{name: "cut", once: true, do: func() { l.Cut(master, replica) }},
		{name: "fail", once: true, do: func() {
			master.Crash()
			(&actor{table: l.table, name: "admin"}).ask(replica, "REPLICAOF NO ONE")
			l.asked[0] = replica
		}},
	}
}

func (l *sharedLock) layFive() {
	conf := ""
	if l.On("fsync") {
		conf = "appendonly yes\nappendfsync always"
	}
	var asks []step
	for i := range redlockNodes {
		node := l.Boot("n"+strconv.Itoa(i+1), conf)
		l.nodes, asks = append(l.nodes, node), append(asks, step{node.Name, func(a *actor) { l.set(a, node) }})
	}
	l.asked = l.nodes
	tally := []step{{"tally", func(a *actor) {
		l.settle(a, len(l.grants[a]) > redlockNodes/2 && l.Age()-l.began[a] < ttl*time.Millisecond-drift)
	}}}
	first, middle := l.actors[0], l.nodes[2]
	first.steps = slices.Concat(asks, tally)
	slices.Reverse(asks)
	l.actors[1].steps = slices.Concat(asks, tally)
	l.events = []*event{
		{name: "lose", once: true, do: l.nodes[0].Crash},
		{name: "split", once: true, do: func() { l.Cut(first.machine, l.nodes[3]); l.Cut(first.machine, l.nodes[4]) }},
		{name: "reboot", do: func() { middle.CutPower(); l.Check(middle.Restart()) }},
		{name: "jump", do: func() { middle.Skew += longWait }},
	}
	l.stories = []story{
		{"lose", "A:read lose B* A* B*"},
		{"tie", "A:n2 B:n3 A:tally B* A*"},
		{"reboot", "split A:read reboot B* A* B*"},
		{"jump", "split A:read jump B* A* B*"},
		{"slow", "A:read wait B* A* B*"},
	}
}

func (l *sharedLock) set(a *actor, node *world.Machine) bool {
	if a.next == 1 {
		l.grants[a], l.began[a] = nil, l.Age()
	}
	granted := applab.IsOK(a.ask(node, "SET lock", a.name, "NX PX", ttl))
	if granted {
		l.grants[a] = append(l.grants[a], node)
	}
	return granted
}

// settle lets a client in, or has it give back what it got and start again.
func (l *sharedLock) settle(a *actor, holds bool) {
	if holds {
		l.enter(a)
		return
	}
	l.release(a)
	a.startAgain()
}

// release goes to every node, as one may have said yes in a reply that was lost.
func (l *sharedLock) release(a *actor) {
	for _, node := range l.asked {
		a.ask(node, "EVAL release.lua 1 lock", a.name)
	}
}

func (l *sharedLock) cards() (cards []card) {
	for _, node := range l.nodes {
		c := inspect(node, "lock")
		switch {
		case node.Power == world.Off:
		case node.Skew > 0:
			c.state = "app.state-skewed"
		case l.IsCut(l.actors[0].machine, node):
			c.state = "app.state-hidden"
		case node.Name == "replica" && node == l.asked[0]:
			c.state = "app.state-promoted"
		case l.IsCut(l.nodes[0], node):
			c.state = "app.state-behind"
		}
		cards = append(cards, c)
	}
	return append(cards, row("balance", l.balance))
}
