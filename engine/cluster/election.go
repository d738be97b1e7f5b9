package cluster

import (
	"slices"
	"strconv"

	"github.com/redglass/redglass/engine/replication"
)

// A replica waits before it stands: for the FAIL to spread, then by chance, and then for each sibling with more data.
// These are in milliseconds.
const (
	ElectionDelay = 500
	MaxDesync     = 500
	RankDelay     = 1000
)

// An Election is this replica's latest attempt to replace its master. The zero Election is none.
type Election struct {
	// StartsAt is the Unix millisecond at which it asks for votes.
	StartsAt int64
	// Rank counts the siblings that have more of the master's stream.
	Rank int
	// Epoch is 0 until it has asked.
	Epoch int64
	// Votes are the masters that have said yes.
	Votes []*Member
}

// ElectionTimeout is how many milliseconds an election lasts. After twice that, a replica stands again.
func (c *State) ElectionTimeout() int64 { return max(2*c.Settings.NodeTimeout, 2000) }

// An Obstacle is why a replica does not stand.
type Obstacle uint8

// The obstacles.
const (
	NoObstacle Obstacle = iota
	// NothingToReplace is a master that has not failed, or has no slots.
	NothingToReplace
	// Forbidden is cluster-replica-no-failover.
	Forbidden
	// DataTooOld is a replica that lost its master long before the failure, or has never had its data.
	DataTooOld
)

// Obstacle returns what keeps this replica from standing now.
func (c *State) Obstacle() Obstacle {
	set, master, link := &c.Settings, c.MasterOf(c.Myself), c.replication.Master
	switch {
	case master == nil || !master.Serves():
		return NothingToReplace
	case c.manual.phase == standing:
		return NoObstacle
	case master.Health != Failed:
		return NothingToReplace
	case set.NoFailover:
		return Forbidden
	case set.ValidityFactor > 0 && (link == nil || c.isStale(link)):
		return DataTooOld
	}
	return NoObstacle
}

func (c *State) isStale(link *replication.Link) bool {
	set := &c.Settings
	return link.LastHeard() == 0 ||
		c.since(link.LastHeard())-set.NodeTimeout > 1000*c.replication.Settings.PingPeriod+set.NodeTimeout*set.ValidityFactor
}

// Rank counts the siblings that could be promoted and have more of the master's stream than this replica.
func (c *State) Rank() int {
	return c.count(func(m *Member) bool {
		return m.MasterID == c.Myself.MasterID && !m.NoFailover && c.Offset(m) > c.server.Offset
	})
}

func (c *State) tendElection() {
	if c.Obstacle() != NoObstacle {
		return
	}
	e, manual := &c.Election, c.manual.phase == standing
	switch {
	case e.StartsAt != 0 && c.since(e.StartsAt) <= 2*c.ElectionTimeout():
	case manual:
		*e = Election{StartsAt: c.now()}
	default:
		*e = Election{StartsAt: c.now() + ElectionDelay + c.server.Env.Rand.Int64N(MaxDesync)}
		for _, sibling := range c.ReplicasOf(c.lead(c.Myself)) {
			c.beat(sibling.outbound, Pong) // with this one's offset, for their ranks
		}
		c.fallBehind()
		c.emit(ElectionPlanned{c})
	}
	if e.Epoch != 0 {
		return
	}
	if !manual {
		c.fallBehind()
	}
	if c.now() >= e.StartsAt && c.since(e.StartsAt) <= c.ElectionTimeout() {
		c.adoptEpoch(c.Epoch + 1)
		e.Epoch = c.Epoch
		c.broadcast(&Message{Kind: VoteRequest, Manual: manual})
		c.emit(ElectionBegan{c})
	}
}

// fallBehind puts the election off for each sibling that has turned out to have more data.
func (c *State) fallBehind() {
	if e, rank := &c.Election, c.Rank(); rank > e.Rank {
		e.StartsAt, e.Rank = e.StartsAt+RankDelay*int64(rank-e.Rank), rank
	}
}

// A Verdict is a master's answer to a request for its vote. Only a yes is sent.
type Verdict uint8

// The verdicts.
const (
	Granted Verdict = iota
	// OldEpoch is a request from before an epoch that the voter has seen.
	OldEpoch
	AlreadyVoted
	// UnknownMaster is a candidate that the voter does not know as the replica of anybody.
	UnknownMaster
	// MasterIsUp is a master that has not failed, as far as the voter knows.
	MasterIsUp
	// TooSoon is a second request for one master's slots, while the winner of the first may still be on its way.
	TooSoon
	// OldClaim is a candidate that has missed a change of owner for some of the slots.
	OldClaim
	// Unsaved is a vote that could not be written to nodes.conf, so that a restart would forget it.
	Unsaved
)

func (c *State) considerVote(l *link, candidate *Member, request *Message) {
	if !c.Myself.Serves() {
		return
	}
	master := c.byID[request.Claim.ID]
	verdict := c.judge(candidate, master, request)
	if verdict == Granted {
		c.VotedEpoch, master.votedAt = request.Epoch, c.now()
		if c.touch(); c.save() == nil {
			c.send(l, &Message{Kind: Vote, About: Claim{ID: candidate.ID, Epoch: request.Epoch}})
		} else {
			verdict = Unsaved
		}
	}
	c.emit(Voted{c, candidate, request.Epoch, verdict})
}

func (c *State) judge(candidate, master *Member, request *Message) Verdict {
	switch {
	case request.Epoch < c.Epoch:
		return OldEpoch
	case request.Epoch <= c.VotedEpoch:
		return AlreadyVoted
	case master == nil || master != c.MasterOf(candidate):
		return UnknownMaster
	case master.Health != Failed && !request.Manual:
		return MasterIsUp
	case master.votedAt != 0 && c.since(master.votedAt) < 2*c.Settings.NodeTimeout:
		return TooSoon
	case c.overtaker(request.Claim) != nil:
		return OldClaim
	}
	return Granted
}

func (c *State) countVote(voter *Member, epoch int64) {
	e := &c.Election
	if e.Epoch == 0 || epoch != e.Epoch || !voter.Serves() || slices.Contains(e.Votes, voter) || c.since(e.StartsAt) > c.ElectionTimeout() {
		return
	}
	e.Votes = append(e.Votes, voter)
	c.emit(VoteCounted{c, voter})
	if len(e.Votes) >= c.Majority() && c.Obstacle() == NoObstacle {
		c.Myself.ConfigEpoch = max(c.Myself.ConfigEpoch, e.Epoch)
		c.takeOver()
	}
}

// takeOver makes this replica the master of its shard.
func (c *State) takeOver() {
	old, won := c.MasterOf(c.Myself), c.Election
	c.Myself.MasterID, c.Election = "", Election{}
	c.VotedEpoch = c.Epoch // the old master may have used the shard's vote in any epoch so far
	c.followMaster()
	c.endManualFailover()
	c.assign(old.claimed(), c.Myself)
	c.server.Log("Took over from " + old.ID + " with config epoch " + strconv.FormatInt(c.Myself.ConfigEpoch, 10))
	c.emit(Promoted{c, old, won})
	c.announceToAll()
}
