package acl

import (
	"errors"
	"slices"

	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

// A cause is why access was denied. The later ones mean that a call got further through the checks.
type cause int

const (
	deniedAuth cause = iota
	deniedCommand
	deniedKey
	deniedChannel
	causes
)

func (c cause) String() string { return [...]string{"auth", "command", "key", "channel"}[c] }

// A denial is the error for a call that a user may not make.
type denial struct {
	cause        cause
	user, object string
	position     int
}

func (d *denial) Error() string { return d.Unwrap().Error() }

// Unwrap returns the error as it is sent, which names no key or channel.
func (d *denial) Unwrap() error {
	if d.cause == deniedCommand {
		return resp.Error("NOPERM " + d.explain())
	}
	return resp.Error("NOPERM No permissions to access a " + d.cause.String())
}

func (d *denial) explain() string {
	verb := "access"
	if d.cause == deniedCommand {
		verb = "run"
	}
	return "User " + d.user + " has no permissions to " + verb + " the '" + d.object + "' " + d.cause.String()
}

// Reason is for EXEC, when a permission was taken away after its command was queued.
func (d *denial) Reason() string {
	return [...]string{
		deniedCommand: "no permission to execute the command or subcommand",
		deniedKey:     "no permission to touch the specified keys",
		deniedChannel: "no permission to access one of the channels used as arguments",
	}[d.cause]
}

type logEntry struct {
	denial
	context, client  string
	id, count        int
	created, updated int64
}

// A log has the latest denials, newest first. One that recurs within a minute is counted, not repeated.
type log struct {
	entries []logEntry
	maxLen  int
	nextID  int
	totals  [causes]int
}

func (a *ACL) denied(client *server.Client, refusal error) {
	d, _ := errors.AsType[*denial](refusal)
	context := "toplevel"
	if client.Role == server.Script {
		context, client = "lua", a.server.Current
	} else if client.Transaction != nil {
		context = "multi"
	}
	a.log.add(logEntry{denial: *d, context: context, client: client.Describe(), count: 1}, a.server.Now())
}

func (l *log) add(e logEntry, now int64) {
	const lookBack, groupMillis = 10, 60_000
	l.totals[e.cause]++
	e.position, e.id, e.created, e.updated = 0, l.nextID, now, now
	i := slices.IndexFunc(l.entries[:min(len(l.entries), lookBack)], func(old logEntry) bool {
		return old.denial == e.denial && old.context == e.context && now-old.updated <= groupMillis
	})
	if i >= 0 {
		e.id, e.created, e.count = l.entries[i].id, l.entries[i].created, l.entries[i].count+1
		l.entries = slices.Delete(l.entries, i, i+1)
	} else {
		l.nextID++
	}
	l.entries = slices.Insert(l.entries, 0, e)
	l.entries = l.entries[:min(len(l.entries), l.maxLen)]
}

func (l *log) info(info *server.Info) {
	for cause, name := range [...]string{"auth", "cmd", "key", "channel"} {
		info.Field("acl_access_denied_"+name, l.totals[cause])
	}
}

func (l *log) command(c *server.Call) (err error) {
	count := int64(10)
	switch {
	case len(c.Args) > 3:
		return c.ErrSubcommand()
	case c.Is(2, "RESET"):
		l.entries = nil
		return c.ReplyOK()
	case len(c.Args) == 3:
		if count, err = c.Int(2); err != nil {
			return err
		}
	}
	w, shown := c.Reply, l.entries[:min(max(int(count), 0), len(l.entries))]
	w.Array(len(shown))
	for _, e := range shown {
		w.Map(10)
		w.Field("count").Int(e.count)
		w.Field("reason").BulkString(e.cause.String())
		w.Field("context").BulkString(e.context)
		w.Field("object").BulkString(e.object)
		w.Field("username").BulkString(e.user)
		w.Field("age-seconds").Double(float64(c.Now()-e.updated) / 1000)
		w.Field("client-info").BulkString(e.client)
		w.Field("entry-id").Int(e.id)
		w.Field("timestamp-created").Int64(e.created)
		w.Field("timestamp-last-updated").Int64(e.updated)
	}
	return nil
}
