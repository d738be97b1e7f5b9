// Package topology sets up groups of nodes in a world, with the commands that an administrator would use.
package topology

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/redglass/redglass/engine/slot"
	"github.com/redglass/redglass/engine/world"
)

// Cluster boots the machines as a cluster, as redis-cli --cluster create does: the first few are masters with equal
// shares of the slots, and the others their replicas in turn. It lets the world run until all of them know one another.
func Cluster(w *world.World, machines []*world.Machine, masters int, conf string) error {
	var errs []error
	do := func(m *world.Machine, args ...string) { errs = append(errs, m.Do(args...).Err()) }
	for i, m := range machines {
		if err := m.Boot("cluster-enabled yes\n" + conf); err != nil {
			return err
		}
		if password := m.Node.Config.Lookup("requirepass").Get(); password != "" {
			do(m, "AUTH", password)
		}
		do(m, "CLUSTER", "SET-CONFIG-EPOCH", strconv.Itoa(i+1))
		if i < masters {
			do(m, "CLUSTER", "ADDSLOTSRANGE", strconv.Itoa(firstSlot(i, masters)), strconv.Itoa(firstSlot(i+1, masters)-1))
		}
		for _, earlier := range machines[:i] {
			do(m, "CLUSTER", "MEET", earlier.Host, strconv.Itoa(earlier.Port))
		}
	}
	isAlone := func(m *world.Machine) bool {
		return slices.ContainsFunc(machines, func(other *world.Machine) bool {
			return m.Node.Cluster.Member(other.Node.Cluster.Myself.ID) == nil
		})
	}
	if !w.RunUntil(time.Minute, func() bool { return !slices.ContainsFunc(machines, isAlone) }) {
		return fmt.Errorf("the nodes have not met: %w", errors.Join(errs...))
	}
	for i, m := range machines[masters:] {
		do(m, "CLUSTER", "REPLICATE", machines[i%masters].Node.Cluster.Myself.ID)
	}
	return errors.Join(errs...)
}

// firstSlot rounds to the nearest, which gives three masters 0-5460, 5461-10922 and 10923-16383.
func firstSlot(master, masters int) int { return (master*slot.Count + masters/2) / masters }
