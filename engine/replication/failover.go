package replication

import (
	"errors"
	"math"
	"slices"

	"github.com/redglass/redglass/engine/server"
)

type failoverPhase uint8

const (
	noFailover failoverPhase = iota
	waitingForSync
	switching
)

func (p failoverPhase) String() string {
	return [...]string{"no-failover", "waiting-for-sync", "failover-in-progress"}[p]
}

// A failover pauses writes until a replica has them all, then follows it and tells it to take over.
type failover struct {
	phase failoverPhase
	// host is empty if any replica will do.
	host     string
	port     int
	force    bool
	deadline int64
}

func (f *failover) accepts(p *Replica) bool {
	return f.host == "" || p.Host == f.host && p.Port == f.port
}

func (r *State) failoverCommand(c *server.Call) error {
	if c.Server.Mode == "cluster" {
		return errors.New("FAILOVER not allowed in cluster mode. Use CLUSTER FAILOVER command instead.")
	}
	if len(c.Args) == 2 && c.Is(1, "ABORT") {
		if r.failover.phase == noFailover {
			return errors.New("No failover in progress.")
		}
		r.abortFailover()
		return c.ReplyOK()
	}
	plan, err := readFailover(c)
	if err == nil {
		err = r.checkFailover(&plan)
	}
	if err != nil {
		return err
	}
	r.failover = plan
	c.Server.Pause(server.PausedByFailover, math.MaxInt64, false)
	return c.ReplyOK()
}

func readFailover(c *server.Call) (plan failover, err error) {
	plan.phase = waitingForSync
	for i := 1; i < len(c.Args) && err == nil; i++ {
		var n int64
		switch left := len(c.Args) - 1 - i; {
		case c.Is(i, "TIMEOUT") && left >= 1 && plan.deadline == 0:
			i++
			if n, err = c.Int(i); err == nil && n <= 0 {
				err = errors.New("FAILOVER timeout must be greater than 0")
			}
			plan.deadline = c.Now() + min(n, math.MaxInt64/2)
		case c.Is(i, "TO") && left >= 2 && plan.host == "":
			n, err = c.Int(i + 2)
			plan.host, plan.port = string(c.Args[i+1]), int(n)
			i += 2
		case c.Is(i, "FORCE") && !plan.force:
			plan.force = true
		default:
			err = server.ErrSyntax
		}
	}
	return plan, err
}

func (r *State) checkFailover(plan *failover) error {
	target := slices.IndexFunc(r.Replicas, plan.accepts)
	switch {
	case r.failover.phase != noFailover:
		return errors.New("FAILOVER already in progress.")
	case r.Master != nil:
		return errors.New("FAILOVER is not valid when server is a replica.")
	case len(r.Replicas) == 0:
		return errors.New("FAILOVER requires connected replicas.")
	case plan.force && (plan.deadline == 0 || plan.host == ""):
		return errors.New("FAILOVER with force option requires both a timeout and target HOST and IP.")
	case target < 0:
		return errors.New("FAILOVER target HOST and PORT is not a replica.")
	case plan.host != "" && r.Replicas[target].Stage != Online:
		return errors.New("FAILOVER target replica is not online.")
	}
	return nil
}

func (r *State) advanceFailover() {
	f := &r.failover
	if i := slices.IndexFunc(r.Replicas, func(p *Replica) bool {
		return f.accepts(p) && p.Stage == Online && p.Acked == r.server.Offset
	}); i >= 0 {
		f.host, f.port = r.Replicas[i].Host, r.Replicas[i].Port
	} else if f.deadline == 0 || r.server.Now() < f.deadline {
		return
	} else if !f.force {
		r.abortFailover()
		return
	}
	f.phase = switching
	r.Follow(f.host, f.port)
}

func (r *State) abortFailover() {
	r.endFailover()
	r.Promote()
}

func (r *State) endFailover() {
	if r.failover.phase != noFailover {
		r.failover = failover{}
		r.server.Unpause(server.PausedByFailover)
	}
}
