package cluster

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/slot"
)

const (
	reads   = server.Stale
	admin   = server.Admin | server.Stale
	changes = admin | server.NoAsyncLoading
	varies  = "nondeterministic_output"
)

type runFunc = func(*server.Call) error

func (c *State) addCommands() {
	var table []server.Command
	// A subcommand is of Redis 3.0 and costs O(N), unless it says otherwise.
	sub := func(word string, arity int, flags server.Flags, syntax string, run runFunc, summary string) *server.Command {
		table = append(table, server.Command{
			Name: "cluster|" + word, Arity: arity, Flags: flags, Syntax: syntax, Run: run, Summary: summary, Since: "3.0.0", Cost: "O(N)",
		})
		return &table[len(table)-1]
	}
	variesSince := func(since string, cmd *server.Command) { cmd.Since, cmd.Tips = since, varies }
	const slots, ranges, id = "slot [slot ...]", "start-slot end-slot [start-slot end-slot ...]", "node-id"
	table = append(table, server.Command{Name: "cluster", Arity: -2, Since: "3.0.0", Summary: "Asks and tells a cluster node."})

	sub("info", 2, reads, "", c.info, "Sums up the cluster as this node sees it.").Tips = varies
	sub("nodes", 2, reads, "", c.nodes, "Lists every known node with its role, health and slots.").Tips = varies
	sub("slots", 2, reads|server.Loading, "", c.slots, "Lists the ranges of slots and who serves each.").Tips = varies
	variesSince("7.0.0", sub("shards", 2, reads|server.Loading, "", c.shards, "Lists the shards with their slots and nodes."))
	variesSince("7.0.0", sub("links", 2, reads, "", c.links, "Lists this node's connections on the bus."))
	sub("myid", 2, reads, "", c.myID, "Tells this node's ID.").Cost = "O(1)"
	variesSince("7.2.0", sub("myshardid", 2, reads, "", c.myShardID, "Tells the ID of this node's shard."))
	variesSince("5.0.0", sub("replicas", 3, admin, id, c.named(c.replicas), "Lists a master's replicas."))
	sub("slaves", 3, admin, id, c.named(c.replicas), "Is the old name of CLUSTER REPLICAS.").Tips = varies
	sub("count-failure-reports", 3, admin, id, c.named(c.countReports), "Counts the masters that cannot reach a node.").Tips = varies

	sub("keyslot", 3, reads, "key", keySlot, "Tells which slot a key belongs to.")
	sub("countkeysinslot", 3, reads, "slot", countKeys, "Counts this node's keys in a slot.").Cost = "O(1)"
	sub("getkeysinslot", 4, reads, "slot count", getKeys, "Lists some of this node's keys in a slot.").Tips = varies
	sub("addslots", -3, changes, slots, c.editSlots(1, true), "Gives free slots to this node.")
	sub("addslotsrange", -4, changes, ranges, c.editSlots(2, true), "Gives ranges of free slots to this node.").Since = "7.0.0"
	sub("delslots", -3, changes, slots, c.editSlots(1, false), "Makes this node forget who has some slots.")
	sub("delslotsrange", -4, changes, ranges, c.editSlots(2, false), "Makes this node forget who has ranges of slots.").Since = "7.0.0"
	sub("flushslots", 2, changes, "", c.flushSlots, "Makes an empty node give up its slots.")
	sub("setslot", -4, changes, "slot <IMPORTING node-id|MIGRATING node-id|NODE node-id|STABLE>", c.setSlot,
		"Begins, ends or cancels the move of a slot.")

	sub("meet", -4, changes, "ip port [cluster-bus-port]", c.meet, "Introduces this node to another, and so to its cluster.")
	sub("forget", 3, changes, id, c.forget, "Drops a node from the cluster.")
	sub("replicate", 3, changes, id, c.named(c.replicate), "Makes this node the replica of a master.")
	sub("failover", -2, changes, "[FORCE|TAKEOVER]", c.failover, "Makes this replica take its master's place.")
	sub("reset", -2, admin|server.NoScript, "[HARD|SOFT]", c.reset, "Makes this node forget its cluster, and with HARD its ID.")
	sub("bumpepoch", 2, changes, "", c.bump, "Gives this node the highest config epoch, with no vote.").Tips = varies
	sub("set-config-epoch", 3, changes, "config-epoch", c.setConfigEpoch, "Gives a new node its first config epoch.")
	sub("saveconfig", 2, changes, "", c.saveConfig, "Writes nodes.conf.")
	c.server.AddCommands(server.Group{Name: "cluster"}, table...)

	const always = server.Fast | server.Loading | server.Stale
	c.server.AddCommands(server.Group{Name: "cluster", ACL: server.CatConnection}, server.Command{
		Name: "asking", Arity: 1, Flags: server.Fast, Run: setFlag(server.AskingNext, true), Since: "3.0.0", Cost: "O(1)",
		Summary: "Lets the next command use a slot that is still being imported.",
	}, server.Command{
		Name: "readonly", Arity: 1, Flags: always, Run: setFlag(server.ReplicaReads, true), Since: "3.0.0", Cost: "O(1)",
		Summary: "Lets this connection read from a replica instead of being sent to its master.",
	}, server.Command{
		Name: "readwrite", Arity: 1, Flags: always, Run: setFlag(server.ReplicaReads, false), Since: "3.0.0", Cost: "O(1)",
		Summary: "Undoes READONLY.",
	})
}

