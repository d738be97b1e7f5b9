package cluster

import (
	"errors"

	"github.com/redglass/redglass/engine/server"
)

// manualTimeout is how many milliseconds a manual failover may take. The master's clients wait for up to twice that.
const manualTimeout = 5000

type manualPhase uint8

const (
	noManualFailover manualPhase = iota
	// A replica has asked its master to pause, is catching up with where it paused, and then stands.
	asked
	catchingUp
	standing
	// paused is the master's side.
	paused
)

// A manualFailover swaps a master and its replica without losing a write.
type manualFailover struct {
	phase            manualPhase
	deadline, offset int64
	heir             *Member
}

func (c *State) failover(call *server.Call) error {
	force, takeover := call.Is(2, "FORCE"), call.Is(2, "TAKEOVER")
	master := c.MasterOf(c.Myself)
	switch {
	case len(call.Args) > 3:
		return call.ErrSubcommand()
	case len(call.Args) == 3 && !force && !takeover:
		return server.ErrSyntax
	case !c.Myself.IsReplica():
		return errors.New("You should send CLUSTER FAILOVER to a replica")
	case master == nil:
		return errors.New("I'm a replica but my master is unknown to me")
	case !force && !takeover && (master.Health == Failed || master.outbound == nil):
		return errors.New("Master is down or failed, please use CLUSTER FAILOVER FORCE")
	}
	c.manual, c.Election = manualFailover{phase: asked, deadline: c.now() + manualTimeout}, Election{}
	switch {
	case takeover:
		c.bumpEpoch()
		c.takeOver()
	case force:
		c.manual.phase = standing
	default:
		c.send(master.outbound, &Message{Kind: HandOver})
	}
	return call.ReplyOK()
}

func (c *State) pauseFor(heir *Member) {
	if heir.MasterID == c.Myself.ID {
		c.manual = manualFailover{phase: paused, deadline: c.now() + manualTimeout, heir: heir}
		c.server.Pause(server.PausedByFailover, c.now()+2*manualTimeout, false)
		c.ping(heir)
	}
}

// noteManualFailover learns from a paused master at which offset its stream has stopped.
func (c *State) noteManualFailover(sender *Member, m *Message) {
	if c.manual.phase == asked && m.Manual && sender.ID == c.Myself.MasterID {
		c.manual.phase, c.manual.offset = catchingUp, m.Offset
	}
}

func (c *State) tendManualFailover() {
	switch f := &c.manual; {
	case f.phase == noManualFailover:
	case c.now() > f.deadline:
		c.server.Log("The manual failover has timed out")
		c.manual = manualFailover{} // the pause runs on, since the votes may have been given
	case f.phase == paused:
		c.ping(f.heir)
	case f.phase == catchingUp && c.replication.IsInStep(f.offset):
		f.phase = standing
		c.tendElection()
	}
}

func (c *State) endManualFailover() {
	c.manual = manualFailover{}
	c.server.Unpause(server.PausedByFailover)
}
