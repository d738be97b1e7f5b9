package replication

import (
	"errors"
	"slices"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

// A wait is a client of WAIT.
type wait struct {
	client  *server.Client
	blocked *server.Wait
	wanted  int64
}

func (r *State) waitCommand() server.Command {
	return server.Command{
		Name: "wait", Arity: 3, Run: r.wait, Syntax: "numreplicas timeout", Since: "3.0.0", Cost: "O(1)",
		Tips:    "request_policy:all_shards response_policy:agg_min",
		Summary: "Waits until enough replicas have this connection's writes, and counts those that do.",
	}
}

func (r *State) wait(c *server.Call) error {
	if r.Master != nil {
		return errors.New("WAIT cannot be used with replica instances. Please also note that since Redis 4.0 if a replica " +
			"is configured to be writable (which is not the default) writes to replicas are just local and are not propagated.")
	}
	wanted, err := c.Int(1)
	if err != nil {
		return err
	}
	deadline, err := c.DeadlineInMillis(2)
	if err != nil {
		return err
	}
	client := c.Client
	if r.caughtUp(client) >= wanted || !c.CanBlock() {
		return c.ReplyInt64(r.caughtUp(client))
	}
	err = c.Block(server.Wait{Deadline: deadline, TimedOut: func(w *resp.Writer) { w.Int64(r.caughtUp(client)) }})
	r.forgetEndedWaits()
	r.waits = append(r.waits, wait{client, client.Waiting(), wanted})
	r.askForAcks = true // at the end of this turn, rather than within a second
	return err
}

func (r *State) caughtUp(client *server.Client) int64 {
	return int64(r.countOnline(func(p *Replica) bool { return p.Acked >= client.WriteOffset }))
}

// syncedReplicas counts those that have the stream up to offset on their disks, for WAITAOF.
func (r *State) syncedReplicas(offset int64) int {
	return r.countOnline(func(p *Replica) bool { return p.Synced >= max(offset, 1) })
}

func (r *State) replicasLag() bool {
	return r.countOnline(func(p *Replica) bool { return !p.silent && p.Acked < r.server.Offset }) > 0
}

func (r *State) forgetEndedWaits() {
	r.waits = slices.DeleteFunc(r.waits, func(w wait) bool { return w.client.Waiting() != w.blocked })
}

func (r *State) serveWaits() {
	if r.askForAcks && r.Master == nil && !r.server.WritesPaused() {
		r.askForAcks = false
		r.feed(resp.AppendCommand(nil, "REPLCONF", "GETACK", "*"))
	}
	r.forgetEndedWaits()
	for _, w := range r.waits {
		if r.caughtUp(w.client) >= w.wanted {
			w.client.TimeOut() // the reply is the same count
		}
	}
}