func (c *State) addBusCommand() {
	if c.server.Command("cluster|bus") == nil {
		c.server.AddCommands(server.Group{Name: "cluster"}, server.Command{
			Name: "cluster|bus", Arity: 2, Flags: admin | server.NoScript | server.NoMulti, Run: c.bus, Since: "7.2.0", Cost: "O(1)",
			Summary: "Is how another node turns its connection into part of the cluster bus.",
		})
	}
}

func (c *State) disableCommands() {
	for _, cmd := range c.server.Commands() {
		if cmd.Group == "cluster" && cmd.Run != nil {
			cmd.Run = func(*server.Call) error { return errors.New("This instance has cluster support disabled") }
		}
	}
}

func setFlag(flag server.ClientFlags, on bool) runFunc {
	return func(call *server.Call) error {
		if call.Client.Flags &^= flag; on {
			call.Client.Flags |= flag
		}
		return call.ReplyOK()
	}
}

func errUnknown(id []byte) error { return errors.New("Unknown node " + server.CString(id)) }

// named gives a subcommand the node that its first argument names.
func (c *State) named(run func(*server.Call, *Member) error) runFunc {
	return func(call *server.Call) error {
		if m := c.byID[string(call.Args[2])]; m != nil {
			return run(call, m)
		}
		return errUnknown(call.Args[2])
	}
}

func (c *State) myID(call *server.Call) error { return call.ReplyBulk([]byte(c.Myself.ID)) }

func (c *State) myShardID(call *server.Call) error { return call.ReplyBulk([]byte(c.Myself.Shard)) }

func (c *State) countReports(call *server.Call, m *Member) error {
	return call.ReplyInt(c.Reporting(m))
}

func keySlot(call *server.Call) error { return call.ReplyInt(slot.Of(call.Args[2])) }

func (c *State) meet(call *server.Call) error {
	if len(call.Args) > 5 {
		return call.ErrSubcommand()
	}
	port, err := call.Int(3)
	if err != nil {
		return errors.New("Invalid base port specified: " + server.CString(call.Args[3]))
	}
	if _, err := call.Int(len(call.Args) - 1); err != nil {
		return errors.New("Invalid bus port specified: " + server.CString(call.Args[4]))
	}
	ip := string(call.Args[2])
	if !looksLikeIP(ip) || port <= 0 || port > math.MaxUint16 {
		return errors.New("Invalid node address specified: " + server.CString(call.Args[2]) + ":" + string(call.Args[3]))
	}
	m := &Member{ID: c.server.RandomID(), Host: ip, Port: int(port), Handshake: true}
	if !slices.ContainsFunc(c.Members, func(other *Member) bool { return other.Handshake && other.Addr() == m.Addr() }) {
		c.dial(c.add(m))
	}
	return call.ReplyOK()
}

