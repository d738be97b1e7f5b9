package sentinel

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/glob"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

var errNoSuchMaster = errors.New("No such master with that name")

func (t *Sentinel) installCommands() {
	s := t.server
	s.KeepOnly(strings.Fields("acl auth client command hello info ping quit reset role shutdown "+
		"publish subscribe psubscribe unsubscribe punsubscribe"), []string{"server", "clients", "cpu", "stats"})
	s.Command("role").Run, s.Command("publish").Run = t.role, t.publish
	s.AddInfo("sentinel", t.info)

	sub := func(word string, arity int, syntax string, run func(*server.Call) error, summary string) server.Command {
		return server.Command{
			Name: "sentinel|" + word, Arity: arity, Flags: server.Admin, Run: run,
			Syntax: syntax, Since: "2.8.4", Cost: "O(N)", Summary: summary,
		}
	}
	const name = "master-name"
	s.AddCommands(server.Group{Name: "sentinel"},
		server.Command{Name: "sentinel", Arity: -2, Flags: server.Admin, Since: "2.8.4", Summary: "Asks and tells a Sentinel."},
		sub("myid", 2, "", t.myID, "Tells this Sentinel's ID."),
		sub("masters", 2, "", t.masters, "Describes every watched master."),
		sub("master", 3, name, t.named(describeMaster), "Describes one master."),
		sub("replicas", 3, name, t.named(describeReplicas), "Describes a master's replicas."),
		sub("slaves", 3, name, t.named(describeReplicas), "Is the old name of SENTINEL REPLICAS."),
		sub("sentinels", 3, name, t.named(describePeers), "Describes the other Sentinels that watch a master."),
		sub("get-master-addr-by-name", 3, name, t.masterAddr, "Tells clients where the master is now."),
		sub("is-master-down-by-addr", 6, "ip port current-epoch runid", t.opinion, "Is how Sentinels ask for opinions and votes."),
		sub("ckquorum", 3, name, t.named(checkQuorum), "Tells whether enough Sentinels are reachable for a failover."),
		sub("failover", 3, name, t.named(forceFailover), "Fails a master over at once, with no election."),
		sub("monitor", 6, "name ip port quorum", t.monitorCommand, "Starts watching a master."),
		sub("remove", 3, name, t.named(t.remove), "Stops watching a master."),
		sub("reset", 3, "pattern", t.reset, "Forgets what was learned of the masters whose names fit a pattern."),
		sub("set", -5, name+" option value [option value ...]", t.named(setOptions), "Changes how a master is watched."),
		sub("config", -4, "<GET parameter [parameter ...]|SET parameter value [parameter value ...]>", t.config,
			"Reads or changes this Sentinel's own settings."),
		sub("flushconfig", 2, "", t.flushConfig, "Saves the Sentinel's state in its config file."),
	)
}

func (t *Sentinel) named(run func(*server.Call, *Master) error) func(*server.Call) error {
	return func(c *server.Call) error {
		if m := t.Master(string(c.Args[2])); m != nil {
			return run(c, m)
		}
		return errNoSuchMaster
	}
}

func (t *Sentinel) myID(c *server.Call) error { return c.ReplyBulk([]byte(t.ID)) }

func (t *Sentinel) role(c *server.Call) error {
	c.Reply.Array(2)
	c.Reply.Field("sentinel").Array(len(t.Masters))
	for _, m := range t.Masters {
		c.Reply.BulkString(m.Name)
	}
	return nil
}

// publish takes the hellos that Sentinels also send straight to one another, which reach them when no data node does.
func (t *Sentinel) publish(c *server.Call) error {
	if string(c.Args[1]) != helloChannel {
		return errors.New("Only HELLO messages are accepted by Sentinel instances.")
	}
	t.heard(string(c.Args[2]))
	return c.ReplyInt(1)
}

func (t *Sentinel) masterAddr(c *server.Call) error {
	m := t.Master(string(c.Args[2]))
	if m == nil {
		return c.ReplyNullArray()
	}
	c.Reply.Array(2)
	c.Reply.Field(m.Current().Host).BulkInt(int64(m.Current().Port))
	return nil
}

func (t *Sentinel) opinion(c *server.Call) error {
	port, portErr := c.Int(3)
	epoch, epochErr := c.Int(4)
	if portErr != nil || epochErr != nil {
		return server.ErrNotInteger
	}
	down, vote := false, Vote{}
	if i := slices.IndexFunc(t.Masters, func(m *Master) bool { return m.isAt(string(c.Args[2]), int(port)) }); i >= 0 {
		m := t.Masters[i]
		down = m.IsDown() && t.TiltSince == 0
		if candidate := string(c.Args[5]); candidate != "*" {
			if m.vote(candidate, epoch); t.isSaved() {
				vote = m.OwnVote
			}
		}
	}
	c.Reply.Array(3)
	_ = c.ReplyFlag(down)
	c.Reply.BulkString(cmp.Or(vote.Leader, "*"))
	return c.ReplyInt64(vote.Epoch)
}

