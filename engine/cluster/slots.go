package cluster

import (
	"errors"
	"fmt"
	"slices"

	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/slot"
)

func slotAt(call *server.Call, i int) (int, error) {
	n, err := call.IntBetween(i, 0, slot.Count-1, errors.New("Invalid or out of range slot"))
	return int(n), err
}

func countKeys(call *server.Call) error {
	n, err := call.Int(2)
	if err != nil {
		return err
	}
	if n < 0 || n >= slot.Count {
		return errors.New("Invalid slot")
	}
	return call.ReplyInt(call.DB().CountInSlot(int(n)))
}

func getKeys(call *server.Call) error {
	n, slotErr := call.Int(2)
	limit, limitErr := call.Int(3)
	if slotErr != nil || limitErr != nil {
		return server.ErrNotInteger
	}
	if n < 0 || n >= slot.Count || limit < 0 {
		return errors.New("Invalid slot or number of keys")
	}
	keys := call.DB().KeysInSlot(int(n), int(limit))
	call.Reply.Array(len(keys))
	for _, key := range keys {
		call.Reply.Bulk(key)
	}
	return nil
}

// editSlots is ADDSLOTS, DELSLOTS and their RANGE forms, in which each range takes width arguments.
func (c *State) editSlots(width int, adds bool) runFunc {
	return func(call *server.Call) error {
		if len(call.Args)%width != 0 {
			return server.ErrArity(call.Command)
		}
		var ranges []slot.Range
		for i := 2; i < len(call.Args); i += width {
			first, firstErr := slotAt(call, i)
			last, lastErr := slotAt(call, i+width-1)
			if firstErr != nil || lastErr != nil {
				return errors.New("Invalid or out of range slot")
			}
			ranges = append(ranges, slot.Range{First: first, Last: last})
		}
		if err := c.checkEdit(ranges, adds); err != nil {
			return err
		}
		slots := slot.SetOf(ranges...)
		c.Moves = slices.DeleteFunc(c.Moves, func(m Move) bool { return m.Importing && slots.Has(m.Slot) })
		if adds {
			c.assign(slots, c.Myself)
		} else {
			c.assign(slots, nil)
		}
		return call.ReplyOK()
	}
}

func (c *State) checkEdit(ranges []slot.Range, adds bool) error {
	named := make([]bool, slot.Count)
	for _, r := range ranges {
		if !r.IsValid() {
			return fmt.Errorf("start slot number %d is greater than end slot number %d", r.First, r.Last)
		}
		for n := r.First; n <= r.Last; n++ {
			switch owned := c.Owner(n) != nil; {
			case owned && adds:
				return fmt.Errorf("Slot %d is already busy", n)
			case !owned && !adds:
				return fmt.Errorf("Slot %d is already unassigned", n)
			case named[n]:
				return fmt.Errorf("Slot %d specified multiple times", n)
			}
			named[n] = true
		}
	}
	if adds && c.Myself.IsReplica() {
		return errors.New("A replica cannot be given slots")
	}
	return nil
}

func (c *State) flushSlots(call *server.Call) error {
	if c.server.Space.Len() > 0 {
		return errors.New("DB must be empty to perform CLUSTER FLUSHSLOTS.")
	}
	c.assign(c.Myself.Slots, nil)
	return call.ReplyOK()
}

func (c *State) setSlot(call *server.Call) error {
	if c.Myself.IsReplica() {
		return errors.New("Please use SETSLOT only with masters.")
	}
	n, err := slotAt(call, 2)
	switch namesNode := len(call.Args) == 5; {
	case err != nil:
	case call.Is(3, "STABLE") && len(call.Args) == 4:
		c.setMove(Move{Slot: n})
	case namesNode && (call.Is(3, "MIGRATING") || call.Is(3, "IMPORTING")):
		err = c.beginMove(n, call.Args[4], call.Is(3, "IMPORTING"))
	case namesNode && call.Is(3, "NODE"):
		err = c.endMove(n, call.Args[4])
	default:
		err = errors.New("Invalid CLUSTER SETSLOT action or number of arguments. Try CLUSTER HELP")
	}
	if err != nil {
		return err
	}
	return call.ReplyOK()
}

var errNotAMaster = errors.New("Target node is not a master")

func (c *State) beginMove(n int, id []byte, importing bool) error {
	switch peer, mine := c.byID[string(id)], c.Myself.Slots.Has(n); {
	case importing && mine:
		return fmt.Errorf("I'm already the owner of hash slot %d", n)
	case !importing && !mine:
		return fmt.Errorf("I'm not the owner of hash slot %d", n)
	case peer == nil || peer.Handshake:
		return errors.New("I don't know about node " + server.CString(id))
	case peer.IsReplica():
		return errNotAMaster
	default:
		c.setMove(Move{n, peer, importing})
		return nil
	}
}

// endMove gives a slot to a node. The one that imported it takes a new config epoch, so that its claim wins everywhere.
func (c *State) endMove(n int, id []byte) error {
	me, to := c.Myself, c.byID[string(id)]
	mine, isEmpty := me.Slots.Has(n), c.server.Space.DBs[0].CountInSlot(n) == 0
	switch {
	case to == nil || to.Handshake:
		return errUnknown(id)
	case to.IsReplica():
		return errNotAMaster
	case mine && to != me && !isEmpty:
		return fmt.Errorf("Can't assign hashslot %d to a different node while I still hold keys for this hash slot.", n)
	}
	importing := c.MoveOf(n).Importing
	if importing && to == me || !importing && isEmpty {
		c.setMove(Move{Slot: n})
	}
	c.assign(slot.Only(n), to)
	if mine && to != me {
		c.followIfEmptied(me, to)
	} else if importing && to == me {
		c.bumpEpoch()
		c.announceToAll()
	}
	return nil
}
