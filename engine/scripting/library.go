package scripting

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/redglass/redglass/engine/jemalloc"
	"github.com/redglass/redglass/engine/lua"
	"github.com/redglass/redglass/engine/resp"
)

// loadSteps stands in for the half second that Redis gives a library's code to register its functions.
const loadSteps = 20_000_000

type library struct {
	name      string
	source    []byte
	functions []*function
}

type function struct {
	name string
	// description is a string, or nil.
	description lua.Value
	flags       flags
	callback    *lua.Function
}

// A librarySet is never changed, only replaced, so a change that fails leaves no trace.
type librarySet struct {
	list []*library
	// functions are by name in lower case.
	functions map[string]*function
	footprint int
}

func newLibrarySet(list []*library) (librarySet, error) {
	const libraryOverhead, functionOverhead = 200, 120 // Redis's records and table entries
	set := librarySet{list: list, functions: map[string]*function{}}
	for _, l := range list {
		set.footprint += libraryOverhead + jemalloc.Size(len(l.source)+4) + functionOverhead*len(l.functions)
		for _, f := range l.functions {
			key := strings.ToLower(f.name)
			if set.functions[key] != nil {
				return librarySet{}, errors.New("Function " + f.name + " already exists")
			}
			set.functions[key] = f
		}
	}
	return set, nil
}

func (s *librarySet) has(name string) bool {
	return slices.ContainsFunc(s.list, func(l *library) bool { return l.name == name })
}

func (s *librarySet) without(names ...string) []*library {
	return slices.DeleteFunc(slices.Clone(s.list), func(l *library) bool { return slices.Contains(names, l.name) })
}

func (s *librarySet) function(name []byte) *function {
	if f := s.functions[string(name)]; f != nil {
		return f
	}
	return s.functions[string(bytes.ToLower(name))]
}

// A policy says what becomes of the present libraries when others are added.
type policy uint8

const (
	appending policy = iota
	replacing
	flushing
)

// Sources returns the code of each library, for it to be saved.
func (e *Engine) Sources() (sources [][]byte) {
	for _, l := range e.libraries.list {
		sources = append(sources, l.source)
	}
	return sources
}

// Restore loads all of the sources or none. Other libraries are dropped, unless keep is set.
func (e *Engine) Restore(sources [][]byte, keep bool) error {
	// What was stored has to load, whatever limits are set now.
	defer func(set settings) { e.settings = set }(e.settings)
	e.settings.allowKeyLocking = true
	if e.settings.instructions > 0 {
		e.settings.instructions = max(e.settings.instructions, defaultInstructions)
	}
	if e.settings.memory > 0 {
		e.settings.memory = max(e.settings.memory, defaultMemory)
	}
	if keep {
		return e.add(sources, replacing)
	}
	return e.add(sources, flushing)
}

func (e *Engine) add(sources [][]byte, how policy) error {
	var added []*library
	var names []string
	for _, source := range sources {
		name, code, err := libraryHeader(source)
		switch {
		case err != nil:
			return err
		case slices.Contains(names, name):
			return errors.New("Library '" + name + "' already exists")
		case how == appending && e.libraries.has(name):
			return errors.New("Library " + name + " already exists")
		}
		l := &library{name: name, source: bytes.Clone(source)}
		if err := e.build(l, string(code)); err != nil {
			return err
		}
		added, names = append(added, l), append(names, name)
	}
	if how != flushing {
		added = append(e.libraries.without(names...), added...)
	}
	set, err := newLibrarySet(added)
	if err == nil {
		e.libraries = set
	}
	return err
}

// build runs a library's code. That sees nothing but a small table redis, while its functions will see every global.
func (e *Engine) build(l *library, code string) (err error) {
	if e.run.call != nil {
		return errNotFromScript
	}
	var compiledAt int64 = -1
	watch := func() {
		if compiledAt >= 0 && e.vm.Steps()-compiledAt > loadSteps {
			e.vm.Stop("ERR FUNCTION LOAD timeout")
		}
	}
	e.loading = l
	failure := e.execute(watch, func(c lua.Call) {
		globals := c.NewRecord("redis", e.loaderAPI)
		c.Guard(globals, nil)
		var main *lua.Function
		if main, err = c.Compile(code, "@user_function", globals); err == nil {
			compiledAt = c.Steps()
			c.Invoke(main)
			lua.Define(globals, "redis", lua.Nil)
			c.Guard(globals, e.functionGlobals)
		}
	})
	switch e.loading = nil; {
	case err != nil:
		return errors.New("Error compiling function: " + err.Error())
	case failure != nil:
		return resp.Error("ERR Error registering functions: " + errorText(failure))
	case len(l.functions) == 0:
		return errors.New("No functions registered")
	}
	return nil
}

func (e *Engine) registerFunction(c lua.Call) int {
	require(c, e.loading != nil, "redis.register_function can only be called on FUNCTION LOAD command")
	require(c, c.Count() == 1 || c.Count() == 2, "wrong number of arguments to redis.register_function")
	var f function
	if c.Count() == 1 {
		f = e.namedArguments(c)
	} else {
		var ok bool
		f.name, ok = lua.ToString(c.Arg(1))
		require(c, ok, "first argument to redis.register_function must be a string")
		f.callback, ok = c.Arg(2).(*lua.Function)
		require(c, ok, "second argument to redis.register_function must be a function")
	}
	require(c, isName(f.name), badName)
	c.Spend(len(e.loading.functions))
	taken := slices.ContainsFunc(e.loading.functions, func(other *function) bool { return other.name == f.name })
	require(c, !taken, "Function already exists in the library")
	e.loading.functions = append(e.loading.functions, &f)
	return 0
}

func (e *Engine) namedArguments(c lua.Call) (f function) {
	arguments, ok := c.Arg(1).(*lua.Table)
	require(c, ok, "calling redis.register_function with a single argument is only applicable to Lua table "+
		"(representing named arguments).")
	named := false
	for key, value := range c.Pairs(arguments) {
		name, ok := lua.ToString(key)
		require(c, ok, "named argument key given to redis.register_function is not a string")
		switch text, isText := lua.ToString(value); strings.ToLower(name) {
		case "function_name":
			require(c, isText, "function_name argument given to redis.register_function must be a string")
			f.name, named = text, true
		case "description":
			require(c, isText, "description argument given to redis.register_function must be a string")
			f.description = lua.String(text)
		case "callback":
			f.callback, ok = value.(*lua.Function)
			require(c, ok, "callback argument given to redis.register_function must be a function")
		case "flags":
			f.flags = e.listedFlags(c, value)
		default:
			require(c, false, "unknown argument given to redis.register_function")
		}
	}
	require(c, named, "redis.register_function must get a function name argument")
	require(c, f.callback != nil, "redis.register_function must get a callback argument")
	return f
}

func (e *Engine) listedFlags(c lua.Call, value lua.Value) (all flags) {
	list, ok := value.(*lua.Table)
	require(c, ok, "flags argument to redis.register_function must be a table representing function flags")
	for i := 1; lua.Item(list, i) != lua.Nil; i++ {
		name, _ := lua.ToString(lua.Item(list, i))
		flag, ok := e.flagNamed(strings.ToLower(name))
		require(c, ok, "unknown flag given")
		c.Spend(1)
		all |= flag
	}
	return all
}
