// Package race holds the labs in which the learner orders the steps of two clients, and what befalls them in between.
//
// Time stands still unless an event moves it, so a list of moves replays exactly. Undo and links rest on that.
package race

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/ui/applab"
)

const (
	// patience is how long a client waits for a reply.
	patience = 150 * time.Millisecond
	// ttl is the life of a lock or a cache entry, and longWait outlasts it.
	ttl, longWait = 10_000, 11 * time.Second
	maxMoves      = 120
)

// A lab describes a race.
type lab struct {
	name     string
	switches applab.Switches
	// lay starts the nodes and fills in the table.
	lay func(*table)
	// surveyed is set if the clients never retry, so that all their orders can be tried.
	surveyed bool
}

// A table is a race under way.
type table struct {
	*applab.Rig
	actors  [2]*actor
	events  []*event
	stories []story
	// look reads the state of the nodes and the database, and judge says what has come of the moves so far.
	look  func() []card
	judge func() []applab.Finding

	// moves are the names of the actors and events that have moved. cards and findings follow from the last one.
	moves []string
	// script is the same moves as a story would tell them.
	script   string
	cards    []card
	findings []applab.Finding
}

// A step is what a client does at one go. Its words are the catalogue's "app.step-NAME".
type step struct {
	name string
	do   func(*actor)
}

// An event is something that befalls the clients. Its words are the catalogue's "app.event-NAME".
type event struct {
	name string
	do   func()
	// once is set for an event that cannot happen twice.
	once bool
}

// A story is an order worth seeing, whose words are the catalogue's "app.story-NAME". Its script holds events and
// actors' moves: "A" is one step, "A:read" every step up to read, and "A*" all that are left. An actor stops early
// if it has to try again, and what a table lacks is passed over, so one story can be told with any remedy.
type story struct{ name, script string }

// A card is the state of one node or of the database.
type card struct {
	title, key, value string
	// millis is the key's PTTL, and state a catalogue entry for anything unusual.
	millis int
	state  string
}

func (l *lab) begin(s applab.Settings, moves ...string) *table {
	t := &table{Rig: applab.NewRig(s, 0)}
	for i, name := range []string{"A", "B"} {
		t.actors[i] = &actor{table: t, name: name, machine: t.AddMachine(name)}
	}
	l.lay(t)
	t.cards = t.look()
	for _, move := range moves {
		t.play(move)
	}
	return t
}

func (t *table) actor(name string) *actor {
	if i := slices.IndexFunc(t.actors[:], func(a *actor) bool { return a.name == name }); i >= 0 {
		return t.actors[i]
	}
	return nil
}

// move returns what a move would do, or nil if it cannot be made now.
func (t *table) move(name string) func() {
	if len(t.moves) >= maxMoves {
		return nil
	}
	if a := t.actor(name); a != nil && !a.isOver() {
		return a.step
	}
	for _, e := range t.events {
		if e.name == name && !(e.once && slices.Contains(t.moves, name)) {
			return func() { t.Remark("app.happened-" + name); e.do() }
		}
	}
	return nil
}

// play makes a move if it can be made.
func (t *table) play(name string) bool {
	do := t.move(name)
	if do == nil {
		return false
	}
	word, a := name, t.actor(name)
	if a != nil {
		word += ":" + a.steps[a.next].name
	}
	if do(); a != nil && a.isOver() {
		word = name + "*"
	}
	t.Run(0)
	t.script += " " + word
	t.moves = append(t.moves, name)
	t.cards, t.findings = t.look(), t.judge()
	return true
}

// tell plays a story's script.
func (t *table) tell(script string) {
	for word := range strings.FieldsSeq(script) {
		name, goal, _ := strings.Cut(strings.TrimSuffix(word, "*"), ":")
		a := t.actor(name)
		if name == word {
			t.play(name)
			continue
		}
		last := slices.IndexFunc(a.steps, func(s step) bool { return purpose(s.name) == purpose(goal) })
		if goal == "" {
			last = len(a.steps) - 1
		}
		for from := a.next; from <= last && t.play(name) && a.next > from; {
			from = a.next
		}
	}
}

// purpose gives one name to the steps that do the same job under different remedies.
func purpose(step string) string {
	switch step {
	case "setnx", "tally":
		return "set"
	case "del":
		return "release"
	}
	return step
}

// imitate follows the order of a race under other settings: step for step if the programs are as long, else by purpose.
func (t *table) imitate(other *table) {
	if len(t.actors[0].steps) == len(other.actors[0].steps) {
		t.tell(strings.Join(other.moves, " "))
	} else {
		t.tell(other.script)
	}
}

func (t *table) isOver() bool { return t.actors[0].isOver() && t.actors[1].isOver() }

// survey plays every order of the actors' steps that starts with moves, and counts those that end badly.
func (l *lab) survey(s applab.Settings, moves ...string) (bad, all int) {
	t := l.begin(s, moves...)
	if t.isOver() {
		if t.findings[0].Tone != applab.Good {
			bad = 1
		}
		return bad, 1
	}
	for _, a := range t.actors {
		if !a.isOver() {
			moreBad, more := l.survey(s, append(slices.Clip(moves), a.name)...)
			bad, all = bad+moreBad, all+more
		}
	}
	return bad, all
}

func (t *table) wait() { t.Run(longWait) }

// inspect reads a key on a node, apart from the clients and their log.
func inspect(node *world.Machine, key string) card {
	if node.Power == world.Off {
		return card{title: node.Name, key: key, state: "app.state-down"}
	}
	return card{title: node.Name, key: key, value: string(node.Do("GET", key).Text), millis: applab.Number(node.Do("PTTL", key))}
}

func row(key string, value int) card {
	return card{title: applab.Database, key: key, value: strconv.Itoa(value)}
}

// An actor is a client and its program.
type actor struct {
	*table
	name    string
	machine *world.Machine
	conns   map[*world.Machine]*applab.Client
	// role is the catalogue entry that says what the actor is for.
	role  string
	steps []step
	// next is the step to come, and is already past the one that is being taken.
	next                      int
	crashed, frozen, finished bool
	// seen is the last value that it has read.
	seen int
}

func (a *actor) isOver() bool { return a.crashed || a.finished || a.next == len(a.steps) }

func (a *actor) step() {
	a.next++
	a.steps[a.next-1].do(a)
}

func (a *actor) startAgain() { a.next = 0 }
func (a *actor) finish()     { a.finished = true }

func (a *actor) conn(node *world.Machine) *applab.Client {
	if a.conns == nil {
		a.conns = map[*world.Machine]*applab.Client{}
	}
	if c := a.conns[node]; c == nil || c.IsClosed() {
		a.conns[node] = a.Connect(a.name, node)
	}
	return a.conns[node]
}

// ask sends a command and waits for the reply. If none comes, it hangs up and returns the zero Value.
func (a *actor) ask(node *world.Machine, parts ...any) resp.Value {
	conn := a.conn(node)
	line := conn.Send(parts...)
	if !a.RunUntil(patience, func() bool { return line.Reply.Kind != 0 || conn.IsClosed() }) {
		conn.Close()
	}
	return line.Reply
}

// query logs a statement to the modelled database, with the number that it answers.
func (a *actor) query(answer int, parts ...any) int {
	a.Record(a.name, applab.Database, parts...).Reply = applab.Integer(answer)
	return answer
}
