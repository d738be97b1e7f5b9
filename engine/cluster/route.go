package cluster

import (
	"slices"
	"strconv"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/slot"
)

const (
	errCrossSlot    = resp.Error("CROSSSLOT Keys in request don't hash to the same slot")
	errTryAgain     = resp.Error("TRYAGAIN Multiple keys request during rehashing of slot")
	errUnserved     = resp.Error("CLUSTERDOWN Hash slot not served")
	errDown         = resp.Error("CLUSTERDOWN The cluster is down")
	errDownToWrites = resp.Error("CLUSTERDOWN The cluster is down and only accepts read commands")
)

// A request is what routing needs to know of a command, or of all the commands of a transaction.
type request struct {
	slot  int
	flags server.Flags
	// keys counts them all. The next two are only kept while the slot is moving.
	keys, missing int
	several       bool
	first         []byte
	move          Move

	crossesSlots, isChannel bool
}

func (c *State) route(client *server.Client, cmd *server.Command, args [][]byte) error {
	var r request
	if tx := client.Transaction; tx != nil && cmd.Name == "exec" {
		for _, queued := range tx.Queued {
			c.survey(&r, queued.Command, queued.Args)
		}
	} else {
		c.survey(&r, cmd, args)
	}
	if r.keys == 0 {
		return nil
	}
	asker := client
	if client.Role == server.Script {
		if asker = c.server.Current; asker == nil || asker.IsObeyed() {
			return nil
		}
	}
	to, refusal := c.direct(&r, asker.Flags, cmd.Name == "migrate")
	if refusal == "" {
		return nil
	}
	c.emit(Redirected{c, client, r.slot, to, refusal})
	return server.Misrouted{Reply: refusal}
}

func (c *State) survey(r *request, cmd *server.Command, args [][]byte) {
	if cmd.FlagsFor != nil {
		r.flags |= cmd.FlagsFor(args)
	} else {
		r.flags |= cmd.Flags
	}
	c.keyRefs = cmd.KeyRefs(c.keyRefs[:0], args)
	for _, ref := range c.keyRefs {
		key := args[ref.Index]
		if n := slot.Of(key); r.keys == 0 {
			r.slot, r.first, r.move, r.isChannel = n, key, c.MoveOf(n), ref.Flags&server.NotKey != 0
		} else if n != r.slot {
			r.crossesSlots = true
		}
		if r.keys++; r.move.Peer != nil && !r.isChannel {
			db := c.server.Space.DBs[0]
			if e := db.Keys.Peek(key); e == nil || c.server.IsDue(db, e) {
				r.missing++
			}
			r.several = r.several || string(key) != string(r.first)
		}
	}
}

// direct returns why a request is not served here, if it is not, and where the client is sent instead, if anywhere.
func (c *State) direct(r *request, client server.ClientFlags, isMigrate bool) (to *Member, refusal resp.Error) {
	owner, writes := c.Owner(r.slot), r.flags&server.Write != 0
	migrating := r.move.Peer != nil && !r.move.Importing && owner == c.Myself
	asking := r.move.Importing && (client&server.AskingNext != 0 || r.flags&server.Asking != 0)
	switch {
	case owner == nil:
		return nil, errUnserved
	case r.crossesSlots:
		return nil, errCrossSlot
	case !c.Up && c.refusalWhileDown(r) != "":
		return nil, c.refusalWhileDown(r)
	case isMigrate && r.move.Peer != nil:
	case migrating && r.missing == r.keys:
		return c.redirect("ASK", r.slot, r.move.Peer)
	case (migrating || asking && r.several) && r.missing > 0:
		return nil, errTryAgain
	case asking || owner == c.Myself:
	case owner.ID != c.Myself.MasterID || writes || client&server.ReplicaReads == 0 && !r.isChannel:
		return c.redirect("MOVED", r.slot, owner)
	}
	return nil, ""
}

func (c *State) refusalWhileDown(r *request) resp.Error {
	switch set := &c.Settings; {
	case r.isChannel && set.ChannelsWhenDown:
		return ""
	case r.isChannel || !set.ReadsWhenDown:
		return errDown
	case r.flags&server.Write != 0:
		return errDownToWrites
	}
	return ""
}

func (c *State) redirect(code string, n int, to *Member) (*Member, resp.Error) {
	return to, resp.Error(code + " " + strconv.Itoa(n) + " " + c.endpoint(to) + ":" + strconv.Itoa(to.Port))
}

// redirectWaiters ends the waits for keys that will never be written here.
func (c *State) redirectWaiters() {
	for _, client := range slices.Clone(c.server.Clients()) {
		wait := client.Waiting()
		if wait == nil || len(wait.Keys) == 0 {
			continue
		}
		r := request{slot: slot.Of(wait.Keys[0]), flags: client.LastCommand.Flags, keys: 1}
		r.move = c.MoveOf(r.slot)
		to, refusal := c.direct(&r, client.Flags|server.AskingNext, false)
		if !c.Up {
			to, refusal = nil, errDown
		}
		if refusal != "" {
			c.emit(Redirected{c, client, r.slot, to, refusal})
			client.Resume(func(*resp.Writer) error { return refusal })
		}
	}
}
