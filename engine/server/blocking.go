package server

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/object"
	"github.com/redglass/redglass/engine/resp"
)

// A Wait is what a blocked client waits for.
//
// With Keys, the command runs again from the start when one of them changes and holds Type. Waiters run in the order
// that they came, and one that blocks again keeps its deadline. Without Keys, whoever blocked the client calls Resume.
type Wait struct {
	Keys [][]byte
	Type object.Type
	// EvenIfGone also runs the command again when a key is deleted or changes its type.
	EvenIfGone bool
	// Deadline is in Unix milliseconds, or 0 for none.
	Deadline int64
	// TimedOut writes the reply at the deadline, which is otherwise a missing array.
	TimedOut func(*resp.Writer)
	// Firm waits cannot be ended by CLIENT UNBLOCK.
	Firm bool
}

type wait struct {
	Wait
	client    *Client
	command   *Command
	args      [][]byte
	micros    int64 // spent running so far
	postponed bool  // by a pause, before it ever ran
}

type waitQueue struct {
	waits []*wait
	ready bool
}

type readyKey struct {
	db    int
	entry *dict.Entry[waitQueue]
}

type blocking struct {
	queues     []*dict.Dict[waitQueue] // by database, nil where nobody waits
	byDeadline []*wait
	ready      []readyKey
	resumed    []*Client // those that may have input to run
}

// CanBlock reports whether the call may wait. Inside a transaction or script it answers as if it had timed out.
func (c *Call) CanBlock() bool { return c.Server.depth == 1 && c.Client.Role == Normal }

// Block leaves the call without a reply for now. To change what a second run sees, change Args first.
func (c *Call) Block(w Wait) error {
	if !c.CanBlock() {
		w.timeOut(c.Reply)
		return nil
	}
	if c.retried != nil {
		w.Deadline = c.retried.Deadline
	}
	c.Client.startWaiting(&wait{Wait: w, command: c.Command, args: resp.CloneArgs(c.Args)})
	return nil
}

func (w *Wait) timeOut(reply *resp.Writer) {
	if w.TimedOut != nil {
		w.TimedOut(reply)
	} else {
		reply.NullArray()
	}
}

// DeadlineInSeconds reads argument i as a timeout in seconds, which may have a fraction.
func (c *Call) DeadlineInSeconds(i int) (int64, error) {
	seconds, ok := number.ParseFloat(c.Args[i])
	if !ok {
		return 0, errors.New("timeout is not a float or out of range")
	}
	if seconds*1000 >= math.MaxInt64 {
		return 0, errTimeoutRange
	}
	return c.deadlineAfter(int64(math.Ceil(max(seconds*1000, -1))))
}

// DeadlineInMillis reads argument i as a timeout in milliseconds.
func (c *Call) DeadlineInMillis(i int) (int64, error) {
	millis, ok := number.ParseInt(c.Args[i])
	if !ok {
		return 0, errors.New("timeout is not an integer or out of range")
	}
	return c.deadlineAfter(millis)
}

const errTimeoutRange = resp.Error("ERR timeout is out of range")

func (c *Call) deadlineAfter(millis int64) (int64, error) {
	deadline, ok := number.Add(c.Now(), millis)
	switch {
	case millis < 0:
		return 0, errors.New("timeout is negative")
	case millis == 0:
		return 0, nil
	case !ok:
		return 0, errTimeoutRange
	}
	return deadline, nil
}

// Waiting returns what the client is blocked on, or nil.
func (c *Client) Waiting() *Wait {
	if c.wait == nil {
		return nil
	}
	return &c.wait.Wait
}

// Waiters returns the clients that are blocked on key, in the order that they will be served.
func (s *Server) Waiters(db int, key []byte) (clients []*Client) {
	if queues := s.blocking.queues[db]; queues != nil {
		if e := queues.Peek(key); e != nil {
			for _, w := range e.Value.waits {
				clients = append(clients, w.client)
			}
		}
	}
	return clients
}

