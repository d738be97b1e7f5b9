package cluster

import (
	"cmp"
	"slices"

	"github.com/redglass/redglass/engine/pubsub"
	"github.com/redglass/redglass/engine/slot"
)

// A Move is a slot whose keys are on their way to Peer, or if Importing from it.
type Move struct {
	Slot      int
	Peer      *Member
	Importing bool
}

// MoveOf returns the move of a slot. Its Peer is nil if there is none.
func (c *State) MoveOf(n int) Move {
	if i, found := c.findMove(n); found {
		return c.Moves[i]
	}
	return Move{Slot: n}
}

func (c *State) findMove(n int) (int, bool) {
	return slices.BinarySearchFunc(c.Moves, n, func(m Move, n int) int { return cmp.Compare(m.Slot, n) })
}

// setMove begins or changes a move, or with no Peer ends it.
func (c *State) setMove(move Move) {
	switch i, found := c.findMove(move.Slot); {
	case found && move.Peer == nil:
		c.Moves = slices.Delete(c.Moves, i, i+1)
	case found:
		c.Moves[i] = move
	case move.Peer != nil:
		c.Moves = slices.Insert(c.Moves, i, move)
	default:
		return
	}
	c.touch()
	c.emit(MoveChanged{c, move})
}

// assign gives slots to a master, or with nil to nobody.
func (c *State) assign(slots slot.Set, to *Member) {
	if to != nil {
		slots, to.disowned = slots.Minus(to.Slots), to.disowned.Minus(slots)
		to.Slots = to.Slots.Union(slots)
	}
	for _, from := range c.Members {
		if taken := from.Slots.Intersect(slots); from != to && len(taken) > 0 {
			from.Slots, from.disowned, slots = from.Slots.Minus(taken), from.disowned.Minus(taken), slots.Minus(taken)
			c.emit(SlotsMoved{c, taken, from, to})
		}
	}
	if len(slots) > 0 {
		c.emit(SlotsMoved{c, slots, nil, to})
	}
	c.touch()
}

// learnRole takes in what a node says of its role and slots.
func (c *State) learnRole(l *link, sender *Member, m *Message) {
	if m.Claim.ID == sender.ID {
		c.learnClaim(sender, m.Claim)
		c.breakTie(sender)
		c.leaveShardTo(sender)
	} else if sender.MasterID != m.Claim.ID {
		c.learnHearsay(m.Claim) // first, so that the slots of a master that was replaced are never without an owner
		c.assign(sender.Slots, nil)
		sender.MasterID = m.Claim.ID
	}
	// A replica of a replica would never be promoted.
	if master := c.MasterOf(sender); sender.ID == c.Myself.MasterID && master != nil && master != c.Myself && !master.IsReplica() {
		c.follow(master)
	}
	if rival := c.overtaker(m.Claim); rival != nil && m.Kind.IsHeartbeat() {
		c.send(l, &Message{Kind: Update, About: Claim{rival.ID, rival.ConfigEpoch, rival.claimed()}})
	}
}

// overtaker returns a node that holds some slot of the claim with a higher epoch, or nil.
func (c *State) overtaker(claim Claim) *Member {
	for _, m := range c.Members {
		if m.ConfigEpoch > claim.Epoch && len(m.claimed().Intersect(claim.Slots)) > 0 {
			return m
		}
	}
	return nil
}

// learnHearsay takes in a claim that a third node has passed on, if that is news.
func (c *State) learnHearsay(claim Claim) {
	if owner := c.byID[claim.ID]; owner != nil && owner != c.Myself && claim.Epoch > owner.ConfigEpoch {
		c.learnClaim(owner, claim)
	}
}

// learnClaim gives a master each slot that it claims, unless somebody else claims it with an epoch as high.
func (c *State) learnClaim(owner *Member, claim Claim) {
	if owner.IsReplica() || claim.Epoch > owner.ConfigEpoch {
		owner.MasterID, owner.ConfigEpoch = "", max(owner.ConfigEpoch, claim.Epoch)
		c.adoptEpoch(claim.Epoch)
		c.touch()
	}
	if owner.disowned = nil; slices.Equal(owner.Slots, claim.Slots) {
		return
	}
	won := claim.Slots.Minus(owner.Slots)
	for _, rival := range c.Members {
		if rival.ConfigEpoch >= claim.Epoch {
			won = won.Minus(rival.claimed())
		}
	}
	if owner.disowned = owner.Slots.Minus(claim.Slots); len(won) == 0 {
		return
	}
	lead := c.lead(c.Myself)
	lost := lead.Slots.Intersect(won)
	c.assign(won, owner)
	for i, move := range c.Moves {
		if move.Peer.Shard == owner.Shard {
			c.Moves[i].Peer = owner
		}
	}
	if len(lost) > 0 && !c.followIfEmptied(lead, owner) && !c.Myself.IsReplica() {
		c.dropKeys(lost)
	}
}

