package sentinel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

func (t *Sentinel) info(info *server.Info) {
	info.Field("sentinel_masters", len(t.Masters))
	info.Field("sentinel_tilt", t.TiltSince != 0)
	for i, m := range t.Masters {
		status := "ok"
		if m.IsObjectivelyDown() {
			status = "odown"
		} else if m.IsDown() {
			status = "sdown"
		}
		info.Field(fmt.Sprint("master", i), fmt.Sprintf("name=%s,status=%s,address=%s,slaves=%d,sentinels=%d",
			m.Name, status, m.Addr(), len(m.Replicas), len(m.Peers)+1))
	}
}

func (t *Sentinel) masters(c *server.Call) error {
	c.Reply.Array(len(t.Masters))
	for _, m := range t.Masters {
		m.describe(c.Reply)
	}
	return nil
}

func describeMaster(c *server.Call, m *Master) error {
	m.describe(c.Reply)
	return nil
}

func describeReplicas(c *server.Call, m *Master) error {
	return describeAll(c, slices.DeleteFunc(slices.Clone(m.Replicas), func(in *Instance) bool { return !in.Report.Announced }))
}

func describePeers(c *server.Call, m *Master) error { return describeAll(c, m.Peers) }

func describeAll(c *server.Call, instances []*Instance) error {
	c.Reply.Array(len(instances))
	for _, in := range instances {
		in.describe(c.Reply)
	}
	return nil
}

// describe writes a map in which every value is a string, and every time is an age in milliseconds.
func (in *Instance) describe(w *resp.Writer) {
	m, t, report := in.master, in.master.sentinel, &in.Report
	all, fields := w.Begin(), 0
	field := func(name string, value any) {
		w.Field(name).BulkString(fmt.Sprint(value))
		fields++
	}
	age := func(name string, moment int64) { field(name, t.since(cmp.Or(moment, t.now()))) }
	field("name", in.name())
	field("ip", in.Host)
	field("port", in.Port)
	field("runid", in.RunID)
	field("flags", in.flags())
	age("last-ping-sent", in.AwaitedSince)
	age("last-ok-ping-reply", in.AliveAt)
	age("last-ping-reply", in.pongAt)
	if in.IsDown() {
		age("s-down-time", in.DownSince)
	}
	field("down-after-milliseconds", m.DownAfter)
	if in.Kind == PeerKind {
		age("last-hello-message", in.heardHelloAt)
		field("voted-leader", cmp.Or(in.Vote.Leader, "?"))
		field("voted-leader-epoch", in.Vote.Epoch)
	} else {
		age("info-refresh", report.At)
		field("role-reported", report.Role)
		age("role-reported-time", report.RoleSince)
	}
	switch in.Kind {
	case MasterKind:
		m.describeGroup(field)
	case ReplicaKind:
		report.describe(field)
	}
	w.EndMap(all, fields)
}

func (m *Master) describeGroup(field func(string, any)) {
	if m.IsObjectivelyDown() {
		field("o-down-time", m.sentinel.since(m.ObjectivelyDownSince))
	}
	if m.Failover.Phase != Idle {
		field("failover-state", m.Failover.Phase)
	}
	field("config-epoch", m.ConfigEpoch)
	field("num-slaves", len(m.Replicas))
	field("num-other-sentinels", len(m.Peers))
	field("quorum", m.Quorum)
	field("failover-timeout", m.FailoverTimeout)
	field("parallel-syncs", m.ParallelSyncs)
}

func (r *Report) describe(field func(string, any)) {
	status := "err"
	if r.LinkUp {
		status = "ok"
	}
	field("master-link-down-time", r.LinkDownFor)
	field("master-link-status", status)
	field("master-host", cmp.Or(r.MasterHost, "?"))
	field("master-port", r.MasterPort)
	field("slave-priority", r.Priority)
	field("slave-repl-offset", r.Offset)
}

func (in *Instance) flags() string {
	m, isMaster := in.master, in.Kind == MasterKind
	var flags []string
	for _, flag := range []struct {
		name string
		set  bool
	}{
		{"s_down", in.IsDown()}, {"o_down", isMaster && m.IsObjectivelyDown()}, {in.Kind.String(), true},
		{"disconnected", !in.IsConnected()}, {"master_down", in.SaysDown},
		{"failover_in_progress", isMaster && m.Failover.Phase != Idle}, {"promoted", in == m.Failover.Chosen},
		{"reconf_sent", in.Reconfig == Told}, {"reconf_inprog", in.Reconfig == Syncing}, {"reconf_done", in.Reconfig == Following},
	} {
		if flag.set {
			flags = append(flags, flag.name)
		}
	}
	return strings.Join(flags, ",")
}