// looksLikeIP tells an address from a name. One that is out of range only fails to connect.
func looksLikeIP(text string) bool {
	if strings.Count(text, ":") >= 2 {
		return strings.Trim(text, "0123456789abcdefABCDEF:.") == ""
	}
	return strings.Count(text, ".") == 3 && strings.Trim(text, "0123456789.") == ""
}

func (c *State) forget(call *server.Call) error {
	const banMillis = 60_000
	switch id := string(call.Args[2]); {
	case id == c.Myself.ID:
		return errors.New("I tried hard but I can't forget myself...")
	case c.byID[id] == nil && !c.isBanned(id):
		return errUnknown(call.Args[2])
	case id == c.Myself.MasterID:
		return errors.New("Can't forget my master!")
	default:
		c.ban(Ban{id, c.now() + banMillis})
		return call.ReplyOK()
	}
}

func (c *State) replicate(call *server.Call, master *Member) error {
	switch {
	case master == c.Myself:
		return errors.New("Can't replicate myself")
	case master.Handshake:
		return errUnknown(call.Args[2])
	case master.IsReplica():
		return errors.New("I can only replicate a master, not a replica.")
	case !c.Myself.IsReplica() && (c.Myself.Serves() || c.server.Space.Len() > 0):
		return errors.New("To set a master the node must be empty and without assigned slots.")
	}
	c.follow(master)
	c.announceToAll()
	return call.ReplyOK()
}

func (c *State) reset(call *server.Call) error {
	s, me, hard := c.server, c.Myself, call.Is(2, "HARD")
	switch {
	case len(call.Args) > 3:
		return call.ErrSubcommand()
	case len(call.Args) == 3 && !hard && !call.Is(2, "SOFT"):
		return server.ErrSyntax
	case !me.IsReplica() && s.Space.Len() > 0:
		return errors.New("CLUSTER RESET can't be called with master nodes containing keys")
	}
	if me.IsReplica() {
		me.MasterID, me.Shard = "", s.RandomID()
		c.followMaster()
		s.Flush(server.AllDatabases)
		call.Effect("FLUSHALL")
	}
	for _, m := range slices.Clone(c.Members) {
		c.remove(m)
	}
	if hard {
		me.ID, me.Shard, me.ConfigEpoch, c.Epoch, c.VotedEpoch = s.RandomID(), s.RandomID(), 0, 0, 0
	}
	me.Slots, c.bans, c.Election = nil, nil, Election{}
	c.add(me)
	c.endManualFailover()
	return call.ReplyOK()
}

func (c *State) bump(call *server.Call) error {
	outcome := "STILL"
	if c.bumpEpoch() {
		outcome = "BUMPED"
	}
	return call.ReplyStatus(fmt.Sprint(outcome, " ", c.Myself.ConfigEpoch))
}

func (c *State) setConfigEpoch(call *server.Call) error {
	epoch, err := call.Int(2)
	switch {
	case err != nil:
		return err
	case epoch < 0:
		return fmt.Errorf("Invalid config epoch specified: %d", epoch)
	case len(c.Members) > 1:
		return errors.New("The user can assign a config epoch only when the node does not know any other node.")
	case c.Myself.ConfigEpoch != 0:
		return errors.New("Node config epoch is already non-zero")
	}
	c.Myself.ConfigEpoch = epoch
	c.adoptEpoch(epoch)
	c.touch()
	return call.ReplyOK()
}

func (c *State) saveConfig(call *server.Call) error {
	c.touch()
	if err := c.save(); err != nil {
		return fmt.Errorf("error saving the cluster node config: %w", err)
	}
	return call.ReplyOK()
}