// followIfEmptied makes this node a replica of the one that took its shard's last slot, and reports whether it did.
// That is how an old master and its other replicas join the winner of a failover.
func (c *State) followIfEmptied(lead, heir *Member) bool {
	follows := len(lead.claimed()) == 0 && (c.Settings.ReplicaMigration || heir.Shard == c.Myself.Shard)
	if follows {
		c.follow(heir)
	}
	return follows
}

func (c *State) follow(master *Member) {
	c.Myself.MasterID, c.Myself.Shard, c.Moves, c.Election = master.ID, master.Shard, nil, Election{}
	c.endManualFailover()
	c.followMaster()
	c.touch()
	c.server.Log("Now a replica of " + master.ID)
	c.emit(Followed{c, master})
}

// dropKeys deletes what is left in slots that another node has taken.
func (c *State) dropKeys(slots slot.Set) {
	s := c.server
	for n := range slots.All() {
		c.setMove(Move{Slot: n})
		for _, key := range s.Space.DBs[0].KeysInSlot(n, s.Space.DBs[0].CountInSlot(n)) {
			s.Discard(0, key, 0, "", false)
			s.Changes++
			s.EndUnit()
		}
	}
}

// breakTie keeps the config epochs of masters distinct, so that any two claims have a winner. The lower ID moves on.
func (c *State) breakTie(other *Member) {
	if me := c.Myself; !me.IsReplica() && me.ConfigEpoch == other.ConfigEpoch && me.ID < other.ID {
		c.takeNewEpoch(other)
	}
}

// leaveShardTo makes this master a shard of its own if it has been replaced, and yet has a slot that it took meanwhile.
func (c *State) leaveShardTo(other *Member) {
	if me := c.Myself; me.Shard == other.Shard && me.Serves() && other.Serves() && me.ConfigEpoch < other.ConfigEpoch {
		me.Shard = c.server.RandomID()
		c.touch()
	}
}

// bumpEpoch makes this node's claims outweigh all others, without a vote, and reports whether they did not already.
func (c *State) bumpEpoch() bool {
	me := c.Myself
	isBehind := me.ConfigEpoch == 0 || me.ConfigEpoch < c.Epoch
	if isBehind {
		c.takeNewEpoch(nil)
	}
	return isBehind
}

func (c *State) takeNewEpoch(tiedWith *Member) {
	c.adoptEpoch(c.Epoch + 1)
	c.Myself.ConfigEpoch = c.Epoch
	c.emit(EpochBumped{c, tiedWith})
}

// reconcileWithData makes a master answer for each key that it has loaded: it takes a slot that is free, and treats one
// that is not as half imported, for redis-cli --cluster fix to settle.
func (c *State) reconcileWithData() {
	if c.Myself.IsReplica() {
		return
	}
	for _, n := range c.server.Space.DBs[0].UsedSlots() {
		switch owner := c.Owner(n); {
		case owner == c.Myself || c.MoveOf(n).Importing:
		case owner == nil:
			c.assign(slot.Only(n), c.Myself)
		default:
			c.setMove(Move{n, owner, true})
		}
	}
}

// dropForeignChannels unsubscribes clients from the shard channels whose slots have left, so that they ask again.
func (c *State) dropForeignChannels() {
	var foreign [][]byte
	for topic := range c.hub.Topics(pubsub.Shards).All() {
		if n := slot.Of(topic.Key.Bytes()); !c.lead(c.Myself).Slots.Has(n) && !c.MoveOf(n).Importing {
			foreign = append(foreign, topic.Key.Bytes())
		}
	}
	for _, name := range foreign {
		c.hub.Drop(pubsub.Shards, name)
	}
}

// adoptOrphan moves this replica to a master that has lost all of its own, if its own shard can best spare one.
func (c *State) adoptOrphan() {
	const patience = 5000
	sound := func(master *Member) int {
		return c.count(func(m *Member) bool { return m.Health == Healthy && m.MasterID == master.ID })
	}
	var orphan *Member
	most := 0
	for _, m := range c.Members {
		if !m.Serves() {
			continue
		}
		replicas := sound(m)
		most, m.hadReplicas = max(most, replicas), m.hadReplicas || replicas > 0
		if replicas > 0 || !m.hadReplicas || m.Health == Failed {
			m.orphanedAt = 0
		} else if m.orphanedAt = cmp.Or(m.orphanedAt, c.now()); c.since(m.orphanedAt) > patience {
			orphan = m
		}
	}
	if orphan == nil || !c.Up || !c.Settings.ReplicaMigration || most <= c.Settings.MigrationBarrier {
		return
	}
	spare := func(m *Member) bool { return m.Health == Healthy && m.IsReplica() && sound(c.lead(m)) == most }
	if spare(c.Myself) && !slices.ContainsFunc(c.Members, func(m *Member) bool { return spare(m) && m.ID < c.Myself.ID }) {
		c.follow(orphan)
	}
}
