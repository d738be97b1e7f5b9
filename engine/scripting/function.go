package scripting

import (
	"bytes"
	"errors"
	"slices"

	"github.com/redglass/redglass/engine/glob"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
	"github.com/redglass/redglass/persist/rdb"
)

const errKeyCount = resp.Error("ERR Bad number of keys provided")

func (e *Engine) fcallFlags(args [][]byte) flags {
	if f := e.libraries.function(args[1]); f != nil {
		return f.flags
	}
	return undeclared
}

func (e *Engine) fcall(c *server.Call) error {
	e.showToMonitors(c)
	f := e.libraries.function(c.Args[1])
	if f == nil {
		return errors.New("Function not found")
	}
	keys, err := keyCount(c, errKeyCount)
	if err != nil {
		return err
	}
	return e.perform(run{call: c, name: f.name, function: f.callback, flags: f.flags, keys: keys, kind: functionKind})
}

func (e *Engine) functionLoad(c *server.Call) error {
	how, last := appending, len(c.Args)-1
	for _, option := range c.Args[2:last] {
		if !server.Is(option, "replace") {
			return errors.New("Unknown option given: " + server.CString(option))
		}
		how = replacing
	}
	name, _, err := libraryHeader(c.Args[last])
	if err == nil && how == appending && e.libraries.has(name) {
		return errors.New("Library '" + name + "' already exists")
	}
	if err := e.add(c.Args[last:], how); err != nil {
		return err
	}
	c.Dirty(1)
	c.Reply.BulkString(name)
	return nil
}

func (e *Engine) functionDelete(c *server.Call) (err error) {
	name := string(c.Args[2])
	if !e.libraries.has(name) {
		return errors.New("Library not found")
	}
	e.libraries, _ = newLibrarySet(e.libraries.without(name)) // fewer libraries cannot clash
	c.Dirty(1)
	return c.ReplyOK()
}

func (e *Engine) functionFlush(c *server.Call) error {
	switch {
	case len(c.Args) > 3:
		return c.ErrSubcommand()
	case !hasFlushMode(c):
		return errors.New("FUNCTION FLUSH only supports SYNC|ASYNC option")
	}
	e.libraries = librarySet{}
	c.Dirty(1)
	return c.ReplyOK()
}

func (e *Engine) functionDump(c *server.Call) error {
	return c.ReplyBulk(rdb.DumpFunctions(e.Sources()))
}

func (e *Engine) functionRestore(c *server.Call) error {
	how := appending
	switch {
	case len(c.Args) > 4:
		return c.ErrSubcommand()
	case c.Is(3, "replace"):
		how = replacing
	case c.Is(3, "flush"):
		how = flushing
	case len(c.Args) == 4 && !c.Is(3, "append"):
		return errors.New("Wrong restore policy given, value should be either FLUSH, APPEND or REPLACE.")
	}
	sources, err := rdb.RestoreFunctions(c.Args[2])
	if err != nil {
		return err
	}
	if err := e.add(sources, how); err != nil {
		return err
	}
	c.Dirty(1)
	return c.ReplyOK()
}

func (e *Engine) functionList(c *server.Call) error {
	withCode, shown := false, e.libraries.list
	for i, filtered := 2, false; i < len(c.Args); i++ {
		switch {
		case !withCode && c.Is(i, "withcode"):
			withCode = true
		case filtered || !c.Is(i, "libraryname"):
			return errors.New("Unknown argument " + server.CString(c.Args[i]))
		case i+1 == len(c.Args):
			return errors.New("library name argument was not given")
		default:
			i, filtered = i+1, true
			pattern := bytes.ToLower(c.Args[i])
			shown = slices.DeleteFunc(slices.Clone(shown), func(l *library) bool {
				return !glob.Match(pattern, bytes.ToLower([]byte(l.name)))
			})
		}
	}
	c.Reply.Array(len(shown))
	for _, l := range shown {
		l.describe(c.Reply, withCode)
	}
	return nil
}

func (l *library) describe(w *resp.Writer, withCode bool) {
	if withCode {
		w.Map(4)
	} else {
		w.Map(3)
	}
	w.Field("library_name").BulkString(l.name)
	w.Field("engine").BulkString("LUA")
	w.Field("functions").Array(len(l.functions))
	for _, f := range l.functions {
		w.Map(3)
		w.Field("name").BulkString(f.name)
		if w.Field("description"); f.description != nil {
			w.BulkString(f.description.String())
		} else {
			w.Null()
		}
		names := f.flags.names()
		w.Field("flags").Set(len(names))
		for _, name := range names {
			w.Status(name)
		}
	}
	if withCode {
		w.Field("library_code").Bulk(l.source)
	}
}

func (e *Engine) functionStats(c *server.Call) error {
	w, r := c.Reply, &e.run
	if r.call != nil && r.kind == scriptKind {
		return r.kind.errBusy()
	}
	w.Map(2)
	if w.Field("running_script"); r.call == nil {
		w.Null()
	} else {
		w.Map(3)
		w.Field("name").BulkString(r.name)
		w.Field("command").Array(len(r.call.Args))
		for _, arg := range r.call.Args {
			w.Bulk(arg)
		}
		w.Field("duration_ms").Int64(e.elapsedMillis())
	}
	w.Field("engines").Map(1)
	w.Field("LUA").Map(2)
	w.Field("libraries_count").Int(len(e.libraries.list))
	w.Field("functions_count").Int(len(e.libraries.functions))
	return nil
}
