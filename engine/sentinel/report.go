package sentinel

import (
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/resp"
)

// A Report is what a node last said of itself in INFO.
type Report struct {
	At int64
	// Role is MasterKind or ReplicaKind, and has been the same since RoleSince.
	Role      Kind
	RoleSince int64

	// The rest is a replica's. It has named the same master since FollowsSince.
	MasterHost   string
	MasterPort   int
	FollowsSince int64
	LinkUp       bool
	// LinkDownFor is in milliseconds, and negative if the link has never been up.
	LinkDownFor int64
	Priority    int
	Offset      int64
	Announced   bool
}

func (in *Instance) readInfo(reply resp.Value) {
	if in.awaitsInfo = false; reply.Kind != resp.Bulk {
		return
	}
	t, report := in.master.sentinel, &in.Report
	old := *report
	report.At, report.LinkDownFor = t.now(), 0
	for line := range strings.Lines(string(reply.Text)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		in.readField(name, value)
	}
	if report.MasterHost != old.MasterHost || report.MasterPort != old.MasterPort {
		report.FollowsSince = t.now()
	}
	if report.Role != old.Role {
		report.RoleSince, report.FollowsSince = t.now(), t.now()
		sign := "-"
		if report.Role == in.Kind {
			sign = "+"
		}
		in.announce(sign+"role-change", "new reported role is", report.Role)
	}
	if in.Kind == ReplicaKind && t.TiltSince == 0 {
		in.master.followReconfiguration(in)
		in.correctRole()
	}
}

func (in *Instance) readField(name, value string) {
	report := &in.Report
	switch name {
	case "run_id":
		if in.RunID != "" && in.RunID != value {
			in.announce("+reboot")
		}
		in.RunID = value
	case "role":
		if report.Role = MasterKind; value == "slave" {
			report.Role = ReplicaKind
		}
	case "master_host":
		report.MasterHost = value
	case "master_port":
		report.MasterPort = atoi(value)
	case "master_link_status":
		report.LinkUp = value == "up"
	case "master_link_down_since_seconds":
		report.LinkDownFor = 1000 * int64(atoi(value))
	case "slave_priority":
		report.Priority = atoi(value)
	case "slave_repl_offset":
		report.Offset = int64(atoi(value))
	case "replica_announced":
		report.Announced = value == "1"
	default:
		// As in "slave0:ip=10.0.0.2,port=6379,state=online,…".
		if addr, listed := strings.CutPrefix(value, "ip="); listed && in.Kind == MasterKind && strings.HasPrefix(name, "slave") {
			host, rest, _ := strings.Cut(addr, ",port=")
			port, _, _ := strings.Cut(rest, ",")
			in.master.discoverReplica(host, atoi(port))
		}
	}
}

// atoi reads what is malformed as 0.
func atoi(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

// correctRole sends a replica back to its master if it follows nobody or somebody else, as an old master does on its return.
// It first waits long enough to hear of a newer configuration, in which the node might be right.
func (in *Instance) correctRole() {
	m, t, report := in.master, in.master.sentinel, &in.Report
	event, wait, since := "+convert-to-slave", int64(4*HelloPeriod), report.RoleSince
	if report.Role == ReplicaKind {
		if m.isAt(report.MasterHost, report.MasterPort) {
			return
		}
		event, wait, since = "+fix-slave-config", m.FailoverTimeout, report.FollowsSince
	}
	masterIsSound := m.Report.Role == MasterKind && !m.IsDown() && t.since(m.Report.At) < 2*InfoPeriod
	if masterIsSound && in != m.Failover.Chosen && !in.IsDown() && t.since(max(since, in.recoveredAt)) > wait {
		in.follow(m.Instance)
		in.announce(event)
	}
}
