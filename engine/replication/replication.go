// Package replication keeps replicas in step with their master, in Redis's own protocol.
//
// A history of writes is named by a random ID, and a point in it by a byte offset into the stream of effects. Two nodes
// with the same ID and offset hold the same data. A replica asks to go on from its point; if the master's backlog still
// reaches that far it gets the missing bytes, and otherwise a snapshot. A promoted replica starts a new history, but
// remembers where it left the old one, so its former siblings need no snapshot either.
//
// The master never waits for replicas, so a failover can lose writes that were acknowledged.
package replication

import (
	"slices"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist"
)

const (
	idLen = 40

	errReadOnly       = resp.Error("READONLY You can't write against a read only replica.")
	errStale          = resp.Error("MASTERDOWN Link with MASTER is down and replica-serve-stale-data is set to 'no'.")
	errTooFewReplicas = resp.Error("NOREPLICAS Not enough good replicas to write.")
)

// A State is one node's part in replication. Its exported fields are for reading.
type State struct {
	// ID names the history that the data belongs to.
	ID string
	// PreviousID is the history that this one branched from, which it shares up to the offset PreviousEnd, or else -1.
	PreviousID  string
	PreviousEnd int64
	// Backlog is nil until the node first has a replica or a master.
	Backlog  *Backlog
	Replicas []*Replica
	// Master is nil on a master.
	Master   *Link
	Settings Settings

	server   *server.Server
	store    *persist.Store
	greeting map[*server.Client]*Replica // clients that have sent REPLCONF and not yet PSYNC
	// streamDB is the database that the stream has selected at the present offset.
	streamDB     int
	hasHistory   bool // false on a node that started as a replica and has never synced
	lonelySince  int64
	lastPing     int64
	snapshot     *snapshot
	waits        []wait
	askForAcks   bool
	failover     failover
	fullSyncs    int
	partialSyncs int
	partialFails int
}

// Install adds replication to a server.
func Install(s *server.Server, store *persist.Store) *State {
	r := &State{server: s, store: store, greeting: map[*server.Client]*Replica{}, streamDB: server.AnyDatabase}
	r.beginHistory()
	r.addSettings()
	s.AddCommands(server.Group{Name: "server"}, r.commands()...)
	s.AddCommands(server.Group{Name: "generic", ACL: server.CatConnection}, r.waitCommand())
	s.AddInfo("replication", r.info)
	s.AddInfo("stats", r.statsInfo)
	s.AddDebug(server.DebugCommand{
		Name: "change-repl-id", Arity: 2, Summary: "Starts a new history, so that replicas need a full sync.",
		Run: func(c *server.Call) error { r.beginHistory(); return c.ReplyOK() },
	})
	s.Hooks.Start = append(s.Hooks.Start, r.start)
	s.Hooks.Cron = append(s.Hooks.Cron, r.cron)
	s.Hooks.BeforeSleep = append(s.Hooks.BeforeSleep, r.beforeSleep)
	s.Hooks.Disconnected = append(s.Hooks.Disconnected, r.disconnected)
	s.Hooks.Unlogged = append(s.Hooks.Unlogged, r.diverged)
	store.Aux, store.Started = r.position, r.resume
	store.ReplicasSynced, store.ReplicasLag = r.syncedReplicas, r.replicasLag
	s.Hooks.ResetStats = append(s.Hooks.ResetStats, func() { r.fullSyncs, r.partialSyncs, r.partialFails = 0, 0, 0 })
	s.Hooks.Footprints = append(s.Hooks.Footprints, r.footprint)
	return r
}

func (r *State) start() error {
	r.hasHistory = r.Master == nil
	return r.refresh()
}

// refresh brings the server's view in line with the role, the link, the replicas and the settings.
func (r *State) refresh() error {
	s, set := r.server, &r.Settings
	s.IsReplica = r.Master != nil
	s.Refuse.ReadOnly = errorIf(s.IsReplica && set.ReadOnly, errReadOnly)
	s.Refuse.Stale = errorIf(s.IsReplica && r.Master.Phase != Connected && !set.ServeStale, errStale)
	s.Refuse.TooFewReplicas = errorIf(!s.IsReplica && set.guardsWrites() && r.GoodReplicas() < set.MinReplicas, errTooFewReplicas)
	if r.Backlog != nil && !s.IsReplica {
		s.Follow(server.ToReplicas, r.follow)
	} else {
		s.Follow(server.ToReplicas, nil) // a replica passes its master's bytes on instead
	}
	return nil
}

func errorIf(condition bool, err error) error {
	if condition {
		return err
	}
	return nil
}

func (r *State) beginHistory() {
	r.ID, r.PreviousID, r.PreviousEnd = r.server.RandomID(), strings.Repeat("0", idLen), -1
}

// branchHistory drops the replicas, as reconnecting is how they learn the new ID.
func (r *State) branchHistory(id string) {
	r.ID, r.PreviousID, r.PreviousEnd = id, r.ID, r.server.Offset+1
	r.dropReplicas()
}

// diverged makes replicas start afresh, after the data changed in a way that the stream does not tell.
func (r *State) diverged() {
	if r.Backlog != nil && r.Master == nil {
		r.beginHistory()
		r.dropReplicas()
	}
}

func (r *State) dropReplicas() {
	for _, replica := range slices.Clone(r.Replicas) {
		replica.Client.Kill()
	}
}

func (r *State) follow(db int, command []byte) {
	if db != server.AnyDatabase && db != r.streamDB {
		r.streamDB = db
		r.feed(resp.AppendCommand(nil, "SELECT", strconv.Itoa(db)))
	}
	r.feed(command)
}

// feed appends to the stream.
func (r *State) feed(data []byte) {
	r.server.Offset += int64(len(data))
	r.Backlog.write(data)
	for _, replica := range r.Replicas {
		replica.forward(data)
	}
	if r.server.Trace.On() {
		r.server.Trace.Emit(Streamed{r, data})
	}
}

func (r *State) cron() {
	if !r.server.Every(1000) {
		return
	}
	if r.Master != nil {
		r.Master.tend()
	}
	r.tendReplicas()
	_ = r.refresh()
}

func (r *State) beforeSleep() {
	if len(r.Replicas) > 0 || r.snapshot != nil {
		r.advanceSyncs()
		r.serveWaits()
	}
	if r.failover.phase == waitingForSync {
		r.advanceFailover()
	}
}

func (r *State) disconnected(client *server.Client) {
	delete(r.greeting, client)
	switch {
	case client.Role == server.Replica:
		r.Replicas = slices.DeleteFunc(r.Replicas, func(replica *Replica) bool { return replica.Client == client })
		r.lonelySince = r.server.Now()
		_ = r.refresh()
	case r.Master != nil && r.Master.client == client:
		r.Master.lost()
	}
}

// footprint counts the backlog but not replicas' buffers, which eviction would only make longer.
func (r *State) footprint() int {
	if r.Backlog == nil {
		return 0
	}
	return r.Backlog.Len()
}
