package sentinel

import (
	"strconv"

	"github.com/redglass/redglass/engine/resp"
)

// A Vote names the Sentinel that is to lead the failover of one epoch.
type Vote struct {
	// Leader is a Sentinel's ID. It is empty if the vote is unknown, as after a restart, which keeps only the epoch.
	Leader string
	Epoch  int64
}

// vote gives the candidate this Sentinel's vote, unless it has voted in that epoch or seen a later one.
func (m *Master) vote(candidate string, epoch int64) {
	t := m.sentinel
	t.adoptEpoch(epoch)
	if m.OwnVote.Epoch >= epoch || t.Epoch > epoch {
		return
	}
	m.OwnVote, t.unsaved = Vote{candidate, epoch}, true
	t.announce("+vote-for-leader", m.Instance, candidate+" "+strconv.FormatInt(epoch, 10))
	if candidate != t.ID {
		m.holdBack()
	}
}

// holdBack leaves the attempt that has just begun time to finish.
func (m *Master) holdBack() {
	m.NextAttempt = m.sentinel.now() + 2*m.FailoverTimeout + m.sentinel.server.Env.Rand.Int64N(MaxDesync)
}

// Votes counts the votes for a Sentinel in an epoch, as far as this one knows.
func (m *Master) Votes(id string, epoch int64) int {
	votes := count(m.Peers, func(p *Instance) bool { return p.Vote == Vote{id, epoch} })
	if m.OwnVote == (Vote{id, epoch}) {
		votes++
	}
	return votes
}

// Majority is more than half of all known Sentinels, reachable or not.
func (m *Master) Majority() int { return (len(m.Peers)+1)/2 + 1 }

// VotesNeeded is what it takes to lead.
func (m *Master) VotesNeeded() int { return max(m.Majority(), m.Quorum) }

// askPeers asks whether they too find the master down. While this Sentinel stands, that also asks for their votes.
func (m *Master) askPeers(urgently bool) {
	const answerLifetime = 5 * AskPeriod
	t := m.sentinel
	for _, peer := range m.Peers {
		if t.since(peer.AnsweredAt) > answerLifetime {
			peer.SaysDown, peer.Vote.Leader = false, ""
		}
		due := urgently || t.since(peer.AnsweredAt) >= AskPeriod && peer.commands != nil && peer.commands.Waiting() < maxWaiting
		if m.IsDown() && due {
			m.ask(peer)
		}
	}
}

func (m *Master) ask(peer *Instance) {
	t, about := m.sentinel, m.Instance
	candidate, epoch := "*", t.Epoch
	if m.Failover.Phase != Idle {
		candidate, epoch = t.ID, m.Failover.Epoch
	}
	peer.commands.Send(func(reply resp.Value) {
		if len(reply.Items) != 3 || m.Instance != about {
			return
		}
		peer.AnsweredAt, peer.SaysDown = t.now(), reply.Items[0].Int == 1
		if leader := string(reply.Items[1].Text); leader != "*" {
			peer.Vote = Vote{leader, reply.Items[2].Int}
		}
	}, "SENTINEL", "is-master-down-by-addr", m.Host, strconv.Itoa(m.Port), strconv.FormatInt(epoch, 10), candidate)
}
