package replication

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

func (r *State) commands() []server.Command {
	const (
		admin = server.Admin | server.NoScript
		syncs = admin | server.NoAsyncLoading | server.NoMulti
	)
	return []server.Command{{
		Name: "replicaof", Arity: 3, Flags: admin | server.Stale | server.NoAsyncLoading, Run: r.replicaof,
		Syntax: "<host port|NO ONE>", Since: "5.0.0", Cost: "O(1)",
		Summary: "Makes this server follow another, or with NO ONE makes it a master.",
	}, {
		Name: "slaveof", Arity: 3, Flags: admin | server.Stale | server.NoAsyncLoading, Run: r.replicaof,
		Syntax: "<host port|NO ONE>", Since: "1.0.0", Cost: "O(1)",
		Summary: "Is the old name of REPLICAOF.",
	}, {
		Name: "role", Arity: 1, Flags: server.NoScript | server.Loading | server.Stale | server.Fast,
		ACL: server.CatAdmin | server.CatDangerous, Run: r.role, Since: "2.8.12", Cost: "O(1)",
		Summary: "Tells whether this server is a master or a replica, and how far each has got.",
	}, {
		Name: "failover", Arity: -1, Flags: admin | server.Stale, Run: r.failoverCommand,
		Syntax: "[TO host port [FORCE]] [ABORT] [TIMEOUT milliseconds]", Since: "6.2.0", Cost: "O(1)",
		Summary: "Swaps roles with a replica once it has caught up, so that no write is lost.",
	}, {
		Name: "psync", Arity: -3, Flags: syncs, Run: r.sync, Syntax: "replicationid offset", Since: "2.8.0", Cost: "O(N)",
		Summary: "Is how a replica asks for the stream from the point that it has reached.",
	}, {
		Name: "sync", Arity: 1, Flags: syncs, Run: r.sync, Since: "1.0.0", Cost: "O(N)",
		Summary: "Is how an old replica asks for a snapshot and the stream after it.",
	}, {
		Name: "replconf", Arity: -1, Flags: admin | server.Loading | server.Stale | server.AllowBusy, Run: r.replconf,
		Syntax: "option value [option value ...]", Since: "3.0.0", Cost: "O(1)",
		Summary: "Is how a replica introduces itself and acknowledges the stream.",
	}}
}

func (r *State) replicaof(c *server.Call) error {
	switch {
	case c.Server.Mode == "cluster":
		return errors.New("REPLICAOF not allowed in cluster mode.")
	case r.failover.phase != noFailover:
		return errors.New("REPLICAOF not allowed while failing over.")
	case c.Is(1, "NO") && c.Is(2, "ONE"):
		r.Promote()
		return c.ReplyOK()
	case c.Client.Role == server.Replica:
		return errors.New("Command is not valid when client is a replica.")
	}
	host := string(c.Args[1])
	port, err := c.IntBetween(2, 0, math.MaxUint16, errors.New("Invalid master port"))
	if err != nil {
		return err
	}
	if r.Master != nil && strings.EqualFold(r.Master.Host, host) && r.Master.Port == int(port) {
		return c.ReplyStatus("OK Already connected to specified master")
	}
	r.Follow(host, int(port))
	return c.ReplyOK()
}

// Follow makes the node a replica. It keeps its data until the new master has said whether it can be built on.
func (r *State) Follow(host string, port int) {
	r.cutLink()
	r.releaseBlockedClients()
	r.Master = &Link{state: r, Host: host, Port: port}
	if !r.server.Loading { // the files may hold a history to go on from
		r.Master.dial()
	}
	r.roleChanged()
}

// Promote makes the node a master, unless it is one.
func (r *State) Promote() {
	if r.Master == nil {
		return
	}
	r.cutLink()
	r.branchHistory(r.server.RandomID())
	r.streamDB, r.hasHistory, r.lonelySince = server.AnyDatabase, true, r.server.Now()
	r.roleChanged()
}

func (r *State) roleChanged() {
	_ = r.refresh()
	if r.server.Trace.On() {
		r.server.Trace.Emit(RoleChanged{r})
	}
}

func (r *State) cutLink() {
	if link := r.Master; link != nil {
		r.Master = nil // first, so that closing the connection does not dial again
		link.hangUp()
	}
}

// releaseBlockedClients ends waits that would write, or count replicas, on what is no longer a master.
func (r *State) releaseBlockedClients() {
	const changed = resp.Error("UNBLOCKED force unblock from blocking operation, instance state changed (master -> replica?)")
	for _, client := range slices.Clone(r.server.Clients()) {
		if wait := client.Waiting(); wait != nil && !wait.Firm {
			client.Resume(func(*resp.Writer) error { return changed })
			client.Close()
		}
	}
}

func (r *State) role(c *server.Call) error {
	w := c.Reply
	if link := r.Master; link != nil {
		w.Array(5)
		w.Field("slave").BulkString(link.Host)
		w.Int(link.Port)
		w.BulkString(link.Phase.String())
		if link.Phase != Connected {
			return c.ReplyInt(-1)
		}
		return c.ReplyInt64(c.Server.Offset)
	}
	w.Array(3)
	w.Field("master").Int64(c.Server.Offset)
	list, online := w.Begin(), 0
	for _, replica := range r.Replicas {
		if replica.Stage == Online {
			w.Array(3)
			w.BulkString(replica.Host)
			w.BulkInt(int64(replica.Port))
			w.BulkInt(replica.Acked)
			online++
		}
	}
	w.EndArray(list, online)
	return nil
}
