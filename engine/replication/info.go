package replication

import (
	"cmp"
	"fmt"

	"github.com/redglass/redglass/engine/server"
)

// info writes what Sentinels read to find replicas and to choose among them.
func (r *State) info(info *server.Info) {
	if r.Master == nil {
		info.Field("role", "master")
	} else {
		info.Field("role", "slave")
		r.linkInfo(info)
	}
	info.Field("connected_slaves", len(r.Replicas))
	if r.Settings.guardsWrites() {
		info.Field("min_slaves_good_slaves", r.GoodReplicas())
	}
	for i, p := range r.Replicas {
		info.Field(fmt.Sprint("slave", i), fmt.Sprintf("ip=%s,port=%d,state=%s,offset=%d,lag=%d", p.Host, p.Port, p.Stage, p.Acked, r.lag(p)))
	}
	backlog := cmp.Or(r.Backlog, new(Backlog))
	info.Field("master_failover_state", r.failover.phase)
	info.Field("master_replid", r.ID)
	info.Field("master_replid2", r.PreviousID)
	info.Field("master_repl_offset", r.server.Offset)
	info.Field("second_repl_offset", r.PreviousEnd)
	info.Field("repl_backlog_active", r.Backlog != nil)
	info.Field("repl_backlog_size", r.Settings.BacklogSize)
	info.Field("repl_backlog_first_byte_offset", backlog.First())
	info.Field("repl_backlog_histlen", backlog.Len())
}

func (r *State) linkInfo(info *server.Info) {
	link, silence := r.Master, int64(-1)
	if link.LastHeard() != 0 {
		silence = (r.server.Now() - link.LastHeard()) / 1000
	}
	info.Field("master_host", link.Host)
	info.Field("master_port", link.Port)
	if link.Phase == Connected {
		info.Field("master_link_status", "up")
		info.Field("master_last_io_seconds_ago", silence)
	} else {
		info.Field("master_link_status", "down")
		info.Field("master_last_io_seconds_ago", -1)
		info.Field("master_link_down_since_seconds", silence)
	}
	info.Field("master_sync_in_progress", link.Phase == Transferring)
	info.Field("slave_read_repl_offset", r.server.Offset+int64(len(link.unapplied)))
	info.Field("slave_repl_offset", r.server.Offset)
	info.Field("slave_priority", r.Settings.Priority)
	info.Field("slave_read_only", r.Settings.ReadOnly)
	info.Field("replica_announced", r.Settings.Announced)
}

func (r *State) statsInfo(info *server.Info) {
	info.Field("sync_full", r.fullSyncs)
	info.Field("sync_partial_ok", r.partialSyncs)
	info.Field("sync_partial_err", r.partialFails)
}
