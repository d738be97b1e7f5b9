package cluster

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/engine/slot"
)

// line describes a node as CLUSTER NODES does, or with a little more as nodes.conf does.
func (c *State) line(m *Member, forFile bool) string {
	port := strconv.Itoa(m.Port)
	addr := m.Host + ":" + port + "@" + port
	if m.Hostname != "" || forFile {
		addr += "," + m.Hostname
	}
	if forFile {
		addr += ",shard-id=" + m.Shard
	}
	master, state := "-", "disconnected"
	if m.IsReplica() {
		master = m.MasterID
	}
	if m == c.Myself || m.IsConnected() {
		state = "connected"
	}
	words := []string{
		m.ID, addr, c.flags(m), master, strconv.FormatInt(m.AwaitedSince, 10), strconv.FormatInt(m.PongAt, 10),
		strconv.FormatInt(c.lead(m).ConfigEpoch, 10), state,
	}
	if m.Serves() {
		words = append(words, m.Slots.String())
	}
	if m == c.Myself {
		for _, move := range c.Moves {
			words = append(words, "["+strconv.Itoa(move.Slot)+arrow(move.Importing)+move.Peer.ID+"]")
		}
	}
	return strings.Join(words, " ")
}

func arrow(importing bool) string {
	if importing {
		return "-<-"
	}
	return "->-"
}

func (c *State) flags(m *Member) string {
	var names []string
	for _, flag := range [...]struct {
		name string
		set  bool
	}{
		{"myself", m == c.Myself},
		{"master", !m.IsReplica() && !m.Handshake},
		{"slave", m.IsReplica()},
		{m.Health.String(), m.Health != Healthy},
		{"handshake", m.Handshake},
		{"noaddr", m.Host == "" && m != c.Myself},
		{"nofailover", m.NoFailover},
	} {
		if flag.set {
			names = append(names, flag.name)
		}
	}
	return strings.Join(names, ",")
}

// save writes nodes.conf, if it is behind and the host keeps such files.
func (c *State) save() error {
	files := c.server.Host.Files
	if !c.unsaved || files == nil {
		return nil
	}
	var text []byte
	for _, m := range c.Members {
		if !m.Handshake {
			text = append(append(text, c.line(m, true)...), '\n')
		}
	}
	err := files.WriteFile(c.Settings.File, fmt.Appendf(text, "vars currentEpoch %d lastVoteEpoch %d\n", c.Epoch, c.VotedEpoch))
	c.unsaved = err != nil
	return err
}

// load reads nodes.conf. Without one, the node is new and alone.
func (c *State) load() (err error) {
	if reserve := c.server.Host.Reserve; reserve != nil {
		if err := reserve(c.Settings.File); err != nil {
			return fmt.Errorf("each node needs a cluster-config-file of its own: %w", err)
		}
	}
	var text []byte
	if files := c.server.Host.Files; files != nil {
		if text, err = files.ReadFile(c.Settings.File); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	var moves []string
	for line := range strings.Lines(string(text)) {
		words := strings.Fields(line)
		if len(words) > 0 && !c.loadLine(words, &moves) {
			return fmt.Errorf("%s is corrupt at %q", c.Settings.File, strings.TrimSpace(line))
		}
	}
	switch {
	case len(c.Members) == 0:
		c.Myself = c.add(&Member{ID: c.server.RandomID(), Shard: c.server.RandomID()})
	case c.Myself == nil:
		return fmt.Errorf("%s does not say which node this is", c.Settings.File)
	}
	for _, move := range moves {
		if !c.loadMove(move) {
			return fmt.Errorf("%s is corrupt at %q", c.Settings.File, move)
		}
	}
	return nil
}

// loadLine leaves the moves for later, as they may name nodes that have not been read yet.
func (c *State) loadLine(words []string, moves *[]string) (ok bool) {
	const slotsAt = 8
	if words[0] == "vars" && len(words) == 5 {
		epoch, epochErr := strconv.ParseInt(words[2], 10, 64)
		voted, votedErr := strconv.ParseInt(words[4], 10, 64)
		c.adoptEpoch(epoch)
		c.VotedEpoch = voted
		return epochErr == nil && votedErr == nil
	}
	if len(words) < slotsAt || !isID(words[0]) || c.byID[words[0]] != nil {
		return false
	}
	m, flags := c.add(&Member{ID: words[0]}), strings.Split(words[2], ",")
	m.loadAddress(words[1])
	m.NoFailover = slices.Contains(flags, "nofailover")
	if slices.Contains(flags, "myself") {
		c.Myself = m
	} else if slices.Contains(flags, "fail") {
		m.Health, m.FailedAt = Failed, c.now()
	}
	epoch, err := strconv.ParseInt(words[6], 10, 64)
	if c.adoptEpoch(epoch); words[3] == "-" {
		m.ConfigEpoch = epoch
	} else {
		m.MasterID = words[3]
	}
	var ranges []slot.Range
	for _, word := range words[slotsAt:] {
		if r, ok := slot.ParseRange(word); ok {
			ranges = append(ranges, r)
		} else {
			*moves = append(*moves, word)
		}
	}
	c.assign(slot.SetOf(ranges...), m)
	return err == nil && epoch >= 0 && m.Port > 0 && isID(m.Shard) && (!m.IsReplica() || isID(m.MasterID))
}

// loadAddress reads "host:port@bus,hostname,name=value,…".
func (m *Member) loadAddress(text string) {
	fields := strings.Split(text, ",")
	addr, _, _ := strings.Cut(fields[0], "@")
	if m.Host, m.Port = server.SplitAddr(addr); len(fields) > 1 {
		m.Hostname = fields[1]
	}
	for _, field := range fields {
		if shard, ok := strings.CutPrefix(field, "shard-id="); ok {
			m.Shard = shard
		}
	}
}

func (c *State) loadMove(word string) (ok bool) {
	for _, importing := range [...]bool{true, false} {
		number, id, _ := strings.Cut(strings.Trim(word, "[]"), arrow(importing))
		if r, ok := slot.ParseRange(number); ok && c.byID[id] != nil {
			c.setMove(Move{r.First, c.byID[id], importing})
			return true
		}
	}
	return false
}
