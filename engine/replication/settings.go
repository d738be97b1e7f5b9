package replication

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/config"
)

// Settings are those of replication. Times are in seconds.
type Settings struct {
	BacklogSize                     int
	BacklogTTL, Timeout, PingPeriod int64
	Diskless                        bool
	DisklessDelay                   int64
	DisklessMaxReplicas             int
	MinReplicas                     int
	MaxLag                          int64
	ReadOnly, ServeStale, Announced bool
	Priority, AnnouncePort          int
	AnnounceIP, User, Password      string
}

func (set *Settings) guardsWrites() bool { return set.MinReplicas > 0 && set.MaxLag > 0 }

// backlogSize applies Redis's floor.
func (set *Settings) backlogSize() int { return max(set.BacklogSize, 16<<10) }

func (r *State) addSettings() {
	set := &r.Settings
	*set = Settings{
		BacklogSize: 1 << 20, BacklogTTL: 3600, Timeout: 60, PingPeriod: 10, Diskless: true, DisklessDelay: 5,
		MaxLag: 10, ReadOnly: true, ServeStale: true, Announced: true, Priority: 100,
	}
	r.server.Config.Add(
		config.Custom("replicaof", r.masterSetting, r.loadMasterSetting).Also("slaveof").With(config.Immutable|config.Words),
		config.String("masteruser", &set.User).With(config.Sensitive),
		config.String("masterauth", &set.Password).With(config.Sensitive),
		config.Memory("repl-backlog-size", &set.BacklogSize, 1, config.NoMax).Then(r.resizeBacklog),
		config.Int("repl-backlog-ttl", &set.BacklogTTL, 0, math.MaxInt32),
		config.Int("repl-timeout", &set.Timeout, 1, math.MaxInt32),
		config.Int("repl-ping-replica-period", &set.PingPeriod, 1, math.MaxInt32).Also("repl-ping-slave-period"),
		config.Bool("repl-diskless-sync", &set.Diskless),
		config.Int("repl-diskless-sync-delay", &set.DisklessDelay, 0, math.MaxInt32),
		config.Int("repl-diskless-sync-max-replicas", &set.DisklessMaxReplicas, 0, math.MaxInt32),
		config.Int("min-replicas-to-write", &set.MinReplicas, 0, math.MaxInt32).Also("min-slaves-to-write").Then(r.refresh),
		config.Int("min-replicas-max-lag", &set.MaxLag, 0, math.MaxInt32).Also("min-slaves-max-lag").Then(r.refresh),
		config.Bool("replica-read-only", &set.ReadOnly).Also("slave-read-only").Then(r.refresh),
		config.Bool("replica-serve-stale-data", &set.ServeStale).Also("slave-serve-stale-data").Then(r.refresh),
		config.Int("replica-priority", &set.Priority, 0, math.MaxInt32).Also("slave-priority"),
		config.Bool("replica-announced", &set.Announced),
		config.String("replica-announce-ip", &set.AnnounceIP).Also("slave-announce-ip"),
		config.Int("replica-announce-port", &set.AnnouncePort, 0, math.MaxUint16).Also("slave-announce-port"),

		config.Enum("repl-diskless-load", new(0), "disabled", "on-empty-db", "swapdb").With(config.Inert),
		config.Bool("repl-disable-tcp-nodelay", new(false)).With(config.Inert),
		config.Bool("replica-lazy-flush", new(false)).Also("slave-lazy-flush").With(config.Inert),
		config.Bool("replica-ignore-disk-write-errors", new(false)).With(config.Inert),
	)
}

func (r *State) resizeBacklog() error {
	if r.Backlog != nil {
		r.Backlog = r.Backlog.resized(r.Settings.backlogSize())
	}
	return nil
}

func (r *State) masterSetting() string {
	if r.Master == nil {
		return ""
	}
	return r.Master.Host + " " + strconv.Itoa(r.Master.Port)
}

func (r *State) loadMasterSetting(text string) error {
	if r.Master = nil; text == "" || strings.EqualFold(text, "no one") {
		return nil
	}
	host, portText, _ := strings.Cut(text, " ")
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil {
		return errors.New("Invalid master port")
	}
	r.Master = &Link{state: r, Host: host, Port: int(port)}
	return nil
}
