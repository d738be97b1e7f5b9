// Package migrate is MIGRATE, which moves keys to another server.
//
// A key must not change between being sent and being deleted. Redis stops altogether meanwhile. A node here cannot stop,
// so it holds back writes and goes on serving reads, and at most one transfer is under way.
package migrate

import (
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/redglass/redglass/engine/number"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist"
)

const (
	keyAt, optionsAt = 3, 6
	moved            = server.RW | server.Access | server.Delete
	defaultTimeout   = 1000
)

type migrator struct {
	server  *server.Server
	store   *persist.Store
	targets []*target
	running *transfer
}

// Install adds MIGRATE to a server.
func Install(s *server.Server, store *persist.Store) {
	m := &migrator{server: s, store: store}
	s.AddCommands(server.Group{Name: "generic", ACL: server.CatKeyspace}, server.Command{
		Name: "migrate", Arity: -6, Flags: server.Write, ACL: server.CatDangerous, Run: m.migrate, FindKeys: findKeys,
		Keys: server.KeyAt(keyAt, moved).And(server.Keys{{Flags: moved | server.Incomplete, Index: -2, Keyword: "KEYS", Last: -1, Step: 1}}),
		Syntax: "host port key destination-db timeout [COPY] [REPLACE] [AUTH password|AUTH2 username password] " +
			"[KEYS key [key ...]]",
		Tips: "nondeterministic_output", Since: "2.6.0", Cost: "O(N)",
		Summary: "Sends keys to another server, and deletes each here once it has arrived.",
	})
	s.Hooks.Cron = append(s.Hooks.Cron, m.cron)
	s.AddInfo("stats", func(info *server.Info) { info.Field("migrate_cached_sockets", len(m.targets)) })
}

type options struct {
	copies, replaces bool
	// The keys are the arguments from firstKey to lastKey, and the credentials those that secrets lists.
	firstKey, lastKey int
	secrets           []int
}

func parseOptions(args [][]byte) (o options, err error) {
	o.firstKey, o.lastKey = keyAt, keyAt
	for i := optionsAt; i < len(args); i++ {
		switch left := len(args) - 1 - i; {
		case server.Is(args[i], "COPY"):
			o.copies = true
		case server.Is(args[i], "REPLACE"):
			o.replaces = true
		case server.Is(args[i], "AUTH") && left >= 1:
			o.secrets, i = []int{i + 1}, i+1
		case server.Is(args[i], "AUTH2") && left >= 2:
			o.secrets, i = []int{i + 1, i + 2}, i+2
		case !server.Is(args[i], "KEYS"):
			return o, server.ErrSyntax
		case len(args[keyAt]) > 0:
			o.lastKey = 0
			return o, errors.New("When using MIGRATE KEYS option, the key argument must be set to the empty string")
		default:
			o.firstKey, o.lastKey = i+1, len(args)-1
			return o, nil
		}
	}
	return o, nil
}

func findKeys(args [][]byte) (keys []server.KeyRef) {
	o, _ := parseOptions(args) // the command reports it
	for i := o.firstKey; i <= o.lastKey; i++ {
		keys = append(keys, server.KeyRef{Index: i, Flags: moved})
	}
	return keys
}

func (m *migrator) migrate(c *server.Call) error {
	o, err := parseOptions(c.Args)
	t := &transfer{migrator: m, client: c.Client, db: c.Client.DB, copies: o.copies}
	for _, i := range o.secrets {
		t.credentials = append(t.credentials, string(c.Args[i]))
		c.Redact(i)
	}
	if err != nil {
		return err
	}
	timeout, timeoutErr := c.Int(5)
	db, dbErr := c.Int(4)
	if timeoutErr != nil || dbErr != nil {
		return server.ErrNotInteger
	}
	if t.timeout = timeout; timeout <= 0 {
		t.timeout = defaultTimeout
	}
	t.restores = m.pack(c, &o)
	switch {
	case len(t.restores) == 0:
		return c.ReplyStatus("NOKEY")
	case !c.CanBlock():
		return errors.New("MIGRATE cannot wait for the target instance inside a transaction or script")
	}
	port, _ := number.ParseInt(c.Args[2])
	t.target, m.running = m.connect(server.JoinAddr(string(c.Args[1]), int(port))), t
	c.Server.Pause(server.PausedByMigration, math.MaxInt64, false)
	t.begin(strconv.FormatInt(db, 10))
	return c.Block(server.Wait{Firm: true})
}

// pack returns the command that rebuilds each key that exists.
func (m *migrator) pack(c *server.Call, o *options) (restores [][]string) {
	name := "RESTORE"
	if c.Server.Mode == "cluster" {
		name = "RESTORE-ASKING"
	}
	for _, key := range c.Args[o.firstKey : o.lastKey+1] {
		e := c.Find(key, server.ToRead)
		if e == nil {
			continue
		}
		var ttl int64
		if deadline, ok := c.DB().Deadline(e); ok {
			ttl = max(deadline-c.Now(), 1)
		}
		restore := []string{name, string(key), strconv.FormatInt(ttl, 10), string(m.store.Dump(&e.Value))}
		if o.replaces {
			restore = append(restore, "REPLACE")
		}
		restores = append(restores, restore)
	}
	return restores
}

// A target is a connection that is kept for a while, as keys usually move in many batches.
type target struct {
	*server.Link
	addr string
	// db is the database that is known to be selected there.
	db string
}

func (m *migrator) connect(addr string) *target {
	const maxTargets = 64
	if i := slices.IndexFunc(m.targets, func(t *target) bool { return t.addr == addr }); i >= 0 {
		return m.targets[i]
	}
	if len(m.targets) == maxTargets {
		m.targets[0].Close()
	}
	t := &target{Link: m.server.Link(addr), addr: addr}
	t.OnClose = func() {
		m.targets = slices.DeleteFunc(m.targets, func(other *target) bool { return other == t })
		if m.running != nil && m.running.target == t {
			m.running.cutShort()
		}
	}
	m.targets = append(m.targets, t)
	return t
}

func (m *migrator) cron() {
	const keptFor = 10_000
	if m.running != nil {
		m.running.checkProgress()
	}
	for _, t := range slices.Backward(m.targets) { // closing one removes it
		if t.Waiting() == 0 && m.server.Now()-t.HeardAt > keptFor {
			t.Close()
		}
	}
}
