package migrate

import (
	"errors"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

// A transfer is one MIGRATE that waits for its target. It is finished even if its client leaves.
type transfer struct {
	*migrator
	target      *target
	client      *server.Client
	db          int
	copies      bool
	credentials []string
	restores    [][]string
	// timeout is for how many milliseconds there may be no progress. unsent is how things stood at progressAt.
	timeout, progressAt int64
	unsent              int
	err                 error
}

// begin logs in and selects the database first. Keys that were sent along could land in another one.
func (t *transfer) begin(db string) {
	t.progressAt, t.unsent = t.server.Now(), -1
	if t.credentials == nil && t.target.db == db {
		t.sendKeys()
		return
	}
	if t.credentials != nil {
		t.target.Send(func(reply resp.Value) { t.accepted(reply) }, append([]string{"AUTH"}, t.credentials...)...)
	}
	t.target.db = ""
	t.target.Send(func(reply resp.Value) {
		if t.accepted(reply); t.err != nil {
			t.end()
			return
		}
		t.target.db = db
		t.sendKeys()
	}, "SELECT", db)
}

func (t *transfer) sendKeys() {
	for _, restore := range t.restores {
		key := []byte(restore[1])
		t.target.Send(func(reply resp.Value) {
			if t.accepted(reply) && !t.copies {
				t.remove(key)
			}
			if t.target.Waiting() == 0 {
				t.end()
			}
		}, restore...)
	}
	t.restores = nil
}

// accepted keeps the first refusal for the client.
func (t *transfer) accepted(reply resp.Value) bool {
	if reply.Kind == resp.Failure && t.err == nil {
		t.err = errors.New("Target instance replied with error: " + string(reply.Text))
	}
	return reply.Kind != resp.Failure
}

func (t *transfer) remove(key []byte) {
	s := t.server
	if s.Refuse.ReadOnly != nil || s.Space.DBs[t.db].Keys.Peek(key) == nil {
		return // the node has become a replica meanwhile, or the key was named twice
	}
	s.Discard(t.db, key, server.GenericEvents, "del", false)
	s.Changes++
	s.EndUnit()
	t.client.WriteOffset = s.Offset
}

func (t *transfer) checkProgress() {
	if unsent := t.target.Backlog(); unsent != t.unsent {
		t.unsent, t.progressAt = unsent, t.server.Now()
	}
	if t.server.Now()-max(t.progressAt, t.target.HeardAt) > t.timeout {
		t.target.Close()
	}
}

func (t *transfer) cutShort() {
	t.err = resp.Error("IOERR error or timeout reading to target instance")
	if t.target.Backlog() > 0 {
		t.err = resp.Error("IOERR error or timeout writing to target instance")
	}
	t.end()
}

func (t *transfer) end() {
	t.running = nil
	t.server.Unpause(server.PausedByMigration)
	t.client.Resume(func(reply *resp.Writer) error {
		if t.err == nil {
			reply.OK()
		}
		return t.err
	})
}
