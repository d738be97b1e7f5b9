package rig

import (
	"slices"

	"github.com/redglass/redglass/engine/slot"
	"github.com/redglass/redglass/engine/world"
	"github.com/redglass/redglass/visualize"
	"github.com/redglass/redglass/visualize/clusterview"
	"github.com/redglass/redglass/visualize/netview"
)

// A receipt is an acknowledged write. Its tag is 0 outside a cluster.
type receipt struct {
	key  []byte
	tag  int
	lost bool
}

// audit looks for every acknowledged write on the node that is now the master. While that is off, nothing is decided.
func (w *Writer) audit() {
	var holders [shards][]*world.Machine
	for tag := range holders {
		if found := w.holders(tag); !slices.ContainsFunc(found, func(m *world.Machine) bool { return m == nil || m.Node == nil }) {
			holders[tag] = found
		}
	}
	before, lacking := w.Lost, (*world.Machine)(nil)
	w.Lost = 0
	for i := range w.receipts {
		r := &w.receipts[i]
		if holders := holders[r.tag]; holders != nil {
			lost := !slices.ContainsFunc(holders, func(m *world.Machine) bool { return m.Node.Space.DBs[0].Keys.Peek(r.key) != nil })
			if lost && !r.lost {
				lacking = holders[0]
			}
			r.lost = lost
		}
		if r.lost {
			w.Lost++
		}
	}
	if lacking != nil && w.Lost > before && !w.losing {
		w.rig.Tell(netview.About(lacking, visualize.Removed, "rig.lost", w.Lost))
	}
	w.losing = w.Lost > before
}

// holders returns the master of a tag's keys, which may be nil, and then any node that it is moving their slot to.
func (w *Writer) holders(tag int) []*world.Machine {
	if w.rig.Scenario.Lab != Cluster {
		return []*world.Machine{w.rig.Master()}
	}
	n, known := slot.Of([]byte(tags()[tag])), clusterview.BestInformed(w.rig.World)
	if known == nil || known.Owner(n) == nil {
		return []*world.Machine{nil}
	}
	owner := w.rig.Find(known.Owner(n).ID)
	if c := clusterview.StateOf(owner); c != nil && c.MoveOf(n).Peer != nil {
		return []*world.Machine{owner, w.rig.Find(c.MoveOf(n).Peer.ID)}
	}
	return []*world.Machine{owner}
}
