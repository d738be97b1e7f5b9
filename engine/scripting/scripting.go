// Package scripting is EVAL and FUNCTION: Lua code that runs commands as one atomic unit.
//
// A script's commands take the same path as a client's, and followers get their effects, never the script. A node has
// one Lua VM, made on first use. A script that runs for too long is handled as the host allows: with a Poll, other
// clients are told BUSY and may kill it; without, it has a budget of instructions.
package scripting

import (
	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/lua"
	"github.com/redglass/redglass/engine/lua/stdlib"
	"github.com/redglass/redglass/engine/server"
)

// The default limits. A host that can poll has no need of a budget.
const (
	defaultInstructions = 100_000_000
	defaultMemory       = 64 << 20
	defaultPolledMemory = 2 << 30
)

// An Engine is one node's scripts and function libraries.
type Engine struct {
	server    *server.Server
	settings  settings
	cache     cache
	libraries librarySet
	// client runs the commands of whichever script is running.
	client *server.Client
	run    run
	// loading is the library whose code is registering its functions, or nil.
	loading *library

	vm *lua.VM
	// The globals of scripts, of functions, and the table redis that a library sees while it loads.
	scriptGlobals, functionGlobals, loaderAPI *lua.Table
	// ok is the commonest reply, as a Lua value.
	ok *lua.Table
	scratch
}

type settings struct {
	busyMillis, instructions int64
	memory                   int
	allowKeyLocking          bool
	// allowAnyCommand is set by DEBUG SET-DISABLE-DENY-SCRIPTS.
	allowAnyCommand bool
}

// Install adds scripting to a server.
func Install(s *server.Server) *Engine {
	e := &Engine{server: s, client: s.Internal(server.Script)}
	e.settings = settings{busyMillis: 5000, instructions: defaultInstructions, memory: defaultMemory}
	if s.Host.Poll != nil {
		e.settings.instructions, e.settings.memory = 0, defaultPolledMemory
	} else if s.Host.MaxMemory > 0 {
		e.settings.memory = min(defaultMemory, s.Host.MaxMemory/2)
	}
	s.Config.Add(
		config.Int("busy-reply-threshold", &e.settings.busyMillis, 0, config.NoMax).Also("lua-time-limit"),
		config.Int("lua-instruction-limit", &e.settings.instructions, 0, config.NoMax),
		config.Memory("lua-memory-limit", &e.settings.memory, 0, config.NoMax),
		config.Bool("lua-allow-key-locking", &e.settings.allowKeyLocking),
	)
	e.addCommands()
	s.AddInfo("memory", e.info)
	s.Hooks.Footprints = append(s.Hooks.Footprints, func() int { return e.cache.footprint + e.libraries.footprint })
	return e
}

func (e *Engine) inCluster() bool { return e.server.Mode == "cluster" }

func (e *Engine) info(info *server.Info) {
	inVM := 0
	if e.vm != nil {
		inVM = e.vm.Footprint()
	}
	info.Size("used_memory_lua", inVM)
	info.Field("used_memory_vm_eval", inVM)
	info.Field("used_memory_scripts_eval", e.cache.footprint)
	info.Field("number_of_cached_scripts", len(e.cache.bySHA))
	info.Field("number_of_functions", len(e.libraries.functions))
	info.Field("number_of_libraries", len(e.libraries.list))
	info.Field("used_memory_vm_functions", 0) // they share the VM of scripts
	info.Size("used_memory_vm_total", inVM)
	info.Field("used_memory_functions", e.libraries.footprint)
	info.Size("used_memory_scripts", e.cache.footprint+e.libraries.footprint)
}

// execute runs body in the VM, within the limits.
func (e *Engine) execute(watch func(), body func(lua.Call)) *lua.Error {
	const stepsPerMicro = 50
	if e.vm == nil {
		e.start()
	}
	e.vm.Limits = lua.Limits{Steps: e.settings.instructions, Memory: e.settings.memory, Watch: watch}
	err := e.vm.Run(body)
	e.server.Spend(e.vm.Steps() / stepsPerMicro)
	return err
}

func (e *Engine) start() {
	e.vm = lua.New()
	e.vm.Retained, e.watchRun = e.retained, e.watch
	err := e.vm.Run(func(c lua.Call) {
		standard := stdlib.Open(c, e.server.Env.Rand.Int32())
		globals := func(api *lua.Table) *lua.Table {
			t := c.NewRecord("redis", lua.Seal(api))
			for name, value := range c.Pairs(standard) {
				c.RawSet(t, name, value)
			}
			lua.Define(t, "_G", t)
			c.Guard(t, nil)
			return t
		}
		e.scriptGlobals = globals(e.newAPI(append(e.commandAPI(), scriptOnlyAPI()...)))
		e.functionGlobals = globals(e.newAPI(e.commandAPI()))
		e.loaderAPI = e.newAPI(lua.Library{lua.Func("register_function", e.registerFunction)})
		c.Guard(e.loaderAPI, nil)
		e.ok = c.NewRecord(statusField, lua.String("OK"))
	})
	if err != nil {
		panic("scripting: " + err.Value.String())
	}
	e.vm.Globals = e.scriptGlobals
}

// retained lists the functions, whose upvalues live on between calls.
func (e *Engine) retained(yield func(lua.Value) bool) {
	for _, library := range e.libraries.list {
		for _, f := range library.functions {
			if !yield(f.callback) {
				return
			}
		}
	}
}