func checkQuorum(c *server.Call, m *Master) error {
	usable := 1 + count(m.Peers, func(p *Instance) bool { return !p.IsDown() })
	var lacks []string
	if usable < m.Quorum {
		lacks = append(lacks, "Not enough available Sentinels to reach the specified quorum for this master")
	}
	if usable < m.Majority() {
		lacks = append(lacks, "Not enough available Sentinels to reach the majority and authorize a failover")
	}
	if lacks != nil {
		return resp.Error(fmt.Sprintf("NOQUORUM %d usable Sentinels. %s", usable, strings.Join(lacks, ". ")))
	}
	return c.ReplyStatus(fmt.Sprintf("OK %d usable Sentinels. Quorum and failover authorization can be reached", usable))
}

func forceFailover(c *server.Call, m *Master) error {
	if m.Failover.Phase != Idle {
		return resp.Error("INPROG Failover already in progress")
	}
	if len(m.Ranking()) == 0 {
		return resp.Error("NOGOODSLAVE No suitable replica to promote")
	}
	m.beginFailover()
	m.Failover.Forced = true
	return c.ReplyOK()
}

func (t *Sentinel) monitorCommand(c *server.Call) error {
	if err := t.monitorWords(strings.Fields(string(bytes.Join(c.Args[2:], []byte(" "))))); err != nil {
		return err
	}
	return c.ReplyOK()
}

func (t *Sentinel) remove(c *server.Call, m *Master) error {
	m.announce("-monitor")
	m.reset()
	t.Masters = slices.DeleteFunc(t.Masters, func(other *Master) bool { return other == m })
	return c.ReplyOK()
}

func (t *Sentinel) reset(c *server.Call) error {
	matched := 0
	for _, m := range t.Masters {
		if glob.Match(c.Args[2], m.Name) {
			m.reset()
			m.announce("+reset-master")
			matched++
		}
	}
	return c.ReplyInt(matched)
}

func setOptions(c *server.Call, m *Master) error {
	return m.sentinel.set(c, "SET", m.settings(), func(s *config.Setting) {
		value := s.Get()
		if s.Traits&config.Sensitive != 0 {
			value = "******"
		}
		m.announce("+set", s.Name, value)
		if strings.HasPrefix(s.Name, "auth-") {
			for _, in := range append(slices.Clone(m.Replicas), m.Instance) {
				in.disconnect()
			}
		}
	})
}

// set stores the pairs of options and values that start at argument 3.
func (t *Sentinel) set(c *server.Call, verb string, settings []*config.Setting, changed func(*config.Setting)) error {
	t.unsaved = true
	for i := 3; i < len(c.Args); i += 2 {
		s := find(settings, string(c.Args[i]))
		if s == nil || i+1 == len(c.Args) {
			return fmt.Errorf("Unknown option or number of arguments for SENTINEL %s '%s'", verb, c.Args[i])
		}
		if s.Set(string(c.Args[i+1])) != nil {
			return fmt.Errorf("Invalid argument '%s' for SENTINEL %s '%s'", c.Args[i+1], verb, c.Args[i])
		}
		changed(s)
	}
	return c.ReplyOK()
}

func (t *Sentinel) config(c *server.Call) error {
	if c.Is(2, "SET") {
		return t.set(c, "CONFIG SET", t.settings(), func(*config.Setting) {
			for _, m := range t.Masters {
				for _, peer := range m.Peers {
					peer.disconnect()
				}
			}
		})
	}
	if !c.Is(2, "GET") {
		return errors.New("Only SENTINEL CONFIG GET <param> [<param> <param> ...]/ SET <param> <value> [<param> <value> ...] are supported.")
	}
	matching := slices.DeleteFunc(t.settings(), func(s *config.Setting) bool {
		return !slices.ContainsFunc(c.Args[3:], func(pattern []byte) bool { return glob.Match(bytes.ToLower(pattern), s.Name) })
	})
	c.Reply.Map(len(matching))
	for _, s := range matching {
		c.Reply.Field(s.Name).BulkString(s.Get())
	}
	return nil
}

func (t *Sentinel) flushConfig(c *server.Call) error {
	if t.server.RewriteConfig() != nil {
		return errors.New("Failed to save config file. Check server logs.")
	}
	return c.ReplyOK()
}
