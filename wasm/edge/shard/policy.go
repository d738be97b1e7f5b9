package shard

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/wasm/edge/router"
)

// The node has one user, whose permissions depend on who is calling. So AUTH, HELLO and RESET have nobody to turn into,
// and the commands inside transactions and scripts pass the same check as any other.

// A caller is the Tag of a client.
type caller struct {
	readOnly bool
	// connection is nil for a request.
	connection *connection
	// framing lets the shard itself send MULTI and EXEC for a request.
	framing bool
	// slot is the hash slot that the running command, script or transaction is held to, plus one.
	slot int
	// queuedBytes is the size of the transaction so far.
	queuedBytes int
}

// A rule is what the edge adds to a command's own checks.
type rule struct {
	// off is the error of a command that is not served.
	off                          error
	needsConnection, forReadOnly bool
	span                         router.Span
}

type policy struct {
	rules []rule // by command ID
	refs  []server.KeyRef
	slots []int
}

const (
	errReadOnly  = resp.Error("NOPERM the read-only token cannot run this command")
	errNoSocket  = resp.Error("ERR this command needs a WebSocket")
	errTokens    = resp.Error("ERR there are no users or passwords here: the token is given with each request or connection")
	errCrossSlot = resp.Error("CROSSSLOT Keys in request don't hash to the same slot")
	errElsewhere = resp.Error("CROSSSLOT this key is on another shard: name it in the script's KEYS, or connect with ?key=")
	errSpans     = resp.Error("CROSSSLOT this command spans all shards: send it over HTTP or RPC, outside any transaction or script")
	errNotHome   = resp.Error("ERR subscriptions are on the first shard: connect without ?key=")
	errDatabases = resp.Error("ERR there is only database 0 when there are several shards")
)

func whyOff(cmd *server.Command) error {
	var reason string
	switch cmd.Name {
	case "acl|whoami", "acl|cat", "acl|genpass", "acl|help":
		return nil
	case "auth":
		return errTokens
	case "debug", "shutdown", "replicaof", "slaveof", "failover", "sync", "psync", "replconf", "migrate", "restore-asking":
		reason = "it has no meaning for a Durable Object"
	case "config|set", "config|rewrite":
		reason = "the change would be lost at hibernation, so set the Worker's variables"
	case "client|pause", "client|tracking":
		reason = "it would be forgotten at hibernation"
	case "save", "bgsave":
		reason = "every write is stored already, and /admin/export gives an RDB file"
	default:
		if strings.HasPrefix(cmd.Name, "acl|") {
			return errTokens
		}
		return nil
	}
	return errors.New(cmd.Title() + " is off at the edge: " + reason)
}

func needsConnection(cmd *server.Command) bool {
	switch cmd.Name {
	case "multi", "exec", "discard", "watch", "unwatch", "hello", "reset", "quit", "monitor",
		"subscribe", "psubscribe", "ssubscribe", "unsubscribe", "punsubscribe", "sunsubscribe",
		"client|setname", "client|reply", "client|no-touch", "client|no-evict":
		return true
	}
	return false
}

// isForReadOnly lets the holder read what they can name. They can neither list names nor bring code of their own.
func isForReadOnly(cmd *server.Command) bool {
	switch cmd.Name {
	case "keys", "scan", "randomkey", "eval_ro", "sort_ro":
		return false
	case "ping", "echo", "time", "select", "hello", "reset", "quit", "multi", "exec", "discard", "watch", "unwatch",
		"subscribe", "ssubscribe", "unsubscribe", "sunsubscribe", "script|exists",
		"client|id", "client|setname", "client|getname", "client|setinfo":
		return true
	}
	return cmd.Flags&server.ReadOnly != 0 && cmd.ACL&server.CatDangerous == 0
}

func (s *Shard) enforcePolicy() {
	s.rules = make([]rule, len(s.Commands()))
	for id, cmd := range s.Commands() {
		s.rules[id] = rule{whyOff(cmd), needsConnection(cmd), isForReadOnly(cmd), router.SpanOf(cmd)}
	}
	// DEBUG's own refusal would tell the caller to change a setting that they cannot reach.
	s.Command("debug").Flags &^= server.Protected
	s.DefaultUser.Check, s.Denied = s.check, func(*server.Client, error) {}
	s.DefaultUser.ReadsEveryKey = func(*server.Command, [][]byte) bool { return s.shards == 1 }
	s.Authenticate = func(*server.Client, []byte, []byte) error { return errTokens }
}

func (s *Shard) check(cmd *server.Command, args [][]byte) error {
	client, rule := s.Current, &s.rules[cmd.ID]
	who := client.Tag.(*caller)
	switch {
	case who.readOnly && (!rule.forReadOnly || cmd.Flags&server.PubSub != 0 && slices.ContainsFunc(args, isKeyspaceChannel)):
		return errReadOnly
	case rule.off != nil:
		return rule.off
	case rule.needsConnection && who.connection == nil && (!who.framing || client.LastCommand != cmd):
		return errNoSocket
	}
	if s.shards > 1 {
		if err := s.checkShard(client, who, cmd, args); err != nil {
			return err
		}
	}
	return s.charge(client, who, cmd, args)
}

func isKeyspaceChannel(name []byte) bool {
	return bytes.HasPrefix(name, []byte("__keyspace@")) || bytes.HasPrefix(name, []byte("__keyevent@"))
}

func (s *Shard) checkShard(client *server.Client, who *caller, cmd *server.Command, args [][]byte) error {
	// A command that stands alone in a request has come through the router, which gave each shard its part.
	alone := client.LastCommand == cmd && client.Transaction == nil
	span, routed := s.rules[cmd.ID].span, alone && who.connection == nil
	switch {
	case span >= router.Total && !routed, cmd.Name == "monitor":
		return errSpans
	case cmd.Flags&server.PubSub != 0 && cmd.Flags&server.MayReplicate == 0 && s.index != router.Home:
		return errNotHome
	case cmd.Name == "select" && string(args[1]) != "0", cmd.Name == "move", cmd.Name == "swapdb",
		cmd.Name == "copy" && slices.ContainsFunc(args[3:], func(arg []byte) bool { return server.Is(arg, "db") }):
		return errDatabases
	}
	if alone {
		who.slot = 0
	}
	s.slots = router.AppendSlots(s.slots[:0], &s.refs, cmd, args)
	for _, slot := range s.slots {
		if who.slot != 0 && who.slot != slot+1 && (!alone || span == router.OneShard) {
			return errCrossSlot
		}
		if who.slot = slot + 1; router.Owner(slot, s.shards) != s.index {
			return errElsewhere
		}
	}
	return nil
}
