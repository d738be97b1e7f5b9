package scripting_test

import (
	"strings"
	"testing"

	"github.com/redglass/redglass/engine"
	"github.com/redglass/redglass/engine/config"
	"github.com/redglass/redglass/engine/lua"
	"github.com/redglass/redglass/engine/resp"
	"github.com/redglass/redglass/engine/server"
)

// start takes settings as names and values in turn.
func start(t testing.TB, host server.Host, settings ...string) *engine.Node {
	options := engine.Options{Host: host}
	for i := 0; i < len(settings); i += 2 {
		options.Settings = append(options.Settings, config.Pair{Name: settings[i], Value: settings[i+1]})
	}
	node, err := engine.New(options)
	if err != nil {
		t.Fatal(err)
	}
	return node
}

func want(t testing.TB, reply resp.Value, text string) {
	t.Helper()
	if !strings.Contains(string(reply.Text), text) {
		t.Errorf("got %c%.200s, want %q", reply.Kind, reply.Text, text)
	}
}

// each runs the scripts on one node, which has to go on answering.
func each(t *testing.T, node *engine.Node, reply string, scripts map[string]string) {
	session := node.Session()
	for name, script := range scripts {
		t.Run(name, func(t *testing.T) {
			want(t, session.Do("EVAL", script, "0"), reply)
			want(t, session.Do("EVAL", "return redis.call('ping')", "0"), "PONG")
		})
	}
}

func TestEndlessWorkIsStopped(t *testing.T) {
	const shared = "local t={} for i=1,60 do t={t,t} end "
	each(t, start(t, server.Host{}, "lua-instruction-limit", "300000"), lua.OutOfSteps, map[string]string{
		"loop":          "while true do end",
		"tail calls":    "local function f() return f() end f()",
		"pcall":         "while true do pcall(function() while true do end end) end",
		"handler":       "xpcall(error,function() while true do end end)",
		"coroutine":     "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
		"yields":        "local f=coroutine.wrap(function() while true do coroutine.yield() end end) while true do f() end",
		"backtracking":  "return ('a'):rep(300):find('.-.-.-.-b')",
		"commands":      "while true do redis.call('ping') end",
		"reader":        "load(math.random)",
		"shifting":      "table.insert({},-2^31,1)",
		"copying":       "local s=('x'):rep(1e6) while true do s:upper() end",
		"comparing":     "local a,b=('x'):rep(1e6),('x'):rep(1e6) for i=1,1000 do assert(a==b and a<=b) end",
		"varargs":       "(function(...) for i=1,1000 do type(...) end end)(('x'):rep(7000):byte(1,-1))",
		"returns":       "local function f(n) if n==0 then return unpack({},1,7000) end return n,f(n-1) end f(900)",
		"shared reply":  shared + "return t",
		"shared JSON":   shared + "cjson.encode(t)",
		"sparse JSON":   "local j=cjson.new() j.encode_sparse_array(false,0) j.encode({[2e9]=1})",
		"wide msgpack":  "local t={} for i=1,50 do t[i]=t end cmsgpack.pack(t)",
		"cleared keys":  "local t={} for i=1,5e3 do t[-i]=1 end for k in pairs(t) do t[k]=nil end for i=1,5e3 do next(t) end",
		"many literals": "local t={} for i=1,3000 do t[i]=i end loadstring('return {'..table.concat(t,',')..'}')",
	})
}

func TestGreedForMemoryIsStopped(t *testing.T) {
	const big = "local s=('x'):rep(1e5) local t={} "
	each(t, start(t, server.Host{}, "lua-memory-limit", "2mb"), lua.OutOfMemory, map[string]string{
		"a gigabyte":     "pcall(string.rep,'x',1e9)",
		"doubling":       "local s='x' while true do s=s..s end",
		"list":           "local t={} for i=1,1e9 do t[i]=i end",
		"keys":           "local t={} for i=1,1e9 do t[-i]=i end",
		"chain":          "local t while true do t={next=t} end",
		"closures":       "local f while true do local g=f f=function() return g end end",
		"coroutines":     "local t={} while true do t[#t+1]=coroutine.create(function() end) end",
		"varargs":        big + "local function f(...) f(s..1,...) end f()",
		"in a pcall":     big + "local function f() local own=s..1 assert(pcall(f)) end f()",
		"in a thread":    big + "for i=1,9 do t[i]=coroutine.wrap(function() local a,b,c=s..1,s..2,s..3 coroutine.yield() end) t[i]() end",
		"in iterators":   big + "for i=1,1e3 do t[i]=(s..i):gmatch('x') end",
		"gsub":           big + "s:gsub('.',s)",
		"nested readers": big + "local function f() local n=0 load(function() n=n+1 return n==1 and s or f() end) end f()",
		"joined":         big + "for i=1,1e3 do t[i]=s end table.concat(t)",
		"arguments":      big + "for i=1,1e3 do t[i]=s end redis.call('exists',unpack(t))",
		"reply":          big + "for i=1,1e3 do t[i]=s end return t",
		"decoded":        "cjson.decode('['..('[1],'):rep(1e5)..'1]')",
		"compiled":       "loadstring(('f(function() end)'):rep(1e4))",
		"tostring keys":  "while true do tostring({}) end",
	})
}

