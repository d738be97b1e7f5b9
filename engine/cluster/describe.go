package cluster

import (
	"errors"
	"slices"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/slot"
)

func (c *State) info(call *server.Call) error {
	var info server.Info
	state := "fail"
	if c.Up {
		state = "ok"
	}
	sound, suspected, failed := c.slotsThatAre(Healthy), c.slotsThatAre(Suspected), c.slotsThatAre(Failed)
	info.Field("cluster_state", state)
	info.Field("cluster_slots_assigned", sound+suspected+failed)
	info.Field("cluster_slots_ok", sound)
	info.Field("cluster_slots_pfail", suspected)
	info.Field("cluster_slots_fail", failed)
	info.Field("cluster_known_nodes", len(c.Members))
	info.Field("cluster_size", c.Size())
	info.Field("cluster_current_epoch", c.Epoch)
	info.Field("cluster_my_epoch", c.lead(c.Myself).ConfigEpoch)
	countMessages(&info, "sent", &c.sent)
	countMessages(&info, "received", &c.received)
	info.Field("total_cluster_links_buffer_limit_exceeded", c.overflows)
	return call.ReplyText(string(info))
}

func countMessages(info *server.Info, verb string, counts *[kinds]int) {
	total := 0
	for kind, n := range counts {
		if total += n; n > 0 {
			info.Field("cluster_stats_messages_"+Kind(kind).String()+"_"+verb, n)
		}
	}
	info.Field("cluster_stats_messages_"+verb, total)
}

func (c *State) nodes(call *server.Call) error {
	var text []byte
	for _, m := range c.Members {
		text = append(append(text, c.line(m, false)...), '\n')
	}
	return call.ReplyText(string(text))
}

func (c *State) replicas(call *server.Call, master *Member) error {
	if master.IsReplica() {
		return errors.New("The specified node is not a master")
	}
	var lines []string
	for _, m := range c.ReplicasOf(master) {
		lines = append(lines, c.line(m, false))
	}
	call.Reply.Strings(lines...)
	return nil
}

// slots leaves out the replicas that have failed or have no data yet, since clients may read from those that it lists.
func (c *State) slots(call *server.Call) error {
	type run struct {
		slot.Range
		servers []*Member
	}
	var runs []run
	for _, m := range c.Members {
		ready := slices.DeleteFunc(c.ReplicasOf(m), func(r *Member) bool { return c.readiness(r) != "online" })
		servers := slices.Insert(ready, 0, m)
		for _, r := range m.Slots {
			runs = append(runs, run{r, servers})
		}
	}
	slices.SortFunc(runs, func(a, b run) int { return a.First - b.First })
	w := call.Reply
	w.Array(len(runs))
	for _, r := range runs {
		w.Array(2 + len(r.servers))
		w.Int(r.First)
		w.Int(r.Last)
		for _, m := range r.servers {
			c.writeServer(w, m)
		}
	}
	return nil
}

func (c *State) writeServer(w *resp.Writer, m *Member) {
	preferred := c.Settings.Endpoint
	if w.Array(4); preferred == ByPortAlone {
		w.Null()
	} else {
		w.BulkString(c.endpoint(m))
	}
	w.Int(m.Port)
	w.BulkString(m.ID)
	others, n := w.Begin(), 0
	if preferred != ByIP {
		w.Field("ip").BulkString(m.Host)
		n++
	}
	if preferred != ByHostname && m.Hostname != "" {
		w.Field("hostname").BulkString(m.Hostname)
		n++
	}
	w.EndMap(others, n)
}

func (c *State) readiness(m *Member) string {
	switch {
	case m.Health == Failed:
		return "fail"
	case m.IsReplica() && c.Offset(m) == 0:
		return "loading"
	}
	return "online"
}

func (c *State) shards(call *server.Call) error {
	var ids []string
	members := map[string][]*Member{}
	for _, m := range c.Members {
		if members[m.Shard] == nil {
			ids = append(ids, m.Shard)
		}
		members[m.Shard] = append(members[m.Shard], m)
	}
	w := call.Reply
	w.Array(len(ids))
	for _, id := range ids {
		var slots slot.Set
		for _, m := range members[id] {
			slots = slots.Union(m.Slots)
		}
		w.Map(2)
		w.Field("slots").Array(2 * len(slots))
		for _, r := range slots {
			w.Int(r.First)
			w.Int(r.Last)
		}
		w.Field("nodes").Array(len(members[id]))
		for _, m := range members[id] {
			c.writeShardMember(w, m)
		}
	}
	return nil
}

func (c *State) writeShardMember(w *resp.Writer, m *Member) {
	fields, n, role := w.Begin(), 7, "master"
	if m.IsReplica() {
		role = "replica"
	}
	w.Field("id").BulkString(m.ID)
	w.Field("port").Int(m.Port)
	w.Field("ip").BulkString(m.Host)
	w.Field("endpoint").BulkString(c.endpoint(m))
	if m.Hostname != "" {
		w.Field("hostname").BulkString(m.Hostname)
		n++
	}
	w.Field("role").BulkString(role)
	w.Field("replication-offset").Int64(c.Offset(m))
	w.Field("health").BulkString(c.readiness(m))
	w.EndMap(fields, n)
}

func (c *State) links(call *server.Call) error {
	w := call.Reply
	list, n := w.Begin(), 0
	describe := func(l *link, direction string) {
		if l == nil {
			return
		}
		events := "r"
		if l.unsent() > 0 {
			events = "rw"
		}
		w.Map(6)
		w.Field("direction").BulkString(direction)
		w.Field("node").BulkString(l.member.ID)
		w.Field("create-time").Int64(l.openedAt)
		w.Field("events").BulkString(events)
		w.Field("send-buffer-allocated").Int(l.unsent())
		w.Field("send-buffer-used").Int(l.unsent())
		n++
	}
	for _, m := range c.Members {
		describe(m.outbound, "to")
		describe(m.inbound, "from")
	}
	w.EndArray(list, n)
	return nil
}
