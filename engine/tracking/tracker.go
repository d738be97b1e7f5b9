// Package tracking is client-side caching: the server tells a client when a key that it may have cached changes.
//
// By default it remembers who read each key, and forgets them once it has told them. In broadcast mode it remembers
// only prefixes, and sends each turn's changed keys in one message.
package tracking

import (
	"bytes"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/dict"
	"github.com/redglass/redglass/engine/server"
)

// channel is where a RESP2 client that others redirect to gets their messages.
const channel = "__redis__:invalidate"

type tracker struct {
	server  *server.Server
	maxKeys int
	clients []*server.Client
	// readers has client IDs, so a client that is gone needs no cleaning up.
	readers *dict.Dict[[]int64]
	items   int
	// changed has this turn's keys for broadcast, each with the client that changed it last.
	changed *dict.Dict[*server.Client]
	refs    []server.KeyRef
}

// Install adds tracking to a server. The CLIENT command must be there already.
func Install(s *server.Server) {
	t := &tracker{server: s, maxKeys: 1_000_000}
	t.readers, t.changed = server.NewIndex[[]int64](s), server.NewIndex[*server.Client](s)
	s.AddCommands(server.Group{Name: "connection", ACL: server.CatConnection}, t.commands()...)
	s.Config.Add(config.Int("tracking-table-max-keys", &t.maxKeys, 0, config.NoMax).Then(func() error { t.trim(); return nil }))
	s.Hooks.Reset = append(s.Hooks.Reset, t.stop)
	s.Hooks.Flushed = append(s.Hooks.Flushed, t.flushed)
	s.Hooks.BeforeSleep = append(s.Hooks.BeforeSleep, t.broadcast)
	s.AddInfo("clients", func(info *server.Info) { info.Field("tracking_clients", len(t.clients)) })
	s.AddInfo("stats", func(info *server.Info) {
		info.Field("tracking_total_keys", t.readers.Len())
		info.Field("tracking_total_items", t.items)
		info.Field("tracking_total_prefixes", t.countPrefixes())
	})
}

func (t *tracker) stop(client *server.Client) {
	if client.Tracking != nil {
		client.Tracking = nil
		t.clients = slices.DeleteFunc(t.clients, func(c *server.Client) bool { return c == client })
	}
}

// Called implements [server.Tracker]. A script's reads count for the client that ran it.
func (t *tracker) Called(c *server.Call) {
	reader := t.server.Current
	if reader == nil || reader.Tracking == nil {
		return
	}
	mode := reader.Tracking
	wanted := !mode.Broadcast && (!mode.OptIn && !mode.OptOut || mode.OptIn == mode.CachingOverridden)
	if wanted && c.Command.Flags&server.ReadOnly != 0 && c.Command.ACL&server.CatScripting == 0 {
		t.refs = c.Command.KeyRefs(t.refs[:0], c.Args)
		for _, ref := range t.refs {
			if e, _ := t.readers.Put(c.Args[ref.Index]); !slices.Contains(e.Value, reader.ID) {
				e.Value = append(e.Value, reader.ID)
				t.items++
			}
		}
		t.trim()
	}
	if c.Client == reader && reader.Transaction == nil && c.Command.Name != "client|caching" {
		mode.CachingOverridden = false
	}
}

// trim keeps the table within its limit by telling clients that random keys have changed.
func (t *tracker) trim() {
	for t.maxKeys > 0 && t.readers.Len() > t.maxKeys {
		t.tellReaders(t.readers.Random().Key.Bytes(), nil)
	}
}

// KeyChanged implements [server.Tracker].
func (t *tracker) KeyChanged(key []byte, by *server.Client) {
	if slices.ContainsFunc(t.clients, func(c *server.Client) bool { return c.Tracking.Broadcast }) {
		e, _ := t.changed.Put(key)
		e.Value = by
	}
	t.tellReaders(key, by)
}

func (t *tracker) tellReaders(key []byte, by *server.Client) {
	e := t.readers.Delete(key)
	if e == nil {
		return
	}
	t.items -= len(e.Value)
	for _, id := range e.Value {
		c := t.server.Client(id)
		if c != nil && c.Tracking != nil && !c.Tracking.Broadcast && (!c.Tracking.NoLoop || c != by) {
			t.invalidate(c, [][]byte{key})
		}
	}
}

func (t *tracker) broadcast() {
	if t.changed.Len() == 0 {
		return
	}
	changed := t.changed
	t.changed = server.NewIndex[*server.Client](t.server)
	for _, c := range slices.Clone(t.clients) {
		if c.Tracking == nil {
			continue // closed for falling behind
		}
		mode := c.Tracking
		for _, prefix := range mode.Prefixes {
			var keys [][]byte
			for e := range changed.All() {
				if strings.HasPrefix(e.Key.String(), prefix) && (!mode.NoLoop || e.Value != c) {
					keys = append(keys, e.Key.Bytes())
				}
			}
			if slices.SortFunc(keys, bytes.Compare); len(keys) > 0 && c.Tracking != nil {
				t.invalidate(c, keys)
			}
		}
	}
}

func (t *tracker) flushed(int) {
	t.readers, t.items = server.NewIndex[[]int64](t.server), 0
	for _, c := range slices.Clone(t.clients) {
		if c.Tracking != nil {
			t.invalidate(c, nil)
		}
	}
}

// invalidate sends keys to the client, or to the one that it redirects to. nil stands for all keys.
func (t *tracker) invalidate(client *server.Client, keys [][]byte) {
	receiver := t.receiver(client)
	if receiver == nil {
		return
	}
	w := receiver.Push()
	if receiver.RESP3() {
		w.Push(2)
		w.BulkString("invalidate")
	} else {
		w.Array(3)
		w.BulkString("message")
		w.BulkString(channel)
	}
	if keys == nil {
		w.Null()
	} else {
		w.Array(len(keys))
	}
	for _, key := range keys {
		w.Bulk(key)
	}
	receiver.EnforceOutputLimit()
}

// receiver returns nil if nobody can take a message: RESP2 has no pushes outside of a subscription.
func (t *tracker) receiver(client *server.Client) *server.Client {
	mode, receiver := client.Tracking, client
	if mode.Redirect != 0 {
		receiver = t.server.Client(mode.Redirect)
	}
	if receiver == nil {
		mode.RedirectIsBroken = true
		if client.RESP3() {
			w := client.Push()
			w.Push(2)
			w.BulkString("tracking-redir-broken")
			w.Int64(mode.Redirect)
		}
		return nil
	}
	if !receiver.RESP3() && (mode.Redirect == 0 || !receiver.IsSubscribed()) {
		return nil
	}
	return receiver
}

func (t *tracker) countPrefixes() int {
	var all []string
	for _, c := range t.clients {
		all = append(all, c.Tracking.Prefixes...)
	}
	slices.Sort(all)
	return len(slices.Compact(all))
}
