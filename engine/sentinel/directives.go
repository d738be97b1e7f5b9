package sentinel

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/config"
)

// installDirectives reads the "sentinel …" lines of the config file, and writes the state back in the same form.
func (t *Sentinel) installDirectives() {
	t.server.Config.AddLines(config.Lines{
		Name: "sentinel", Args: t.savedLines,
		Load: func(line string) error { t.directives = append(t.directives, line); return nil },
	})
	t.server.Hooks.Start = append(t.server.Hooks.Start, t.start)
}

func (t *Sentinel) start() error {
	// Lines about a master may stand before the one that declares it.
	for _, monitors := range [...]bool{true, false} {
		for _, line := range t.directives {
			verb, rest, _ := strings.Cut(line, " ")
			if verb = strings.ToLower(verb); line == "" || (verb == "monitor") != monitors {
				continue
			}
			if err := t.obey(verb, rest); err != nil {
				return fmt.Errorf("sentinel %s: %w", verb, err)
			}
		}
	}
	return t.server.RewriteConfig()
}

func (t *Sentinel) obey(verb, rest string) error {
	if setting := find(t.state(), verb); setting != nil {
		return setting.Set(rest)
	}
	if verb == "monitor" {
		return t.monitorWords(strings.Fields(rest))
	}
	name, value, _ := strings.Cut(rest, " ")
	m, words := t.Master(name), strings.Fields(value)
	switch {
	case m == nil:
		return errNoSuchMaster
	case (verb == "known-replica" || verb == "known-slave") && len(words) == 2:
		m.discoverReplica(words[0], atoi(words[1]))
	case verb == "known-sentinel" && len(words) == 3:
		m.discoverPeer(words[2], words[0], atoi(words[1]))
	case find(m.state(), verb) != nil:
		return find(m.state(), verb).Set(value)
	default:
		return errors.New("it is malformed, or not supported here")
	}
	return nil
}

func (t *Sentinel) monitorWords(words []string) error {
	if len(words) != 4 {
		return errors.New("it takes a name, a host, a port and a quorum")
	}
	name, host, port, quorum := words[0], words[1], atoi(words[2]), atoi(words[3])
	switch {
	case quorum <= 0:
		return errors.New("Quorum must be 1 or greater.")
	case port <= 0 || port > math.MaxUint16:
		return errors.New("Invalid port number")
	case t.Master(name) != nil:
		return errors.New("Duplicate master name.")
	case strings.Contains(name+host, ","):
		return errors.New("Invalid IP address or hostname specified")
	}
	t.monitor(name, host, port, quorum)
	return nil
}

func find(settings []*config.Setting, name string) *config.Setting {
	if i := slices.IndexFunc(settings, func(s *config.Setting) bool { return strings.EqualFold(s.Name, name) }); i >= 0 {
		return settings[i]
	}
	return nil
}

// settings are those of SENTINEL CONFIG.
func (t *Sentinel) settings() []*config.Setting {
	return []*config.Setting{
		config.String("announce-ip", &t.announceIP),
		config.Int("announce-port", &t.announcePort, 0, math.MaxUint16),
		config.String("sentinel-user", &t.user),
		config.String("sentinel-pass", &t.password),
	}
}

// state is the settings, and what only the file may set.
func (t *Sentinel) state() []*config.Setting {
	id := config.Custom("myid", func() string { return t.ID }, func(id string) error {
		if len(id) != len(t.ID) {
			return errors.New("Malformed Sentinel id in myid option.")
		}
		t.ID = id
		return nil
	})
	return append(t.settings(), id, config.Int("current-epoch", &t.Epoch, 0, config.NoMax),
		config.Bool("deny-scripts-reconfig", new(true)).With(config.Inert),
		config.Bool("resolve-hostnames", new(false)).With(config.Inert),
		config.Bool("announce-hostnames", new(false)).With(config.Inert),
	)
}

// settings are those of SENTINEL SET.
func (m *Master) settings() []*config.Setting {
	return []*config.Setting{
		config.Int("down-after-milliseconds", &m.DownAfter, 1, math.MaxInt32),
		config.Int("failover-timeout", &m.FailoverTimeout, 1, math.MaxInt32),
		config.Int("parallel-syncs", &m.ParallelSyncs, 1, math.MaxInt32),
		config.Int("quorum", &m.Quorum, 1, math.MaxInt32).With(config.Hidden), // the monitor line saves it
		config.String("auth-user", &m.user),
		config.String("auth-pass", &m.password).With(config.Sensitive),
		config.Int("master-reboot-down-after-period", new(0), 0, math.MaxInt32).With(config.Inert),
	}
}

func (m *Master) state() []*config.Setting {
	return append(m.settings(),
		config.Int("config-epoch", &m.ConfigEpoch, 0, config.NoMax),
		config.Int("leader-epoch", &m.OwnVote.Epoch, 0, config.NoMax),
	)
}

func (t *Sentinel) savedLines() (lines [][]string) {
	save := func(settings []*config.Setting, master ...string) {
		for _, s := range settings {
			if s.Traits&(config.Hidden|config.Inert) == 0 && s.Get() != "" {
				lines = append(lines, slices.Concat([]string{s.Name}, master, []string{s.Get()}))
			}
		}
	}
	save(t.state())
	for _, m := range t.Masters {
		current := m.Current()
		lines = append(lines, []string{"monitor", m.Name, current.Host, strconv.Itoa(current.Port), strconv.Itoa(m.Quorum)})
		save(m.state(), m.Name)
		for _, in := range append(slices.Clone(m.Replicas), m.Instance) {
			if in != current {
				lines = append(lines, []string{"known-replica", m.Name, in.Host, strconv.Itoa(in.Port)})
			}
		}
		for _, peer := range m.Peers {
			lines = append(lines, []string{"known-sentinel", m.Name, peer.Host, strconv.Itoa(peer.Port), peer.RunID})
		}
	}
	return lines
}
