package replication

import (
	"errors"
	"slices"
	"strconv"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist"
)

// A snapshot is shared by the replicas that were waiting when it began.
type snapshot struct {
	*persist.Snapshot
	replicas []*Replica
	diskless bool
	rdb      []byte
}

func (r *State) sync(c *server.Call) error {
	if c.Client.Role == server.Replica {
		return nil
	}
	if c.Is(3, "FAILOVER") {
		if err := r.takeOver(string(c.Args[1])); err != nil {
			return err
		}
	}
	if r.failover.phase != noFailover {
		return resp.Error("NOMASTERLINK Can't SYNC while failing over")
	}
	if r.Master != nil && r.Master.Phase != Connected {
		return resp.Error("NOMASTERLINK Can't SYNC while not connected with my master")
	}
	request := Request{ID: "?", Offset: -1}
	if len(c.Args) > 1 {
		offset, err := c.Int(2)
		if err != nil {
			return err
		}
		request = Request{string(c.Args[1]), offset}
	}

	p := r.replicaOf(c.Client)
	delete(r.greeting, c.Client)
	p.silent, p.AckedAt, c.Client.Role = len(c.Args) == 1, c.Now(), server.Replica
	r.Replicas = append(r.Replicas, p)
	verdict := r.judge(request)
	if verdict == Continues {
		r.partialSyncs++
		p.Stage = Online
		c.Reply.Status("CONTINUE " + r.ID)
		c.Reply.Raw(r.Backlog.since(request.Offset))
	} else {
		r.prepareFullSync(verdict)
	}
	if c.Server.Trace.On() {
		c.Server.Trace.Emit(SyncAsked{r, p, request, verdict})
	}
	return r.refresh()
}

func (r *State) takeOver(id string) error {
	if r.Master == nil {
		return errors.New("PSYNC FAILOVER can't be sent to a master.")
	}
	if id != r.ID {
		return errors.New("PSYNC FAILOVER replid must match my replid.")
	}
	r.Promote()
	return nil
}

func (r *State) judge(request Request) Verdict {
	switch {
	case request.ID == "?":
		return NoHistory
	case request.ID != r.ID && request.ID != r.PreviousID:
		return OtherHistory
	case request.ID != r.ID && request.Offset > r.PreviousEnd:
		return PastTheBranch
	case r.Backlog == nil || !r.Backlog.Covers(request.Offset):
		return OutOfBacklog
	}
	return Continues
}

func (r *State) prepareFullSync(verdict Verdict) {
	r.fullSyncs++
	if verdict != NoHistory {
		r.partialFails++
	}
	if r.Backlog == nil {
		r.beginHistory() // writes so far have not moved the offset
		r.Backlog = newBacklog(r.Settings.backlogSize(), r.server.Offset)
	}
}

// advanceSyncs runs each turn while there are replicas or a snapshot for them.
func (r *State) advanceSyncs() {
	if !r.store.Busy() && r.snapshot == nil && slices.ContainsFunc(r.Replicas, isWaiting) {
		r.beginSnapshot()
	}
	if r.snapshot != nil {
		r.stepSnapshot()
	}
	for i := len(r.Replicas) - 1; i >= 0; i-- { // backwards, as closing one removes it
		p := r.Replicas[i]
		if p.Stage == Sending {
			r.send(p)
		}
		if limit := r.server.Settings.OutputLimits[server.ReplicaClass].Hard; limit > 0 && p.Held() > limit {
			p.Client.Abort()
		}
		p.Client.EnforceOutputLimit()
	}
}

func isWaiting(p *Replica) bool { return p.Stage == Waiting }

// beginSnapshot lets a diskless sync wait a little, so that replicas that come together share one.
func (r *State) beginSnapshot() {
	set := &r.Settings
	next := &snapshot{replicas: slices.DeleteFunc(slices.Clone(r.Replicas), func(p *Replica) bool { return !isWaiting(p) })}
	next.diskless = set.Diskless && !slices.ContainsFunc(next.replicas, func(p *Replica) bool { return !p.takesEOF })
	enough := set.DisklessMaxReplicas > 0 && len(next.replicas) >= set.DisklessMaxReplicas
	if next.diskless && !enough && r.lag(next.replicas[0]) < set.DisklessDelay {
		return
	}
	r.snapshot = next
	next.Snapshot = r.store.BeginSnapshot(r.position()...)
	if r.Master == nil {
		r.streamDB = server.AnyDatabase // a client of SYNC reads no aux fields
	}
	for _, p := range next.replicas {
		if !p.silent {
			p.Client.Out().Status("FULLRESYNC " + r.ID + " " + strconv.FormatInt(r.server.Offset, 10))
		}
		r.advance(p, Saving)
	}
}

func (r *State) stepSnapshot() {
	finished := r.snapshot
	if !slices.ContainsFunc(finished.replicas, func(p *Replica) bool { return !p.Client.IsClosed() }) {
		finished.Abort()
	}
	piece, last, err := finished.Step()
	if finished.rdb = append(finished.rdb, piece...); !last && err == nil {
		r.server.WakeSoon()
		return
	}
	r.snapshot = nil
	rdb := finished.rdb
	header := "$" + strconv.Itoa(len(rdb)) + "\r\n"
	if finished.diskless {
		marker := r.server.RandomID()
		header, rdb = "$EOF:"+marker+"\r\n", append(rdb, marker...)
	}
	for _, p := range finished.replicas {
		if err != nil {
			p.Client.Kill()
		} else if !p.Client.IsClosed() {
			p.Client.Out().Raw([]byte(header))
			p.payload, p.awaitsAck, p.AckedAt = rdb, finished.diskless, r.server.Now()
			r.advance(p, Sending)
			r.send(p)
		}
	}
}

// send keeps only a window of the snapshot in the output buffer, whose limit is meant for the stream.
func (r *State) send(p *Replica) {
	const window = 4 << 20
	if n := min(len(p.payload), window-p.Client.Backlog()); n > 0 {
		p.Client.Out().Raw(p.payload[:n])
		p.payload, p.AckedAt = p.payload[n:], r.server.Now()
	}
	if len(p.payload) > 0 {
		return
	}
	p.payload = nil
	r.advance(p, Online)
	if p.snapshotOnly {
		p.Client.Close()
	} else if !p.awaitsAck {
		p.releaseHeld()
	}
	_ = r.refresh()
}

func (r *State) advance(p *Replica, stage Stage) {
	p.Stage = stage
	if r.server.Trace.On() {
		r.server.Trace.Emit(StageReached{r, p})
	}
}
