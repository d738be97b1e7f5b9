package scripting

import (
	"strconv"
	"strings"

	"github.com/redglass/redglass/engine/lua"
	"github.com/redglass/redglass/engine/server"
)

// The levels of redis.log.
const (
	logDebug = iota
	logVerbose
	logNotice
	logWarning
)

// newAPI returns a table redis, with the functions and what every such table has.
func (e *Engine) newAPI(functions lua.Library) *lua.Table {
	api := e.vm.NewLibrary(append(functions, lua.Func("log", e.log)))
	for level, name := range []string{logDebug: "DEBUG", logVerbose: "VERBOSE", logNotice: "NOTICE", logWarning: "WARNING"} {
		lua.Define(api, "LOG_"+name, lua.Number(level))
	}
	version := 0
	for part := range strings.SplitSeq(server.Version, ".") {
		n, _ := strconv.Atoi(part)
		version = version<<8 | n
	}
	lua.Define(api, "REDIS_VERSION", lua.String(server.Version))
	lua.Define(api, "REDIS_VERSION_NUM", lua.Number(version))
	if lua.Field(api, "set_repl") != lua.Nil {
		lua.Define(api, "REPL_NONE", lua.Number(0))
		lua.Define(api, "REPL_AOF", lua.Number(server.ToAOF))
		lua.Define(api, "REPL_SLAVE", lua.Number(server.ToReplicas))
		lua.Define(api, "REPL_REPLICA", lua.Number(server.ToReplicas))
		lua.Define(api, "REPL_ALL", lua.Number(server.AllTargets))
	}
	return api
}

func (e *Engine) commandAPI() lua.Library {
	return lua.Library{
		lua.Func("call", func(c lua.Call) int { return e.callCommand(c, true) }),
		lua.Func("pcall", func(c lua.Call) int { return e.callCommand(c, false) }),
		lua.Func("acl_check_cmd", e.checkACL),
		lua.Func("set_repl", e.setTargets),
		lua.Func("setresp", e.setProtocol),
		lua.Func("sha1hex", sha1Hex),
		replyMaker("error_reply", func(c lua.Call, text string) lua.Value {
			return errorTable(c, strings.TrimPrefix(lua.CString(text), "-"))
		}),
		replyMaker("status_reply", func(c lua.Call, _ string) lua.Value { return c.NewRecord(statusField, c.Arg(1)) }),
	}
}

// scriptOnlyAPI answers as Redis does outside its debugger, and now that effects are always what is replicated.
func scriptOnlyAPI() lua.Library {
	return lua.Library{
		lua.Func("breakpoint", func(c lua.Call) int { return c.Return(lua.Bool(false)) }),
		lua.Func("debug", func(lua.Call) int { return 0 }),
		lua.Func("replicate_commands", func(c lua.Call) int { return c.Return(lua.Bool(true)) }),
	}
}

// require raises an error as the table redis does: as a table, with no position.
func require(c lua.Call, ok bool, message string) {
	if !ok {
		c.Throw(errorTable(c, "ERR "+message))
	}
}

func replyMaker(name string, build func(c lua.Call, text string) lua.Value) lua.Entry {
	return lua.Func(name, func(c lua.Call) int {
		if text, ok := c.Arg(1).(lua.String); ok && c.Count() == 1 {
			return c.Return(build(c, string(text)))
		}
		return c.Return(errorTable(c, "ERR wrong number or type of arguments"))
	})
}

func sha1Hex(c lua.Call) int {
	require(c, c.Count() == 1, "wrong number of arguments")
	text, _ := lua.ToString(c.Arg(1))
	c.Spend(stepsPerCommand + len(text)/4)
	return c.Return(c.Substring(digest([]byte(text))))
}

func (e *Engine) log(c lua.Call) int {
	require(c, c.Count() >= 2, "redis.log() requires two arguments or more.")
	level, ok := c.ToNumber(c.Arg(1))
	require(c, ok, "First argument must be a number (log level).")
	require(c, level > logDebug-1 && level < logWarning+1, "Invalid debug level.")
	if int(level) < e.logLevel() {
		return 0
	}
	line := lua.Buffer{VM: c.VM}
	for i := 2; i <= c.Count(); i++ {
		if text, ok := lua.ToString(c.Arg(i)); ok {
			if i > 2 {
				line.AddByte(' ')
			}
			line.Add(text)
		}
	}
	e.server.Log(string(line.Bytes))
	return 0
}

func (e *Engine) logLevel() int {
	if setting := e.server.Config.Lookup("loglevel"); setting != nil {
		for level, name := range []string{"debug", "verbose", "notice", "warning", "nothing"} {
			if setting.Get() == name {
				return level
			}
		}
	}
	return logNotice
}

func (e *Engine) setProtocol(c lua.Call) int {
	require(c, c.Count() == 1, "redis.setresp() requires one argument.")
	version, _ := c.ToNumber(c.Arg(1))
	require(c, version >= 2 && version < 4, "RESP version must be 2 or 3.")
	e.client.SetRESP3(version >= 3)
	return 0
}

func (e *Engine) setTargets(c lua.Call) int {
	require(c, c.Count() == 1, "redis.set_repl() requires one argument.")
	targets, _ := c.ToNumber(c.Arg(1))
	require(c, targets > -1 && targets < float64(server.AllTargets+1),
		"Invalid replication flags. Use REPL_AOF, REPL_REPLICA, REPL_ALL or REPL_NONE.")
	e.run.call.Targets = server.Targets(max(targets, 0))
	return 0
}

func (e *Engine) checkACL(c lua.Call) int {
	args, err := e.commandArgs(c)
	if err != nil {
		require(c, false, err.Error())
	}
	cmd, wrongArity := e.server.Resolve(args)
	require(c, cmd != nil, "Invalid command passed to redis.acl_check_cmd()")
	user := e.client.User
	return c.Return(lua.Bool(user == nil || user.Check == nil || wrongArity == nil && user.Check(cmd, args) == nil))
}