func (c *Client) startWaiting(w *wait) {
	s, b := c.server, &c.server.blocking
	c.wait, w.client = w, c
	keys := w.Keys
	w.Keys = nil
	for _, key := range keys {
		if b.queues[c.DB] == nil {
			b.queues[c.DB] = NewIndex[waitQueue](s)
		}
		e, _ := b.queues[c.DB].Put(key)
		if waits := e.Value.waits; len(waits) == 0 || waits[len(waits)-1] != w { // a key may be named twice
			e.Value.waits, w.Keys = append(e.Value.waits, w), append(w.Keys, e.Key.Bytes())
		}
	}
	if w.Deadline != 0 {
		i, _ := slices.BinarySearchFunc(b.byDeadline, w, earlier)
		b.byDeadline = slices.Insert(b.byDeadline, i, w)
	}
	if s.Trace.On() {
		s.Trace.Emit(Blocked{c})
	}
}

func earlier(a, b *wait) int {
	return cmp.Or(cmp.Compare(a.Deadline, b.Deadline), cmp.Compare(a.client.ID, b.client.ID))
}

func (c *Client) stopWaiting() *wait {
	w, b := c.wait, &c.server.blocking
	if w == nil {
		return nil
	}
	for _, key := range w.Keys {
		queues := b.queues[c.DB]
		e := queues.Find(key)
		if e.Value.waits = remove(e.Value.waits, w); len(e.Value.waits) == 0 {
			queues.Delete(key)
		}
		if queues.Len() == 0 {
			b.queues[c.DB] = nil
		}
	}
	if w.Deadline != 0 {
		b.byDeadline = remove(b.byDeadline, w)
	}
	c.wait, b.resumed = nil, append(b.resumed, c)
	return w
}

// Resume ends the client's wait, if it has one, with the reply that answer writes or the error that it returns.
func (c *Client) Resume(answer func(*resp.Writer) error) {
	w, s := c.stopWaiting(), c.server
	if w == nil {
		return
	}
	reply := c.replyWriter()
	err := answer(reply)
	if err != nil {
		s.writeError(reply, err)
	}
	c.Flags &^= skipThisReply
	if !w.postponed {
		s.count(&Call{Server: s, Client: c, Command: w.command, Args: w.args}, w.micros, err != nil)
	}
	if s.Trace.On() {
		s.Trace.Emit(Resumed{c})
	}
}

// TimeOut ends the client's wait as its deadline would.
func (c *Client) TimeOut() {
	w := c.wait
	c.Resume(func(reply *resp.Writer) error { w.timeOut(reply); return nil })
}

func (s *Server) timeOutWaits() {
	for b := &s.blocking; len(b.byDeadline) > 0 && b.byDeadline[0].Deadline <= s.Now(); {
		b.byDeadline[0].client.TimeOut()
	}
}

// Wake has the clients that wait for key look at it again, once the running command has ended.
func (s *Server) Wake(db int, key []byte) {
	if queues := s.blocking.queues[db]; queues != nil {
		if e := queues.Find(key); e != nil && !e.Value.ready {
			e.Value.ready = true
			s.blocking.ready = append(s.blocking.ready, readyKey{db, e})
		}
	}
}

func (s *Server) wakeAll(db int) {
	if queues := s.blocking.queues[db]; queues != nil {
		for e := range queues.All() {
			s.Wake(db, e.Key.Bytes())
		}
	}
}

// serveReadyKeys goes on until no key is ready, as serving one client may feed another.
func (s *Server) serveReadyKeys() {
	for b := &s.blocking; len(b.ready) > 0; {
		ready := b.ready[0]
		b.ready, ready.entry.Value.ready = b.ready[1:], false
		for _, w := range slices.Clone(ready.entry.Value.waits) {
			db := s.Space.DBs[ready.db]
			e := db.Keys.Peek(ready.entry.Key.Bytes())
			if w.client.wait == w && (w.EvenIfGone || e != nil && e.Value.Type() == w.Type && !s.IsDue(db, e)) {
				w.client.stopWaiting()
				w.client.run(w.args, w)
			}
		}
	}
}

// resumeClients runs the commands that arrived while their clients were waiting.
func (s *Server) resumeClients() {
	for b := &s.blocking; len(b.resumed) > 0; {
		c := b.resumed[0]
		b.resumed = b.resumed[1:]
		c.runQuery()
	}
}
