package cluster

import (
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/slot"
)

// Joined is the step in which a node learned of another, by meeting it or from gossip.
type Joined struct {
	State  *State
	Member *Member
}

// HealthChanged is the step in which a node came to suspect another, to hold it failed, or to trust it again.
// ToldBy is nil unless a FAIL message was the cause.
type HealthChanged struct {
	State          *State
	Member, ToldBy *Member
}

// UpChanged is the step in which a node began or ceased to answer CLUSTERDOWN.
type UpChanged struct {
	State *State
}

// ElectionPlanned is the step in which a replica set the moment at which it will stand.
type ElectionPlanned UpChanged

// ElectionBegan is the step in which it opened an epoch and asked for votes.
type ElectionBegan UpChanged

// Voted is the step in which a master gave or refused its vote.
type Voted struct {
	State     *State
	Candidate *Member
	Epoch     int64
	Verdict   Verdict
}

// VoteCounted is the step in which a vote reached the candidate in time.
type VoteCounted struct {
	State *State
	Voter *Member
}

// Promoted is the step in which a replica took its master's place. Election is zero after CLUSTER FAILOVER TAKEOVER.
type Promoted struct {
	State    *State
	Replaced *Member
	Election Election
}

// Followed is the step in which a node became the replica of a master.
type Followed struct {
	State  *State
	Master *Member
}

// EpochBumped is the step in which a node took a new config epoch without a vote.
// TiedWith is nil unless that was because another master had the same one.
type EpochBumped struct {
	State    *State
	TiedWith *Member
}

// SlotsMoved is the step in which a node's slot map changed. From or To is nil for nobody.
type SlotsMoved struct {
	State    *State
	Slots    slot.Set
	From, To *Member
}

// MoveChanged is the step in which a slot was marked as migrating or importing, or with a nil Peer as stable.
type MoveChanged struct {
	State *State
	Move  Move
}

// Redirected is the step in which a command was turned away. To is nil unless the reply is MOVED or ASK.
type Redirected struct {
	State  *State
	Client *server.Client
	Slot   int
	To     *Member
	Reply  resp.Error
}
