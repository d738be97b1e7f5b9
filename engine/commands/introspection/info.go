package introspection

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/server"
)

func info(c *server.Call) error {
	// The sections in order. Those with a star are left out by default, and Debug unless it is named.
	const sections = "Server Clients Memory Persistence Stats Replication CPU Modules *Commandstats Errorstats " +
		"*Latencystats Cluster Keyspace Sentinel *Debug"
	asked := func(word string) bool {
		return slices.ContainsFunc(c.Args[1:], func(arg []byte) bool { return server.Is(arg, word) })
	}
	everything := asked("all") || asked("everything")
	usual := len(c.Args) == 1 || asked("default")
	var parts []string
	for section := range strings.FieldsSeq(sections) {
		title, onRequest := strings.CutPrefix(section, "*")
		if (!everything || title == "Debug") && !asked(title) && (onRequest || !usual) {
			continue
		}
		if fields, ok := c.Server.Info(strings.ToLower(title)); ok {
			parts = append(parts, "# "+title+"\r\n"+string(fields))
		}
	}
	return c.ReplyText(strings.Join(parts, "\r\n"))
}

func installInfo(s *server.Server) *meter {
	m := installMeter(s)
	for _, section := range []struct {
		name  string
		write func(*server.Server, *server.Info)
	}{
		{"server", serverInfo}, {"clients", clientsInfo}, {"memory", m.memoryInfo}, {"stats", m.statsInfo},
		{"cpu", cpuInfo}, {"modules", func(*server.Server, *server.Info) {}}, {"commandstats", commandsInfo},
		{"errorstats", errorsInfo}, {"cluster", clusterInfo}, {"keyspace", keyspaceInfo},
	} {
		s.AddInfo(section.name, func(info *server.Info) { section.write(s, info) })
	}
	return m
}

func serverInfo(s *server.Server, info *server.Info) {
	info.Field("redis_version", server.Version)
	info.Field("redis_git_sha1", "00000000")
	info.Field("redis_git_dirty", 0)
	info.Field("redis_mode", s.Mode)
	info.Field("server_name", "redglass")
	info.Field("arch_bits", 64)
	info.Field("multiplexing_api", s.Host.EventLoop)
	info.Field("process_id", s.Host.ProcessID)
	info.Field("run_id", s.RunID)
	info.Field("tcp_port", s.Settings.Port)
	info.Field("server_time_usec", s.NowMicros())
	info.Field("uptime_in_seconds", s.Uptime()/1000)
	info.Field("uptime_in_days", s.Uptime()/1000/86400)
	info.Field("hz", s.Settings.Hz)
	info.Field("configured_hz", s.Settings.Hz)
	info.Field("lru_clock", s.Usage.Clock())
	info.Field("executable", s.Host.Executable)
	info.Field("config_file", s.Host.ConfigFile)
	info.Field("io_threads_active", 0)
}

func clientsInfo(s *server.Server, info *server.Info) {
	type dbKey struct {
		db  int
		key string
	}
	var connected, blocked, timed, longestInput, longestOutput int
	keys, keysEvenIfGone := map[dbKey]bool{}, map[dbKey]bool{}
	for _, client := range s.Clients() {
		longestInput, longestOutput = max(longestInput, client.QueryLen()), max(longestOutput, client.Backlog())
		if client.Role != server.Replica {
			connected++
		}
		wait := client.Waiting()
		if wait == nil {
			continue
		}
		blocked++
		if wait.Deadline != 0 {
			timed++
		}
		for _, key := range wait.Keys {
			keys[dbKey{client.DB, string(key)}] = true
			if wait.EvenIfGone {
				keysEvenIfGone[dbKey{client.DB, string(key)}] = true
			}
		}
	}
	info.Field("connected_clients", connected)
	info.Field("maxclients", s.Settings.MaxClients)
	info.Field("client_recent_max_input_buffer", longestInput)
	info.Field("client_recent_max_output_buffer", longestOutput)
	info.Field("blocked_clients", blocked)
	info.Field("clients_in_timeout_table", timed)
	info.Field("total_blocking_keys", len(keys))
	info.Field("total_blocking_keys_on_nokey", len(keysEvenIfGone))
}

func (m *meter) statsInfo(s *server.Server, info *server.Info) {
	stats := &s.Stats
	info.Field("total_connections_received", stats.Connections)
	info.Field("total_commands_processed", stats.Commands)
	info.Field("instantaneous_ops_per_sec", int64(m.perSecond.commands))
	info.Field("total_net_input_bytes", stats.BytesIn)
	info.Field("total_net_output_bytes", stats.BytesOut)
	info.Field("instantaneous_input_kbps", m.perSecond.bytesIn/1024)
	info.Field("instantaneous_output_kbps", m.perSecond.bytesOut/1024)
	info.Field("rejected_connections", stats.RejectedConnections)
	info.Field("keyspace_hits", stats.Hits)
	info.Field("keyspace_misses", stats.Misses)
	info.Field("total_error_replies", stats.Errors)
	info.Field("client_query_buffer_limit_disconnections", stats.QueryLimitDisconnections)
	info.Field("client_output_buffer_limit_disconnections", stats.OutputLimitDisconnections)
}

// cpuInfo reports the time spent in commands, which is all that a node can measure of itself.
func cpuInfo(s *server.Server, info *server.Info) {
	var micros int64
	for _, cmd := range s.Commands() {
		micros += cmd.Stats.Micros
	}
	info.Field("used_cpu_user", fmt.Sprintf("%d.%06d", micros/1e6, micros%1e6))
}

func commandsInfo(s *server.Server, info *server.Info) {
	for _, cmd := range s.Commands() {
		if stats := cmd.Stats; stats.Calls+stats.Rejected > 0 {
			info.Field("cmdstat_"+cmd.Name, fmt.Sprintf("calls=%d,usec=%d,usec_per_call=%.2f,rejected_calls=%d,failed_calls=%d",
				stats.Calls, stats.Micros, float64(stats.Micros)/float64(max(stats.Calls, 1)), stats.Rejected, stats.Failed))
		}
	}
}

func errorsInfo(s *server.Server, info *server.Info) {
	fieldSafe := strings.NewReplacer("#", "_", ":", "_", "\r", "_", "\n", "_")
	for _, code := range slices.Sorted(maps.Keys(s.Stats.ErrorsByCode)) {
		info.Field("errorstat_"+fieldSafe.Replace(code), fmt.Sprint("count=", s.Stats.ErrorsByCode[code]))
	}
}

func clusterInfo(s *server.Server, info *server.Info) {
	info.Field("cluster_enabled", s.Mode == "cluster")
}

func keyspaceInfo(s *server.Server, info *server.Info) {
	for id, db := range s.Space.DBs {
		if db.Keys.Len() > 0 {
			info.Field(fmt.Sprint("db", id), fmt.Sprintf("keys=%d,expires=%d,avg_ttl=%d", db.Keys.Len(), db.Expires.Len(), db.AverageTTL))
		}
	}
}
