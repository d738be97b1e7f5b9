package cluster

import (
	"cmp"
	"errors"
	"math"

	"github.com/redglass/redglass/engine/config"
)

// An Endpoint is how a node names others to its clients.
type Endpoint uint8

// The kinds of endpoint. With the last, clients use the host that they already have.
const (
	ByIP Endpoint = iota
	ByHostname
	ByPortAlone
)

// Settings are those of the cluster.
type Settings struct {
	// NodeTimeout and PingInterval are in milliseconds. A PingInterval of 0 is half the timeout.
	NodeTimeout, PingInterval, ValidityFactor     int64
	FullCoverage, ReadsWhenDown, ChannelsWhenDown bool
	NoFailover, ReplicaMigration                  bool
	MigrationBarrier, LinkBufferLimit             int
	File, AnnounceIP, Hostname                    string
	AnnouncePort                                  int
	Endpoint                                      Endpoint
}

func (c *State) addSettings() {
	set := &c.Settings
	*set = Settings{
		NodeTimeout: 15_000, ValidityFactor: 10, FullCoverage: true, ChannelsWhenDown: true, ReplicaMigration: true,
		MigrationBarrier: 1, File: "nodes.conf",
	}
	c.server.Config.Add(
		c.modeSetting(),
		config.String("cluster-config-file", &set.File).With(config.Immutable),
		config.Int("cluster-node-timeout", &set.NodeTimeout, 0, math.MaxInt32),
		config.Int("cluster-ping-interval", &set.PingInterval, 0, math.MaxInt32).With(config.Hidden),
		config.Int("cluster-replica-validity-factor", &set.ValidityFactor, 0, math.MaxInt32).Also("cluster-slave-validity-factor"),
		config.Bool("cluster-replica-no-failover", &set.NoFailover).Also("cluster-slave-no-failover").Then(c.announce),
		config.Bool("cluster-require-full-coverage", &set.FullCoverage),
		config.Bool("cluster-allow-reads-when-down", &set.ReadsWhenDown),
		config.Bool("cluster-allow-pubsubshard-when-down", &set.ChannelsWhenDown),
		config.Bool("cluster-allow-replica-migration", &set.ReplicaMigration),
		config.Int("cluster-migration-barrier", &set.MigrationBarrier, 0, math.MaxInt32),
		config.Memory("cluster-link-sendbuf-limit", &set.LinkBufferLimit, 0, config.NoMax),
		hostSetting("cluster-announce-ip", &set.AnnounceIP).Then(c.announce),
		hostSetting("cluster-announce-hostname", &set.Hostname).Then(c.announce),
		config.Int("cluster-announce-port", &set.AnnouncePort, 0, math.MaxUint16).Then(c.announce),
		config.Enum("cluster-preferred-endpoint-type", &set.Endpoint, "ip", "hostname", "unknown-endpoint"),

		config.Int("cluster-port", new(0), 0, math.MaxUint16).With(config.Inert|config.Immutable),
		config.Int("cluster-announce-bus-port", new(0), 0, math.MaxUint16).With(config.Inert),
		config.Int("cluster-announce-tls-port", new(0), 0, math.MaxUint16).With(config.Inert),
		config.String("cluster-announce-human-nodename", new("")).With(config.Inert),
	)
}

// modeSetting adds CLUSTER BUS as it is read, since the users of the ACL are built from the whole table at the start.
func (c *State) modeSetting() *config.Setting {
	s, enabled := c.server, false
	setting := config.Bool("cluster-enabled", &enabled).With(config.Immutable)
	store := setting.Set
	setting.Set = func(text string) error {
		err := store(text)
		switch {
		case s.Mode == "sentinel":
		case enabled:
			s.Mode = "cluster"
			c.addBusCommand()
		default:
			s.Mode = "standalone"
		}
		return err
	}
	return setting
}

func hostSetting(name string, field *string) *config.Setting {
	return config.Custom(name, func() string { return *field }, func(text string) error {
		if !isHost(text) {
			return errors.New("Hostnames may only contain alphanumeric characters, hyphens or dots")
		}
		*field = text
		return nil
	})
}

// announce brings this node's own record in line with the settings.
func (c *State) announce() error {
	if me, set := c.Myself, &c.Settings; me != nil {
		me.Host, me.Port = cmp.Or(set.AnnounceIP, me.Host), cmp.Or(set.AnnouncePort, c.server.Settings.Port)
		me.Hostname, me.NoFailover = set.Hostname, set.NoFailover
		c.touch()
	}
	return nil
}

func (c *State) endpoint(m *Member) string {
	return [...]string{m.Host, cmp.Or(m.Hostname, "?"), ""}[c.Settings.Endpoint]
}