func TestGarbageAndSparseKeysAreFree(t *testing.T) {
	each(t, start(t, server.Host{}, "lua-memory-limit", "2mb"), "done", map[string]string{
		"appending": "local s='' for i=1,3000 do s=s..'0123456789' end return 'done'",
		"shared":    "local s,t=('x'):rep(1e5),{} for i=1,1e3 do t[i]=s end for i=1,50 do s:upper() end return 'done'",
		"sparse":    "local t={} for i=1,1000 do t[i*6e4]=i end return 'done'",
		"queue": "local q={} for i=2,5e4 do q[i]=i q[i-1]=nil end " +
			"return next(q)==5e4 and not next(q,5e4) and 'done'",
	})
}

func TestNestingIsBounded(t *testing.T) {
	node := start(t, server.Host{})
	each(t, node, "stack overflow", map[string]string{
		"index":      "local t=setmetatable({},{__index=function(t) return t.x end}) return t.x",
		"arithmetic": "local t=setmetatable({},{__add=function(a) return a+a end}) return t+t",
		"comparison": "local t=setmetatable({},{__lt=function(a) return a<a end}) return t<t",
		"iterators":  "local function f() for _ in f do end end f()",
		"gsub":       "local function f() ('x'):gsub('x',f) end f()",
		"tostring":   "return tostring(setmetatable({},{__tostring=tostring}))",
		"pcall":      "local t={} for i=1,5000 do t[i]=pcall end local r={pcall(unpack(t))} return r[#r]",
		"coroutines": "local function f() coroutine.wrap(f)() end local _,e=pcall(f) return e:sub(-30)",
		"in one":     "coroutine.wrap(function() local function f() f() end f() end)()",
		"varargs":    "local function f(...) f(1,...) end f()",
		"msgpack":    "cmsgpack.unpack(('\\145'):rep(1e5))",
	})
	const n = 100_000
	each(t, node, "too many syntax levels", map[string]string{
		"brackets": "return " + strings.Repeat("(", n),
		"tables":   "return " + strings.Repeat("{", n),
		"blocks":   strings.Repeat("do ", n),
		"signs":    "return " + strings.Repeat("- ", n) + "1",
		"sum":      "return 1" + strings.Repeat("+1", n/10),
		"fields":   "return a" + strings.Repeat(".a", n/10),
		"branches": "if a then " + strings.Repeat("elseif a then ", n/10) + "end",
	})
	each(t, node, "done", map[string]string{
		"longest sum": "local a=1 return a" + strings.Repeat("+a", 990) + " and 'done'",
		"deepest JSON, deep in calls": "local function f(n) if n>0 then return select(2,pcall(f,n-1)) end " +
			"return cjson.encode(cjson.decode(('['):rep(1000)..'\"done\"'..(']'):rep(1000))):match('%a+') end return f(190)",
		"long pattern": "return ('x'):rep(2e4):match(('x?'):rep(2e4)) and 'done'",
	})
	reply := node.Session().Do("EVAL", "local t={} t[1]=t return t", "0")
	for len(reply.Items) == 1 {
		reply = reply.Items[0]
	}
	want(t, reply, "reached lua stack limit")
}

func TestWhatFunctionsKeepCounts(t *testing.T) {
	session := start(t, server.Host{}, "lua-memory-limit", "2mb").Session()
	want(t, session.Do("FUNCTION", "LOAD", "#!lua name=hoard\nlocal kept={} "+
		"redis.register_function('keep',function() kept[#kept+1]=('x'):rep(1e5) end)"), "hoard")
	var reply resp.Value
	for calls := 0; calls < 40 && reply.Err() == nil; calls++ {
		reply = session.Do("FCALL", "keep", "0")
	}
	want(t, reply, lua.OutOfMemory)
}

func TestEndlessWritesEndNearTheHostsLimit(t *testing.T) {
	const limit = 4 << 20
	node := start(t, server.Host{MaxMemory: limit})
	want(t, node.Session().Do("EVAL", "local s=('x'):rep(1e4) for i=1,1e9 do redis.call('set',i,s) end", "0"), "OOM")
	if node.UsedMemory() > 2*limit {
		t.Errorf("%d bytes are in use", node.UsedMemory())
	}
}
